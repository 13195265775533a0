package exporters

import (
	"fmt"
	"strings"

	"payrecon/recon"
)

// maxSummaryProblems keeps a night of bad files from pushing the figures off the screen.
const maxSummaryProblems = 3

func likelyCause(cause *recon.LikelyCause) block {
	if cause == nil {
		return nil
	}
	return banner(cautionBanner, cautionDetail, "Likely cause: check "+cause.Setting+" first.", cause.Text)
}

// verdict leads with the worst that is true of the report, and goes on to the rest.
func verdict(r recon.Report) block {
	const proven = "The report is complete, and the proof accounts for every cent."
	open := findings(r)
	var reasons []string
	for _, reason := range r.IncompleteBecause {
		reasons = append(reasons, "•  "+reason)
	}
	switch {
	case r.Clean():
		return banner(goodBanner, goodDetail, "Ready to sign: "+open, proven)
	case !r.Balanced():
		details := []string{imbalance(r) + " The report has " + open}
		if !r.Complete {
			details = append(append(details, "The report is also incomplete:"), reasons...)
		}
		return banner(badBanner, badDetail, "Do not sign. The proof does not balance.", details...)
	case !r.Complete:
		return banner(badBanner, badDetail, "Do not sign yet. This report is incomplete.",
			append(reasons, "On the facts so far: "+open)...)
	default:
		detail := proven
		if r.Summary.OpenExceptions > 0 {
			detail += " The Exceptions sheet says what to do about each exception."
		}
		return banner(cautionBanner, cautionDetail, "Review before signing: "+open, detail)
	}
}

// findings lists what a person must look at.
func findings(r recon.Report) string {
	var found []string
	if n := r.Summary.OpenExceptions; n > 0 {
		found = append(found, fmt.Sprintf("%s, with %s at risk", quantity(n, "open exception"), r.Summary.AtRisk.Dollars()))
	}
	if n := r.StatementDifferences(); n > 0 {
		found = append(found, quantity(n, "statement difference"))
	}
	if n := len(r.Inputs.Problems); n > 0 {
		found = append(found, quantity(n, "input problem"))
	}
	if r.Summary.OpenExceptions == 0 {
		if r.LikelyCause != nil {
			found = append(found, "a setting that may be wrong")
		}
		if len(found) == 0 {
			return "no open exceptions."
		}
		found[0] = "no open exceptions, but " + found[0]
	}
	return strings.Join(found, "; ") + "."
}

func imbalance(r recon.Report) string {
	if r.Proof.Unexplained == 0 {
		return "Some days have unexplained amounts, which cancel out over the range: see Settlement."
	}
	return r.Proof.Unexplained.Dollars() + " is unexplained: see Settlement."
}

func banner(headlineLook, detailLook look, headline string, details ...string) block {
	rows := block{wide(text(headline).as(headlineLook), summaryColumns)}
	for _, detail := range details {
		rows = append(rows, wide(text(detail).as(detailLook), summaryColumns))
	}
	return rows
}

func inputProblems(problems []string) block {
	var rows block
	add := func(sentence string) { rows = append(rows, wide(text(sentence).as(cautionDetail), summaryColumns)) }
	for _, problem := range problems[:min(len(problems), maxSummaryProblems)] {
		add("Input problem: " + problem)
	}
	if more := len(problems) - maxSummaryProblems; more > 0 {
		add("The Inputs sheet lists " + quantity(more, "more problem") + ".")
	}
	return rows
}
