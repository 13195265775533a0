package report

import (
	"fmt"
	"slices"

	"payrecon/recon"
)

// recordGaps names the days that lack the record of a rail in statement.rails. The networks settle on every day.
func (t *Tally) recordGaps(days []Day) (gaps []string) {
	rules := t.judge.Rules
	for _, rail := range recon.Rails() {
		if !slices.Contains(rules.RecordRails, rail) {
			continue
		}
		lacking := recon.Days{}
		for _, day := range days {
			figures := day.Rail(rail)
			switch {
			case figures.Statement != nil, figures.Record != nil, day.Date < rules.Match.StartDate, day.Date >= rules.DateOf(t.judge.Now):
			case day.Date >= rules.RailToday(rail, t.judge.Now):
				gaps = append(gaps, fmt.Sprintf("%s's day %s has not ended, so it has no record yet.", rail, day.Date))
			default:
				lacking[day.Date] = true
			}
		}
		if len(lacking) > 0 {
			gaps = append(gaps, fmt.Sprintf("%s's own record is missing for %s. Load its totals or items, with every page, by upload or "+
				"`payrecon statement import`. A day without payments needs a row of zeros.", rail, lacking))
		}
	}
	return gaps
}
