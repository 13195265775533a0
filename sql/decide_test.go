package sql_test

import (
	"testing"
	"time"

	"payrecon/recon"
	"payrecon/recon/report"
	"payrecon/sql/pg"
	"payrecon/sql/reports"
)

func TestAnExplanationTakesTwoPeopleAndStaysInTheProof(t *testing.T) {
	t.Parallel()
	b := newBank(t)
	b.unposted(1, 2)
	b.report(week)
	b.decide(reviewer, recon.Explain, b.open())
	equal(t, "proposed", len(b.exceptions(reports.ExceptionFilter{Proposed: true})), 2)
	equal(t, "before approval", b.report(week).Proof.Bridge, recon.Bridge{Exceptions: -200_00})
	mentions(t, b.refusals(ruling(reviewer, recon.Approve, b.open())), "someone else must approve")
	mentions(t, b.refusals(ruling(preparer, recon.Approve, b.open())), "needs the approver role")
	mentions(t, b.refusals(ruling(preparer, recon.Explain, b.open())), "a proposal by reviewer awaits approval")

	b.decide(approver, recon.Approve, b.open())
	equal(t, "open at once", b.open(), nil)
	rep := b.report(week)
	equal(t, "proof", rep.Proof, report.Proof{NetworkNet: -200_00, Bridge: recon.Bridge{Explained: -200_00}})
	equal(t, "counts", []int{rep.Summary.OpenExceptions, rep.Summary.Explained}, []int{0, 2})
	equal(t, "why", rep.Listed[report.SectionExplained][0].Proposal.String(), "write_off: checked (explain by reviewer; approved by approver)")

	b.decide(preparer, recon.Reopen, b.seen("PAY-1"))
	equal(t, "after reopening one", b.report(lastDay).Summary.OpenExceptions, 1)
	equal(t, "history", b.history("PAY-1"), "opened explain approve reopen explained reopened")
	mentions(t, b.refusals(ruling(preparer, recon.Reopen, b.seen("PAY-1"))), "nothing to undo")
}

func TestNobodyApprovesWhatTheyHaveNotSeen(t *testing.T) {
	t.Parallel()
	b := newBank(t)
	b.unposted(1, 2, 3)
	b.report(week)
	b.decide(preparer, recon.Explain, b.open())
	seen := b.open()
	b.decide(preparer, recon.Explain, b.seen("PAY-1"))
	short := debit(2)
	short.Amount = -90_00
	b.post(short)
	equal(t, "refusals", len(b.refusals(ruling(approver, recon.Approve, seen))), 2)
	equal(t, "verdicts", b.verdicts(week), "PAY-1:missing_posting PAY-2:amount_mismatch")

	b.decide(approver, recon.Decline, b.seen("PAY-1"))
	mentions(t, b.refusals(ruling(approver, recon.Approve, b.seen("PAY-1"))), "nothing has been proposed")
	equal(t, "proposed", b.exceptions(reports.ExceptionFilter{Proposed: true}), nil)
}

func TestANewFactReopensAnExplanationOrClearsIt(t *testing.T) {
	t.Parallel()
	b := newBank(t)
	b.unposted(1, 2, 3)
	b.report(week)
	b.decide(preparer, recon.Explain, b.open())
	b.decide(approver, recon.Approve, b.open())
	b.report(week)
	short := debit(1)
	short.Amount = -90_00
	b.post(short, debit(2))
	b.hear(accepted(3, "EventTimeDt=2026-06-02T16:00:09"))
	equal(t, "verdicts", b.verdicts(lastDay), "PAY-1:amount_mismatch")
	for id, want := range map[string]recon.ExceptionStatus{"PAY-1": recon.StatusOpen, "PAY-2": recon.StatusCleared, "PAY-3": recon.StatusExplained} {
		equal(t, id, b.inspect(id).Record.Status, want)
	}
}

func TestAnExplanationDoesNotOutliveARelease(t *testing.T) {
	t.Parallel()
	b := newBank(t)
	held := recon.Observation{Kind: recon.PutOnHold, At: noon, Hold: "late"}
	b.admit(request(1))
	b.observe(1, held)
	b.report(week)
	b.explain("PAY-1")
	b.observe(1, recon.Observation{Kind: recon.Release, At: noon.Add(time.Hour)}, held)
	equal(t, "verdicts", b.verdicts(week), "PAY-1:not_sent")
}

func TestATieTakesTwoPeopleAndCanBeUndone(t *testing.T) {
	t.Parallel()
	b := newBank(t)
	b.unposted(1)
	b.post(nameless())
	b.report(week)
	posting := string(b.open(recon.PostingWithoutPayment)[0].ID)
	equal(t, "suggested", b.inspect("PAY-1").Candidates[0].ID, recon.ExceptionID(posting))

	b.decide(preparer, recon.ProposeTie, b.open())
	equal(t, "proposed", b.verdicts(week), "PAY-1:missing_posting posting_without_payment")
	b.decide(approver, recon.Approve, b.seen(posting))
	equal(t, "open at once", b.open(), nil)
	equal(t, "approved", b.verdicts(week), "PAY-1:matched")
	equal(t, "tied", b.inspect("PAY-1").TiedByPeople, []recon.ExceptionID{recon.ExceptionID(posting)})
	mentions(t, b.history("PAY-1"), "tie approve")
	mentions(t, b.refusals(ruling(preparer, recon.Explain, b.seen(posting))), "not open any more")

	b.decide(preparer, recon.Reopen, b.seen(posting))
	equal(t, "open again", len(b.open()), 2)
	equal(t, "reopened", b.verdicts(lastDay), "PAY-1:missing_posting posting_without_payment")
}

func TestATieIsNeverGuessed(t *testing.T) {
	t.Parallel()
	b := newBank(t)
	b.unposted(1, 2)
	b.post(nameless())
	b.report(week)
	mentions(t, b.refusals(ruling(preparer, recon.ProposeTie, b.open(recon.PostingWithoutPayment))), "name the one payment")
	mentions(t, b.refusals(ruling(preparer, recon.ProposeTie, b.open(recon.MissingPosting))), "has just been proposed for payment PAY-")
	b.decide(preparer, recon.Decline, b.open(recon.PostingWithoutPayment))
	tie := ruling(preparer, recon.ProposeTie, b.seen("PAY-1"))
	for with, want := range map[string]string{"PAY-2": "a tie joins a posting", "PAY-9": "name the one payment"} {
		tie.With = with
		mentions(t, b.refusals(tie), want)
	}
	tie.Targets, tie.With = b.open(recon.PostingWithoutPayment), "trk-2"
	equal(t, "by track id", b.refusals(tie), nil)
	b.decide(approver, recon.Approve, b.open(recon.PostingWithoutPayment))
	equal(t, "verdicts", b.verdicts(week), "PAY-1:missing_posting PAY-2:matched")
}

func TestASuggestionThatALateFactOvertookIsRefused(t *testing.T) {
	t.Parallel()
	b := newBank(t)
	b.unposted(1)
	b.post(nameless())
	b.report(week)
	b.post(nameless(), debit(1))
	mentions(t, b.refusals(ruling(preparer, recon.ProposeTie, b.open(recon.PostingWithoutPayment))), "no longer fits")
}

func TestATieToAPaymentThatHasBecomeAnotherIsNotApproved(t *testing.T) {
	t.Parallel()
	b := newBank(t)
	b.hear(accepted(1))
	b.post(nameless())
	b.report(week)
	b.decide(preparer, recon.ProposeTie, b.open(recon.PostingWithoutPayment))
	b.send(1)
	mentions(t, b.refusals(ruling(approver, recon.Approve, b.open(recon.PostingWithoutPayment))), "tie it again")
}

func settledBy(actor recon.Actor, outcome recon.Outcome) recon.Observation {
	return recon.Observation{Kind: recon.Settle, At: noon, Outcome: outcome, Actor: actor, Note: "the vendor said so"}
}

func TestASettlementStaysAnExceptionUntilTwoSignedInPeopleAgree(t *testing.T) {
	t.Parallel()
	b := newBank(t)
	b.send(1)
	b.post()
	b.report(week)
	b.explain("PAY-1") // which the settlement makes void
	b.observe(1, settledBy("Approver (reviewer on host)", recon.Failed))
	equal(t, "settled", b.verdicts(week), "PAY-1:settled_by_hand")
	for _, settler := range []recon.Person{approver, reviewer} {
		mentions(t, b.refusals(ruling(settler, recon.Approve, b.open())), "someone else must approve")
	}
	mentions(t, b.refusals(ruling(preparer, recon.Explain, b.open())), "must first approve")
	second := recon.Person{Name: "controller", Role: recon.Approver}
	mentions(t, b.refusals(ruling(second, recon.Decline, b.open())), "cannot be declined")
	// Whoever ran the command could have given any name.
	mentions(t, b.refusals(ruling(second, recon.Approve, b.open())), "one person must confirm it")
	b.decide(second, recon.Confirm, b.open())
	mentions(t, b.refusals(ruling(second, recon.Approve, b.open())), "someone else must approve")
	mentions(t, b.refusals(ruling(preparer, recon.Confirm, b.open())), "a proposal by controller awaits approval")
	b.decide(approver, recon.Decline, b.open())
	mentions(t, b.refusals(ruling(approver, recon.Approve, b.open())), "one person must confirm it")

	// A confirmation is of one outcome.
	b.decide(preparer, recon.Confirm, b.open())
	b.observe(1, settledBy("operator", recon.Rejected))
	mentions(t, b.refusals(ruling(second, recon.Approve, b.open())), "one person must confirm it")
	b.report(week)
	b.decide(preparer, recon.Confirm, b.open())
	equal(t, "confirmed", b.verdicts(week), "PAY-1:settled_by_hand")
	b.decide(second, recon.Approve, b.open())
	equal(t, "approved", b.verdicts(week), "PAY-1:matched")
	b.decide(preparer, recon.Reopen, b.seen("PAY-1"))
	equal(t, "reopened", b.verdicts(week), "PAY-1:settled_by_hand")
	mentions(t, b.refusals(ruling(second, recon.Approve, b.open())), "one person must confirm it")
}

func TestAContradictedSettlementIsExplainedAndNeverApproved(t *testing.T) {
	t.Parallel()
	b := newBank(t)
	b.send(1)
	b.observe(1, settledBy("operator", recon.Failed))
	b.hear(accepted(1))
	equal(t, "verdicts", b.verdicts(week), "PAY-1:outcome_conflict")
	mentions(t, b.refusals(ruling(approver, recon.Approve, b.open())), "nothing has been proposed")
	b.explain("PAY-1")
	equal(t, "open", b.open(), nil)
}

func TestAnExceptionIsFoundAfterItsDossierHasMerged(t *testing.T) {
	t.Parallel()
	b := newBank(t)
	b.admit(request(1), request(2)) // the oldest dossier is the one that survives
	b.post(debit(1))
	b.hear(accepted(2), accepted(2, "EventUniqueId="))
	b.report(week)
	posting, unclaimed, held := b.open(recon.PostingWithoutPayment), b.open(recon.EventWithoutRequest), b.open(recon.HeldEvent)
	b.observe(1, firstAttempt, takenAs(1))
	b.hear(accepted(1))
	b.observe(2, firstAttempt, takenAs(2))

	for _, gone := range [][]reports.Target{posting, unclaimed} {
		equal(t, "its line", b.inspect(string(gone[0].ID)).Line, nil)
		mentions(t, b.refusals(ruling(preparer, recon.Explain, gone)), "not open any more")
		equal(t, "its record", b.inspect(string(gone[0].ID)).Record.Status, recon.StatusCleared)
	}
	b.explain(string(held[0].ID))
	equal(t, "verdicts", b.verdicts(week), "PAY-1:matched PAY-2:missing_posting")
}

func TestABadRulingIsRefusedAndStoresNothing(t *testing.T) {
	t.Parallel()
	b := newBank(t)
	b.unposted(1)
	b.report(week)
	const stored = "SELECT kind FROM payrecon.decision UNION ALL SELECT action FROM payrecon.audit ORDER BY 1"
	before := b.column(stored)
	for want, change := range map[string]func(*reports.Ruling){
		"no such exception":   func(r *reports.Ruling) { r.Targets[0].ID = "X\x00\xff" },
		"needs a reason code": func(r *reports.Ruling) { r.Code = "\x00" },
		"is empty":            func(r *reports.Ruling) { r.Note = " \n" },
		"control character":   func(r *reports.Ruling) { r.Note = "a\x00" },
		"by hand to confirm":  func(r *reports.Ruling) { r.Kind = recon.Confirm },
		"is not a decision":   func(r *reports.Ruling) { r.Kind = "settle" },
		"is not a name":       func(r *reports.Ruling) { r.Kind, r.Owner = recon.Assign, "\xff" },
		"the preparer role":   func(r *reports.Ruling) { r.By.Role = recon.Viewer },
		"needs a name":        func(r *reports.Ruling) { r.By.Name = "" },
		"has changed":         func(r *reports.Ruling) { r.Targets[0].Basis = "" },
	} {
		r := ruling(preparer, recon.Explain, b.open())
		change(&r)
		mentions(t, b.refusals(r), want)
	}
	_, err := b.Reports.Decide(t.Context(), ruling(preparer, recon.Explain, make([]reports.Target, pg.ChunkSize+1)), weekLater)
	mentions(t, err, "decide at most")
	equal(t, "stored", b.column(stored), before)
}
