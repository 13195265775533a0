package store

import (
	"context"
	"fmt"
	"time"

	"payrecon/recon"
	"payrecon/sql/internal/dossier"
	"payrecon/sql/pg"
)

// Incoming is a request on its way in.
type Incoming struct {
	recon.Request
	// Faults are those that reading it found.
	Faults []recon.Fault
	// Place names its row within its source.
	Place string
	// ShowsSend is set for a row of history with any trace of a send.
	ShowsSend bool
	stagedAt  time.Time
}

// Requests admits a file's rows. Faulty ones are only reported: a person is there to mend them.
func (im *Import) Requests(ctx context.Context, rows []Incoming) ([]recon.Admission, error) {
	for i := range rows {
		rows[i].stagedAt = im.now
	}
	d := dossier.NewSet()
	known, err := openRequested(ctx, im.w, d, rows)
	if err != nil {
		return nil, err
	}
	admissions, added, err := admit(ctx, im.w, known, rows)
	if err != nil {
		return nil, err
	}
	if im.source.Kind == HistoryFile {
		im.noteUnsent(known, rows, admissions)
	}
	for i, admission := range admissions {
		switch row := &rows[i]; {
		case admission.State == recon.Duplicate && im.repeat:
			// The same file again reuses no id.
			admissions[i].Faults = nil
		case admission.State == recon.Duplicate && len(admission.Faults) > 0:
			added.Rejections = append(added.Rejections, rejectionOf(row, admission, im.source.SHA256+" "+row.Place))
			fallthrough
		case admission.State == recon.Admitted:
			at := im.now
			if row.Sent != nil {
				at = row.Sent.At
			}
			im.added, im.dates = im.added+1, im.dates.Including(im.w.Rules.DateOf(at))
		}
	}
	im.rows += len(rows)
	_, err = im.w.File(ctx, d, added)
	return admissions, err
}

// openRequested makes the requests canonical, and loads the items that they could repeat or contradict.
func openRequested(ctx context.Context, w *dossier.Writer, d *dossier.Set, rows []Incoming) ([]*recon.Item, error) {
	var ids []recon.BusinessID
	var links []dossier.LinkHash
	for i := range rows {
		rows[i].Request = rows[i].Canonical()
		ids, links = append(ids, rows[i].BusinessID), append(links, dossier.HashLinks(w.DB, rows[i].Links())...)
	}
	if err := d.OpenBusinessIDs(ctx, w.Tx, ids...); err != nil {
		return nil, err
	}
	_, err := d.OpenLinked(ctx, w.Tx, links)
	return w.Rules.Group(d.Facts), err
}

func admit(ctx context.Context, w *dossier.Writer, known []*recon.Item, rows []Incoming) ([]recon.Admission, dossier.Addition, error) {
	register := w.Rules.NewRegister(known)
	var id recon.BusinessID
	var reason string
	ids := pg.Texts(pg.ArrayOf(rows, func(row *Incoming) recon.BusinessID { return row.BusinessID }))
	if err := w.Each(ctx, "barred_ids", pg.Columns{w.Scope, ids}, pg.Columns{&id, &reason}, func() { register.Bar(id, reason) }); err != nil {
		return nil, dossier.Addition{}, err
	}
	var added dossier.Addition
	places := make(map[recon.BusinessID]int, len(rows))
	admissions := pg.ArrayOf(rows, func(row *Incoming) recon.Admission {
		admission := register.Admit(row.Request, row.Faults, row.stagedAt)
		if at, again := places[row.BusinessID]; admission.Transfer != nil && again {
			added.Transfers[at] = *admission.Transfer
		} else if admission.Transfer != nil {
			places[row.BusinessID], added.Transfers = len(added.Transfers), append(added.Transfers, *admission.Transfer)
		}
		return admission
	})
	return admissions, added, nil
}

func rejectionOf(row *Incoming, admission recon.Admission, origin string) recon.Rejection {
	return recon.Rejection{
		Origin: origin, BusinessID: recon.BusinessID(fmt.Sprintf("%.200s", row.BusinessID)),
		Amount: row.Amount, StagedAt: row.stagedAt, Reason: admission.Reason(),
	}
}
