package jobs

import (
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"

	"payrecon/fixtures/simulator"
	"payrecon/jobs/internal/ingest"
	"payrecon/jobs/internal/job"
	"payrecon/recon"
	"payrecon/sql/ops"
	"payrecon/sql/pg"
	"payrecon/sql/store"
)

const ledgerHeader = "post_date,account,amount,receipt_id"

func historyRow(r simulator.Request) string {
	return fmt.Sprintf("%s,%s,%s,2026-06-01T10:00:00Z,trk-%[1]s", r.BusinessID, r.Amount, r.DebtorAccount)
}

func (b *bench) importHistory(options ingest.TransfersOptions, rows ...string) (ingest.TransfersImported, error) {
	options.Sent = true
	return b.Ingest().ImportTransfers(b.t.Context(), b.input("history.csv", "business_id,amount,debtor_account,sent_at,track_id", strings.Join(rows, "\n")), options)
}

func (b *bench) importRequests(options ingest.TransfersOptions, requests ...simulator.Request) (ingest.TransfersImported, error) {
	var file strings.Builder
	check(b.t, simulator.WriteRequests(&file, requests))
	return b.Ingest().ImportTransfers(b.t.Context(), b.input("requests.csv", file.String()), options)
}

func refused(t *testing.T, err error, parts ...string) {
	t.Helper()
	if _, is := errors.AsType[*ingest.RefusedError](err); !is {
		t.Fatalf("the file was not refused: %v", err)
	}
	mentions(t, err, parts...)
}

func TestAFileWithAFaultyRowLoadsNothingUnlessToldToSkipIt(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	requests := b.requests.Take(4)
	requests[1].CreditorRouting = "123456789"
	requests[3].BusinessID = requests[0].BusinessID

	_, err := b.importRequests(ingest.TransfersOptions{}, requests...)
	refused(t, err, "line 3: creditor_routing", "line 5: business_id is already in use")
	must(b.importRequests(ingest.TransfersOptions{SkipInvalid: true, ImportOptions: ingest.ImportOptions{DryRun: true}}, requests...))
	equal(t, "stored", b.column("SELECT id FROM payrecon.batch UNION SELECT id FROM payrecon.transfer"), nil)

	loaded := must(b.importRequests(ingest.TransfersOptions{SkipInvalid: true}, requests...))
	equal(t, "admitted and skipped", []int{loaded.Admitted.Count, loaded.Skipped.Rows}, []int{2, 2})
}

func TestBytesThatTheDatabaseCannotHoldAreFaultsOfTheFile(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	for _, bad := range []string{"A\x00B", "A\xffB"} {
		requests := b.requests.Take(1)
		requests[0].BusinessID = bad
		_, err := b.importRequests(ingest.TransfersOptions{}, requests...)
		refused(t, err)
		_, err = b.Ingest().ImportLedger(t.Context(), b.input("ledger.csv", ledgerHeader, "2026-06-01,1111,-1.00,"+bad), ingest.LedgerOptions{})
		refused(t, err)
	}
}

func TestAnOldFileAgainAddsNothingButANewOneReusesItsIDs(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	requests := b.requests.Take(2)
	must(b.importRequests(ingest.TransfersOptions{}, requests[0]))
	b.run(job.Dispatch)
	b.clock.set(noon.AddDate(0, 0, 4))

	equal(t, "duplicates", must(b.importRequests(ingest.TransfersOptions{}, requests[0])).Duplicates, 1)
	equal(t, "reused", must(b.importRequests(ingest.TransfersOptions{}, requests...)).Reused.Rows, 1)
	must(b.importRequests(ingest.TransfersOptions{}, requests...))
	equal(t, "not sent", b.column("SELECT count(*) FROM payrecon.rejection WHERE business_id = $1", firstID), []string{"1"})
}

func TestHistoryIsNeverPaidAgain(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		amount, extraRow string
		options          ingest.TransfersOptions
		want             recon.Submission
	}{
		"loaded":                   {want: recon.Submitted},
		"refused for another row":  {extraRow: "PAY-9,0.001,1111,2026-06-01T10:00:00Z,trk-9", want: recon.Held},
		"broken after its row":     {extraRow: `PAY-9,"1.00`, want: recon.Held},
		"refused for its own row":  {amount: "much", want: recon.Held},
		"refused for a ragged row": {amount: "1,234.00", want: recon.Held},
		"in conflict and skipped":  {amount: "0.07", options: ingest.TransfersOptions{SkipInvalid: true}, want: recon.Held},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			b := newBench(t)
			requests := b.queue(2)
			row := historyRow(requests[0])
			if c.amount != "" {
				row = strings.Replace(row, requests[0].Amount.String(), c.amount, 1)
			}
			if _, err := b.importHistory(c.options, row, c.extraRow); c.want == recon.Held && !c.options.SkipInvalid {
				refused(t, err, "those will never be dispatched")
			} else {
				check(t, err)
			}
			b.stage(requests[0])
			b.run(job.Dispatch)
			equal(t, "submission", b.item(firstID).Status.Submission, c.want)
			equal(t, "paid", b.sim.Books().Payments[0].BusinessID, requests[1].BusinessID)
			equal(t, "POSTs", b.traffic().Posts, 1)
		})
	}
}

func TestHistoryIsNotQueuedWithoutSentNorByALaterRequest(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	for _, column := range []string{"sent_at", "track_id", "request_id"} {
		_, err := b.Ingest().ImportTransfers(t.Context(), b.input("old.csv",
			"business_id,amount,debtor_name,debtor_account,creditor_name,creditor_account,creditor_routing,"+column,
			"PAY-1,1.00,Example Co,1111,Sample LLC,2222,011000015,"), ingest.TransfersOptions{SkipInvalid: true})
		refused(t, err, "--sent")
	}
	request := b.requests.Next()
	must(b.importHistory(ingest.TransfersOptions{}, historyRow(request)))
	b.stage(request)
	equal(t, "counts", b.run(job.Dispatch).Stages[0].Counts.String(), "duplicate=1")
}

func TestALedgerFileCoversItsPastDaysOrTheStatedRange(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	file := b.input("ledger.csv", ledgerHeader, "2026-05-28,1111,-1.00,A", "2026-06-01,1111,-2.00,B", "2026-06-02,1111,3.00,C")
	load := func(covers recon.Range) string {
		loaded := must(b.Ingest().ImportLedger(t.Context(), file, ingest.LedgerOptions{Covers: covers}))
		return fmt.Sprint(loaded.Added, " new, ", len(must(b.Store.Coverage(t.Context()))), " days, batches ", b.column("SELECT count(*) FROM payrecon.batch"))
	}
	equal(t, "at first", load(recon.Range{}), "3 new, 2 days, batches [1]")
	equal(t, "again", load(recon.Range{}), "0 new, 2 days, batches [1]")
	equal(t, "with a range", load(recon.Range{From: tuesday - 5, To: tuesday - 1}), "0 new, 5 days, batches [2]")
}

func TestAFaultAfterTheFirstChunkLeavesNothingOfAFile(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	rows := strings.Repeat("2026-06-01,1111,-1.00,\n", pg.ChunkSize)
	_, err := b.Ingest().ImportLedger(t.Context(), b.input("ledger.csv", ledgerHeader, rows+"2026-06-01,1111,-1.005,"), ingest.LedgerOptions{})
	refused(t, err, fmt.Sprint("line ", pg.ChunkSize+2))

	event := "<EESEventInfo><EventNum>800</EventNum><EventUniqueId>1</EventUniqueId></EESEventInfo>"
	_, err = b.Ingest().ImportEvents(t.Context(), b.input("events.xml", "<EESEventInfoArray>", event, "<EESEventInfo>"), ingest.ImportOptions{})
	refused(t, err, "events.xml")
	equal(t, "stored", b.column("SELECT id FROM payrecon.batch UNION SELECT id FROM payrecon.posting UNION SELECT id FROM payrecon.event"), nil)
}

func TestHistoryThatWasNotLoadedBarsARequestThatComesLater(t *testing.T) {
	t.Parallel()
	const header = "business_id,amount,debtor_account,sent_at,track_id\n"
	for name, c := range map[string]struct {
		file string
		skip bool
		want recon.Submission
	}{
		"skipped":                 {header + "ID,much,1111,2026-06-01,trk-1", true, recon.Held},
		"an unreadable time only": {header + "ID,1.00,1111,Monday,", true, recon.Held},
		"ragged":                  {header + "ID,1.00", true, recon.Held},
		"refused for another row": {header + "ID,1.00,1111,2026-06-01,trk-1\nPAY-9,much,1111,,", false, recon.Held},
		"refused for its header":  {"business_id,Date Paid\nID,2026-06-01", false, recon.Held},
		"no trace of a send":      {header + "ID,1.00,1111,NULL,", true, recon.Submitted},
		"a file to queue":         {"business_id,amount,debtor_account\nID,1.00,1111", false, recon.Submitted},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			b := newBench(t)
			requests := b.requests.Take(2)
			for _, r := range requests {
				file := b.input("history.csv", strings.Replace(c.file, "ID,", r.BusinessID+",", 1))
				_, err := b.Ingest().ImportTransfers(t.Context(), file, ingest.TransfersOptions{Sent: true, SkipInvalid: c.skip})
				equal(t, "loaded", err == nil, c.skip)
			}
			b.stage(requests[0])
			equal(t, "told", must(b.importRequests(ingest.TransfersOptions{}, requests[1])).Barred.Rows == 1, c.want == recon.Held)
			b.run(job.Dispatch)
			for _, r := range requests {
				equal(t, r.BusinessID, b.item(r.BusinessID).Status.Submission, c.want)
			}
			equal(t, "nothing was posted", b.traffic().Posts == 0, c.want == recon.Held)
		})
	}
}

func TestAScheduledRunSendsDuringAnImportAndLeavesItsPullForLater(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	im := must(b.Store.BeginImport(t.Context(), store.Source{Kind: store.EventsFile}, b.Now()))
	defer im.Close()
	b.queue(3)
	result := b.run(job.Pull, job.Dispatch, job.Poll, job.Ledger)
	equal(t, "stages", pg.ArrayOf(result.Stages, func(run *ops.Run) ops.RunResult { return run.Result }), []ops.RunResult{ops.Skipped, ops.Succeeded, ops.Succeeded, ops.Skipped})
	equal(t, "payments", len(b.sim.Books().Payments), 3)
}

func TestAHistoryFileClaimsItsLastRowBeforeItLoadsItsFirst(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	last := b.requests.Take(1)[0]
	lines := []string{"business_id,amount,debtor_account,sent_at,track_id"}
	for n := range pg.ChunkSize {
		lines = append(lines, fmt.Sprintf("OLD-%d,1.00,1111,2026-06-01T12:00:00Z,trk-%[1]d", n))
	}
	lines = append(lines, fmt.Sprintf("%s,%s,%s,2026-06-01T12:00:00Z,trk-last", last.BusinessID, last.Amount, last.DebtorAccount))
	dispatched := make(chan ops.Run, 1)
	options := ingest.TransfersOptions{Sent: true}
	dispatchOnce := sync.OnceFunc(func() {
		b.stage(last)
		go func() { dispatched <- b.attempt(job.Dispatch) }()
		b.awaitALockWaiter()
	})
	options.Progress = func(float64) { dispatchOnce() }
	must(b.Ingest().ImportTransfers(t.Context(), b.input("history.csv", lines...), options))
	equal(t, "duplicates", await(t, "dispatch", dispatched).Counts["duplicate"], 1)
	equal(t, "payments", len(b.sim.Books().Payments), 0)
}

func TestAPaymentThatTheLastEventOfAFileNamesIsNotSentDuringItsImport(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	paid := b.requests.Take(1)[0]
	last := strings.NewReplacer("CrPmt", "DrPmt", "Inbound", "Outbound", "Rmk", "X-Request-ID",
		"old-1", strings.ToUpper(string(b.Rules().Institution.RequestID(recon.BusinessID(paid.BusinessID))))).Replace(inboundXML(1, "One"))
	file := eventArray(strings.Repeat("<EESEventInfo></EESEventInfo>", pg.ChunkSize), last)
	dispatched := make(chan ops.Run, 1)
	dispatchOnce := sync.OnceFunc(func() {
		b.stage(paid)
		go func() { dispatched <- b.attempt(job.Dispatch) }()
		b.awaitALockWaiter()
	})
	must(b.Ingest().ImportEvents(t.Context(), b.input("events.xml", file), ingest.ImportOptions{Progress: func(float64) { dispatchOnce() }}))
	equal(t, "admitted", await(t, "dispatch", dispatched).Counts["admitted"], 1)
	equal(t, "payments", len(b.sim.Books().Payments), 0)
}
