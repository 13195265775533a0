package exporters

import (
	"encoding/csv"
	"io"
	"time"

	"payrecon/recon"
)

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
