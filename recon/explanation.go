package recon

import "fmt"

// CorrectedInCore is a promise, and no closure: the item waits for that posting.
const CorrectedInCore ReasonCode = "corrected_in_core"

// daysToKeepAPromise is how many business days of ledger may pass without the promised posting.
const daysToKeepAPromise = 5

// applyExplanation closes an exception that two people have explained as it now is.
func (q *inquiry) applyExplanation(v *Verdict) {
	why, match := q.reviewed().explanation, q.Rules.Match
	if why == nil || v.State != Exception || !why.factsUnchanged && why.made.Fingerprint != v.Fingerprint() {
		return
	}
	if why.Code != CorrectedInCore || why.inherited {
		v.State, v.ripening = Explained, !q.past(max(match.OutcomeGrace, match.EventGrace))
		return
	}
	promisedOn := q.Rules.ExplainedOn(q.Item)
	due := match.Calendar.due(promisedOn+1, daysToKeepAPromise-1)
	if len(match.Calendar.Uncovered(Range{promisedOn + 1, due}, q.Covered)) == 0 {
		v.Reason += fmt.Sprintf(" The correction that was promised on %s had not been posted by %s.", promisedOn, due)
		return
	}
	v.State, v.promised = Waiting, true
	v.Reason = fmt.Sprintf("Awaiting the correction that was promised on %s, due by %s. %s", promisedOn, due, v.Reason)
}

// Closed reports an exception that two people have explained, or whose correction they have promised.
func (v *Verdict) Closed() bool { return v.State == Explained || v.promised }

// inherit marks the explanations that an earlier release stored. Its rules gave other fingerprints.
func inherit(reviews map[ItemKey]*review, inherited map[FactID]bool) {
	for _, r := range reviews {
		if why := r.explanation; why != nil {
			why.factsUnchanged, why.inherited = inherited[why.made.ID]
		}
	}
}
