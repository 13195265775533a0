package recon

import (
	"cmp"
	"slices"
	"strings"
)

// An event keeps at most this many mentions, none longer than any id that is known.
const (
	maxEventMentions = 16
	maxMentionLength = 64
)

// EventDetails are the values that describe a payment without naming it or its outcome. Of one that
// is given twice the least is kept, and the event is not held for it.
type EventDetails struct {
	NetworkIDs
	DebtorName, CreditorName string
	// StatusText is PmtHubActStatDesc, which gives a reject's reason.
	StatusText string
	// The translated accounts are assumed to be those that the core posts to.
	TranslatedDebtor, TranslatedCreditor Account
	// Mentions are the words of its free text and other values that could be another payment's track
	// id, request id or network reference. They are in lower case and in order.
	Mentions []string
}

// readDetails takes data that is sorted, once the event has its own ids and accounts.
func (e *Event) readDetails(data []EventDatum) {
	var words []string
	for _, datum := range data {
		field := e.detail(datum.Name)
		if field != nil {
			*field = cmp.Or(*field, datum.Value)
		}
		if len(datum.Value) < minMentionLength {
			continue
		}
		// A return may bear its original's id as its own instruction id or end-to-end id.
		quotes := field == &e.StatusText || field == &e.InstructionID || field == &e.EndToEndID
		if quotes || field == nil && e.field(datum.Name) == nil && mayQuoteAnID(datum.Name) {
			words = appendIDWords(words, datum.Value)
		}
	}
	own := [...]string{
		string(e.TrackID), string(e.RequestID), string(e.ReceiptID), e.NetworkID,
		string(e.DebtorAccount), string(e.CreditorAccount), string(e.TranslatedDebtor), string(e.TranslatedCreditor),
	}
	words = slices.DeleteFunc(words, func(word string) bool {
		return len(word) > maxMentionLength || RealID(word) == "" || hasID(own[:], word)
	})
	if len(words) == 0 {
		return
	}
	// Ids are long, so the short words are the first to go.
	slices.SortFunc(words, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	e.Mentions = slices.Clone(words[:min(len(words), maxEventMentions)])
	slices.Sort(e.Mentions)
}

func (d *EventDetails) detail(name string) *string {
	switch name {
	case "NetworkPrimaryReferenceId":
		return &d.NetworkID
	case "TCHInstrId":
		return &d.InstructionID
	case "EndtoEndId", "EndToEndId": // PayCenter's spelling, and ISO's
		return &d.EndToEndID
	case "DrCustName":
		return &d.DebtorName
	case "CrCustName":
		return &d.CreditorName
	case "PmtHubActStatDesc":
		return &d.StatusText
	case "TranslatedDrAcctId":
		return (*string)(&d.TranslatedDebtor)
	case "TranslatedCrAcctId":
		return (*string)(&d.TranslatedCreditor)
	default:
		return nil
	}
}

// mayQuoteAnID is false for the values that describe a person, an account, a bank, an amount or a time.
func mayQuoteAnID(name string) bool {
	return name == "" || !slices.ContainsFunc(plainEndings[name[len(name)-1]], func(ending string) bool { return strings.HasSuffix(name, ending) })
}

// plainEndings are filed under their last letter.
var plainEndings = func() (byLast [256][]string) {
	for _, ending := range []string{
		"Name", "CustId", "TaxId", "AcctId", "InstId", "RtId", "Amt", "Fee", "Dt",
		"Addr", "Addr1", "Addr2", "Addr3", "PostalCode", "PhoneNum",
	} {
		last := ending[len(ending)-1]
		byLast[last] = append(byLast[last], ending)
	}
	return byLast
}()
