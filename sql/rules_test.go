package sql_test

import (
	"fmt"
	"slices"
	"testing"

	"payrecon/recon"
	"payrecon/recon/report"
)

const rounding = "Rounding"

func roundingTerms() recon.RuleTerms {
	return recon.RuleTerms{
		Name: rounding, Condition: recon.RuleCondition{Type: recon.PostingWithoutPayment, Account: "98765432"},
		ItemCap: 80_00, MonthCap: 100_00, Expires: tuesday + 30, Note: "agreed",
	}
}

// standingRule is approved on the first day of the week.
func (b *bank) standingRule(terms recon.RuleTerms) {
	b.t.Helper()
	monday := noon.AddDate(0, 0, -1)
	check(b.t, b.Reports.ProposeRule(b.t.Context(), preparer, terms, monday))
	check(b.t, b.Reports.ApproveRule(b.t.Context(), approver, terms.Name, "", monday))
}

func roundingEntry(day recon.Date, amount recon.Cents) recon.Posting {
	return recon.Posting{Date: day, Account: "98765432", Amount: -amount, ReceiptID: recon.ReceiptID(fmt.Sprint("entry-", int(amount)))}
}

func amountsOf(lines []recon.Line) (amounts []recon.Cents) {
	for _, line := range lines {
		amounts = append(amounts, line.Amount)
	}
	slices.Sort(amounts)
	return amounts
}

func TestAStandingRuleTakesTwoPeopleAndCanBeEnded(t *testing.T) {
	t.Parallel()
	b, ctx := newBank(t), t.Context()
	b.post(roundingEntry(tuesday, 10_00), roundingEntry(tuesday+1, 20_00))
	mentions(t, b.Reports.ProposeRule(ctx, recon.Person{Name: "viewer", Role: recon.Viewer}, roundingTerms(), weekLater), "needs the preparer role")
	check(t, b.Reports.ProposeRule(ctx, reviewer, roundingTerms(), weekLater))
	mentions(t, b.Reports.ProposeRule(ctx, reviewer, roundingTerms(), weekLater), "that of another rule")
	monday, proposed := b.report(only(tuesday-1)), b.report(week)
	equal(t, "open while it is proposed", proposed.Summary.OpenExceptions, 2)
	mentions(t, b.Reports.ApproveRule(ctx, reviewer, rounding, "", weekLater), "someone else must approve")
	mentions(t, b.Reports.ApproveRule(ctx, preparer, rounding, "", weekLater), "needs the approver role")
	mentions(t, b.Reports.ApproveRule(ctx, approver, "other", "", weekLater), "no standing rule named")

	check(t, b.Reports.ApproveRule(ctx, approver, "rounding", "seen", weekLater))
	mentions(t, b.Reports.ApproveRule(ctx, approver, rounding, "", weekLater), "it is in force")
	equal(t, "open at once", b.open(), nil)
	mentions(t, b.record(proposed.Version).SignOff.OutOfDateBecause, "A standing rule that bears on 2026-06-02 to 2026-06-08")
	equal(t, "an earlier day is out of date", b.record(monday.Version).SignOff.OutOfDate(), false)
	approved := b.report(week)
	equal(t, "hits", approved.StandingRules, []report.RuleTotal{{Name: rounding, Total: recon.Total{Count: 2, Amount: 30_00}}})
	equal(t, "proof", approved.Proof, report.Proof{LedgerNet: -30_00, Bridge: recon.Bridge{Explained: 30_00}})
	equal(t, "clean", b.record(approved.Version).Clean(), true)
	mentions(t, approved.Actions, "reviewer propose rule standing rule Rounding posting_without_payment, account ****5432; up to $80.00 an item and $100.00 a month; through 2026-07-02: agreed")
	mentions(t, approved.Actions, "approver approve rule standing rule Rounding seen")

	mentions(t, b.Reports.EndRule(ctx, preparer, rounding, 0, "", weekLater), "the note is empty")
	check(t, b.Reports.EndRule(ctx, preparer, rounding, 0, "the core is fixed", weekLater))
	equal(t, "clean after an ending that changes no hit", b.record(approved.Version).Clean(), true)
	mentions(t, b.Reports.EndRule(ctx, preparer, rounding, 0, "again", weekLater), "covers nothing after 2026-06-08")
	check(t, b.Reports.EndRule(ctx, preparer, rounding, tuesday+1, "it was fixed sooner", weekLater))
	equal(t, "open again at once", len(b.open()), 1)
	equal(t, "clean after one that does", b.record(approved.Version).Clean(), false)
	ended := b.report(lastDay)
	equal(t, "carried forward", amountsOf(ended.Listed[report.SectionExceptions]), []recon.Cents{20_00})
	mentions(t, ended.Actions, "preparer end rule standing rule Rounding from 2026-06-03: it was fixed sooner")
	listed := must(b.Reports.StandingRules(ctx, weekLater))[0]
	equal(t, "listed", fmt.Sprint(listed.Status, " ", string(listed.Condition.Account), " ", listed.Hits), "ended ****5432 {1 10.00}")
}

func TestADeclinedRuleCannotBeApproved(t *testing.T) {
	t.Parallel()
	b, ctx := newBank(t), t.Context()
	check(t, b.Reports.ProposeRule(ctx, reviewer, roundingTerms(), weekLater))
	mentions(t, b.Reports.ApproveRule(ctx, approver, rounding, "", weekLater.AddDate(0, 1, 0)), "it is expired")
	mentions(t, b.Reports.EndRule(ctx, preparer, rounding, 0, "no", weekLater), "needs the approver role")
	check(t, b.Reports.EndRule(ctx, approver, rounding, 0, "too wide", weekLater))
	mentions(t, b.Reports.ApproveRule(ctx, approver, rounding, "", weekLater), "it is declined")
}

func TestAMonthsCapIsSharedAlikeInAnyImportOrder(t *testing.T) {
	t.Parallel()
	entries := []recon.Posting{roundingEntry(tuesday, 70_00), roundingEntry(tuesday+1, 40_00), roundingEntry(tuesday+2, 30_00)}
	for _, order := range [][]int{{0, 1, 2}, {2, 1, 0}, {1, 2, 0}} {
		b := newBank(t)
		b.standingRule(roundingTerms())
		for _, i := range order {
			b.post(entries[i])
			b.report(only(entries[i].Date))
		}
		equal(t, "a day alone", amountsOf(b.report(only(tuesday + 1)).Listed[report.SectionExceptions]), []recon.Cents{40_00})
		equal(t, "explained", amountsOf(b.report(week).Listed[report.SectionExplained]), []recon.Cents{30_00, 70_00})
		equal(t, "open", len(b.open()), 1)
	}
}

func TestAHitThatLosesItsRoomIsAPriorPeriodChange(t *testing.T) {
	t.Parallel()
	b := newBank(t)
	b.standingRule(roundingTerms())
	b.post(roundingEntry(tuesday+1, 40_00))
	b.report(recon.Range{From: tuesday, To: tuesday + 1})
	b.post(roundingEntry(tuesday, 70_00))
	next := b.report(only(tuesday + 2))
	opening := next.Prior.Closing.Amount
	for _, line := range next.Listed[report.SectionPriorPeriod] {
		opening += line.Restated.Opening
	}
	equal(t, "opening", []recon.Cents{opening, next.Days[0].Outstanding.Opening.Amount}, []recon.Cents{40_00, 40_00})
	equal(t, "the report after that", b.report(only(tuesday + 3)).Listed[report.SectionPriorPeriod], nil)
}

func TestAHitCanBeReopenedOrCleared(t *testing.T) {
	t.Parallel()
	b, terms := newBank(t), roundingTerms()
	terms.Condition, terms.ItemCap, terms.MonthCap = recon.RuleCondition{Type: recon.MissingPosting}, 100_00, 200_00
	b.standingRule(terms)
	b.unposted(1, 2, 3)
	equal(t, "at first", b.verdicts(week), "PAY-3:missing_posting")
	equal(t, "inspected", b.inspect("PAY-1").Line.StandingRule, rounding)
	b.decide(preparer, recon.Reopen, b.seen("PAY-1"))
	equal(t, "the reopened one leaves its room", b.verdicts(week), "PAY-1:missing_posting")
	b.post(debit(2))
	equal(t, "and stays open", b.verdicts(week), "PAY-1:missing_posting PAY-2:matched")
	for id, want := range map[string]recon.ExceptionStatus{"PAY-1": recon.StatusOpen, "PAY-2": recon.StatusCleared, "PAY-3": recon.StatusExplained} {
		equal(t, id, b.inspect(id).Record.Status, want)
	}
}
