package recon

import (
	"fmt"
	"maps"
	"slices"
)

// RailDay is what one rail settled on one day. Amounts are unsigned, except for fees and the net.
type RailDay struct {
	// Rail is empty for payments whose rail no event has named.
	Rail Rail `json:"rail"`
	// Sent and Received are accepted payments, by the rail's own date.
	Sent     Total `json:"sent"`
	Received Total `json:"received"`
	// Rejected are those rejected or failed, by their date. Refunded are their credits, by post date.
	Rejected Total `json:"rejected"`
	Refunded Total `json:"refunded"`
	// Fees are those charged less those refunded, by post date, whether or not the item is matched.
	Fees Total `json:"fees"`
	// Net is received less sent.
	Net Cents `json:"net"`
	// Statement is the network's own total, if one was loaded.
	Statement *StatementLine `json:"statement"`
}

// DiffersFromStatement is false when there is no statement.
func (r RailDay) DiffersFromStatement() bool {
	return r.Statement != nil && (r.Statement.Sent != r.Sent || r.Statement.Received != r.Received)
}

// rail returns the day's figures for a rail, which it adds if they are new.
func (d *Day) rail(rail Rail) *RailDay {
	at := slices.IndexFunc(d.Rails, func(r RailDay) bool { return r.Rail == rail })
	if at < 0 {
		at, d.Rails = len(d.Rails), append(d.Rails, RailDay{Rail: rail})
	}
	return &d.Rails[at]
}

// settle enters the item in the figures of each day and rail.
func (t *Tally) settle(v *Verdict, settlements []movement) {
	var outside RailDay
	on := func(date Date) *RailDay {
		if day := t.day(date); day != nil {
			return day.rail(v.rail())
		}
		return &outside
	}
	for _, settled := range settlements {
		rail := on(settled.date)
		if rail.Net += settled.amount; v.network.inbound {
			rail.Received.Add(settled.amount)
		} else {
			rail.Sent.Add(-settled.amount)
		}
	}
	if v.Status.Outcome.unpaid() {
		on(v.Date).Rejected.Add(v.Amount())
		for _, refund := range v.ledger.reversals {
			on(refund.Date).Refunded.Add(refund.Amount.Abs())
		}
	}
	for _, fee := range v.ledger.fees {
		on(fee.date).Fees.Add(-fee.amount)
	}
}

// Compare sets the network's own totals beside ours, once every item has been added.
func (t *Tally) Compare(statement []StatementLine) {
	for _, line := range statement {
		if day := t.day(line.Date); day != nil {
			day.rail(line.Rail).Statement = &line
		}
	}
	// With both rails stated, the network has no payment left over for one whose rail we do not know.
	for i := range t.report.Days {
		if day := &t.report.Days[i]; len(day.Rails) > 2 && day.rail(RTP).Statement != nil && day.rail(FedNow).Statement != nil {
			day.rail("").Statement = &StatementLine{Date: day.Date}
		}
	}
}

// Contradicts says how a statement differs from the day as a version reported it, unless that
// version had the statement and so showed the difference itself.
func (d Day) Contradicts(line StatementLine, version int) string {
	rail := *d.rail(line.Rail)
	if rail.Statement != nil && *rail.Statement == line {
		return ""
	}
	if rail.Statement = &line; !rail.DiffersFromStatement() {
		return ""
	}
	return fmt.Sprintf("The %s statement for %s came after version %d, and differs from it: it has %d sent for %s and %d received for %s, against %d for %s and %d for %s. Rerun that day.",
		line.Rail, line.Date, version, line.Sent.Count, line.Sent.Amount.Dollars(), line.Received.Count, line.Received.Amount.Dollars(),
		rail.Sent.Count, rail.Sent.Amount.Dollars(), rail.Received.Count, rail.Received.Amount.Dollars())
}

// RollForward follows the outstanding items through a day: Opening + New - Cleared = Closing, in
// count and in amount. An item is outstanding by the network's net less the ledger's, fees aside.
// One whose difference changes is cleared at the old figure, and is new at the other.
type RollForward struct {
	Opening Total `json:"opening"`
	New     Total `json:"new"`
	Cleared Total `json:"cleared"`
	Closing Total `json:"closing"`
	// Closed is the part of the difference that ended that day although no money moved: two people
	// explained it, or it is from before the start date.
	Closed Cents `json:"closed"`
}

// outstanding gives each change in what the item has outstanding, in order of date, and the last
// of them apart if it is the item's closing.
func (t *Tally) outstanding(v *Verdict, settlements []movement) (changes []movement, closed movement) {
	changes = append(make([]movement, 0, 4), settlements...)
	for _, p := range v.Postings {
		changes = append(changes, movement{p.Date, -p.Amount})
	}
	changes = append(changes, v.ledger.fees...)
	slices.SortFunc(changes, func(a, b movement) int { return int(a.date - b.date) })
	if len(changes) > 0 && (v.State == Explained || v.State == BeforeStart) {
		closed.date = max(changes[len(changes)-1].date, t.judge.Rules.explainedOn(v.Item))
		for _, change := range changes {
			closed.amount += change.amount
		}
		changes = append(changes, movement{closed.date, -closed.amount})
	}
	return changes, closed
}

func (t *Tally) rollForward(v *Verdict, settlements []movement) {
	changes, closed := t.outstanding(v, settlements)
	if day := t.day(closed.date); day != nil {
		day.Outstanding.Closed += closed.amount
	}
	addUnlessZero := func(total *Total, amount Cents) {
		if amount != 0 {
			total.Add(amount)
		}
	}
	addUnlessZero(&t.report.Days[0].Outstanding.Opening, sumBefore(changes, t.report.From))
	var before, after Cents
	for i, change := range changes {
		if after += change.amount; i+1 < len(changes) && changes[i+1].date == change.date {
			continue
		}
		if day := t.day(change.date); day != nil && after != before {
			addUnlessZero(&day.Outstanding.Cleared, before)
			addUnlessZero(&day.Outstanding.New, after)
		}
		before = after
	}
}

func sumBefore(movements []movement, day Date) (sum Cents) {
	for _, m := range movements {
		if m.date < day {
			sum += m.amount
		}
	}
	return sum
}

// closeDays carries each day's closing into the next day's opening.
func closeDays(days []Day) {
	for i := range days {
		roll := &days[i].Outstanding
		if i > 0 {
			roll.Opening = days[i-1].Outstanding.Closing
		}
		roll.Closing = Total{roll.Opening.Count + roll.New.Count - roll.Cleared.Count, roll.Opening.Amount + roll.New.Amount - roll.Cleared.Amount}
	}
}

// PriorPeriod links a report to the one that gave the day before its first.
type PriorPeriod struct {
	Version int `json:"version"`
	// Closing is what that report left outstanding. Late facts make this one's opening differ from it.
	Closing Total `json:"closing"`
}

// Restatement is how late facts changed an item's money on days before the range.
type Restatement struct {
	// Days are those that had been reported.
	Days []RestatedDay `json:"days"`
	// Opening is the change in what it has outstanding as the range begins.
	Opening Cents `json:"opening"`
}

// RestatedDay is the change in one day's network net and ledger net.
type RestatedDay struct {
	Date    Date  `json:"date"`
	Network Cents `json:"network"`
	Ledger  Cents `json:"ledger"`
}

// Restate compares some linked items as the prior report knew them with what they are now, and
// lists any change. firstReported is the earliest day that any report has given.
func (t *Tally) Restate(before, after []*Verdict, firstReported Date) {
	var change Restatement
	days := map[Date]RestatedDay{}
	enter := func(date Date, network, ledger Cents) {
		if day := days[date]; firstReported <= date && date < t.report.From {
			days[date] = RestatedDay{date, day.Network + network, day.Ledger + ledger}
		}
	}
	for sign, verdicts := range map[Cents][]*Verdict{-1: before, 1: after} {
		for _, v := range verdicts {
			if v.State == OtherCode {
				continue
			}
			settlements := t.judge.Rules.settlements(v.Item)
			for _, settled := range settlements {
				enter(settled.date, sign*settled.amount, 0)
			}
			for _, p := range v.Postings {
				enter(p.Date, 0, sign*p.Amount)
			}
			changes, _ := t.outstanding(v, settlements)
			change.Opening += sign * sumBefore(changes, t.report.From)
		}
	}
	change.Days = []RestatedDay{}
	for _, date := range slices.Sorted(maps.Keys(days)) {
		if day := days[date]; day.Network != 0 || day.Ledger != 0 {
			change.Days = append(change.Days, day)
		}
	}
	if len(change.Days) == 0 && change.Opening == 0 {
		return
	}
	if len(after) == 0 {
		after = before // a retraction has left nothing of it
	}
	subject := slices.MinFunc(after, func(a, b *Verdict) int { return a.compareAsSubject(b.Item) })
	line := t.line(subject, t.judge.Rules.settlements(subject.Item), Bridge{})
	line.Restated = &change
	t.list(SectionPriorPeriod, line)
}
