package web

import (
	"bytes"
	"encoding/csv"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
	"github.com/xuri/excelize/v2"

	"payrecon/jobs/internal/ingest"
	"payrecon/recon"
)

// loadShortPosting adds a posting that names nothing, and is $36.96 short of what PAY-0024 lacks.
func (b *bank) loadShortPosting() *bank {
	return b.loadLedger(ledgerHeading + "2026-05-22,00992339,2500.00,D,JSHORT,,Instant payment\n")
}

// loadHeldEvent repeats the event of PAY-0001, which matches, with an amount that cannot be read.
func (b *bank) loadHeldEvent() *bank {
	events := strings.NewReplacer(">2802.67<", ">lots<", ">f1fd42a2-", ">00000002-").Replace(weekFile("events.xml"))
	must(b.Ingest().ImportEvents(b.Context(), b.input("again.xml", events), ingest.ImportOptions{}))
	return b
}

func TestTheRequestCardGivesEachPartyItsOwnAccount(t *testing.T) {
	t.Parallel()
	b := newBank(t)
	must(b.Ingest().ImportTransfers(t.Context(), b.input("new.csv",
		"business_id,amount,debtor_name,debtor_account,debtor_account_type,creditor_name,creditor_account,creditor_routing,originator_type\n"+
			"PAY-1,5.00,Example Co,10001111,checking,Sample LLC,20002222,011000015,business\n"), ingest.TransfersOptions{}))
	b.user("viewer", recon.Viewer).get(paymentURL("PAY-1")).
		is(http.StatusOK, "PayerExample CoPayer's account****1111PayeeSample LLCPayee's account****2222").lacks("10001111", "20002222")
}

func TestATieIsAnsweredFromAPaymentThatWasNeverAnException(t *testing.T) {
	t.Parallel()
	b := newBank(t).loadWeek().loadShortPosting().report()
	first, second := b.user("first", recon.Preparer), b.user("second", recon.Approver)
	first.decide("JSHORT", "tie", "with", "PAY-0001").is(http.StatusOK, "The payment lacks no posting")
	p := second.get(paymentURL("PAY-0001")).is(http.StatusOK, "Tie proposed", "What would remain").lacks("Matched")
	second.submit(p, "Decline").is(http.StatusOK, "Turned down", "Matched").lacks("awaiting")
}

func TestTheListHasATieOnBothRowsAndAsOneProposal(t *testing.T) {
	t.Parallel()
	b := newBank(t).loadWeek().loadShortPosting().report()
	first, second := b.user("first", recon.Preparer), b.user("second", recon.Approver)
	first.decide("JSHORT", "tie", "with", "PAY-0024").is(http.StatusOK)
	first.get("/exceptions?view=proposed").is(http.StatusOK, "1 to 2 of 2", "to payment PAY-0024 (the amount differs by $36.96", "with receipt JSHORT (the amount differs")
	for _, id := range []string{"JSHORT", "PAY-0024"} {
		first.post("/exceptions", "kind", "explain", "code", "other", "note", "Instead", "target", targetOf(*must(b.Reports.InspectAny(t.Context(), id, b.Clock()))[0].Record)).
			is(http.StatusUnprocessableEntity, "withdraw that first")
	}
	second.get("/").is(http.StatusOK, "Review 1 proposal")
	second.get("/exceptions?view=mine").is(http.StatusOK, "1 to 1 of 1")
	second.post("/exceptions", "kind", "approve", "target", targetOf(b.exception("PAY-0024"))).is(http.StatusOK, "Approved").lacks("JSHORT")
}

func TestNoCorrectionIsExportedWhileATieIsProposed(t *testing.T) {
	t.Parallel()
	b := newBank(t).loadWeek().loadShortPosting().report()
	u := b.user("approver", recon.Approver)
	for _, id := range []string{"PAY-0024", "JSHORT"} {
		u.decide(id, "check", "note", "Looked").is(http.StatusOK)
	}
	u.decide("JSHORT", "tie", "with", "PAY-0024").is(http.StatusOK)
	u.post("/corrections?format=csv").is(http.StatusOK, "to_post").lacks("2536.96", "2500.00")
	u.decide("PAY-0024", "decline").is(http.StatusOK)
	u.post("/corrections?format=csv").is(http.StatusOK, "2536.96", "2500.00")
}

func TestADownloadGivesEachStatusAndNoAdviceOnWhatIsResolved(t *testing.T) {
	t.Parallel()
	b := newBank(t).loadWeek().loadLookalike().report()
	first, second := b.user("first", recon.Preparer), b.user("second", recon.Approver)
	first.decide("PAY-0024", "tie", "with", "JLOOKALIKE").is(http.StatusOK)
	first.decide("PAY-0021", "explain", "code", "write_off", "note", "Too small").is(http.StatusOK)
	second.decide("PAY-0024", "approve").is(http.StatusOK)
	second.decide("PAY-0021", "approve").is(http.StatusOK)

	workbook := must(excelize.OpenReader(bytes.NewReader(first.get("/exceptions/download?view=all").body)))
	defer workbook.Close()
	for _, file := range []struct {
		rows               [][]string
		id, status, advice string
	}{
		{must(csv.NewReader(bytes.NewReader(first.get("/exceptions/download?view=all&format=csv").body)).ReadAll()), "business_id", "status", "action"},
		{must(workbook.GetRows("Exceptions")), "Item", "Status", "What to do next"},
	} {
		seen := map[string]string{}
		for _, row := range file.rows[1:] {
			cell := func(header string) string { return row[slices.Index(file.rows[0], header)] }
			status, advice := strings.ToLower(cell(file.status)), cell(file.advice)
			if seen[cell(file.id)] = status; (status == "open") == (advice == "" || strings.HasPrefix(advice, "second approved")) {
				t.Errorf("%s is %s, with the advice %q", cell(file.id), status, advice)
			}
		}
		if got := []string{seen["PAY-0024"], seen["PAY-0021"], seen["PAY-0022"]}; !slices.Equal(got, []string{"cleared", "explained", "open"}) {
			t.Errorf("by %s: %q", file.status, got)
		}
	}
}

func TestTwoPeopleTieFromBothSidesInABrowser(t *testing.T) {
	t.Parallel()
	b := newBank(t).loadWeek().loadShortPosting().loadHeldEvent().report()
	window := b.newTab()
	first, second := window.as("first", recon.Preparer), window.as("second", recon.Approver)

	second.open(paymentURL("PAY-0024"), "Posting is missing")
	first.open(paymentURL("JSHORT"), "Posting has no payment")
	first.load("The amount differs by $36.96", write("[name=with]", "PAY-0024"+kb.Enter))
	second.load("awaits approval: approve or decline that first",
		write("#explain [name=note]", "Posted by hand"), write("#explain [name=code]", "Write"), press("#explain [value=explain]", kb.Enter))
	second.shows("PAY-0024: Amounts differ")
	second.shows("The debit of $2,500.00 posted on 2026-05-22")
	second.fits("payment-tie")
	second.load("Tied to it by two people", press("#tie [value=approve]", kb.Enter))
	first.load("It is not open any more", press("#tie [value=decline]", kb.Enter))
	first.load("$36.96 at risk", press("#related a", kb.Enter))

	first.open(paymentURL("20260522TTN6Z482637352"), "See its related exception")
	if text := evaluate[string](first, `document.querySelector("#timeline").innerText`); strings.Contains(text, "DrPmt") || !strings.Contains(text, "The network accepted it") {
		t.Errorf("the timeline reads %q", text)
	}
	first.do(press("#timeline li:nth-child(2) summary", kb.Enter))
	first.shows("DrPmt/Acpt")
	first.fits("payment-related")
	first.load("Event cannot be used", press("#related a", kb.Enter))
	if first.fits("payment-event"); evaluate[bool](first, `document.querySelector("[value=tie]") != null`) {
		t.Error("an event offers a tie, which it cannot have")
	}
	first.load("Payment PAY-0001", press("#related a", kb.Enter))
}
