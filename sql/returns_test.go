package sql_test

import (
	"fmt"
	"slices"
	"testing"

	"payrecon/recon"
	"payrecon/recon/report"
	"payrecon/sql/reports"
	"payrecon/sql/store"
)

// cameBack is an inbound payment to the account of the others, a day after them.
func cameBack(n int, changes ...string) recon.Event {
	return accepted(n, append([]string{
		"PmtHubActType=CrPmt", "OriginalTxnDirection=Inbound", "EventTimeDt=2026-06-03T16:00:00", "DrAcctId=2222", "CrAcctId=1111",
	}, changes...)...)
}

func returnCredit(receipt recon.ReceiptID, text string) recon.Posting {
	return recon.Posting{Date: tuesday + 1, Account: "1111", Amount: 100_00, ReceiptID: receipt, Description: text}
}

// returned gives PAY-1's outcome, returned amount and inferred part, then the webhooks about returns.
func (b *bank) returned() []string {
	return slices.Concat(
		b.column("SELECT concat_ws(' ', outcome, returned_amount, inferred_returned_amount) FROM payrecon.transfer_status WHERE business_id = 'PAY-1'"),
		b.column("SELECT type || ' ' || (data::json ->> 'returned_amount') FROM payrecon.outbox WHERE type LIKE 'transfer.return%' ORDER BY seq"))
}

func TestAReturnIsLinkedInAnyOrderWithReportsBetween(t *testing.T) {
	t.Parallel()
	told := []string{"accepted 100.00 0.00", "transfer.returned 100.00"}
	for name, c := range map[string]struct {
		event  recon.Event
		credit recon.Posting
		want   []string
	}{
		"event":    {cameBack(2, "OrigMsgId=NET-0001"), returnCredit("rcpt-2", ""), told},
		"posting":  {cameBack(2), returnCredit("rcpt-2", "RETURN NET-0001"), told},
		"both":     {cameBack(2), returnCredit("", "trk-2 RETURNS trk-1"), told},
		"inferred": {cameBack(2), returnCredit("", "RETURN OF trk-1"), []string{"accepted 100.00 100.00"}},
	} {
		for _, order := range [][3]int{{0, 1, 2}, {0, 2, 1}, {1, 2, 0}, {2, 0, 1}} {
			t.Run(fmt.Sprint(name, order), func(t *testing.T) {
				t.Parallel()
				b := newBank(t)
				steps := [...]func(){
					func() { b.send(1); b.hear(accepted(1, "NetworkPrimaryReferenceId=NET-0001")) },
					func() { b.hear(c.event) },
					func() { b.post(debit(1), c.credit) },
				}
				for _, step := range order {
					b.report(week)
					steps[step]()
				}
				equal(t, "verdicts", b.verdicts(week), "PAY-1:matched matched")
				equal(t, "upstream", b.returned(), c.want)
				rep := b.report(week)
				equal(t, "proof", rep.Proof, report.Proof{})
				equal(t, "listed", rep.Listed[report.SectionReturns][0].ReturnOf.Payment, "PAY-1")
				equal(t, "open", b.open(), nil)
			})
		}
	}
}

func TestAnInferenceWaitsForTheLedgerAndGivesWay(t *testing.T) {
	t.Parallel()
	b := newBank(t)
	b.send(1)
	b.hear(accepted(1), cameBack(2))
	none, inferred := []string{"accepted 0.00 0.00"}, []string{"accepted 100.00 100.00"}
	im := b.begin(store.LedgerFile, noon)
	ledger := []recon.Posting{debit(1), returnCredit("", "trk-1")}
	reload := func(with recon.Posting) {
		ledger = append(ledger, with)
		b.post(ledger...)
	}
	must(im.Postings(t.Context(), slices.Clone(ledger)))
	check(t, im.CommitLedger(t.Context(), recon.Days{tuesday: true, tuesday + 1: true}))
	equal(t, "before its due day is in", b.verdicts(week), "PAY-1:waiting waiting")
	equal(t, "nothing has come back", b.returned(), none)

	b.post()
	equal(t, "once it is", b.verdicts(week), "PAY-1:matched matched")
	equal(t, "inferred", b.returned(), inferred)
	b.report(week)
	equal(t, "recorded once", b.column("SELECT rule FROM payrecon.tie ORDER BY id"), []string{"awaited return", "inferred return"})

	b.hear(cameBack(3))
	equal(t, "with a rival", b.verdicts(lastDay), "PAY-1:unexpected_posting missing_posting missing_posting")
	equal(t, "withdrawn", b.returned(), none)
	reload(returnCredit("rcpt-3", ""))
	equal(t, "once the rival is posted", b.verdicts(week), "PAY-1:matched matched matched")
	equal(t, "inferred again", b.returned(), inferred)

	reload(returnCredit("rcpt-2", ""))
	equal(t, "at once, when its own posting comes", b.returned(), none)
	equal(t, "credited twice", b.verdicts(week), "PAY-1:unexpected_posting matched matched")
	reload(debit(1))
	equal(t, "corrected", b.verdicts(week), "PAY-1:matched matched matched")
	equal(t, "credits still searched for", b.column("SELECT count(*) FROM payrecon.stray_credit"), []string{"0"})
}

func TestALinkTakesTwoPeopleAndCanBeUndone(t *testing.T) {
	t.Parallel()
	link := func(b *bank, by recon.Person, kind recon.DecisionKind, with string) reports.Ruling {
		r := ruling(by, kind, []reports.Target{{ID: "trk-2", Basis: b.inspect("trk-2").Returns.Basis}})
		r.With = with
		return r
	}
	for name, c := range map[string]struct {
		credit       recon.Posting
		with, before string
	}{
		"named":    {returnCredit("rcpt-2", ""), "PAY-1", "accepted 0.00 0.00"},
		"inferred": {returnCredit("", "trk-1"), "", "accepted 100.00 100.00"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			b := newBank(t)
			b.match(1)
			b.hear(cameBack(2))
			b.post(c.credit)
			b.report(week)
			mentions(t, b.refusals(link(b, preparer, recon.ProposeLink, "PAY-none")), "name the one payment")
			mentions(t, b.refusals(link(b, preparer, recon.ProposeLink, "trk-2")), "opposite directions")
			equal(t, "proposed", b.refusals(link(b, reviewer, recon.ProposeLink, c.with)), nil)
			stale := link(b, approver, recon.ApproveLink, "")
			mentions(t, b.refusals(link(b, reviewer, recon.ApproveLink, "")), "someone else must approve")
			mentions(t, b.refusals(link(b, preparer, recon.ApproveLink, "")), "needs the approver role")
			equal(t, "proposed anew", b.refusals(link(b, reviewer, recon.ProposeLink, c.with)), nil)
			mentions(t, b.refusals(stale), "changed since you saw it")
			equal(t, "with one person", b.returned(), []string{c.before})

			equal(t, "approved", b.refusals(link(b, approver, recon.ApproveLink, "")), nil)
			equal(t, "verdicts", b.verdicts(week), "PAY-1:matched matched")
			equal(t, "with two", b.returned(), []string{"accepted 100.00 0.00", "transfer.returned 100.00"})

			equal(t, "undone", b.refusals(link(b, preparer, recon.Unlink, "")), nil)
			equal(t, "verdicts after", b.verdicts(week), "PAY-1:matched matched")
			equal(t, "after", b.returned(), []string{c.before, "transfer.returned 100.00", "transfer.return_withdrawn 0.00"})
		})
	}
}

func TestReturnsOfMoreThanWasPaidAreCarriedForward(t *testing.T) {
	t.Parallel()
	b := newBank(t)
	b.match(1)
	b.report(week)
	b.hear(cameBack(2, "Memo=trk-1"), cameBack(3, "Memo=trk-1"))
	b.post(returnCredit("rcpt-2", ""), returnCredit("rcpt-3", ""))
	equal(t, "verdicts", b.verdicts(lastDay), "PAY-1:excess_return")
}

func TestAValueThatManyEventsShareChainsNoDossiers(t *testing.T) {
	t.Parallel()
	for _, datum := range []string{"Memo=trk-1", "NetworkPrimaryReferenceId=NET-0001"} {
		b := newBank(t)
		b.send(1)
		b.hear(accepted(1, "NetworkPrimaryReferenceId=NET-0001"))
		var events []recon.Event
		for n := range 150 {
			events = append(events, cameBack(n+2, datum))
		}
		b.hear(events...)
		b.hear(cameBack(200, datum))
		equal(t, datum, b.column("SELECT count(DISTINCT dossier) FROM payrecon.event WHERE dossier > 0"), []string{"152"})
		equal(t, "returned", b.returned(), []string{"accepted 0.00 0.00"})
	}
}
