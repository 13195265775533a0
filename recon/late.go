package recon

import (
	"fmt"
	"time"
)

// earliestCutoff stands in for ledger.cutoff: no core ends its day before it.
const earliestCutoff = 14 * time.Hour

// noteLate marks a payment that waits for its own posting, although the ledger of its business day is in.
// The lag that postings are allowed would otherwise keep a lost one quiet, for days over a long weekend.
func (q *inquiry) noteLate(v *Verdict) {
	if q.Status.Outcome != Accepted || len(q.lacks) == 0 || len(q.ledger.own) > 0 || q.returning().doubt != nil {
		return
	}
	if day := q.Rules.BusinessDay(q.Item, earliestCutoff); q.Covered[day] {
		v.Late = true
		v.Reason = fmt.Sprintf("Late: it was made in time for the ledger of %s, which has no %s for it. %s", day, sideOf(q.sign()), v.Reason)
	}
}
