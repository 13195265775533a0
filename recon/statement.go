package recon

import "fmt"

// StatementLine is the network's own total of the payments that it settled on one day.
type StatementLine struct {
	Date     Date  `json:"date"`
	Rail     Rail  `json:"rail"`
	Sent     Total `json:"sent"`
	Received Total `json:"received"`
}

// DiffersFromStatement is false when there is no statement.
func (r RailDay) DiffersFromStatement() bool {
	return r.Statement != nil && (r.Statement.Sent != r.Sent || r.Statement.Received != r.Received)
}

// Compare sets the network's own totals beside ours, once every item has been added.
func (t *Tally) Compare(statement []StatementLine) {
	for _, line := range statement {
		if day := t.day(line.Date); day != nil {
			day.rail(line.Rail).Statement = &line
		}
	}
	// With both rails stated, the network has no payment left over for one whose rail we do not know.
	for i := range t.report.Days {
		if day := &t.report.Days[i]; len(day.Rails) > 2 && day.rail(RTP).Statement != nil && day.rail(FedNow).Statement != nil {
			day.rail("").Statement = &StatementLine{Date: day.Date}
		}
	}
}

// Contradicts says how a statement differs from the day as a version reported it, unless that
// version had the statement and so showed the difference itself.
func (d Day) Contradicts(line StatementLine, version int) string {
	rail := *d.rail(line.Rail)
	if rail.Statement != nil && *rail.Statement == line {
		return ""
	}
	if rail.Statement = &line; !rail.DiffersFromStatement() {
		return ""
	}
	return fmt.Sprintf("The %s statement for %s came after version %d, and differs from it: it has %d sent for %s and %d received for %s, against %d for %s and %d for %s. Rerun that day.",
		line.Rail, line.Date, version, line.Sent.Count, line.Sent.Amount.Dollars(), line.Received.Count, line.Received.Amount.Dollars(),
		rail.Sent.Count, rail.Sent.Amount.Dollars(), rail.Received.Count, rail.Received.Amount.Dollars())
}
