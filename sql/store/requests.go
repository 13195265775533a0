package store

import (
	"context"
	"fmt"
	"time"

	"payrecon/recon"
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
	d := newDossiers()
	known, err := im.w.openRequested(ctx, d, rows)
	if err != nil {
		return nil, err
	}
	admissions, added, err := im.w.admit(ctx, known, rows)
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
			im.added, im.dates = im.added+1, im.dates.Including(im.w.rules.DateOf(at))
		}
	}
	im.rows += len(rows)
	_, err = im.w.file(ctx, d, added)
	return admissions, err
}

// openRequested makes the requests canonical, and loads the items that they could repeat or contradict.
func (w *writer) openRequested(ctx context.Context, d *dossiers, rows []Incoming) ([]*recon.Item, error) {
	var ids []recon.BusinessID
	var links []linkHash
	for i := range rows {
		rows[i].Request = rows[i].Canonical()
		ids, links = append(ids, rows[i].BusinessID), append(links, w.hashLinks(rows[i].Links())...)
	}
	if err := w.openFound(ctx, d, "dossiers_of_business_ids", w.scope, texts(ids)); err != nil {
		return nil, err
	}
	_, err := w.openLinked(ctx, d, links)
	return w.rules.Group(d.Facts), err
}

func (w *writer) admit(ctx context.Context, known []*recon.Item, rows []Incoming) ([]recon.Admission, addition, error) {
	register := w.rules.NewRegister(known)
	var id recon.BusinessID
	var reason string
	ids := texts(arrayOf(rows, func(row *Incoming) recon.BusinessID { return row.BusinessID }))
	if err := w.each(ctx, "barred_ids", columns{w.scope, ids}, columns{&id, &reason}, func() { register.Bar(id, reason) }); err != nil {
		return nil, addition{}, err
	}
	var added addition
	places := make(map[recon.BusinessID]int, len(rows))
	admissions := arrayOf(rows, func(row *Incoming) recon.Admission {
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
