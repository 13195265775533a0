package report

import (
	"maps"
	"slices"

	"payrecon/recon"
)

// PriorPeriod links a report to the one that gave the day before its first.
type PriorPeriod struct {
	Version int `json:"version"`
	// Closing is what that report left outstanding. Late facts make this one's opening differ from it.
	Closing recon.Total `json:"closing"`
}

// Restate compares some linked items as the prior report knew them with what they are now, and
// lists any change. firstReported is the earliest day that any report has given.
func (t *Tally) Restate(before, after []*recon.Verdict, firstReported recon.Date) {
	var change recon.Restatement
	days := map[recon.Date]recon.RestatedDay{}
	for sign, verdicts := range map[recon.Cents][]*recon.Verdict{-1: before, 1: after} {
		for _, v := range verdicts {
			for _, m := range t.judge.Rules.Movements(v, nil).Before(t.report.From) {
				change.Opening += sign * m.Outstanding()
				if day := days[m.Date]; m.Date >= firstReported {
					days[m.Date] = recon.RestatedDay{Date: m.Date, Network: day.Network + sign*m.On(recon.OnNetwork), Ledger: day.Ledger + sign*(m.On(recon.OnLedger)-m.Allocated())}
				}
			}
		}
	}
	change.Days = []recon.RestatedDay{}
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
	subject := slices.MinFunc(after, func(a, b *recon.Verdict) int { return a.CompareAsSubject(b.Item) })
	line := t.line(subject, t.judge.Rules.Movements(subject, nil), recon.Bridge{})
	line.Restated = &change
	t.list(SectionPriorPeriod, line)
}
