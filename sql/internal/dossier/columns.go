package dossier

import (
	"context"

	"payrecon/recon"
	"payrecon/sql/pg"
)

// Each function here lists a fact's columns, for reading and for writing alike. The pointers are
// converted to plain types, which are read and written without reflection.

// transferRows keep, in a transfer's own row, the record of another system that it came with.
type transferRows struct{}

// transferRow has a record whose time is zero if there is none.
type transferRow struct {
	recon.Transfer
	record recon.Observation
}

var storedTransfers = rows[transferRow]{"load_transfers", "copy_transfers", transferColumns, false}

func transferColumns(row *transferRow) pg.Columns {
	t, record := &row.Transfer, &row.record
	return pg.Columns{
		(*int64)(&t.ID), (*string)(&t.BusinessID), (*string)(&t.RequestID), (*int64)(&t.Amount), (*int64)(&t.Fee),
		&t.DebtorName, (*string)(&t.DebtorAccount), (*string)(&t.DebtorAccountType),
		&t.CreditorName, (*string)(&t.CreditorAccount), (*string)(&t.CreditorRouting),
		(*string)(&t.OriginatorType), &t.Notes, (*pg.Digest)(&t.Digest), &t.BatchID, &t.StagedAt, (*pg.OptionalTime)(&t.NotBefore),
		(*string)(&t.QueuedBy),
		(*pg.OptionalTime)(&record.At), (*string)(&record.API), (*string)(&record.RequestID), (*string)(&record.TrackID),
	}
}

// recordOf is nil unless the transfer's first observation is another system's record.
func recordOf(t *recon.Transfer) *recon.Observation {
	if len(t.Observations) == 0 || t.Observations[0].Kind != recon.SentElsewhere {
		return nil
	}
	return &t.Observations[0]
}

func (transferRows) load(ctx context.Context, t *pg.Tx, args pg.Columns, visit func(ID, *recon.Transfer)) error {
	return storedTransfers.load(ctx, t, args, func(dossier ID, row *transferRow) {
		if row.Observations, row.record.Seq, row.record.Kind = nil, 1, recon.SentElsewhere; !row.record.At.IsZero() {
			row.Observations = []recon.Observation{row.record}
		}
		visit(dossier, &row.Transfer)
	})
}

func (transferRows) copy(ctx context.Context, f *filing, transfers []recon.Transfer, home func(*recon.Transfer) ID) error {
	return copyAs(ctx, f, storedTransfers, transfers, home, func(row *transferRow, t *recon.Transfer) {
		*row = transferRow{Transfer: *t}
		if record := recordOf(t); record != nil {
			row.record = *record
		}
	})
}

// ObservationColumns leave out its transfer and the raw answer.
func ObservationColumns(o *recon.Observation) pg.Columns {
	return pg.Columns{
		&o.Seq, (*string)(&o.Kind), &o.At, &o.Attempt, (*string)(&o.API), (*string)(&o.RequestID), (*string)(&o.Asked),
		&o.HTTPStatus, &o.NeverLeft, pg.Words(&o.Codes), (*string)(&o.TrackID), &o.Status,
		(*int64)(&o.Amount), (*int64)(&o.Fee), (*string)(&o.DebtorAccount), (*string)(&o.CreditorAccount),
		(*string)(&o.ReceiptID), (*string)(&o.ReversalReceiptID),
		(*pg.OptionalTime)(&o.RetryAt), (*string)(&o.Hold), (*string)(&o.Outcome), (*string)(&o.Actor), &o.Note,
		&o.NetworkID, &o.InstructionID, &o.EndToEndID,
	}
}

// PostingColumns leave out its batch.
func PostingColumns(p *recon.Posting) pg.Columns {
	return pg.Columns{
		(*int64)(&p.ID), (*pg.Digest)(&p.Digest), &p.Occurrence, (*pg.Date)(&p.Date), (*string)(&p.Account), (*int64)(&p.Amount),
		(*string)(&p.ReceiptID), &p.Reference, &p.Description, &p.PostingID, &p.Code,
	}
}

func rejectionColumns(r *recon.Rejection) pg.Columns {
	return pg.Columns{(*int64)(&r.ID), &r.Origin, (*string)(&r.BusinessID), (*int64)(&r.Amount), &r.StagedAt, &r.Reason}
}

func tieColumns(t *recon.Tie) pg.Columns {
	return pg.Columns{(*int64)(&t.ID), (*string)(&t.Posting), (*string)(&t.Payment), (*string)(&t.Rule)}
}

func decisionColumns(d *recon.Decision) pg.Columns {
	return append(pg.Columns{
		(*int64)(&d.ID), (*string)(&d.Item), (*string)(&d.Kind), &d.At, (*string)(&d.Actor), &d.Note, &d.Owner,
		(*string)(&d.Code), (*pg.Digest)(&d.Fingerprint), (*string)(&d.Payment), (*pg.Date)(&d.TakenUp), (*string)(&d.Rail),
	}, EvidenceColumns(&d.Evidence)...)
}
