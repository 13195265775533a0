package exporters

import (
	"fmt"

	"payrecon/exporters/internal/xlsx"
	"payrecon/recon"
	"payrecon/recon/report"
)

const reportTitle = "Instant payments reconciliation"

// The Summary is three tables wide, with a gutter between them.
const (
	middleColumn   = 5
	rightColumn    = 9
	summaryColumns = 10
)

const chartRows = 8

const previewAdvice = "Preview: this is no version, and cannot be signed."

// summaryPage answers "can I sign this?" on one screen.
func summaryPage(r report.Report, restated recon.Cents) xlsx.Page {
	top := xlsx.Stack(heading(r, reportTitle, summaryColumns), likelyCause(r.LikelyCause), verdict(r), inputProblems(r.Inputs.Problems),
		checkRows(r.Checks(), 2, 2, summaryColumns), remarks(r, restated))
	p := xlsx.Page{Layout: xlsx.Layout{Name: "Summary", Widths: []float64{27, 8, 15, 2, 24, 8, 15, 2, 26, 15}, OnePage: true}}
	middle := xlsx.Stack(movement(r.Summary), ageing(r))
	if r.Summary.OpenExceptions > 0 && len(r.Ages) > 0 {
		last := len(top) + 1 + len(middle)
		bands := func(column int) [2]xlsx.Address {
			return [2]xlsx.Address{xlsx.At(column, last-len(r.Ages)), xlsx.At(column, last-1)}
		}
		p.Chart = &xlsx.Chart{
			Title: "Dollars at risk, by age in business days", Labels: bands(middleColumn), Values: bands(middleColumn + 2),
			Corner: xlsx.At(middleColumn, last+1), Columns: 3, Rows: chartRows,
		}
		for _, band := range r.Ages {
			p.Chart.Tallest = max(p.Chart.Tallest, band.AtRisk)
		}
		middle = append(middle, make(xlsx.Block, p.Chart.Rows)...)
	}
	right := xlsx.Stack(itemCounts(r.Summary.Counts), proofSummary(r.Proof))
	p.Content = xlsx.Stack(top, xlsx.Beside(xlsx.Beside(xlsx.Stack(sentAndReceived(r.Days), exceptionsByType(r)), middle, middleColumn-1), right, rightColumn-1))
	return p
}

func title(r report.Report, name string) string {
	text := fmt.Sprintf("%s, %s", name, r.Range)
	if r.Preview {
		return "PREVIEW: " + text
	}
	return text
}

func heading(r report.Report, name string, columns int) xlsx.Block {
	edition := fmt.Sprintf("Version %d  ·  Issued", r.Version)
	if r.Preview {
		edition = r.Edition() + "  ·  Made"
	}
	return xlsx.Block{
		xlsx.Wide(xlsx.Text(recon.PhraseWith("  ·  ", r.InstitutionName, title(r, name))).As(xlsx.Title), columns),
		xlsx.Wide(xlsx.Textf("Routing number %s (%s)  ·  %s %s  ·  US dollars, with money out negative",
			r.Institution.RoutingNumber, r.Institution.Environment, edition, r.IssuedAt.Format("2006-01-02 15:04 UTC-07:00")).As(xlsx.Note), columns),
	}
}

// sentAndReceived has the accepted payments that each rail settled in the range.
func sentAndReceived(days []report.Day) xlsx.Block {
	totals := map[recon.Rail][2]recon.Total{}
	for _, day := range days {
		for _, rail := range day.Rails {
			sum := totals[rail.Rail]
			totals[rail.Rail] = [2]recon.Total{sum[0].Plus(rail.Sent), sum[1].Plus(rail.Received)}
		}
	}
	rows := xlsx.Block{xlsx.Row{xlsx.Text("Payments settled"), xlsx.OverNumbers("Count"), xlsx.OverNumbers("Amount")}.As(xlsx.Header)}
	for _, rail := range []recon.Rail{recon.RTP, recon.FedNow, ""} {
		for i, total := range totals[rail] {
			if rail != "" || total.Count > 0 {
				rows = append(rows, xlsx.Row{xlsx.Textf("%s: %s", flows[i], railName(rail)), xlsx.Count(total.Count), xlsx.Money(total.Amount)}.As(xlsx.Body))
			}
		}
	}
	return rows
}

func exceptionsByType(r report.Report) xlsx.Block {
	rows := xlsx.Block{xlsx.Row{xlsx.Text("Open exceptions"), xlsx.OverNumbers("Count"), xlsx.OverNumbers("Amount")}.As(xlsx.Header)}
	if len(r.ByType) == 0 {
		return append(rows, xlsx.Row{xlsx.Text("None"), xlsx.Count(0), xlsx.Money(0)}.As(xlsx.Faint))
	}
	for _, open := range r.ByType {
		rows = append(rows, xlsx.Row{xlsx.Text(open.Type.Title()), xlsx.Count(open.Count), xlsx.Money(open.Amount)}.As(xlsx.Body))
	}
	sum := xlsx.SumAbove(len(r.ByType))
	rows = append(rows, xlsx.Row{xlsx.Text("Total open"), xlsx.Count(r.Summary.OpenExceptions).From(sum), xlsx.Money(r.Summary.OpenAmount).From(sum)}.As(xlsx.Total))
	if carried := r.Summary.OpenExceptions - r.Summary.Exceptions; carried > 0 {
		rows = append(rows, xlsx.Row{xlsx.Text("Of these, carried forward"), xlsx.Count(carried)}.As(xlsx.Note))
	}
	return rows
}

func movement(s report.Summary) xlsx.Block {
	since := fmt.Sprint("Since version ", s.Since)
	if s.Since == 0 {
		since = "No earlier report"
	}
	counted := func(label string, n int) xlsx.Row { return xlsx.Row{xlsx.Text(label), xlsx.Count(n), {}}.As(xlsx.Body) }
	return xlsx.Block{
		xlsx.Row{xlsx.Text(since), xlsx.OverNumbers("Count"), {}}.As(xlsx.Header),
		counted("New exceptions", s.NewExceptions), counted("Older, still open", s.OlderExceptions), counted("Cleared", s.Cleared), counted("Explained or promised", s.NewlyExplained),
	}
}

func ageing(r report.Report) xlsx.Block {
	rows := xlsx.Block{xlsx.Row{xlsx.Text("Age in business days"), xlsx.OverNumbers("Count"), xlsx.OverNumbers("At risk")}.As(xlsx.Header)}
	for _, band := range r.Ages {
		rows = append(rows, xlsx.Row{capitalized(band.Label), xlsx.Count(band.Count), xlsx.Money(band.AtRisk)}.As(xlsx.Body))
	}
	sum := xlsx.SumAbove(len(r.Ages))
	return append(rows, xlsx.Row{xlsx.Text("Money at risk"), xlsx.Count(r.Summary.OpenExceptions).From(sum), xlsx.Money(r.Summary.AtRisk).From(sum)}.As(xlsx.Total))
}

func itemCounts(c report.Counts) xlsx.Block {
	return xlsx.Block{
		xlsx.Row{xlsx.Text("Items dated in this range"), xlsx.OverNumbers("Count")}.As(xlsx.Header),
		xlsx.Row{xlsx.Text("Matched"), xlsx.Count(c.Matched)}.As(xlsx.Body),
		xlsx.Row{xlsx.Text("Waiting"), xlsx.Count(c.Waiting)}.As(xlsx.Body),
		xlsx.Row{xlsx.Text("Exceptions"), xlsx.Count(c.Exceptions)}.As(xlsx.Body),
		xlsx.Row{xlsx.Text("Explained"), xlsx.Count(c.Explained)}.As(xlsx.Body),
		xlsx.Row{xlsx.Text("Total items"), xlsx.Count(c.Items).From(xlsx.SumAbove(4))}.As(xlsx.Total),
	}
}

func proofSummary(p report.Proof) xlsx.Block {
	rows, amounts := xlsx.Block{xlsx.Row{xlsx.Text("Arithmetic check only"), xlsx.OverNumbers("Amount")}.As(xlsx.Header)}, proofCells(p, nil, xlsx.Address.Up)
	for i, name := range proofNames() {
		look := xlsx.Body
		if i == proofNets-1 || i == len(amounts)-1 {
			look = xlsx.Total
		}
		rows = append(rows, xlsx.Row{xlsx.Text(name), amounts[i]}.As(look))
	}
	return rows
}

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
	standing, scope := r.Standing(report.SignOff{}), "The report is complete. "+r.Checks().Scope()
	var reasons []string
	for _, reason := range r.IncompleteBecause {
		reasons = append(reasons, "•  "+reason)
	}
	switch {
	case r.Preview:
		return banner(xlsx.CautionBanner, xlsx.CautionDetail, previewAdvice,
			append([]string{"Issued now, it would be " + standing.String() + "."}, reasons...)...)
	case standing.Passed():
		return banner(xlsx.GoodBanner, xlsx.GoodDetail, standing.Advice(), scope)
	case standing.Clean():
		return banner(xlsx.PlainBanner, xlsx.PlainDetail, standing.Advice(), scope)
	case standing.OutOfBalance:
		details := []string{imbalance(r) + " The report has " + standing.Findings()}
		if standing.Incomplete {
			details = append(append(details, "The report is also incomplete:"), reasons...)
		}
		return banner(xlsx.BadBanner, xlsx.BadDetail, standing.Advice(), details...)
	case standing.Incomplete:
		return banner(xlsx.BadBanner, xlsx.BadDetail, standing.Advice(), append(reasons, "On the facts so far: "+standing.Findings())...)
	case standing.OpenExceptions > 0:
		return banner(xlsx.CautionBanner, xlsx.CautionDetail, standing.Advice(), scope+" The Exceptions sheet says what to do about each exception.")
	default:
		return banner(xlsx.CautionBanner, xlsx.CautionDetail, standing.Advice(), scope)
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
