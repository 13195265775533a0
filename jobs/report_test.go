package jobs

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"payrecon/exporters"
	"payrecon/jobs/internal/ingest"
	"payrecon/jobs/internal/job"
	"payrecon/jobs/internal/publish"
	"payrecon/recon"
)

func (b *bench) reportTo(path string) (*publish.Issued, error) {
	return b.Publish().Report(b.t.Context(), publish.Request{Days: recon.Range{From: tuesday - 1, To: tuesday - 1}, Format: exporters.JSON, To: publish.Destination{Path: path}})
}

func TestTheNightlyReportBringsAWeekendAgainWithMondaysLedger(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	var ranges []string
	for day := tuesday + 3; day <= tuesday+8; day++ {
		report := b.night(day).Report
		equal(t, "incomplete because", report.IncompleteBecause, nil)
		ranges = append(ranges, report.String())
	}
	equal(t, "ranges", ranges, []string{
		"2026-06-04", "2026-06-05", "2026-06-06", "2026-06-06 to 2026-06-07", "2026-06-06 to 2026-06-08", "2026-06-09",
	})
	equal(t, "a second run that night", results(b.run(job.Report).Stages), "report:skipped")
}

func TestAnIncompleteNightIsReportedAgain(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.run(job.Pull) // the first report goes back to the day on which work began
	b.clock.advance(48 * time.Hour)
	equal(t, "complete without a ledger", b.run().Report.Complete, false)
	equal(t, "range", b.night(tuesday+3).Report.Range, recon.Range{From: tuesday, To: tuesday + 2})
}

func TestAReportSaysEachReasonWhyItIsIncomplete(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.run(job.Pull, job.Poll)
	reasons := []string{
		"The range reaches today, 2026-06-02, which is not over.",
		"The ledger does not cover 2026-06-02.",
		"The pull stage has not succeeded since 2026-06-02 ended.",
		"The poll stage has not succeeded since 2026-06-02 ended.",
	}
	equal(t, "that day", b.report(tuesday, tuesday).IncompleteBecause, reasons)
	b.clock.advance(12 * time.Hour)
	must(b.sim.WriteExports(b.Ledger.Inbox))
	for i, stage := range []job.Stage{job.Ledger, job.Pull, job.Poll} {
		equal(t, "before "+string(stage), b.report(tuesday, tuesday).IncompleteBecause, reasons[i+1:])
		b.run(stage)
	}
	equal(t, "complete", b.report(tuesday, tuesday).Complete, true)
}

func TestAnIssuedVersionAndItsFileNeverChange(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	first := must(b.reportTo(""))
	content := string(must(os.ReadFile(first.Path)))
	must(b.Ingest().ImportLedger(t.Context(), b.input("ledger.csv", ledgerHeader, "2026-06-01,1111,-1.00,A"), ingest.LedgerOptions{}))
	second := must(b.reportTo(""))
	equal(t, "version and exceptions", []int{second.Version, second.Summary.Exceptions}, []int{2, 1})

	const firstVersion = " FROM payrecon.report JOIN payrecon.raw_part ON owner_id = id WHERE version = 1 ORDER BY part"
	equal(t, "stored file", unpack(b.column("SELECT packed"+firstVersion)...), content)
	equal(t, "stored hash", b.column("SELECT sha256" + firstVersion)[0], fmt.Sprintf("%x", sha256.Sum256([]byte(content))))

	b.useNewDatabase()
	b.clock.advance(time.Hour)
	equal(t, "version after a restore", must(b.reportTo("")).Version, 1)
	equal(t, "first file", string(must(os.ReadFile(first.Path))), content)
	equal(t, "files", len(must(os.ReadDir(b.Reporting.Dir))), 3)
}

func TestAReportThatCannotBeStoredLeavesNoFileAndReplacesNone(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	path := filepath.Join(b.Reporting.Dir, "signed.json")
	check(t, os.WriteFile(path, []byte("signed"), 0o600))
	must(b.db.ExecContext(t.Context(), "ALTER TABLE payrecon.raw_part ADD CONSTRAINT disk_is_full CHECK (false)"))
	for _, path := range []string{"", path} {
		_, err := b.reportTo(path)
		mentions(t, err, "disk_is_full")
	}
	equal(t, "files", len(must(os.ReadDir(b.Reporting.Dir))), 1)
	equal(t, "the earlier file", string(must(os.ReadFile(path))), "signed")
}

func TestAReportThatCannotBeWrittenIsNotStored(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.Reporting.Dir = b.deliver(".not-a-folder")
	b.clock.advance(24 * time.Hour)
	mentions(t, b.attempt(job.Report).Message, "cannot write the report")
	equal(t, "versions", b.column("SELECT version FROM payrecon.report"), nil)
}

func TestAReportToALinkGoesWhereTheLinkLeads(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	target, link := filepath.Join(t.TempDir(), "shared.json"), filepath.Join(b.Reporting.Dir, "latest.json")
	check(t, errors.Join(os.WriteFile(target, nil, 0o600), os.Symlink(target, link)))
	must(b.reportTo(link))
	mentions(t, string(must(os.ReadFile(target))), `"proof"`)
	equal(t, "still a link", must(os.Lstat(link)).Mode().Type(), os.ModeSymlink)
}

func TestAVersionCannotBeSignedOnceItsLedgerIsRetracted(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	first, second := b.night(tuesday+1).Report, b.night(tuesday+2).Report
	must(b.Store.Retract(t.Context(), must(b.Store.LedgerImports(t.Context()))[0].Number, "operator", "the wrong file", b.Clock()))
	preparer := recon.Person{Name: "preparer", Role: recon.Preparer}
	mentions(t, b.Reports.Sign(t.Context(), first.Version, preparer, b.Clock()), "has been retracted")
	check(t, b.Reports.Sign(t.Context(), second.Version, preparer, b.Clock()))

	must(b.Ingest().ImportLedger(t.Context(), b.input("again.csv", "post_date,account,amount"), ingest.LedgerOptions{Covers: first.Range}))
	b.run(job.Pull, job.Poll)
	check(t, b.Reports.Sign(t.Context(), b.report(tuesday, tuesday).Version, preparer, b.Clock()))
}
