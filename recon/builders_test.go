package recon

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
	_ "time/tzdata" // the tests must not depend on the machine's zone files

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

// Unless a test says otherwise, its payment is PAY-1: $100.00 from account 1111 to account 2222,
// sent at noon on Tuesday 2026-06-02 under request id req-1, with track id trk-1 and receipt rcpt-1.
var (
	newYork = must(time.LoadLocation("America/New_York"))
	noon    = eastern("2026-06-02 12:00")
	tuesday = DateOf(noon)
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

func on(text string) Date { return must(ParseDate(text)) }

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func testRules() Rules {
	return Rules{
		Institution: Institution{"123456780", "sandbox"}, Zone: newYork, MaxAmount: 10_000_000_00,
		Reading: ReadingRules{InstID: "123456780", ProdEnv: "PROD", API: PIPA, NotFoundAfter: 15 * time.Minute},
		Match:   MatchRules{OutcomeGrace: time.Hour, EventGrace: 24 * time.Hour, PostingLagDays: 1},
		Cutoffs: Cutoffs{Zone: newYork, RTP: 24 * time.Hour, FedNow: 19*time.Hour + time.Minute},
	}
}

func testPayment() Payment {
	return Payment{
		Amount: 100_00, DebtorName: "Example Co", DebtorAccount: "1111", DebtorAccountType: Checking,
		CreditorName: "Sample LLC", CreditorAccount: "2222", CreditorRouting: "011000015", OriginatorType: Business,
	}
}

// history is a transfer's observations in their order.
type history = []Observation

func transfer(observations ...Observation) Transfer { return transferNo(1, observations...) }

// transferNo makes PAY-n under req-n. Each answer belongs to the attempt before it.
func transferNo(n int, observations ...Observation) Transfer {
	t := Transfer{
		BusinessID: BusinessID(fmt.Sprint("PAY-", n)), RequestID: RequestID(fmt.Sprint("req-", n)),
		Payment: testPayment(), Digest: testPayment().digest(), StagedAt: noon.Add(-time.Minute),
	}.WithObservations(observations...)
	attempts := 0
	for i := range t.Observations {
		switch o := &t.Observations[i]; o.Kind {
		case Attempted:
			attempts++
			fallthrough
		case Answered, Abandoned:
			o.Attempt = attempts
		}
	}
	return t
}

// sentTransfer is PAY-1 after PayCenter has taken it.
func sentTransfer(then ...Observation) Transfer {
	return transfer(append(history{posted, takenAs("trk-1")}, then...)...)
}

func withFee(t Transfer, fee Cents) Transfer {
	t.Fee = fee
	return t
}

var (
	posted       = Observation{Kind: Attempted, At: noon, API: PIPA}
	postedLegacy = Observation{Kind: Attempted, At: noon, API: Legacy}
	timedOut     = Observation{Kind: Answered, At: noon}
	processDied  = Observation{Kind: Abandoned, At: noon}
	heldLate     = Observation{Kind: PutOnHold, At: noon, Hold: holdLate}
	barredByFile = Observation{Kind: Barred, At: noon}
	cancelOrder  = Observation{Kind: Cancel, At: noon}
	releaseOrder = Observation{Kind: Release, At: noon.Add(time.Hour)}
)

func postedAt(at time.Time) Observation { return Observation{Kind: Attempted, At: at, API: PIPA} }

func answered(status int, codes ...ErrorCode) Observation {
	return Observation{Kind: Answered, At: noon, Reply: Reply{HTTPStatus: status, Codes: codes}}
}

func takenAs(id TrackID) Observation {
	return answered(201).stating(Details{TrackID: id, Status: "Pending"})
}

func foundAs(status string) Observation { return foundWith(Details{TrackID: "trk-1", Status: status}) }

func foundWith(details Details) Observation {
	return Observation{Kind: Found, At: noon}.stating(details)
}

// renamed is a lookup of one track id that PayCenter answered as accepted under another.
func renamed(from, to TrackID) Observation {
	o := foundWith(Details{TrackID: to, Status: "Accepted"})
	o.Asked = from
	return o
}

func missedAfter(minutes time.Duration) Observation {
	return Observation{Kind: NotFound, At: noon.Add(minutes * time.Minute)}
}

// thenAbsent adds just enough lookups to make a doubtful payment absent.
func thenAbsent(observations ...Observation) history {
	return append(observations, missedAfter(1), missedAfter(2), missedAfter(16))
}

func sentElsewhereAs(id TrackID) Observation {
	return Observation{Kind: SentElsewhere, At: noon, API: PIPA}.stating(Details{TrackID: id})
}

func settledAs(outcome Outcome) Observation {
	return Observation{Kind: Settle, At: noon, Outcome: outcome}
}

func (o Observation) stating(details Details) Observation {
	o.Details = details
	return o
}

// event makes an event about PAY-1. Each change is "Name=value", for a datum or a header field.
// Different events get different unique ids, unless a change says otherwise.
func event(code string, changes ...string) Event {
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
	header := EventHeader{
		Number: take("EventNum"), Product: take("EventProd"), InstID: take("InstId"),
		ProdEnv: take("ProdEnv"), UniqueID: take("EventUniqueId"), Time: take("EventTimeDt"),
	}
	var data []EventDatum
	for name, value := range values {
		data = append(data, EventDatum{name, value})
	}
	return NewEvent(header, data, noon.Add(time.Hour))
}

var (
	acceptedEvent = event("DrPmt/Acpt")
	rejectedEvent = event("DrPmt/Rej")
	inboundEvent  = event("CrPmt/Acpt", "OriginalTxnDirection=Inbound")
)

func debit(amount Cents) Posting { return credit(-amount) }

func credit(amount Cents) Posting {
	return Posting{Date: tuesday, Account: "1111", Amount: amount, ReceiptID: "rcpt-1"}
}

func (p Posting) dated(day Date) Posting {
	p.Date = day
	return p
}

func (p Posting) onAccount(account Account) Posting {
	p.Account = account
	return p
}

func (p Posting) naming(receipt ReceiptID, description string) Posting {
	p.ReceiptID, p.Description = receipt, description
	return p
}

func (p Posting) coded(code string) Posting {
	p.Code = code
	return p
}

// given is a list of transfers, events, postings, rejections and ties.
type given []any

// facts identifies the postings as an import does: identical ones are separate postings.
func (g given) facts() Facts {
	var facts Facts
	seen := map[Digest]int{}
	for _, fact := range g {
		if p, ok := fact.(Posting); ok {
			p.Digest = p.Identity()
			seen[p.Digest]++
			p.Occurrence = seen[p.Digest]
			fact = p
		}
		addFact(&facts, fact)
	}
	return facts
}

func addFact(facts *Facts, fact any) {
	switch fact := fact.(type) {
	case Transfer:
		facts.Transfers = append(facts.Transfers, fact)
	case Event:
		facts.Events = append(facts.Events, fact)
	case Posting:
		facts.Postings = append(facts.Postings, fact)
	case Rejection:
		facts.Rejections = append(facts.Rejections, fact)
	case Tie:
		facts.Ties = append(facts.Ties, fact)
	default:
		panic(fmt.Sprintf("%T is not a fact", fact))
	}
}

func (g given) items() []*Item { return testRules().Group(g.facts()) }

// item is the first item, which is the first transfer's if there is one.
func (g given) item() *Item { return g.items()[0] }

func coveredDays(from, to Date) Days {
	days := Days{}
	for day := range (Range{from, to}).Days() {
		days[day] = true
	}
	return days
}

// weekLater judges when every grace period is over and the ledger is whole.
func weekLater() Judge {
	return Judge{Rules: testRules(), Now: noon.AddDate(0, 0, 7), Covered: coveredDays(tuesday-30, tuesday+6)}
}

// verdicts gives each item's state, or for an exception all its types, as "type+also".
func (g given) verdicts(j Judge) []string {
	var verdicts []string
	for _, it := range j.Rules.Group(g.facts()) {
		v := j.Verdict(it)
		text := string(v.State)
		if v.State == Exception {
			text = string(v.Type)
		}
		for _, also := range v.also {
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

func checkVerdicts(t *testing.T, j Judge, cases []verdictCase) {
	t.Helper()
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			equal(t, "verdicts", strings.Join(c.facts.verdicts(j), " "), c.want)
		})
	}
}

// tallied is a report with its lines.
type tallied struct {
	Report
	Listed map[Section][]Line
}

// reportOn sums the ledger from the postings themselves, as a store does, and sorts the lines by id.
func reportOn(j Judge, days Range, facts Facts, stages ...StageInput) tallied {
	ledger, seen := map[Date]Total{}, map[ItemKey]bool{}
	for _, p := range facts.Postings {
		if total := ledger[p.Date]; !seen[p.Key()] {
			total.Add(p.Amount)
			ledger[p.Date], seen[p.Key()] = total, true
		}
	}
	listed := map[Section][]Line{}
	tally := j.NewTally(days, ReportOptions{ListMatched: true}, func(section Section, line Line) {
		listed[section] = append(listed[section], line)
	})
	for _, it := range j.Rules.Group(facts) {
		verdict := j.Verdict(it)
		tally.Add(&verdict)
	}
	for _, lines := range listed {
		slices.SortFunc(lines, func(a, b Line) int { return strings.Compare(string(a.ID), string(b.ID)) })
	}
	return tallied{tally.Finish(ledger, Inputs{Stages: stages}), listed}
}
