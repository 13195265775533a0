package sheet

import (
	"slices"
	"strings"

	"payrecon/recon"
)

// refuseCutOff judges a last row that has no line break. Most such files are whole, so it is refused
// only where doubts says that losing the end of its last cell would matter, and leave no other trace.
func (f *fields) refuseCutOff(doubts func(id columnID, text string, isShorter bool) bool) {
	last := len(f.cells) - 1
	id, text := columnID(slices.Index(f.header.index, last)), f.at(last).text
	if f.openEnded && doubts(id, text, len(text) < f.longestLast) {
		f.fault(id, cutOffProblem)
	}
	f.longestLast = max(f.longestLast, len(text))
}

func (t *Table[T]) refusingCutOff(doubts func(id columnID, text string, isShorter bool) bool) *Table[T] {
	read := t.read
	t.read = func(f *fields) T {
		f.refuseCutOff(doubts)
		return read(f)
	}
	return t
}

const cutOffProblem = "may be cut short, since the file stops here with no line break: if the file is whole, add one at its end"

// CutOff reports whether the file stops in this row, and may not be whole.
func (r Row[T]) CutOff() bool {
	return slices.ContainsFunc(r.Faults, func(f recon.Fault) bool { return f.Problem == cutOffProblem })
}

func lacksCents(text string) bool {
	point := len(text) - len(".00")
	return point < 0 || text[point] != '.' && text[point] != ','
}

// figureLacksCents passes over what follows the digits, such as CR.
func figureLacksCents(text string) bool {
	return lacksCents(text[:strings.LastIndexAny(text, digits)+1])
}

// doubtsRequest guards the money, the accounts and the time of a payment, and its id.
func doubtsRequest(id columnID, text string, isShorter bool) bool {
	switch id {
	case colPaymentAmount, colFee:
		return lacksCents(text)
	case colDebtorAccountType, colOriginatorType:
		return text == ""
	}
	return id == colBusinessID || id == colDebtorAccount || id == colCreditorAccount || id == colNotBefore && isShorter
}

// doubtsPosting is milder, since some cores never write a last line break.
func doubtsPosting(id columnID, text string, isShorter bool) bool {
	if id == colAmount || id == colDebit || id == colCredit {
		return text != "" && figureLacksCents(text)
	}
	return isShorter && slices.Contains([]columnID{colPostDate, colAccount, colReceiptID, colReference, colPostingID, colCode}, id)
}
