package recon_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"payrecon/recon"
	"payrecon/recon/crosscheck"
)

// A scene is facts, entries, totals and [itemsOf] days. A day that has an entry has items.
type scene []any

// itemsOf says that a rail's items are in for so many days from Tuesday.
type itemsOf struct {
	rail recon.Rail
	days recon.Date
}

var twoDays = itemsOf{recon.RTP, 2}

// again is a second debit of the sent transfer.
var again = dated(debit(100_00), tuesday+1)

// came is inbound payment n with its credit. Each change is as for [event].
func came(n int, amount recon.Cents, changes ...string) scene {
	receipt := fmt.Sprint("rcpt-in", n)
	return scene{
		event("CrPmt/Acpt", append([]string{"OriginalTxnDirection=Inbound", fmt.Sprint("PmtHubTrakId=in-", n), "TrnRcptId=" + receipt, "XferAmt=" + amount.String(), "CrAcctId=1111"}, changes...)...),
		naming(credit(amount), recon.ReceiptID(receipt), ""),
	}
}

func entry(amount recon.Cents, reference string) recon.Entry {
	e := recon.Entry{Date: tuesday, Rail: recon.RTP, Kind: recon.PaymentEntry, Amount: amount}
	e.IDs[recon.EntryReference] = reference
	return e
}

func later(e recon.Entry, days recon.Date) recon.Entry { e.Date += days; return e }
func onFedNow(e recon.Entry) recon.Entry               { e.Rail = recon.FedNow; return e }
func asFunding(e recon.Entry) recon.Entry              { e.Kind = recon.FundingEntry; return e }

func withID(e recon.Entry, field recon.EntryField, id string) recon.Entry {
	e.IDs[field] = id
	return e
}

func totalsOf(rail recon.Rail, days recon.Date, signed ...recon.Cents) recon.StatementLine {
	line := recon.StatementLine{Date: tuesday + days, Rail: rail}
	for _, amount := range signed {
		if amount < 0 {
			line.Sent.Add(-amount)
		} else {
			line.Received.Add(amount)
		}
	}
	return line
}

func stated(amount recon.Cents) recon.Stated { return recon.Stated{Amount: amount, Given: true} }

func (s scene) flat() (all scene) {
	for _, part := range s {
		if inner, nested := part.(scene); nested {
			all = append(all, inner.flat()...)
		} else {
			all = append(all, part)
		}
	}
	return all
}

// checked gives the items once the record has been set beside them, and what came of each day.
func (s scene) checked(rules recon.Rules) ([]*recon.Item, []crosscheck.Day) {
	var ours given
	records, entries := map[recon.RailDate]*recon.RecordDay{}, map[recon.RailDate][]recon.Entry{}
	record := func(day recon.Date, rail recon.Rail) *recon.RecordDay {
		key := recon.RailDate{Date: day, Rail: rail}
		records[key] = cmp.Or(records[key], &recon.RecordDay{Date: day, Rail: rail})
		return records[key]
	}
	for _, part := range s.flat() {
		switch part := part.(type) {
		case recon.Entry:
			key := recon.RailDate{Date: part.Date, Rail: part.Rail}
			record(part.Date, part.Rail).ItemImports, entries[key] = []recon.FactID{1}, append(entries[key], part)
		case itemsOf:
			for day := range part.days {
				record(tuesday+day, part.rail).ItemImports = []recon.FactID{1}
			}
		case recon.StatementLine:
			record(part.Date, part.Rail).Totals = &part
		default:
			ours = append(ours, part)
		}
	}
	read := func(day recon.RecordDay, visit func(*recon.Entry) error) error {
		for _, e := range entries[recon.RailDate{Date: day.Date, Rail: day.Rail}] {
			must(0, visit(&e))
		}
		return nil
	}
	facts, window := ours.facts(), crosscheck.NewWindow(rules, recon.Range{tuesday - 7, tuesday + 14})
	for _, day := range records {
		must(0, window.AddRecord(*day, read))
	}
	for _, it := range rules.Group(facts) {
		window.AddItem(1, it)
	}
	result := must(window.Compare([2]crosscheck.Proven{}, read))
	for _, f := range result.Findings {
		facts.Crosschecks = append(facts.Crosschecks, f.Crosscheck)
	}
	return rules.Group(facts), result.Days
}

// found lists all that is not matched, as "type+also track amount" and, if it is not Tuesday's, its day.
func (s scene) found(j recon.Judge) string {
	var found []string
	items, _ := s.checked(j.Rules)
	for _, it := range items {
		v := j.Verdict(it)
		text := cmp.Or(string(v.Type), string(v.State))
		for _, also := range v.Also() {
			text += "+" + string(also)
		}
		if text = recon.PhraseWith(" ", text, string(v.TrackID()), v.Amount().String()); v.Date != tuesday {
			text += fmt.Sprintf(" %+d", v.Date-tuesday)
		}
		if v.State != recon.Matched && (v.State != recon.Funding || v.Crosscheck(recon.OnRecord) == nil) {
			found = append(found, text)
		}
	}
	slices.Sort(found)
	return strings.Join(found, ", ")
}

type sceneCase struct {
	name  string
	scene scene
	want  string
}

func checkScenes(t *testing.T, j recon.Judge, cases []sceneCase) {
	t.Helper()
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			all, random := c.scene.flat(), rand.New(rand.NewPCG(1, 2))
			for range 4 {
				equal(t, "found", all.found(j), c.want)
				random.Shuffle(len(all), func(a, b int) { all[a], all[b] = all[b], all[a] })
			}
		})
	}
}

func TestEntriesTieToPayments(t *testing.T) {
	paid, net := scene{sentTransfer(), acceptedEvent, debit(100_00)}, func(id string) string { return "NetworkPrimaryReferenceId=" + id }
	byLookup := scene{sentTransfer(foundWith(recon.Details{TrackID: "trk-1", Status: "Accepted", ReceiptID: "rcpt-1"})), debit(100_00)}
	proof := scene{came(9, 9_00, net("N9")), entry(9_00, "N9"), twoDays}
	checkScenes(t, weekLater(), []sceneCase{
		{"no record", paid, ""},
		{"by track id, in any case", scene{paid, entry(-100_00, " TRK-1"), twoDays}, ""},
		{"by amount", scene{paid, entry(-100_00, "theirs-1"), twoDays}, ""},
		{"an entry alone", scene{entry(5_00, "N1"), entry(5_00, "N1")}, "network_only 5.00, network_only 5.00"},
		{"a lost event is one exception", scene{entry(5_00, "N1"), came(1, 5_00)[1]}, "network_only 5.00"},
		{"a posting on the other side is not the entry's", scene{entry(-5_00, "N1"), came(1, 5_00)[1]}, "network_only 5.00, posting_without_payment 5.00"},
		{"missing from two days", scene{paid, twoDays}, "not_on_statement trk-1 100.00"},
		{"missing from one day", scene{paid, itemsOf{recon.RTP, 1}}, "waiting trk-1 100.00"},
		{"the next day's totals have no room", scene{paid, itemsOf{recon.RTP, 1}, totalsOf(recon.RTP, 1)}, "not_on_statement trk-1 100.00"},
		{"the next day's totals have it", scene{paid, itemsOf{recon.RTP, 1}, totalsOf(recon.RTP, 1, -100_00)}, ""},
		{"on the next day by amount", scene{paid, later(entry(-100_00, ""), 1), twoDays}, ""},
		{"on the day before by amount", scene{paid, later(entry(-100_00, ""), -1), twoDays}, ""},
		{"the day before by amount, while its own is not in", scene{paid, later(entry(-100_00, ""), -1)}, "network_only 100.00 -1"},
		{"the day before by id, while its own is not in", scene{paid, later(entry(-100_00, "trk-1"), -1)}, ""},
		{"two days away", scene{paid, later(entry(-100_00, "trk-1"), 2), twoDays}, "network_only 100.00 +2, not_on_statement trk-1 100.00"},
		{"the other direction", scene{paid, entry(100_00, "trk-1"), twoDays}, "network_only 100.00, not_on_statement trk-1 100.00"},
		{"the other rail", scene{paid, onFedNow(entry(-100_00, "trk-1")), twoDays}, "network_only 100.00, not_on_statement trk-1 100.00"},
		{"another amount", scene{paid, entry(-101_00, "trk-1"), twoDays}, "amount_mismatch trk-1 100.00"},
		{"a second entry", scene{paid, entry(-101_00, "trk-1"), entry(-100_00, "trk-1"), twoDays}, "network_only 101.00"},
		{"a second entry takes no other payment", scene{came(1, 5_00), came(2, 5_00, "PmtHubTrakId=", "X-Request-ID=r2"), entry(5_00, "in-1"), entry(5_00, "in-1"), twoDays},
			"network_only 5.00, not_on_statement 5.00"},
		{"a second entry and a second posting are one exception", scene{paid, again, entry(-100_00, "trk-1"), entry(-100_00, "trk-1"), twoDays},
			"network_only+duplicate_posting trk-1 100.00"},
		{"and so they are with no ids", scene{paid, again, entry(-100_00, ""), entry(-100_00, ""), twoDays}, "network_only+duplicate_posting trk-1 100.00"},
		{"or by totals", scene{paid, again, totalsOf(recon.RTP, 0, -100_00, -100_00)}, "network_only+duplicate_posting trk-1 100.00"},
		{"but not under another id", scene{paid, again, entry(-100_00, "trk-1"), entry(-100_00, "trk-2"), twoDays}, "duplicate_posting trk-1 100.00, network_only 100.00"},
		{"a third entry is another", scene{paid, again, entry(-100_00, "trk-1"), entry(-100_00, "trk-1"), entry(-100_00, "trk-1"), twoDays},
			"network_only 100.00, network_only+duplicate_posting trk-1 100.00"},
		{"paid twice, and settled twice", scene{paid, event("DrPmt/Acpt", "PmtHubTrakId=trk-2", "X-Request-ID=req-1"), entry(-100_00, "trk-1"), entry(-100_00, "trk-2"), twoDays},
			"duplicate_payment trk-1 100.00"},
		{"rejected, yet settled", scene{sentTransfer(), rejectedEvent, entry(-100_00, "trk-1")}, "outcome_conflict trk-1 100.00"},
		{"cancelled, yet settled", scene{transfer(cancelOrder), entry(-100_00, "req-1")}, "outcome_conflict 100.00"},
		{"rejected, and another of its amount settled", scene{sentTransfer(), rejectedEvent, entry(-100_00, "")}, "network_only 100.00"},
		{"in doubt, and settled", scene{sentTransfer(), entry(-100_00, "trk-1")}, "outcome_unknown trk-1 100.00"},
		{"no known rail", scene{byLookup, onFedNow(entry(-100_00, "")), twoDays}, "missing_event trk-1 100.00"},
		{"no known rail, and one rail's items lack it", scene{byLookup, twoDays}, "missing_event trk-1 100.00"},
		{"no known rail, and both lack it", scene{byLookup, twoDays, itemsOf{recon.FedNow, 2}}, "not_on_statement+missing_event trk-1 100.00"},
		{"ids of a kind that has not tied", scene{came(1, 5_00, net("N1")), entry(5_00, "N2"), twoDays}, ""},
		{"ids of a kind that has", scene{proof, came(1, 5_00, net("N1")), entry(5_00, "N2")}, "network_only 5.00, not_on_statement in-1 5.00"},
		{"one side lacks that kind", scene{proof, came(1, 5_00, net("N1")), came(2, 5_00), entry(5_00, "N2"), entry(5_00, "NOTPROVIDED")}, ""},
		{"it has tied on the other rail only", scene{proof, came(1, 5_00, net("N1"), "PmtRailType=FedNow"), onFedNow(entry(5_00, "N2"))}, ""},
		{"a shared id ties nothing", scene{proof, came(1, 5_00, net("N1")), came(2, 6_00, net("N1")), entry(6_00, "N1"), entry(5_00, "N1")}, ""},
		{"a shared id hides nothing", scene{proof, came(1, 5_00, net("N1")), came(2, 6_00, net("N1")), entry(5_00, "N1"), entry(6_00, "N2")},
			"network_only 6.00, not_on_statement in-2 6.00"},
		{"an id in the text", scene{came(1, 5_00, net("20260602NET00001")), withID(entry(6_00, ""), recon.EntryText, "RTP CREDIT/20260602NET00001/X"), twoDays},
			"amount_mismatch in-1 5.00"},
		{"a weak id yields to a strong one that differs", scene{proof, came(1, 5_00, net("N1"), "EndtoEndId=E1"), withID(entry(6_00, "N2"), recon.EntryEndToEndID, "E1")},
			"network_only 6.00, not_on_statement in-1 5.00"},
	})
}

func TestTotalsAreSetBesideOurs(t *testing.T) {
	five, byLookup := came(1, 5_00), scene{sentTransfer(foundWith(recon.Details{TrackID: "trk-1", Status: "Accepted", ReceiptID: "rcpt-1"})), debit(100_00)}
	closing := func(line recon.StatementLine, amount recon.Cents) recon.StatementLine {
		line.Closing = stated(amount)
		return line
	}
	opening := func(line recon.StatementLine, amount recon.Cents) recon.StatementLine {
		line.Opening = stated(amount)
		return line
	}
	withFunding := totalsOf(recon.RTP, 0, 5_00, 900_00)
	withFunding.WithFunding = true
	checkScenes(t, weekLater(), []sceneCase{
		{"they agree", scene{five, totalsOf(recon.RTP, 0, 5_00), totalsOf(recon.FedNow, 0)}, ""},
		{"another sum", scene{five, totalsOf(recon.RTP, 0, 5_01)}, "statement_difference 0.01"},
		{"another count", scene{five, totalsOf(recon.RTP, 0, 2_00, 3_00)}, "statement_difference 0.00"},
		{"both ways, which do not cancel", scene{five, totalsOf(recon.RTP, 0, 5_00, 7_00, -7_00)}, "statement_difference 14.00"},
		{"one crossed midnight", scene{five, totalsOf(recon.RTP, 0), totalsOf(recon.RTP, 1, 5_00)}, ""},
		{"another came the next day", scene{five, totalsOf(recon.RTP, 0), totalsOf(recon.RTP, 1, 6_00)}, "statement_difference 5.00, statement_difference 6.00 +1"},
		{"a lost event's posting explains it", scene{five, came(2, 7_00)[1], totalsOf(recon.RTP, 0, 5_00, 7_00)}, "network_only 7.00"},
		{"a lost event explains its own direction", scene{came(2, 7_00)[1], totalsOf(recon.RTP, 0, 7_00, -3_00)}, "network_only 7.00, statement_difference 3.00"},
		{"a posting of another amount does not", scene{five, came(2, 6_00)[1], totalsOf(recon.RTP, 0, 5_00, 7_00)}, "posting_without_payment 6.00, statement_difference 7.00"},
		{"items explain it", scene{five, totalsOf(recon.RTP, 0, 5_00, 7_00), entry(5_00, ""), entry(7_00, "")}, "network_only 7.00"},
		{"items that do not add up", scene{five, came(2, 7_00), totalsOf(recon.RTP, 0, 5_00, 7_00), entry(5_00, ""), twoDays}, "statement_difference 7.00"},
		{"funding among the totals", scene{five, withFunding, entry(5_00, ""), asFunding(entry(900_00, ""))}, ""},
		{"no known rail, and one rail has it", scene{byLookup, totalsOf(recon.FedNow, 0, -100_00)}, "missing_event trk-1 100.00"},
		{"no known rail, and one rail unstated", scene{byLookup, totalsOf(recon.RTP, 0)}, "missing_event trk-1 100.00"},
		{"no known rail, and neither has it", scene{byLookup, totalsOf(recon.RTP, 0), totalsOf(recon.FedNow, 0)}, "missing_event trk-1 100.00, statement_difference 100.00"},
		{"it rolls", scene{five, closing(totalsOf(recon.RTP, -1), 50_00), closing(totalsOf(recon.RTP, 0, 5_00), 55_00)}, ""},
		{"it does not roll", scene{five, closing(totalsOf(recon.RTP, -1), 50_00), opening(closing(totalsOf(recon.RTP, 0, 5_00), 58_00), 53_00)}, "statement_difference 3.00"},
		{"a wrong total is one cause", scene{five, closing(totalsOf(recon.RTP, -1), 50_00), closing(totalsOf(recon.RTP, 0, 9_00), 55_00)}, "statement_difference 4.00"},
	})
}

func TestFundingTiesWithinABusinessDay(t *testing.T) {
	j := weekLater()
	j.Rules.Match.FundingCodes = []string{"700"}
	posted := func(amount recon.Cents, days recon.Date) recon.Posting {
		return coded(dated(naming(debit(amount), "", ""), tuesday+days), "700")
	}
	// funded gives a week's totals from Monday, with the funding of the days from Tuesday.
	funded := func(amounts ...recon.Cents) (week scene) {
		amounts = slices.Concat([]recon.Cents{0}, amounts, make([]recon.Cents, 8-len(amounts)))
		for i, amount := range amounts {
			line := totalsOf(recon.RTP, recon.Date(i-1))
			line.Funding, line.Drawdown = stated(max(amount, 0)), stated(max(-amount, 0))
			week = append(week, line)
		}
		return week
	}
	liquidity := totalsOf(recon.FedNow, 0, 900_00)
	liquidity.WithFunding = true
	checkScenes(t, j, []sceneCase{
		{"no record", scene{posted(900_00, 0)}, "funding 900.00"},
		{"totals that give none", scene{posted(900_00, 0), totalsOf(recon.RTP, 0), totalsOf(recon.RTP, 1)}, "funding 900.00"},
		{"the same day", scene{posted(900_00, 0), funded(900_00)}, ""},
		{"a drawdown, the next day", scene{posted(900_00, 1), funded(-900_00)}, ""},
		{"two days later", scene{posted(900_00, 2), funded(900_00)}, "network_only 900.00, posting_without_payment 900.00 +2"},
		{"the missing one of equal amounts", scene{posted(900_00, 1), posted(900_00, 2), funded(900_00, 900_00, 900_00)}, "network_only 900.00"},
		{"posted in parts", scene{posted(400_00, 0), posted(500_00, 0), funded(900_00)}, ""},
		{"a weekend's as one", scene{posted(900_00, 6), funded(0, 0, 0, 0, 400_00, 500_00)}, ""},
		{"its ledger is not in", scene{funded(0, 0, 0, 0, 0, 0, 900_00)}, "waiting 900.00 +6"},
		{"as an item and a total", scene{posted(900_00, 0), funded(900_00), asFunding(entry(900_00, "F1"))}, ""},
		{"among FedNow's totals", scene{posted(900_00, 0), liquidity}, ""},
	})
	checkScenes(t, weekLater(), []sceneCase{{"without codes the ledger cannot show it", funded(900_00), ""}})
}

func TestTheRecordsDateStandsAndEachRuleIsCounted(t *testing.T) {
	j := weekLater()
	items, days := scene{sentTransfer(), acceptedEvent, debit(100_00), later(entry(-100_00, "req-1"), 1), came(1, 5_00), entry(5_00, ""), entry(6_00, "")}.checked(j.Rules)
	moved := j.Rules.Movements(new(j.Verdict(items[0])), nil)
	equal(t, "movements", moved, recon.Movements{{recon.OnLedger, recon.AsPayment, tuesday, -100_00}, {recon.OnNetwork, recon.AsPayment, tuesday + 1, -100_00}})
	equal(t, "Tuesday", days[0].Ties, &recon.RecordTies{Entries: 2, ByAmount: 1})
	equal(t, "Wednesday", days[1].Ties, &recon.RecordTies{Entries: 1, ByID: map[recon.PaymentIDKind]int{recon.RequestIDKind: 1}})
}

func TestARecordInDoubtExportsNoCorrection(t *testing.T) {
	j, unposted := weekLater(), scene{sentTransfer(), acceptedEvent}
	for name, c := range map[string]struct {
		scene scene
		want  int
	}{
		"on the record":              {scene{unposted, entry(-100_00, "trk-1")}, 1},
		"awaited":                    {scene{unposted, itemsOf{recon.RTP, 1}}, 0},
		"not on it":                  {scene{unposted, twoDays}, 0},
		"another amount":             {scene{unposted, entry(-90_00, "trk-1")}, 0},
		"a lost event":               {scene{came(1, 5_00)[1], entry(5_00, "")}, 0},
		"a lost event, by totals":    {scene{came(1, 5_00)[1], totalsOf(recon.RTP, 0, 5_00)}, 0},
		"posted twice, settled once": {scene{unposted, debit(100_00), again, entry(-100_00, "trk-1")}, 1},
		"posted and settled twice":   {scene{unposted, debit(100_00), again, entry(-100_00, "trk-1"), entry(-100_00, "trk-1")}, 0},
	} {
		items, _ := c.scene.checked(j.Rules)
		equal(t, name, len(new(j.Verdict(items[0])).Corrections()), c.want)
	}
}

func TestOneOfManyAlikeSaysThatItMayBeAnother(t *testing.T) {
	j := weekLater()
	items, _ := scene{came(1, 5_00), came(2, 5_00), came(3, 5_00), entry(5_00, ""), entry(5_00, ""), twoDays}.checked(j.Rules)
	var reasons []string
	for _, it := range items {
		if v := j.Verdict(it); v.Type != "" {
			reasons = append(reasons, v.Reason)
		}
	}
	equal(t, "reasons", reasons, []string{"PayCenter accepted $5.00, but it is not among the RTP items of 2026-06-02 or of the next day. " +
		"It is one of 3 payments of that amount on that day, and no id shows which of them the network lacks."})
}
