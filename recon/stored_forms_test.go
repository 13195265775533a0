package recon_test

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"payrecon/recon"
)

// Databases hold these values, and PayCenter holds the request ids. One that changes voids an
// explanation, stores a fact twice or pays again. So testdata/stored_forms.txt only ever gains lines,
// but for a finding to which a new rule gives other types: Facts.Inherited keeps its explanations in force.
func TestStoredFormsNeverChange(t *testing.T) {
	got := storedForms{}
	got.addFindings()
	got.addRequests()
	got.addEvents()
	got.addPostings()

	want := storedForms{}
	for line := range strings.Lines(string(must(os.ReadFile("testdata/stored_forms.txt")))) {
		name, value, _ := strings.Cut(strings.TrimSpace(line), " = ")
		want[name] = value
	}
	equal(t, "stored forms", got, want)
}

type storedForms map[string]string

func (s storedForms) addFindings() {
	sent, paid := sentTransfer(), debit(100_00)
	secondPayment := event("DrPmt/Acpt", "X-Request-ID=req-1", "PmtHubTrakId=trk-2")
	for name, facts := range map[string]given{
		"ids of two transfers":  {sent, acceptedEvent, paid, transferNo(2, cancelOrder), event("DrPmt/Rej", "X-Request-ID=req-2")},
		"held event":            {event("DrPmt/Rej", "EventUniqueId=")},
		"accepted and rejected": {sent, acceptedEvent, rejectedEvent, paid},
		"paid twice":            {sent, acceptedEvent, secondPayment, paid, paid},
		"settled by hand":       {sentTransfer(settledAs(recon.Accepted)), naming(paid, "", "trk-1")},
		"two unknown codes":     {sent, acceptedEvent, event("DrPmt/Hold"), event("DrPmt/Rvsl"), paid},
		"pending":               {sent},
		"in doubt":              {transfer(posted, timedOut)},
		"absent":                {transfer(thenAbsent(posted, timedOut)...)},
		"nobody asked for it":   {acceptedEvent},
		"reversed":              {sent, acceptedEvent, paid, credit(100_00)},
		"three amounts":         {sent, event("DrPmt/Acpt", "XferAmt=99.99"), event("DrPmt/Acpt", "XferAmt=1234.50"), paid},
		"two other accounts":    {sent, event("DrPmt/Acpt", "CrAcctId=9"), onAccount(paid, "7")},
		"not refunded":          {sent, rejectedEvent, paid},
		"not debited":           {sent, acceptedEvent},
		"inbound not credited":  {inboundEvent},
		"only a lookup knows":   {sentTransfer(foundAs("Accepted")), naming(paid, "", "trk-1")},
		"stray posting":         {debit(1_234_567_89)},
		"refused":               {transfer(posted, answered(422, "70008"))},
		"held":                  {transfer(heldLate)},
		"held again":            {transfer(heldLate, releaseOrder, recon.Observation{Kind: recon.PutOnHold, At: noon.Add(2 * time.Hour), Hold: recon.HoldLate})},
		"not admitted":          {recon.Rejection{Origin: "7", StagedAt: noon, Amount: 5_00}},
		"everything at once":    {sentTransfer(settledAs(recon.Failed)), acceptedEvent, secondPayment, event("DrPmt/Hold"), paid, onAccount(debit(1), "9")},
	} {
		s.addFinding(name, facts.facts())
	}
}

// addFinding follows the first exception among the facts from open, through proposed, to explained.
func (s storedForms) addFinding(name string, facts recon.Facts) {
	j := weekLater()
	finding := func() recon.Verdict {
		for _, it := range j.Rules.Group(facts) {
			if v := j.Verdict(it); v.Type != "" {
				return v
			}
		}
		panic(name + " is no exception")
	}
	open := finding()
	s["finding, "+name] = fmt.Sprint(open.Key, " ", open.Type, " ", open.Fingerprint())
	bases := []string{open.Basis()}
	for i, kind := range []recon.DecisionKind{recon.Explain, recon.Approve} {
		facts.Decisions = append(facts.Decisions, recon.Decision{
			ID: recon.FactID(i + 1), Item: open.Key, Kind: kind, At: noon, Actor: recon.Actor(kind), Fingerprint: open.Fingerprint(),
		})
		decided := finding()
		bases = append(bases, decided.Basis())
	}
	s["bases, "+name] = strings.Join(bases, " ")
}

func (s storedForms) addRequests() {
	for _, bank := range []recon.Institution{{"123456780", "sandbox"}, {"123456780", "Sandbox"}, {"011000015", "production"}} {
		for _, id := range []recon.BusinessID{"INV-1", "inv-1", "INV\u200b-1", "INV\u00a01", "6.93217E+12", "Zahlung-ü"} {
			s[fmt.Sprintf("request id, %s %s %+q", bank.RoutingNumber, bank.Environment, id)] = string(bank.RequestID(id))
		}
	}
	full := testPayment()
	full.Amount, full.Fee, full.Notes, full.DebtorAccount = 1_234_567_89, 50, "Invoice 7, ü", "001111"
	s["request, plain"], s["request, with a fee and notes"] = testPayment().ContentDigest().String(), full.ContentDigest().String()
}

func (s storedForms) addEvents() {
	for name, e := range map[string]recon.Event{
		"accepted":             acceptedEvent,
		"inbound":              inboundEvent,
		"with GUIDs":           event("DrPmt/Acpt", "EventUniqueId={6F1D5C0E-8A4B-4E57-9C63-2B7F0D9A41E8}", "X-Request-ID={0F1D5C0E-8A4B-4E57-9C63-2B7F0D9A41E8}"),
		"with the nil GUID":    event("DrPmt/Acpt", "EventUniqueId=a", "X-Request-ID=00000000-0000-0000-0000-000000000000"),
		"with placeholder ids": event("DrPmt/Acpt", "EventUniqueId=0", "PmtHubTrakId=N/A", "TrnRcptId=0", "X-Request-ID=NONE"),
		"with no unique id":    event("DrPmt/Rej", "EventUniqueId="),
		"with a zone":          event("DrPmt/Acpt", "EventUniqueId=a", "EventTimeDt=2026-06-02T12:00:05.25-04:00", "ProdEnv=prod"),
		"with no time":         event("DrPmt/Acpt", "EventUniqueId=a", "EventTimeDt=never", "Other=datum"),
	} {
		s["event, "+name] = e.Digest.String()
	}
}

func (s storedForms) addPostings() {
	numbered := debit(100_00)
	numbered.PostingID = "77"
	for name, p := range map[string]recon.Posting{
		"plain":                      debit(100_00),
		"with every field":           {Date: tuesday, Account: "001111", Amount: 1_234_567_89, ReceiptID: "R-1", Reference: "ref 1", Description: "RTP ü", Code: "0183"},
		"with the core's id":         numbered,
		"with a placeholder receipt": naming(debit(100_00), "0", "trk-1"),
	} {
		s["posting, "+name] = string(given{p}.facts().Postings[0].Key())
	}
}
