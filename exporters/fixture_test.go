package exporters

import (
	"bytes"
	"fmt"
	"iter"
	"testing"
	"time"

	"payrecon/recon"
)

// The range runs from a Friday, over Memorial Day, to a Wednesday.
var (
	eastern   = time.FixedZone("EDT", -4*60*60)
	friday    = recon.DateOf(time.Date(2026, time.May, 22, 0, 0, 0, 0, time.UTC))
	tuesday   = friday + 4
	wednesday = friday + 5
	issuedAt  = (wednesday + 1).Start(eastern).Add(6 * time.Hour)

	testRules = recon.Rules{
		Institution: recon.Institution{RoutingNumber: "123456780", Environment: "sandbox"},
		Zone:        eastern,
		Reading:     recon.ReadingRules{InstID: "123456780", ProdEnv: "PROD", API: recon.PIPA},
		Match:       recon.MatchRules{OutcomeGrace: time.Hour, EventGrace: 24 * time.Hour, PostingLagDays: 1},
		Cutoffs:     recon.Cutoffs{Zone: eastern, RTP: 24 * time.Hour, FedNow: 19 * time.Hour},
	}
)

const customerAccount = "4400123456"

// bank gathers facts, from which recon makes a real report.
type bank struct {
	facts   recon.Facts
	inputs  recon.Inputs
	options recon.ReportOptions
	// lacks is a day that the ledger does not cover.
	lacks recon.Date
}

// payment is a sent transfer, to which a test adds what the network and the ledger say.
type payment struct {
	bank   *bank
	day    recon.Date
	amount recon.Cents
	track  recon.TrackID
}

func (b *bank) send(id recon.BusinessID, day recon.Date, amount recon.Cents) payment {
	p := b.unrequested(day, amount)
	b.facts.Transfers = append(b.facts.Transfers, recon.Transfer{
		BusinessID: id, StagedAt: p.noon(),
		RequestID: recon.RequestID(fmt.Sprintf("6f1c2a9e-58d3-4b7a-9c40-%012d", len(b.facts.Transfers))),
		Payment:   recon.Payment{Amount: amount, DebtorAccount: customerAccount, CreditorName: "Harbor Freight & Marine LLC"},
		Observations: []recon.Observation{
			{Seq: 1, Kind: recon.Attempted, At: p.noon(), Attempt: 1, API: recon.PIPA},
			{Seq: 2, Kind: recon.Answered, At: p.noon(), Attempt: 1, Reply: recon.Reply{HTTPStatus: 200, Details: recon.Details{TrackID: p.track}}},
		},
	})
	return p
}

func (b *bank) unrequested(day recon.Date, amount recon.Cents) payment {
	return payment{b, day, amount, recon.TrackID(fmt.Sprintf("0069321%08d", len(b.facts.Transfers)+len(b.facts.Events)+len(b.facts.Postings)))}
}

func (p payment) noon() time.Time { return p.day.Start(eastern).Add(12 * time.Hour) }

func (p payment) transfer() *recon.Transfer {
	return &p.bank.facts.Transfers[len(p.bank.facts.Transfers)-1]
}

func (p payment) event(status string) payment {
	facts := &p.bank.facts
	facts.Events = append(facts.Events, recon.NewEvent(recon.EventHeader{
		Number: "800", Product: "PayCenter", InstID: "123456780", ProdEnv: "PROD",
		UniqueID: fmt.Sprint("event-", len(facts.Events)), Time: p.noon().Format(time.RFC3339),
	}, []recon.EventDatum{
		{Name: "PmtHubActType", Value: "DrPmt"}, {Name: "PmtHubActStat", Value: status},
		{Name: "PmtHubTrakId", Value: string(p.track)}, {Name: "TrnRcptId", Value: "R" + string(p.track)},
		{Name: "PmtRailType", Value: "RTP"}, {Name: "XferAmt", Value: p.amount.String()},
		{Name: "DrAcctId", Value: customerAccount},
	}, p.noon()))
	return p
}

func (p payment) accepted() payment { return p.event("Acpt") }

func (p payment) posted(day recon.Date, amount recon.Cents) payment {
	facts := &p.bank.facts
	posting := recon.Posting{
		Date: day, Account: customerAccount, Amount: amount,
		ReceiptID: recon.ReceiptID("R" + p.track), PostingID: fmt.Sprint(len(facts.Postings)),
	}
	posting.Digest = posting.Identity()
	facts.Postings = append(facts.Postings, posting)
	return p
}

// cleanWeek has matched payments only. One has a fee, and one was posted on the next business day.
func cleanWeek() *bank {
	b := &bank{inputs: recon.Inputs{
		Sources: []recon.Source{
			{Kind: "ledger", Name: "core-2026-05-27.csv", Rows: 3, LoadedAt: issuedAt.Add(-30 * time.Minute).UTC(),
				SHA256: "9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f00a08", Dates: recon.Range{From: friday, To: wednesday}},
			{Kind: "events", Name: "EES", Rows: 3, LoadedAt: issuedAt},
		},
		Stages:   []recon.StageInput{{Stage: "pull", LastSuccess: issuedAt}},
		Events:   3,
		Settings: []recon.Setting{{Name: "match.posting_lag_days", Value: "1"}, {Name: "match.start_date"}},
	}}
	b.send("PAY-1", friday, 1250_00).accepted().posted(friday, -1250_00)
	b.send("PAY-2", friday+1, 80_10).accepted().posted(tuesday, -80_10)
	b.send("PAY-3", tuesday, 500_00).accepted().posted(tuesday, -500_25).transfer().Fee = 25
	return b
}

// troubledWeek adds nine exceptions of different types, and a payment that waits for its posting.
func troubledWeek() *bank {
	b := cleanWeek()
	b.send("PAY-4", friday, 1000_00).accepted().posted(friday, -100_00)
	b.send("PAY-5", friday-2, 12_50).accepted()
	b.send("PAY-6", friday, 48_200_00).accepted().posted(friday, -48_200_00).posted(tuesday, -48_200_00)
	b.send("PAY-7", friday, 315_75).event("Rej").posted(friday, -315_75)
	b.send("PAY-8", tuesday, 9_900_000_00)
	b.send("PAY-9", tuesday, 64_00).event("Hmm")
	b.send("PAY-10", wednesday, 9_00).accepted()
	b.unrequested(tuesday, 730_00).accepted().posted(tuesday, -730_00)
	b.unrequested(wednesday, 0).posted(wednesday, -12_50)
	b.facts.Rejections = []recon.Rejection{{
		Origin: "17", BusinessID: "PAY-11", Amount: 2_000_00, StagedAt: tuesday.Start(eastern),
		Reason: "creditor_routing is not nine digits that pass the ABA check: look for a lost leading zero",
	}}
	return b
}

// incompleteWeek lacks a day of the ledger, a poll, and some files.
func incompleteWeek() *bank {
	b := cleanWeek()
	b.lacks = wednesday
	b.inputs.Stages = append(b.inputs.Stages, recon.StageInput{Stage: "poll"})
	for i := range 5 {
		b.inputs.Problems = append(b.inputs.Problems, fmt.Sprintf("core-%d.csv was refused: line 12 has a fraction of a cent.", i))
	}
	return b
}

// issued is a report with its lines.
type issued struct {
	report   recon.Report
	sections map[recon.Section][]recon.Line
}

func (b *bank) issue() issued {
	covered := recon.Days{}
	for _, day := range []recon.Date{friday - 2, friday - 1, friday, tuesday, wednesday} {
		covered[day] = day != b.lacks
	}
	judge := recon.Judge{Rules: testRules, Now: issuedAt, Covered: covered}
	sections := map[recon.Section][]recon.Line{}
	tally := judge.NewTally(recon.Range{From: friday, To: wednesday}, b.options, func(section recon.Section, line recon.Line) {
		sections[section] = append(sections[section], line)
	})
	for _, item := range testRules.Group(b.facts) {
		tally.Add(new(judge.Verdict(item)))
	}
	posted := map[recon.Date]recon.Total{}
	for _, posting := range b.facts.Postings {
		sum := posted[posting.Date]
		sum.Add(posting.Amount)
		posted[posting.Date] = sum
	}
	report := tally.Finish(posted, b.inputs)
	report.Version = 7
	return issued{report, sections}
}

func (r issued) lines(section recon.Section) iter.Seq2[recon.Line, error] {
	return func(yield func(recon.Line, error) bool) {
		for _, line := range r.sections[section] {
			if !yield(line, nil) {
				return
			}
		}
	}
}

func (r issued) as(t *testing.T, format Format) []byte {
	t.Helper()
	var out bytes.Buffer
	if err := Write(&out, format, r.report, r.lines); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}
