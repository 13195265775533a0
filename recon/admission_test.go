package recon_test

import (
	"strings"
	"testing"
	"time"

	"payrecon/recon"
)

func requestWith(change func(*recon.Request)) recon.Request {
	request := recon.Request{BusinessID: "PAY-1", Payment: testPayment()}
	change(&request)
	return request.Canonical()
}

func unchanged(*recon.Request) {}

// asHistory leaves only what a record of another system must give.
func asHistory(r *recon.Request) {
	r.Payment = recon.Payment{Amount: r.Amount, DebtorAccount: "00" + r.DebtorAccount}
	r.Sent = &recon.SentRecord{At: noon, TrackID: "trk-1", API: recon.PIPA}
}

func historyWith(change func(*recon.Request)) func(*recon.Request) {
	return func(r *recon.Request) {
		asHistory(r)
		change(r)
	}
}

// summary gives the state, and the columns at fault.
func summary(a recon.Admission) string {
	text := string(a.State)
	for _, fault := range a.Faults {
		text += " " + fault.Column
	}
	return text
}

func TestValidation(t *testing.T) {
	for _, c := range []struct {
		name   string
		change func(*recon.Request)
		want   string
	}{
		{"one cent", func(r *recon.Request) { r.Amount = 1 }, "admitted"},
		{"the cap", func(r *recon.Request) { r.Amount = 10_000_000_00 }, "admitted"},
		{"over the cap", func(r *recon.Request) { r.Amount = 10_000_000_01 }, "invalid amount"},
		{"nothing", func(r *recon.Request) { r.Amount = 0 }, "invalid amount"},
		{"fee as large as the amount", func(r *recon.Request) { r.Fee = r.Amount }, "invalid fee"},
		{"negative fee", func(r *recon.Request) { r.Fee = -1 }, "invalid fee"},
		{"blank id", func(r *recon.Request) { r.BusinessID = " " }, "invalid business_id"},
		{"longest name", func(r *recon.Request) { r.DebtorName = strings.Repeat("é", 140) }, "admitted"},
		{"name too long", func(r *recon.Request) { r.DebtorName = strings.Repeat("é", 141) }, "invalid debtor_name"},
		{"line break", func(r *recon.Request) { r.CreditorName = "a\nb" }, "invalid creditor_name"},
		{"not UTF-8", func(r *recon.Request) { r.CreditorName = "Caf\xe9" }, "invalid creditor_name"},
		{"account too long", func(r *recon.Request) { r.DebtorAccount = recon.Account(strings.Repeat("1", 35)) }, "invalid debtor_account"},
		{"account mangled by a spreadsheet", func(r *recon.Request) { r.CreditorAccount = "1.2E+11" }, "invalid creditor_account"},
		{"bad check digit", func(r *recon.Request) { r.CreditorRouting = "011000016" }, "invalid creditor_routing"},
		{"unknown types", func(r *recon.Request) { r.DebtorAccountType, r.OriginatorType = "Loan", "BANK" }, "invalid debtor_account_type originator_type"},
		{"only what history needs, but to be sent", historyWith(func(r *recon.Request) { r.Sent = nil }), "invalid debtor_name creditor_name creditor_account creditor_routing"},
		{"history", asHistory, "admitted"},
		{"history without an account", historyWith(func(r *recon.Request) { r.DebtorAccount = "" }), "invalid debtor_account"},
		{"history without an id", historyWith(func(r *recon.Request) { r.Sent.TrackID = "" }), "invalid track_id"},
		{"history without a time", historyWith(func(r *recon.Request) { r.Sent.At = time.Time{} }), "invalid sent_at"},
		{"history from 1970", historyWith(func(r *recon.Request) { r.Sent.At = time.Unix(0, 0) }), "invalid sent_at"},
		{"history of an unknown API", historyWith(func(r *recon.Request) { r.Sent.API = "v3" }), "invalid api"},
	} {
		equal(t, c.name, summary(testRules().NewRegister(nil).Admit(requestWith(c.change), nil, noon)), c.want)
	}
}

func TestUnreadableValueIsReportedOnce(t *testing.T) {
	request := requestWith(func(r *recon.Request) { r.Amount = 0 })
	admission := testRules().NewRegister(nil).Admit(request, []recon.Fault{{"amount", "is not a number"}}, noon)
	equal(t, "reason", admission.Reason(), "amount is not a number")
}

func TestRequestForAKnownPayment(t *testing.T) {
	respelt := func(r *recon.Request) {
		r.DebtorName, r.DebtorAccountType, r.OriginatorType = " Example Co ", "checking", ""
	}
	otherAmount := func(r *recon.Request) { r.Amount++ }
	for _, c := range []struct {
		name   string
		known  recon.Transfer
		change func(*recon.Request)
		after  time.Duration
		want   string
	}{
		{"the same", transfer(), unchanged, 0, "duplicate"},
		{"the same in another spelling", transfer(), respelt, 0, "duplicate"},
		{"another amount", transfer(), otherAmount, 0, "conflict business_id"},
		{"the same without its defaults", transfer(), func(r *recon.Request) { r.DebtorAccountType, r.OriginatorType = "", "" }, 0, "duplicate"},
		{"a fee added", transfer(), func(r *recon.Request) { r.Fee = 50 }, 0, "conflict business_id"},
		{"a note added", transfer(), func(r *recon.Request) { r.Notes = "x" }, 0, "conflict business_id"},
		{"72 hours after the send", sentTransfer(), unchanged, 72 * time.Hour, "duplicate"},
		{"later than that", sentTransfer(), unchanged, 72*time.Hour + time.Second, "duplicate business_id"},
		{"as late, but never sent", transfer(), unchanged, 100 * time.Hour, "duplicate"},
		{"history of a queued one", transfer(), asHistory, 0, "admitted"},
		{"history that disagrees", transfer(), historyWith(otherAmount), 0, "conflict business_id"},
		{"history of our own send", sentTransfer(), asHistory, 0, "duplicate"},
		{"history with a new track id", sentTransfer(), historyWith(func(r *recon.Request) { r.Sent.TrackID = "trk-2" }), 0, "admitted"},
		{"history under another's track id", transferNo(2, posted, takenAs("trk-1")), asHistory, 0, "conflict track_id"},
		{"history under another's request id", transferNo(2), historyWith(func(r *recon.Request) { r.Sent.RequestID = "{REQ-2}" }), 0, "conflict request_id"},
	} {
		t.Run(c.name, func(t *testing.T) {
			admission := testRules().NewRegister(given{c.known}.items()).Admit(requestWith(c.change), nil, noon.Add(c.after))
			equal(t, "admission", summary(admission), c.want)
			equal(t, "something to store", admission.Transfer != nil, c.want == "admitted")
		})
	}
}

func TestHistoryIsNeverPaidAgain(t *testing.T) {
	for name, changes := range map[string][]func(*recon.Request){
		"history first": {asHistory, unchanged},
		"request first": {unchanged, asHistory},
	} {
		register := testRules().NewRegister(nil)
		var stored recon.Transfer
		for _, change := range changes {
			if admission := register.Admit(requestWith(change), nil, noon); admission.Transfer != nil {
				stored = *admission.Transfer
			}
		}
		equal(t, name, given{stored}.item().Status.Submission, recon.Submitted)
	}
}

func TestABarredIDHoldsARequestButStillTakesItsHistory(t *testing.T) {
	for want, change := range map[recon.Submission]func(*recon.Request){recon.Held: unchanged, recon.Submitted: asHistory} {
		register := testRules().NewRegister(nil)
		register.Bar("PAY-1", "a refused file lists it")
		equal(t, "submission", given{*register.Admit(requestWith(change), nil, noon).Transfer}.item().Status.Submission, want)
	}
}

func TestAnAccentComposedEitherWayIsOneBusinessID(t *testing.T) {
	equal(t, "id", requestWith(func(r *recon.Request) { r.BusinessID = "cafe\u0301-1" }).BusinessID, "caf\u00e9-1")
}

func TestNewTransferCarriesItsDerivedRequestID(t *testing.T) {
	rules := testRules()
	admission := rules.NewRegister(nil).Admit(requestWith(unchanged), nil, noon)
	equal(t, "request id", admission.Transfer.RequestID, rules.Institution.RequestID("PAY-1"))
}
