package recon

import (
	"cmp"
	"fmt"
	"math"
)

// What stands between the network's balance and the books' is worked out from each item's own facts,
// and never from either balance. That is why the proof can fail.

// endless ends the days of what nothing has resolved yet.
const endless Date = math.MaxInt32

// Stretch is a reconciling item, with the days at whose close it stands.
type Stretch struct {
	ReconcilingItem
	// Rail is empty if it is not known.
	Rail Rail
	Days Range
}

// position is how far each side has moved for an item as a day ends.
type position struct {
	day            Date
	network, books Cents
}

func (p position) gap() Cents { return p.network - p.books }

// positions has one for each day on which the item moved the settlement account on either side.
// A customer's fee is none of that account's, even where the core passes it through.
func (r Rules) positions(v *Verdict) (list []position) {
	moved := r.Recorded(v.Item)
	for _, m := range r.movementsWith(v.feesAsPosted(), v, nil) {
		switch {
		case m.Side != OnLedger || m.Role == AsFee:
		case m.Role == AsAllocation && v.sum != nil:
			// A sum owes its payments what the network settled for them.
			moved = append(moved, Movement{OnNetwork, AsPayment, m.Date, -m.Amount})
		default:
			moved = append(moved, m)
		}
	}
	moved.Sort()
	var now position
	for i, m := range moved {
		now = position{m.Date, now.network + m.On(OnNetwork), now.books + m.On(OnLedger)}
		if i+1 == len(moved) || moved[i+1].Date != m.Date {
			list = append(list, now)
		}
	}
	return list
}

// Reconciling lists what the item puts between the two balances, in order of date.
func (r Rules) Reconciling(v *Verdict) (list []Stretch) {
	if v.Crosscheck(BalanceDiffers) != nil {
		return r.agreed(v)
	}
	positions := r.positions(v)
	if len(positions) == 0 {
		return nil
	}
	takenUp := r.takenUp(v, positions[len(positions)-1].day)
	var since Date
	for i, p := range positions {
		if p.gap() == 0 || p.day >= takenUp {
			since = 0
			continue
		}
		since = cmp.Or(since, p.day)
		end, outcome := takenUp, "taken up"
		switch next := FirstOf(positions[i+1:]); {
		case next.day == 0 || next.day > takenUp:
		case next.gap() == 0:
			end, outcome = next.day, "cleared"
		case next.day < takenUp:
			end, outcome = next.day, ""
		}
		what := PhraseWith(": ", v.Type.Title(), v.reconcilingName())
		list = append(list, r.stretch(v, ReconcilingItem{Kind: v.reconcilingKind(p), Date: since, Amount: p.gap(), What: Phrase(what, endedOn(outcome, end))}, p.day, end))
	}
	return list
}

// stretch runs from a day up to, and without, the day of its end.
func (r Rules) stretch(v *Verdict, item ReconcilingItem, from, end Date) Stretch {
	item.Count, item.ID, item.Type = 1, r.Institution.ExceptionID(v.Key), v.Type
	return Stretch{item, v.balanceRail(), Range{from, end - 1}}
}

func endedOn(outcome string, end Date) string {
	if outcome == "" || end == endless {
		return ""
	}
	return fmt.Sprintf("%s on %s", outcome, end)
}

// takenUp is the day from which the item reconciles nothing. Where no explanation gives one, it is the
// day on which the item leaves the outstanding ones: when it was closed, or last moved.
func (r Rules) takenUp(v *Verdict, lastMoved Date) Date {
	switch v.State {
	case Explained:
		return cmp.Or(v.statedTakeUp(), max(lastMoved, r.ClosedOn(v)))
	case BeforeStart:
		return lastMoved
	default:
		return endless
	}
}

// statedTakeUp is the date that the item's explanation gives, or zero.
func (it *Item) statedTakeUp() Date {
	if it.decision != nil {
		return it.decision.TakenUp
	}
	if why := it.reviewed().explanation; why != nil {
		return why.TakenUp
	}
	return 0
}

// agreed gives a balance_difference that two people have explained. It stands for good unless they gave a date.
func (r Rules) agreed(v *Verdict) []Stretch {
	if v.State != Explained {
		return nil
	}
	c, why, end := v.Crosscheck(BalanceDiffers), v.reviewed().explanation, cmp.Or(v.statedTakeUp(), endless)
	what := Phrase(fmt.Sprintf("Agreed by %s and %s on %s", why.By, why.ApprovedBy, r.ExplainedOn(v.Item)), endedOn("taken up", end))
	return []Stretch{r.stretch(v, ReconcilingItem{Kind: AgreedDifference, Date: c.Day, Amount: c.Amount, What: what}, c.Day, end)}
}

func (v *Verdict) reconcilingKind(p position) ReconcilingKind {
	switch {
	case v.State == Explained:
		return NotTakenUp
	case v.Type != "":
		return OpenException
	case v.State == Funding, v.Crosscheck(LoneFunding) != nil:
		return FundingInTransit
	case p.network.Abs() >= p.books.Abs():
		return UnbookedPayment
	default:
		return UnsettledPosting
	}
}

func (it *Item) reconcilingName() string {
	switch {
	case it.sum != nil:
		return "entry " + it.sum.reference
	case it.Crosscheck(DayDiffers) != nil:
		return "the record of " + it.Date.String()
	case it.Crosscheck(LoneFunding) != nil:
		return "funding of " + it.crosschecks[0].entryInWords()
	case it.Kind == RecordItem:
		return it.crosschecks[0].entryInWords()
	default:
		return it.Label()
	}
}

// balanceRail is the rail whose balance the item bears on. It is empty if that is not known.
func (it *Item) balanceRail() Rail {
	if it.sum != nil {
		return cmp.Or(it.Summary.Rail, it.sum.rail, it.Rail())
	}
	return it.Rail()
}

// InTransit is what [Rules.Reconciling] would give for some payments of the shape, as one line.
// Its days are none if they were booked on the day on which they settled.
func (shape Routine) InTransit(payments Total) Stretch {
	kind, net, first, end := UnbookedPayment, shape.Signed(payments.Amount), shape.Settled, shape.Posted
	if end < first {
		kind, net, first, end = UnsettledPosting, -net, end, first
	}
	return Stretch{ReconcilingItem{Kind: kind, Date: first, Amount: net, Count: payments.Count}, shape.Rail, Range{first, end - 1}}
}

// FeesInTransit gives a day's network fees, which the books are taken to have on the next business day.
func (r Rules) FeesInTransit(totals StatementLine) []Stretch {
	return assumed(UnbookedFee, "the network's fees", totals.Rail, totals.Date, r.Match.Calendar.due(totals.Date+1, 0), -totals.Fees)
}

// FundingInTransit gives a day's funding where no posting can show when it was booked. The books are then
// taken to have it on the first day on which the core posts.
func (r Rules) FundingInTransit(day CheckedDay) []Stretch {
	if len(r.Match.FundingCodes) > 0 {
		return nil
	}
	due := r.Match.Calendar.due(day.Date, 0)
	return append(assumed(FundingInTransit, "funding", day.Rail, day.Date, due, day.FundingIn.Amount),
		assumed(FundingInTransit, "drawdown", day.Rail, day.Date, due, -day.FundingOut.Amount)...)
}

func assumed(kind ReconcilingKind, name string, rail Rail, day, due Date, amount Cents) []Stretch {
	if amount == 0 || due == day {
		return nil
	}
	what := fmt.Sprintf("%s of %s, due in the books on %s", name, day, due)
	return []Stretch{{ReconcilingItem{Kind: kind, Date: day, Amount: amount, Count: 1, What: what}, rail, Range{day, due - 1}}}
}

// TransitDays widen some days by those on which a payment that is in transit on them is commonly made or posted.
func (r Rules) TransitDays(days Range) Range {
	for range r.Match.PostingLagDays + 1 {
		days = Range{r.Match.Calendar.BusinessDayBefore(days.From), r.Match.Calendar.due(days.To+1, 0)}
	}
	return days
}

// LedgerLackedFrom is the first day whose ledger an open item still needs, or zero. From then on, nobody
// can say whether the books have it. rail is empty if that may be either's balance.
func (v *Verdict) LedgerLackedFrom() (rail Rail, day Date) {
	if !v.State.Open() {
		return "", 0
	}
	return v.balanceRail(), FirstOf(v.Lacks)
}
