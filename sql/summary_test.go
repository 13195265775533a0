package sql_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"payrecon/recon"
	"payrecon/recon/report"
	"payrecon/sql/reports"
	"payrecon/sql/store"
	"payrecon/sql/storetest"
)

const tuesdaysEntry = "SUM-20260602-RTP-OUT"

func withSummary(r *recon.Rules) {
	r.Match.OtherChannels, r.Match.LedgerCutoff = true, 18*time.Hour
	r.Match.Summaries = recon.SummaryRules{{Codes: []string{"902"}, Rail: recon.RTP, Direction: recon.Outbound}}
}

func summaryBank(t *testing.T) *bank {
	rules := testRules()
	withSummary(&rules)
	b := openBank(t, storetest.URL(t), rules)
	b.onlyCountsMatched = true
	return b
}

func dailyEntry(day recon.Date, amount recon.Cents, text string) recon.Posting {
	return recon.Posting{Date: day, Amount: amount, Code: "902", Description: text}
}

func oneDay(day recon.Date) recon.Range { return recon.Range{From: day, To: day} }

// postFor loads a ledger file that covers some days, and gives its import.
func (b *bank) postFor(days recon.Days, postings ...recon.Posting) recon.ImportNumber {
	b.t.Helper()
	im := b.begin(store.LedgerFile, weekLater)
	_, err := im.Postings(b.t.Context(), postings)
	check(b.t, err)
	check(b.t, im.CommitLedger(b.t.Context(), days))
	imports := must(b.LedgerImports(b.t.Context()))
	return imports[len(imports)-1].Number
}

func TestAMissingSummaryEntryLivesLikeAnyException(t *testing.T) {
	t.Parallel()
	b := summaryBank(t)
	b.send(1)
	b.hear(accepted(1), accepted(2))
	waiting := b.report(oneDay(tuesday)).Listed[report.SectionWaiting]
	equal(t, "lines that wait for the ledger", len(waiting), 1)
	equal(t, "by its id", b.inspect(string(waiting[0].ID)).Line.State, recon.Waiting)

	b.post()
	carried := b.report(lastDay)
	line := carried.Listed[report.SectionExceptions][0]
	equal(t, "carried forward", []any{line.Type, line.Amount, line.CarriedForward, line.Age, carried.Lines[report.SectionWaiting]}, []any{recon.SummaryMismatch, recon.Cents(200_00), true, 4, 2})
	mentions(t, b.inspect("PAY-1").Line.Reason, "Awaiting the summary entry "+tuesdaysEntry)

	assign := ruling(preparer, recon.Assign, b.open())
	assign.Owner = "finance"
	equal(t, "refusals", b.refusals(assign), nil)
	equal(t, "owner", b.report(lastDay).Listed[report.SectionExceptions][0].Owner, "finance")
	b.explain(tuesdaysEntry)
	equal(t, "open at once", b.open(), nil)
	equal(t, "explained", b.report(week).Summary.Counts, report.Counts{Items: 3, Matched: 2, Explained: 1})
	equal(t, "on a later day", b.report(lastDay).Days[0].Outstanding.Opening, recon.Total{Count: 1, Amount: -200_00})
	b.decide(preparer, recon.Reopen, b.seen(tuesdaysEntry))
	equal(t, "reopened", b.report(lastDay).Summary.OpenExceptions, 1)

	b.explain(tuesdaysEntry)
	b.hear(accepted(3))
	equal(t, "with a late payment", b.report(lastDay).Summary.OpenAmount, 300_00)
	correction := b.postFor(nil, dailyEntry(tuesday+1, -300_00, tuesdaysEntry))
	equal(t, "corrected", b.report(lastDay).Summary.OpenExceptions, 0)
	equal(t, "its record and a payment", []any{b.inspect(tuesdaysEntry).Record.Status, b.inspect("PAY-1").Line.State}, []any{recon.StatusCleared, recon.Matched})
	must(b.Retract(t.Context(), correction, "operator", "the wrong file", weekLater))
	equal(t, "retracted", b.report(lastDay).Summary.OpenAmount, 300_00)
	equal(t, "dossiers of the payments", b.column("SELECT count(DISTINCT dossier) FROM payrecon.event WHERE dossier > 0"), []string{"3"})
}

func TestSummaryRulesAreNamedForWhatTheyRemove(t *testing.T) {
	t.Parallel()
	b := newBank(t).with(func(r *recon.Rules) { r.Match.OtherChannels = true })
	reportUnder := func(b *bank) []recon.Removal {
		match := b.DB.Rules.Match
		settings := []recon.Setting{{Name: "match.summary", Value: match.Summaries.String()}, {Name: "ledger.cutoff", Value: fmt.Sprintf("%.0f:00", match.LedgerCutoff.Hours())}}
		return b.issue(must(b.Reports.DraftReport(t.Context(), reports.Request{Days: week, Settings: settings}, weekLater))).Removed
	}
	b.hear(accepted(1), accepted(2, "EventTimeDt=2026-06-02T22:30:00"))
	b.post(dailyEntry(tuesday, -200_00, ""))
	reportUnder(b)
	b = b.with(withSummary)
	equal(t, "by the rule", reportUnder(b), []recon.Removal{{Setting: "match.summary", Total: recon.Total{Count: 3, Amount: 400_00}}})
	b = b.with(func(r *recon.Rules) { r.Match.LedgerCutoff = 19 * time.Hour })
	equal(t, "by the right cutoff", reportUnder(b)[0], recon.Removal{Setting: "ledger.cutoff", Total: recon.Total{Count: 2, Amount: 200_00}})
}

// afresh reports on facts in memory.
func afresh(judge recon.Judge, days recon.Range, facts recon.Facts) listed {
	lines, posted := map[report.Section][]recon.Line{}, map[recon.Date]recon.Total{}
	for _, p := range facts.Postings {
		posted[p.Date] = posted[p.Date].Plus(recon.Total{Count: 1, Amount: p.Amount})
	}
	judge, items := judge.Summarize(judge.Rules.Group(facts))
	tally := report.NewTally(judge, days, recon.ReportOptions{}, func(section report.Section, line recon.Line) { lines[section] = append(lines[section], line) })
	for _, it := range items {
		tally.Add(new(judge.Verdict(it)))
	}
	return listed{tally.Finish(posted, report.Inputs{}), lines}
}

func (r listed) reasons(section report.Section) (reasons []string) {
	for _, line := range r.Listed[section] {
		reasons = append(reasons, fmt.Sprint(line.ID, line.Amount, line.Bridge, line.Reason))
	}
	slices.Sort(reasons)
	return reasons
}

func TestSummariesAreTheSameHoweverTheirFactsArrive(t *testing.T) {
	t.Parallel()
	for seed := range uint64(3) {
		b, dice := summaryBank(t), rand.New(rand.NewPCG(seed, 0))
		someDay := func() recon.Date { return tuesday + recon.Date(dice.IntN(7)) }
		var events []recon.Event
		var prior listed
		files := map[recon.ImportNumber]recon.Posting{}
		for step := range 28 {
			n, day := dice.IntN(12), someDay()
			p := dailyEntry(day, -100_00*recon.Cents(1+dice.IntN(2)), "")
			p.PostingID = fmt.Sprint("P", step)
			switch kind := dice.IntN(10); kind {
			case 0, 1, 2, 3:
				at := (tuesday + recon.Date(n%6)).Start(newYork).Add(time.Duration(12+n%3*4) * time.Hour).UTC()
				events = append(events, accepted(n, "EventTimeDt="+at.Format("2006-01-02T15:04:05"), "PmtHubActStat="+[]string{"Acpt", "Acpt", "Acpt", "Rej"}[kind]))
				b.hear(events[len(events)-1])
			case 4:
				if ids := slices.Sorted(maps.Keys(files)); len(ids) > 0 {
					must(b.Retract(t.Context(), ids[n%len(ids)], "operator", "the wrong file", weekLater))
					delete(files, ids[n%len(ids)])
				}
			default:
				switch kind {
				case 5:
					p.ReceiptID = debit(n).ReceiptID
				case 6:
					p.Reference = recon.SummaryKey{Day: someDay(), Rail: recon.RTP, Direction: recon.Outbound}.Reference()
				}
				p.Digest, p.Occurrence = p.Identity(), 1
				files[b.postFor(recon.Days{day: true}, p)] = p
			}
			judge, facts := recon.Judge{Rules: b.DB.Rules, Now: weekLater, Covered: recon.Days{}}, recon.Facts{Events: events}
			for _, id := range slices.Sorted(maps.Keys(files)) {
				facts.Postings, judge.Covered[files[id].Date] = append(facts.Postings, files[id]), true
			}
			days := oneDay(tuesday + recon.Date(step%7))
			got, want, what := b.report(days), afresh(judge, days, facts), fmt.Sprintf("seed %d, step %d: ", seed, step)
			equal(t, what+"days", got.Days, want.Days)
			equal(t, what+"unexplained", got.Proof.Unexplained, 0)
			for _, section := range []report.Section{report.SectionExceptions, report.SectionWaiting, report.SectionBridge} {
				equal(t, what+string(section), got.reasons(section), want.reasons(section))
			}
			if step%7 > 0 {
				opening := prior.Days[0].Outstanding.Closing.Amount
				for _, line := range got.Listed[report.SectionPriorPeriod] {
					opening += line.Restated.Opening
				}
				equal(t, what+"the last closing, restated", opening, got.Days[0].Outstanding.Opening.Amount)
			}
			prior = got
		}
	}
}

func TestAStandingRuleExplainsASmallDifferenceInASummary(t *testing.T) {
	t.Parallel()
	b := summaryBank(t)
	b.hear(accepted(1))
	b.post(dailyEntry(tuesday, -99_99, ""))
	before := b.report(oneDay(tuesday))
	terms := roundingTerms()
	terms.Condition = recon.RuleCondition{Type: recon.SummaryMismatch}
	b.standingRule(terms)
	equal(t, "open at once", b.open(), nil)
	next := b.report(oneDay(tuesday + 1))
	equal(t, "the closing, restated", before.Days[0].Outstanding.Closing.Amount+next.Listed[report.SectionPriorPeriod][0].Restated.Opening, next.Days[0].Outstanding.Opening.Amount)
	equal(t, "counts", b.report(week).Summary.Counts, report.Counts{Items: 2, Matched: 1, Explained: 1})
}

func TestRetractingTheCorrectionOfAnOldSummaryReopensIt(t *testing.T) {
	t.Parallel()
	b, old := summaryBank(t), recon.SummaryKey{Day: tuesday - 91, Rail: recon.RTP, Direction: recon.Outbound}
	b.hear(accepted(1, "EventTimeDt="+old.Day.String()+"T16:00:00"))
	b.postFor(recon.Days{old.Day: true})
	correction := b.postFor(recon.Days{tuesday: true}, dailyEntry(tuesday, -100_00, old.Reference()))
	equal(t, "corrected", b.report(lastDay).Summary.OpenExceptions, 0)
	must(b.Retract(t.Context(), correction, "operator", "the wrong file", weekLater))
	equal(t, "retracted", b.report(lastDay).Summary.OpenExceptions, 1)
}

func TestASummarysCorrectionIsExportedOnceAfterACheckAndClearsIt(t *testing.T) {
	t.Parallel()
	b := summaryBank(t).with(func(r *recon.Rules) { r.Match.ClearingLedger = true })
	b.hear(accepted(1), accepted(2))
	b.post()
	b.report(week)
	export := func() *recon.CorrectionExport {
		export := must(b.Reports.DraftCorrections(t.Context(), weekLater))
		check(t, b.Reports.RecordExport(t.Context(), export, "operator"))
		return export
	}
	equal(t, "before the check", export().New, nil)
	b.decide(preparer, recon.Check, b.open())
	entry := export().New[0]
	equal(t, "the entry", entry.InWords(), "credit the settlement account $200.00, quoting "+tuesdaysEntry)
	mentions(t, export().Repeated[0].Note(), entry.InWords())
	b.post(recon.Posting{Date: tuesday + 2, Amount: entry.Amount, Reference: entry.Reference})
	cleared := b.report(week)
	equal(t, "open and corrected", []int{cleared.Summary.OpenExceptions, cleared.Lines[report.SectionCorrected]}, []int{0, 1})
}
