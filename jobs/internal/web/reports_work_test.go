package web

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"payrecon/recon"
	"payrecon/recon/report"
	"payrecon/sql/reports"
)

// awaitRerun reloads a rerun's page until it leads on.
func (u *browser) awaitRerun(path string) page {
	u.Helper()
	for range 3000 {
		if p := u.get(path); p.header.Get("Refresh") == "" {
			return p
		}
		time.Sleep(10 * time.Millisecond)
	}
	u.Fatal("the rerun never ended")
	return page{}
}

// beginRerun gives the address at which it is followed.
func (u *browser) beginRerun(form filledForm) string {
	u.Helper()
	defer func() { u.client.CheckRedirect = nil }()
	return u.stayPut().sendForm(form).is(http.StatusSeeOther).header.Get("Location")
}

func TestEachPersonLandsOnTheirOwnRerun(t *testing.T) {
	t.Parallel()
	b := newBank(t).loadWeek()
	first, second := b.user("first", recon.Preparer), b.user("second", recon.Preparer)
	elsewhere := first.on(openBank(t, b.database, "123456780"))
	form := first.get("/reports").form("Rerun", "from", "2026-05-22", "matched", "on")
	own := first.beginRerun(form)
	if again := elsewhere.beginRerun(form); again != own {
		t.Errorf("a second click follows %s, and the first %s", again, own)
	}
	second.awaitRerun(own)
	second.awaitRerun(second.beginRerun(second.get("/reports").form("Rerun"))).is(http.StatusOK, "Report, version 2")
	first.get("/reports/rerun").is(http.StatusOK, "Report, version 1")
	landed := elsewhere.get(own).is(http.StatusOK, "Report, version 1")

	first.awaitRerun(first.beginRerun(landed.form("Rerun these days"))).is(http.StatusOK, "Report, version 3")
	first.awaitRerun(first.beginRerun(first.get("/reports/2").form("Rerun these days"))).is(http.StatusOK, "Report, version 4")
	for _, r := range must(b.Reports.List(t.Context(), reports.Filter{})) {
		if listed := r.Lines[report.SectionMatched] > 0; listed != (r.Version%2 == 1) {
			t.Errorf("version %d lists %d matched items", r.Version, r.Lines[report.SectionMatched])
		}
	}

	must(b.Ops.BeginRerun(t.Context(), week, "first"))
	b.alter("UPDATE payrecon.rerun SET heard_at = heard_at - interval '2 minutes'")
	first.get("/reports/rerun").is(http.StatusOK, "stopped while it was at work")
}

func TestWhatIsUploadedAfterACheckIsWhatWasChecked(t *testing.T) {
	t.Parallel()
	b := newBank(t)
	u := b.user("first", recon.Preparer)
	check := func() page {
		return u.upload(weekFile("ledger.csv"), "kind", "ledger", "from", "2026-05-18", "to", "2026-05-27", "dry_run", "on").
			is(http.StatusOK, "32 new", "Checked, and not loaded yet", "core.csv", "May 18 to May 27")
	}
	stale := check()
	b.elapsed.Add(int64(checkedLifetime))
	u.submit(stale, "Upload it as checked").is(http.StatusGone, "over an hour")

	form := check().form("Upload it as checked", "from", "2026-05-26", "kind", "balances")
	b.user("second", recon.Preparer).sendForm(form).is(http.StatusGone)
	elsewhere := u.on(openBank(t, b.database, "123456780"))
	for range 2 {
		elsewhere.sendForm(form).is(http.StatusOK, "32 new. It covers 2026-05-18").lacks("not loaded yet")
	}
	if n := b.timesAudited("upload ledger"); n != 1 {
		t.Errorf("it was uploaded %d times", n)
	}
}

func TestARefusedUploadKeepsItsChoicesAndLeavesTheRerunAlone(t *testing.T) {
	t.Parallel()
	u := newBank(t, func(c *Config) { c.maxUploadBytes = 1 << 20 }).user("first", recon.Preparer)
	u.upload(strings.Repeat("x", 1<<20+1), "kind", "statement", "rail", "FedNow", "from", "2026-05-18", "to", "2026-05-19", "dry_run", "on").
		is(http.StatusRequestEntityTooLarge, "The file core.csv was not kept").
		holds("Upload", "kind", "statement", "rail", "FedNow", "from", "2026-05-18", "dry_run", "on").holds("Rerun", "from", "2026-05-27")
}
