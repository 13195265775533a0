package jobs

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"payrecon/jobs/internal/ingest"
	"payrecon/jobs/internal/job"
	"payrecon/recon"
	"payrecon/sql/pg"
	"payrecon/sql/store"
)

const (
	dailyHeader   = "date,rail,sent_count,sent_amount,received_count,received_amount"
	entriesHeader = "date,rail,direction,amount,reference"
)

func (b *bench) loadRecord(days recon.Range, lines ...string) (string, error) {
	result, err := b.Ingest().ImportStatementOf(b.t.Context(), b.input("record.csv", lines...), ingest.ImportOptions{}, days)
	return result.String(), err
}

// standingEntries lists the amounts and references of each day whose items stand.
func (b *bench) standingEntries() (days []string) {
	for _, day := range must(b.Store.RecordDays(b.t.Context(), recon.Range{})) {
		if day.HasItems() {
			text := fmt.Sprint(day.Date, " ", day.Rail)
			check(b.t, b.Store.EachEntry(b.t.Context(), day, func(e *recon.Entry) error {
				text += fmt.Sprint(" ", e.Amount, e.IDs[recon.EntryReference])
				return nil
			}))
			days = append(days, text)
		}
	}
	return days
}

func TestWhichDaysAnItemsFileCovers(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	rows := []string{entriesHeader, `2026-05-30,RTP,sent,1.00,`, "2026-06-01,FedNow,received,2.00,", `2026-05-30,RTP,sent,1.00,"a\""{,}"`, "2026-06-02,FedNow,sent,3.00,"}
	mentions(t, must(b.loadRecord(recon.Range{}, rows...)), "2 sent for $2.00, 1 received for $2.00", "Left out: FedNow for 2026-06-02, which had not ended")
	first := []string{`2026-05-30 RTP -1.00 -1.00a\"{,}`, "2026-06-01 FedNow 2.00"}
	equal(t, "the past days with a row", b.standingEntries(), first)

	stated := recon.Range{From: tuesday - 3, To: tuesday - 1}
	mentions(t, must(b.loadRecord(stated, entriesHeader, "2026-05-29,RTP,sent,4.00,", "2026-05-31,RTP,sent,5.00,")), "Left out: RTP for 2026-05-29, which is outside")
	second := []string{"2026-05-30 RTP", "2026-05-31 RTP -5.00", "2026-06-01 FedNow 2.00", "2026-06-01 RTP"}
	equal(t, "the stated days, of its own rail", b.standingEntries(), second)

	_, err := b.loadRecord(stated, entriesHeader, "2026-05-29,RTP,sent,4.00,")
	refused(t, err, "it has no item in 2026-05-30 to 2026-06-01")
	_, err = b.loadRecord(stated, entriesHeader)
	refused(t, err, "give --rail")
	_, err = b.loadRecord(stated, entriesHeader, rows[1], rows[3], entriesHeader, rows[3], rows[1])
	refused(t, err, "the RTP items of 2026-05-30 from line 5 on repeat those from line 2 on")
	_, err = b.loadRecord(stated, entriesHeader, rows[1], "2062-05-30,RTP,sent,1.00,")
	refused(t, err, "line 3: date is 2062-05-30")
	equal(t, "after the refusals", b.standingEntries(), second)

	imports := must(b.Store.Imports(t.Context(), store.StatementFile))
	equal(t, "changed", must(b.Store.RetractRecord(t.Context(), store.StatementFile, imports[1].Number, "operator", "the wrong file", b.Now())).String(), stated.String())
	equal(t, "after the retraction", b.standingEntries(), first)

	b.clock.advance(8 * time.Hour) // FedNow's day has ended, and RTP's has not
	mentions(t, must(b.loadRecord(recon.Range{}, dailyHeader, "2026-06-02,FedNow,0,0,0,0", "2026-06-02,RTP,0,0,0,0")), "1 row for 2026-06-02", "Left out: RTP for 2026-06-02")
}

func TestEntriesOfSeveralChunksComeBackInOrderOrNotAtAll(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	rows, want := []string{entriesHeader}, [2][]recon.Cents{}
	for n := 1; n <= pg.ChunkSize+10; n++ {
		rows, want[n%2] = append(rows, fmt.Sprintf("2026-05-3%d,RTP,received,%s,", n%2, recon.Cents(n))), append(want[n%2], recon.Cents(n))
	}
	_, err := b.loadRecord(recon.Range{}, append(rows, "Total,,,1.00,")...)
	refused(t, err, "the totals row says 1.00")
	equal(t, "stored", b.column("SELECT count(*) FROM payrecon.entry_run"), []string{"0"})
	for range 2 {
		must(b.loadRecord(recon.Range{}, rows...))
	}
	equal(t, "runs after the same file twice", b.column("SELECT count(*) FROM payrecon.entry_run"), []string{"4"})
	var got [2][]recon.Cents
	for i, day := range must(b.Store.RecordDays(t.Context(), recon.Range{})) {
		check(t, b.Store.EachEntry(t.Context(), day, func(e *recon.Entry) error { got[i] = append(got[i], e.Amount); return nil }))
	}
	equal(t, "in order", slices.Equal(got[0], want[0]) && slices.Equal(got[1], want[1]), true)
}

func TestTheInboxesTakeStatementsAndBalances(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.StatementInbox, b.BalancesInbox = t.TempDir(), t.TempDir()
	arrive := func(folder, name string, written time.Time, lines ...string) string {
		path := filepath.Join(folder, name)
		check(t, os.WriteFile(path, []byte(strings.Join(lines, "\n")), 0o600))
		check(t, os.Chtimes(path, written, written))
		return path
	}
	b.deliver("z.csv", ledgerHeader, "2026-06-01,1111,-1.00,A")
	arrive(b.StatementInbox, "z.csv", noon.Add(-2*time.Hour), entriesHeader, "2026-06-01,RTP,sent,1.00,A")
	arrive(b.StatementInbox, "corrected.csv", noon.Add(-time.Hour), entriesHeader, "2026-06-01,RTP,sent,2.00,A")
	arrive(b.StatementInbox, "intraday.csv", noon.Add(-24*time.Hour), entriesHeader, "2026-06-01,FedNow,sent,3.00,A")
	arrive(b.BalancesInbox, "z.csv", noon, "date,rail,closing_balance", "2026-06-01,RTP,(7.00)")
	cut := arrive(b.BalancesInbox, "cut.csv", time.Now(), "date,rail,closing_balance", "2026-06-01,FedNow,12")
	equal(t, "counts", b.run(job.Ledger).Stages[0].Counts.String(), "balance_files=1 files=1 left_for_later=1 postings=1 statements=3")
	equal(t, "items", b.standingEntries(), []string{"2026-06-01 RTP -2.00A"})
	equal(t, "balances", must(b.Store.BookBalances(t.Context(), recon.Range{})), []recon.BookBalance{{Date: tuesday - 1, Rail: recon.RTP, Closing: -7_00}})
	equal(t, "only the correction is a manual action", b.column("SELECT subject FROM payrecon.audit WHERE action LIKE 'import %'"), []string{"corrected.csv"})

	check(t, os.Remove(cut))
	arrive(b.StatementInbox, "books.csv", noon, "date,rail,closing_balance", "2026-06-01,RTP,7.00")
	run := b.attempt(job.Ledger)
	mentions(t, run.Message, "books.csv was not loaded: no column for sent_count")
	equal(t, "counts", run.Counts.String(), "bad_files=1")
	problems := b.report(tuesday-1, tuesday-1).Inputs.Problems
	equal(t, "problems", len(problems), 1)
	mentions(t, problems, "The statement file books.csv was not loaded")
}

func TestABalanceOfADayThatHadNotEndedIsLeftOut(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.BalancesInbox = t.TempDir()
	month := []string{"date,rail,closing_balance", "2026-05-29,RTP,1.00", "2026-06-01,RTP,2.00", "2026-06-02,RTP,2.00", "2026-06-03,RTP,2.00"}
	standing := func() int { return len(must(b.Store.BookBalances(t.Context(), recon.Range{}))) }

	path, yesterday := filepath.Join(b.BalancesInbox, "june.csv"), noon.Add(-24*time.Hour)
	check(t, os.WriteFile(path, []byte(strings.Join(month, "\n")), 0o600))
	check(t, os.Chtimes(path, yesterday, yesterday))
	b.run(job.Ledger)
	equal(t, "balances of a file from Monday noon", standing(), 1)

	result := must(b.Ingest().ImportBalances(t.Context(), b.input("june.csv", month...), ingest.ImportOptions{}))
	mentions(t, result.String(), "2 balances for 2026-05-29, 2026-06-01, 1 new or corrected. Left out: 2026-06-02 to 2026-06-03, which had not ended")
	equal(t, "balances on Tuesday noon", standing(), 2)
}

func TestTheWatchOnAnIncompleteReportSeesARecordArrive(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	report := b.report(tuesday-1, tuesday-1).Report
	before := must(b.Publish().DescribeInputs(t.Context(), report))
	must(b.loadRecord(recon.Range{}, dailyHeader, "2026-06-01,RTP,0,0,0,0"))
	equal(t, "the inputs are as they were", must(b.Publish().DescribeInputs(t.Context(), report)) == before, false)
}
