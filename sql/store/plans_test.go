package store_test

import (
	"testing"

	"payrecon/recon"
	"payrecon/sql/store"
)

func TestAFloodOfExceptionsIsLinearWhereTheStatisticsKnowOfNone(t *testing.T) {
	t.Parallel()
	const flood, pagesEach = 600, 10
	b := newBank(t)
	var postings []recon.Posting
	for n := range flood {
		postings = append(postings, debit(n+1))
	}
	b.post(postings...)
	b.exec("ANALYZE")

	draft := b.draft(week)
	equal(t, "open exceptions", draft.Summary.OpenExceptions, flood)
	if pages := must(draft.PagesRead(t.Context(), "exception")); pages > flood*pagesEach {
		t.Errorf("%d exceptions took %d reads of their table's pages", flood, pages)
	}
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

	rules := testRules()
	rules.Reading.KeyByContent = true
	changed := must(store.Open(t.Context(), b.url, rules))
	defer changed.Close()
	if rows := must(changed.RowsScannedToCatchUp(t.Context(), "event_link")); rows < heard || rows > heard*scansEach {
		t.Errorf("%d events took %d rows of scans", heard, rows)
	}
}
