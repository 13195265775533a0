package sheet

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"payrecon/recon"
)

// postingAmount signs the amount. Its own sign, its column and the type must all agree.
func postingAmount(f *fields) recon.Cents {
	var a amount
	bySide := f.header.has(colDebit) || f.header.has(colCredit)
	if bySide {
		a = debitOrCredit(f)
	} else {
		f.require(colAmount)
		a, _ = f.amount(colAmount)
	}
	stated := postingType(f, a)
	if stated != unsigned && a.side == -stated && a.size != 0 {
		f.fault(colAmount, fmt.Sprintf("is written as a %s, but type says %s: correct one of them", a.side, stated))
		return 0
	}
	if stated == debit && !bySide && !f.followDebitSign(colAmount, a) {
		return 0
	}
	f.signs.note(a, stated)
	a.side = cmp.Or(stated, a.side)
	return a.signed()
}

// signHabits is how the rows of a part have shown their sides so far.
type signHabits struct {
	// minusDebits and plainDebits are about amounts that a type or a column makes debits.
	minusDebits, plainDebits bool
	debits, saysCR, unmarked bool
	signedTypes, wordedTypes bool
	// isUnmarked is about the latest row alone.
	isUnmarked bool
}

func (h *signHabits) note(a amount, stated side) {
	shown := cmp.Or(stated, a.side)
	h.debits = h.debits || shown == debit
	h.saysCR = h.saysCR || a.worded && shown == credit
	h.isUnmarked = shown == unsigned && a.size != 0
	h.unmarked = h.unmarked || h.isUnmarked
}

// check refuses the style of report that marks only its credits, all of whose debits would turn round.
func (h *signHabits) check() error {
	if h.saysCR && h.unmarked && !h.debits {
		return errors.New("some amounts are marked CR and none is a debit, so the unmarked ones could be either: add a type column")
	}
	return nil
}

// followDebitSign holds debits to one way of writing. Among plain ones, a negative debit is a reversal.
func (f *fields) followDebitSign(id columnID, a amount) bool {
	if a.size == 0 || a.worded {
		return true
	}
	minus := a.side == debit
	if minus && f.signs.plainDebits || !minus && f.signs.minusDebits {
		f.fault(id, "is a debit signed unlike the debits above, so it could be a reversal: sign all debits alike, and give a reversal as a credit")
		return false
	}
	f.signs.minusDebits, f.signs.plainDebits = minus, !minus
	return true
}

// postingType reads the type, which may be left out only where the amount shows its own side.
func postingType(f *fields, a amount) side {
	text := unguard(f.cell(colType).text)
	stated := parseType(text)
	isSign := stated != parseSide(text)
	switch {
	// Among words, a dash is how a report writes nothing.
	case isSign && f.signs.wordedTypes, stated != unsigned && !isSign && f.signs.signedTypes:
		f.fault(colType, "mixes signs and words: give D or C in every row")
	case stated != unsigned:
		f.signs.signedTypes, f.signs.wordedTypes = isSign, !isSign
	case f.value(colType).text != "":
		f.fault(colType, quote(text)+` is not a side such as D, Credit, DBIT or Withdrawal: if the column means something else, `+
			`name the right one in [ledger.columns], or set type = "" there`)
	case a.side != unsigned || a.size == 0 || !f.header.has(colType):
	case strings.Contains(headerKey(f.header.at(f.header.index[colType]).text), "sign"):
		return credit
	default:
		f.fault(colType, "is empty, and the amount has no sign: give D or C")
	}
	return stated
}

// reversal is -1 for a row that keeps the side of the posting that it undoes.
func reversal(f *fields) recon.Cents {
	switch text := f.value(colReversal).text; {
	case text == "":
	case isAnyOf(text, "y", "yes", "true", "t", "1", "r", "reversal"):
		return -1
	case !isAnyOf(text, "n", "no", "false", "f", "0"):
		f.fault(colReversal, quote(text)+" is neither yes nor no")
	}
	return 1
}

// debitOrCredit reads a row that has a column for each side. The unused one is empty or zero.
func debitOrCredit(f *fields) amount {
	faults := len(f.faults)
	debited, hasDebit := f.amount(colDebit)
	credited, hasCredit := f.amount(colCredit)
	whole, hasWhole := f.amount(colAmount)
	a, id, want := debited, colDebit, debit
	if debited.size == 0 {
		a, id, want = credited, colCredit, credit
	}
	switch {
	case len(f.faults) > faults:
	case !hasDebit && !hasCredit:
		f.fault(colAmount, "is empty: neither debit nor credit has a value")
	case debited.size != 0 && credited.size != 0:
		f.fault(colAmount, "is in both debit and credit: a posting has one side")
	case a.side == -want && a.size != 0:
		f.fault(id, fmt.Sprintf("is signed as a %s: put it in the column of its side", a.side))
	case hasWhole && (whole.size != a.size || whole.side == -want && a.size != 0):
		f.fault(colAmount, fmt.Sprintf("disagrees with the %s column: correct one of them", want))
	case a.size == 0 && !hasWhole && f.header.has(colDebit) != f.header.has(colCredit):
		f.fault(colAmount, "is zero, and the other side has no column: name both debit and credit in [ledger.columns]")
	case want == credit || f.followDebitSign(id, a):
		return amount{size: a.size, side: want}
	}
	return amount{}
}
