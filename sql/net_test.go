package sql_test

import (
	"fmt"
	"testing"

	"payrecon/recon"
	"payrecon/recon/report"
)

func entry(amount recon.Cents, receipt recon.ReceiptID, description string) recon.Posting {
	return recon.Posting{Date: tuesday, Account: "1111", Amount: amount, ReceiptID: receipt, Description: description}
}

func TestQuotedReceiptsTieInAnyOrder(t *testing.T) {
	t.Parallel()
	steps := []func(*bank){
		func(b *bank) { b.send(1); b.hear(accepted(1)) },
		func(b *bank) { b.post(entry(-80_00, "own-1", "for rcpt-1"), entry(-7_00, "odd-1", "")) },
		func(b *bank) { b.post(entry(-20_00, "own-2", "adds to own-1"), entry(7_00, "own-3", "undoes odd-1")) },
	}
	for _, order := range [][]int{{0, 1, 2}, {2, 1, 0}, {1, 2, 0}, {2, 0, 1}} {
		b := newBank(t)
		for _, step := range order {
			steps[step](b)
			b.report(week)
		}
		equal(t, fmt.Sprint(order), b.verdicts(week), "PAY-1:matched matched")
		equal(t, "corrected", b.report(week).Lines[report.SectionCorrected], 2)
	}
}

func TestStoredFactsAreLinkedAgainWhenTheRulesGainALink(t *testing.T) {
	t.Parallel()
	b := newBank(t)
	b.send(1)
	b.hear(accepted(1))
	b.exec("DELETE FROM payrecon.identifier")
	b.post(entry(-100_00, "own-1", "for rcpt-1"))
	const dossiers = "SELECT dossier FROM payrecon.transfer UNION SELECT dossier FROM payrecon.posting"
	equal(t, "dossiers", len(b.column(dossiers)), 2)
	b.exec("DELETE FROM payrecon.setpoint WHERE name IN ('links_revision', 'reading_version')")
	check(t, b.CatchUp(t.Context()))
	equal(t, "dossiers once linked again", len(b.column(dossiers)), 1)
	equal(t, "verdicts", b.verdicts(week), "PAY-1:matched")
}

func TestAPromisedCorrectionWaitsAndThenClears(t *testing.T) {
	t.Parallel()
	b := newBank(t)
	b.unposted(2)
	b.report(week)
	promise := ruling(preparer, recon.Explain, b.open())
	promise.Code = recon.CorrectedInCore
	equal(t, "refusals", len(must(b.Reports.Decide(t.Context(), promise, weekLater))), 0)
	b.decide(approver, recon.Approve, b.open())
	equal(t, "promised", b.verdicts(week), "PAY-2:missing_posting")
	equal(t, "lines", []int{len(b.open()), b.report(week).Lines[report.SectionWaiting]}, []int{0, 1})
	b.post(debit(2))
	equal(t, "posted", b.verdicts(week), "PAY-2:matched")
	mentions(t, b.history("PAY-2"), "cleared")
}

func TestAnInheritedExplanationLastsUntilAFactComes(t *testing.T) {
	t.Parallel()
	b := newBank(t)
	b.unposted(1)
	b.post(entry(-90_00, "rcpt-1", ""))
	// No finding has this fingerprint under today's rules.
	b.exec(`INSERT INTO payrecon.decision (id, dossier, scope_id, item, kind, at, actor, note, owner, code, fingerprint, payment)
		SELECT nextval('payrecon.fact_id'), dossier, scope_id, 'transfer:PAY-1', kind, '2026-06-05', kind, '', '', 'corrected_in_core', md5('')::uuid, ''
		FROM payrecon.transfer, unnest(ARRAY['explain', 'approve']) AS kind;
		INSERT INTO payrecon.inherited_explanation SELECT min(id), max(id) FROM payrecon.decision`)
	equal(t, "explained", b.report(week).Summary.Explained, 1)
	b.post(entry(-90_00, "rcpt-1", ""), entry(-5_00, "rcpt-1", ""))
	equal(t, "open", b.report(week).Summary.OpenExceptions, 1)
}
