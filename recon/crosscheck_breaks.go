package recon

import (
	"cmp"
	"fmt"
)

// What a network's record makes of an item: its exceptions, what it awaits, and the advice.

// recordName is how a sentence begins to speak of the record.
func (c *Crosscheck) recordName() string {
	if c.Rail == "" {
		return "The networks' records"
	}
	return fmt.Sprintf("The %s record", c.Rail)
}

// entryInWords is such as "$5.00 received on 2026-10-01, with reference A1".
func (c *Crosscheck) entryInWords() string {
	way := "received"
	if c.Amount < 0 {
		way = "sent"
	}
	return Phrase(fmt.Sprintf("%s %s on %s", c.Amount.Abs().Dollars(), way, c.Day), labelled("with reference", c.Reference))
}

// fundingDue is the last day on which the core may post funding of that day.
func (c Calendar) fundingDue(day Date) Date { return c.due(day+1, 0) }

// FundingDays are those on which the core may post the funding that a record has on day.
func (c Calendar) FundingDays(day Date) Range {
	return Range{c.BusinessDayBefore(day), c.fundingDue(day)}
}

// seekFunding makes funding that only the record has wait for its ledger.
func (q *inquiry) seekFunding(c *Crosscheck) {
	q.due = q.Rules.Match.Calendar.fundingDue(c.Day)
	q.lacks = q.Rules.Match.Calendar.Uncovered(Range{c.Day, q.due}, q.Covered)
}

func (q *inquiry) networkOnly() string {
	if c := q.Crosscheck(LoneFunding); c != nil && q.overdue() {
		return fmt.Sprintf("%s has funding of %s, but the ledger had no posting of that amount with one of ledger.funding_codes by %s.", c.recordName(), c.entryInWords(), q.due)
	}
	c := q.Crosscheck(LoneEntry)
	if c == nil {
		return ""
	}
	reason := PhraseWith(" ", fmt.Sprintf("%s has %s, which no event or lookup shows.", c.recordName(), c.entryInWords()), c.Text)
	if q.Kind == PostingItem {
		reason += fmt.Sprintf(" This %s of that amount has no payment either, and may be its posting.", sideOf(c.Amount))
	} else if q.IsPayment() {
		reason += " This payment of that amount has a posting too many, and may have settled twice."
	}
	return reason
}

func (q *inquiry) notOnStatement() string {
	c := q.Crosscheck(OffRecord)
	if c == nil || !q.IsPayment() {
		return ""
	}
	return PhraseWith(" ", fmt.Sprintf("PayCenter accepted %s, but it is not among the %s items of %s or of the next day.",
		c.Amount.Abs().Dollars(), cmp.Or(string(c.Rail), "networks'"), c.Day), c.Text)
}

func (q *inquiry) statementDifference() string { return q.recordText(DayDiffers) }
func (q *inquiry) balanceDifference() string   { return q.recordText(BalanceDiffers) }

func (it *Item) recordText(kind CrosscheckKind) string {
	if c := it.Crosscheck(kind); c != nil {
		return c.Text
	}
	return ""
}

// unfunded says that a funding posting is on no record.
func (it *Item) unfunded() string {
	c := it.Crosscheck(OffRecord)
	if c == nil || it.Kind != PostingItem {
		return ""
	}
	return fmt.Sprintf("A %s of %s has a funding code, but no network's record has that funding within a business day.", sideOf(c.Amount), c.Amount.Abs().Dollars())
}

// awaitedRecord says what the item waits for because of a record, if anything.
func (q *inquiry) awaitedRecord() string {
	if c := q.Crosscheck(AwaitsRecord); c != nil {
		return fmt.Sprintf("It is not among the %s items of %s. Awaiting those of %s.", cmp.Or(string(c.Rail), "networks'"), c.Day, c.Day+1)
	}
	if c := q.Crosscheck(LoneFunding); c != nil && len(q.lacks) > 0 {
		return fmt.Sprintf("%s has funding of %s. Awaiting its posting, due by %s. The ledger for %s is not in.", c.recordName(), c.entryInWords(), q.due, q.lacks[0])
	}
	return ""
}

// recordAdvice is the next step where the record says more than the type does.
func (v *Verdict) recordAdvice() string {
	switch settled := v.Crosscheck(OnRecord); {
	case v.Type == NetworkOnly && v.Crosscheck(LoneFunding) != nil:
		return "Have the core post this funding. If it is there under another code, add that code to ledger.funding_codes. If it was posted later, explain both."
	case v.Type == NetworkOnly && v.Kind == PostingItem:
		return "Do not reverse the posting. Find the payment in PayCenter, and have its event sent again."
	case v.Type == NetworkOnly && v.IsPayment():
		return "Reverse neither posting yet. Ask PayCenter support whether it settled twice. If it did, have one returned, and explain this. If not, load a corrected record."
	case v.Type == BalanceDifference && v.Crosscheck(BalanceDiffers).Reference != "":
		return fmt.Sprintf("Post nothing for this yet. Look first at %s, which may account for it.", v.Crosscheck(BalanceDiffers).Reference)
	case v.Type == AmountMismatch && v.recordedOtherwise() != nil:
		return "Ask PayCenter support which amount settled. If the record is wrong, load a corrected one. If not, correct the customer's account and explain this."
	case v.Type == OutcomeUnknown && settled != nil && v.Transfer != nil:
		return "Do not pay it again. Confirm it in PayCenter, and have an operator record it as accepted."
	default:
		return ""
	}
}

// recordMoments tell what the record has of the item. It gives only dates, so each stands at its day's end.
func (r Rules) recordMoments(it *Item) (moments []Moment) {
	for _, c := range it.crosschecks {
		text := c.recordName() + " has " + c.entryInWords()
		switch c.Kind {
		case AwaitsRecord, OffRecord:
			text = fmt.Sprintf("not on the network's record of %s", c.Day)
		case DayDiffers, BalanceDiffers:
			text = c.Text
		}
		moments = append(moments, r.momentOfDay(c.Day, "record", text, Told{"The network's record", capitalized(text)}))
	}
	return moments
}

// recordFindings are the record's figures that an explanation is bound to, beyond the item's types and amount.
func (it *Item) recordFindings() []string {
	if c := cmp.Or(it.recordedOtherwise(), it.Crosscheck(DayDiffers), it.Crosscheck(BalanceDiffers)); c != nil {
		return []string{"record", c.Amount.String(), c.Moved.String()}
	}
	return nil
}
