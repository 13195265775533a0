package sql_test

import (
	"testing"

	"payrecon/recon"
	"payrecon/recon/report"
	"payrecon/sql/storetest"
)

func (b *bank) export() *recon.CorrectionExport {
	export := must(b.Reports.DraftCorrections(b.t.Context(), weekLater))
	check(b.t, b.Reports.RecordExport(b.t.Context(), export, "operator"))
	return export
}

func TestNoEntryIsNewWhileAnEarlierOneMayStillBePosted(t *testing.T) {
	t.Parallel()
	b := newBank(t)
	b.unposted(1)
	equal(t, "unchecked", b.export().Counts(), "0 corrections to post (debits $0.00, credits $0.00), 0 already exported, 1 exception waiting for a check")
	b.post(entry(-90_00, "rcpt-1", ""))
	first := b.export().New[0]
	equal(t, "entry", first.Amount, -10_00)

	b.post(entry(-4_00, "rcpt-1", ""))
	changed := b.export()
	equal(t, "new", len(changed.New), 0)
	equal(t, "what remains, and what was exported", []recon.Cents{changed.Repeated[0].Amount, changed.Repeated[0].Earlier.Amount}, []recon.Cents{-6_00, -10_00})

	b.post(entry(first.Amount, "", first.Reference))
	equal(t, "once it is posted", b.export().New[0].Amount, 4_00)
}

func TestExplainedAndPromisedAreNotCleared(t *testing.T) {
	t.Parallel()
	b := newBank(t)
	b.unposted(1, 2, 3)
	before := recon.Range{From: week.From, To: week.To - 1}
	equal(t, "open", b.report(before).Summary.OpenExceptions, 3)
	b.explain("PAY-1")
	promise := ruling(preparer, recon.Explain, b.seen("PAY-2"))
	promise.Code = recon.CorrectedInCore
	equal(t, "refusals", b.refusals(promise), nil)
	b.decide(approver, recon.Approve, b.seen("PAY-2"))
	b.post(debit(3))

	next := b.report(lastDay).Summary
	equal(t, "the next day", []int{next.Cleared, next.NewlyExplained}, []int{1, 2})
	rerun := b.report(before)
	equal(t, "a rerun", rerun.Revises.Counts(), "0 new, 1 cleared, 0 changed, 2 explained")
	changes := map[recon.BusinessID]recon.Change{}
	for _, line := range rerun.Listed[report.SectionChanges] {
		changes[line.BusinessID] = line.Change
	}
	equal(t, "changes", changes, map[recon.BusinessID]recon.Change{"PAY-1": "explained", "PAY-2": "explained", "PAY-3": "cleared"})
}

func TestWhatAStandingRuleWillExplainHasNoCorrection(t *testing.T) {
	t.Parallel()
	b := newBank(t)
	b.standingRule(roundingTerms())
	b.post(roundingEntry(tuesday, 10_00), roundingEntry(tuesday, 90_00))
	equal(t, "waiting for a check", len(b.export().Unchecked), 1)
}

func TestADailyEntryIsCorrectedOnTheSettlementAccount(t *testing.T) {
	t.Parallel()
	rules := testRules()
	withSummary(&rules)
	rules.Match.ClearingLedger = true
	b := openBank(t, storetest.URL(t), rules)
	b.hear(accepted(1), accepted(2))
	b.post(dailyEntry(tuesday, -170_00, ""))
	b.issue(b.draft(week))
	b.decide(preparer, recon.Check, b.open())
	entry := b.export().New[0]
	equal(t, "entry", entry.InWords(), "credit the settlement account $30.00, quoting "+tuesdaysEntry)
	mentions(t, b.export().Repeated[0].Note(), entry.InWords())
	b.post(recon.Posting{Date: tuesday + 1, Amount: entry.Amount, Reference: entry.Reference})
	equal(t, "open", b.report(week).Summary.OpenExceptions+len(b.export().Repeated), 0)
}
