package exporters

import (
	"bytes"
	"fmt"
	"iter"
	"slices"
	"testing"
	"time"

	"payrecon/recon"
	"payrecon/recon/report"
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
	facts     recon.Facts
	inputs    report.Inputs
	options   recon.ReportOptions
	statement []recon.StatementLine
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
	b := &bank{inputs: report.Inputs{
		Sources: []report.Source{
			{Kind: "ledger", Name: "core-2026-05-27.csv", Rows: 3, LoadedAt: issuedAt.Add(-30 * time.Minute).UTC(),
				SHA256: "9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f00a08", Dates: recon.Range{From: friday, To: wednesday}},
			{Kind: "events", Name: "EES", Rows: 3, LoadedAt: issuedAt},
		},
		Stages:   []report.StageInput{{Stage: "pull", LastSuccess: issuedAt}},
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
	b.inputs.Stages = append(b.inputs.Stages, report.StageInput{Stage: "poll"})
	for i := range 5 {
		b.inputs.Problems = append(b.inputs.Problems, fmt.Sprintf("core-%d.csv was refused: line 12 has a fraction of a cent.", i))
	}
	return b
}

// issued is a report with its lines.
type issued struct {
	report   report.Report
	sections map[report.Section][]recon.Line
}

func (b *bank) judge() recon.Judge {
	covered := recon.Days{}
	for day := friday - 60; day <= wednesday; day++ {
		covered[day] = day != b.lacks && testRules.Match.Calendar.IsBusinessDay(day)
	}
	return recon.Judge{Rules: testRules, Now: issuedAt, Covered: covered}
}

func (b *bank) issue() issued {
	judge := b.judge()
	sections := map[report.Section][]recon.Line{}
	tally := report.NewTally(judge, recon.Range{From: friday, To: wednesday}, b.options, func(section report.Section, line recon.Line) {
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
	tally.Compare(b.statement, nil)
	report := tally.Finish(posted, b.inputs)
	report.Version = 7
	return issued{report, sections}
}

func (r issued) lines(section report.Section) iter.Seq2[recon.Line, error] {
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

// fullWeek has every part that a report can have. s stands in all that people write.
func fullWeek(s string) issued {
	b := troubledWeek()
	b.send("PAY-12", friday-60, 2_750_000_00).accepted()
	b.send("PAY-13", friday-14, 410_000_00).accepted()
	b.send("PAY-14", tuesday, 45_00).accepted().posted(tuesday, -40_00)
	b.send("PAY-15", tuesday, 220_00).event("Rej").posted(tuesday, -220_00).posted(wednesday, 220_00)
	b.send("PAY-16", wednesday, 77_00).transfer().Observations[1].Status = "Accepted"
	b.inputs.Problems = []string{"core-2026-05-26.csv was refused: line 12 has a fraction of a cent."}
	b.statement = []recon.StatementLine{
		{Date: friday, Rail: recon.RTP, Sent: recon.Total{Count: 3, Amount: 50_450_00}},
		{Date: tuesday, Rail: recon.RTP, Sent: recon.Total{Count: 4, Amount: 1_300_00}, Received: recon.Total{Count: 1, Amount: 10_00}},
	}
	b.decide("PAY-14", recon.Decision{Kind: recon.Explain, Actor: recon.Actor(s + "preparer"), Code: "write_off", Note: s + "Too small to recover."})
	b.decide("PAY-14", recon.Decision{Kind: recon.Approve, Actor: recon.Actor(s + "reviewer")})
	b.decide("PAY-4", recon.Decision{Kind: recon.Assign, Actor: "preparer", Owner: s + "operations"})
	b.decide("PAY-4", recon.Decision{Kind: recon.Explain, Actor: recon.Actor(s + "preparer"), Code: "corrected_in_core", Note: s + "Posted on the 28th."})

	r := b.issue()
	issued, open := &r.report, r.sections[report.SectionExceptions]
	issued.Program = "v1.4.0"
	issued.LikelyCause = &report.LikelyCause{Text: "6 of 11 items are missing_posting.", Setting: "match.posting_lag_days"}
	open[0].New = true
	issued.Summary.Since, issued.Summary.NewExceptions, issued.Summary.OlderExceptions, issued.Summary.Cleared = 5, 1, len(open)-1, 2
	issued.Prior = &report.PriorPeriod{Version: 5, Closing: openingOf(*issued).Minus(recon.Total{Count: 1, Amount: -12_50 + 30_00})}
	issued.Revises = &report.Revision{Version: 6, New: 1, Cleared: 1, Proof: issued.Proof}
	issued.Revises.Proof.LedgerNet += 100_00
	for _, d := range b.facts.Decisions {
		issued.Actions = append(issued.Actions, recon.ManualAction{At: d.At.UTC(), Actor: d.Actor, Action: string(d.Kind), Subject: s + "X1", Reason: d.Note})
	}
	late, changed := slices.Clone(open[1:3]), slices.Clone(open[:2])
	late[0].Restated = &recon.Restatement{Opening: -12_50, Days: []recon.RestatedDay{{Date: friday - 2, Network: -12_50}}}
	late[1].Restated = &recon.Restatement{Opening: 30_00, Days: []recon.RestatedDay{{Date: friday - 2, Ledger: -50_00}, {Date: friday - 1, Ledger: 20_00}}}
	changed[0].Change, changed[1].Change = recon.NewException, recon.ClearedException
	for section, lines := range map[report.Section][]recon.Line{report.SectionPriorPeriod: late, report.SectionChanges: changed} {
		r.sections[section], issued.Lines[section] = lines, len(lines)
	}
	return r
}

// decide records a decision on a payment's finding as it stands.
func (b *bank) decide(id recon.BusinessID, d recon.Decision) {
	for _, item := range testRules.Group(b.facts) {
		if v := b.judge().Verdict(item); v.BusinessID() == id {
			d.ID, d.Item, d.Fingerprint = recon.FactID(len(b.facts.Decisions)+1), v.Key, v.Fingerprint()
			d.At = wednesday.Start(eastern).Add(15 * time.Hour)
			b.facts.Decisions = append(b.facts.Decisions, d)
		}
	}
}
