package sql_test

import (
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp/cmpopts"

	"payrecon/recon"
	"payrecon/recon/report"
	"payrecon/sql/storetest"
)

var lastDay = recon.Range{From: week.To, To: week.To}

func (b *bank) match(n int) {
	b.t.Helper()
	b.send(n)
	b.hear(accepted(n))
	b.post(debit(n))
}

func TestAReportIsOneSnapshotAndLosesNoMark(t *testing.T) {
	t.Parallel()
	b := newBank(t)
	b.match(1)

	// The report stalls after it has judged, and before it clears the marks and sums the ledger.
	obstacle := must(b.db.BeginTx(t.Context(), nil))
	must(obstacle.ExecContext(t.Context(), "LOCK payrecon.finding IN SHARE MODE"))
	issued := make(chan listed, 1)
	go func() {
		defer close(issued)
		issued <- b.report(week)
	}()
	for len(issued) == 0 && len(b.column("SELECT pid FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'relation'")) == 0 {
		time.Sleep(5 * time.Millisecond)
	}
	b.post(debit(1), debit(1))
	check(t, obstacle.Rollback())

	rep := <-issued
	equal(t, "proof", rep.Proof, report.Proof{NetworkNet: -100_00, LedgerNet: -100_00})
	equal(t, "matched", rep.Summary.Matched, 1)
	equal(t, "carried forward", b.verdicts(lastDay), "PAY-1:duplicate_posting")
}

func TestADraftThatIsDroppedClearsNoMarkAndTakesNoVersion(t *testing.T) {
	t.Parallel()
	b := newBank(t)
	b.report(week)
	b.post(debit(1))
	b.draft(week).Close()
	report := b.report(lastDay)
	equal(t, "version and open exceptions", []int{report.Version, report.Summary.OpenExceptions}, []int{2, 1})
}

func TestAChangedMatchSettingJudgesOldItemsAgain(t *testing.T) {
	t.Parallel()
	b := newBank(t).with(func(r *recon.Rules) { r.Match.OtherChannels = true })
	b.hear(accepted(1))
	b.post(debit(1))
	equal(t, "with other channels", b.verdicts(week), "matched")
	equal(t, "without", b.with(func(r *recon.Rules) { r.Match.OtherChannels = false }).verdicts(lastDay), "event_without_request")
}

func TestAChangedCutoffMovesASettlementIntoTheNextDaysProof(t *testing.T) {
	t.Parallel()
	b := newBank(t)
	b.match(1)
	wednesday := recon.Range{From: tuesday + 1, To: tuesday + 1}
	equal(t, "before", b.report(wednesday).Proof.NetworkNet, 0)
	equal(t, "after", b.with(func(r *recon.Rules) { r.Cutoffs.RTP = 11 * time.Hour }).report(wednesday).Proof.NetworkNet, -100_00)
}

func TestTheSessionsTimeZoneAndDateStyleCannotMatter(t *testing.T) {
	t.Parallel()
	var reports []listed
	for _, zone := range []string{"UTC", "Pacific/Kiritimati", "Pacific/Pago_Pago"} {
		b := newBank(t)
		b.exec("ALTER DATABASE " + b.column("SELECT current_database()")[0] + " SET TimeZone = '" + zone + "'")
		if zone != "UTC" {
			b.exec("ALTER DATABASE " + b.column("SELECT current_database()")[0] + " SET DateStyle = 'SQL, DMY'")
		}
		b = b.with(func(*recon.Rules) {})
		b.send(1)
		b.match(2)
		b.hear(accepted(3, "EventTimeDt=2026-06-03T03:59:59"), accepted(4, "EventTimeDt=never"))
		b.post(debit(5))
		b.stage("business_id", "'PAY-6'", "amount", "0", "staged_at", "'2026-06-02 23:59:59-04'")
		must(b.AdmitStaged(t.Context(), weekLater))
		equal(t, "coverage in "+zone, must(b.Coverage(t.Context())), weekDays())
		reports = append(reports, b.report(recon.Range{From: tuesday, To: tuesday}))
		equal(t, "report in "+zone, reports[len(reports)-1], reports[0], cmpopts.IgnoreFields(report.Source{}, "Name", "SHA256"),
			cmpopts.AcyclicTransformer("unnumbered", func(a recon.ManualAction) recon.ManualAction {
				a.Subject, a.Reason = "", strings.TrimSuffix(a.Reason, a.Subject) // a test's file has its name for a hash
				return a
			}),
			cmpopts.SortSlices(func(a, b report.Source) bool { return a.Kind < b.Kind || a.Kind == b.Kind && a.Rows < b.Rows }))
	}
	equal(t, "items", reports[0].Summary.Items, 6)
}

// pairingBank has payment 1 accepted, and accepts unique pairs.
func pairingBank(t *testing.T) *bank {
	rules := testRules()
	rules.Reading.AcceptUniquePairs = true
	b := openBank(t, storetest.URL(t), rules)
	b.send(1)
	b.hear(accepted(1))
	return b
}

func (b *bank) pairedVerdicts() string {
	b.t.Helper()
	check(b.t, b.Reports.TieUniquePairs(b.t.Context(), weekLater))
	return b.verdicts(week)
}

func TestAUniquePairIsTiedOnceAndGivesWayToAnIdentifier(t *testing.T) {
	t.Parallel()
	b := pairingBank(t)
	b.post(debit(8))
	equal(t, "tied", b.pairedVerdicts(), "PAY-1:matched")
	equal(t, "again", b.pairedVerdicts(), "PAY-1:matched")
	equal(t, "rule", b.report(week).items()[0].Ledger.TiedBy, []recon.TieRule{recon.ByUniquePair})
	equal(t, "ties", b.column("SELECT count(*) FROM payrecon.tie"), []string{"1"})

	strict := b.with(func(r *recon.Rules) { r.Reading.AcceptUniquePairs = false })
	equal(t, "without the setting", strict.verdicts(lastDay), "PAY-1:missing_posting posting_without_payment")

	b = b.with(func(*recon.Rules) {})
	b.post(debit(1))
	equal(t, "once its own posting comes", b.pairedVerdicts(), "PAY-1:matched posting_without_payment")
}

func TestAPairThatIsNotUniqueOnBothSidesIsOnlySuggested(t *testing.T) {
	t.Parallel()
	t.Run("two postings", func(t *testing.T) {
		b := pairingBank(t)
		b.post(debit(8), debit(9))
		equal(t, "verdicts", b.pairedVerdicts(), "PAY-1:missing_posting posting_without_payment posting_without_payment")
		for _, line := range b.report(week).items() {
			want := "Same account and amount as payment PAY-1."
			if line.Request != nil {
				want = "Same account and amount as the posting of 2026-06-02 with receipt rcpt-8, and 1 more."
			}
			equal(t, "suggestion", line.Suggestion, want)
		}
	})
	t.Run("two payments", func(t *testing.T) {
		b := pairingBank(t)
		b.send(2)
		b.hear(accepted(2))
		b.post(debit(8))
		equal(t, "verdicts", b.pairedVerdicts(), "PAY-1:missing_posting PAY-2:missing_posting posting_without_payment")
	})
}

func TestAPairedRefundReturnsTheFunds(t *testing.T) {
	t.Parallel()
	b := pairingBank(t)
	b.send(2)
	b.hear(accepted(2, "PmtHubActStat=Rej"))
	refund := debit(8)
	refund.Amount = -refund.Amount
	b.post(debit(1), debit(2), refund)
	equal(t, "verdicts", b.pairedVerdicts(), "PAY-1:matched PAY-2:matched")
	equal(t, "status", b.statuses()[1], "PAY-2 submitted rejected returned trk-2")
}
