package jobs

import (
	"fmt"
	"io"
	"testing"
	"time"

	"payrecon/exporters"
	"payrecon/jobs/internal/ingest"
	"payrecon/jobs/internal/job"
	"payrecon/jobs/internal/publish"
	"payrecon/recon"
	"payrecon/recon/report"
)

func TestAStatementThatComesAfterItsDaysReportIsComparedAllTheSame(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.night(tuesday + 1)
	const header = "date,rail,sent_count,sent_amount,received_count,received_amount"
	must(b.Ingest().ImportStatement(t.Context(), b.input("statement.csv", header, "2026-06-02,RTP,1,25.00,0,0", "2026-06-02,FedNow,0,0,0,0"), ingest.ImportOptions{}))
	for _, day := range []recon.Date{tuesday + 2, tuesday + 3} {
		night := b.night(day).Report
		equal(t, "open exceptions", night.ByType, []report.TypeTotal{{Type: recon.StatementDifference, Total: recon.Total{Count: 1, Amount: 25_00}}})
		equal(t, "clean", night.Clean(), false)
	}
	equal(t, "differences in the rerun", b.report(tuesday, tuesday).StatementDifferences(), 1)
	must(b.Ingest().ImportStatement(t.Context(), b.input("corrected.csv", header, "2026-06-02,RTP,0,0,0,0"), ingest.ImportOptions{}))
	equal(t, "open after a corrected statement", b.night(tuesday+4).Report.Summary.OpenExceptions, 0)
}

func TestAPaymentWithNoKnownRailDoesNotEscapeTheStatement(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.queue(1)
	b.run(job.Dispatch)
	b.actOn("PAY-000001", recon.Settle, recon.Accepted)
	b.clock.advance(24 * time.Hour)
	must(b.Ingest().ImportStatement(t.Context(), b.input("statement.csv", "date,rail,sent_count,sent_amount,received_count,received_amount",
		"2026-06-02,RTP,0,0,0,0", "2026-06-02,FedNow,0,0,0,0"), ingest.ImportOptions{}))
	equal(t, "differences", b.report(tuesday, tuesday).StatementDifferences(), 1)
}

func TestAStatementOfTheFutureIsRefused(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	_, err := b.Ingest().ImportStatement(t.Context(), b.input("statement.csv", "date,rail,sent_count,sent_amount,received_count,received_amount",
		"2062-06-01,RTP,0,0,0,0"), ingest.ImportOptions{})
	refused(t, err, "line 2: date is 2062-06-01", "date_format")
}

func TestAStatementGivesEachDayAndRailOnce(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	_, err := b.Ingest().ImportStatement(t.Context(), b.input("statement.csv", "date,rail,sent_count,sent_amount,received_count,received_amount",
		"2026-06-01,RTP,0,0,0,0", "2026-06-01,FedNow,0,0,0,0", "2026-06-01,TCH,1,5,0,0"), ingest.ImportOptions{})
	refused(t, err, "1 row has a fault", "line 4: date is given for RTP on line 2 too")
}

func TestCorrectionsAreJudgedByARecordThatNoReportHasSeen(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	request := b.queue(1)[0]
	must(b.Pay().AdmitStaged(t.Context()))
	entry := fmt.Sprintf("2026-06-02,RTP,sent,%s,%s", request.Amount, b.item(request.BusinessID).RequestID())
	b.clock.advance(48 * time.Hour)
	must(b.Ingest().ImportStatement(t.Context(), b.input("items.csv", "date,rail,direction,amount,reference", entry), ingest.ImportOptions{}))
	must(b.Publish().ExportCorrections(t.Context(), "operator", "", exporters.CSV, publish.Destination{Out: io.Discard}))
	equal(t, "statuses", b.statuses(), map[string]int{"submitted/conflict": 1})
}
