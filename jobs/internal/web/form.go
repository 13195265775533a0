package web

import (
	"cmp"
	"errors"
	"strconv"
	"strings"

	"payrecon/recon"
)

// query reads the address, and posted the form.
func (v *visit) query(name string) string  { return oneLine(v.r.URL.Query().Get(name)) }
func (v *visit) posted(name string) string { return oneLine(v.r.PostForm.Get(name)) }

func oneLine(text string) string {
	return recon.OneLine(strings.ToValidUTF8(strings.ReplaceAll(text, "\x00", ""), "\uFFFD"))
}

// position reads a page's number or a version from the address. Anything else is 0.
func position(text string) int {
	n, err := strconv.ParseInt(text, 10, 32)
	if err != nil {
		return 0
	}
	return max(int(n), 0)
}

// parseDays reads a form's two dates. One that is empty is 0.
func parseDays(from, to string) (days recon.Range, err error) {
	if err := errors.Join(days.From.UnmarshalText([]byte(from)), days.To.UnmarshalText([]byte(to))); err != nil {
		return days, recon.Refusal(err.Error())
	}
	if days.To != 0 && days.From > days.To {
		return days, refusef("the first day, %s, is after the last, %s: swap them", days.From, days.To)
	}
	return days, nil
}

// The ends of a range of which only one day was given.
const (
	firstDay recon.Date = 1
	lastDay  recon.Date = 1 << 20
)

// filteredDays reads the address's two dates. They are zero only if neither is given.
func (v *visit) filteredDays() (recon.Range, error) {
	days, err := parseDays(v.query("from"), v.query("to"))
	if days != (recon.Range{}) {
		days = recon.Range{From: cmp.Or(days.From, firstDay), To: cmp.Or(days.To, lastDay)}
	}
	return days, err
}

// postedDays reads days that have begun.
func (v *visit) postedDays() (recon.Range, error) {
	days, err := parseDays(v.posted("from"), v.posted("to"))
	switch limit := v.config.Work.MaxReportDays(); {
	case err != nil:
		return days, err
	case days.From == 0 || days.To == 0:
		return days, refusef("give both the first day and the last")
	case days.To > v.today():
		return days, refusef("%s has not begun: end on %s or earlier", days.To, v.today())
	case int(days.To-days.From) >= limit:
		return days, refusef("the range has %d days: the limit is %d", days.To-days.From+1, limit)
	}
	return days, nil
}
