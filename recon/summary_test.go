package recon_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"payrecon/recon"
	"payrecon/recon/report"
)

const tuesdaysEntry = "SUM-20260602-RTP-IN"

func summaryJudge(rules ...recon.SummaryRule) recon.Judge {
	j := weekLater()
	if len(rules) == 0 {
		rules = []recon.SummaryRule{{Codes: []string{"901"}, Rail: recon.RTP, Direction: recon.Inbound}}
	}
	j.Rules.Match.Summaries, j.Rules.Match.LedgerCutoff, j.Rules.Match.ClearingLedger = rules, 18*time.Hour, true
	return j
}

// received is inbound payment n, of so many dollars, at a time in New York.
func received(n, dollars int, at string, changes ...string) recon.Event {
	return event("CrPmt/Acpt", append([]string{
		"OriginalTxnDirection=Inbound", fmt.Sprint("PmtHubTrakId=trk-", n), fmt.Sprint("TrnRcptId=rcpt-", n),
		fmt.Sprintf("XferAmt=%d.00", dollars), "EventTimeDt=" + eastern(at).UTC().Format("2006-01-02T15:04:05"),
	}, changes...)...)
}

func entryOf(day recon.Date, amount recon.Cents, code, text string) recon.Posting {
	return recon.Posting{Date: day, Amount: amount, Code: code, Description: text}
}

// outline gives the week's open lines and its counts, once it has checked that the week is proved and is the sum of its days.
func outline(t *testing.T, j recon.Judge, facts recon.Facts) (string, tallied) {
	t.Helper()
	week := reportOn(j, recon.Range{From: tuesday - 4, To: tuesday + 6}, facts)
	var bridged recon.Bridge
	for _, line := range week.Listed[report.SectionBridge] {
		bridged.Add(line.Bridge)
	}
	equal(t, "the bridge's lines", bridged, week.Proof.Bridge)
	for _, day := range week.Days {
		equal(t, "unexplained", day.Proof.Unexplained, 0)
		equal(t, "the day alone", reportOn(j, recon.Range{From: day.Date, To: day.Date}, facts).Days[0], day)
	}
	var lines []string
	for _, line := range week.Listed[report.SectionExceptions] {
		lines = append(lines, fmt.Sprint(line.Type, " ", line.Date, " ", line.Amount))
	}
	slices.Sort(lines)
	return strings.Join(append(lines, fmt.Sprintf("%d matched, %d waiting in %d lines", week.Summary.Matched, week.Summary.Waiting, week.Lines[report.SectionWaiting])), "; "), week
}

func TestADaysEntryStandsForItsPayments(t *testing.T) {
	day := given{received(1, 100, "2026-06-01 18:00"), received(2, 30, "2026-06-02 17:59")}
	with := func(more ...any) given { return append(slices.Clone(day), more...) }
	entry := func(amount recon.Cents) recon.Posting { return entryOf(tuesday, amount, "901", "") }
	const fine, short = "2 matched, 0 waiting in 0 lines", "summary_mismatch 2026-06-02 30.00; 0 matched, 2 waiting in 2 lines"
	for name, c := range map[string]struct {
		facts given
		want  string
	}{
		"agrees":               {with(entry(130_00)), fine},
		"in two postings":      {with(entry(123_00), entryOf(tuesday, 7_00, "0901", "")), fine},
		"short":                {with(entry(100_00)), short},
		"over":                 {with(entry(160_00)), short},
		"missing":              {day, "summary_mismatch 2026-06-02 130.00; 0 matched, 2 waiting in 2 lines"},
		"without payments":     {given{entry(5_00)}, "summary_mismatch 2026-06-02 5.00; 0 matched, 0 waiting in 0 lines"},
		"corrected later":      {with(entry(100_00), entryOf(tuesday+2, 30_00, "901", "fix sum-20260602-rtp-in.")), fine},
		"under another code":   {with(entryOf(tuesday+1, 130_00, "7", tuesdaysEntry)), fine},
		"by quoting a receipt": {with(naming(entry(100_00), "JX12345", ""), entryOf(tuesday+1, 30_00, "901", "FIX JX12345")), fine},
		"no such rule":         {with(entry(130_00), entryOf(tuesday, 9_00, "7", "SUM-20260602-RTP-OUT")), "posting_without_payment 2026-06-02 9.00; " + fine},
		"one posted alone":     {with(entry(100_00), naming(entry(30_00), "rcpt-2", "")), fine},
		"another rail":         {with(entry(130_00), received(3, 5, "2026-06-02 12:00", "PmtRailType=FedNow")), "missing_posting 2026-06-02 5.00; " + fine},
		"a weekend":            {given{received(1, 1, "2026-05-29 19:00"), received(2, 2, "2026-05-31 09:00"), entryOf(tuesday-1, 3_00, "901", "")}, fine},
	} {
		t.Run(name, func(t *testing.T) {
			got, _ := outline(t, summaryJudge(), c.facts.facts())
			equal(t, "the report", got, c.want)
		})
	}
}

func TestOneNetEntryStandsForBothRailsAndDirections(t *testing.T) {
	facts := given{sentTransfer(), acceptedEvent, received(2, 30, "2026-06-02 12:00", "PmtRailType=FedNow"), entryOf(tuesday, -60_00, "9", "")}
	got, week := outline(t, summaryJudge(recon.SummaryRule{Codes: []string{"9"}}), facts.facts())
	equal(t, "the report", got, "summary_mismatch 2026-06-02 10.00; 0 matched, 2 waiting in 2 lines")
	equal(t, "the reason", week.Listed[report.SectionExceptions][0].Reason, "The day has 2 payments for $70.00 sent, but SUM-20260602-ALL-NET is for $60.00 sent.")
}

func TestASummaryMismatchNamesThePaymentAndTheEntryThatClearsIt(t *testing.T) {
	facts := given{received(1, 100, "2026-06-02 09:00"), received(2, 30, "2026-06-02 10:00"), entryOf(tuesday, 100_00, "901", "")}
	_, week := outline(t, summaryJudge(), facts.facts())
	line := week.Listed[report.SectionExceptions][0]
	equal(t, "the reason", line.Reason, "The day has 2 inbound RTP payments for $130.00, but "+tuesdaysEntry+" is for $100.00. The difference is just the amount of payment trk-2.")
	equal(t, "the entry", strings.HasSuffix(line.Advice, "debit the settlement account $30.00, quoting "+tuesdaysEntry+"."), true)
	equal(t, "the line", []any{line.AtRisk, line.Difference, line.Payments, line.NeedsCheck}, []any{recon.Cents(30_00), recon.Cents(30_00), 2, true})
	for _, waiting := range week.Listed[report.SectionWaiting] {
		equal(t, "a payment's advice and reference", []string{waiting.Advice, waiting.SumReference}, []string{"", tuesdaysEntry})
	}
}

func TestOneLineStandsForPaymentsThatAwaitTheLedgerOrAreMany(t *testing.T) {
	var facts given
	for n := range recon.MostListed + 1 {
		facts = append(facts, received(n, 1, "2026-06-02 09:00"))
	}
	j := summaryJudge()
	got, _ := outline(t, j, facts.facts())
	equal(t, "without their entry", got, "summary_mismatch 2026-06-02 101.00; 0 matched, 101 waiting in 0 lines")
	j.Covered = coveredDays(tuesday-30, tuesday-1)
	got, _ = outline(t, j, facts.facts())
	equal(t, "without the ledger", got, "0 matched, 101 waiting in 1 lines")
	evening := reportOn(j, recon.Range{From: tuesday - 1, To: tuesday - 1}, given{received(1, 1, "2026-06-01 20:00")}.facts())
	equal(t, "the evening before", []any{evening.Lines[report.SectionWaiting], evening.Complete}, []any{1, true})
}

func TestAPaymentWithoutARailIsNotToBePostedAlone(t *testing.T) {
	j := summaryJudge(recon.SummaryRule{Codes: []string{"902"}, Rail: recon.RTP})
	v := j.Verdict(j.Rules.Group(given{sentTransfer(foundAs("Accepted"))}.facts())[0])
	equal(t, "type and corrections", []any{v.Type, len(v.Corrections())}, []any{recon.MissingPosting, 0})
	equal(t, "advice", strings.HasPrefix(j.Line(&v).Advice, "Do not post it"), true)
}

func TestASummedPaymentIsLookedUpOnce(t *testing.T) {
	j := summaryJudge(recon.SummaryRule{Codes: []string{"902"}})
	needs := func(transfer recon.Transfer) bool {
		return j.NeedsLookup(j.Rules.Group(given{transfer, event("DrPmt/Acpt", "TrnRcptId=")}.facts())[0])
	}
	equal(t, "before and after a lookup", []bool{needs(sentTransfer()), needs(sentTransfer(foundAs("Accepted")))}, []bool{true, false})
}

func TestTheLikelyCausePointsToASummaryRule(t *testing.T) {
	facts := given{entryOf(tuesday, 60_00, "901", "")}
	for n := range 6 {
		facts = append(facts, received(n, 10, "2026-06-02 09:00"))
	}
	_, week := outline(t, weekLater(), facts.facts())
	equal(t, "the setting", week.LikelyCause.Setting, "match.summary")
}

// payroll is two accepted payments of $100.00 from account 1111, with some postings.
func payroll(second string, postings ...any) given {
	return append(given{
		sentTransfer(), acceptedEvent,
		transferNo(2, posted, takenAs("trk-2")), event(second, "PmtHubTrakId=trk-2", "TrnRcptId=rcpt-2"),
	}, postings...)
}

func TestAPostingThatNamesSeveralPaymentsIsSharedOut(t *testing.T) {
	both := func(amount recon.Cents) recon.Posting { return naming(credit(amount), "JX777", "PAYROLL trk-1 trk-2") }
	fix := func(amount recon.Cents, text string) recon.Posting {
		return dated(naming(credit(amount), "JX888", text), tuesday+1)
	}
	const reference, paid, short = "SUM-20260602-JX777", "DrPmt/Acpt", "amount_mismatch 2026-06-02 10.00; 0 matched, 2 waiting in 2 lines"
	for name, c := range map[string]struct {
		facts given
		want  string
	}{
		"their sum":                 {payroll(paid, both(-200_00)), "2 matched, 0 waiting in 0 lines"},
		"under one's receipt":       {payroll(paid, naming(debit(200_00), "rcpt-1", "trk-1 trk-2")), "2 matched, 0 waiting in 0 lines"},
		"short":                     {payroll(paid, both(-190_00)), short},
		"over":                      {payroll(paid, both(-210_00)), short},
		"corrected by reference":    {payroll(paid, both(-190_00), fix(-10_00, reference)), "3 matched, 0 waiting in 0 lines"},
		"corrected by their names":  {payroll(paid, both(-210_00), fix(10_00, "trk-2 trk-1")), "3 matched, 0 waiting in 0 lines"},
		"corrected by one's name":   {payroll(paid, both(-190_00), fix(-10_00, "trk-2")), "3 matched, 0 waiting in 0 lines"},
		"reversed and posted again": {payroll(paid, both(-190_00), fix(190_00, reference), fix(-200_00, "trk-1 trk-2")), "3 matched, 0 waiting in 0 lines"},
		"corrected in part":         {payroll(paid, both(-185_00), fix(-5_00, reference)), short},
		"corrected on another account": {payroll(paid, both(-190_00), onAccount(fix(-10_00, reference), "9999")),
			"account_mismatch 2026-06-02 200.00; 0 matched, 2 waiting in 2 lines"},
		"posted twice": {payroll(paid, both(-200_00), both(-200_00)),
			"duplicate_posting 2026-06-02 100.00; duplicate_posting 2026-06-02 100.00; 0 matched, 0 waiting in 0 lines"},
		"one rejected":              {payroll("DrPmt/Rej", both(-200_00)), "missing_reversal 2026-06-02 100.00; 1 matched, 0 waiting in 0 lines"},
		"one rejected and refunded": {payroll("DrPmt/Rej", both(-200_00), fix(100_00, "trk-2")), "2 matched, 0 waiting in 0 lines"},
		"one rejected and left out": {payroll("DrPmt/Rej", both(-100_00)), "3 matched, 0 waiting in 0 lines"},
	} {
		t.Run(name, func(t *testing.T) {
			got, _ := outline(t, weekLater(), c.facts.facts())
			equal(t, "the report", got, c.want)
		})
	}
	advice := func(facts given) string {
		_, week := outline(t, weekLater(), facts.facts())
		return week.Listed[report.SectionExceptions][0].Advice
	}
	equal(t, "advice", advice(payroll(paid, both(-190_00))), "Debit ****111 $10.00, quoting "+reference+".")
	equal(t, "an entry while one was not made", strings.Contains(advice(payroll("DrPmt/Rej", both(-190_00))), "$"), false)
}

func TestAPostingForSeveralPaymentsIsNotCorrectedOnAGuess(t *testing.T) {
	const paid = "DrPmt/Acpt"
	both := func(amount recon.Cents) recon.Posting { return naming(credit(amount), "JX777", "trk-1 trk-2") }
	returned := dated(naming(credit(100_00), "JX888", "RETURN OF trk-2"), tuesday+1)
	twoCustomers := given{inboundEvent, received(2, 100, "2026-06-02 12:00", "CrAcctId=3333"), onAccount(both(100_00), "2222")}
	for name, c := range map[string]struct {
		facts             given
		entries, exported int
	}{
		"only short":                    {payroll(paid, both(-190_00)), 1, 1},
		"its text may be cut short":     {payroll(paid, both(-300_00)), 1, 0},
		"one may have been returned":    {payroll(paid, both(-190_00), returned), 1, 0},
		"it may be a return itself":     {payroll(paid, both(-200_00), dated(both(50_00), tuesday+1)), 1, 0},
		"one of them is not known yet":  {given{sentTransfer(), acceptedEvent, both(-200_00)}, 1, 0},
		"the rest is another's to have": {twoCustomers, 0, 0},
	} {
		var exceptions, entries, exported int
		for _, it := range c.facts.items() {
			if v := weekLater().Verdict(it); v.State == recon.Exception {
				exceptions, entries, exported = exceptions+1, entries+len(v.Corrections()), exported+len(v.Exportable())
			}
		}
		equal(t, name, []int{exceptions, entries, exported}, []int{1, c.entries, c.exported})
	}
	got, _ := outline(t, weekLater(), append(twoCustomers, onAccount(naming(credit(100_00), "JX999", "trk-2"), "3333")).facts())
	equal(t, "corrected as advised", got, "3 matched, 0 waiting in 0 lines")
}
