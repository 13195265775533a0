package web

import (
	"payrecon/recon"
	"payrecon/sql/reports"
)

// input is one thing that a report draws on.
type input struct {
	Name, Purpose string
	// Loaded says how much of it there is, and is empty if there is none.
	Loaded string
	// Optional is set if a report is complete without it.
	Optional bool
	// ByOperator says how an operator brings it, unless a preparer can upload it.
	ByOperator string
}

// Setup lists the inputs until the first report has been issued, for the template "setup".
func (f frame) Setup() ([]input, error) {
	v := f.visit
	if issued, err := v.config.Reports.List(v.ctx, reports.Filter{Limit: 1}); err != nil || len(issued) > 0 {
		return nil, err
	}
	loaded, err := v.config.Ops.Loaded(v.ctx)
	var payments string
	if loaded.Payments > 0 {
		payments = recon.Quantity(loaded.Payments, "payment")
	}
	span := func(days recon.Range) string {
		if days == (recon.Range{}) {
			return ""
		}
		return inWords(days)
	}
	needsRecord := len(v.config.DB.Rules.RecordRails) > 0
	return []input{
		{Name: "Payments", Purpose: "What the bank asked to send", Loaded: payments, ByOperator: "An operator connects the system that queues them, or loads a file of them."},
		{Name: "PayCenter's events", Purpose: "What became of each payment", Loaded: span(loaded.Events), ByOperator: "An operator connects PayCenter, or loads a file of its events."},
		{Name: "The ledger", Purpose: "What the core posted", Loaded: span(loaded.Ledger)},
		{Name: "The network's statement", Purpose: "To check payments against its record", Loaded: span(loaded.Statement), Optional: !needsRecord},
		{Name: "The books' balances", Purpose: "To prove the balance", Loaded: span(loaded.Balances), Optional: true},
	}, err
}
