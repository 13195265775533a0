package web

import (
	"net/http"
	"strings"
	"testing"

	"payrecon/jobs/internal/ingest"
	"payrecon/recon"
)

func TestHomeSaysWhatWasCheckedAndShowsTheBalanceAndThePosition(t *testing.T) {
	t.Parallel()
	b := newBank(t)
	must(b.Ingest().ImportLedger(t.Context(), b.input("empty.csv", ledgerHeading), ingest.LedgerOptions{Covers: week}))
	u := b.report().user("preparer", recon.Preparer)
	u.get("/").is(http.StatusOK, "Clean, partly checked", "Balance against the books Not checked").lacks("Balance per books", "Liquidity")

	totals := []string{"date,rail,sent_count,sent_amount,received_count,received_amount,closing_balance"}
	for day := range week.Days() {
		totals = append(totals, day.String()+",RTP,0,0.00,0,0.00,1000.00")
	}
	must(b.Ingest().ImportStatement(t.Context(), b.input("totals.csv", strings.Join(totals, "\n")+"\n"), ingest.ImportOptions{}))
	must(b.Ingest().ImportBalances(t.Context(), b.input("books.csv", "date,rail,closing_balance\n"+week.To.String()+",RTP,987.50\n"), ingest.ImportOptions{}))
	b.report()
	for _, path := range []string{"/", "/reports/2"} {
		u.get(path).is(http.StatusOK, "RTP balance against the books Differs", "Balance per books $987.50", "Difference $12.50").lacks("Clean")
	}
	u.get("/").is(http.StatusOK, "RTP, once the queue is sent $1,000.00")
}
