package sql_test

import (
	"testing"

	"payrecon/recon"
	"payrecon/recon/report"
	"payrecon/sql/store"
)

func only(day recon.Date) recon.Range { return recon.Range{From: day, To: day} }

// restated checks that a report's prior-period changes lead from the prior closing to its opening, and gives them.
func (b *bank) restated(rep listed) (changes []recon.Restatement) {
	b.t.Helper()
	opening := rep.Prior.Closing.Amount
	for _, line := range rep.Listed[report.SectionPriorPeriod] {
		changes, opening = append(changes, *line.Restated), opening+line.Restated.Opening
	}
	equal(b.t, "opening", rep.Days[0].Outstanding.Opening.Amount, opening)
	return changes
}

func TestARerunSaysWhatIsNewClearedAndChanged(t *testing.T) {
	t.Parallel()
	b := newBank(t)
	b.unposted(1, 2, 3)
	first := b.report(week)
	equal(t, "the same facts again", b.report(week).Listed, first.Listed)
	short := debit(2)
	short.Amount = -90_00
	b.post(debit(1), short)
	b.unposted(4)

	rerun := b.report(week)
	equal(t, "revision", *rerun.Revises, report.Revision{Version: 2, New: 1, Cleared: 1, Changed: 1, Proof: first.Proof})
	changes := map[recon.BusinessID]recon.Change{}
	for _, line := range rerun.Listed[report.SectionChanges] {
		changes[line.BusinessID] = line.Change
	}
	equal(t, "changes", changes, map[recon.BusinessID]recon.Change{"PAY-1": "cleared", "PAY-2": "changed", "PAY-4": "new"})
}

func TestAReportSplitsItsExceptionsByTheDayBefore(t *testing.T) {
	t.Parallel()
	b := newBank(t)
	b.unposted(1, 2)
	b.report(only(tuesday))
	b.post(debit(1))
	b.unposted(3)
	for range 2 { // a rerun does not make them older
		rep := b.report(only(tuesday + 1))
		s := rep.Summary
		equal(t, "since, new, older, cleared", []int{s.Since, s.NewExceptions, s.OlderExceptions, s.Cleared}, []int{1, 1, 1, 1})
		for _, line := range rep.Listed[report.SectionExceptions] {
			equal(t, "new", line.New, line.BusinessID == "PAY-3")
		}
	}
}

func TestLateFactsAndRetractionsArePriorPeriodChanges(t *testing.T) {
	t.Parallel()
	b := newBank(t)
	b.send(1)
	b.post()
	b.report(only(tuesday))
	next := func(days recon.Date) []recon.Restatement { return b.restated(b.report(only(tuesday + days))) }
	b.hear(accepted(1))
	equal(t, "a late event", next(1), []recon.Restatement{{Days: []recon.RestatedDay{{Date: tuesday, Network: -100_00}}, Opening: -100_00}})
	b.post(debit(1))
	equal(t, "a late posting", next(2), []recon.Restatement{{Days: []recon.RestatedDay{{Date: tuesday, Ledger: -100_00}}, Opening: 100_00}})
	b.hear(accepted(1, "EventTimeDt=2026-06-02T16:00:09"))
	equal(t, "a fact that changes nothing", next(3), nil)
	must(b.Retract(t.Context(), b.ledgerImport(1), "operator", "the wrong file", weekLater))
	equal(t, "a retraction", next(4), []recon.Restatement{{Days: []recon.RestatedDay{{Date: tuesday, Ledger: 100_00}}, Opening: -100_00}})
}

func TestAnExplanationThatLapsesWithoutAFactIsAPriorPeriodChange(t *testing.T) {
	t.Parallel()
	b := newBank(t)
	b.hear(accepted(1))
	b.report(only(tuesday))
	b.explain("trk-1")
	today := recon.DateOf(weekLater)
	equal(t, "closed", b.report(only(today)).Days[0].Outstanding.Closed, -100_00)
	b.post() // now it lacks a posting as well as a request
	for range 2 {
		equal(t, "changes", b.restated(b.report(only(today+1))), []recon.Restatement{{Opening: -100_00}})
	}
}

func TestACorrectedStatementReplacesTheOneBefore(t *testing.T) {
	t.Parallel()
	b := newBank(t)
	b.match(1)
	load := func(amount recon.Cents) (added, differences int) {
		im := b.begin(store.StatementFile, noon)
		added = must(im.Statement(t.Context(), []recon.StatementLine{{Date: tuesday, Rail: recon.RTP, Sent: recon.Total{Count: 1, Amount: amount}}}))
		check(t, im.Commit(t.Context()))
		return added, b.report(week).StatementDifferences()
	}
	for _, step := range [][3]int{{100_00, 1, 0}, {100_00, 0, 0}, {100_01, 1, 1}, {100_00, 1, 0}} {
		added, differences := load(recon.Cents(step[0]))
		equal(t, "amount, added and differences", [3]int{step[0], added, differences}, step)
	}
}

func TestAWrongSettingIsNamedAsTheLikelyCause(t *testing.T) {
	t.Parallel()
	b := newBank(t)
	b.hear(accepted(9, "InstId=011000015"))
	equal(t, "only another's events", b.report(week).LikelyCause.Setting, "ees.inst_id and ees.prod_env")
	b.hear(accepted(1), accepted(2), accepted(3), accepted(4), accepted(5))
	equal(t, "no requests", b.report(week).LikelyCause.Setting, "match.other_channels")
}
