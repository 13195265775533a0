package recon_test

import (
	"fmt"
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
