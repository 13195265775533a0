package web

import (
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"payrecon/exporters"
	"payrecon/jobs/internal/ingest"
	"payrecon/jobs/internal/publish"
	"payrecon/recon"
	"payrecon/sql/store"
)

func (w work) Desk() Desk { return w.Publish() }

// roundings are three postings with no payment, of which a cap of $1.00 a month has room for two.
const roundings = ledgerHeading + `2026-05-22,70002222,0.40,credit,ROUND-1,,ROUNDING
2026-05-26,70002222,0.45,credit,ROUND-2,,ROUNDING
2026-05-27,70002222,0.30,credit,ROUND-3,,ROUNDING
`

// strayCredit names only the original, and fits returnOfFirst.
const strayCredit = ledgerHeading + "2026-05-26,00856589,40.00,credit,,,RETURN OF 20260522TTN6Z482637352\n"

func (b *bank) loadReturn() *bank {
	must(b.Ingest().ImportEvents(b.Context(), b.input("back.xml", returnOfFirst), ingest.ImportOptions{}))
	return b.loadLedger(strayCredit)
}

func (u *browser) proposeRule(name string, changes ...string) page {
	u.Helper()
	terms := map[string]string{"name": name, "note": "The core rounds", "text": "rounding", "item_cap": "$0.50", "month_cap": "1", "expires": "2026-12-31"}
	for i := 0; i < len(changes); i += 2 {
		terms[changes[i]] = changes[i+1]
	}
	var fields []string
	for field, value := range terms {
		fields = append(fields, field, value)
	}
	return u.submit(u.get("/rules"), "Propose the rule", fields...)
}

func (b *bank) logged(entry string) {
	b.Helper()
	if log := b.audit(); !slices.Contains(log, entry) {
		b.Errorf("the audit log lacks %q: %q", entry, log)
	}
}

// link is the address of the first link with a text.
func (p page) link(text string) string {
	p.t.Helper()
	match := regexp.MustCompile(`href="([^"]*)"[^>]*>` + regexp.QuoteMeta(text) + `<`).FindSubmatch(p.body)
	if match == nil {
		p.t.Fatalf("%s has no link %q: %s", p.url, text, p.text())
	}
	return strings.NewReplacer("&amp;", "&", "&#43;", "+").Replace(string(match[1]))
}

func TestTwoPeoplePutAStandingRuleInForceAndOneEndsIt(t *testing.T) {
	t.Parallel()
	b := newBank(t).loadWeek().loadLedger(roundings).report()
	first, second, preparer := b.user("first", recon.Approver), b.user("second", recon.Approver), b.user("preparer", recon.Preparer)
	for want, changes := range map[string][]string{
		"each item is not an amount":  {"item_cap", "0,50"},
		"at least that for each item": {"month_cap", "0.10"},
		"The condition is empty":      {"text", ""},
		"no standing rule may":        {"type", "balance_difference"},
		"The expiry is not a date":    {"expires", "soon"},
	} {
		if p := first.proposeRule("Cents & <more>", changes...).is(http.StatusUnprocessableEntity, want); !strings.Contains(string(p.body), `value="The core rounds"`) {
			t.Errorf("%s: the note is lost", want)
		}
	}
	const name = "Cents & <more>"
	first.proposeRule(name, "account", "70002222").is(http.StatusOK, "would explain the 2 exceptions", "ROUND-1", "ROUND-2", "May 2026 2 $0.85 $0.15", "****2222").
		lacks("ROUND-3", "70002222", "Approve")
	if b.exception(string(b.stray("ROUND-1"))).Status != recon.StatusOpen {
		t.Error("a rule that is only proposed explains")
	}
	first.get("/").lacks("Standing rule")
	first.post(ruleURL(name), "kind", "approve").is(http.StatusUnprocessableEntity, "someone else must approve")
	preparer.get(ruleURL(name)).is(http.StatusOK).lacks("Decline")
	preparer.post(ruleURL(name), "kind", "decline", "note", "No").is(http.StatusUnprocessableEntity, "needs the approver role")

	stale := first.get(ruleURL(name))
	second.submit(second.get(second.get("/").link("Standing rule: Cents &amp; &lt;more&gt;")), "Approve").is(http.StatusOK, "In force", "What it explains", "ROUND-2")
	first.submit(stale, "Withdraw", "note", "Second thoughts").is(http.StatusUnprocessableEntity, "has approved it since", "In force")
	preparer.get("/rules").is(http.StatusOK, "$0.50 $1.00 2 $0.85")
	preparer.submit(preparer.get(ruleURL(name)), "End the rule", "from", "2026-05-26", "note", "Mended").is(http.StatusOK, "Ended", "ROUND-1").lacks("ROUND-2")

	first.proposeRule("Another")
	second.submit(second.get(ruleURL("Another")), "Decline").is(http.StatusUnprocessableEntity, "The note is empty")
	second.submit(second.get(ruleURL("Another")), "Decline", "note", "Too wide").is(http.StatusOK, "Declined").lacks("End the rule")
	second.get(second.get("/audit?action=decline+rule").is(http.StatusOK, "Too wide").link("standing rule Another")).is(http.StatusOK, "Declined")
	second.get("/").is(http.StatusOK, "Nothing awaits you")
	second.get(ruleURL("none")).is(http.StatusNotFound)
}

func (b *bank) stray(receipt string) recon.ExceptionID {
	return must(b.Reports.InspectAny(b.Context(), receipt, b.Clock()))[0].Line.ID
}

func TestAnInferredLinkAwaitsTwoPeople(t *testing.T) {
	t.Parallel()
	b := newBank(t).loadWeek().loadReturn().report()
	first, second, viewer := b.user("first", recon.Approver), b.user("second", recon.Approver), b.user("viewer", recon.Viewer)
	viewer.get("/returns").is(http.StatusOK, "Does back:1 return PAY-0001? Inferred", "come to $40.00 of $2,802.67", "****6589").lacks("Confirm the link", "00856589")
	second.get("/").is(http.StatusOK, "Nothing awaits you")
	confirm := func() page { return first.submit(first.get("/returns"), "Confirm the link", "note", "Their letter") }
	confirm().is(http.StatusOK, "Proposed", "Their letter", "09:00 EDT", "come to $40.00", "Withdraw the link").lacks("Approve the link")
	second.submit(second.get("/returns"), "Decline the link").is(http.StatusOK, "Inferred")
	confirm()
	first.get("/").lacks("as a return of")
	second.get("/").is(http.StatusOK, "Link back:1 as a return of PAY-0001")
	second.submit(second.get("/returns"), "Approve the link").is(http.StatusOK, "No link awaits anyone")
	if got := must(b.Reports.Inspect(t.Context(), "back:1", b.Clock()))[0].Returns.ReturnOf; got.LinkedBy != recon.ReturnByPeople {
		t.Errorf("the link is %s", got)
	}
}

func TestARejectedLinkOpensBothPaymentsAndIsNotInferredAgain(t *testing.T) {
	t.Parallel()
	b := newBank(t).loadWeek().loadReturn().report()
	first, second := b.user("first", recon.Preparer), b.user("second", recon.Approver)
	first.get(paymentURL("back:1")).is(http.StatusOK, "Reject the link")
	first.submit(first.get("/returns"), "Reject the link").is(http.StatusUnprocessableEntity, "The note is empty")
	first.submit(first.get("/returns"), "Reject the link", "note", "Another invoice").is(http.StatusOK, "No link awaits anyone")
	first.get("/reports/1").is(http.StatusOK, "out of date")
	for range 2 {
		first.get("/exceptions").is(http.StatusOK, "back:1", "PAY-0001")
		first.get(paymentURL("back:1")).is(http.StatusOK, "was rejected").lacks("It returns payment")
		first.get(paymentURL("PAY-0001")).is(http.StatusOK, "was rejected").lacks("Returned by")
		first.get("/corrections").is(http.StatusOK).lacks("back:1")
		b.report()
	}
	first.submit(first.get(paymentURL("back:1")), "Propose the link", "with", "PAY-0001", "note", "It was, after all").is(http.StatusOK)
	second.submit(second.get("/returns"), "Approve the link").is(http.StatusOK)
	first.get("/exceptions").is(http.StatusOK).lacks("back:1", "PAY-0001")
}

func TestAProposedLinkCountsItsReturnOnce(t *testing.T) {
	t.Parallel()
	b := newBank(t).loadWeek()
	must(b.Ingest().ImportEvents(t.Context(), b.input("back.xml", strings.Replace(returnOfFirst, "back:1", "TRACK-BACK-1", 1)), ingest.ImportOptions{}))
	u := b.user("first", recon.Preparer)
	u.submit(u.get(paymentURL("TRACK-BACK-1")), "Propose the link", "with", "PAY-0001", "note", "Their letter").is(http.StatusOK)
	u.get("/returns").is(http.StatusOK, "Proposed", "come to $40.00").lacks("A credit names")
	b.loadLedger(ledgerHeading + "2026-05-26,00856589,40.00,credit,,TRACK-BACK-1,RETURN OF 20260522TTN6Z482637352\n")
	u.get(paymentURL("PAY-0001")).is(http.StatusOK, "linked by its posting")
	u.get("/returns").is(http.StatusOK, "Proposed", "come to $40.00")
}

func TestTheDesksPagesSayWhenTheyAreEmpty(t *testing.T) {
	t.Parallel()
	u := newBank(t).user("viewer", recon.Viewer)
	for path, want := range map[string]string{
		"/rules": "A preparer can propose one", "/returns": "No link awaits", "/imports?kind=statement": "A preparer can upload",
		"/balances": "once a report has been issued", "/corrections": "No ledger is loaded", "/corrections?view=unchecked": "No correction awaits",
	} {
		u.get(path).is(http.StatusOK, want)
	}
}

func TestTwoPeopleWithdrawAnImport(t *testing.T) {
	t.Parallel()
	b := newBank(t).loadWeek()
	must(b.Ingest().ImportLedger(t.Context(), b.input("wrong.csv", roundings), ingest.LedgerOptions{}))
	must(b.Ingest().ImportBalances(t.Context(), b.input("books.csv", "date,rail,closing_balance\n2026-05-22,RTP,10.00\n"), ingest.ImportOptions{}))
	b.report()
	first, second, preparer := b.user("first", recon.Approver), b.user("second", recon.Approver), b.user("preparer", recon.Preparer)
	here := first.get("/imports").is(http.StatusOK, "ledger.csv").lacks("books.csv").link("wrong.csv")
	propose := func(at, note string) page { return first.submit(first.get(at), "Propose to withdraw it", "note", note) }
	propose(here, " ").is(http.StatusUnprocessableEntity, "The note is empty")
	before := preparer.get(here)
	propose(here, "A test file").is(http.StatusOK, "Withdrawal proposed").lacks("Approve")
	preparer.submit(before, "Propose to withdraw it", "note", "Mine").is(http.StatusUnprocessableEntity, "First has proposed that already")
	stale := second.get(here)
	for u, why := range map[*browser]string{first: "someone else must approve", preparer: "needs the approver role"} {
		u.post(here, "kind", "approve", "basis", stale.values("basis")[0]).is(http.StatusUnprocessableEntity, why)
	}
	first.submit(first.get(here), "Keep the import").is(http.StatusOK, "Stands")
	propose(here, "Another bank's")
	second.submit(stale, "Approve, and withdraw it").is(http.StatusUnprocessableEntity, "changed since you saw it")
	second.get("/reports/1").lacks("out of date")

	second.submit(second.get(second.get("/").link("Withdraw wrong.csv")), "Approve, and withdraw it").is(http.StatusOK, "Withdrawn", "Another bank's (proposed by first)")
	second.get("/reports/1").is(http.StatusOK, "out of date")
	b.report()
	second.get("/exceptions").is(http.StatusOK, "PAY-0021").lacks("ROUND-1")
	first.post(here, "kind", "withdraw", "note", "Again").is(http.StatusUnprocessableEntity, "withdrawn already")

	books := first.get("/imports?kind=balances").link("books.csv")
	propose(books, "Last year's")
	second.submit(second.get(books), "Approve, and withdraw it").is(http.StatusOK, "Withdrawn")
	if left := must(b.Store.BookBalances(t.Context(), recon.Range{})); len(left) != 0 {
		t.Errorf("the books still have %v", left)
	}

	// A command that retracts it first leaves nothing to approve.
	ledger := must(b.Store.LedgerImports(t.Context()))[0]
	propose(importURL(ledger), "Wrong too")
	must(b.Store.Retract(t.Context(), ledger.Number, "operator", "Wrong", b.Clock()))
	second.get("/").is(http.StatusOK, "Nothing awaits you")
	// No other kind of import can be withdrawn.
	history := must(b.Store.Imports(t.Context(), store.HistoryFile))[0].Number
	for _, kind := range []string{"history", "ledger"} {
		first.post(fmt.Sprintf("/imports?kind=%s&id=%d", kind, history), "kind", "withdraw", "note", "No").is(http.StatusNotFound, "no such")
	}
	if log := strings.Join(b.audit(), "\n"); strings.Count(log, "propose withdrawal") != 4 || strings.Count(log, "second|retract") != 2 {
		t.Errorf("the audit log is:\n%s", log)
	}
}

func TestCorrectionsGoFromACheckToAnExport(t *testing.T) {
	t.Parallel()
	b := newBank(t).loadWeek().loadLedger(roundings).report()
	approver, viewer := b.user("approver", recon.Approver), b.user("viewer", recon.Viewer)
	viewer.get("/corrections").is(http.StatusOK, "An approver exports them").lacks("ROUND-1", "Export as CSV")
	unchecked := viewer.get("/corrections?view=unchecked").is(http.StatusOK, "Look for its payment in PayCenter", "****2222").lacks("70002222")
	approver.submit(approver.get(unchecked.link("ROUND-1")), "Record the check", "note", "None there").is(http.StatusOK)
	viewer.get("/corrections?view=unchecked").lacks("ROUND-1")
	viewer.get("/corrections").is(http.StatusOK, "ROUND-1 Debit ****2222 $0.40").lacks("70002222")
	viewer.get("/corrections?view=exports").is(http.StatusOK, "Nothing has been exported")

	approver.submit(approver.get("/corrections"), "Export as CSV").is(http.StatusOK, "to_post,debit,70002222,0.40,ROUND-1")
	viewer.get("/corrections").is(http.StatusOK, "To export (0)", "no new entry")
	export := viewer.get("/corrections?view=exported").is(http.StatusOK, "ROUND-1 Debit ****2222").lacks("70002222").link("Export 1")
	viewer.get(export).is(http.StatusOK, "Export 1, by approver, 2026-05-28 09:00 EDT", "ROUND-1 Debit ****2222 $0.40").lacks("70002222")
	b.loadLedger(ledgerHeading + "2026-05-27,70002222,0.40,debit,,ROUND-1,Correction\n")
	viewer.get("/corrections?view=exported").is(http.StatusOK).lacks("ROUND-1")
	viewer.get("/corrections?view=exports&export=2").is(http.StatusNotFound)
}

// unevenBank has a payment in transit on the 12th, a journal entry on the 13th, and no files for the 14th.
func unevenBank(t *testing.T) *rtpBank {
	b := newRTPBank(t, nil)
	b.pay("EARLY", 11, 100_00, 11)
	b.pay("LATE", 12, 250_00, 13)
	b.days[13].booked += 7_00
	must(b.loadThrough(13).Publish().Report(t.Context(), publish.Request{Days: between(9, 14), Format: exporters.XLSX}))
	return b
}

func TestBalancesGiveEachDaysProofOrWhyItHasNone(t *testing.T) {
	t.Parallel()
	b := unevenBank(t)
	u := b.user("viewer", recon.Viewer)
	month := u.get("/balances").is(http.StatusOK, "Balances, May 2026",
		"2026-05-12 $20,350.00 $20,100.00 $250.00 $0.00 Proved", "2026-05-13 $20,350.00 $20,357.00 $0.00 -$7.00 Differs",
		"2026-05-14 No record of the network's is loaded. No proof", "2026-05-15 to 2026-05-27 No report has been issued yet", "2026-05-09 to 2026-05-10 The core does not post").lacks("Earlier", "Later")
	u.get(month.link("2026-05-12")).is(http.StatusOK, "TRACK-LATE", "Settled by the network, not yet in the books", "$250.00").lacks("TRACK-EARLY")
	must(b.Ingest().ImportBalances(t.Context(), b.input("again.csv", "date,rail,closing_balance\n2026-05-12,RTP,1.00\n"), ingest.ImportOptions{}))
	u.get(month.link("2026-05-12")).is(http.StatusOK, "Out of date").lacks("Proved")
	u.get("/balances?month=2026-03").is(http.StatusOK, "No report gives a day of this month")
	for _, query := range []string{"month=May", "date=2026-05-12&rail=ACH", "date=tomorrow"} {
		u.get("/balances?" + query).is(http.StatusNotFound)
	}
}

func TestTheAuditLogIsFilteredAndPaged(t *testing.T) {
	t.Parallel()
	b := newBank(t)
	u := b.user("viewer", recon.Viewer)
	for i := range entriesPerPage + 5 {
		at := may(20 + i%2).Start(zone)
		b.check(b.DB.Log(t.Context(), recon.ManualAction{At: at, Actor: recon.Actor(fmt.Sprint("Clerk", i%3)), Action: "note", Subject: fmt.Sprintf("thing <%d>", i), Reason: "=100%"}))
	}
	newest := u.get("/audit?action=note").is(http.StatusOK, "thing <104>", "thing <5>").lacks("thing <4>", "Newest")
	u.get(newest.link("Older")).is(http.StatusOK, "thing <4>", "thing <0>", "Newest").lacks("thing <5>", "Older", "operator")
	u.get("/audit?who=CLERK1&from=2026-05-21&text=THING+<1").is(http.StatusOK, "thing <1>", "thing <13>").lacks("thing <10>", "thing <11>", "thing <7>")
	u.get("/audit?to=2026-05-20").is(http.StatusOK, "thing <104>").lacks("thing <103>")
	u.get("/audit?text=_%25").is(http.StatusOK, "No entry fits")
	u.get("/audit?who=viewer").is(http.StatusOK, "No entry fits")
	u.get("/audit?who=viewer&action=all").is(http.StatusOK, "with a password")
	u.get("/audit?from=2026-05-22&to=2026-05-21").is(http.StatusUnprocessableEntity, "swap them", "Apply")
	if file := u.get(newest.link("Download this list")).is(http.StatusOK); strings.Count(string(file.body), ",'=100%\n") != entriesPerPage+5 {
		t.Errorf("the file is:\n%s", file.body)
	}
	b.logged("viewer|download|audit log")
	openBank(t, b.database, "011000015").user("theirs", recon.Viewer).get("/audit?action=all").is(http.StatusOK, "theirs").lacks("thing <", "Note")
}
