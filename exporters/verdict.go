package exporters

import (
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
	standing := r.Standing(recon.SignOff{})
	var reasons []string
	for _, reason := range r.IncompleteBecause {
		reasons = append(reasons, "•  "+reason)
	}
	switch {
	case standing.Clean():
		return banner(goodBanner, goodDetail, standing.Advice(), proven)
	case standing.OutOfBalance:
		details := []string{imbalance(r) + " The report has " + standing.Findings()}
		if standing.Incomplete {
			details = append(append(details, "The report is also incomplete:"), reasons...)
		}
		return banner(badBanner, badDetail, standing.Advice(), details...)
	case standing.Incomplete:
		return banner(badBanner, badDetail, standing.Advice(), append(reasons, "On the facts so far: "+standing.Findings())...)
	case standing.OpenExceptions > 0:
		return banner(cautionBanner, cautionDetail, standing.Advice(), proven+" The Exceptions sheet says what to do about each exception.")
	default:
		return banner(cautionBanner, cautionDetail, standing.Advice(), proven)
	}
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
		add("The Inputs sheet lists " + recon.Quantity(more, "more problem") + ".")
	}
	return rows
}
