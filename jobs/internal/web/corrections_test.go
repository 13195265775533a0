package web

import (
	"net/http"
	"strings"
	"testing"

	"payrecon/jobs/internal/ingest"
	"payrecon/recon"
)

func TestOnlyAnApproverExportsCorrections(t *testing.T) {
	t.Parallel()
	b := newBank(t).loadWeek().loadLedger(ledgerHeading + "2026-05-27,70002222,5.00,credit,,,<b>PREFUND</b> 987654321\n").report()
	preparer, approver := b.user("preparer", recon.Preparer), b.user("approver", recon.Approver)
	const export = "/corrections?format=csv"
	preparer.get("/exceptions").is(http.StatusOK, "PREFUND", "****4321").lacks("987654321")
	preparer.get("/corrections").is(http.StatusOK).lacks("Export corrections")
	preparer.post(export).is(http.StatusForbidden, "needs the approver role")
	approver.post("/corrections?format=json").is(http.StatusUnprocessableEntity, "xlsx or csv")

	approver.post(export).is(http.StatusOK, "to_post").lacks("already_exported")
	approver.get("/corrections").is(http.StatusOK, "Export corrections", "Export 1:", "waiting for a check")
	approver.post(export).is(http.StatusOK, "already_exported").lacks("to_post")
	if log := strings.Join(b.audit(), "\n"); strings.Count(log, "export corrections") != 2 {
		t.Errorf("the audit log is:\n%s", log)
	}
}

func TestAnExportHoldsOnlyTheEntriesThatWereShown(t *testing.T) {
	t.Parallel()
	b := newBank(t).loadWeek()
	must(b.Ingest().ImportEvents(t.Context(), b.input("back.xml", returnOfFirst), ingest.ImportOptions{}))
	u := b.report().user("approver", recon.Approver)
	u.submit(u.get(paymentURL("back:1")), "Record the check", "note", "Not in the core").is(http.StatusOK)
	b.loadLedger(strayCredit)
	// No report has yet given the credit to the return, so it seems to be unpaid.
	seen := u.get("/corrections").is(http.StatusOK, "back:1 Credit")
	seen = u.submit(seen, "Export as CSV").is(http.StatusUnprocessableEntity, "nothing was exported").lacks("back:1")
	u.submit(seen, "Export as CSV").is(http.StatusOK, "to_post").lacks("back:1")
	if exports := must(b.Reports.PastExports(t.Context())); len(exports) != 1 {
		t.Errorf("the exports are %v", exports)
	}
}
