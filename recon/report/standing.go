package report

import (
	"cmp"
	"slices"
	"strings"

	"payrecon/recon"
)

// Standing is the verdict on a report. The workbook, the pages, the commands and the mail all take
// its order and its words from here.
type Standing struct {
	// OutOfBalance is a fault in payrecon's arithmetic, and says nothing of the books.
	OutOfBalance, Incomplete, OutOfDate                 bool
	OpenExceptions, StatementDifferences, InputProblems int
	AtRisk                                              recon.Cents
	Late                                                recon.Total
	// DoubtfulSetting is a likely cause. DoubtfulInputs is that or an input problem, which a notice does not tell apart.
	DoubtfulSetting, DoubtfulInputs bool
	// BalanceDiffers is set also where a later day has cleared the exception, so that none is listed.
	BalanceDiffers bool
	// WhollyChecked is set if all three checks were made in full. A report can be clean without.
	WhollyChecked bool
}

// Standing is the report's verdict under its sign-off. With the zero SignOff, it is as it was issued.
func (r Report) Standing(now SignOff) Standing {
	return Standing{
		OutOfBalance: !r.Balanced(), Incomplete: !r.Complete, OutOfDate: now.OutOfDate(),
		OpenExceptions: r.Summary.OpenExceptions, AtRisk: r.Summary.AtRisk, StatementDifferences: r.UnlistedDifferences(),
		InputProblems: len(r.Inputs.Problems), DoubtfulSetting: r.LikelyCause != nil, Late: r.Summary.Late,
	}.With(r.Checks())
}

// With adds what the report's checks came to.
func (s Standing) With(checks Checks) Standing {
	s.WhollyChecked = checks.Whole()
	s.BalanceDiffers = slices.ContainsFunc(checks, func(c Check) bool { return c.Kind == OfBalance && c.Differs() })
	return s
}

// concern is one way in which a report is not clean.
type concern struct {
	applies        bool
	label, meaning string
}

// concerns are those that apply, worst first. count words a number of things.
func (s Standing) concerns(count func(int, string) string) []concern {
	return slices.DeleteFunc([]concern{
		{s.OutOfBalance, "DOES NOT ADD UP", "Its own figures do not add up, which is a defect in payrecon: do not sign it."},
		{s.Incomplete, "INCOMPLETE", "This report is INCOMPLETE: an input is missing, so these counts are not final. The report says which."},
		{s.OutOfDate, "OUT OF DATE", "Facts of its days have come since it was issued."},
		{s.OpenExceptions > 0, count(s.OpenExceptions, "open exception"), "It has open exceptions."},
		{s.BalanceDiffers, "a balance that differs", "The network's closing balance differs from the books' by more than the reconciling items."},
		{s.Late.Count > 0, count(s.Late.Count, "late payment"), "A payment is late: the ledger of its day is in, and has no posting for it."},
		{s.StatementDifferences > 0, count(s.StatementDifferences, "statement difference"), "The network's statement differs from our figures."},
		{s.InputProblems > 0, count(s.InputProblems, "input problem"), "An input could not be used."},
		{s.DoubtfulSetting && s.OpenExceptions == 0, "a setting that may be wrong", "A setting looks wrong."},
		{s.DoubtfulInputs, "check the inputs", "An input could not be used, or looks wrong. The report says which."},
	}, func(c concern) bool { return !c.applies })
}

// Clean reports whether the report can be signed with nothing left to do.
func (s Standing) Clean() bool { return len(s.concerns(recon.Plural)) == 0 }

// Passed reports whether it is clean with every check made. No other is shown as good.
func (s Standing) Passed() bool { return s.Clean() && s.WhollyChecked }

func (s Standing) cleanLabel() string {
	if s.WhollyChecked {
		return "clean"
	}
	return "clean, partly checked"
}

// Unsound reports whether its figures cannot be relied on, so that nobody may sign it.
func (s Standing) Unsound() bool { return s.OutOfBalance || s.Incomplete }

func (s Standing) labels(count func(int, string) string) (labels []string) {
	for _, c := range s.concerns(count) {
		labels = append(labels, c.label)
	}
	return labels
}

// Worst is the verdict in a few words, in lower case.
func (s Standing) Worst() string {
	return strings.ToLower(cmp.Or(recon.FirstOf(s.labels(recon.Quantity)), s.cleanLabel()))
}

// Subject names every concern.
func (s Standing) Subject() string {
	return cmp.Or(strings.Join(s.labels(recon.Plural), ", "), s.cleanLabel())
}

// Meaning has a line for each concern.
func (s Standing) Meaning() string {
	var lines []string
	for _, c := range s.concerns(recon.Plural) {
		lines = append(lines, c.meaning)
	}
	return cmp.Or(strings.Join(lines, "\n"), "It is complete, and the checks that were made left no open exception.")
}

// found leaves only what a person must look at in the report's findings.
func (s Standing) found() Standing {
	s.OutOfBalance, s.Incomplete, s.OutOfDate = false, false, false
	return s
}

// String is the verdict of a command. It always says whether the report is complete, and how much is open.
func (s Standing) String() string {
	state, found := "complete", s.found().labels(recon.Plural)
	switch {
	case s.OutOfDate:
		s.OutOfDate = false
		return "OUT OF DATE, was " + s.String()
	case s.Clean():
		return "complete, with no open exceptions"
	case s.Unsound():
		state = s.labels(recon.Plural)[0]
	}
	if s.OpenExceptions == 0 {
		state += ", 0 open exceptions"
	}
	return recon.Phrase(state, strings.Join(found, ", "))
}

// Advice tells a signer what to do.
func (s Standing) Advice() string {
	switch {
	case s.OutOfBalance:
		return "Do not sign. This report's own figures do not add up."
	case s.Incomplete:
		return "Do not sign yet. This report is incomplete."
	case s.Passed():
		return "Ready to sign: " + s.Findings()
	case s.Clean():
		return "Ready to sign for what was checked: " + s.Findings()
	default:
		return "Review before signing: " + s.Findings()
	}
}

// Findings ends a sentence with what a signer must look at.
func (s Standing) Findings() string {
	found := s.found().labels(recon.Quantity)
	switch {
	case len(found) == 0:
		return "no open exceptions."
	case s.OpenExceptions == 0:
		found[0] = "no open exceptions, but " + found[0]
	default:
		found[0] += ", with " + s.AtRisk.Dollars() + " at risk"
	}
	return strings.Join(found, "; ") + "."
}
