package recon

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

func (t *Tally) rollForward(e entry) {
	addUnlessZero := func(total *Total, amount Cents) {
		if amount != 0 {
			total.Merge(Total{e.count, amount})
		}
	}
	addUnlessZero(&t.report.Days[0].Outstanding.Opening, e.moved.before(t.report.From).sum(movement.outstanding))
	var before, after Cents
	for i, m := range e.moved {
		if after += m.outstanding(); i+1 < len(e.moved) && e.moved[i+1].date == m.date {
			continue
		}
		if day := t.day(m.date); day != nil && after != before {
			addUnlessZero(&day.Outstanding.Cleared, before)
			addUnlessZero(&day.Outstanding.New, after)
		}
		before = after
	}
}

// closeDays carries each day's closing into the next day's opening.
func closeDays(days []Day) {
	for i := range days {
		roll := &days[i].Outstanding
		if i > 0 {
			roll.Opening = days[i-1].Outstanding.Closing
		}
		roll.Closing = roll.Opening.Plus(roll.New).Minus(roll.Cleared)
	}
}
