package dossier

import (
	"payrecon/recon"
	"payrecon/sql/pg"
)

// Each function here lists a fact's columns, for reading and for writing alike. The pointers are
// converted to plain types because database/sql handles those without reflection.

func transferColumns(t *recon.Transfer) pg.Columns {
	return pg.Columns{
		(*int64)(&t.ID), (*string)(&t.BusinessID), (*string)(&t.RequestID), (*int64)(&t.Amount), (*int64)(&t.Fee),
		&t.DebtorName, (*string)(&t.DebtorAccount), (*string)(&t.DebtorAccountType),
		&t.CreditorName, (*string)(&t.CreditorAccount), (*string)(&t.CreditorRouting),
		(*string)(&t.OriginatorType), &t.Notes, (*pg.Digest)(&t.Digest), &t.BatchID, &t.StagedAt, (*pg.OptionalTime)(&t.NotBefore),
	}
}

func ObservationColumns(o *recon.Observation) pg.Columns {
	return pg.Columns{
		&o.Seq, (*string)(&o.Kind), &o.At, &o.Attempt, (*string)(&o.API), (*string)(&o.RequestID), (*string)(&o.Asked),
		&o.HTTPStatus, &o.NeverLeft, pg.Words(&o.Codes), (*string)(&o.TrackID), &o.Status,
		(*int64)(&o.Amount), (*int64)(&o.Fee), (*string)(&o.DebtorAccount), (*string)(&o.CreditorAccount),
		(*string)(&o.ReceiptID), (*string)(&o.ReversalReceiptID),
		(*pg.OptionalTime)(&o.RetryAt), (*string)(&o.Hold), (*string)(&o.Outcome), (*string)(&o.Actor), &o.Note,
	}
}

func EventColumns(e *recon.Event) pg.Columns {
	return append(pg.Columns{
		(*int64)(&e.ID), (*pg.Digest)(&e.Digest), &e.ReceivedAt, &e.Number, &e.Product, &e.InstID, &e.ProdEnv, &e.UniqueID, &e.Time,
		&e.ActType, &e.ActStatus, (*string)(&e.TrackID), (*string)(&e.RequestID), (*string)(&e.ReceiptID),
		&e.Rail, &e.Direction, &e.Amount, &e.Fee, (*string)(&e.DebtorAccount), (*string)(&e.CreditorAccount), &e.Ambiguous,
	}, DetailColumns(&e.EventDetails)...)
}

// DetailColumns are the last of [EventColumns].
func DetailColumns(d *recon.EventDetails) pg.Columns {
	return pg.Columns{
		&d.NetworkID, &d.DebtorName, &d.CreditorName, &d.StatusText,
		(*string)(&d.TranslatedDebtor), (*string)(&d.TranslatedCreditor), pg.Words(&d.Mentions),
	}
}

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
	return pg.Columns{
		(*int64)(&d.ID), (*string)(&d.Item), (*string)(&d.Kind), &d.At, (*string)(&d.Actor), &d.Note, &d.Owner,
		(*string)(&d.Code), (*pg.Digest)(&d.Fingerprint), (*string)(&d.Payment),
	}
}
