package exporters

import (
	"payrecon/exporters/internal/xlsx"
	"payrecon/recon"
	"payrecon/recon/report"
)

// maxSummaryProblems keeps a night of bad files from pushing the figures off the screen.
const maxSummaryProblems = 3

func likelyCause(cause *report.LikelyCause) xlsx.Block {
	if cause == nil {
		return nil
	}
	return banner(xlsx.CautionBanner, xlsx.CautionDetail, "Likely cause: check "+cause.Setting+" first.", cause.Text)
}

// verdict leads with the worst that is true of the report, and goes on to the rest.
func verdict(r report.Report) xlsx.Block {
	const proven = "The report is complete, and the proof accounts for every cent."
	standing := r.Standing(report.SignOff{})
	var reasons []string
	for _, reason := range r.IncompleteBecause {
		reasons = append(reasons, "•  "+reason)
	}
	switch {
	case standing.Clean():
		return banner(xlsx.GoodBanner, xlsx.GoodDetail, standing.Advice(), proven)
	case standing.OutOfBalance:
		details := []string{imbalance(r) + " The report has " + standing.Findings()}
		if standing.Incomplete {
			details = append(append(details, "The report is also incomplete:"), reasons...)
		}
		return banner(xlsx.BadBanner, xlsx.BadDetail, standing.Advice(), details...)
	case standing.Incomplete:
		return banner(xlsx.BadBanner, xlsx.BadDetail, standing.Advice(), append(reasons, "On the facts so far: "+standing.Findings())...)
	case standing.OpenExceptions > 0:
		return banner(xlsx.CautionBanner, xlsx.CautionDetail, standing.Advice(), proven+" The Exceptions sheet says what to do about each exception.")
	default:
		return banner(xlsx.CautionBanner, xlsx.CautionDetail, standing.Advice(), proven)
	}
}

func imbalance(r report.Report) string {
	if r.Proof.Unexplained == 0 {
		return "Some days have unexplained amounts, which cancel out over the range: see Settlement."
	}
	return r.Proof.Unexplained.Dollars() + " is unexplained: see Settlement."
}

func banner(headlineLook, detailLook xlsx.Look, headline string, details ...string) xlsx.Block {
	rows := xlsx.Block{xlsx.Wide(xlsx.Text(headline).As(headlineLook), summaryColumns)}
	for _, detail := range details {
		rows = append(rows, xlsx.Wide(xlsx.Text(detail).As(detailLook), summaryColumns))
	}
	return rows
}

func inputProblems(problems []string) xlsx.Block {
	var rows xlsx.Block
	add := func(sentence string) {
		rows = append(rows, xlsx.Wide(xlsx.Text(sentence).As(xlsx.CautionDetail), summaryColumns))
	}
	for _, problem := range problems[:min(len(problems), maxSummaryProblems)] {
		add("Input problem: " + problem)
	}
	if more := len(problems) - maxSummaryProblems; more > 0 {
		add("The Inputs sheet lists " + recon.Quantity(more, "more problem") + ".")
	}
	return rows
}
