package report

import (
	"fmt"
	"slices"

	"payrecon/recon"
)

// DiffersFromStatement is false when there is no statement.
func (r RailDay) DiffersFromStatement() bool {
	return r.Statement != nil && (r.Statement.Sent != r.Sent || r.Statement.Received != r.Received)
}

// Compare sets the network's own totals beside ours, once every item has been added.
func (t *Tally) Compare(statement []recon.StatementLine) {
	for i := range t.report.Days {
		t.report.Days[i].compare(statement)
	}
}

func (d *Day) compare(statement []recon.StatementLine) {
	for i := range statement {
		if statement[i].Date == d.Date {
			d.rail(statement[i].Rail).Statement = new(statement[i])
		}
	}
	// With both rails stated, the network has no payment left over for one whose rail we do not know.
	if len(d.Rails) > 2 && d.rail(recon.RTP).Statement != nil && d.rail(recon.FedNow).Statement != nil {
		d.rail("").Statement = &recon.StatementLine{Date: d.Date}
	}
}

// Contradictions says how a statement differs from the day as a version reported it. It leaves out
// what that version showed itself, because it had the same statement.
func (d Day) Contradictions(statement []recon.StatementLine, version int) (problems []string) {
	now := Day{Date: d.Date, Rails: slices.Clone(d.Rails)}
	now.compare(statement)
	for _, rail := range now.Rails {
		switch stated, shown := rail.Statement, d.rail(rail.Rail).Statement; {
		case !rail.DiffersFromStatement(), shown != nil && *shown == *stated:
		case rail.Rail == "":
			problems = append(problems, fmt.Sprintf("The statements for %s came after version %d, which also has %s whose rail is not known. Rerun that day.",
				d.Date, version, recon.Plural(rail.Sent.Count+rail.Received.Count, "payment")))
		default:
			problems = append(problems, fmt.Sprintf("The %s statement for %s came after version %d, and differs from it: it has %d sent for %s and %d received for %s, against %d for %s and %d for %s. Rerun that day.",
				rail.Rail, d.Date, version, stated.Sent.Count, stated.Sent.Amount.Dollars(), stated.Received.Count, stated.Received.Amount.Dollars(),
				rail.Sent.Count, rail.Sent.Amount.Dollars(), rail.Received.Count, rail.Received.Amount.Dollars()))
		}
	}
	return problems
}
