package web

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"payrecon/jobs/internal/pay"
	"payrecon/recon"
	"payrecon/sql/reports"
)

const ledgerHeading = "post_date,account,amount,type,receipt_id,reference,description\n"

// decide posts a form of an exception's page, as that page gives it now.
func (u *browser) decide(id, kind string, fields ...string) page {
	u.Helper()
	targets := u.get(paymentURL(id)).is(http.StatusOK).values("target")
	return u.post(paymentURL(id), append(fields, "kind", kind, "target", targets[0])...)
}

func (u *browser) explain(id string) page {
	u.Helper()
	return u.decide(id, "explain", "code", "corrected_in_core", "note", "Posted the difference")
}

func TestManyAreDecidedAtOnceAndEachRefusalIsShown(t *testing.T) {
	t.Parallel()
	b := newBank(t).loadWeek().report()
	first, second := b.user("first", recon.Approver), b.user("second", recon.Approver)
	first.explain("PAY-0021").is(http.StatusOK, "awaiting a second person", "Withdraw")
	first.explain("PAY-0022").is(http.StatusOK)
	second.explain("PAY-0023").is(http.StatusOK)
	first.get("/").is(http.StatusOK, "PAY-0023", "Review 1 proposal").lacks("PAY-0021")
	second.get("/exceptions?view=mine").is(http.StatusOK, "PAY-0021", "PAY-0022", "1 to 2 of 2").lacks("PAY-0023")

	form := []string{"kind", "approve", "all", "on"}
	for _, shown := range second.get("/exceptions?view=proposed").values("shown") {
		form = append(form, "shown", shown)
	}
	// What the second person saw of this one is replaced before they approve it.
	first.decide("PAY-0022", "explain", "code", "write_off", "note", "Something else").is(http.StatusOK)
	p := second.post("/exceptions?view=proposed", form...).is(http.StatusUnprocessableEntity, "Approved the proposal for 1 exception. The other 2",
		"look at it again. PAY-0022", "someone else must approve it. PAY-0023")
	if rows, picked := strings.Count(string(p.body), "block refusal"), strings.Count(string(p.body), " checked"); rows != 2 || picked != 1 {
		t.Errorf("%d rows show a refusal and %d are selected, want 2 and only the unchanged one", rows, picked)
	}
	if times := strings.Count(p.text(), "someone else must approve it"); times != 1 {
		t.Errorf("a reason is given %d times", times)
	}
	second.get("/exceptions?view=explained").is(http.StatusOK, "PAY-0021", "by first, approved by second", "1 to 1 of 1")

	second.decide("PAY-0022", "decline").is(http.StatusOK, "Turned down").lacks("awaiting a second person")
	first.decide("PAY-0021", "reopen", "note", "Too soon").is(http.StatusOK, "Reopened 1 exception")
	first.get("/exceptions").is(http.StatusOK, "PAY-0021").lacks("Reopened 1 exception")
}

func TestARefusedFormKeepsWhatWasTyped(t *testing.T) {
	t.Parallel()
	b := newBank(t).loadWeek().report()
	u := b.user("preparer", recon.Preparer)
	target := targetOf(b.exception("PAY-0021"))
	u.post("/exceptions", "kind", "explain", "note", "Typed").is(http.StatusUnprocessableEntity, "Select at least one")
	u.post("/exceptions", "kind", "send", "target", target).is(http.StatusUnprocessableEntity, "Choose what to do")
	p := u.post("/exceptions", "kind", "explain", "note", "Typed", "target", target).is(http.StatusUnprocessableEntity, "needs a reason code")
	if !strings.Contains(string(p.body), `value="Typed"`) || !strings.Contains(string(p.body), `Select PAY-0021" checked`) {
		t.Errorf("the note or the selection is lost: %s", p.body)
	}
	u.post("/exceptions", "kind", "note", "note", strings.Repeat("x", maxFormBytes)).is(http.StatusBadRequest, "over 1 MiB")
}

func TestATieIsProposedBySuggestionOrByName(t *testing.T) {
	t.Parallel()
	b := newBank(t).loadWeek().loadLookalike().report()
	first, second := b.user("first", recon.Preparer), b.user("second", recon.Approver)
	suggested := first.get("/payments?id=PAY-0024").is(http.StatusOK, "The posting of 2026-05-22 with receipt JLOOKALIKE").values("with")[0]
	first.decide("PAY-0024", "tie", "with", suggested).is(http.StatusOK, "Proposed a tie")
	first.decide("JLOOKALIKE", "decline").is(http.StatusOK)
	first.decide("PAY-0024", "tie", "with", "JLOOKALIKE").is(http.StatusOK, "Proposed a tie")
	first.decide("JLOOKALIKE", "decline").is(http.StatusOK)
	first.get("/exceptions").is(http.StatusOK, "Same account and amount as payment PAY-0024")
	first.post("/exceptions", "kind", "tie", "target", targetOf(b.exception("PAY-0024"))).is(http.StatusOK, "Proposed a tie")
	second.decide(suggested, "approve").is(http.StatusOK, "Approved", "Cleared", "Why the approval should be undone")
	second.get("/payments?id=PAY-0024").is(http.StatusOK, "Matched", "two people", "Open the tied posting").lacks("Suggested")
	second.decide(suggested, "reopen", "note", "The wrong posting").is(http.StatusOK, "Posting has no payment")

	first.decide("J78DVPDKHZ", "tie", "with", "PAY-none").is(http.StatusUnprocessableEntity, `Nothing has the id "PAY-none"`)
	first.decide("J78DVPDKHZ", "tie", "with", "PAY-0032").is(http.StatusOK, "awaiting a second person", "PAY-0032")
}

// loadLookalike adds the posting that PAY-0024 lacks, under a receipt that names nothing.
func (b *bank) loadLookalike() *bank {
	_, row, _ := strings.Cut(weekFile("requests.csv"), "PAY-0024,")
	cells := strings.SplitN(row, ",", 3)
	return b.loadLedger(fmt.Sprintf("%s2026-05-22,%s,%s,D,JLOOKALIKE,,Instant payment\n", ledgerHeading, cells[1], cells[0]))
}

func TestTheListIsFilteredSortedPagedAndDownloaded(t *testing.T) {
	t.Parallel()
	ledger := []string{ledgerHeading}
	for n := range 60 {
		ledger = append(ledger, fmt.Sprintf("2026-05-%d,00100200,%d.00,D,JSTRAY%04d,,Instant payment\n", 22+n%2, n+1, n+1))
	}
	b := newBank(t).loadLedger(strings.Join(ledger, "")).report()
	u := b.user("preparer", recon.Preparer)
	u.get("/exceptions?sort=amount").is(http.StatusOK, "1 to 50 of 60", "JSTRAY0011", "Next").lacks("JSTRAY0010", "Previous")
	u.get("/exceptions?sort=amount&page=2").is(http.StatusOK, "51 to 60 of 60", "JSTRAY0010", "Previous").lacks("JSTRAY0011", "Next")
	u.get("/exceptions?page=2147483647&size=200").is(http.StatusOK, "1 to 60 of 60")
	u.get("/exceptions?from=2026-05-23").is(http.StatusOK, "of 30", "JSTRAY0002").lacks("JSTRAY0001")
	u.get("/exceptions?to=2026-05-22").is(http.StatusOK, "of 30", "JSTRAY0001").lacks("JSTRAY0002")
	u.get("/exceptions?type=not_sent&owner=%00%ff").is(http.StatusOK, "No exception in this list fits")
	for _, query := range []string{"from=May", "from=2026-05-23&to=2026-05-22", "view=none", "type=none"} {
		u.get("/exceptions?" + query).is(http.StatusUnprocessableEntity)
	}

	u.decide("jstray0007", "assign", "owner", "preparer").is(http.StatusOK, "Assigned 1 exception")
	u.get("/").is(http.StatusOK, "1 open exception assigned to you", "60 open now", "May 22: 30 open")
	u.get("/exceptions/download?format=csv&owner=preparer").is(http.StatusOK, "JSTRAY0007").lacks("JSTRAY0008")
	if rows := strings.Count(string(u.get("/exceptions/download?format=csv&page=2").body), "\n"); rows != 61 {
		t.Errorf("the download has %d rows, want a heading and every page", rows)
	}
	if !slices.Contains(b.audit(), "preparer|download|exceptions: open, assigned to preparer") {
		t.Error(b.audit())
	}
}

func TestAPaymentIsFoundByAnyIdentifier(t *testing.T) {
	t.Parallel()
	b := newBank(t).loadWeek().report()
	u, e := b.user("viewer", recon.Viewer), b.exception("PAY-0021")
	for _, id := range []string{string(e.ID), " PAY-0021 ", string(e.RequestID), string(e.TrackID), string(e.ReceiptID)} {
		u.get(paymentURL(id)).is(http.StatusOK, "Payment PAY-0021", "Amounts differ", "Request", "Network", "Ledger", "Timeline").lacks("Work on it")
	}
	u.get("/payments?id=PAY-0001").is(http.StatusOK, "Matched", "$2,802.67").lacks("00856589")
	u.get("/payments?id=PAY-none").is(http.StatusNotFound, `Nothing has the id "PAY-none"`)
	for _, target := range b.user("preparer", recon.Preparer).get("/exceptions").values("target") {
		id, _, _ := strings.Cut(target, ":")
		u.get(paymentURL(id)).is(http.StatusOK, "What to do")
	}
}

func TestAnOutcomeRecordedByHandNeedsTwoSignedInPeople(t *testing.T) {
	t.Parallel()
	b := newBank(t).loadWeek().report()
	first, second := b.user("first", recon.Approver), b.user("second", recon.Approver)
	var id recon.BusinessID
	must(b.Reports.Exceptions(t.Context(), reports.ExceptionFilter{Type: recon.OutcomeUnknown, Limit: 1}, b.Clock(), func(e reports.Exception) { id = e.BusinessID }))
	settle := pay.Action{Kind: recon.Settle, Outcome: recon.Failed, By: "Someone Else (service on host)", Reason: "a call"}
	must(b.Pay().Act(t.Context(), settle, must(b.Store.TransfersNamed(t.Context(), []recon.BusinessID{id}))))
	b.report()

	first.get("/exceptions?view=mine").is(http.StatusOK).lacks(string(id))
	first.decide(string(id), "approve").is(http.StatusUnprocessableEntity, "one person must confirm it", "Confirm the outcome")
	first.decide(string(id), "confirm", "note", "Saw the ticket").is(http.StatusOK, "Confirmed the outcome of 1 exception", "Saw the ticket", "by Someone Else", "Withdraw")
	first.decide(string(id), "approve").is(http.StatusUnprocessableEntity, "someone else must approve it")
	second.get("/exceptions?view=mine").is(http.StatusOK, string(id))
	second.decide(string(id), "approve").is(http.StatusOK, "Approved the proposal for 1 exception").lacks("awaiting")
}
