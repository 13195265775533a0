package exporters

import (
	"time"

	"payrecon/exporters/internal/xlsx"
	"payrecon/recon/report"
)

// inputsPage says what the report was made from, as one table, with its problems first.
func inputsPage(r report.Report) xlsx.Page {
	in, zone := r.Inputs, reportZone(r)
	rows := xlsx.Block{xlsx.Row{
		xlsx.Text("Kind"), xlsx.Text("Input"), xlsx.OverNumbers("Count"), xlsx.OverNumbers("Amount"), xlsx.Text("First day"), xlsx.Text("Last day"),
		timeHeader(r), xlsx.Text("Detail"),
	}.As(xlsx.FilterHeader)}
	add := func(inputs ...input) {
		for _, one := range inputs {
			rows = append(rows, one.row())
		}
	}
	for _, problem := range in.Problems {
		add(input{kind: xlsx.Text("Problem").As(xlsx.Alarm), name: xlsx.Text("Could not be used"), detail: xlsx.Text(problem)})
	}
	if len(in.Sources) == 0 {
		add(input{kind: xlsx.Text("Sources"), name: xlsx.Text("None"), detail: xlsx.Text("No file or pull holds facts of this range.")})
	}
	for _, s := range in.Sources {
		add(sourceInput(s, zone))
	}
	for _, s := range in.Stages {
		detail := xlsx.Text("The start of its last successful run.")
		if s.LastSuccess.IsZero() {
			detail = xlsx.Text("It has never succeeded.").As(xlsx.Alarm)
		}
		add(input{kind: xlsx.Text("Stage"), name: xlsx.Text(s.Stage), at: xlsx.Clock(s.LastSuccess.In(zone)), detail: detail})
	}
	add(totalInputs(in)...)
	add(input{kind: xlsx.Text("Program"), name: xlsx.Text("payrecon"), detail: xlsx.Text(r.Program)})
	for _, s := range in.Settings {
		detail := xlsx.Text(s.Value)
		if s.Value == "" {
			detail = xlsx.Text("Not set").As(xlsx.Faint)
		}
		add(input{kind: xlsx.Text("Setting"), name: xlsx.Text(s.Name), detail: detail})
	}
	return xlsx.Page{Layout: xlsx.Layout{Name: "Inputs", Widths: []float64{10, 24, 9, 13, 12, 12, 19, 30}, Table: true}, Content: rows}
}

// input is one row of the Inputs sheet. Each kind fills only the cells that apply to it.
type input struct {
	kind, name, count, amount, from, to, at, detail xlsx.Cell
}

func (in input) row() xlsx.Row {
	return append(xlsx.Row{in.kind}.As(xlsx.Strong), in.name, in.count, in.amount, in.from, in.to, in.at, in.detail).As(xlsx.Body)
}

// reportZone is the offset at which a report was issued. A stored one keeps that but not its zone,
// so the offset alone gives the same times again.
func reportZone(r report.Report) *time.Location {
	_, offset := r.IssuedAt.Zone()
	return time.FixedZone("", offset)
}

func timeHeader(r report.Report) xlsx.Cell { return xlsx.Text(r.IssuedAt.Format("Time (UTC-07:00)")) }

func sourceInput(s report.Source, zone *time.Location) input {
	in := input{
		kind: capitalized(s.Kind), name: xlsx.Text(s.Name), count: xlsx.Count(s.Rows),
		from: xlsx.Date(s.Dates.From), to: xlsx.Date(s.Dates.To), at: xlsx.Clock(s.LoadedAt.In(zone)),
	}
	if s.SHA256 != "" {
		in.detail = xlsx.Text("SHA-256 " + s.SHA256).As(xlsx.Faint)
	}
	return in
}

func totalInputs(in report.Inputs) []input {
	counted := func(name string, n int, amount xlsx.Cell, detail string) input {
		return input{kind: xlsx.Text("Total"), name: xlsx.Text(name), count: xlsx.Count(n), amount: amount, detail: xlsx.Text(detail)}
	}
	return []input{
		counted("Events", in.Events, xlsx.Cell{}, "This institution's payment events in the range."),
		counted("Events that are not ours", in.ForeignEvents, xlsx.Cell{}, "Of another institution, environment, number or rail, or with a code that ees.inbound_codes ignores. They touch nothing."),
		counted("Postings", in.Postings.Count, xlsx.Money(in.Postings.Amount), "Credits less debits, posted in the range."),
		counted("Postings with other codes", in.OtherCodes.Count, xlsx.Money(in.OtherCodes.Amount), "Left out of the match and the proof by their transaction code."),
		counted("Items before the start date", in.BeforeStart.Count, xlsx.Money(in.BeforeStart.Amount), "Not matched. They enter the proof as timing."),
	}
}
