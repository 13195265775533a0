package store

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"time"

	"payrecon/recon"
)

// stagedRow is a row of the staging table, with NULL read as empty.
type stagedRow struct {
	ID                int64                `db:"id"`
	BusinessID        recon.BusinessID     `db:"business_id"`
	Amount            string               `db:"amount"`
	Fee               string               `db:"fee"`
	DebtorName        string               `db:"debtor_name"`
	DebtorAccount     recon.Account        `db:"debtor_account"`
	DebtorAccountType recon.AccountType    `db:"debtor_account_type"`
	CreditorName      string               `db:"creditor_name"`
	CreditorAccount   recon.Account        `db:"creditor_account"`
	CreditorRouting   recon.RoutingNumber  `db:"creditor_routing"`
	OriginatorType    recon.OriginatorType `db:"originator_type"`
	Notes             string               `db:"notes"`
	BatchID           string               `db:"batch_id"`
	NotBefore         sql.NullTime         `db:"not_before"`
	StagedAt          time.Time            `db:"staged_at"`
}

func (r *stagedRow) incoming() Incoming {
	in := Incoming{Place: fmt.Sprint("row ", r.ID), stagedAt: r.StagedAt, Request: recon.Request{
		BusinessID: r.BusinessID, BatchID: r.BatchID, NotBefore: r.NotBefore.Time,
		Payment: recon.Payment{
			DebtorName: r.DebtorName, DebtorAccount: r.DebtorAccount, DebtorAccountType: r.DebtorAccountType,
			CreditorName: r.CreditorName, CreditorAccount: r.CreditorAccount, CreditorRouting: r.CreditorRouting,
			OriginatorType: r.OriginatorType, Notes: r.Notes,
		},
	}}
	cents := func(column, text string) recon.Cents {
		amount, err := recon.ParseCents(text)
		if err != nil && text != "" {
			in.Faults = append(in.Faults, recon.Fault{Column: column, Problem: err.Error()})
		}
		return amount
	}
	in.Amount, in.Fee = cents("amount", r.Amount), cents("fee", r.Fee)
	return in
}

// AdmissionCounts counts staged rows by the state that they ended in.
type AdmissionCounts map[recon.AdmissionState]int

// AdmitStaged decides on the new rows of one snapshot of the staging table, in one transaction, so that dispatch
// never sees part of a batch.
func (s *Store) AdmitStaged(ctx context.Context, now time.Time) (counts AdmissionCounts, err error) {
	err = s.write(ctx, func(w *writer) (err error) {
		counts, err = w.admitAllStaged(ctx, now)
		return err
	})
	return counts, err
}

func (w *writer) admitAllStaged(ctx context.Context, now time.Time) (AdmissionCounts, error) {
	decided, who := stagedTally{counts: AdmissionCounts{}}, w.rules.Institution
	ids, err := list[int64](ctx, w.tx, "lock_staged", who.RoutingNumber, who.Environment)
	if err != nil {
		return nil, err
	}
	for chunk := range slices.Chunk(ids, ChunkSize) {
		staged, err := list[stagedRow](ctx, w.tx, "staged_rows", numbers(chunk), now)
		if err == nil {
			err = w.admitStaged(ctx, staged, &decided)
		}
		if err != nil {
			return nil, err
		}
	}
	return decided.counts, w.logStaged(ctx, len(ids), decided.queued, now)
}

type stagedTally struct {
	counts AdmissionCounts
	queued recon.Total
}

func (w *writer) admitStaged(ctx context.Context, staged []stagedRow, decided *stagedTally) error {
	d, rows := newDossiers(), arrayOf(staged, (*stagedRow).incoming)
	known, err := w.openRequested(ctx, d, rows)
	if err != nil {
		return err
	}
	admissions, added, err := w.admit(ctx, known, rows)
	if err != nil {
		return err
	}
	answers := make([]columns, len(rows))
	for i, admission := range admissions {
		decided.counts[admission.State]++
		if admission.State == recon.Admitted && admission.Barred == "" {
			decided.queued.Add(rows[i].Amount)
		}
		answers[i] = columns{staged[i].ID, string(admission.State), admission.Reason()}
		if len(admission.Faults) > 0 {
			// The time is part of the name, because ids start again if upstream empties the table.
			origin := fmt.Sprintf("%s at %d", rows[i].Place, rows[i].stagedAt.UnixMicro())
			added.Rejections = append(added.Rejections, rejectionOf(&rows[i], admission, origin))
		}
	}
	// A row that upstream set back to new is still one row.
	reported, err := list[string](ctx, w.tx, "known_rejections", w.scope, texts(arrayOf(added.Rejections, func(r *recon.Rejection) string { return r.Origin })))
	if err != nil {
		return err
	}
	slices.Sort(reported)
	added.Rejections = slices.DeleteFunc(added.Rejections, func(r recon.Rejection) bool {
		_, found := slices.BinarySearch(reported, r.Origin)
		return found
	})
	if _, err := w.file(ctx, d, added); err != nil {
		return err
	}
	return w.exec(ctx, "answer_staged", transpose(answers)...)
}

// LastRejection finds the latest row with this business id that was turned away. It has no reason if there is none.
func (s *Store) LastRejection(ctx context.Context, id string) (recon.Rejection, error) {
	return view(ctx, s, func(t *tx) (r recon.Rejection, err error) {
		r.BusinessID = recon.Request{BusinessID: recon.BusinessID(storable(id))}.Canonical().BusinessID
		err = t.each(ctx, "last_rejection", columns{s.scope, r.BusinessID}, columns{&r.StagedAt, &r.Reason}, func() {})
		return r, err
	})
}
