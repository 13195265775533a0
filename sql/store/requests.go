package store

import (
	"context"
	"fmt"
	"slices"
	"strings"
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
	return inTurn(ctx, im, im.requests, rows)
}

func (im *Import) requests(ctx context.Context, rows []Incoming) ([]recon.Admission, error) {
	for i := range rows {
		rows[i].stagedAt, rows[i].By = im.now, im.w.Actor(im.source.By)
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
	ids, links := make([]recon.BusinessID, 0, len(rows)), make([]recon.Link, 0, 2*len(rows))
	for i := range rows {
		rows[i].Request = rows[i].Canonical()
		ids, links = append(ids, rows[i].BusinessID), append(links, rows[i].Links()...)
	}
	if err := d.OpenBusinessIDs(ctx, w.Tx, ids...); err != nil {
		return nil, err
	}
	err := d.OpenLinkedAhead(ctx, w, links)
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
	added.Transfers = make([]recon.Transfer, 0, len(rows))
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

func (im *Import) noteUnsent(known []*recon.Item, rows []Incoming, admissions []recon.Admission) {
	named := make(map[recon.BusinessID]bool, len(rows))
	for i := range rows {
		named[rows[i].BusinessID] = true
	}
	for _, it := range known {
		if it.Transfer != nil && named[it.BusinessID()] && couldBeSent(it) {
			im.unsent = append(im.unsent, it.Transfer.ID)
		}
		if it.Transfer != nil {
			delete(named, it.BusinessID())
		}
	}
	for i := range rows {
		// A copy, so that the id does not keep its whole line in memory.
		switch id := recon.BusinessID(strings.Clone(string(rows[i].BusinessID))); {
		case id == "" || !named[id] || !rows[i].ShowsSend:
		case admissions[i].State == recon.Admitted:
			im.loaded = append(im.loaded, id)
		default:
			im.skipped = append(im.skipped, id)
		}
	}
}

func couldBeSent(it *recon.Item) bool {
	return !it.Status.Historical && it.Status.Submission != recon.Submitted
}

// barUnsent ends the dispatch of each transfer that the history named but gave no record,
// and of those that may yet be queued under its skipped ids.
func (im *Import) barUnsent(ctx context.Context) error {
	if err := im.w.Settle(ctx); err != nil {
		return err
	}
	bar := recon.Observation{
		Kind: recon.Barred, At: im.now,
		Note: fmt.Sprintf("the history file %s lists it as already sent, in a row that was not loaded", im.source.Name),
	}
	for ids := range slices.Chunk(im.skipped, pg.ChunkSize) {
		if err := im.w.Exec(ctx, "bar_ids", im.w.Scope, pg.Texts(ids), bar.At, bar.Note); err != nil {
			return err
		}
	}
	slices.Sort(im.unsent)
	return observeAll(ctx, im.w, slices.Compact(im.unsent), func(it *recon.Item) []recon.Observation {
		if !couldBeSent(it) {
			return nil
		}
		im.stopped++
		return []recon.Observation{bar}
	})
}

// Refuse ends an import without loading it. A history file still stops the transfers that it names
// from being sent, and Refuse returns how many of those are here already.
func (im *Import) Refuse(ctx context.Context) (barred int, err error) {
	defer im.Close()
	if im.skipped = append(im.skipped, im.loaded...); len(im.unsent)+len(im.skipped) == 0 {
		return 0, nil
	}
	slices.Sort(im.unsent)
	im.unsent = slices.Compact(im.unsent)
	return len(im.unsent), pg.InTurn(
		func() error { return im.w.Undo(ctx) },
		func() error { return im.barUnsent(ctx) },
		func() error { return im.commit(ctx, "refused, with "+im.barred(), false) },
	)
}
