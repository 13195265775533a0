package recon_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
	_ "time/tzdata" // the tests must not depend on the machine's zone files

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"payrecon/recon"
	"payrecon/recon/report"
)

// Unless a test says otherwise, its payment is PAY-1: $100.00 from account 1111 to account 2222,
// sent at noon on Tuesday 2026-06-02 under request id req-1, with track id trk-1 and receipt rcpt-1.
var (
	newYork = must(time.LoadLocation("America/New_York"))
	noon    = eastern("2026-06-02 12:00")
	tuesday = recon.DateOf(noon)
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func eastern(text string) time.Time {
	return must(time.ParseInLocation("2006-01-02 15:04", text, newYork))
}

func on(text string) recon.Date { return must(recon.ParseDate(text)) }

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func testRules() recon.Rules {
	return recon.Rules{
		Institution: recon.Institution{"123456780", "sandbox"}, Zone: newYork, MaxAmount: 10_000_000_00,
		Reading: recon.ReadingRules{InstID: "123456780", ProdEnv: "PROD", API: recon.PIPA, NotFoundAfter: 15 * time.Minute},
		Match:   recon.MatchRules{OutcomeGrace: time.Hour, EventGrace: 24 * time.Hour, PostingLagDays: 1},
		Cutoffs: recon.Cutoffs{Zone: newYork, RTP: 24 * time.Hour, FedNow: 19*time.Hour + time.Minute},
	}
}

func testPayment() recon.Payment {
	return recon.Payment{
		Amount: 100_00, DebtorName: "Example Co", DebtorAccount: "1111", DebtorAccountType: recon.Checking,
		CreditorName: "Sample LLC", CreditorAccount: "2222", CreditorRouting: "011000015", OriginatorType: recon.Business,
	}
}

// history is a transfer's observations in their order.
type history = []recon.Observation

func transfer(observations ...recon.Observation) recon.Transfer {
	return transferNo(1, observations...)
}

// transferNo makes PAY-n under req-n. Each answer belongs to the attempt before it.
func transferNo(n int, observations ...recon.Observation) recon.Transfer {
	t := recon.Transfer{
		BusinessID: recon.BusinessID(fmt.Sprint("PAY-", n)), RequestID: recon.RequestID(fmt.Sprint("req-", n)),
		Payment: testPayment(), Digest: testPayment().ContentDigest(), StagedAt: noon.Add(-time.Minute),
	}.WithObservations(observations...)
	attempts := 0
	for i := range t.Observations {
		switch o := &t.Observations[i]; o.Kind {
		case recon.Attempted:
			attempts++
			fallthrough
		case recon.Answered, recon.Abandoned:
			o.Attempt = attempts
		}
	}
	return t
}

// sentTransfer is PAY-1 after PayCenter has taken it.
func sentTransfer(then ...recon.Observation) recon.Transfer {
	return transfer(append(history{posted, takenAs("trk-1")}, then...)...)
}

func withFee(t recon.Transfer, fee recon.Cents) recon.Transfer {
	t.Fee = fee
	return t
}

var (
	posted       = recon.Observation{Kind: recon.Attempted, At: noon, API: recon.PIPA}
	postedLegacy = recon.Observation{Kind: recon.Attempted, At: noon, API: recon.Legacy}
	timedOut     = recon.Observation{Kind: recon.Answered, At: noon}
	processDied  = recon.Observation{Kind: recon.Abandoned, At: noon}
	heldLate     = recon.Observation{Kind: recon.PutOnHold, At: noon, Hold: recon.HoldLate}
	barredByFile = recon.Observation{Kind: recon.Barred, At: noon}
	cancelOrder  = recon.Observation{Kind: recon.Cancel, At: noon}
	releaseOrder = recon.Observation{Kind: recon.Release, At: noon.Add(time.Hour)}
)

func postedAt(at time.Time) recon.Observation {
	return recon.Observation{Kind: recon.Attempted, At: at, API: recon.PIPA}
}

func answered(status int, codes ...recon.ErrorCode) recon.Observation {
	return recon.Observation{Kind: recon.Answered, At: noon, Reply: recon.Reply{HTTPStatus: status, Codes: codes}}
}

func takenAs(id recon.TrackID) recon.Observation {
	return stating(answered(201), recon.Details{TrackID: id, Status: "Pending"})
}

func foundAs(status string) recon.Observation {
	return foundWith(recon.Details{TrackID: "trk-1", Status: status})
}

func foundWith(details recon.Details) recon.Observation {
	return stating(recon.Observation{Kind: recon.Found, At: noon}, details)
}

// renamed is a lookup of one track id that PayCenter answered as accepted under another.
func renamed(from, to recon.TrackID) recon.Observation {
	o := foundWith(recon.Details{TrackID: to, Status: "Accepted"})
	o.Asked = from
	return o
}

func missedAfter(minutes time.Duration) recon.Observation {
	return recon.Observation{Kind: recon.NotFound, At: noon.Add(minutes * time.Minute)}
}

// thenAbsent adds just enough lookups to make a doubtful payment absent.
func thenAbsent(observations ...recon.Observation) history {
	return append(observations, missedAfter(1), missedAfter(2), missedAfter(16))
}

func sentElsewhereAs(id recon.TrackID) recon.Observation {
	return stating(recon.Observation{Kind: recon.SentElsewhere, At: noon, API: recon.PIPA}, recon.Details{TrackID: id})
}

func settledAs(outcome recon.Outcome) recon.Observation {
	return recon.Observation{Kind: recon.Settle, At: noon, Outcome: outcome}
}

func stating(o recon.Observation, details recon.Details) recon.Observation {
	o.Details = details
	return o
}

// event makes an event about PAY-1. Each change is "Name=value", for a datum or a header field.
// Different events get different unique ids, unless a change says otherwise.
func event(code string, changes ...string) recon.Event {
	actType, status, _ := strings.Cut(code, "/")
	values := map[string]string{
		"EventNum": "800", "InstId": "123456780", "ProdEnv": "PROD", "EventProd": "PayCenter",
		"EventTimeDt": "2026-06-02T16:00:05", "EventUniqueId": code + strings.Join(changes, ","),
		"PmtHubActType": actType, "PmtHubActStat": status, "PmtRailType": "RTP", "XferAmt": "100.00",
		"PmtHubTrakId": "trk-1", "TrnRcptId": "rcpt-1", "DrAcctId": "1111", "CrAcctId": "2222",
	}
	for _, change := range changes {
		name, value, _ := strings.Cut(change, "=")
		values[name] = value
	}
	take := func(name string) string {
		defer delete(values, name)
		return values[name]
	}
	header := recon.EventHeader{
		Number: take("EventNum"), Product: take("EventProd"), InstID: take("InstId"),
		ProdEnv: take("ProdEnv"), UniqueID: take("EventUniqueId"), Time: take("EventTimeDt"),
	}
	var data []recon.EventDatum
	for name, value := range values {
		data = append(data, recon.EventDatum{name, value})
	}
	return recon.NewEvent(header, data, noon.Add(time.Hour))
}

var (
	acceptedEvent = event("DrPmt/Acpt")
	rejectedEvent = event("DrPmt/Rej")
	inboundEvent  = event("CrPmt/Acpt", "OriginalTxnDirection=Inbound")
)

func debit(amount recon.Cents) recon.Posting { return credit(-amount) }

func credit(amount recon.Cents) recon.Posting {
	return recon.Posting{Date: tuesday, Account: "1111", Amount: amount, ReceiptID: "rcpt-1"}
}

func dated(p recon.Posting, day recon.Date) recon.Posting {
	p.Date = day
	return p
}

func onAccount(p recon.Posting, account recon.Account) recon.Posting {
	p.Account = account
	return p
}

func naming(p recon.Posting, receipt recon.ReceiptID, description string) recon.Posting {
	p.ReceiptID, p.Description = receipt, description
	return p
}

func coded(p recon.Posting, code string) recon.Posting {
	p.Code = code
	return p
}

// given is a list of transfers, events, postings, rejections and ties.
type given []any

// facts identifies the postings as an import does: identical ones are separate postings.
func (g given) facts() recon.Facts {
	var facts recon.Facts
	seen := map[recon.Digest]int{}
	for _, fact := range g {
		if p, ok := fact.(recon.Posting); ok {
			p.Digest = p.Identity()
			seen[p.Digest]++
			p.Occurrence = seen[p.Digest]
			fact = p
		}
		addFact(&facts, fact)
	}
	return facts
}

func addFact(facts *recon.Facts, fact any) {
	switch fact := fact.(type) {
	case recon.Transfer:
		facts.Transfers = append(facts.Transfers, fact)
	case recon.Event:
		facts.Events = append(facts.Events, fact)
	case recon.Posting:
		facts.Postings = append(facts.Postings, fact)
	case recon.Rejection:
		facts.Rejections = append(facts.Rejections, fact)
	case recon.Tie:
		facts.Ties = append(facts.Ties, fact)
	default:
		panic(fmt.Sprintf("%T is not a fact", fact))
	}
}

func (g given) items() []*recon.Item { return testRules().Group(g.facts()) }

// item is the first item, which is the first transfer's if there is one.
func (g given) item() *recon.Item { return g.items()[0] }

func coveredDays(from, to recon.Date) recon.Days {
	days := recon.Days{}
	for day := range (recon.Range{from, to}).Days() {
		days[day] = true
	}
	return days
}

// weekLater judges when every grace period is over and the ledger is whole.
func weekLater() recon.Judge {
	return recon.Judge{Rules: testRules(), Now: noon.AddDate(0, 0, 7), Covered: coveredDays(tuesday-30, tuesday+6)}
}

// verdicts gives each item's state, or for an exception all its types, as "type+also".
func (g given) verdicts(j recon.Judge) []string {
	var verdicts []string
	for _, it := range j.Rules.Group(g.facts()) {
		v := j.Verdict(it)
		text := string(v.State)
		if v.State == recon.Exception {
			text = string(v.Type)
		}
		for _, also := range v.Also() {
			text += "+" + string(also)
		}
		verdicts = append(verdicts, text)
	}
	return verdicts
}

type verdictCase struct {
	name  string
	facts given
	// want has one verdict for each item, with spaces between.
	want string
}

func checkVerdicts(t *testing.T, j recon.Judge, cases []verdictCase) {
	t.Helper()
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			equal(t, "verdicts", strings.Join(c.facts.verdicts(j), " "), c.want)
		})
	}
}

// tallied is a report with its lines.
type tallied struct {
	report.Report
	Listed map[report.Section][]recon.Line
}

// reportOn sums the ledger from the postings themselves, as a store does, and sorts the lines by id.
func reportOn(j recon.Judge, days recon.Range, facts recon.Facts, stages ...report.StageInput) tallied {
	ledger, seen := map[recon.Date]recon.Total{}, map[recon.ItemKey]bool{}
	for _, p := range facts.Postings {
		if total := ledger[p.Date]; !seen[p.Key()] {
			total.Add(p.Amount)
			ledger[p.Date], seen[p.Key()] = total, true
		}
	}
	listed := map[report.Section][]recon.Line{}
	j, items := j.Summarize(j.Rules.Group(facts))
	tally := report.NewTally(j, days, recon.ReportOptions{ListMatched: true}, func(section report.Section, line recon.Line) {
		listed[section] = append(listed[section], line)
	})
	for _, it := range items {
		verdict := j.Verdict(it)
		tally.Add(&verdict)
	}
	for _, lines := range listed {
		slices.SortFunc(lines, func(a, b recon.Line) int { return strings.Compare(string(a.ID), string(b.ID)) })
	}
	return tallied{tally.Finish(ledger, report.Inputs{Stages: stages}), listed}
}
