package recon

import (
	"fmt"
	"slices"
)

// GiveRail proposes the rail of an item that no event or record gives one. It ends no exception, and an
// item need not be one. An empty rail takes back the one that was given.
const GiveRail DecisionKind = "rail"

// maxDaysToTakeUp keeps a mistyped year from reconciling an item unseen.
const maxDaysToTakeUp = 92

// BalanceStanding is what people may decide about an item's part in the balance proof.
type BalanceStanding struct {
	// AsksTakeUp is set if its explanation can give the date on which the books take it up.
	AsksTakeUp bool
	// Fixed is set for a balance_difference, which without that date reconciles for good.
	Fixed bool
	// AsksRail is set if it stands between the balances on some day, and only people can give it a rail.
	AsksRail bool
}

// BalanceStanding says which of those a page should offer.
func (r Rules) BalanceStanding(v *Verdict) BalanceStanding {
	return BalanceStanding{
		AsksTakeUp: r.differsSince(v) != 0, Fixed: v.Type == BalanceDifference,
		AsksRail: !v.Closed() && v.statedRail() == "" && len(r.Reconciling(v)) > 0,
	}
}

// differsSince is the day of the item's first movement, or zero if both sides have by now moved alike.
func (r Rules) differsSince(v *Verdict) Date {
	if v.Type == BalanceDifference {
		return v.Date
	}
	if positions := r.positions(v); len(positions) > 0 && positions[len(positions)-1].gap() != 0 {
		return positions[0].day
	}
	return 0
}

// statedRail is the one that facts give, and people cannot change.
func (it *Item) statedRail() Rail {
	unreviewed := *it
	unreviewed.review = nil
	return unreviewed.balanceRail()
}

// CheckTakeUp gives the date to store with an explanation, or says why that one cannot be. An item that leaves
// the books nothing to take up gets none, so that one date can be given for many.
func (j Judge) CheckTakeUp(v *Verdict, d Decision) (Date, Refusal) {
	if d.Kind != Explain || d.TakenUp == 0 {
		return 0, ""
	}
	switch since, last := j.Rules.differsSince(v), j.Rules.DateOf(j.Now)+maxDaysToTakeUp; {
	case since == 0:
		return 0, ""
	case d.Code == CorrectedInCore:
		return 0, "a correction in the core is taken up when it comes: leave the date empty"
	case d.TakenUp < since:
		return 0, Refusal(fmt.Sprintf("the books cannot have taken it up before %s, when it arose", since))
	case d.TakenUp > last:
		return 0, Refusal(fmt.Sprintf("the date on which the books take it up must be %s or earlier", last))
	default:
		return d.TakenUp, ""
	}
}

// aboutRail reports a rail's proposal, or the answer to one.
func (d Decision) aboutRail(proposal *Proposal) bool {
	return d.Kind == GiveRail || (d.Kind == Approve || d.Kind == Decline) && proposal != nil && proposal.Kind == GiveRail
}

func (v *Verdict) forbidsRail(rail Rail) Refusal {
	switch rails := Rails(); {
	case rail != "" && !slices.Contains(rails[:], rail):
		return Refusal(fmt.Sprintf("%.40q is not a rail", rail))
	case v.statedRail() != "":
		return Refusal(fmt.Sprintf("it is known to be %s's", v.statedRail()))
	case v.Closed():
		return "it is explained: reopen it first"
	case v.State.LeftOut(), len(v.Postings) == 0 && v.Status.Outcome != Accepted && v.sum == nil && v.Kind != RecordItem:
		return "it moves no balance"
	case rail == v.Rail() && rail == "":
		return "choose a rail"
	case rail == v.Rail():
		return "it has that rail already"
	default:
		return ""
	}
}

// takeUpInWords is empty without a date.
func (d Decision) takeUpInWords() string {
	if d.TakenUp == 0 {
		return ""
	}
	return fmt.Sprintf("(taken up in the books on %s)", d.TakenUp)
}
