package sql_test

import (
	"bytes"
	"testing"

	"payrecon/recon"
	"payrecon/sql/pg"
	"payrecon/sql/store"
)

func TestTheSameLedgerFileAgainLeavesOnlyItsAuditEntry(t *testing.T) {
	b := newBank(t)
	load := func(covers recon.Days) []string {
		source := store.Source{Kind: store.LedgerFile, Name: "ledger.csv", SHA256: "same", Side: store.CustomerSide, Packed: bytes.NewReader(pg.Packed([]byte("rows")))}
		im := must(b.BeginImport(t.Context(), source, weekLater))
		defer im.Close()
		must(im.Postings(t.Context(), []recon.Posting{debit(1), debit(2)}))
		check(t, im.CommitLedger(t.Context(), covers))
		return b.column(`SELECT format('batches %s, copies %s, entries %s',
			(SELECT count(*) FROM payrecon.batch), (SELECT count(*) FROM payrecon.posting_copy),
			(SELECT count(*) FROM payrecon.audit WHERE subject = 'ledger.csv'))`)
	}
	equal(t, "at first", load(recon.Days{tuesday: true}), []string{"batches 1, copies 0, entries 1"})
	equal(t, "again", load(recon.Days{tuesday: true}), []string{"batches 1, copies 0, entries 2"})
	equal(t, "covering more", load(weekDays()), []string{"batches 2, copies 2, entries 3"})
}
