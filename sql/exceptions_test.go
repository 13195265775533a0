package sql_test

import (
	"bytes"
	"math"
	"testing"

	"payrecon/recon"
	"payrecon/sql/pg"
	"payrecon/sql/reports"
	"payrecon/sql/store"
)

func (b *bank) ledgerImport(n int) recon.ImportNumber {
	return must(b.LedgerImports(b.t.Context()))[n].Number
}

func TestAnExceptionKeepsItsHistoryWhenItClearsAndComesBack(t *testing.T) {
	t.Parallel()
	b := newBank(t)
	b.unposted(1)
	b.report(week)
	assign := ruling(preparer, recon.Assign, b.open())
	assign.Owner, assign.Note = " Wire  desk\n", " "
	equal(t, "refusals", b.refusals(assign), nil)
	b.decide(preparer, recon.AddNote, b.open())
	equal(t, "the owner's", len(b.exceptions(reports.ExceptionFilter{Owner: "wire desk"})), 1)

	b.post(debit(1))
	equal(t, "now, before any report", b.inspect("PAY-1").Line.State, recon.Matched)
	b.report(lastDay)
	cleared := b.inspect("PAY-1").Record
	equal(t, "cleared", []any{cleared.Status, cleared.EndedAt, cleared.AtRisk}, []any{recon.StatusCleared, weekLater, recon.Cents(0)})

	must(b.Retract(t.Context(), b.ledgerImport(1), "operator", "the wrong file", weekLater))
	b.issue(must(b.Reports.DraftReport(t.Context(), reports.Request{Days: lastDay}, weekLater.AddDate(0, 0, 1))))
	again := b.inspect("PAY-1").Record
	equal(t, "again", []any{again.Status, again.ID, again.FirstSeen, again.EndedAt.IsZero(), again.Owner},
		[]any{recon.StatusOpen, cleared.ID, weekLater, true, "Wire desk"})
	equal(t, "history", b.history("PAY-1"), "opened assign note cleared reopened")
}

func TestExceptionsAreFilteredSortedAndPaged(t *testing.T) {
	t.Parallel()
	b := newBank(t)
	b.unposted(1, 2)
	short := debit(2)
	short.Amount = -99_00
	b.post(short, recon.Posting{Date: tuesday + 1, Account: "3333", Amount: 50_00})
	b.report(week)
	const missing, mismatch, stray = recon.MissingPosting, recon.AmountMismatch, recon.PostingWithoutPayment
	for _, c := range []struct {
		filter reports.ExceptionFilter
		want   []recon.ExceptionType
	}{
		{reports.ExceptionFilter{}, []recon.ExceptionType{missing, stray, mismatch}},
		{reports.ExceptionFilter{Order: reports.OldestFirst}, []recon.ExceptionType{missing, mismatch, stray}},
		{reports.ExceptionFilter{Order: reports.NewestFirst}, []recon.ExceptionType{stray, missing, mismatch}},
		{reports.ExceptionFilter{Order: reports.LargestFirst}, []recon.ExceptionType{missing, mismatch, stray}},
		{reports.ExceptionFilter{Order: reports.ByType}, []recon.ExceptionType{mismatch, missing, stray}},
		{reports.ExceptionFilter{Offset: 1, Limit: 1}, []recon.ExceptionType{stray}},
		{reports.ExceptionFilter{Days: recon.Range{From: tuesday + 1, To: tuesday + 1}}, []recon.ExceptionType{stray}},
		{reports.ExceptionFilter{Type: mismatch, Offset: -1, Limit: math.MaxInt}, []recon.ExceptionType{mismatch}},
		{reports.ExceptionFilter{Status: recon.StatusCleared}, nil},
		{reports.ExceptionFilter{Owner: "\x00", Type: "\xff", ID: "\x00", Status: "\x00", Order: "\x00"}, nil},
	} {
		var got []recon.ExceptionType
		for _, e := range b.exceptions(c.filter) {
			got = append(got, e.Type)
		}
		equal(t, "types", got, c.want)
	}
	equal(t, "total", must(b.Reports.Exceptions(t.Context(), reports.ExceptionFilter{Limit: 1}, weekLater, func(reports.Exception) {})), 3)

	other := b.with(func(r *recon.Rules) { r.Institution.Environment = "other" })
	equal(t, "another institution's", other.exceptions(reports.ExceptionFilter{}), nil)
	mentions(t, other.refusals(ruling(preparer, recon.AddNote, b.open())), "no such exception")
}

func TestAFileThatWasLoadedTwiceIsRetractedOnce(t *testing.T) {
	t.Parallel()
	b := newBank(t)
	for range 2 {
		im := must(b.BeginImport(t.Context(), store.Source{Kind: store.LedgerFile, Name: "day.csv", SHA256: "same", Packed: bytes.NewReader(pg.Packed([]byte("same")))}, noon))
		must(im.Postings(t.Context(), []recon.Posting{debit(1)}))
		check(t, im.CommitLedger(t.Context(), weekDays()))
	}
	equal(t, "withdrawn", must(b.Retract(t.Context(), b.ledgerImport(0), "operator", "the wrong file", weekLater)), 1)
}
