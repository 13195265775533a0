package ingest

import (
	"bufio"
	"cmp"
	"context"
	"encoding/gob"
	"errors"
	"io"

	"payrecon/jobs/internal/job"
	"payrecon/jobs/internal/wire/bankfile"
	"payrecon/recon"
	"payrecon/sql/pg"
	"payrecon/sql/store"
)

// importBankFile loads camt or BAI2, whole or not at all. Which entries count is known only at the file's end,
// so they wait in a scratch file, and no lock is held while it is read.
func (j Jobs) importBankFile(ctx context.Context, in *Input, options ImportOptions) (result StatementImported, err error) {
	scratch, err := job.ScratchFile("")
	if err != nil {
		return result, err
	}
	defer scratch.Close()
	plan, err := j.planBankFile(ctx, in, options, scratch)
	if refusal, refused := errors.AsType[*RefusedError](err); refused {
		result.cutOff = errors.Is(refusal.cause, bankfile.ErrCutShort)
	}
	if err != nil {
		return result, err
	}
	result.notes = plan.Notes
	err = j.withImport(ctx, store.StatementFile, in, options, func(im *store.Import) error {
		if err := storePicked(ctx, im, plan, job.FromStart(scratch)); err != nil {
			return err
		}
		return result.record(ctx, im, plan.Claims)
	})
	return result, err
}

// planBankFile checks the file, and writes the rails' entries to scratch.
func (j Jobs) planBankFile(ctx context.Context, in *Input, options ImportOptions, scratch io.Writer) (*bankfile.Plan, error) {
	sorter := bankfile.Sorter{
		Routing: j.StatementFiles.Routing, Accounts: j.StatementAccounts,
		Today: func(rail recon.Rail) recon.Date { return j.Rules().RailToday(rail, j.Now()) },
	}
	buffer := bufio.NewWriter(scratch)
	encoder, entries := gob.NewEncoder(buffer), 0
	var unwritten error
	file, err := in.ReadBankFile(ctx, func(s *bankfile.Statement, e *bankfile.Entry) error {
		if entries++; entries%pg.ChunkSize == 0 {
			options.tell(in.progress())
		}
		picked, isItem, err := sorter.Pick(s, e)
		if !isItem {
			return err
		}
		unwritten = encoder.Encode(&picked)
		return unwritten
	})
	// A full disk or an interrupt is no fault of the file.
	if failure := cmp.Or(ctx.Err(), unwritten, buffer.Flush()); failure != nil {
		return nil, failure
	}
	var plan *bankfile.Plan
	if err == nil {
		plan, err = sorter.Plan(file)
	}
	if err != nil {
		return nil, &RefusedError{file: in.name, cause: err}
	}
	return plan, nil
}

func storePicked(ctx context.Context, im *store.Import, plan *bankfile.Plan, scratch io.Reader) error {
	var (
		chunk   []recon.Entry
		current int
	)
	flush := func() (err error) {
		if len(chunk) > 0 {
			err, chunk = im.Entries(ctx, current, chunk), chunk[:0]
		}
		return err
	}
	for decoder := gob.NewDecoder(scratch); ; {
		var picked bankfile.Picked
		if err := decoder.Decode(&picked); errors.Is(err, io.EOF) {
			return flush()
		} else if err != nil {
			return err
		}
		section, counts := plan.Place(&picked)
		if !counts {
			continue
		}
		if section != current || len(chunk) == pg.ChunkSize {
			if err := flush(); err != nil {
				return err
			}
		}
		chunk, current = append(chunk, picked.Entry), section
	}
}
