package web

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"payrecon/exporters"
	"payrecon/jobs/internal/ingest"
	"payrecon/jobs/internal/publish"
	"payrecon/recon"
	"payrecon/recon/report"
	"payrecon/sql/pg"
	"payrecon/sql/reports"
)

// may is a day of May 2026, in which the 11th and 18th are Mondays and the 25th is a holiday.
func may(day int) recon.Date { return week.From + recon.Date(day-22) }

func between(first, last int) recon.Range { return recon.Range{From: may(first), To: may(last)} }

// rtpDay is one day of RTP as its files give it. The accounts are kept here, by nothing of the product's.
type rtpDay struct {
	events, postings, items string
	sent, received          recon.Total
	funding, fees, booked   recon.Cents
}

// rtpBank has RTP's files from the 11th on. Both accounts open at $20,000.00.
type rtpBank struct {
	*bank
	days [32]rtpDay
	// loaded is the last day whose files are in.
	loaded int
}

// newRTPBank is for reports only: its pages keep the usual rules.
func newRTPBank(t *testing.T, change func(*recon.MatchRules)) *rtpBank {
	b := newBank(t)
	rules := b.DB.Rules
	if rules.Match.OtherChannels = true; change != nil {
		change(&rules.Match)
	}
	b.Use(must(pg.Open(t.Context(), b.database, rules)))
	t.Cleanup(func() { b.check(b.DB.Close()) })
	return &rtpBank{bank: b, loaded: 10}
}

// event is at noon, and about money received unless the amount is negative.
func (b *rtpBank) event(id string, day int, amount recon.Cents, status, rail string) {
	kind, direction, data := "CrPmt", "Inbound", ""
	if amount < 0 {
		kind, direction = "DrPmt", "Outbound"
	}
	for _, datum := range [][2]string{
		{"PmtHubActType", kind}, {"PmtHubActStat", status}, {"OriginalTxnDirection", direction}, {"PmtRailType", rail},
		{"PmtHubTrakId", "TRACK-" + id}, {"TrnRcptId", "RECEIPT-" + id}, {"XferAmt", amount.Abs().String()},
	} {
		data += fmt.Sprintf("<EventDataInfo><Name>%s</Name><Val>%s</Val></EventDataInfo>", datum[0], datum[1])
	}
	b.days[day].events += fmt.Sprintf("<EESEventInfo><EventNum>800</EventNum><EventProd>PayCenter</EventProd><EventTimeDt>%sT16:00:00</EventTimeDt>"+
		"<InstId>123456780</InstId><ProdEnv>PROD</ProdEnv><EventUniqueId>%s</EventUniqueId><EventDataInfoArray>%s</EventDataInfoArray></EESEventInfo>", may(day), id, data)
}

func (b *rtpBank) settle(id string, day int, amount recon.Cents) {
	d := &b.days[day]
	total, direction := &d.received, "received"
	if amount < 0 {
		total, direction = &d.sent, "sent"
	}
	total.Add(amount.Abs())
	d.items += fmt.Sprintf("%s,RTP,%s,%s,TRACK-%s\n", may(day), direction, amount.Abs(), id)
}

func (b *rtpBank) post(id string, day int, amount recon.Cents, code string) {
	b.days[day].booked += amount
	b.days[day].postings += fmt.Sprintf("%s,1111,%s,RECEIPT-%s,%s\n", may(day), amount, id, code)
}

// pay makes a payment that every side has. Without a day to post it on, its posting is lost.
func (b *rtpBank) pay(id string, day int, amount recon.Cents, posted int) {
	b.event(id, day, amount, "Acpt", "RTP")
	if b.settle(id, day, amount); posted != 0 {
		b.post(id, posted, amount, "183")
	}
}

func (b *rtpBank) posts(day int) bool { return b.DB.Rules.Match.Calendar.IsBusinessDay(may(day)) }

// loadThrough loads what has not been, as one file of each kind.
func (b *rtpBank) loadThrough(last int) *rtpBank {
	var events, postings, items, totals, balances string
	network, books, days := recon.Cents(20_000_00), recon.Cents(20_000_00), between(b.loaded+1, last)
	for day, d := range b.days[:last+1] {
		opening := network
		network, books = network+d.received.Amount-d.sent.Amount+d.funding-d.fees, books+d.booked
		if day <= b.loaded {
			continue
		}
		events, postings, items = events+d.events, postings+d.postings, items+d.items
		totals += fmt.Sprintf("%s,RTP,%d,%s,%d,%s,%s,%s,%s,%s,%s\n", may(day), d.sent.Count, d.sent.Amount, d.received.Count, d.received.Amount,
			opening, max(d.funding, 0), max(-d.funding, 0), d.fees, network)
		if b.posts(day) {
			balances += fmt.Sprintf("%s,RTP,%s\n", may(day), books)
		}
	}
	b.loaded = last
	ctx, load, options := b.Context(), b.Ingest(), ingest.ImportOptions{}
	if events != "" {
		must(load.ImportEvents(ctx, b.input("events.xml", `<EESEventInfoArray xmlns="http://jackhenry.com/jxchange/JES/2008">`+events+"</EESEventInfoArray>"), options))
	}
	must(load.ImportLedger(ctx, b.input("ledger.csv", "post_date,account,amount,receipt_id,transaction_code\n"+postings), ingest.LedgerOptions{Covers: days}))
	must(load.ImportStatement(ctx, b.input("totals.csv",
		"date,rail,sent_count,sent_amount,received_count,received_amount,opening_balance,funding,drawdown,network_fees,closing_balance\n"+totals), options))
	if items != "" {
		must(load.ImportStatementOf(ctx, b.input("items.csv", "date,rail,direction,amount,reference\n"+items), options, days))
	}
	if balances != "" {
		must(load.ImportBalances(ctx, b.input("balances.csv", "date,rail,closing_balance\n"+balances), options))
	}
	return b
}

func (b *rtpBank) balances(first, last int) []report.Balance {
	return must(b.Publish().Report(b.Context(), publish.Request{Days: between(first, last), Format: exporters.JSON, To: publish.Destination{Out: &strings.Builder{}}})).Balances
}

// figures outlines each proved day as "day: reconciling difference".
func figures(balances []report.Balance) string {
	var days []string
	for _, b := range balances {
		days = append(days, fmt.Sprintf("%d: %s %s", b.Date-may(0), b.Reconciling, b.Difference))
	}
	return strings.Join(days, ", ")
}

func (b *rtpBank) open() (found []reports.Exception) {
	must(b.Reports.Exceptions(b.Context(), reports.ExceptionFilter{Status: recon.StatusOpen}, b.Clock(), func(e reports.Exception) { found = append(found, e) }))
	return found
}

func (b *rtpBank) openOf(kind recon.ExceptionType) reports.Exception {
	b.Helper()
	found := slices.DeleteFunc(b.open(), func(e reports.Exception) bool { return e.Type != kind })
	if len(found) != 1 {
		b.Fatalf("%d exceptions are %s", len(found), kind)
	}
	return found[0]
}

// outline gives each open exception as "type day amount".
func (b *rtpBank) outline() string {
	var lines []string
	for _, e := range b.open() {
		lines = append(lines, fmt.Sprintf("%s %d %s", e.Type, e.Date-may(0), e.Amount))
	}
	slices.Sort(lines)
	return strings.Join(lines, ", ")
}

func same[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func TestAWeeksBalancesFailOnlyByWhatNoItemAccountsFor(t *testing.T) {
	t.Parallel()
	b := newRTPBank(t, nil)
	b.pay("evening", 14, 820_00, 15)
	b.settle("lost", 14, 9000_00)
	b.pay("out", 15, -310_00, 15)
	b.event("unsettled", 15, -64_00, "Acpt", "RTP")
	b.post("unsettled", 15, -64_00, "183")
	b.days[15].funding, b.days[15].booked = 5000_00, b.days[15].booked+5000_00
	b.days[15].fees, b.days[18].booked = 1_35, -1_35
	b.pay("weekend", 16, 77_00, 18)
	b.days[19].funding, b.days[19].booked = -2000_00, -2000_00-18_40

	const others = "network_only 14 9000.00, not_on_statement 15 64.00"
	same(t, "the week", figures(b.loadThrough(20).balances(14, 20)), "14: 9820.00 0.00, 15: 9062.65 0.00, 18: 9064.00 0.00, 19: 9064.00 18.40, 20: 9064.00 18.40")
	same(t, "its exceptions", b.outline(), "balance_difference 19 18.40, "+others)

	difference := b.openOf(recon.BalanceDifference)
	thursday := b.balances(14, 14)[0].Items
	same(t, "an old day's items", []string{thursday[0].What, string(thursday[1].ID)}, []string{"payment TRACK-evening, cleared on 2026-05-15", string(b.openOf(recon.NetworkOnly).ID)})
	same(t, "the exception after that rerun", b.openOf(recon.BalanceDifference).Basis, difference.Basis)

	b.days[21].booked, b.days[22].booked = 8_40, 10_00
	b.loadThrough(21).balances(21, 21)
	same(t, "corrected in part", b.outline(), "balance_difference 19 10.00, "+others)
	same(t, "its id", b.openOf(recon.BalanceDifference).ID, difference.ID)
	b.loadThrough(22).balances(22, 22)
	same(t, "corrected", b.outline(), others)
	same(t, "the days that differed", figures(b.balances(20, 21)), "20: 9064.00 18.40, 21: 9064.00 10.00")
	same(t, "after their rerun", b.outline(), others)
}

func TestPeopleAgreeADifferenceDateAnExplanationAndGiveARail(t *testing.T) {
	t.Parallel()
	b := &rtpBank{bank: newBank(t), loaded: 10}
	first, second := b.user("first", recon.Preparer), b.user("second", recon.Approver)
	both := func(id, kind string, fields ...string) {
		t.Helper()
		first.decide(id, kind, append(fields, "note", "Seen in the core")...).is(http.StatusOK)
		second.decide(id, "approve").is(http.StatusOK, "Approved")
	}
	b.days[11].booked = -500_00
	b.loadThrough(11).balances(11, 11)
	opening := string(b.openOf(recon.BalanceDifference).ID)
	first.get(paymentURL(opening)).is(http.StatusOK, "RTP record of 2026-05-11", "agree a difference that stays").lacks("Its rail")
	both(opening, "explain", "code", "other")

	b.pay("unposted", 12, 40_00, 0)
	b.days[20].booked = 40_00
	b.post("stray", 13, -7_00, "183")
	same(t, "with an item that has no rail", figures(b.loadThrough(14).balances(11, 14)), "11: 500.00 0.00, 12: 540.00 0.00, 13: 540.00 7.00, 14: 540.00 7.00")
	both(string(b.openOf(recon.PostingWithoutPayment).ID), "rail", "rail", "RTP")
	same(t, "once it has one", figures(b.balances(13, 13)), "13: 547.00 0.00")
	same(t, "the exceptions", b.outline(), "missing_posting 12 40.00, posting_without_payment 13 7.00")

	const id = "TRACK-unposted"
	first.decide(id, "explain", "code", "other", "note", "By hand", "taken_up", "20 May").is(http.StatusUnprocessableEntity, "is not a date")
	first.decide(id, "explain", "code", "other", "note", "By hand", "taken_up", "2026-05-11").is(http.StatusUnprocessableEntity, "before 2026-05-12")
	both(id, "explain", "code", "other", "taken_up", "2026-05-20")
	second.get(paymentURL(id)).is(http.StatusOK, "Seen in the core (taken up in the books on 2026-05-20)")
	same(t, "around that date", figures(b.loadThrough(20).balances(19, 20)), "19: 547.00 0.00, 20: 507.00 0.00")

	// A payment that was never an exception can be given a rail too.
	b.event("reversed", 21, 25_00, "Rej", "")
	b.post("reversed", 21, 25_00, "183")
	b.post("reversed", 22, -25_00, "183")
	same(t, "a reversal with no rail", figures(b.loadThrough(22).balances(21, 22)), "21: 507.00 -25.00, 22: 507.00 0.00")
	const reversed = "TRACK-reversed"
	foundBy := first.get(paymentURL(reversed)).is(http.StatusOK, "Matched", "Its rail").values("found_by")[0]
	first.decide(reversed, "rail", "rail", "RTP", "note", "Seen", "found_by", foundBy).is(http.StatusOK, "Proposed the rail for 1 item")
	first.decide(reversed, "approve", "found_by", foundBy).is(http.StatusUnprocessableEntity, "someone else must approve it")
	second.decide(reversed, "approve", "found_by", foundBy).is(http.StatusOK, "Two people gave it RTP")
	same(t, "with its rail", figures(b.balances(21, 21)), "21: 482.00 0.00")
}

func TestAnExplanationsDateCarriesItsItemIntoLaterReports(t *testing.T) {
	t.Parallel()
	b := newRTPBank(t, sumInbound)
	b.pay("summed", 12, 40_00, 0)
	b.pay("own", 12, -9_00, 0)
	b.days[26].booked = 31_00
	b.loadThrough(13).balances(11, 13)
	for _, kind := range []recon.DecisionKind{recon.Explain, recon.Approve} {
		ruling := reports.Ruling{By: recon.Person{Name: recon.Actor(kind), Role: recon.Approver}, Kind: kind, Note: "By hand", Code: "other", TakenUp: may(26)}
		for _, e := range b.open() {
			ruling.Targets = append(ruling.Targets, reports.Target{ID: e.ID, Basis: e.Basis})
		}
		same(t, "refusals", len(must(b.Reports.Decide(t.Context(), ruling, may(14).Start(zone)))), 0)
	}
	b.balances(13, 13)
	b.loadThrough(26)
	same(t, "the figures", figures(b.balances(22, 26)), "22: 31.00 0.00, 26: 0.00 0.00")
	same(t, "a day alone", figures(b.balances(21, 21)), "21: 31.00 0.00")
}

func sumInbound(match *recon.MatchRules) {
	match.LedgerCutoff, match.Summaries = 18*time.Hour, recon.SummaryRules{{Codes: []string{"901"}, Rail: recon.RTP, Direction: recon.Inbound}}
}

func TestTheFirstReportToApplyAStandingRuleAgreesWithItsOwnBalance(t *testing.T) {
	t.Parallel()
	b := newRTPBank(t, nil)
	terms := recon.RuleTerms{Name: "Cents", Condition: recon.RuleCondition{Type: recon.AmountMismatch}, ItemCap: 1_00, MonthCap: 9_00, Expires: may(31), Note: "Swept each day"}
	b.check(b.Reports.ProposeRule(t.Context(), recon.Person{Name: "first", Role: recon.Preparer}, terms, may(1).Start(zone)))
	b.check(b.Reports.ApproveRule(t.Context(), recon.Person{Name: "second", Role: recon.Approver}, "Cents", "", may(1).Start(zone)))
	b.pay("short", 12, 40_25, 0)
	b.post("short", 12, 40_00, "183")
	b.days[12].booked += 25
	same(t, "the figures", figures(b.loadThrough(12).balances(12, 12)), "12: 0.00 0.00")
	same(t, "the exceptions", b.outline(), "")
}

func TestARetractedPostingReconcilesAgain(t *testing.T) {
	t.Parallel()
	b := newRTPBank(t, nil)
	b.pay("late", 12, 40_00, 0)
	b.loadThrough(20)
	must(b.Ingest().ImportLedger(t.Context(), b.input("wrong.csv", "post_date,account,amount,receipt_id\n2026-05-18,1111,40.00,RECEIPT-late\n"), ingest.LedgerOptions{}))
	same(t, "with the posting", figures(b.balances(20, 20)), "20: 0.00 40.00")
	imports := must(b.Store.LedgerImports(t.Context()))
	wrong := slices.MaxFunc(imports, func(a, b recon.Imported) int { return int(a.ID - b.ID) })
	must(b.Store.Retract(t.Context(), wrong.Number, "first", "another bank's file", b.Clock()))
	b.balances(12, 12)
	same(t, "without it", figures(b.balances(20, 20)), "20: 40.00 0.00")
}

func TestNightlyBalancesAgreeWithOneRerunAndWithBooksKeptApart(t *testing.T) {
	t.Parallel()
	for seed, rules := range []func(*recon.MatchRules){nil, sumInbound} {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			b, random := newRTPBank(t, rules), rand.New(rand.NewPCG(uint64(seed), 3))
			postingDay := func(day int) int {
				for !b.posts(day) {
					day++
				}
				return day
			}
			var entries [32]recon.Cents
			for n := range 60 {
				id, day, amount := fmt.Sprint(n), 14+random.IntN(6), recon.Cents(1+random.IntN(900_00))*recon.Cents(1-2*random.IntN(2))
				switch fate := random.IntN(8); {
				case fate == 0:
					b.settle(id, day, amount)
				case rules != nil && amount > 0:
					b.pay(id, day, amount, 0)
					entries[postingDay(day)] += amount
				case fate == 1:
					b.pay(id, day, amount, 0)
				default:
					b.pay(id, day, amount, postingDay(day+[]int{0, 0, 0, 1, 1, 6}[fate-2]))
				}
			}
			// These are too many to list on any day but a report's last.
			for n := range recon.MostListed + 1 {
				b.pay(fmt.Sprint("many", n), 15, -1_00, 18)
			}
			for day, amount := range entries {
				if amount != 0 && day != 15 {
					b.post(fmt.Sprint("sum", day), day, amount, "901")
				}
			}
			b.days[19].booked -= 12_34

			var nightly []report.Balance
			for b.loadThrough(13); b.loaded < 21; {
				from := b.loaded + 1
				nightly = append(nightly, b.loadThrough(postingDay(from)).balances(from, b.loaded)...)
			}
			difference, rerun := b.openOf(recon.BalanceDifference), b.balances(14, 21)
			same(t, "the rerun", figures(rerun), figures(nightly))
			same(t, "the exception", b.openOf(recon.BalanceDifference).Basis, difference.Basis)
			var differences []recon.Cents
			for _, day := range rerun {
				var listed recon.Cents
				for _, item := range day.Items {
					listed += item.Amount
				}
				same(t, "the items", listed, day.Reconciling)
				differences = append(differences, day.Difference)
			}
			same(t, "the differences", differences, []recon.Cents{0, 0, 0, 12_34, 12_34, 12_34})
			summed := func(item recon.ReconcilingItem) bool { return item.Count > recon.MostListed }
			same(t, "Friday has one line for many", []bool{slices.ContainsFunc(b.balances(15, 15)[0].Items, summed), slices.ContainsFunc(rerun[1].Items, summed)}, []bool{false, true})
		})
	}
}
