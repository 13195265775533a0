package sql_test

import (
	"context"
	"testing"

	"payrecon/recon"
	"payrecon/sql/pg"
	"payrecon/sql/reports"
)

// floodedBank has so many postings without a payment, and statistics from before any report.
func floodedBank(t *testing.T, flood int) *bank {
	t.Helper()
	b := newBank(t)
	var postings []recon.Posting
	for n := range flood {
		postings = append(postings, debit(n+1))
	}
	b.post(postings...)
	b.exec("ANALYZE")
	return b
}

func TestAFloodOfExceptionsIsLinearWhereTheStatisticsKnowOfNone(t *testing.T) {
	t.Parallel()
	const flood, pagesEach = 600, 10
	b := floodedBank(t, flood)

	pages := b.measure("pages_read", "exception", func(ctx context.Context) {
		draft := must(b.Reports.DraftReport(ctx, reports.Request{Days: week}, weekLater))
		defer draft.Close()
		equal(t, "open exceptions", draft.Summary.OpenExceptions, flood)
	})
	if pages == 0 || pages > flood*pagesEach {
		t.Errorf("%d exceptions took %d reads of their table's pages", flood, pages)
	}
}

func init() {
	pg.AddQuery("pages_read", "SELECT pg_stat_get_xact_blocks_fetched($1::regclass)")
	pg.AddQuery("rows_scanned", "SELECT pg_stat_get_xact_tuples_returned($1::regclass)")
}

// measure reads one of a transaction's own statistics after work, which it rehearses so that it is one transaction.
func (b *bank) measure(statistic pg.QueryName, table string, work func(context.Context)) (count int) {
	check(b.t, b.DB.Rehearse(b.t.Context(), func(ctx context.Context) error {
		work(ctx)
		return b.DB.Get(ctx, &count, statistic, table)
	}))
	return count
}

func TestNewSettingsAreAppliedInLinearTimeWithoutStatistics(t *testing.T) {
	t.Parallel()
	const heard, scansEach = 600, 10
	b := newBank(t)
	var events []recon.Event
	for n := range heard {
		events = append(events, accepted(n+1))
	}
	b.hear(events...)

	b.DB.Rules.Reading.KeyByContent = true
	rows := b.measure("rows_scanned", "event", func(ctx context.Context) { check(t, b.CatchUp(ctx)) })
	if rows < heard || rows > heard*scansEach {
		t.Errorf("%d events took %d rows of scans", heard, rows)
	}
}

func TestCarryingAFloodIsLinearWhereTheStatisticsKnowOfNone(t *testing.T) {
	t.Parallel()
	const flood, pagesEach = 600, 15
	b := floodedBank(t, flood)
	b.report(daysAfterTuesday(1))

	for _, table := range []string{"exception", "finding", "stored_line"} {
		var before int
		pages := b.measure("pages_read", table, func(ctx context.Context) {
			check(t, b.DB.Get(ctx, &before, "pages_read", table))
			draft := must(b.Reports.DraftReport(ctx, reports.Request{Days: daysAfterTuesday(2)}, weekLater))
			defer draft.Close()
			equal(t, "carried exceptions", draft.Summary.OlderExceptions, flood)
		}) - before
		if pages == 0 || pages > flood*pagesEach {
			t.Errorf("%d carried exceptions took %d reads of the pages of %s", flood, pages, table)
		}
	}
}
