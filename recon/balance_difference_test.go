package recon_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"payrecon/recon"
	"payrecon/recon/report"
)

// watched keeps the differences of some accounts as facts, as a store does before each report.
type watched struct {
	accounts
	j     recon.Judge
	facts recon.Facts
	from  recon.Date
	// proved counts the days that the last look put to the proof.
	proved int
}

func newWatched(facts given) *watched {
	return &watched{accounts: newAccounts(), j: weekLater(), facts: facts.facts(), from: tuesday}
}

func (w *watched) standing() (verdicts []recon.Verdict) {
	for _, it := range w.j.Rules.Group(w.facts) {
		if it.Crosscheck(recon.BalanceDiffers) != nil {
			verdicts = append(verdicts, w.j.Verdict(it))
		}
	}
	return verdicts
}

// through loads the balances up to a day, and outlines the differences that then stand.
func (w *watched) through(last recon.Date) string {
	closings := w.closings(recon.Range{From: w.from, To: last})
	w.proved = 0
	wanted := must(report.BalanceWatch{Closings: closings, Standing: w.standing(), Prove: func(days recon.Range) (*report.BalanceProof, error) {
		w.proved += int(days.To-days.From) + 1
		return proofOf(w.j, days, w.facts, closings), nil
	}}.Differences())
	w.facts.Crosschecks = wanted
	var lines []string
	for _, v := range w.standing() {
		lines = append(lines, fmt.Sprint(v.State, " ", int(v.Date-tuesday), " ", v.Crosscheck(recon.BalanceDiffers).Amount))
	}
	return strings.Join(lines, "; ")
}

func (w *watched) open() recon.Verdict {
	all := w.standing()
	return all[slices.IndexFunc(all, func(v recon.Verdict) bool { return v.State.Open() })]
}

func (w *watched) explain(code recon.ReasonCode, takenUp recon.Date) {
	w.facts = agreedBy(w.j, w.facts, w.open().Key, noon.AddDate(0, 0, 6), recon.Decision{Kind: recon.Explain, Code: code, TakenUp: takenUp})
}

func (w *watched) says(t *testing.T, text string) {
	t.Helper()
	if reason := w.open().Reason; !strings.Contains(reason, text) {
		t.Errorf("the reason lacks %q: %s", text, reason)
	}
}

func TestARunOfDifferingDaysIsOneExceptionWithItsLatestAmount(t *testing.T) {
	w := newWatched(nil)
	w.books[tuesday+1], w.books[tuesday+2], w.books[tuesday+3], w.books[tuesday+6] = -10_00, -5_00, 15_00, 2_00
	equal(t, "Tuesday", w.through(tuesday), "")
	equal(t, "Wednesday", w.through(tuesday+1), "exception 1 10.00")
	w.says(t, "the books have $10.00 less than they should")
	first := w.open().Key
	equal(t, "Thursday", w.through(tuesday+2), "exception 1 15.00")
	w.says(t, "They last agreed on 2026-06-02, and the difference has changed since.")
	equal(t, "its key", w.open().Key, first)

	unwatched := *w
	equal(t, "Friday", w.through(tuesday+3), "")
	equal(t, "Monday", w.through(tuesday+6), "exception 6 -2.00")
	equal(t, "Monday, with no look on Friday", unwatched.through(tuesday+6), "exception 6 -2.00")
	if w.open().Key == first || w.open().Key != unwatched.open().Key {
		t.Errorf("the runs are %q, then %q or %q", first, w.open().Key, unwatched.open().Key)
	}
}

func TestAnAgreedDifferenceIsFixedSoAnyChangeIsANewOne(t *testing.T) {
	w := newWatched(nil)
	w.books[tuesday], w.books[tuesday+2], w.books[tuesday+3], w.books[tuesday+6] = -300_00, -1, 1, 300_00
	equal(t, "at first", w.through(tuesday+1), "exception 0 300.00")
	w.says(t, "They have not agreed on any day.")
	w.explain("other", 0)
	equal(t, "agreed", w.through(tuesday+1), "explained 0 300.00")
	equal(t, "a cent more", w.through(tuesday+2), "explained 0 300.00; exception 2 0.01")
	equal(t, "put right", w.through(tuesday+3), "explained 0 300.00")
	equal(t, "written off", w.through(tuesday+6), "explained 0 300.00; exception 6 -300.00")
	w.says(t, "reopen it and explain it again with that date")

	agreed := w.standing()[0]
	w.facts.Decisions = append(w.facts.Decisions, recon.Decision{ID: 3, Item: agreed.Key, Kind: recon.Reopen})
	w.explain("write_off", tuesday+6)
	equal(t, "doing what it says", w.through(tuesday+6), "explained 0 300.00")
	week := recon.Range{From: tuesday, To: tuesday + 6}
	equal(t, "the days that still differ", differing(proofOf(w.j, week, w.facts, w.closings(week)).Balances()), map[int]recon.Cents{2: 1})

	w.books[tuesday] -= 4_00
	equal(t, "a corrected opening", w.through(tuesday+6), "explained 0 300.00; exception 0 4.00")
}

func TestNeitherAPromiseNorAStandingRuleReconcilesADifference(t *testing.T) {
	w := newWatched(nil)
	w.books[tuesday] = -3_00
	w.through(tuesday)
	terms := roundingTerms()
	terms.Condition = recon.RuleCondition{Type: recon.BalanceDifference}
	if w.j.Rules.NewRuleClaims([]*recon.StandingRule{approvedRule(terms)}).Add(new(w.open())) {
		t.Error("a standing rule may explain it")
	}
	w.explain(recon.CorrectedInCore, 0)
	equal(t, "promised", w.through(tuesday+1), "waiting 0 3.00")
	equal(t, "reconciling", reconciling(w.j, w.facts), "")
}

func TestADifferenceNamesWhatIsOfJustItsAmount(t *testing.T) {
	w := newWatched(given{debit(7_00)})
	w.books[tuesday] = -7_00
	w.through(tuesday)
	w.says(t, "An item with no rail is of just that amount")
	// An entry in the core, or an agreed difference, would count that item twice.
	open := w.open()
	suspect := w.j.Rules.Institution.ExceptionID(w.j.Rules.Group(given{debit(7_00)}.facts())[0].Key)
	equal(t, "advice", w.j.Line(&open).Advice, "Post nothing for this yet. Look first at "+string(suspect)+", which may account for it.")
	equal(t, "it offers to agree it", strings.Contains(open.Reason, "explain it"), false)

	w = newWatched(given{sentTransfer(), acceptedEvent})
	w.network[tuesday], w.books[tuesday] = -100_00, -100_00
	w.through(tuesday)
	w.says(t, "If the books have taken it up, explain it with that date.")
}

func TestADifferenceDoesNotClearBecauseItsLedgerIsGone(t *testing.T) {
	w := newWatched(nil)
	w.books[tuesday+1] = -3_00
	w.through(tuesday + 1)
	delete(w.j.Covered, tuesday+1)
	equal(t, "without the ledger", w.through(tuesday+1), "exception 1 3.00")
	equal(t, "without the balance", w.through(tuesday), "")
}

func TestWatchingABalanceCostsNoMoreAsHistoryGrows(t *testing.T) {
	w := newWatched(nil)
	w.from, w.j.Covered = tuesday-300, coveredDays(tuesday-300, tuesday+6)
	w.through(tuesday)
	equal(t, "days proved while all agree", w.proved, 1)
	w.books[tuesday-200] = -3_00
	equal(t, "found", w.through(tuesday), "exception -200 3.00")
	equal(t, "kept", w.through(tuesday+1), "exception -200 3.00")
	equal(t, "days proved while it ages", w.proved, 21)
}
