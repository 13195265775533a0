package camt

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"payrecon/jobs/internal/wire/bankfile"
	"payrecon/recon"
)

// moment is a date or a time as it was written, whatever its zone.
type moment struct {
	day   recon.Date
	clock time.Duration
}

// moment reads the current element's text, or that of its Dt or DtTm.
func (r *reader) moment(name string) moment {
	const withTime = "2006-01-02T15:04:05"
	text, layout := r.Text(), time.DateOnly
	if len(text) > len(layout) && text[len(layout)] == 'T' {
		layout = withTime
	}
	written, endOfDay := text[:min(len(text), len(layout))], time.Duration(0)
	if layout == withTime && written[len(time.DateOnly):] == "T24:00:00" {
		written, endOfDay = written[:len(time.DateOnly)]+"T00:00:00", 24*time.Hour
	}
	t, err := time.Parse(layout, written)
	if err != nil || !recon.Plausible(t) {
		r.Fail(fmt.Errorf("%s %s is not a date such as 2026-10-05, from 2000 to 2099", name, bankfile.Quote(text)))
		return moment{}
	}
	day := recon.DateOf(t)
	return moment{day, t.Sub(day.Start(time.UTC)) + endOfDay}
}

func (m moment) time() time.Time { return m.day.Start(time.UTC).Add(m.clock) }

// dates are all that a statement says about its days.
type dates struct {
	created         recon.Date
	from, to        moment
	opened, carried recon.Date
	closed          recon.Date
	booked          recon.Range
}

func (r *reader) readPeriod(d *dates) {
	for name := range r.Children() {
		switch name {
		case "FrDtTm":
			d.from = r.moment(name)
		case "ToDtTm":
			d.to = r.moment(name)
		}
	}
}

func (d *dates) noteBalance(code string, at moment) {
	switch code {
	case "OPBD":
		d.opened = at.day
	case "PRCD":
		d.carried = at.day
	case "CLBD":
		d.closed = at.day
	}
}

func (d *dates) noteBooking(day recon.Date) {
	if day != 0 {
		d.booked = d.booked.Including(day)
	}
}

// merge adds a later page's.
func (d *dates) merge(later dates) {
	d.from, d.to, d.closed = cmp.Or(d.from, later.from), cmp.Or(later.to, d.to), cmp.Or(later.closed, d.closed)
	d.opened, d.carried = cmp.Or(d.opened, later.opened), cmp.Or(d.carried, later.carried)
	d.noteBooking(later.booked.From)
	d.noteBooking(later.booked.To)
}

// days errs towards too few: a day wrongly claimed would pass for a quiet one.
func (d dates) days(fedNow bool) (days recon.Range, err error) {
	switch {
	case fedNow:
		days = recon.Range{From: d.created, To: d.created}
	case d.from.day != 0 && d.to.day != 0:
		if d.to.time().Before(d.from.time()) {
			return days, errors.New("FrToDt ends before it starts")
		}
		days = d.period()
	case d.closed != 0:
		days = d.betweenBalances()
	default:
		days = d.booked
	}
	if days.To-days.From >= bankfile.MaxDays {
		return days, fmt.Errorf("the statement runs from %s, which is over the limit of %d days", days, bankfile.MaxDays)
	}
	return days, nil
}

// period has the days whose noon is in FrToDt, so that neither an evening cutoff nor a time in UTC adds one.
func (d dates) period() recon.Range {
	const half = 12 * time.Hour
	from, to := d.from.time(), d.to.time()
	days := recon.Range{From: recon.DateOf(from.Add(half)), To: recon.DateOf(to.Add(-half))}
	if days.From > days.To {
		middle := recon.DateOf(from.Add(to.Sub(from) / 2))
		return recon.Range{From: middle, To: middle}
	}
	// A bank may write its last day as that day's first moment.
	if d.to.clock == 0 && d.closed == d.to.day && d.booked.To == d.to.day {
		days.To = d.to.day
	}
	return days
}

// betweenBalances allows for banks that date an opening balance the day before: its day counts only if it has entries.
func (d dates) betweenBalances() recon.Range {
	days := recon.Range{From: d.closed, To: d.closed}
	switch {
	case d.carried != 0:
		days.From = d.carried + 1
	case d.opened != 0 && d.booked.From != d.opened:
		days.From = d.opened + 1
	case d.booked.From != 0:
		days.From = d.booked.From
	}
	days.From = min(days.From, days.To)
	return days
}
