package report

import (
	"fmt"
	"slices"

	"payrecon/recon"
)

// How far each check went, and what it found.

func (r Report) ledgerCheck() Check {
	var made, notMade runs
	for _, day := range r.Days {
		if day.BusinessDay && !day.LedgerCovered {
			notMade.add(day.Date)
		} else {
			made.add(day.Date)
		}
	}
	found, s := r.found(OfLedger, ""), r.Summary
	c := Check{Kind: OfLedger, Result: found.result(), Partial: !r.Complete, Made: made, NotMade: notMade}
	if s.Late.Count > 0 {
		c.Result = Differs
	}
	c.Text = sentences(
		fmt.Sprintf("Requests and PayCenter's events, one by one, against the core's postings: %s of %s matched.", recon.Number(s.Matched), recon.Quantity(s.Items, "item")),
		found.String(), r.elsewhere(found), some(s.Late.Count, "payment", " late."), notMade.in("The ledger is not loaded for %s."))
	if len(made) == 0 {
		c.Result, c.Partial, c.Text = NotChecked, false, sentences(notMade.in("The ledger is not loaded for %s."), found.String())
	}
	return c
}

// elsewhere accounts for the items that are not matched, though the ledger has no quarrel with them.
func (r Report) elsewhere(ledger Findings) string {
	if r.Summary.Items-r.Summary.Matched <= ledger.Open+ledger.Explained+ledger.Waiting {
		return ""
	}
	return "The rest come from the other checks."
}

const noRecord = "No record is loaded for these days, so a payment that only the network knows of would not show."

func (r Report) recordCheck(rail recon.Rail) Check {
	var made, notMade, byItem, byTotal, differing runs
	payments := 0
	for _, day := range r.Days {
		ours, unknown := day.Rail(rail), day.Rail("")
		payments += ours.Sent.Count + ours.Received.Count
		switch {
		case ours.Ties != nil, ours.Statement != nil && ours.Statement.Sent.Count+ours.Statement.Received.Count == 0:
			// Totals of no payment have no items to hide anything.
			byItem.add(day.Date)
		case ours.Statement != nil:
			byTotal.add(day.Date)
		default:
			notMade.add(day.Date)
			continue
		}
		made.add(day.Date)
		if ours.TotalsDiffer() || unknown.TotalsDiffer() {
			differing.add(day.Date)
		}
	}
	found := r.found(OfRecord, rail)
	c := Check{Kind: OfRecord, Rail: rail, Result: NotChecked, Made: made, NotMade: notMade}
	switch {
	case len(made) == 0 && payments == 0 && !slices.ContainsFunc(r.Findings, func(f Findings) bool { return f.Rail == rail }):
		c.Idle, c.Text = true, fmt.Sprintf("No record is loaded, and we hold no %s payment of these days.", rail)
		return c
	case len(made) == 0:
		c.Text = sentences(noRecord, found.carried())
		return c
	}
	if c.Result = found.result(); len(differing) > 0 && found.Open+found.Explained == 0 {
		c.Result = Differs // as the first release showed it, with no exception
	}
	ties := TiesOn(r.Days, rail)
	// An entry from before the start date is neither tied nor an exception.
	c.Partial = len(notMade)+len(byTotal) > 0 || c.Result == Agrees && ties != nil && Untied(*ties) > 0
	c.Text = sentences(
		byItem.in("Item by item for %s: "+tiesInWords(ties)+"."),
		byTotal.in("By daily totals only for %s, in which errors that cancel out would not show."),
		differing.in("The totals differ on %s."), found.String(), notMade.in("No record is loaded for %s."))
	return c
}

func tiesInWords(t *recon.RecordTies) string {
	if t == nil || t.Entries == 0 {
		return "it has no payment"
	}
	untied := Untied(*t)
	return fmt.Sprintf("of its %s, %s", recon.Quantity(t.Entries, "payment"), recon.Phrase(
		counted(t.Entries-t.ByAmount-untied, "%s tied by id"), counted(t.ByAmount, "%s tied by amount alone"), counted(untied, "%s not tied")))
}

func (r Report) fundingCheck() Checks {
	f := r.UncheckedFunding
	if f == (Funding{}) {
		return nil
	}
	side := func(t recon.Total, noun string) string { return some(t.Count, noun, " for "+t.Amount.Dollars()) }
	return Checks{{
		Kind: OfFunding, Result: NotChecked,
		Text:    "The ledger has " + recon.Quantity(f.Debits.Count+f.Credits.Count, "funding posting") + " that no record of the network's bears out.",
		Figures: sentence(recon.PhraseWith(", and ", side(f.Debits, "debit"), side(f.Credits, "credit"))),
	}}
}

// ClosingBalances has the last balance of each rail that has any.
func (r Report) ClosingBalances() (closing []Balance) {
	for _, rail := range recon.Rails() {
		if last := r.LastBalance(rail); last != nil {
			closing = append(closing, *last)
		}
	}
	return closing
}

// Adjusted is the network's balance less the reconciling items, which should be the books'.
func (b Balance) Adjusted() recon.Cents { return b.Network - b.Reconciling }

func (r Report) balanceCheck(rail recon.Rail) Check {
	var made, notMade, differing runs
	var why []string
	lacking := recon.Days{}
	for _, gap := range r.BalanceGaps {
		if gap.Rail != rail {
			continue
		}
		var days runs
		for _, day := range gap.Days {
			lacking[day] = true
			days.add(day)
		}
		why = append(why, fmt.Sprintf("Not checked for %s: %s.", days, gap.Why()))
	}
	for _, day := range lacking.Sorted() {
		notMade.add(day)
	}
	for _, b := range r.Balances {
		if b.Rail != rail {
			continue
		}
		if made.add(b.Date); !b.Proved() {
			differing.add(b.Date)
		}
	}
	found, last := r.found(OfBalance, rail), r.LastBalance(rail)
	c := Check{Kind: OfBalance, Rail: rail, Result: NotChecked, Made: made, NotMade: notMade}
	if last == nil {
		c.Text = sentences(r.whyNoBalance(rail, why), found.carried())
		return c
	}
	c.Partial, c.Result = len(notMade) > 0, Agrees
	headline := "At close of %s, the network's balance less the reconciling items equals the books'."
	switch {
	case !last.Proved() || found.Open > 0:
		c.Result = Differs
	case last.Group(recon.AgreedDifference).Count > 0:
		c.Result = DifferencesExplained
	}
	if !last.Proved() {
		headline = "At close of %s, the network's balance less the reconciling items is not the books'."
	}
	// A balance can agree only because a break is among its items, which a signer must be told.
	c.Text = sentences(
		fmt.Sprintf(headline, last.Date),
		listed("Those items include ", []string{some(last.Group(recon.OpenException).Count, "open exception", ""), some(last.Group(recon.AgreedDifference).Count, "difference", " that two people agreed")}),
		listed("They leave out ", []string{some(len(last.NoRail), "item", " with no rail")}), differing.in("The two differed on %s."), sentences(why...))
	c.Figures = fmt.Sprintf("Network %s, books %s, reconciling items %s, difference %s.",
		last.Network.Dollars(), last.Books.Dollars(), last.Reconciling.Dollars(), last.Difference.Dollars())
	return c
}

func (r Report) whyNoBalance(rail recon.Rail, why []string) string {
	switch {
	case len(why) == 1:
		at := slices.IndexFunc(r.BalanceGaps, func(g BalanceGap) bool { return g.Rail == rail })
		return sentence(r.BalanceGaps[at].Why())
	case len(why) > 1:
		return sentences(why...)
	case slices.ContainsFunc(r.Days, func(d Day) bool { return d.BusinessDay }):
		return "This version was issued before payrecon checked balances."
	default:
		return "The books close only on business days, and there is none among these."
	}
}
