package jobs

import (
	"fmt"
	"os"
	"testing"
	"time"

	"payrecon/jobs/internal/ingest"
	"payrecon/jobs/internal/job"
	"payrecon/recon"
	"payrecon/sql/store"
)

// at is so many hours into Tuesday.
func at(hours float64) time.Time { return noon.Add(time.Duration((hours - 12) * float64(time.Hour))) }

func (b *bench) importLedgerFile(path string, options ingest.LedgerOptions) (ingest.LedgerImported, error) {
	file := must(os.Open(path))
	defer file.Close()
	in := must(ingest.ReadFile(file))
	defer in.Close()
	return b.Ingest().ImportLedger(b.t.Context(), in, options)
}

const tuesdaysPosting = "2026-06-02,1111,-1.00,A"

func TestOnlyAClosedDayIsCoveredByAnImport(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.Ledger.ClosedAt = 5 * time.Hour
	stated := recon.Range{From: tuesday - 1, To: tuesday}
	for _, c := range []struct {
		name          string
		written, read float64
		covers        recon.Range
		want          string
	}{
		{"core.csv", 12, 12, stated, "covers 2026-06-01. It does not cover 2026-06-02: it was written before"},
		{"core.csv", 23, 23, stated, "covers 2026-06-01. It does not cover 2026-06-02 yet"},
		{"core.csv", 26, 28.9, stated, "covers 2026-06-01. It does not cover 2026-06-02 yet"},
		{"core.csv", 26, 28.9, recon.Range{}, "covers no day. It does not cover 2026-06-02 yet"},
		{"core.csv", 12, 29, stated, "covers 2026-06-01. It does not cover 2026-06-02: it was written before"},
		{"core-2026-06-02.csv", 17.9, 29, recon.Range{}, "covers no day. It does not cover 2026-06-02: it was written before"},
		{"core.csv", 23, 29, recon.Range{}, "covers no day. It does not cover 2026-06-02: it was written before"},
		{"core.csv", 23, 29, stated, "covers 2026-06-01 to 2026-06-02."},
		{"core-2026-06-02.csv", 18, 29, recon.Range{}, "covers 2026-06-02."},
		{"core.csv", 24, 29, recon.Range{}, "covers 2026-06-02."},
	} {
		path := b.deliver(c.name, ledgerHeader, tuesdaysPosting)
		check(t, os.Chtimes(path, noon, at(c.written)))
		b.clock.set(at(c.read))
		result, err := b.importLedgerFile(path, ingest.LedgerOptions{Covers: c.covers})
		check(t, err)
		mentions(t, result, c.want)
		equal(t, fmt.Sprint(c, ": stored"), must(b.Store.Coverage(t.Context()))[tuesday], result.Covers[tuesday])
	}
	kept := b.deliver("quiet.csv", ledgerHeader)
	check(t, os.Chtimes(kept, noon, noon.AddDate(-1, 0, 0)))
	mentions(t, must(b.importLedgerFile(kept, ingest.LedgerOptions{Covers: stated})), "covers 2026-06-01 to 2026-06-02.")
}

func TestAFileInTheInboxCoversItsDayOnceTheCoreHasClosedIt(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		name    string
		written float64
		want    string
	}{
		{"core.csv", 26, "2026-06-02"}, {"core-2026-06-02.csv", 22, "2026-06-02"},
		{"core.csv", 22, ""}, {"core-2026-06-02.csv", 14, ""},
	} {
		b := newBench(t)
		b.Ledger.ClosedAt = 5 * time.Hour
		check(t, os.Chtimes(b.deliver(c.name, ledgerHeader, tuesdaysPosting), noon, at(c.written)))
		for _, hour := range []float64{c.written, 28.9} {
			b.clock.set(at(hour))
			b.run(job.Ledger)
			equal(t, fmt.Sprint(c, ": before the close"), b.covered(), "")
		}
		b.clock.set(at(29))
		b.run(job.Ledger)
		equal(t, fmt.Sprint(c, ": after the close"), b.covered(), c.want)
		equal(t, "once more", b.run(job.Ledger).Stages[0].Counts.String(), "")
		equal(t, "postings", b.column("SELECT count(*) FROM payrecon.posting"), []string{"1"})
	}
}

func TestADayThatAwaitsItsCloseIsNotDoubledByOtherColumns(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.Ledger.ClosedAt = 5 * time.Hour
	export := func(hour float64, column string) error {
		b.clock.set(at(hour))
		_, err := b.importLedgerFile(b.deliver("core.csv", "post_date,account,amount,"+column,
			"2026-06-02,1111,-1.00,A", "2026-06-02,1111,-2.00,B", "2026-06-02,1111,-3.00,C\n"), ingest.LedgerOptions{})
		return err
	}
	check(t, export(26, "reference"))
	mentions(t, export(30, "description"), "ones in import", "would count twice")
}

func TestAnUncheckedClaimToADayThatWasNotOverCoversNothing(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.clock.set(at(23))
	path := b.deliver("core.csv", ledgerHeader, tuesdaysPosting)
	must(b.importLedgerFile(path, ingest.LedgerOptions{}))
	must(b.db.ExecContext(t.Context(), `INSERT INTO payrecon.coverage (scope_id, day, batch_id)
		SELECT scope_id, day, id FROM payrecon.batch, unnest('{2026-06-01,2026-06-02}'::date[]) AS day`))
	b.clock.set(at(36))
	equal(t, "covered", b.covered(), "2026-06-01")
	equal(t, "listed", must(b.Store.LedgerImports(t.Context()))[0].Covers.String(), "2026-06-01")
	equal(t, "spared a fetch", must(b.Store.CoveredBy(t.Context(), tuesday, store.CustomerSide)).File, false)
	must(b.importLedgerFile(path, ingest.LedgerOptions{}))
	equal(t, "covered by a later export", b.covered(), "2026-06-01 to 2026-06-02")
}
