package recon_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"payrecon/recon"
	"payrecon/recon/report"
)

// accounts are RTP's settlement account as the network and the books each keep it. Both open at $1,000.00.
type accounts struct {
	network, books, fees map[recon.Date]recon.Cents
	funding              []recon.CheckedDay
}

func newAccounts() accounts {
	return accounts{network: map[recon.Date]recon.Cents{}, books: map[recon.Date]recon.Cents{}, fees: map[recon.Date]recon.Cents{}}
}

// fortnight begins on a Friday, and has Memorial Day.
var fortnight = recon.Range{From: tuesday - 11, To: tuesday + 6}

func (a accounts) closings(days recon.Range) (c report.Closings) {
	network, books := recon.Cents(1000_00), recon.Cents(1000_00)
	for day := range days.Days() {
		network, books = network+a.network[day], books+a.books[day]
		totals := &recon.StatementLine{Date: day, Rail: recon.RTP, Closing: recon.Stated{Amount: network, Given: true}, Fees: a.fees[day]}
		c.Records = append(c.Records, recon.RecordDay{Date: day, Rail: recon.RTP, Totals: totals})
		c.Books = append(c.Books, recon.BookBalance{Date: day, Rail: recon.RTP, Closing: books})
	}
	return c
}

func proofOf(j recon.Judge, days recon.Range, facts recon.Facts, closings report.Closings, checked ...recon.CheckedDay) *report.BalanceProof {
	j, items := j.Summarize(j.Rules.Group(facts))
	proof := report.NewBalanceProof(j, days, closings, checked)
	for _, it := range items {
		proof.Add(new(j.Verdict(it)))
	}
	return proof
}

// differing lists the days that fail the proof, as offsets from Tuesday.
func differing(balances []report.Balance) map[int]recon.Cents {
	days := map[int]recon.Cents{}
	for _, b := range balances {
		if !b.Proved() {
			days[int(b.Date-tuesday)] = b.Difference
		}
	}
	return days
}

// reconciling outlines all items' stretches, with days as offsets from Tuesday.
func reconciling(j recon.Judge, facts recon.Facts) string {
	var lines []string
	j, items := j.Summarize(j.Rules.Group(facts))
	for _, it := range items {
		for _, s := range j.Rules.Reconciling(new(j.Verdict(it))) {
			days := fmt.Sprintf("%d to %d", s.Days.From-tuesday, s.Days.To-tuesday)
			if s.Days.To > tuesday+1000 {
				days = fmt.Sprintf("from %d", s.Days.From-tuesday)
			}
			lines = append(lines, recon.PhraseWith(" ", string(s.Rail), string(s.Kind), s.Amount.String(), days))
		}
	}
	slices.Sort(lines)
	return strings.Join(lines, "; ")
}

// agreedBy adds a proposal on an item, and its approval, both at one time.
func agreedBy(j recon.Judge, facts recon.Facts, key recon.ItemKey, at time.Time, proposal recon.Decision) recon.Facts {
	j, items := j.Summarize(j.Rules.Group(facts))
	v := j.Verdict(items[slices.IndexFunc(items, func(it *recon.Item) bool { return it.Key == key })])
	facts.Decisions = slices.Clone(facts.Decisions)
	for _, d := range []recon.Decision{proposal, {Kind: recon.Approve}} {
		d.ID, d.Item, d.At, d.Actor, d.Fingerprint = recon.FactID(len(facts.Decisions)+1), key, at, recon.Actor(d.Kind), v.Fingerprint()
		facts.Decisions = append(facts.Decisions, d)
	}
	return facts
}

func firstKey(facts recon.Facts) recon.ItemKey { return testRules().Group(facts)[0].Key }

func onRecord(g given, kind recon.CrosscheckKind, day recon.Date, amount recon.Cents) recon.Facts {
	facts, key := g.facts(), recon.RecordKey("entry")
	if len(g) > 0 {
		key = firstKey(facts)
	}
	facts.Crosschecks = []recon.Crosscheck{{ID: 1, Item: key, Kind: kind, Day: day, Rail: recon.RTP, Amount: amount}}
	return facts
}

func TestTheBalanceProofFailsOnFiguresThatThePaymentsProofPasses(t *testing.T) {
	j, days, facts := weekLater(), recon.Range{From: tuesday, To: tuesday + 2}, given{sentTransfer(), acceptedEvent, debit(100_00)}.facts()
	a := newAccounts()
	a.network[tuesday], a.books[tuesday] = -100_00, -100_00
	equal(t, "right books", differing(proofOf(j, days, facts, a.closings(days)).Balances()), nil)

	a.books[tuesday+1] = -73_10 // a journal entry that is in no export of postings
	if r := reportOn(j, days, facts); !r.Balanced() || r.Summary.OpenExceptions != 0 {
		t.Fatalf("the payments' proof sees it: %+v", r.Proof)
	}
	equal(t, "wrong books", differing(proofOf(j, days, facts, a.closings(days)).Balances()), map[int]recon.Cents{1: 73_10, 2: 73_10})
}

func TestWhatReconcilesTheTwoBalances(t *testing.T) {
	j, sent := weekLater(), sentTransfer()
	j.Rules.Match.FeeCodes, j.Rules.Match.FundingCodes = []string{"640"}, []string{"700"}
	j.Rules.Match.MaxFee = 500_00
	wire := given{entryOf(tuesday+1, -900_00, "700", "")}
	for _, c := range []struct {
		name  string
		facts recon.Facts
		want  string
	}{
		{"booked on its day", given{sent, acceptedEvent, debit(100_00)}.facts(), ""},
		{"booked a day later", given{sent, acceptedEvent, dated(debit(100_00), tuesday+1)}.facts(), "RTP payment_not_booked -100.00 0 to 0"},
		{"settled a day later", onRecord(given{sent, acceptedEvent, debit(100_00)}, recon.OnRecord, tuesday+1, -100_00), "RTP posting_not_settled 100.00 0 to 0"},
		{"a customer's fee within the debit", given{withFee(sent, 1_00), acceptedEvent, debit(101_00)}.facts(), ""},
		{"a customer's fee, apart and later", given{withFee(sent, 1_00), acceptedEvent, debit(100_00), dated(debit(1_00), tuesday+1)}.facts(), ""},
		{"a customer's fee within both of two debits", given{withFee(sent, 1_00), acceptedEvent, debit(101_00), debit(101_00)}.facts(), "RTP exception 100.00 from 0"},
		{"the same, corrected", given{withFee(sent, 1_00), acceptedEvent, debit(101_00), debit(101_00), dated(credit(101_00), tuesday+2)}.facts(), "RTP posting_not_settled 100.00 0 to 1"},
		{"a customer's fee, twice apart", given{withFee(sent, 1_00), acceptedEvent, debit(100_00), debit(1_00), debit(1_00)}.facts(), ""},
		{"a customer's fee within a debit that was moved to its account", given{
			withFee(sent, 1_00), acceptedEvent, onAccount(debit(101_00), "3333"), dated(onAccount(credit(101_00), "3333"), tuesday+1), dated(debit(101_00), tuesday+1),
		}.facts(), ""},
		{"a customer's fee within a wrong debit, corrected", given{withFee(sent, 1_00), acceptedEvent, debit(110_00), dated(credit(9_00), tuesday+2)}.facts(), "RTP posting_not_settled 9.00 0 to 1"},
		{"a month's fees", given{entryOf(tuesday, -30_00, "640", "")}.facts(), ""},
		{"rejected, and refunded later", given{withFee(sent, 1_00), rejectedEvent, debit(101_00), dated(credit(101_00), tuesday+2)}.facts(), "RTP posting_not_settled 100.00 0 to 1"},
		{"never refunded", given{sent, rejectedEvent, debit(100_00)}.facts(), "RTP exception 100.00 from 0"},
		{"never posted", given{sent, acceptedEvent}.facts(), "RTP exception -100.00 from 0"},
		{"on the wrong customer", given{sent, acceptedEvent, onAccount(debit(100_00), "7")}.facts(), ""},
		{"posted in two parts", given{sent, acceptedEvent, debit(90_00), dated(debit(10_00), tuesday+2)}.facts(), "RTP payment_not_booked -10.00 0 to 1"},
		{"corrected in part", given{sent, acceptedEvent, debit(90_00), dated(debit(5_00), tuesday+2)}.facts(), "RTP exception -10.00 0 to 1; RTP exception -5.00 from 2"},
		{"a posting of no payment", given{debit(7_00)}.facts(), "exception 7.00 from 0"},
		{"only on the record", onRecord(nil, recon.LoneEntry, tuesday, 50_00), "RTP exception 50.00 from 0"},
		{"only on the record and in the ledger", onRecord(given{credit(50_00)}, recon.LoneEntry, tuesday, 50_00), ""},
		{"not on the record", onRecord(given{sent, acceptedEvent, debit(100_00)}, recon.OffRecord, tuesday, -100_00), "RTP exception 100.00 from 0"},
		{"neither on the record nor posted", onRecord(given{sent, acceptedEvent}, recon.OffRecord, tuesday, -100_00), ""},
		{"another amount on the record", onRecord(given{sent, acceptedEvent, debit(100_00)}, recon.OnRecord, tuesday, -110_00), "RTP exception -10.00 from 0"},
		{"funding that is posted a day later", onRecord(wire, recon.OnRecord, tuesday, 900_00), "RTP funding 900.00 0 to 0"},
		{"funding that is never posted", onRecord(nil, recon.LoneFunding, tuesday, 900_00), "RTP exception 900.00 from 0"},
	} {
		equal(t, c.name, reconciling(j, c.facts), c.want)
	}
}

func TestAnEntryForManyPaymentsReconcilesByWhatItLacks(t *testing.T) {
	day := given{received(1, 100, "2026-06-01 19:00"), received(2, 30, "2026-06-02 12:00")}
	const evening = "RTP payment_not_booked 100.00 -1 to -1"
	short := append(slices.Clone(day), entryOf(tuesday, 110_00, "901", ""))
	equal(t, "right", reconciling(summaryJudge(), append(slices.Clone(day), entryOf(tuesday, 130_00, "901", "")).facts()), evening)
	equal(t, "missing", reconciling(summaryJudge(), day.facts()), "RTP exception 130.00 from 0; "+evening)
	equal(t, "short", reconciling(summaryJudge(), short.facts()), "RTP exception 20.00 from 0; "+evening)
	equal(t, "short, of both rails", reconciling(summaryJudge(recon.SummaryRule{Codes: []string{"901"}}), short.facts()), evening+"; exception 20.00 from 0")
	equal(t, "corrected", reconciling(summaryJudge(), append(short, entryOf(tuesday+2, 20_00, "", tuesdaysEntry)).facts()), evening+"; RTP payment_not_booked 20.00 0 to 1")

	named := given{received(1, 100, "2026-06-02 11:00"), received(2, 30, "2026-06-02 12:00"), onAccount(entryOf(tuesday, 125_00, "", "trk-1 trk-2"), "2222")}
	equal(t, "a posting that names them", reconciling(weekLater(), named.facts()), "RTP exception 5.00 from 0")
}

func TestWhatEndedBeforeTheStartReconcilesNothingAfterIt(t *testing.T) {
	j := weekLater()
	j.Rules.Match.StartDate = tuesday + 1
	equal(t, "never seen posted", reconciling(j, given{sentTransfer(), acceptedEvent}.facts()), "")
	equal(t, "posted after the start", reconciling(j, given{sentTransfer(), acceptedEvent, dated(debit(100_00), tuesday+2)}.facts()), "RTP payment_not_booked -100.00 0 to 1")
}

func TestAnExplainedItemReconcilesUntilTheBooksTakeItUp(t *testing.T) {
	j, unposted, thursday := weekLater(), given{sentTransfer(), acceptedEvent}.facts(), noon.AddDate(0, 0, 2)
	explained := func(facts recon.Facts, code recon.ReasonCode, takenUp recon.Date) recon.Facts {
		return agreedBy(j, facts, firstKey(facts), thursday, recon.Decision{Kind: recon.Explain, Code: code, TakenUp: takenUp})
	}
	equal(t, "with no date", reconciling(j, explained(unposted, "write_off", 0)), "RTP explained -100.00 0 to 1")
	equal(t, "on its own day", reconciling(j, explained(unposted, "write_off", tuesday)), "")
	equal(t, "before the approval", reconciling(j, explained(unposted, "write_off", tuesday+1)), "RTP explained -100.00 0 to 0")
	later := explained(unposted, "write_off", tuesday+28)
	equal(t, "at the month's end", reconciling(j, later), "RTP explained -100.00 0 to 27")
	equal(t, "its span", j.Rules.Span(j.Rules.Group(later)[0]), recon.Range{From: tuesday, To: tuesday + 28})
	equal(t, "a promise", reconciling(j, explained(unposted, recon.CorrectedInCore, 0)), "RTP exception -100.00 from 0")

	short := given{sentTransfer(), acceptedEvent, debit(99_00)}
	terms := roundingTerms()
	terms.Condition.Type = recon.AmountMismatch
	rule := approvedRule(terms)
	equal(t, "a standing rule in force", reconciling(short.underRules(rule), short.facts()), "")
	rule.ApprovedAt = thursday
	equal(t, "a standing rule approved later", reconciling(short.underRules(rule), short.facts()), "RTP explained -1.00 0 to 1")
}

func TestWhichDatesAnExplanationMayGive(t *testing.T) {
	j, unposted := weekLater(), given{sentTransfer(), acceptedEvent}
	for _, c := range []struct {
		facts       given
		code        recon.ReasonCode
		given, want recon.Date
		refusal     string
	}{
		{unposted, "write_off", tuesday, tuesday, ""},
		{unposted, "write_off", tuesday + 99, tuesday + 99, ""},
		{unposted, "write_off", tuesday + 100, 0, "must be 2026-09-09 or earlier"},
		{unposted, "write_off", tuesday - 1, 0, "before 2026-06-02"},
		{unposted, recon.CorrectedInCore, tuesday, 0, "leave the date empty"},
		{append(unposted, onAccount(dated(debit(100_00), tuesday+1), "7")), "other", tuesday, 0, ""},
	} {
		got, refusal := j.CheckTakeUp(new(j.Verdict(c.facts.item())), recon.Decision{Kind: recon.Explain, Code: c.code, TakenUp: c.given})
		if got != c.want || !strings.Contains(string(refusal), c.refusal) || (refusal == "") != (c.refusal == "") {
			t.Errorf("%s on %s: got %q and %q, want %q and %q", c.code, c.given, got, refusal, c.want, c.refusal)
		}
	}
}

func TestAnItemWithNoRailReconcilesNothingUntilTwoPeopleGiveItOne(t *testing.T) {
	j, days, facts := weekLater(), recon.Range{From: tuesday, To: tuesday}, given{debit(7_00)}.facts()
	a, key := newAccounts(), firstKey(facts)
	a.books[tuesday] = -7_00
	outline := func(facts recon.Facts) string {
		b := proofOf(j, days, facts, a.closings(days)).Balances()[0]
		return fmt.Sprint(b.Difference, " with ", len(b.Items), " listed, ", len(b.NoRail), " apart, ", j.Verdict(j.Rules.Group(facts)[0]).State)
	}
	give := func(facts recon.Facts, rail recon.Rail) recon.Facts {
		return agreedBy(j, facts, key, noon, recon.Decision{Kind: recon.GiveRail, Rail: rail})
	}
	const apart = "7.00 with 0 listed, 1 apart, exception"
	equal(t, "at first", outline(facts), apart)
	onRTP := give(facts, recon.RTP)
	equal(t, "given RTP", outline(onRTP), "0.00 with 1 listed, 0 apart, exception")
	equal(t, "given FedNow", outline(give(onRTP, recon.FedNow)), "7.00 with 0 listed, 0 apart, exception")
	equal(t, "taken back", outline(give(onRTP, "")), apart)
	onRTP.Decisions[1].Actor = onRTP.Decisions[0].Actor
	equal(t, "approved by its proposer", outline(onRTP), apart)

	for want, c := range map[recon.Refusal]struct {
		facts given
		rail  recon.Rail
	}{
		"":                        {given{sentTransfer(foundAs("Rejected")), naming(debit(100_00), "", "trk-1"), naming(dated(credit(100_00), tuesday+1), "", "trk-1")}, recon.RTP},
		`"ACH" is not a rail`:     {given{debit(7_00)}, "ACH"},
		"choose a rail":           {given{debit(7_00)}, ""},
		"it is known to be RTP's": {given{sentTransfer(), acceptedEvent}, recon.FedNow},
		"it moves no balance":     {given{sentTransfer()}, recon.RTP},
	} {
		v := j.Verdict(c.facts.item())
		equal(t, "refusal", v.Forbids(recon.Decision{Kind: recon.GiveRail, Rail: c.rail, Note: "seen"}, recon.Person{Name: "preparer", Role: recon.Preparer}), want)
	}
}

func TestAReportSaysWhyADayHasNoBalanceProof(t *testing.T) {
	j, days := weekLater(), recon.Range{From: tuesday - 1, To: tuesday + 6}
	j.Rules.Match.StartDate = tuesday
	delete(j.Covered, tuesday+3)
	closings := newAccounts().closings(days)
	closings.Books = slices.DeleteFunc(closings.Books, func(b recon.BookBalance) bool { return b.Date == tuesday+1 })
	closings.Records = append(closings.Records, recon.RecordDay{Date: tuesday, Rail: recon.FedNow, Totals: &recon.StatementLine{}})
	outline := func(facts given) (gaps []string) {
		for _, gap := range proofOf(j, days, facts.facts(), closings).Gaps() {
			gaps = append(gaps, gap.String())
		}
		return gaps
	}
	equal(t, "gaps", outline(nil), []string{
		"The RTP balance is not proved for 2026-06-01: nothing before match.start_date is judged.",
		"The RTP balance is not proved for 2026-06-03: the books' balance is not loaded.",
		"The RTP balance is not proved for 2026-06-05: the ledger is not all in.",
		"The FedNow balance is not proved for 2026-06-01: nothing before match.start_date is judged.",
		"The FedNow balance is not proved for 2026-06-02: FedNow's own reports give no closing balance.",
		"The FedNow balance is not proved for 2026-06-03 to 2026-06-05, 2026-06-08: no record of the network's is loaded.",
	})
	// Monday has its own ledger, but its balance may hold a posting of Friday's.
	equal(t, "with a payment on Friday", outline(given{received(1, 5, "2026-06-05 12:00")})[2],
		"The RTP balance is not proved for 2026-06-05, 2026-06-08: the ledger is not all in.")
}

func TestItemsTooManyToListStillAddUp(t *testing.T) {
	var unposted given
	var total recon.Cents
	for n := 1; n <= recon.MostListed*3; n++ {
		unposted, total = append(unposted, received(n, n, "2026-06-02 12:00")), total+recon.Cents(n)*100
	}
	days := recon.Range{From: tuesday, To: tuesday + 1}
	balances := proofOf(weekLater(), days, unposted.facts(), newAccounts().closings(days)).Balances()
	first := balances[0].Items
	equal(t, "lines", []int{len(first), len(balances[1].Items)}, []int{recon.MostListed + 1, len(unposted)})
	equal(t, "the largest", first[0].Amount, 300_00)
	equal(t, "the rest", first[recon.MostListed], recon.ReconcilingItem{Kind: recon.OpenException, Date: tuesday, Amount: 20_100_00, Count: 200, What: "200 items not listed one by one"})
	equal(t, "the group", balances[0].Groups, []report.ReconcilingGroup{{Kind: recon.OpenException, Total: recon.Total{Count: 300, Amount: total}}})
}

// randomFortnight makes traffic, with breaks, and keeps both accounts by what it makes and by no rule of the product's.
func randomFortnight(random *rand.Rand, summed bool) (given, accounts) {
	var facts given
	a, entries := newAccounts(), map[recon.Date]recon.Cents{}
	postingDay := func(day recon.Date) recon.Date {
		for weekday := day.Start(newYork).Weekday(); weekday == time.Saturday || weekday == time.Sunday || day == on("2026-05-25"); weekday = day.Start(newYork).Weekday() {
			day++
		}
		return day
	}
	for n := range 40 {
		day, hour, dollars := fortnight.From+recon.Date(random.IntN(12)), random.IntN(24), 2+random.IntN(900)
		amount, at, booked := recon.Cents(dollars)*100, fmt.Sprintf("%s %02d:30", day, hour), postingDay(day+recon.Date(hour/18))
		rail, share := "RTP", recon.Cents(1)
		if random.IntN(4) == 0 {
			rail, share = "FedNow", 0
		}
		// post takes what moves the settlement account, and the customer's fee on top.
		post := func(day recon.Date, amount, fee recon.Cents) {
			facts = append(facts, recon.Posting{Date: day, Amount: amount + fee, ReceiptID: recon.ReceiptID(fmt.Sprint("rcpt-", n))})
			a.books[day] += share * amount
		}
		outbound := func(code string) recon.Event {
			return received(n, dollars, at, "OriginalTxnDirection=Outbound", "PmtHubActType=DrPmt", "PmtHubActStat="+code, "PmtRailType="+rail, "TransferFee=1.00")
		}
		switch fate := random.IntN(9); {
		case fate == 0:
			facts = append(facts, outbound("Rej"))
			post(booked, -amount, -1_00)
			if random.IntN(3) > 0 {
				post(postingDay(booked+recon.Date(random.IntN(3))), amount, 1_00)
			}
		case fate <= 2:
			facts, a.network[day] = append(facts, outbound("Acpt")), a.network[day]-share*amount
			post(booked, -amount, -recon.Cents(random.IntN(2))*1_00)
		default:
			facts, a.network[day] = append(facts, received(n, dollars, at, "PmtRailType="+rail)), a.network[day]+share*amount
			switch {
			case summed && rail == "RTP":
				entries[booked] += amount
			case fate == 3: // its posting is lost
			case fate == 4:
				post(booked, amount-1_50, 0)
				post(postingDay(booked+1), recon.Cents(random.IntN(2))*1_00+50, 0)
			case fate == 5:
				post(booked, amount, 0)
				post(postingDay(booked+1), amount, 0)
			default:
				post(booked, amount, 0)
			}
		}
	}
	for day := range (recon.Range{From: fortnight.From, To: fortnight.To - 1}).Days() {
		if amount := entries[day] - recon.Cents(random.IntN(2))*25; entries[day] != 0 && random.IntN(6) > 0 {
			facts, a.books[day] = append(facts, entryOf(day, amount, "901", "")), a.books[day]+amount
		}
		fee, in, out := recon.Cents(random.IntN(3))*45, recon.Cents(random.IntN(2))*5000_00, recon.Cents(random.IntN(2))*700_00
		a.fees[day], a.network[day] = fee, a.network[day]+in-out-fee
		a.books[postingDay(day+1)] -= fee
		a.books[postingDay(day)] += in - out
		a.funding = append(a.funding, recon.CheckedDay{Date: day, Rail: recon.RTP, FundingIn: recon.Total{Amount: in}, FundingOut: recon.Total{Amount: out}})
	}
	return facts, a
}

func TestBooksKeptFromThePostingsProveAndAnyStrayEntryShowsExactly(t *testing.T) {
	kinds := map[recon.ReconcilingKind]bool{}
	for seed := range uint64(60) {
		random, j := rand.New(rand.NewPCG(seed, 7)), weekLater()
		if seed%2 == 0 {
			j = summaryJudge()
		}
		j.Rules.Match.OtherChannels = true
		traffic, a := randomFortnight(random, seed%2 == 0)
		facts := traffic.facts()
		balances := proofOf(j, fortnight, facts, a.closings(fortnight), a.funding...).Balances()
		equal(t, fmt.Sprint("days of seed ", seed), len(balances), 18)
		equal(t, fmt.Sprint("differences of seed ", seed), differing(balances), nil)
		for _, b := range balances {
			var listed recon.Cents
			for _, item := range b.Items {
				listed, kinds[item.Kind] = listed+item.Amount, true
			}
			equal(t, fmt.Sprint("items of seed ", seed), listed, b.Network-b.Books)
		}

		day, stray, want := fortnight.From+recon.Date(random.IntN(18)), recon.Cents(1+random.IntN(900_00)), map[int]recon.Cents{}
		if random.IntN(2) == 0 {
			a.network[day] += stray
		} else {
			a.books[day] -= stray
		}
		for later := range (recon.Range{From: day, To: fortnight.To}).Days() {
			want[int(later-tuesday)] = stray
		}
		equal(t, fmt.Sprint("stray entry of seed ", seed), differing(proofOf(j, fortnight, facts, a.closings(fortnight), a.funding...).Balances()), want)
	}
	equal(t, "kinds of item met", len(kinds), 5)
}
