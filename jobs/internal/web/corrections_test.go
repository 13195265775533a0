package web

import (
	"net/http"
	"strings"
	"testing"

	"payrecon/recon"
)

func TestOnlyAnApproverExportsCorrections(t *testing.T) {
	t.Parallel()
	b := newBank(t).loadWeek().loadLedger(ledgerHeading + "2026-05-27,70002222,5.00,credit,,,<b>PREFUND</b> 987654321\n").report()
	preparer, approver := b.user("preparer", recon.Preparer), b.user("approver", recon.Approver)
	const export = "/exceptions/corrections?format=csv"
	preparer.get("/exceptions").is(http.StatusOK, "PREFUND", "****4321").lacks("Export corrections", "987654321")
	preparer.post(export).is(http.StatusForbidden, "needs the approver role")
	approver.post("/exceptions/corrections?format=json").is(http.StatusUnprocessableEntity, "xlsx or csv")

	approver.post(export).is(http.StatusOK, "to_post").lacks("already_exported")
	approver.get("/exceptions").is(http.StatusOK, "Export corrections", "Export 1:", "waiting for a check")
	approver.post(export).is(http.StatusOK, "already_exported").lacks("to_post")
	if log := strings.Join(b.audit(), "\n"); strings.Count(log, "export corrections") != 2 {
		t.Errorf("the audit log is:\n%s", log)
	}
}
