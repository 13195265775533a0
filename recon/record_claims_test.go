package recon_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"payrecon/recon"
)

var claimedDay = recon.RailDate{Date: 20_000, Rail: recon.FedNow}

// reportPages has one received entry on each page, and the totals on the first.
func reportPages(amounts ...recon.Cents) (pages []recon.RecordClaim) {
	totals := &recon.StatementLine{Date: claimedDay.Date, Rail: claimedDay.Rail}
	for i, amount := range amounts {
		page := recon.RecordClaim{RailDate: claimedDay, Page: i + 1, LastPage: i == len(amounts)-1, Digest: recon.DigestOf(amount.String())}
		page.Sums.Received.Add(amount)
		totals.Received.Add(amount)
		pages = append(pages, page)
	}
	pages[0].Totals = totals
	return pages
}

// folded gives each claim an import of its own, from 1.
func folded(claims ...recon.RecordClaim) recon.Records {
	records := recon.Records{}
	for i, c := range claims {
		c.Import = recon.FactID(i + 1)
		records.Add(c)
	}
	return records
}

func TestPagesStandOnlyTogetherInAnyOrderAndHoweverOften(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 18))
	for range 300 {
		earlier, pages := reportPages([]recon.Cents{1, 2, 4}[:1+random.IntN(3)]...), reportPages([]recon.Cents{8, 16, 32, 64}[:1+random.IntN(4)]...)
		earlier = earlier[:len(earlier)*random.IntN(2)]
		arrivals := slices.Concat(pages, pages[:random.IntN(len(pages)+1)])
		random.Shuffle(len(arrivals), func(a, b int) { arrivals[a], arrivals[b] = arrivals[b], arrivals[a] })
		come := map[int]bool{}
		for n, page := range arrivals {
			want := earlier
			if come[page.Page] = true; len(come) == len(pages) {
				want = pages
			}
			records := folded(slices.Concat(earlier, arrivals[:n+1])...)
			if got := records.Day(claimedDay); !got.SameAs(folded(want...).Day(claimedDay)) || len(got.ItemImports) != len(want) || (got.Totals == nil) != (len(want) == 0) {
				t.Fatalf("after %d earlier pages and %+v, there stands %+v", len(earlier), arrivals[:n+1], got)
			}
			equal(t, "waits", len(records.Waiting()) > 0, len(come) < len(pages))
		}
	}
}

func TestPagesThatLackTotalsOrContradictThemDoNotStand(t *testing.T) {
	bare := reportPages(1, 2)
	bare[0].Totals = nil
	for _, pages := range [][]recon.RecordClaim{bare, {reportPages(1, 2)[0], reportPages(1, 3)[1]}} {
		records := folded(pages...)
		equal(t, "days", len(records.Days()), 0)
		equal(t, "why", records.Waiting()[claimedDay], recon.PagesState{Differ: true})
	}
}

func TestALaterClaimReplacesOnlyItsOwnKind(t *testing.T) {
	both, items := reportPages(1)[0], reportPages(2)[0]
	totals := recon.TotalsClaim(*items.Totals)
	items.Totals = nil
	deletion := recon.RecordClaim{RailDate: claimedDay, Deletes: true}
	paged := reportPages(1, 4)
	for name, c := range map[string]struct {
		claims []recon.RecordClaim
		totals recon.FactID
		items  []recon.FactID
	}{
		"totals":                      {[]recon.RecordClaim{both, totals}, 2, []recon.FactID{1}},
		"items":                       {[]recon.RecordClaim{both, items}, 1, []recon.FactID{2}},
		"a copy":                      {[]recon.RecordClaim{both, both}, 1, []recon.FactID{1}},
		"the first again":             {[]recon.RecordClaim{both, totals, items, both}, 4, []recon.FactID{4}},
		"a deletion":                  {[]recon.RecordClaim{both, deletion}, 0, nil},
		"totals after a deletion":     {[]recon.RecordClaim{both, deletion, totals}, 3, nil},
		"a page's copy, after totals": {[]recon.RecordClaim{paged[0], paged[1], totals, paged[1]}, 3, []recon.FactID{1, 2}},
	} {
		day := folded(c.claims...).Day(claimedDay)
		equal(t, name+": totals", day.TotalsImport, c.totals)
		equal(t, name+": items", day.ItemImports, c.items)
	}
}
