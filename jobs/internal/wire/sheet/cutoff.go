package sheet

import (
	"slices"
	"strings"

	"payrecon/recon"
)

// refuseCutOffRequest judges a last row that has no line break. Most such files are whole, so it is
// refused only where losing the end of its last cell would change the money, the accounts or the
// time of the payment, or its id, and leave no other trace.
func refuseCutOffRequest(f *fields) {
	last := len(f.cells) - 1
	text := f.at(last).text
	id := columnID(slices.Index(f.header.index, last))
	var doubtful bool
	switch id {
	case colBusinessID, colDebtorAccount, colCreditorAccount:
		doubtful = true
	case colNotBefore:
		doubtful = len(text) < f.longestTime
	case colPaymentAmount, colFee:
		doubtful = lacksCents(text)
	case colDebtorAccountType, colOriginatorType:
		doubtful = text == ""
	}
	if doubtful {
		f.fault(id, cutOffProblem)
	}
}

const cutOffProblem = "may be cut short, since the file stops here with no line break: if the file is whole, add one at its end"

// CutOff reports whether the file stops in this row, and may not be whole.
func (r Row[T]) CutOff() bool {
	return slices.ContainsFunc(r.Faults, func(f recon.Fault) bool { return f.Problem == cutOffProblem })
}

func lacksCents(text string) bool {
	return len(text) < len(".00") || strings.LastIndexAny(text, ".,") != len(text)-len(".00")
}

// refuseCutOffPosting judges the last cell of a file that has no line break after it. Some cores
// never write one, so an identifier is doubted only when it is shorter than one above it.
func refuseCutOffPosting(f *fields, id columnID, text string) {
	var doubtful bool
	switch id {
	case colAmount, colDebit, colCredit:
		doubtful = text != "" && lacksCents(strings.TrimRightFunc(text, func(r rune) bool { return r < '0' || r > '9' }))
	case colPostDate, colAccount, colReceiptID, colReference, colPostingID, colCode:
		doubtful = len(text) < f.longestLast
	}
	if doubtful {
		f.fault(id, cutOffProblem)
	}
}
