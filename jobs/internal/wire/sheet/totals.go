package sheet

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"payrecon/jobs/internal/wire/xlsx"
	"payrecon/recon"
)

// totals adds up the entries of a part, for checking its totals rows.
type totals struct {
	all sums
	// starts are the sums at which each group began that no total has yet closed.
	starts     []sums
	groupEnded bool
	// incomplete is set once an amount could not be read, after which no sum can agree.
	incomplete bool
}

// sums are without and with the rows that were left out, since a report may total either.
type sums [2]tally

type tally struct {
	debits, credits, fees recon.Cents
	debitRows, creditRows int
}

func (t tally) plus(more tally, times int) tally {
	n := recon.Cents(times)
	return tally{t.debits + n*more.debits, t.credits + n*more.credits, t.fees + n*more.fees,
		t.debitRows + times*more.debitRows, t.creditRows + times*more.creditRows}
}

func (t tally) rows() int { return t.debitRows + t.creditRows }

func (f *fields) addToTotals(entry tally) {
	t := &f.totals
	if t.groupEnded || len(t.starts) == 0 {
		t.starts, t.groupEnded = append(t.starts, t.all), false
	}
	if t.all[1] = t.all[1].plus(entry, 1); !f.skipping {
		t.all[0] = t.all[0].plus(entry, 1)
		t.incomplete = t.incomplete || f.damage != ""
	}
}

func (f *fields) addEntry(amount, fee recon.Cents) {
	if amount < 0 {
		f.addToTotals(tally{debits: -amount, debitRows: 1, fees: fee})
	} else {
		f.addToTotals(tally{credits: amount, creditRows: 1, fees: fee})
	}
}

// isTotals reports whether the record sums up others. It needs a label. That is not enough, for a
// payment's id may be "Total": it must also lack half of what anchors an entry, and have no other id.
func (f *fields) isTotals() bool {
	if key := f.at(f.key).text; key != "" && !isLabel(key) {
		if _, isCount := parseCount(key); !isCount {
			return false
		}
	}
	lacking := 0
	for _, at := range f.anchors {
		if text := f.at(at).text; text == "" || isLabel(text) {
			lacking++
		}
	}
	if lacking < max(len(f.anchors)/2, 1) {
		return false
	}
	first := slices.IndexFunc(f.cells, cell.isFilled)
	for at, c := range f.cells {
		if l, isLabel := parseLabel(c.text); isLabel && (at == first || l.count >= 0 || l.saysTotal && (!l.namesGroup || f.roleAt(at) == anchor)) {
			return true
		}
	}
	return false
}

// isKeyedTotals is for a totals row that repeats its group's date and account. Unless it starts with
// "subtotal" it could be a posting, such as a day's summary entry, and is refused if it adds up.
func (f *fields) isKeyedTotals() (bool, error) {
	at := slices.IndexFunc(f.cells, cell.saysTotal)
	if at < 0 || len(f.totals.starts) == 0 {
		return false, nil
	} else if subtotal.MatchString(f.cells[at].text) {
		return true, nil
	}
	if s, err := f.readSummary(); err != nil || f.at(f.anchors[0]).text != f.lastDayText || f.totals.match(s, len(f.totals.starts)-1) != nil && f.totals.match(s, 0) != nil {
		return false, nil //nolint:nilerr // what is no total is a posting
	}
	f.needs.MayBeTotals = []string{quote(f.cells[at].text)}
	return false, fmt.Errorf("%s equals the rows above, so it may be their total or a posting: leave it out with %s, or give it a posting_id",
		quote(f.cells[at].text), f.setting("skip_rows"))
}

var subtotal = regexp.MustCompile(`(?i)^\W*(sub|grand)[- ]?total`)

func (f *fields) roleAt(position int) role {
	if id := slices.Index(f.header.index, position); id >= 0 {
		return f.header.schema.columns[id].role
	}
	return detail
}

// measure is which sum a total claims to be.
type measure uint8

const (
	netOrGross measure = iota
	netSum
	grossSum
	debitSum
	creditSum
	feeSum
)

type figure struct {
	measure measure
	size    recon.Cents
}

// summary is what a totals row says.
type summary struct {
	// measure is what its label names.
	measure measure
	figures []figure
	counts  []count
}

// count is a number of rows. Its role is that of the column in which it stands.
type count struct {
	role role
	rows int
}

// checkTotals compares a totals row with the entries above it, if they could all be read.
func (f *fields) checkTotals() (checked bool, err error) {
	t := &f.totals
	if t.groupEnded = true; t.incomplete {
		return false, nil
	}
	s, err := f.readSummary()
	if err != nil {
		return false, err
	}
	if len(t.starts) == 0 {
		t.starts = []sums{{}}
	}
	for group := range slices.Backward(t.starts) {
		if err = t.match(s, group); err == nil {
			t.starts = t.starts[:group+1]
			return true, nil
		}
	}
	return false, fmt.Errorf("%w: rows may be missing or changed, so export the file again, or correct its totals row", err)
}

// match checks a summary against the entries since the start of a group.
func (t *totals) match(s summary, group int) error {
	if s.check(t.all[1].plus(t.starts[group][1], -1)) == nil {
		return nil
	}
	return s.check(t.all[0].plus(t.starts[group][0], -1))
}

func (f *fields) readSummary() (summary, error) {
	var s summary
	var figures []int
	for at, c := range f.cells {
		l, isLabel := parseLabel(c.text)
		role, rows := f.roleAt(at), -1
		if f.header.schema.listsPayments {
			s.measure = cmp.Or(s.measure, directionMeasure(c.text))
		}
		switch {
		case role == unsummedRole && f.damage == "":
		case isLabel:
			s.measure, rows = cmp.Or(s.measure, l.measure), l.count
			if l.figure != "" {
				figures = append(figures, at)
			}
		case parseSide(c.text) != unsigned:
			s.measure = measureOf(c.text)
		case f.damage == "" && role.isCount() && c.text != "":
			var err error
			if rows, err = f.parseWhole(c); err != nil {
				return s, uncheckable(c, err)
			}
		case f.isSum(c, role):
			figures = append(figures, at)
		case slices.Contains(f.header.index, at) && (role != anchor || !f.header.fits(f.record)):
			// A number far above the count is a sum of account numbers, which proves nothing.
			if n, ok := parseCount(c.text); ok && n <= 2*f.totals.all[1].rows()+1000 {
				rows = n
			}
		}
		if rows >= 0 {
			s.counts = append(s.counts, count{role, rows})
		}
	}
	return f.withFigures(s, figures)
}

// withFigures completes a summary with the amounts at those positions.
func (f *fields) withFigures(s summary, figures []int) (summary, error) {
	for _, at := range figures {
		c := f.cells[at]
		if l, isLabel := parseLabel(c.text); isLabel {
			c.text = l.figure
		}
		a, err := f.parseAmount(c)
		if err != nil {
			return s, uncheckable(c, err)
		}
		s.figures = append(s.figures, figure{f.measureAt(at, s.measure, len(figures)), a.size})
	}
	if len(s.figures)+len(s.counts) == 0 {
		return s, errors.New("the totals row has no amount or count to check: put the sum under the amounts, or remove the row")
	}
	return s, nil
}

// isSum goes by the cell's column or, in a row whose cells are out of place, by its looks.
func (f *fields) isSum(c cell, r role) bool {
	if f.damage != "" {
		return hasDigit(c.text) && strings.ContainsAny(c.text, ".,$")
	}
	return r.isMoney() && c.text != "" && c.text != "-"
}

func uncheckable(c cell, err error) error {
	if c.kind == xlsx.Error {
		return errors.New("the total " + errorCellProblem)
	}
	return fmt.Errorf("the total cannot be checked: it %s", strings.TrimPrefix(err.Error(), quote(c.text)+" "))
}

// measureAt says what the figure at a position sums up. A label outranks the column of a lone figure.
func (f *fields) measureAt(position int, labelled measure, figures int) measure {
	if f.damage != "" || figures == 1 && labelled != netOrGross {
		return labelled
	}
	return cmp.Or(measureOfRole[f.roleAt(position)], labelled)
}

var measureOfRole = map[role]measure{debitRole: debitSum, creditRole: creditSum, feeRole: feeSum}

func (s summary) check(t tally) error {
	for _, figure := range s.figures {
		if sums := t.sums(figure.measure); !slices.Contains(sums, figure.size) {
			actual := sums[0].String()
			if len(sums) > 1 && sums[0] != sums[1] {
				actual += " net and " + sums[1].String() + " gross"
			}
			return fmt.Errorf("the totals row says %s, but the rows add up to %s", figure.size, actual)
		}
	}
	for _, count := range s.counts {
		rows := t.rows()
		switch {
		case count.role == debitCountRole, count.role != creditCountRole && s.measure == debitSum:
			rows = t.debitRows
		case count.role == creditCountRole, s.measure == creditSum:
			rows = t.creditRows
		}
		if count.rows != rows {
			return fmt.Errorf("the totals row counts %d, but the rows above count %d", count.rows, rows)
		}
	}
	return nil
}

// sums gives the values that a measure may have. They have no sign, since reports differ on it.
func (t tally) sums(m measure) []recon.Cents {
	net, gross := (t.credits - t.debits).Abs(), t.credits+t.debits
	return [...][]recon.Cents{
		netOrGross: {net, gross}, netSum: {net}, grossSum: {gross},
		debitSum: {t.debits}, creditSum: {t.credits}, feeSum: {t.fees},
	}[m]
}
