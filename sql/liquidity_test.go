package sql_test

import (
	"slices"
	"testing"

	"payrecon/recon"
	"payrecon/sql/internal/dossier"
	"payrecon/sql/pg"
	"payrecon/sql/store"
	"payrecon/sql/storetest"
)

// sendSinceClosing closes RTP's Monday at $1,000.00, and has it accept payments of $100.00 on Tuesday.
func (b *bank) sendSinceClosing(payments int) {
	im := b.begin(store.StatementFile, noon)
	must(im.Statement(b.t.Context(), []recon.StatementLine{{Date: tuesday - 1, Rail: recon.RTP, Closing: recon.Stated{Amount: 1000_00, Given: true}}}))
	check(b.t, im.Commit(b.t.Context()))
	var events []recon.Event
	for n := range payments {
		events = append(events, accepted(n+1))
	}
	for chunk := range slices.Chunk(events, pg.ChunkSize) {
		b.hear(chunk...)
	}
}

func TestAPositionLoadsOnlyUnmatchedPaymentsAndOnlySoMany(t *testing.T) {
	t.Parallel()
	b := newBank(t).with(func(r *recon.Rules) { r.Match.OtherChannels = true })
	b.sendSinceClosing(3)
	b.post(debit(1))
	loading := func(most int) recon.Position {
		return must(pg.View(t.Context(), b.DB, func(tx *pg.Tx) ([]recon.Position, error) { return dossier.Positions(t.Context(), tx, most) }))[0]
	}
	equal(t, "within the limit", loading(2).Headline(), "$700.00")
	equal(t, "past it", loading(1).Headline(), "$1,000.00")
	mentions(t, loading(1).Basis(tuesday), "too many to count")
}

func BenchmarkPositionsOf50000UnmatchedPayments(t *testing.B) {
	b := openBank(t, storetest.URL(t), testRules())
	b.sendSinceClosing(50_000)
	for t.Loop() {
		equal(t, "sent", must(b.Reports.Positions(t.Context()))[0].Sent.Count, 50_000)
	}
}
