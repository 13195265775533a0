package recon_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"payrecon/recon"
	"payrecon/recon/notice"
	"payrecon/recon/report"
)

const wednesday = "EventTimeDt=2026-06-03T16:00:00"

// back is an inbound payment to PAY-1's account on the next day, with track id back-n and receipt brcpt-n.
func back(n int, changes ...string) recon.Event {
	return event("CrPmt/Acpt", append([]string{
		"OriginalTxnDirection=Inbound", wednesday, "CrAcctId=1111", "DrAcctId=2222", fmt.Sprint("PmtHubTrakId=back-", n), fmt.Sprint("TrnRcptId=brcpt-", n),
	}, changes...)...)
}

func backCredit(amount recon.Cents, receipt recon.ReceiptID, text string) recon.Posting {
	return dated(naming(credit(amount), receipt, text), tuesday+1)
}

// paidThen is PAY-1, accepted and posted, with more facts.
func paidThen(more ...any) given {
	return append(given{sentTransfer(), event("DrPmt/Acpt", "NetworkPrimaryReferenceId=NET-0001"), debit(100_00)}, more...)
}

// inferring records what a report would infer, after the ties that the facts have.
func inferring(j recon.Judge, facts recon.Facts) recon.Facts {
	for _, tie := range j.InferReturns(facts) {
		tie.ID = recon.FactID(len(facts.Ties) + 1)
		facts.Ties = append(slices.Clip(facts.Ties), tie)
	}
	return facts
}

// returnStory gives each item's standing, with "<original:rule" on a return and "=amount" on an original.
func returnStory(j recon.Judge, facts recon.Facts) string {
	var story []string
	for _, it := range j.Rules.Group(facts) {
		v := j.Verdict(it)
		text := string(v.State)
		if v.State == recon.Exception {
			text = string(v.Type)
		}
		if original := it.ReturnOf(); original != nil {
			text += fmt.Sprintf("<%s:%s", original.Payment, original.LinkedBy)
		}
		if returned, _ := it.Returned(); returned != 0 {
			text += "=" + returned.String()
		}
		story = append(story, text)
	}
	return strings.Join(story, " ")
}

func TestReturnsAreLinkedToTheirOriginals(t *testing.T) {
	own, stray := backCredit(100_00, "brcpt-1", ""), backCredit(100_00, "", "RETURN OF trk-1")
	const byEvent, byPosting, inferred = "matched=100.00 matched<PAY-1:event", "matched=100.00 matched<PAY-1:posting", "matched=100.00 matched<PAY-1:inferred"
	const unlinked, unresolved = "matched matched", "unexpected_posting missing_posting"
	for _, c := range []verdictCase{
		{"its event holds the track id", paidThen(back(1, "Memo=return of TRK-1"), own), byEvent},
		{"its event holds the request id", paidThen(back(1, "OrigId=req-1"), own), byEvent},
		{"its event holds the network reference", paidThen(back(1, "OrigId=net-0001"), own), byEvent},
		{"it has the same network reference", paidThen(back(1, "NetworkPrimaryReferenceId=NET-0001"), own), byEvent},
		{"it has the same request id, which both postings hold", given{
			sentTransfer(), acceptedEvent, naming(debit(100_00), "", "req-1"), back(1, "X-Request-ID=req-1"), backCredit(100_00, "", "req-1"),
		}, byEvent},
		{"its posting holds the track id", paidThen(back(1), backCredit(100_00, "brcpt-1", "RTN trk-1")), byPosting},
		{"its posting holds the network reference", paidThen(back(1), backCredit(100_00, "brcpt-1", "RTN NET-0001")), byPosting},
		{"a posting names both", paidThen(back(1), backCredit(100_00, "", "back-1 returns trk-1")), byPosting},
		{"a posting names both, one by the original's receipt", paidThen(back(1, "Memo=trk-1"), backCredit(100_00, "rcpt-1", "back-1")), byEvent},
		{"a posting names the original and quotes the return's receipt", paidThen(back(1), backCredit(100_00, "", "trk-1 brcpt-1")), byPosting},
		{"a correction names both", paidThen(back(1), own, own, dated(naming(debit(100_00), "", "back-1 trk-1"), tuesday+2)), byPosting},
		{"a linked return's credit names only the original, and is late", paidThen(back(1, "Memo=trk-1"), dated(stray, tuesday+6)), byEvent},
		{"in part, twice", paidThen(
			back(1, "Memo=trk-1", "XferAmt=30.00"), backCredit(30_00, "brcpt-1", ""), back(2, "XferAmt=45.00"), backCredit(45_00, "brcpt-2", "trk-1"),
		), "matched=75.00 matched<PAY-1:event matched<PAY-1:posting"},
		{"nothing names the original", paidThen(back(1), own), unlinked},
		{"one posting for the net of both", given{sentTransfer(), acceptedEvent, back(1, "XferAmt=40.00"), backCredit(-60_00, "", "trk-1 back-1")}, unlinked},
		{"another account", paidThen(back(1, "Memo=trk-1", "CrAcctId=3333"), onAccount(own, "3333")), unlinked},
		{"before the original", paidThen(back(1, "Memo=trk-1", "EventTimeDt=2026-06-01T16:00:00"), own), unlinked},
		{"the original was rejected", given{sentTransfer(), rejectedEvent, back(1, "Memo=trk-1"), own}, unlinked},
		{"a placeholder is no reference", given{
			sentTransfer(), event("DrPmt/Acpt", "NetworkPrimaryReferenceId=NOTPROVIDED"), debit(100_00), back(1, "NetworkPrimaryReferenceId=NOTPROVIDED"), own,
		}, unlinked},
		{"a linked return that was never posted", paidThen(back(1, "Memo=trk-1")), "matched=100.00 missing_posting<PAY-1:event"},
		{"more than the original", paidThen(back(1, "Memo=trk-1"), own, back(2, "Memo=trk-1", "XferAmt=20.00"), backCredit(20_00, "brcpt-2", "")),
			"excess_return=120.00 matched<PAY-1:event matched<PAY-1:event"},

		{"inferred", paidThen(back(1), stray), inferred},
		{"inferred on the due day", paidThen(back(1), dated(stray, tuesday+2)), inferred},
		{"inferred beside a reversed duplicate", paidThen(debit(100_00), credit(100_00), back(1), stray), inferred},
		{"inferred in two parts", paidThen(back(1, "XferAmt=30.00"), backCredit(30_00, "", "trk-1"), back(2, "XferAmt=70.00"), backCredit(70_00, "", "trk-1")),
			"matched=100.00 matched<PAY-1:inferred matched<PAY-1:inferred"},
		{"inferred of a payment that was debited with another", given{
			sentTransfer(), acceptedEvent, transferNo(2, posted, takenAs("trk-2")), event("DrPmt/Acpt", "PmtHubTrakId=trk-2", "TrnRcptId=rcpt-2"),
			naming(debit(200_00), "", "PAYROLL trk-1 trk-2"), back(1), stray,
		}, "matched=100.00 matched matched<PAY-1:inferred"},
		{"linked to a payment that was debited with another", given{
			sentTransfer(), acceptedEvent, transferNo(2, posted, takenAs("trk-2")), event("DrPmt/Acpt", "PmtHubTrakId=trk-2", "TrnRcptId=rcpt-2"),
			naming(debit(200_00), "", "PAYROLL trk-1 trk-2"), back(1, "Memo=trk-1"), stray,
		}, "matched=100.00 matched matched<PAY-1:event"},
		{"a credit after the due day", paidThen(back(1), dated(stray, tuesday+3)), unresolved},
		{"a credit before the payment", paidThen(back(1), dated(stray, tuesday)), unresolved},
		{"a payment of another amount", paidThen(back(1, "XferAmt=99.00"), stray), unresolved},
		{"a payment to another account", paidThen(back(1, "CrAcctId=3333"), stray), unresolved},
		{"two payments fit", paidThen(back(1), back(2), stray), unresolved + " missing_posting"},
		{"the payment has its posting", paidThen(back(1), own, stray), "unexpected_posting matched"},
		{"the original is wrong without it", given{sentTransfer(), acceptedEvent, debit(90_00), back(1), stray}, unresolved},
		{"the credit corrects a duplicate", paidThen(debit(100_00), back(1), stray), "matched missing_posting"},
		{"the credits of two originals fit", paidThen(
			transferNo(2, posted, takenAs("trk-2")), event("DrPmt/Acpt", "PmtHubTrakId=trk-2", "TrnRcptId=rcpt-2"), naming(debit(100_00), "rcpt-2", ""),
			back(1), stray, backCredit(100_00, "", "trk-2"),
		), "unexpected_posting " + unresolved},
	} {
		t.Run(c.name, func(t *testing.T) {
			j := weekLater()
			facts := inferring(j, c.facts.facts())
			equal(t, "story", returnStory(j, facts), c.want)
			equal(t, "left to infer", j.InferReturns(facts), nil)
			equal(t, "balanced", reportOn(j, recon.Range{tuesday - 1, tuesday + 6}, facts).Balanced(), true)

			// A store loads only what is linked.
			var apart []string
			for _, set := range linkedSets(c.facts) {
				apart = append(apart, strings.Fields(returnStory(j, given(set).facts()))...)
			}
			equal(t, "apart", slices.Sorted(slices.Values(apart)), slices.Sorted(slices.Values(strings.Fields(returnStory(j, c.facts.facts())))))
		})
	}
}

func TestAnOriginalWaitsUntilTheLedgerCanShowItsReturn(t *testing.T) {
	early := weekLater()
	early.Covered = coveredDays(tuesday-30, tuesday+1)
	facts := inferring(early, paidThen(back(1), backCredit(100_00, "", "trk-1")).facts())
	equal(t, "before the due day is in", returnStory(early, facts), "waiting waiting")
	v := early.Verdict(early.Rules.Group(facts)[0])
	equal(t, "reason", v.Reason, "A credit names it, and may be the posting of its return, payment back-1. Awaiting a report with the ledger through 2026-06-04.")
	equal(t, "corrections", v.Corrections(), nil)
	equal(t, "the return is late", early.Verdict(early.Rules.Group(facts)[1]).Late, false)

	facts = inferring(weekLater(), facts)
	equal(t, "once it is", returnStory(weekLater(), facts), "matched=100.00 matched<PAY-1:inferred")
	equal(t, "when it is retracted", returnStory(early, inferring(early, facts)), "waiting waiting")
}

func TestAnInferenceGivesWayToLaterFacts(t *testing.T) {
	j, first := weekLater(), paidThen(back(1), backCredit(100_00, "", "trk-1"))
	then := func(more ...any) recon.Facts {
		facts := slices.Concat(first, more).facts()
		facts.Ties = inferring(j, first.facts()).Ties
		return facts
	}
	equal(t, "its own posting", returnStory(j, then(backCredit(100_00, "brcpt-1", ""))), "unexpected_posting matched")
	equal(t, "a second debit", returnStory(j, then(debit(100_00))), "matched missing_posting")
	equal(t, "a rival", returnStory(j, inferring(j, then(back(2)))), "unexpected_posting missing_posting missing_posting")
}

func TestNobodyIsToldToPostWhatMayBeAReturnsCredit(t *testing.T) {
	j := weekLater()
	for name, facts := range map[string]given{
		"two payments fit":       paidThen(back(1), back(2), backCredit(100_00, "", "trk-1")),
		"late":                   paidThen(back(1), dated(backCredit(100_00, "", "trk-1"), tuesday+6)),
		"linked, for less money": paidThen(back(1, "Memo=trk-1"), backCredit(90_00, "", "trk-1")),
	} {
		for _, it := range j.Rules.Group(inferring(j, facts.facts())) {
			v := j.Verdict(it)
			other := map[bool]string{true: "payment back-", false: "payment PAY-1"}[it.Transfer != nil]
			if step := j.Line(&v).NextStep(); v.State != recon.Exception || len(v.Corrections()) > 0 || !strings.Contains(step, other) {
				t.Errorf("%s: %s is %s, with %v to post: %s", name, it.Label(), v.State, v.Corrections(), step)
			}
		}
	}
}

func TestAnExcessClearsWhenItIsSentBack(t *testing.T) {
	j := weekLater()
	j.Rules.Match.OtherChannels = true
	facts := paidThen(back(1, "Memo=trk-1", "XferAmt=120.00"), backCredit(120_00, "brcpt-1", ""))
	equal(t, "at risk", reportOn(j, recon.Range{tuesday, tuesday + 6}, facts.facts()).Summary.AtRisk, 20_00)
	facts = append(facts,
		event("DrPmt/Acpt", "EventTimeDt=2026-06-04T16:00:00", "PmtHubTrakId=trk-9", "TrnRcptId=rcpt-9", "XferAmt=20.00", "Memo=back-1"),
		dated(naming(debit(20_00), "rcpt-9", ""), tuesday+2))
	equal(t, "story", returnStory(j, facts.facts()), "matched=120.00 matched<PAY-1:event=20.00 matched<back-1:event")
}

func TestAReturnSentByAnotherChannelNamesItsOriginal(t *testing.T) {
	facts := given{back(1), backCredit(100_00, "brcpt-1", ""), event("DrPmt/Acpt", "EventTimeDt=2026-06-04T16:00:00", "Memo=back-1"), dated(debit(100_00), tuesday+2)}
	listed := reportOn(weekLater(), recon.Range{tuesday, tuesday + 6}, facts.facts()).Listed
	line := listed[report.SectionExceptions][0]
	equal(t, "exception", []string{string(line.Type), line.Reason}, []string{
		"event_without_request",
		"The network shows an outbound payment of $100.00 that nobody requested here. It seems to return payment back-1, $100.00 of 2026-06-03 (linked by its event).",
	})
	equal(t, "returns listed", len(listed[report.SectionReturns]), 1)
}

func TestAWordThatManyEventsHoldLinksNoReturn(t *testing.T) {
	for datum, most := range map[string]int{"Memo=trk-1": 100, "NetworkPrimaryReferenceId=NET-0001": 19} {
		for n, want := range map[int]int{most: most, most + 1: 0} {
			facts := paidThen()
			for i := range n {
				facts = append(facts, back(i+1, datum))
			}
			equal(t, fmt.Sprint(n, " with ", datum), len(facts.item().Returns()), want)
		}
	}
}

func TestTwoPeopleLinkAReturnAndOnlyThenIsUpstreamTold(t *testing.T) {
	j := weekLater()
	preparer, approver := recon.Person{"web:preparer", recon.Preparer}, recon.Person{"web:approver", recon.Approver}
	facts := inferring(j, paidThen(back(1), backCredit(100_00, "", "trk-1")).facts())
	var told notice.Told
	news := func() (types []notice.Type) {
		var notices []notice.Notice
		notices, told = notice.OfTransfer(j.Rules.Institution, j.Rules.Group(facts)[0], told)
		for _, n := range notices {
			types = append(types, n.Type)
		}
		return types
	}
	// The decision is recorded even if it is refused, as a row that someone put in the database would be.
	decide := func(by recon.Person, kind recon.DecisionKind) recon.Refusal {
		items := j.Rules.Group(facts)
		d := recon.Decision{ID: recon.FactID(len(facts.Decisions) + 1), Item: items[1].Key, Payment: items[0].Key, Kind: kind, Actor: by.Name, Note: "seen", At: noon.Add(72 * time.Hour)}
		facts.Decisions = append(facts.Decisions, d)
		return items[1].ForbidsLink(items[0], d, by)
	}
	equal(t, "inferred", news(), []notice.Type{"transfer.accepted"})
	equal(t, "nothing proposed", decide(approver, recon.ApproveLink), "nothing has been proposed for it")
	equal(t, "a viewer", decide(recon.Person{"web:viewer", recon.Viewer}, recon.DeclineLink), "this needs the preparer role")
	equal(t, "proposed", decide(approver, recon.ProposeLink), "")
	equal(t, "by the same person", decide(approver, recon.ApproveLink), "you proposed it, so someone else must approve it")
	equal(t, "with one person", news(), nil)
	equal(t, "withdrawn", decide(approver, recon.DeclineLink), "")
	equal(t, "proposed again", decide(preparer, recon.ProposeLink), "")
	equal(t, "approved", decide(approver, recon.ApproveLink), "")
	equal(t, "story", returnStory(j, facts), "matched=100.00 matched<PAY-1:two people")
	equal(t, "confirmed", news(), []notice.Type{"transfer.returned"})
	equal(t, "once", news(), nil)
	equal(t, "undone", decide(preparer, recon.Unlink), "")
	equal(t, "corrected", news(), []notice.Type{"transfer.return_withdrawn"})

	items := j.Rules.Group(facts)
	equal(t, "the wrong way round", items[0].ForbidsLink(items[1], recon.Decision{Kind: recon.ProposeLink, Note: "seen"}, preparer),
		"a return comes after its original: link the two from the later payment")
}

// drawReturns is two payments out and some back, with postings that name any of them.
func drawReturns(t *rapid.T) given {
	facts := paidThen(transferNo(2, posted, takenAs("trk-2")), event("DrPmt/Acpt", "PmtHubTrakId=trk-2", "TrnRcptId=rcpt-2"))
	names := []string{"", "trk-1", "trk-2", "NET-0001", "req-1", "back-1", "back-2", "brcpt-1", "rcpt-1"}
	for n := range upTo(t, 3) {
		facts = append(facts, back(n+1, "Memo="+oneOf(t, "", "", "trk-1", "NET-0001", "trk-1 trk-2"), "XferAmt="+oneOf(t, "100.00", "40.00"),
			"EventTimeDt="+oneOf(t, "2026-06-02T15:00:00", "2026-06-03T16:00:00")))
	}
	for range upTo(t, 4) {
		p := backCredit(oneOf[recon.Cents](t, 100_00, 100_00, 40_00, -100_00), oneOf[recon.ReceiptID](t, "", "", "rcpt-2", "brcpt-1"), oneOf(t, names...)+" "+oneOf(t, "", "", "back-1"))
		facts = append(facts, dated(p, tuesday+recon.Date(upTo(t, 3))))
	}
	return facts
}

func TestReturnsLoseNoPostingAndDependOnNoOrder(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		j, all := weekLater(), drawReturns(t)
		facts := inferring(j, all.facts())
		sorted := func(facts recon.Facts) []string {
			return slices.Sorted(slices.Values(strings.Fields(returnStory(j, facts))))
		}
		sameInWorld(t, "left to infer", len(j.InferReturns(facts)), 0)
		sameInWorld(t, "balanced", reportOn(j, recon.Range{tuesday - 1, tuesday + 6}, facts).Balanced(), true)

		// A report after each fact, in another order, comes to the same.
		var stepwise recon.Facts
		order := rapid.Permutation([]any(all)).Draw(t, "order")
		for n := range order {
			ties := stepwise.Ties
			stepwise = given(order[:n+1]).facts()
			stepwise.Ties = ties
			stepwise = inferring(j, stepwise)
		}
		sameInWorld(t, "stepwise", sorted(stepwise), sorted(facts))
	})
}
