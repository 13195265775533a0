package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"payrecon/recon"
)

// Check says what was set against what, on which days, and with what result. The workbook, the pages,
// the commands, the mail and the JSON all take its words from here. A report's [Proof] is no such
// check: it holds by construction, and tests only payrecon's arithmetic.
type Check struct {
	Kind CheckKind `json:"check"`
	// Rail is empty for a check of every rail.
	Rail   recon.Rail  `json:"rail,omitempty"`
	Result CheckResult `json:"result"`
	// Partial is set when it was made, but not on every day, or by totals alone.
	Partial bool `json:"partial"`
	// Made are the runs of days on which it was made, and NotMade those on which it was due and was not.
	Made    []recon.Range `json:"days_checked,omitempty"`
	NotMade []recon.Range `json:"days_not_checked,omitempty"`
	// Text says how and why. Its amounts are apart, in Figures, which no mail or webhook carries.
	Text    string `json:"text"`
	Figures string `json:"figures,omitempty"`
	// Idle marks a rail of which nothing speaks: we hold no payment on it, and no record of it.
	Idle bool `json:"idle,omitempty"`
}

// CheckKind says what is set against what.
type CheckKind string

// The three checks, and the part of the second that is about no payment.
const (
	OfLedger  CheckKind = "ledger"
	OfRecord  CheckKind = "record"
	OfBalance CheckKind = "balance"
	OfFunding CheckKind = "funding"
)

// CheckResult is what a check found.
type CheckResult string

// The results. With AgreesSoFar, some items are not due yet.
const (
	NotChecked           CheckResult = "not_checked"
	Agrees               CheckResult = "agrees"
	AgreesSoFar          CheckResult = "agrees_so_far"
	DifferencesExplained CheckResult = "explained"
	Differs              CheckResult = "differs"
)

// Title names the check.
func (c Check) Title() string {
	switch c.Kind {
	case OfLedger:
		return "Payments against the ledger"
	case OfRecord:
		return onRail(c.Rail, "payments against the network's record")
	case OfBalance:
		return onRail(c.Rail, "balance against the books")
	default:
		return "Funding against the network's record"
	}
}

func onRail(rail recon.Rail, title string) string {
	return capital(recon.PhraseWith(" ", string(rail), title))
}

// Verdict is the result in a few words.
func (c Check) Verdict() string {
	switch {
	case c.Result == NotChecked:
		return "Not checked"
	case c.Result == Differs:
		return "Differs"
	case c.Result == DifferencesExplained:
		return "Differs, explained"
	case c.Partial:
		return "Checked in part"
	case c.Result == AgreesSoFar:
		return "Agrees so far"
	default:
		return "Agrees"
	}
}

// Detail is all that follows the verdict.
func (c Check) Detail() string { return recon.PhraseWith(" ", c.Text, c.Figures) }

func (c Check) String() string {
	return fmt.Sprintf("%s: %s. %s", c.Title(), strings.ToLower(c.Verdict()), c.Detail())
}

// Passed reports whether it was made in full, and found nothing. No other is shown as good.
func (c Check) Passed() bool { return !c.Partial && (c.Result == Agrees || c.Result == AgreesSoFar) }

// Lacking reports whether it was due, and was not made in full.
func (c Check) Lacking() bool { return !c.Idle && (c.Partial || c.Result == NotChecked) }

// Differs reports whether it found something that is still open.
func (c Check) Differs() bool { return c.Result == Differs }

// Checks are a report's, in the order in which they are shown.
type Checks []Check

// Checks says which checks the report made, and which it did not.
func (r Report) Checks() Checks {
	var records, balances Checks
	for _, rail := range recon.Rails() {
		record := r.recordCheck(rail)
		if records = append(records, record); !record.Idle {
			balances = append(balances, r.balanceCheck(rail))
		}
	}
	if !slices.ContainsFunc(records, func(c Check) bool { return c.Result != NotChecked }) {
		all := []recon.Range{r.Range}
		records = Checks{{Kind: OfRecord, Result: NotChecked, NotMade: all, Text: sentences(noRecord, r.found(OfRecord, "").carried())}}
		balances = Checks{{Kind: OfBalance, Result: NotChecked, NotMade: all, Text: sentences("No record gives the network's closing balance.", r.found(OfBalance, "").carried())}}
	}
	return slices.Concat(Checks{r.ledgerCheck()}, records, r.fundingCheck(), balances)
}

// lacking names what was not checked at all, or else what was checked only in part.
func (cs Checks) lacking(partial bool) (names []string) {
	for _, c := range cs {
		if c.Lacking() && c.Partial == partial {
			names = append(names, c.subject())
		}
	}
	return names
}

func (c Check) subject() string {
	owner := cmp.Or(string(c.Rail), "the network") + "'s"
	switch c.Kind {
	case OfLedger:
		return "the ledger"
	case OfRecord:
		return owner + " record"
	case OfBalance:
		return owner + " balance"
	default:
		return "funding"
	}
}

// Whole reports whether all three were made in full, on every rail in use.
func (cs Checks) Whole() bool { return len(cs) > 0 && !slices.ContainsFunc(cs, Check.Lacking) }

// Scope says in a sentence how far they go.
func (cs Checks) Scope() string {
	if !cs.Whole() {
		return sentences(listed("Not checked: ", cs.lacking(false)), listed("Checked only in part: ", cs.lacking(true)))
	}
	var rails []recon.Rail
	for _, c := range cs {
		if c.Kind == OfBalance {
			rails = append(rails, c.Rail)
		}
	}
	return "All three checks were made for " + recon.Join(rails, " and ") + "."
}

// WithoutFigures are fit to leave the bank's own systems.
func (cs Checks) WithoutFigures() Checks {
	cs = slices.Clone(cs)
	for i := range cs {
		cs[i].Figures = ""
	}
	return cs
}
