package recon_test

import (
	"slices"
	"testing"
	"time"

	"payrecon/recon"
)

func TestADayIsCoveredByAClaimThatStandsAndLacksNoAccount(t *testing.T) {
	rules, loaded := recon.Rules{Zone: time.UTC}, time.Date(2026, 6, 2, 12, 0, 0, 0, time.UTC)
	day := recon.DateOf(loaded)
	for name, c := range map[string]struct {
		claim recon.Claim
		want  bool
	}{
		"closed":                  {recon.Claim{Day: day, Closed: true}, true},
		"unchecked, but over":     {recon.Claim{Day: day - 1}, true},
		"unchecked, and not over": {recon.Claim{Day: day}, false},
		"retracted":               {recon.Claim{Day: day, Closed: true, Retraction: 9}, false},
		"a fetch that lacks one":  {recon.Claim{Day: day, Closed: true, Fetched: true, LacksAccount: true}, false},
		"the general ledger":      {recon.Claim{Day: day, Closed: true, Fetched: true, Settlement: true, LacksAccount: true}, true},
	} {
		c.claim.LoadedAt = loaded
		if got := rules.Covered([]recon.Claim{c.claim})[c.claim.Day]; got != c.want {
			t.Errorf("%s: covered is %t", name, got)
		}
	}
}

func TestAnEarlierReportHadTheClaimsOfItsTime(t *testing.T) {
	claims := []recon.Claim{{Day: 1, Import: 2}, {Day: 2, Import: 2, Retraction: 4}, {Day: 3, Import: 2, Retraction: 6}, {Day: 4, Import: 7}}
	if got := recon.ClaimedBefore(claims, 5).Sorted(); !slices.Equal(got, []recon.Date{1, 3}) {
		t.Errorf("claimed: %v", got)
	}
}

func TestWhichImportsDoubleADay(t *testing.T) {
	const day = recon.Date(20_000)
	for name, c := range map[string]struct {
		check            recon.DoubleCheck
		pairs, added     int
		fetched, sameIDs bool
		want             recon.Doubling
	}{
		"two further debits":        {recon.DoubleCheck{Today: day + 1}, 2, 2, false, false, 0},
		"three alike":               {recon.DoubleCheck{Today: day + 1}, 3, 5, false, false, recon.OtherColumns},
		"only half of what is new":  {recon.DoubleCheck{Today: day + 1}, 3, 6, false, false, 0},
		"a day that is going on":    {recon.DoubleCheck{Today: day}, 3, 3, false, false, 0},
		"that day, once covered":    {recon.DoubleCheck{Today: day, Covered: recon.Days{day: true}}, 3, 3, false, false, recon.OtherColumns},
		"one with other text":       {recon.DoubleCheck{Today: day}, 1, 1, false, true, recon.OtherText},
		"a file after a fetch":      {recon.DoubleCheck{Today: day + 1}, 3, 3, true, true, recon.FileAndFetch},
		"a fetch after a file":      {recon.DoubleCheck{Fetch: true}, 1, 1, false, false, recon.FileAndFetch},
		"a fetch after another one": {recon.DoubleCheck{Fetch: true}, 3, 3, true, true, 0},
	} {
		c.check.Added = map[recon.Date]int{day: c.added}
		for n := range c.pairs {
			p := recon.Posting{Date: day, Account: "1111", Amount: recon.Cents(-100 - n), ReceiptID: "rcpt-1"}
			c.check.See(&recon.Alike{Posting: p, StartsGroup: true, Fetched: c.fetched, DayFetched: c.fetched || c.check.Fetch})
			if !c.sameIDs {
				p.ReceiptID = "rcpt-2"
			}
			c.check.See(&recon.Alike{Posting: p, Added: true})
		}
		if got := c.check.Found.How; got != c.want {
			t.Errorf("%s: found %d, want %d", name, got, c.want)
		}
	}
}
