package store

import (
	"context"
	"fmt"
	"slices"
	"time"

	"payrecon/recon"
	"payrecon/sql/internal/dossier"
	"payrecon/sql/pg"
)

// stagedRow is a row of the staging table, with NULL read as empty.
type stagedRow struct {
	recon.Request
	id          int64
	amount, fee string
	stagedAt    time.Time
}

func (r *stagedRow) columns() pg.Columns {
	return pg.Columns{
		&r.id, &r.BusinessID, &r.amount, &r.fee, &r.DebtorName, &r.DebtorAccount, &r.DebtorAccountType,
		&r.CreditorName, &r.CreditorAccount, &r.CreditorRouting, &r.OriginatorType, &r.Notes, &r.BatchID, (*pg.OptionalTime)(&r.NotBefore), &r.stagedAt, &r.By,
	}
}

func (r *stagedRow) incoming() Incoming {
	in := Incoming{Request: r.Request, Place: fmt.Sprint("row ", r.id), stagedAt: r.stagedAt}
	cents := func(column, text string) recon.Cents {
		amount, err := recon.ParseCents(text)
		if err != nil && text != "" {
			in.Faults = append(in.Faults, recon.Fault{Column: column, Problem: err.Error()})
		}
		return amount
	}
	in.Amount, in.Fee = cents("amount", r.amount), cents("fee", r.fee)
	return in
}

// AdmissionCounts counts staged rows by the state that they ended in.
type AdmissionCounts map[recon.AdmissionState]int

// AdmitStaged decides on the new rows of one snapshot of the staging table, in one transaction, so that dispatch
// never sees part of a batch.
func (s *Store) AdmitStaged(ctx context.Context, now time.Time) (counts AdmissionCounts, err error) {
	err = s.overtakeOrWait(ctx, func(w *dossier.Writer) (err error) {
		counts, err = admitAllStaged(ctx, w, now)
		return err
	})
	return counts, err
}

func admitAllStaged(ctx context.Context, w *dossier.Writer, now time.Time) (AdmissionCounts, error) {
	decided, who := stagedTally{counts: AdmissionCounts{}}, w.Rules.Institution
	ids, err := pg.List[int64](ctx, w.DB, "lock_staged", who.RoutingNumber, who.Environment)
	if err != nil {
		return nil, err
	}
	for chunk := range slices.Chunk(ids, pg.ChunkSize) {
		staged, err := pg.Rows(ctx, w.DB, (*stagedRow).columns, "staged_rows", pg.Numbers(chunk), now)
		if err == nil {
			err = admitStaged(ctx, w, staged, &decided)
		}
		if err != nil {
			return nil, err
		}
	}
	return decided.counts, logStaged(ctx, w, len(ids), decided.queued, now)
}

type stagedTally struct {
	counts AdmissionCounts
	queued recon.Total
}

func admitStaged(ctx context.Context, w *dossier.Writer, staged []stagedRow, decided *stagedTally) error {
	d, rows := dossier.NewSet(), pg.ArrayOf(staged, (*stagedRow).incoming)
	known, err := openRequested(ctx, w, d, rows)
	if err != nil {
		return err
	}
	admissions, added, err := admit(ctx, w, known, rows)
	if err != nil {
		return err
	}
	answers := make([]pg.Columns, len(rows))
	for i, admission := range admissions {
		decided.counts[admission.State]++
		if admission.State == recon.Admitted && admission.Barred == "" {
			decided.queued.Add(rows[i].Amount)
		}
		answers[i] = pg.Columns{staged[i].id, string(admission.State), admission.Reason()}
		if len(admission.Faults) > 0 {
			// The time is part of the name, because ids start again if upstream empties the table.
			origin := fmt.Sprintf("%s at %d", rows[i].Place, rows[i].stagedAt.UnixMicro())
			added.Rejections = append(added.Rejections, rejectionOf(&rows[i], admission, origin))
		}
	}
	// A row that upstream set back to new is still one row.
	reported, err := pg.List[string](ctx, w.DB, "known_rejections", w.Scope, pg.Texts(pg.ArrayOf(added.Rejections, func(r *recon.Rejection) string { return r.Origin })))
	if err != nil {
		return err
	}
	slices.Sort(reported)
	added.Rejections = slices.DeleteFunc(added.Rejections, func(r recon.Rejection) bool {
		_, found := slices.BinarySearch(reported, r.Origin)
		return found
	})
	if _, err := w.File(ctx, d, added); err != nil {
		return err
	}
	return w.Exec(ctx, "answer_staged", pg.Transpose(answers)...)
}

// LastRejection finds the latest row with this business id that was turned away. It has no reason if there is none.
func (s *Store) LastRejection(ctx context.Context, id string) (r recon.Rejection, err error) {
	r.BusinessID = recon.Request{BusinessID: recon.BusinessID(pg.Storable(id))}.Canonical().BusinessID
	err = s.db.Row(ctx, "last_rejection", pg.Columns{s.db.Scope, r.BusinessID}, pg.Columns{&r.StagedAt, &r.Reason})
	return r, err
}
