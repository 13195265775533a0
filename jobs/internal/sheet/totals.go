package sheet

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"payrecon/recon"
)

// totals adds up the entries of a part, for checking its totals rows.
type totals struct {
	// section has the entries since the totals row before, which is what a subtotal covers.
	all, section tally
	sectionEnded bool
	// incomplete is set once an amount could not be read, after which no sum can agree.
	incomplete bool
}

type tally struct {
	debits, credits, fees recon.Cents
	debitRows, creditRows int
}

func (t *totals) add(entry tally) {
	if t.sectionEnded {
		t.section, t.sectionEnded = tally{}, false
	}
	t.all.add(entry)
	t.section.add(entry)
}

func (t *tally) add(more tally) {
	t.debits, t.credits, t.fees = t.debits+more.debits, t.credits+more.credits, t.fees+more.fees
	t.debitRows, t.creditRows = t.debitRows+more.debitRows, t.creditRows+more.creditRows
}

func (t *tally) rows() int { return t.debitRows + t.creditRows }

// addToTotals counts the entry that was just read.
func (f *fields) addToTotals(amount, fee recon.Cents) {
	if amount < 0 {
		f.totals.add(tally{debits: -amount, debitRows: 1, fees: fee})
	} else {
		f.totals.add(tally{credits: amount, creditRows: 1, fees: fee})
	}
	for _, fault := range f.faults {
		f.totals.incomplete = f.totals.incomplete || amount == 0 || fault.Column == "fee" || fault.Column == "type"
	}
}

// isTotals reports whether the record sums up others. A label is not enough, for a payment's id
// may be "Total": the record must also lack half of what anchors an entry, and have no other id.
func (f *fields) isTotals() bool {
	if key := f.at(f.key).text; key != "" && !isLabel(key) {
		if _, isCount := parseCount(key); !isCount {
			return false
		}
	}
	needed, lacking := max(len(f.anchors)/2, 1), 0
	for i, at := range f.anchors {
		if text := f.at(at).text; text == "" || isLabel(text) {
			lacking++
		} else if lacking+len(f.anchors)-i-1 < needed {
			return false
		}
	}
	labelled, onlyFigures, first := false, f.damage == "", true
	for at, c := range f.cells {
		if c.text == "" {
			continue
		}
		l, isLabel := parseLabel(c.text)
		role := f.roleAt(at)
		labelled = labelled || isLabel && (l.saysTotal || l.count >= 0 || first)
		onlyFigures, first = onlyFigures && (role.isMoney() || role.isCount()) && hasDigit(c.text), false
	}
	return labelled || onlyFigures
}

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
	f.totals.sectionEnded = true
	if f.totals.incomplete {
		return false, nil
	}
	s, err := f.readSummary()
	if err != nil {
		return false, err
	}
	if err := s.check(f.totals.all); err != nil && s.check(f.totals.section) != nil {
		return false, fmt.Errorf("%w: rows may be missing or changed, so export the file again, or correct its totals row", err)
	}
	return true, nil
}

func (f *fields) readSummary() (summary, error) {
	var s summary
	var figures []int
	for at, c := range f.cells {
		l, isLabel := parseLabel(c.text)
		role, rows := f.roleAt(at), -1
		switch {
		case isLabel:
			s.measure, rows = cmp.Or(s.measure, l.measure), l.count
			if l.figure != "" {
				f.cells[at].text, figures = l.figure, append(figures, at)
			}
		case parseSide(c.text) == debit:
			s.measure = debitSum
		case parseSide(c.text) == credit:
			s.measure = creditSum
		case f.damage == "" && role.isCount() && c.text != "":
			var err error
			if rows, err = f.parseWhole(c); err != nil {
				return s, uncheckable(c, err)
			}
		case f.isSum(c, role):
			figures = append(figures, at)
		case !slices.Contains(f.ignored, at):
			// A number far above the count is a sum of account numbers, which proves nothing.
			if n, ok := parseCount(c.text); ok && n <= 2*f.totals.all.rows()+1000 {
				rows = n
			}
		}
		if rows >= 0 {
			s.counts = append(s.counts, count{role, rows})
		}
	}
	for _, at := range figures {
		a, err := f.parseAmount(f.cells[at])
		if err != nil {
			return s, uncheckable(f.cells[at], err)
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
	if c.kind == errorCell {
		return errors.New("the total " + errorCellProblem)
	}
	return fmt.Errorf("the total cannot be checked: it %s", strings.TrimPrefix(err.Error(), quote(c.text)+" "))
}

// measureAt says what the figure at a position sums up. A label outranks the column of a lone figure.
func (f *fields) measureAt(position int, labelled measure, figures int) measure {
	if f.damage != "" || figures == 1 && labelled != netOrGross {
		return labelled
	}
	switch f.roleAt(position) {
	case debitRole:
		return debitSum
	case creditRole:
		return creditSum
	case feeRole:
		return feeSum
	default:
		return labelled
	}
}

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
func (t *tally) sums(m measure) []recon.Cents {
	net, gross := (t.credits - t.debits).Abs(), t.credits+t.debits
	return [...][]recon.Cents{
		netOrGross: {net, gross}, netSum: {net}, grossSum: {gross},
		debitSum: {t.debits}, creditSum: {t.credits}, feeSum: {t.fees},
	}[m]
}
