package recon_test

import (
	"testing"

	"payrecon/recon"
)

func TestDaysAreNamedInAFewRangesHoweverManyTheyAre(t *testing.T) {
	var calendar recon.Calendar
	// every takes one of each step business days.
	every := func(step int, from, to string) recon.Days {
		days := recon.Days{}
		for i, day := range calendar.Uncovered(recon.Range{From: on(from), To: on(to)}, nil) {
			if i%step == 0 {
				days[day] = true
			}
		}
		return days
	}
	for _, c := range []struct {
		days            recon.Days
		plain, business string
	}{
		{nil, "", ""},
		{every(1, "2026-06-02", "2026-06-02"), "2026-06-02", "2026-06-02"},
		{
			every(1, "2026-11-01", "2026-11-30"),
			"2026-11-02 to 2026-11-06, 2026-11-09 to 2026-11-10, 2026-11-12 to 2026-11-13, 2026-11-16 to 2026-11-20, 2026-11-23 to 2026-11-25, 2026-11-27, 2026-11-30",
			"19 business days: 2026-11-02 to 2026-11-30",
		},
		{
			every(1, "2026-05-28", "2026-12-30"),
			"2026-05-28 to 2026-05-29, 2026-06-01 to 2026-06-05, 2026-06-08 to 2026-06-12 and 137 more days up to 2026-12-30",
			"149 business days: 2026-05-28 to 2026-12-30",
		},
		{
			every(2, "2026-05-28", "2026-12-30"),
			"2026-05-28, 2026-06-01, 2026-06-03 and 72 more days up to 2026-12-30",
			"75 business days: 2026-05-28, 2026-06-01, 2026-06-03 and 72 more days up to 2026-12-30",
		},
	} {
		equal(t, "days", c.days.String(), c.plain)
		equal(t, "business days", calendar.BusinessDaysInWords(c.days), c.business)
	}
}

func TestPagesThatWaitForOneCauseShareASentence(t *testing.T) {
	waiting := recon.WaitingPages{{Date: on("2026-07-01"), Rail: recon.FedNow}: {Missing: 1}}
	for day := range (recon.Range{From: on("2026-06-01"), To: on("2026-12-31")}).Days() {
		waiting[recon.RailDate{Date: day, Rail: recon.RTP}] = recon.PagesState{Missing: 2}
	}
	equal(t, "sentences", waiting.Sentences(), []string{
		"The latest pages of RTP for 2026-06-01 to 2026-12-31 do not stand yet: page 2 has not come.",
		"The latest pages of FedNow for 2026-07-01 do not stand yet: page 1 has not come.",
	})
}
