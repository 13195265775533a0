package exporters

import (
	"fmt"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"payrecon/recon"
)

const reportTitle = "Instant payments reconciliation"

// The Summary is two tables wide: three columns, a gutter, and two more.
const (
	summaryLeft    = 4
	summaryColumns = 6
)

// maxSummaryProblems keeps a night of bad files from pushing the figures off the screen.
const maxSummaryProblems = 3

// summaryPage answers "can I sign this?" on one screen.
func summaryPage(r recon.Report) page {
	return page{
		layout: layout{name: "Summary", widths: []float64{34, 11, 19, 3, 44, 20}, onePage: true},
		content: stack(
			heading(r, reportTitle, summaryColumns),
			verdict(r),
			inputProblems(r.Inputs.Problems),
			beside(exceptionsByType(r), stack(itemCounts(r.Summary.Counts), proofSummary(r.Proof)), summaryLeft),
		),
	}
}

func heading(r recon.Report, name string, columns int) block {
	return block{
		wide(textf("%s, %s", name, r.Range).as(title), columns),
		wide(textf("Routing number %s (%s)  ·  Version %d  ·  Issued %s  ·  US dollars, with money out negative",
			r.Institution.RoutingNumber, r.Institution.Environment, r.Version,
			r.IssuedAt.Format("2006-01-02 15:04 UTC-07:00")).as(note), columns),
	}
}

// verdict leads with the worst that is true of the report, and goes on to the rest.
func verdict(r recon.Report) block {
	open := "no open exceptions."
	if n := r.Summary.OpenExceptions; n > 0 {
		open = fmt.Sprintf("%s, for %s.", quantity(n, "open exception"), r.Summary.OpenAmount.Dollars())
	}
	var reasons []string
	for _, reason := range r.IncompleteBecause {
		reasons = append(reasons, "•  "+reason)
	}
	switch {
	case r.Clean():
		return banner(goodBanner, goodDetail, "Ready to sign: "+open,
			"The report is complete, and the proof accounts for every cent.")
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
		return banner(cautionBanner, cautionDetail, "Review before signing: "+open,
			"The report is complete, and the proof accounts for every cent. The Exceptions sheet says what to do about each one.")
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
		add("The Inputs sheet lists " + quantity(more, "more problem") + ".")
	}
	return rows
}

func exceptionsByType(r recon.Report) block {
	rows := block{row{text("Open exceptions"), overNumbers("Count"), overNumbers("Amount")}.as(header)}
	if len(r.ByType) == 0 {
		return append(rows, row{text("None"), count(0), money(0)}.as(faint))
	}
	for _, open := range r.ByType {
		rows = append(rows, row{text(open.Type.Title()), count(open.Count), money(open.Amount)}.as(body))
	}
	sum := sumAbove(len(r.ByType))
	rows = append(rows, row{text("Total open"), count(r.Summary.OpenExceptions).from(sum), money(r.Summary.OpenAmount).from(sum)}.as(total))
	if carried := r.Summary.OpenExceptions - r.Summary.Exceptions; carried > 0 {
		rows = append(rows, row{text("Of these, carried forward"), count(carried)}.as(note))
	}
	return rows
}

func itemCounts(c recon.Counts) block {
	return block{
		row{text("Items dated in this range"), overNumbers("Count")}.as(header),
		row{text("Matched"), count(c.Matched)}.as(body),
		row{text("Waiting"), count(c.Waiting)}.as(body),
		row{text("Exceptions"), count(c.Exceptions)}.as(body),
		row{text("Total items"), count(c.Items).from(sumAbove(3))}.as(total),
	}
}

func proofSummary(p recon.Proof) block {
	difference := func(at address) string { return toCents("%s-%s", at.up(2), at.up(1)) }
	rows := block{
		row{text("Proof"), overNumbers("Amount")}.as(header),
		row{text("Network net"), money(p.NetworkNet)}.as(body),
		row{text("Ledger net"), money(p.LedgerNet)}.as(body),
		row{text("Difference"), money(p.NetworkNet - p.LedgerNet).from(difference)}.as(total),
	}
	for _, cause := range causes {
		rows = append(rows, row{text(cause.name), money(cause.of(p.Bridge))}.as(body))
	}
	rest := func(at address) string {
		return toCents("%s-SUM(%s)", at.up(len(causes)+1), at.up(len(causes)).to(at.up(1)))
	}
	return append(rows, row{text("Unexplained"), unexplained(p).from(rest)}.as(total))
}

// quantity gives "1 item" or "1,200 items".
func quantity(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return message.NewPrinter(language.AmericanEnglish).Sprintf("%d %s", n, noun)
}
