package store

import "payrecon/recon"

// Each function here lists a fact's columns, for reading and for writing alike. The pointers are
// converted to plain types because database/sql handles those without reflection.

func transferColumns(t *recon.Transfer) columns {
	return columns{
		(*int64)(&t.ID), (*string)(&t.BusinessID), (*string)(&t.RequestID), (*int64)(&t.Amount), (*int64)(&t.Fee),
		&t.DebtorName, (*string)(&t.DebtorAccount), (*string)(&t.DebtorAccountType),
		&t.CreditorName, (*string)(&t.CreditorAccount), (*string)(&t.CreditorRouting),
		(*string)(&t.OriginatorType), &t.Notes, (*digest)(&t.Digest), &t.BatchID, &t.StagedAt, (*optionalTime)(&t.NotBefore),
	}
}

func observationColumns(o *recon.Observation) columns {
	return columns{
		&o.Seq, (*string)(&o.Kind), &o.At, &o.Attempt, (*string)(&o.API), (*string)(&o.RequestID), (*string)(&o.Asked),
		&o.HTTPStatus, &o.NeverLeft, words[recon.ErrorCode]{&o.Codes}, (*string)(&o.TrackID), &o.Status,
		(*int64)(&o.Amount), (*int64)(&o.Fee), (*string)(&o.DebtorAccount), (*string)(&o.CreditorAccount),
		(*string)(&o.ReceiptID), (*string)(&o.ReversalReceiptID),
		(*optionalTime)(&o.RetryAt), (*string)(&o.Hold), (*string)(&o.Outcome), (*string)(&o.Actor), &o.Note,
	}
}

func eventColumns(e *recon.Event) columns {
	return columns{
		(*int64)(&e.ID), (*digest)(&e.Digest), &e.ReceivedAt, &e.Number, &e.Product, &e.InstID, &e.ProdEnv, &e.UniqueID, &e.Time,
		&e.ActType, &e.ActStatus, (*string)(&e.TrackID), (*string)(&e.RequestID), (*string)(&e.ReceiptID),
		&e.Rail, &e.Direction, &e.Amount, &e.Fee, (*string)(&e.DebtorAccount), (*string)(&e.CreditorAccount), &e.Ambiguous,
	}
}

func postingColumns(p *recon.Posting) columns {
	return columns{
		(*int64)(&p.ID), (*digest)(&p.Digest), &p.Occurrence, (*date)(&p.Date), (*string)(&p.Account), (*int64)(&p.Amount),
		(*string)(&p.ReceiptID), &p.Reference, &p.Description, &p.PostingID, &p.Code,
	}
}

func rejectionColumns(r *recon.Rejection) columns {
	return columns{(*int64)(&r.ID), &r.Origin, (*string)(&r.BusinessID), (*int64)(&r.Amount), &r.StagedAt, &r.Reason}
}

func tieColumns(t *recon.Tie) columns {
	return columns{(*int64)(&t.ID), (*string)(&t.Posting), (*string)(&t.Payment), (*string)(&t.Rule)}
}

func decisionColumns(d *recon.Decision) columns {
	return columns{
		(*int64)(&d.ID), (*string)(&d.Item), (*string)(&d.Kind), &d.At, (*string)(&d.Actor), &d.Note, &d.Owner,
		(*string)(&d.Code), (*digest)(&d.Fingerprint), (*string)(&d.Payment),
	}
}
