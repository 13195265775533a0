package store

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/lib/pq"

	"payrecon/recon"
)

// longestWaitForPostings bounds, in days, how far back an item can rest on one day's ledger.
const longestWaitForPostings = 60

// LedgerImport is one file, or one fetch from the core.
type LedgerImport struct {
	ID       recon.FactID `json:"id"`
	Name     string       `json:"name"`
	SHA256   string       `json:"sha256"`
	LoadedAt time.Time    `json:"loaded_at"`
	Rows     int          `json:"rows"`
	New      int          `json:"new"`
	Covers   recon.Days   `json:"covers"`
	// RetractedAt is zero while the import stands.
	RetractedAt      time.Time   `json:"retracted_at,omitzero"`
	RetractedBy      recon.Actor `json:"retracted_by,omitempty"`
	RetractedBecause string      `json:"retracted_because,omitempty"`
}

// LedgerImports lists every ledger import, standing or retracted, oldest first.
func (s *Store) LedgerImports(ctx context.Context) ([]LedgerImport, error) {
	return view(ctx, s, func(t *tx) ([]LedgerImport, error) { return t.ledgerImports(ctx, 0) })
}

func (t *tx) ledgerImports(ctx context.Context, only recon.FactID) ([]LedgerImport, error) {
	imports := []LedgerImport{}
	var im LedgerImport
	var days pq.Int64Array
	var closed bool
	into := columns{&im.ID, &im.Name, &im.SHA256, &im.LoadedAt, &im.Rows, &im.New, &days, &closed, (*optionalTime)(&im.RetractedAt), &im.RetractedBy, &im.RetractedBecause}
	err := t.each(ctx, "ledger_imports", columns{t.scope, only}, into, func() {
		im.Covers = recon.Days{}
		for _, day := range days {
			if c := (claim{recon.Date(day), closed, im.LoadedAt}); c.stands(t.rules) {
				im.Covers[c.day] = true
			}
		}
		imports = append(imports, im)
	})
	return imports, err
}

// Retract withdraws a ledger import by a new record, and returns how many postings that takes
// out of the match: those that no other import holds.
func (s *Store) Retract(ctx context.Context, batch recon.FactID, by recon.Actor, reason string, now time.Time) (withdrawn int, err error) {
	err = s.writeCaughtUp(ctx, func(w *writer) error {
		imports, err := w.ledgerImports(ctx, batch)
		switch {
		case err != nil:
			return err
		case batch == 0 || len(imports) == 0:
			return fmt.Errorf("there is no ledger import %d: `payrecon ledger list` shows them", batch)
		case !imports[0].RetractedAt.IsZero():
			return fmt.Errorf("import %d was retracted already, by %s", batch, imports[0].RetractedBy)
		}
		ids, err := w.reserveIDs(ctx, 1)
		if err != nil {
			return err
		}
		var touched []dossierID
		err = inTurn(
			func() error { return w.exec(ctx, "add_retraction", ids[0], batch, now, by, reason) },
			func() error { return w.planFreely(ctx) },
			func() (err error) {
				touched, err = list[dossierID](ctx, w.tx, "withdraw_postings", s.scope, batch, ids[0])
				return err
			},
			func() error { return w.markAgain(ctx, batch, touched) },
			func() error { return w.planByIndex(ctx) },
			func() error {
				return w.audit(ctx, recon.ManualAction{At: now, Actor: by, Action: "retract", Subject: fmt.Sprintf("ledger import %d, %s", batch, imports[0].Name), Reason: reason})
			},
		)
		if withdrawn = len(touched); err != nil {
			return err
		}
		slices.Sort(touched)
		return w.refold(ctx, slices.Compact(touched))
	})
	return withdrawn, err
}

// markAgain marks the dossiers that lose a posting with a batch, and those whose verdict may have
// rested on the days that it covered. A routine payment's never does.
func (w *writer) markAgain(ctx context.Context, batch recon.FactID, touched []dossierID) error {
	var days recon.Range
	if err := w.each(ctx, "batch_days", columns{batch}, columns{(*date)(&days.From), (*date)(&days.To)}, func() {}); err != nil || days.From == 0 {
		return err
	}
	if err := w.outdateDays(ctx, recon.RetractionNews, days.Days()); err != nil {
		return err
	}
	days.From -= longestWaitForPostings
	resting, err := w.docket(ctx, days, true)
	if err != nil {
		return err
	}
	return w.exec(ctx, "mark_again", w.scope, date(days.From), date(days.To), numbers(append(resting.dossiers, touched...)))
}
