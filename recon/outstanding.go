package recon

import "slices"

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
