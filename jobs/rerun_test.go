package jobs

import (
	"testing"
	"time"

	"payrecon/fixtures/simulator"
	"payrecon/recon"
)

func TestARerunSharesItsLinesOnlyWhileNothingHasChanged(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.clock.set(on(tuesday, 23, 30))
	b.queue(1)
	b.fail(simulator.UnpaidGatewayTimeout)
	b.run(Dispatch)
	b.fail()
	rerun := func(what string, shares bool, open int) jsonReport {
		t.Helper()
		report := b.report(tuesday, tuesday)
		equal(t, what+": shares", b.column("SELECT lines_id <> id FROM payrecon.report ORDER BY version DESC LIMIT 1")[0] == "true", shares)
		equal(t, what+": lines", []int{len(report.Exceptions), len(report.Waiting)}, []int{open, 1 - open})
		check(t, b.Verify(t.Context(), report.Version))
		return report
	}
	rerun("the first", false, 0)
	b.clock.advance(time.Minute)
	equal(t, "revises", *rerun("a minute later", true, 0).Revises, recon.Revision{Version: 1})
	b.clock.set(on(tuesday+1, 0, 10))
	rerun("once the day is over", false, 0)
	b.clock.set(on(tuesday+1, 0, 31))
	equal(t, "new", rerun("after the grace period", false, 1).Revises.New, 1)
	equal(t, "changes", rerun("again", true, 1).Lines[recon.SectionChanges], 0)
	b.run(Pull)
	rerun("once pull has succeeded", false, 1)
	b.clock.advance(time.Minute)
	b.run(Pull)
	equal(t, "pull's last success", rerun("after another pull", true, 1).Inputs.Stages[0].LastSuccess, b.Now())
	must(b.ImportLedger(t.Context(), b.input("empty.csv", "post_date,account,amount"), LedgerOptions{Covers: recon.Range{From: tuesday, To: tuesday}}))
	rerun("with more coverage", false, 1)
	b.Reports.FullAccounts = true
	rerun("with whole account numbers", false, 1)
}
