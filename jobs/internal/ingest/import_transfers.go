package ingest

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"

	"payrecon/jobs/internal/job"
	"payrecon/jobs/internal/wire/sheet"
	"payrecon/recon"
	"payrecon/sql/store"
)

// TransfersOptions say how to import transfers.
type TransfersOptions struct {
	ImportOptions
	// Sent records payments that another system made, instead of queueing them.
	Sent        bool
	SkipInvalid bool
}

// TransfersImported is what a file of transfers brought.
type TransfersImported struct {
	// Layout says how the file was read.
	Layout     sheet.Layout
	Admitted   recon.Total
	Duplicates int
	// Skipped are the faulty rows that were left out.
	Skipped job.Faults
	// Reused are duplicates of payments sent so long ago that they will be reported as not sent.
	Reused job.Faults
	// Barred are the rows that are held for good, since history has shown them as sent.
	Barred job.Faults
}

// ImportTransfers admits a file of requests by the rules of the staging table.
func (j Jobs) ImportTransfers(ctx context.Context, in *Input, options TransfersOptions) (result TransfersImported, err error) {
	kind := store.TransfersFile
	if options.Sent {
		kind, options.claims = store.HistoryFile, j.traitsIn(in)
	}
	err = j.withImport(ctx, kind, in, options.ImportOptions, func(im *store.Import) error { return j.loadTransfers(ctx, im, in, options, &result) })
	if options.Sent && !options.DryRun {
		j.Custody.LeaveMark(ctx, j.Log)
	}
	return result, err
}

// traitsIn reads a history file ahead of its import, which will meet the same faults and report them.
func (j Jobs) traitsIn(in *Input) iter.Seq[recon.Trait] {
	return func(yield func(recon.Trait) bool) {
		var traits []recon.Trait
		rules, now := j.Rules(), j.Now()
		_, _ = inChunks(j, sheet.Transfers(in.reader(), j.TransferFiles, true, rules.Reading.API).Rows(), func(rows []sheet.Row[recon.Request]) error {
			traits = traits[:0]
			for i := range rows {
				traits = rules.AppendTraits(traits, rows[i].Value, now)
			}
			if slices.ContainsFunc(traits, func(trait recon.Trait) bool { return !yield(trait) }) {
				return io.EOF
			}
			return nil
		})
	}
}

func (j Jobs) loadTransfers(ctx context.Context, im *store.Import, in *Input, options TransfersOptions, result *TransfersImported) error {
	today := j.Today()
	table := sheet.Transfers(in.reader(), j.TransferFiles, options.Sent, j.Rules().Reading.API)
	unreadable, err := inChunks(j, table.Rows(), func(rows []sheet.Row[recon.Request]) error {
		incoming := make([]store.Incoming, len(rows))
		for i, row := range rows {
			if sent := row.Value.Sent; sent != nil {
				row.Faults = append(row.Faults, recon.CheckNotFuture("sent_at", j.Rules().DateOf(sent.At), today)...)
			}
			incoming[i] = store.Incoming{Request: row.Value, Faults: row.Faults, Place: row.Place.String(), ShowsSend: row.ShowsSend}
		}
		admissions, err := im.Requests(ctx, incoming)
		for i, admission := range admissions {
			result.count(rows[i], admission)
		}
		options.tell(in.progress())
		return err
	})
	result.Layout = table.Layout()
	if err != nil {
		return err
	}
	if unreadable == nil && (result.Skipped.Rows == 0 || options.SkipInvalid) {
		return im.CommitRequests(ctx, result.Admitted)
	}
	barred, err := im.Refuse(ctx)
	if err == nil && barred > 0 {
		will := "will"
		if options.DryRun {
			will = "would"
		}
		err = fmt.Errorf("it lists as sent %d of the transfers here: those %s never be dispatched", barred, will)
	}
	return errors.Join(&RefusedError{file: in.name, cause: unreadable, faults: result.Skipped}, err)
}

func (r *TransfersImported) count(row sheet.Row[recon.Request], admission recon.Admission) {
	switch {
	case row.Skipped: // The layout counts it.
	case admission.Barred != "":
		r.Barred.Add(row.Place.String(), recon.Fault{Problem: admission.Barred})
	case admission.State == recon.Admitted:
		r.Admitted.Add(row.Value.Amount)
	case admission.State != recon.Duplicate:
		r.Skipped.Add(row.Place.String(), admission.Faults...)
	case len(admission.Faults) > 0:
		r.Reused.Add(row.Place.String(), admission.Faults...)
	default:
		r.Duplicates++
	}
}
