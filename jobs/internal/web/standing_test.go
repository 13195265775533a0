package web

import (
	"net/http"
	"testing"

	"payrecon/exporters"
	"payrecon/jobs/internal/ingest"
	"payrecon/jobs/internal/publish"
	"payrecon/recon"
	"payrecon/sql/pg"
)

func TestAVersionThatIsOutOfDateSaysSoOnEveryPageAndCannotBeSigned(t *testing.T) {
	t.Parallel()
	b := newBank(t)
	must(b.Ingest().ImportLedger(t.Context(), b.input("empty.csv", ledgerHeading), ingest.LedgerOptions{Covers: week}))
	u := b.report().user("preparer", recon.Preparer)
	u.get("/").is(http.StatusOK, "Clean", "Review and sign")

	b.loadLedger("post_date,account,amount\n2026-05-27,1111,-20.00\n")
	const why = "Postings of 2026-05-27 have been loaded since it was issued."
	u.get("/").is(http.StatusOK, "Out of date", why).lacks("Clean", "Review and sign")
	u.get("/reports").is(http.StatusOK, "Out of date").lacks("Clean")
	u.get("/reports/1").is(http.StatusOK, "Out of date", why).lacks("Clean", "Sign as preparer")
	u.post("/reports/1/sign", "as", "preparer").is(http.StatusUnprocessableEntity, "It is out of date")

	b.report()
	u.post("/reports/2/sign", "as", "preparer").is(http.StatusOK, "You signed version 2").lacks("Out of date")
}

func TestThePagesNameTheSettingThatRemovedAnException(t *testing.T) {
	t.Parallel()
	b := newBank(t)
	b.Reporting.Settings = []recon.Setting{{Name: "match.start_date"}}
	b.loadLedger("post_date,account,amount\n2026-05-22,1111,-20.00\n").report()
	rules := b.DB.Rules
	rules.Match.StartDate = week.To
	later := b.Jobs
	later.Use(must(pg.Open(t.Context(), b.database, rules)))
	defer later.DB.Close()
	must(later.Publish().Report(t.Context(), publish.Request{Days: week, Format: exporters.XLSX}))

	u := b.user("viewer", recon.Viewer)
	u.get("/").is(http.StatusOK, "A change of settings removed 1 exception", "match.start_date", "$20.00")
	u.get("/reports/2").is(http.StatusOK, "0 cleared, 0 changed, 1 removed by a setting", "match.start_date")
}

func TestHomeSaysWhySendingIsPaused(t *testing.T) {
	t.Parallel()
	b := newBank(t)
	u := b.user("viewer", recon.Viewer)
	u.get("/").is(http.StatusOK).lacks("Sending is paused")
	must(b.Pay().Pause(t.Context(), "operator", "a wrong file"))
	u.get("/").is(http.StatusOK, "Sending is paused", "a wrong file")
}
