package sql_test

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"payrecon/recon"
	"payrecon/sql/internal/dossier"
	"payrecon/sql/pg"
	"payrecon/sql/store"
)

// postInChunks loads one ledger file that covers the week.
func (b *bank) postInChunks(size int, postings []recon.Posting) {
	b.t.Helper()
	im := b.begin(store.LedgerFile, noon)
	for chunk := range slices.Chunk(postings, size) {
		must(im.Postings(b.t.Context(), chunk))
	}
	check(b.t, im.CommitLedger(b.t.Context(), weekDays()))
}

// inboundBearing makes payments that all bear one receipt, and their postings, which name their track ids.
func inboundBearing(receipt string, count int) (events []recon.Event, postings []recon.Posting) {
	for n := 1; n <= count; n++ {
		events = append(events, accepted(n, "PmtHubActType=CrPmt", "CrAcctId=1111", "TrnRcptId="+receipt))
		postings = append(postings, recon.Posting{
			Date: tuesday, Account: "1111", Amount: 100_00, ReceiptID: recon.ReceiptID(receipt), Description: fmt.Sprint("JUNE 2026 trk-", n),
		})
	}
	return events, postings
}

func (b *bank) countVerdicts() map[string]int {
	b.t.Helper()
	counts := map[string]int{}
	for verdict := range strings.FieldsSeq(b.verdicts(week)) {
		counts[verdict]++
	}
	return counts
}

func (b *bank) largestDossier() int {
	b.t.Helper()
	return must(strconv.Atoi(b.column(`SELECT count(*) FROM (SELECT dossier FROM payrecon.event WHERE dossier > 0 UNION ALL SELECT dossier FROM payrecon.posting) AS fact
		GROUP BY dossier ORDER BY 1 DESC LIMIT 1`)[0]))
}

func TestPostingsWithAPlaceholderOrACommonReceiptTieByTheirText(t *testing.T) {
	t.Parallel()
	for _, receipt := range []string{"0", "n/a", "R-7001"} {
		for _, order := range []string{"events first", "postings first"} {
			t.Run(receipt+" "+order, func(t *testing.T) {
				t.Parallel()
				b := newBank(t)
				events, postings := inboundBearing(receipt, 300)
				steps := []func(){func() { b.hear(events[:1]...) }, func() { b.hear(events[1:]...) }, func() { b.postInChunks(100, postings) }}
				if order == "postings first" {
					steps = append(steps[2:], steps[:2]...)
				}
				for _, step := range steps {
					step()
				}
				equal(t, "verdicts", b.countVerdicts(), map[string]int{"matched": 300})
				equal(t, "facts in the largest dossier", b.largestDossier(), 2)
				equal(t, "items loaded by one more", b.itemsLoadedBy(accepted(301, "TrnRcptId="+receipt)), 1)
				equal(t, "found by it", len(must(b.Reports.InspectAny(t.Context(), receipt, weekLater))), 0)
			})
		}
	}
}

func TestTheTwentyFirstBearerChangesTheVerdictsOfTheFirstTwenty(t *testing.T) {
	t.Parallel()
	b := newBank(t)
	events, postings := inboundBearing("R-7001", 21)
	b.hear(events[:20]...)
	b.postInChunks(20, postings[:20])
	equal(t, "with 20", b.countVerdicts(), map[string]int{"missing_posting": 20, "posting_without_payment": 20})
	equal(t, "found by it", len(must(b.Find(t.Context(), "r-7001"))), 20)
	b.hear(events[20])
	equal(t, "with 21", b.countVerdicts(), map[string]int{"matched": 20, "missing_posting": 1})
}

func TestACommonReversalReceiptShowsNoRefund(t *testing.T) {
	t.Parallel()
	b := newBank(t)
	for n := 1; n <= 21; n++ {
		b.send(n)
		details := recon.Details{TrackID: takenAs(n).TrackID, Status: "Rejected", ReversalReceiptID: "R-7001"}
		b.observe(n, recon.Observation{Kind: recon.Found, At: noon, Reply: recon.Reply{Details: details}})
		if want := map[int]string{20: "returned", 21: "awaiting_return"}[n]; want != "" {
			equal(t, fmt.Sprint("funds with ", n), b.column("SELECT DISTINCT funds FROM payrecon.transfer_status"), []string{want})
		}
	}
}

func TestHeldEventsWithACommonReceiptStayApart(t *testing.T) {
	t.Parallel()
	b := newBank(t)
	var events []recon.Event
	for n := range 30 {
		events = append(events, accepted(n, "TrnRcptId=R-7001", "EventUniqueId=NULL"))
	}
	equal(t, "held", b.hear(events...).Held, 30)
	equal(t, "facts in the largest dossier", b.largestDossier(), 1)
}

func TestATrackIDThatIsACommonWordTakesNoPostings(t *testing.T) {
	t.Parallel()
	b := newBank(t)
	events, postings := inboundBearing("", 400)
	b.hear(events...)
	b.postInChunks(200, postings[:300])
	plain := accepted(999, "PmtHubActType=CrPmt", "PmtHubTrakId=2026")
	if loaded := b.itemsLoadedBy(plain); loaded > 130 {
		t.Errorf("it loads %d items", loaded)
	}
	b.hear(plain)
	b.postInChunks(200, postings)
	equal(t, "verdicts", b.countVerdicts(), map[string]int{"matched": 400, "missing_posting": 1})
	equal(t, "facts in the largest dossier", b.largestDossier(), 2)
	equal(t, "found by it", len(must(b.Find(t.Context(), "2026"))), 1)
}

func TestASearchLoadsLittleHoweverManyPostingsHoldTheWord(t *testing.T) {
	t.Parallel()
	b := newBank(t)
	_, postings := inboundBearing("R-7001", 600)
	postings[0].ReceiptID, postings[1].ReceiptID = "R-1", "R-2"
	b.postInChunks(600, postings)
	b.hear(accepted(1))
	for name, most := range map[string]int{"2026": 0, "R-7001": 128, "trk-1": 2} {
		if loaded := b.loadedByFind(name); loaded > most {
			t.Errorf("%s loads %d facts", name, loaded)
		}
	}
	b.report(week)
	for name, want := range map[string]int{"2026": 0, "R-7001": 0, "TRK-1": 1, "rcpt-1": 1, "r-1": 1, "R-2": 1} {
		equal(t, "found by "+name, len(must(b.Reports.InspectAny(t.Context(), name, weekLater))), want)
	}
}

// loadedByFind counts the facts that a search loads.
func (b *bank) loadedByFind(id string) int {
	return must(pg.View(b.t.Context(), b.DB, func(t *pg.Tx) (int, error) {
		d := dossier.NewSet()
		_, err := d.Find(b.t.Context(), t, id)
		return len(d.FactIDs()), err
	}))
}

// itemsLoadedBy counts the items that filing an event loads. It stores nothing.
func (b *bank) itemsLoadedBy(e recon.Event) int {
	w := must(dossier.BeginWrite(b.t.Context(), b.DB, false))
	defer w.Rollback()
	return len(must(w.File(b.t.Context(), dossier.NewSet(), dossier.Addition{Facts: recon.Facts{Events: []recon.Event{e}}})))
}
