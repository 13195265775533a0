package exporters

import (
	"encoding/csv"
	"io"
	"strconv"
	"strings"
	"time"

	"payrecon/exporters/internal/xlsx"
	"payrecon/recon"
)

type csvColumn struct {
	header string
	value  func(*recon.Line) string
}

// csvColumns are named after the JSON keys. A side that knows nothing of the item stays empty.
var csvColumns = []csvColumn{
	{"id", func(l *recon.Line) string { return inert(l.ID) }},
	{"type", func(l *recon.Line) string { return inert(l.Type) }},
	{"also", func(l *recon.Line) string { return inert(recon.Join(l.Also, "|")) }},
	{"date", func(l *recon.Line) string { return l.Date.String() }},
	{"carried_forward", func(l *recon.Line) string { return strconv.FormatBool(l.CarriedForward) }},
	{"age", func(l *recon.Line) string { return strconv.Itoa(l.Age) }},
	{"amount", func(l *recon.Line) string { return l.Amount.String() }},
	{"business_id", func(l *recon.Line) string { return inert(l.BusinessID) }},
	{"request_id", func(l *recon.Line) string { return inert(l.RequestID) }},
	{"track_id", func(l *recon.Line) string { return inert(l.TrackID) }},
	{"receipt_id", func(l *recon.Line) string { return inert(l.ReceiptID) }},
	{"direction", func(l *recon.Line) string { return inert(l.Direction) }},
	{"rail", func(l *recon.Line) string { return inert(l.Rail) }},
	{"account", func(l *recon.Line) string { return inert(l.Account) }},
	{"request_amount", ofRequest(func(r *recon.RequestSide) string { return r.Amount.String() })},
	{"request_submission", ofRequest(func(r *recon.RequestSide) string { return inert(r.Submission) })},
	{"request_payee", ofRequest(func(r *recon.RequestSide) string { return inert(r.Payee) })},
	{"network_amount", ofNetwork(func(n *recon.NetworkSide) string { return n.Amount.String() })},
	{"network_net", ofNetwork(func(n *recon.NetworkSide) string { return n.Net.String() })},
	{"network_outcome", ofNetwork(func(n *recon.NetworkSide) string { return inert(n.Outcome) })},
	{"ledger_debits", ofLedger(func(l *recon.LedgerSide) string { return l.Debits.String() })},
	{"ledger_credits", ofLedger(func(l *recon.LedgerSide) string { return l.Credits.String() })},
	{"ledger_postings", ofLedger(func(l *recon.LedgerSide) string { return strconv.Itoa(l.Postings) })},
	{"ledger_post_date", ofLedger(func(l *recon.LedgerSide) string { return l.PostDate.String() })},
	{"ledger_account", ofLedger(func(l *recon.LedgerSide) string { return inert(l.Account) })},
	{"ledger_tied_by", ofLedger(func(l *recon.LedgerSide) string { return inert(recon.Join(l.TiedBy, "|")) })},
	{"difference", func(l *recon.Line) string { return l.Difference.String() }},
	{"reason", func(l *recon.Line) string { return inert(l.Reason) }},
	{"action", func(l *recon.Line) string { return l.NextStep() }},
	{"suggestion", func(l *recon.Line) string { return inert(l.Suggestion) }},
	{"at_risk", func(l *recon.Line) string { return l.AtRisk.String() }},
	{"new", func(l *recon.Line) string { return strconv.FormatBool(l.New) }},
	{"owner", func(l *recon.Line) string { return inert(l.Owner) }},
	{"proposal_kind", ofProposal(func(p *recon.Proposal) string { return inert(p.Kind) })},
	{"proposal_code", ofProposal(func(p *recon.Proposal) string { return inert(p.Code) })},
	{"proposal_text", ofProposal(func(p *recon.Proposal) string { return inert(p.Text) })},
	{"proposal_by", ofProposal(func(p *recon.Proposal) string { return inert(p.By) })},
	{"proposal_approved_by", ofProposal(func(p *recon.Proposal) string { return inert(p.ApprovedBy) })},
	{"ledger_description", func(l *recon.Line) string { return inert(l.Posting().Description) }},
	{"ledger_reference", func(l *recon.Line) string { return inert(l.Posting().Reference) }},
	{"ledger_code", func(l *recon.Line) string { return inert(l.Posting().Code) }},
	{"ledger_posting_id", func(l *recon.Line) string { return inert(l.Posting().PostingID) }},
}

// reportColumns marks a preview in its header and on every row.
func reportColumns(preview bool) []csvColumn {
	if !preview {
		return csvColumns
	}
	return append([]csvColumn{{"preview", func(*recon.Line) string { return "true" }}}, csvColumns...)
}

func writeCSV(w io.Writer, columns []csvColumn, each xlsx.Visitor[recon.Line]) error {
	out := csv.NewWriter(w)
	record := make([]string, len(columns))
	for i, column := range columns {
		record[i] = column.header
	}
	if err := out.Write(record); err != nil {
		return err
	}
	err := each(func(line *recon.Line) error {
		for i, column := range columns {
			record[i] = column.value(line)
		}
		return out.Write(record)
	})
	if err != nil {
		return err
	}
	out.Flush()
	return out.Error()
}

// inert puts an apostrophe before text that a spreadsheet would otherwise run as a formula.
// Leading spaces do not make text safe, since an import may trim them.
func inert[T ~string](text T) string {
	if trimmed := strings.TrimLeft(string(text), " "); trimmed != "" && strings.ContainsAny(trimmed[:1], "=+-@\t\r\n") {
		return "'" + string(text)
	}
	return string(text)
}

// WriteAudit writes the audit log as CSV. entries calls write with each entry in turn.
func WriteAudit(w io.Writer, entries func(write func(recon.ManualAction)) error) error {
	out := csv.NewWriter(w)
	// The writer keeps its first error, and gives it at the end.
	_ = out.Write([]string{"at", "actor", "action", "subject", "reason"})
	err := entries(func(a recon.ManualAction) {
		_ = out.Write([]string{a.At.Format(time.RFC3339), inert(a.Actor), inert(a.Action), inert(a.Subject), inert(a.Reason)})
	})
	if err != nil {
		return err
	}
	out.Flush()
	return out.Error()
}
