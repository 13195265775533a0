package exporters

import (
	"time"

	"payrecon/recon"
)

// inputsPage says what the report was made from, as one table, with its problems first.
func inputsPage(r recon.Report) page {
	in, zone := r.Inputs, reportZone(r)
	rows := block{row{
		text("Kind"), text("Input"), overNumbers("Count"), overNumbers("Amount"), text("First day"), text("Last day"),
		timeHeader(r), text("Detail"),
	}.as(filterHeader)}
	add := func(inputs ...input) {
		for _, one := range inputs {
			rows = append(rows, one.row())
		}
	}
	for _, problem := range in.Problems {
		add(input{kind: text("Problem").as(alarm), name: text("Could not be used"), detail: text(problem)})
	}
	if len(in.Sources) == 0 {
		add(input{kind: text("Sources"), name: text("None"), detail: text("No file or pull holds facts of this range.")})
	}
	for _, s := range in.Sources {
		add(sourceInput(s, zone))
	}
	for _, s := range in.Stages {
		detail := text("The start of its last successful run.")
		if s.LastSuccess.IsZero() {
			detail = text("It has never succeeded.").as(alarm)
		}
		add(input{kind: text("Stage"), name: text(s.Stage), at: clock(s.LastSuccess.In(zone)), detail: detail})
	}
	add(totalInputs(in)...)
	add(input{kind: text("Program"), name: text("payrecon"), detail: text(r.Program)})
	for _, s := range in.Settings {
		detail := text(s.Value)
		if s.Value == "" {
			detail = text("Not set").as(faint)
		}
		add(input{kind: text("Setting"), name: text(s.Name), detail: detail})
	}
	return page{layout: layout{name: "Inputs", widths: []float64{10, 24, 9, 13, 12, 12, 19, 30}, table: true}, content: rows}
}

// input is one row of the Inputs sheet. Each kind fills only the cells that apply to it.
type input struct {
	kind, name, count, amount, from, to, at, detail cell
}

func (in input) row() row {
	return append(row{in.kind}.as(strong), in.name, in.count, in.amount, in.from, in.to, in.at, in.detail).as(body)
}

// reportZone is the offset at which a report was issued. A stored one keeps that but not its zone,
// so the offset alone gives the same times again.
func reportZone(r recon.Report) *time.Location {
	_, offset := r.IssuedAt.Zone()
	return time.FixedZone("", offset)
}

func timeHeader(r recon.Report) cell { return text(r.IssuedAt.Format("Time (UTC-07:00)")) }

func sourceInput(s recon.Source, zone *time.Location) input {
	in := input{
		kind: capitalized(s.Kind), name: text(s.Name), count: count(s.Rows),
		from: date(s.Dates.From), to: date(s.Dates.To), at: clock(s.LoadedAt.In(zone)),
	}
	if s.SHA256 != "" {
		in.detail = text("SHA-256 " + s.SHA256).as(faint)
	}
	return in
}

func totalInputs(in recon.Inputs) []input {
	counted := func(name string, n int, amount cell, detail string) input {
		return input{kind: text("Total"), name: text(name), count: count(n), amount: amount, detail: text(detail)}
	}
	return []input{
		counted("Events", in.Events, cell{}, "This institution's payment events in the range."),
		counted("Events that are not ours", in.ForeignEvents, cell{}, "Of another institution, environment, number or rail. They touch nothing."),
		counted("Postings", in.Postings.Count, money(in.Postings.Amount), "Credits less debits, posted in the range."),
		counted("Postings with other codes", in.OtherCodes.Count, money(in.OtherCodes.Amount), "Left out of the match and the proof by their transaction code."),
		counted("Items before the start date", in.BeforeStart.Count, money(in.BeforeStart.Amount), "Not matched. They enter the proof as timing."),
	}
}
