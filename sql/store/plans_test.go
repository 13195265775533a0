package store_test

import (
	"testing"

	"payrecon/recon"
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
