package recon_test

import (
	"fmt"
	"strings"
	"testing"

	"payrecon/recon"
	"payrecon/recon/report"
)

func arriving(code string, changes ...string) recon.Event {
	return event(code, append([]string{"OriginalTxnDirection=Inbound"}, changes...)...)
}

var (
	credited   = onAccount(credit(100_00), "2222")
	takenBack  = onAccount(debit(100_00), "2222")
	turnedDown = arriving("CrPmt/Rej", "PmtHubActStatDesc=AC04 Account closed")
)

func TestTheAssumedInboundCodes(t *testing.T) {
	checkVerdicts(t, weekLater(), []verdictCase{
		{"delivered", given{arriving("CrPmt/Dlvr"), credited}, "matched"},
		{"accepted and delivered", given{inboundEvent, arriving("CrPmt/Dlvr"), credited}, "matched"},
		{"rejected", given{turnedDown}, "matched"},
		{"failed", given{arriving("CrPmt/Fail")}, "matched"},
		{"rejected, credited and taken back", given{turnedDown, credited, takenBack}, "matched"},
		{"accepted and rejected", given{inboundEvent, turnedDown, credited}, "outcome_conflict"},
		{"unmapped", given{arriving("CrPmt/Hold"), inboundEvent, credited}, "unknown_status"},
	})
}

func TestInboundCodesOverrideTheAssumedOnes(t *testing.T) {
	j := weekLater()
	j.Rules.Reading.InboundCodes = recon.InboundCodes{
		"CrPmt/Hold": recon.Pending, "CrPmt/Acpt": recon.Pending, "CrPmt/Note": recon.Ignored, "CrPmt/Post": recon.Accepted, "DrPmt/Acpt": recon.Ignored,
	}
	checkVerdicts(t, j, []verdictCase{
		{"held, then posted", given{arriving("CrPmt/Hold"), arriving("CrPmt/Post"), credited}, "matched"},
		{"overridden", given{inboundEvent, credited}, "outcome_unknown"},
		{"still assumed", given{inboundEvent, turnedDown}, "matched"},
		{"ignored, with its amount", given{arriving("CrPmt/Note", "XferAmt=1.00"), arriving("CrPmt/Post"), credited}, "matched"},
		{"only ignored", given{arriving("CrPmt/Note")}, ""},
		{"only ignored, yet credited", given{arriving("CrPmt/Note"), credited}, "posting_without_payment"},
		{"outbound payments are not touched", given{sentTransfer(), acceptedEvent, debit(100_00)}, "matched"},
		{"nor are their unknown codes", given{sentTransfer(), acceptedEvent, event("CrPmt/Note"), debit(100_00)}, "unknown_status"},
	})
}

func TestAnInboundPaymentsFunds(t *testing.T) {
	for want, facts := range map[recon.Funds]given{
		recon.Received:       {inboundEvent, credited},
		recon.Untouched:      {turnedDown},
		recon.AwaitingReturn: {turnedDown, credited},
		recon.Returned:       {turnedDown, credited, takenBack},
	} {
		equal(t, "funds", facts.item().Status.Funds, want)
	}
}

func TestALineNamesBothPartiesAndTheRejectsReason(t *testing.T) {
	names := []string{"DrCustName=Payer Inc", "CrCustName=Payee Inc", "CrAcctId=0076543210"}
	for want, facts := range map[string]given{
		"Payee Inc|Payer Inc|":                {arriving("CrPmt/Acpt", append(names, "PmtHubActStatDesc=Accepted")...)},
		"Payee Inc|Payer Inc|****3210 closed": {arriving("CrPmt/Rej", append(names, "PmtHubActStatDesc=76543210 closed")...)},
		"Payer Inc|Payee Inc|":                {event("DrPmt/Acpt", names...)},
		"Example Co|Sample LLC|AC03":          {sentTransfer(), event("DrPmt/Rej", append(names, "PmtHubActStatDesc=AC03")...)},
		"||":                                  {credited},
	} {
		j := weekLater()
		line := j.Line(new(j.Verdict(facts.item())))
		equal(t, "line", line.Customer+"|"+line.Counterparty+"|"+line.RejectReason, want)
	}
}

func TestAReportNamesEachUnmappedCode(t *testing.T) {
	facts := given{arriving("CrPmt/Wait", "PmtHubTrakId=trk-0"), sentTransfer(), event("DrPmt/Odd")}
	for n := range 6 {
		track := fmt.Sprint("PmtHubTrakId=in-", n)
		facts = append(facts, arriving("CrPmt/Hold", track), arriving("CrPmt/Hold", track, "Try=2"))
	}
	got := reportOn(weekLater(), recon.Range{tuesday, tuesday}, facts.facts())
	equal(t, "codes", got.UnmappedCodes, report.UnmappedCodes{{Code: "CrPmt/Hold", Payments: 6, Setting: "ees.inbound_codes"}, {Code: "CrPmt/Wait", Payments: 1, Setting: "ees.inbound_codes"}})
	equal(t, "likely cause", got.LikelyCause.Setting, "ees.inbound_codes")
}

func TestExactlyOneOfATranslatedAccountAndTheNamedOneHoldsThePayment(t *testing.T) {
	translated := arriving("CrPmt/Acpt", "TranslatedCrAcctId=003333", "TranslatedDrAcctId=4444")
	inCore := func(p recon.Posting) recon.Posting { return onAccount(p, "3333") }
	checkVerdicts(t, weekLater(), []verdictCase{
		{"on the translated one", given{translated, inCore(credited)}, "matched"},
		{"on the named one", given{translated, credited}, "matched"},
		{"moved between them", given{translated, credited, takenBack, inCore(credited)}, "matched"},
		{"on both", given{translated, credited, inCore(credited)}, "duplicate_posting+account_mismatch"},
		{"half on each", given{translated, onAccount(credit(50_00), "2222"), inCore(credit(50_00))}, "account_mismatch"},
		{"on the payer's", given{translated, onAccount(credited, "4444")}, "account_mismatch"},
		{"outbound", given{sentTransfer(), event("DrPmt/Acpt", "TranslatedDrAcctId=3333"), inCore(debit(100_00))}, "matched"},
		{"outbound, on the payee's", given{sentTransfer(), event("DrPmt/Acpt", "TranslatedCrAcctId=3333"), inCore(debit(100_00))}, "account_mismatch"},
	})
	for want, e := range map[string]recon.Event{
		"003333 2222": translated,
		"2222":        arriving("CrPmt/Acpt", "TranslatedCrAcctId=0000"),
		"3333":        arriving("CrPmt/Acpt", "TranslatedCrAcctId=3333", "CrAcctId="),
	} {
		need, _ := testRules().Need(given{e}.item())
		var searched []string
		for _, account := range need.Accounts {
			searched = append(searched, string(account))
		}
		equal(t, "accounts to search", strings.Join(searched, " "), want)
	}
}

func TestAdviceOnAnInboundPayment(t *testing.T) {
	j := weekLater()
	j.Rules.Reading.InboundCodes = recon.InboundCodes{"CrPmt/Wait": recon.Pending}
	for want, facts := range map[string]given{
		"add it to ees.inbound_codes":                       {arriving("CrPmt/Hold")},
		"ask the vendor to send its final event":            {arriving("CrPmt/Wait")},
		"credit ****333 $100.00":                            {arriving("CrPmt/Acpt", "TranslatedCrAcctId=3333")},
		"Credit ****222 $10.00":                             {arriving("CrPmt/Acpt", "TranslatedCrAcctId=3333"), onAccount(credit(90_00), "2222")},
		"If so, record that you checked, and debit ****222": {turnedDown, credited},
	} {
		if got := j.Line(firstVerdict(j, facts.facts())).NextStep(); !strings.Contains(got, want) {
			t.Errorf("%q lacks %q", got, want)
		}
	}
}
