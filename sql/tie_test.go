package sql_test

import (
	"fmt"
	"strings"
	"testing"

	"payrecon/recon"
	"payrecon/recon/report"
	"payrecon/sql/reports"
)

// proposeTie has the preparer tie a posting, by its exception id, to a payment.
func (b *bank) proposeTie(posting, payment string) []recon.Refusal {
	b.t.Helper()
	tie := ruling(preparer, recon.ProposeTie, b.seen(posting))
	tie.With = payment
	return b.refusals(tie)
}

func (b *bank) untied(n int) string { return string(b.open(recon.PostingWithoutPayment)[n].ID) }

func TestATieIsOneProposalOnBothSides(t *testing.T) {
	t.Parallel()
	b := newBank(t)
	b.unposted(1, 2)
	b.post(nameless(), nameless())
	b.report(week)
	posting, another := b.untied(0), b.untied(1)
	equal(t, "proposed", b.proposeTie(posting, "PAY-1"), nil)

	proposed := b.exceptions(reports.ExceptionFilter{Proposed: true})
	equal(t, "sides", len(proposed), 2)
	for _, e := range proposed {
		equal(t, "one proposal", e.Proposal.Posting, recon.ExceptionID(posting))
		mentions(t, e.NextStep(), "Post nothing for it until then")
		for _, kind := range []recon.DecisionKind{recon.Explain, recon.Check, recon.GiveRail, recon.Confirm} {
			mentions(t, b.refusals(ruling(preparer, kind, b.seen(string(e.ID)))), "awaits approval: withdraw that first")
		}
		mentions(t, b.refusals(ruling(approver, recon.Explain, b.seen(string(e.ID)))), "approve or decline that first")
		mentions(t, b.refusals(ruling(preparer, recon.Approve, b.seen(string(e.ID)))), "someone else must approve")
	}
	mentions(t, b.proposeTie(another, "PAY-1"), "payment PAY-1 has a proposal that awaits")
	mentions(t, b.proposeTie(posting, "PAY-2"), "withdraw that first")
	mentions(t, b.proposeTie("PAY-2", posting), "withdraw that first")

	b.decide(preparer, recon.Decline, b.seen("PAY-1"))
	equal(t, "withdrawn from both", b.exceptions(reports.ExceptionFilter{Proposed: true}), nil)
	b.decide(preparer, recon.Explain, b.seen("PAY-2"))
	mentions(t, b.proposeTie(posting, "PAY-2"), "payment PAY-2 has a proposal that awaits")

	equal(t, "again", b.proposeTie("PAY-1", posting), nil)
	b.decide(approver, recon.Approve, append(b.seen("PAY-1"), b.seen(posting)...))
	equal(t, "verdicts", b.verdicts(week), "PAY-1:matched PAY-2:missing_posting posting_without_payment")
	equal(t, "history", b.history("PAY-1"), "opened tie decline tie approve cleared")
	equal(t, "where the posting went", b.inspect(posting).Related[0].Label, "Payment PAY-1")
}

func TestTwoPostingsAreNotProposedForOnePaymentAtOnce(t *testing.T) {
	t.Parallel()
	b := newBank(t)
	b.unposted(1)
	b.post(nameless(), nameless())
	b.report(week)
	equal(t, "refusals", b.refusals(ruling(preparer, recon.ProposeTie, b.open(recon.PostingWithoutPayment))),
		[]recon.Refusal{"another posting has just been proposed for payment PAY-1"})
}

func TestATieIsNotApprovedOnceItsOtherSideHasChanged(t *testing.T) {
	t.Parallel()
	b := newBank(t)
	b.unposted(1)
	b.post(nameless())
	b.report(week)
	posting := b.untied(0)
	equal(t, "proposed", b.proposeTie(posting, "PAY-1"), nil)
	seen := b.seen(posting)
	b.post(nameless(), debit(1))
	mentions(t, b.refusals(ruling(approver, recon.Approve, seen)), "look at it again")
	tie := b.inspect("PAY-1").Tie
	equal(t, "now", fmt.Sprint(tie.Differences, tie.Remains[0].Type), "[the payment lacks no posting]duplicate_posting")
}

func TestATiesApproverSeesWhatDiffersAndWhatThenRemains(t *testing.T) {
	t.Parallel()
	b := newBank(t)
	cases := []struct {
		posting          recon.Posting
		differs, remains string
	}{
		{recon.Posting{Date: tuesday, Account: "01111", Amount: -100_00}, "", ""},
		{recon.Posting{Date: tuesday, Account: "1111", Amount: -90_00}, "the amount differs by $10.00: the posting has $90.00, and the payment lacks $100.00", "amount_mismatch"},
		{recon.Posting{Date: tuesday, Account: "77777", Amount: -100_00}, "the account differs: the posting is on ****7777, and the payment on ****111", "account_mismatch"},
		{recon.Posting{Date: tuesday, Account: "1111", Amount: 100_00}, "the direction differs: the posting is a credit, and the payment lacks a debit", "unexpected_posting"},
		{recon.Posting{Date: tuesday - 1, Account: "1111", Amount: -100_00}, "the posting is of 2026-06-01, before the payment of 2026-06-02", ""},
		// Its payment was posted $10.00 short.
		{recon.Posting{Date: tuesday, Account: "1111", Amount: -10_00}, "", ""},
	}
	short := debit(len(cases))
	short.Amount = -90_00
	postings := []recon.Posting{short}
	for i, c := range cases {
		b.unposted(i + 1)
		c.posting.ReceiptID = recon.ReceiptID(fmt.Sprint("other-", i+1))
		postings = append(postings, c.posting)
	}
	b.post(postings...)
	for _, line := range b.report(week).Listed[report.SectionExceptions] {
		n, untied := strings.CutPrefix(string(line.ReceiptID), "other-")
		if !untied {
			continue
		}
		c, payment := cases[n[0]-'1'], "PAY-"+n
		equal(t, payment, b.proposeTie(string(line.ID), payment), nil)
		seen := b.inspect(payment)
		equal(t, payment+" differs", strings.Join(seen.Tie.Differences, "; "), c.differs)
		mentions(t, seen.Record.Proposal.Text, c.differs)
		equal(t, payment+" from the posting", b.inspect(string(line.ID)).Tie.Differences, seen.Tie.Differences)

		b.decide(approver, recon.Approve, b.seen(payment))
		foretold, now := recon.FirstOf(seen.Tie.Remains), b.inspect(payment).Line
		equal(t, payment+" remains", []string{string(foretold.Type), string(now.Type), foretold.Reason}, []string{c.remains, c.remains, now.Reason})
	}
	equal(t, "untied", b.open(recon.PostingWithoutPayment), nil)
}
