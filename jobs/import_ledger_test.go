package jobs

import (
	"fmt"
	"testing"

	"payrecon/jobs/internal/ingest"
	"payrecon/recon"
)

func (b *bench) importLedger(lines ...string) (ingest.LedgerImported, error) {
	return b.Ingest().ImportLedger(b.t.Context(), b.input("ledger.csv", lines...), ingest.LedgerOptions{})
}

func TestAPostingIDStandsForOneContent(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	const header, row = "post_date,account,amount,posting_id,receipt_id", "2026-06-01,1111,-1.00,77"
	_, err := b.importLedger(header, row+",A", row+",B")
	refused(t, err, "line 3: posting_id is also that of an earlier row")
	equal(t, "an exact repeat", must(b.importLedger(header, row+",", row+",")).Added, 1)
	equal(t, "fewer columns", must(b.importLedger("post_date,account,amount,posting_id", row)).Added, 0)

	imports := must(b.Store.LedgerImports(t.Context()))
	for i, holders := range []string{fmt.Sprintf("import %d and import %d", imports[0].Number, imports[1].Number), fmt.Sprint("import ", imports[1].Number)} {
		_, err = b.importLedger(header, row+",A")
		refused(t, err, "line 2: posting_id was loaded before", "without this receipt id", "retract "+holders)
		b.retract(imports[i])
	}
	must(b.importLedger(header, row+",A"))
	equal(t, "receipts", b.column("SELECT receipt_id FROM payrecon.posting WHERE withdrawn_by IS NULL"), []string{"A"})
}

func TestAFileCannotCoverARangeThatAllItsPostingsLieOutside(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	monday := ingest.LedgerOptions{Covers: recon.Range{From: tuesday - 1, To: tuesday - 1}}
	_, err := b.Ingest().ImportLedger(t.Context(), b.input("may.csv", ledgerHeader, "2026-05-01,1111,-1.00,A"), monday)
	refused(t, err, "no posting in 2026-06-01, only in 2026-05-01")
	equal(t, "covered", b.covered(), "")
	must(b.Ingest().ImportLedger(t.Context(), b.input("empty.csv", ledgerHeader), monday))
	equal(t, "covered by an empty file", b.covered(), "2026-06-01")
}

func TestADayExportedAgainWithOtherColumnsIsRefused(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	rows := func(header, ending string, amounts ...int) []string {
		lines := []string{"post_date,account,amount," + header}
		for _, amount := range amounts {
			lines = append(lines, fmt.Sprintf("2026-06-01,1111,-%d.00,%s%[1]d", amount, ending))
		}
		return lines
	}
	must(b.importLedger(rows("description", "rent ", 1, 2, 3)...))
	for _, header := range []string{"posting_id", "ignored"} {
		_, err := b.importLedger(rows(header, "", 1, 2, 3, 4)...)
		mentions(t, err, "would count twice", fmt.Sprint("import ", must(b.Store.LedgerImports(t.Context()))[0].Number))
	}
	equal(t, "a whole day in which each debit was doubled", must(b.importLedger(rows("description", "rent ", 1, 2, 3, 1, 2, 3)...)).Added, 3)
	must(b.importLedger(rows("reference", "A", 11, 12, 13)...))
	_, err := b.importLedger(rows("reference", "B", 11, 12, 13)...)
	mentions(t, err, "most of its new postings")
	equal(t, "one like debit with its own id", must(b.importLedger(rows("reference", "B", 11)...)).Added, 1)
	equal(t, "mostly other postings", must(b.importLedger(rows("reference", "C", 11, 12, 13, 7, 8, 9)...)).Added, 6)
}

func TestAnImportTellsHowFarItHasRead(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	var told []float64
	options := ingest.LedgerOptions{ImportOptions: ingest.ImportOptions{Progress: func(share float64) { told = append(told, share) }}}
	must(b.Ingest().ImportLedger(t.Context(), b.input("ledger.csv", ledgerHeader, "2026-06-01,1111,-1.00,A"), options))
	equal(t, "progress", told, []float64{1})
}
