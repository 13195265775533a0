package publish

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	"payrecon/exporters"
	"payrecon/recon"
)

// Exported is a file of corrections that has been delivered.
type Exported struct {
	*recon.CorrectionExport
	// Path is empty if the file went to a writer.
	Path string
}

func (e Exported) String() string {
	return fmt.Sprintf("Export %d: %s.\nThe ledger is in through %s: take out any entry that has been posted since.",
		e.Number, e.Counts(), cmp.Or(e.LedgerThrough.String(), "no day"))
}

// ExportCorrections writes the entries that put the open exceptions right. They are recorded
// before the file leaves, so that none is ever handed out as new twice. shown is the basis of the
// entries that the person was shown, if any were, and then no others are exported.
func (j Jobs) ExportCorrections(ctx context.Context, by recon.Actor, shown string, format exporters.Format, to Destination) (done Exported, err error) {
	if info, err := os.Stat(to.Path); err == nil && info.Mode().IsRegular() && info.Size() > 0 {
		return done, recon.Refusal(to.Path + " exists, and may hold entries that are yet to be posted: name a new file")
	}
	err = j.asReport(ctx, func(ctx context.Context) error {
		// A payment that is held here as not made may be on the network's record, and must then not be refunded.
		if err := j.Store.CheckRecords(ctx); err != nil {
			return err
		}
		if err := j.tieUniquePairs(ctx); err != nil {
			return err
		}
		if err := j.Reports.InferReturns(ctx, j.Now()); err != nil {
			return err
		}
		export, err := j.Reports.DraftCorrections(ctx, j.Now())
		if err != nil {
			return err
		}
		if shown != "" && shown != export.Basis() {
			return recon.Refusal("the entries have changed since you saw them, so nothing was exported: look at them again")
		}
		who := j.Rules().Institution
		out, err := j.openOutput(to, fileName(who, fmt.Sprint("corrections-", export.Number)), format)
		if err != nil {
			return fmt.Errorf("cannot write the corrections: %w", err)
		}
		defer out.discard()
		if err := exporters.WriteCorrections(out.file, format, who, export); err != nil {
			return err
		}
		if err := j.Reports.RecordExport(ctx, export, by); err != nil {
			return err
		}
		done = Exported{export, out.path}
		return j.deliver(ctx, out, export, by)
	})
	return done, err
}

// deliver voids an export only if it is certain that nobody has seen any of it.
func (j Jobs) deliver(ctx context.Context, out output, export *recon.CorrectionExport, by recon.Actor) error {
	err := out.publish()
	if err == nil {
		return nil
	}
	if !errors.Is(err, errCutShort) {
		voiding := j.Reports.RecordUndelivered(context.WithoutCancel(ctx), export, by)
		if voiding == nil {
			return fmt.Errorf("cannot write the corrections, so none counts as exported: %w", err)
		}
		err = errors.Join(err, voiding)
	}
	return fmt.Errorf("export %d is recorded, but its file is not whole, and the next lists its entries as already exported: %w", export.Number, err)
}
