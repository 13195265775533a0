package report

import (
	"fmt"

	"payrecon/recon"
)

// A day's summary may stand for a million payments, so its one line stands for theirs.

// bridged gives what an item's own line shows on the bridge. A summed payment without an exception
// leaves its part to its summary, which must therefore be added after it.
func (t *Tally) bridged(v *recon.Verdict, bridge recon.Bridge) recon.Bridge {
	switch {
	case v.IsSummary():
		bridge.Add(t.folded[v.Summary])
	case v.Summed() && v.Type == "":
		t.fold(v.Summary, bridge)
		return recon.Bridge{}
	}
	return bridge
}

func (t *Tally) fold(key recon.SummaryKey, bridge recon.Bridge) {
	bridge.Add(t.folded[key])
	t.folded[key] = bridge
}

// listSummary is for a summary without an exception, which is not counted beside its payments.
func (t *Tally) listSummary(v *recon.Verdict, list func(Section)) {
	switch {
	case v.State == recon.Waiting && v.Earliest() <= t.report.To:
		t.need(v.Lacks)
		list(SectionWaiting)
	case v.State == recon.Matched && t.report.Has(v.Date) && t.options.ListMatched:
		list(SectionMatched)
	}
}

// summedInstead suspects a core that posts sums: payments lack postings, while fewer and larger postings lack payments.
func summedInstead(unposted, untied recon.Total) *LikelyCause {
	if untied.Count == 0 || 3*untied.Count > 2*unposted.Count ||
		2*untied.Amount/recon.Cents(untied.Count) < 3*unposted.Amount/recon.Cents(unposted.Count) {
		return nil
	}
	return &LikelyCause{fmt.Sprintf("%d payments lack a posting, beside %s without a payment: the core may post one entry a day for many payments.",
		unposted.Count, recon.Plural(untied.Count, "larger posting")), "match.summary"}
}
