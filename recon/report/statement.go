package report

import "payrecon/recon"

// DiffersFromStatement compares the bare totals. It is false when there are none.
func (r RailDay) DiffersFromStatement() bool {
	return r.Statement != nil && (r.Statement.Sent != r.Sent || r.Statement.Received != r.Received)
}

// Compare puts the network's own totals, and what came of its records, beside our figures.
func (t *Tally) Compare(statement []recon.StatementLine, checked []recon.CheckedDay) {
	for i, line := range statement {
		t.day(line.Date).rail(line.Rail).Statement = &statement[i]
	}
	for _, day := range checked {
		rail := t.day(day.Date).rail(day.Rail)
		rail.Ties, rail.Record = day.Ties, &RecordCheck{day.Differs, day.FundingIn, day.FundingOut}
	}
}
