package recon

import (
	"maps"
	"slices"
)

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
	for sign, verdicts := range map[Cents][]*Verdict{-1: before, 1: after} {
		for _, v := range verdicts {
			for _, m := range t.judge.Rules.movements(v, nil).before(t.report.From) {
				change.Opening += sign * m.outstanding()
				if day := days[m.date]; m.date >= firstReported {
					days[m.date] = RestatedDay{m.date, day.Network + sign*m.on(onNetwork), day.Ledger + sign*m.on(onLedger)}
				}
			}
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
	line := t.line(subject, t.judge.Rules.movements(subject, nil), Bridge{})
	line.Restated = &change
	t.list(SectionPriorPeriod, line)
}
