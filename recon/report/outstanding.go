package report

import "payrecon/recon"

// RollForward follows the outstanding items through a day: Opening + New - Cleared = Closing, in
// count and in amount. An item is outstanding by the network's net less the ledger's, fees aside.
// One whose difference changes is cleared at the old figure, and is new at the other.
type RollForward struct {
	Opening recon.Total `json:"opening"`
	New     recon.Total `json:"new"`
	Cleared recon.Total `json:"cleared"`
	Closing recon.Total `json:"closing"`
	// Closed is the part of the difference that ended that day although no money moved: two people
	// explained it, or it is from before the start date.
	Closed recon.Cents `json:"closed"`
}

func (t *Tally) rollForward(e entry) {
	addUnlessZero := func(total *recon.Total, amount recon.Cents) {
		if amount != 0 {
			total.Merge(recon.Total{Count: e.count, Amount: amount})
		}
	}
	addUnlessZero(&t.report.Days[0].Outstanding.Opening, e.moved.Before(t.report.From).Sum(recon.Movement.Outstanding))
	var before, after recon.Cents
	for i, m := range e.moved {
		if after += m.Outstanding(); i+1 < len(e.moved) && e.moved[i+1].Date == m.Date {
			continue
		}
		if day := t.day(m.Date); day != nil && after != before {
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
