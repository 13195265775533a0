package notice

import (
	"slices"
	"strconv"
	"strings"

	"payrecon/recon"
)

const (
	transferReturned Type = "transfer.returned"
	// returnWithdrawn corrects the other, when a link that was told of is undone.
	returnWithdrawn Type = "transfer.return_withdrawn"

	// toldReturnedAmount begins the word by which a returned amount is remembered.
	toldReturnedAmount = "back="
)

type returnData struct {
	transferData
	ReturnedAmount recon.Cents        `json:"returned_amount"`
	Returns        []recon.ReturnLink `json:"returns"`
}

// returnedAmount is the last that was told.
func (t Told) returnedAmount() recon.Cents {
	for _, word := range slices.Backward(t) {
		if text, found := strings.CutPrefix(word, toldReturnedAmount); found {
			amount, _ := strconv.ParseInt(text, 10, 64) // written below
			return recon.Cents(amount)
		}
	}
	return 0
}

// ofReturns tells of a change in the amount that has come back. An inferred return is left out until two
// people confirm it, since upstream may pay again on the news.
func ofReturns(i recon.Institution, it *recon.Item, told Told) ([]Notice, Told) {
	all, inferred := it.Returned()
	amount, kind := all-inferred, transferReturned
	switch before := told.returnedAmount(); {
	case amount == before:
		return nil, told
	case amount < before:
		kind = returnWithdrawn
	}
	certain := slices.DeleteFunc(append([]recon.ReturnLink{}, it.Returns()...), func(r recon.ReturnLink) bool { return r.LinkedBy == recon.ReturnInferred })
	word := toldReturnedAmount + strconv.FormatInt(int64(amount), 10)
	occasion, at := word+" "+strconv.Itoa(told.count(word)), recon.Latest(newestFact(it), it.ReturnsKnownAt())
	return []Notice{newNotice(i, kind, transferSubject(it.BusinessID()), occasion, at, returnData{dataOf(i, it), amount, certain})}, append(slices.Clip(told), word)
}
