package sql_test

import (
	"testing"

	"payrecon/recon"
	"payrecon/recon/report"
	"payrecon/sql/store"
)

func startOnWednesday(r *recon.Rules) { r.Match.StartDate = tuesday + 1 }

// cover loads a ledger file of some days.
func (b *bank) cover(days recon.Range, postings ...recon.Posting) {
	b.t.Helper()
	im, covered := b.begin(store.LedgerFile, weekLater), recon.Days{}
	for day := range days.Days() {
		covered[day] = true
	}
	must(im.Postings(b.t.Context(), postings))
	check(b.t, im.CommitLedger(b.t.Context(), covered))
}

func debitOn(day recon.Date, n int) recon.Posting {
	p := debit(n)
	p.Date = day
	return p
}

func TestASecondPaymentAfterTheStartIsAnExceptionOfItsDay(t *testing.T) {
	t.Parallel()
	b := newBank(t).with(startOnWednesday)
	b.onlyCountsMatched = true
	b.match(1)
	b.send(2)
	b.hear(accepted(2))
	b.post(debitOn(tuesday+1, 2))
	equal(t, "an older payment's one posting leaves the day clean", b.report(only(tuesday+1)).Clean(), true)

	second := debitOn(tuesday+2, 9)
	b.hear(accepted(9, "X-Request-ID="+string(b.requestID(1)), "EventTimeDt=2026-06-04T16:00:00"))
	b.post(second, debitOn(tuesday+2, 2))
	rep := b.report(only(tuesday + 2))
	equal(t, "proof", rep.Proof, report.Proof{NetworkNet: -100_00, LedgerNet: -200_00, Bridge: recon.Bridge{Exceptions: 100_00}})
	b.restated(rep)
	equal(t, "carried forward", b.verdicts(lastDay), "PAY-1:duplicate_payment PAY-2:duplicate_posting")
}

func TestALedgerFromBeforeTheStartDecidesWhatItsAbsenceLeftUnjudged(t *testing.T) {
	t.Parallel()
	b := newBank(t).with(startOnWednesday)
	b.send(1)
	b.hear(accepted(1, "EventTimeDt=2026-06-03T16:00:00"))
	b.cover(recon.Range{From: tuesday + 1, To: week.To})
	equal(t, "clean without it", b.report(lastDay).Clean(), true)
	b.cover(only(tuesday))
	equal(t, "with it", b.verdicts(lastDay), "PAY-1:missing_posting")
}
