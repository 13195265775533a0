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
	return pg.View(ctx, s.db, func(t *pg.Tx) ([]LedgerImport, error) { return ledgerImports(ctx, t, 0) })
}

func ledgerImports(ctx context.Context, t *pg.Tx, only recon.FactID) ([]LedgerImport, error) {
	claims, err := dossier.Claims(ctx, t.DB, 0)
	if err != nil {
		return nil, err
	}
	byImport := map[recon.FactID][]recon.Claim{}
	for _, c := range claims {
		byImport[c.Import] = append(byImport[c.Import], c)
	}
	imports, err := pg.Rows(ctx, t.DB, func(im *LedgerImport) pg.Columns {
		return pg.Columns{&im.ID, &im.Name, &im.SHA256, &im.LoadedAt, &im.Rows, &im.New, (*pg.OptionalTime)(&im.RetractedAt), &im.RetractedBy, &im.RetractedBecause}
	}, "ledger_imports", t.Scope, only)
	for i := range imports {
		imports[i].Covers = recon.DaysClaimed(byImport[imports[i].ID], t.Rules.Believes)
	}
	return imports, err
}

// Retract withdraws a ledger import by a new record, and returns how many postings that takes
// out of the match: those that no other import holds.
func (s *Store) Retract(ctx context.Context, batch recon.FactID, by recon.Actor, reason string, now time.Time) (withdrawn int, err error) {
	err = s.writeCaughtUp(ctx, func(w *dossier.Writer) error {
		imports, err := ledgerImports(ctx, w.Tx, batch)
		switch {
		case err != nil:
			return err
		case batch == 0 || len(imports) == 0:
			return fmt.Errorf("there is no ledger import %d: `payrecon ledger list` shows them", batch)
		case !imports[0].RetractedAt.IsZero():
			return fmt.Errorf("import %d was retracted already, by %s", batch, imports[0].RetractedBy)
		}
		ids, err := w.ReserveIDs(ctx, 1)
		if err != nil {
			return err
		}
		var touched []dossier.ID
		err = pg.InTurn(
			func() error { return w.Exec(ctx, "add_retraction", ids[0], batch, now, by, reason) },
			func() error { return w.PlanFreely(ctx) },
			func() (err error) {
				touched, err = pg.List[dossier.ID](ctx, w.DB, "withdraw_postings", s.db.Scope, batch, ids[0])
				return err
			},
			func() error { return markAgain(ctx, w, batch, touched) },
			func() error { return w.PlanByIndex(ctx) },
			func() error {
				return w.Audit(ctx, recon.ManualAction{At: now, Actor: by, Action: "retract", Subject: fmt.Sprintf("ledger import %d, %s", batch, imports[0].Name), Reason: reason})
			},
		)
		if withdrawn = len(touched); err != nil {
			return err
		}
		slices.Sort(touched)
		return w.Refold(ctx, slices.Compact(touched))
	})
	return withdrawn, err
}

// markAgain marks the dossiers that lose a posting with a batch, and those whose verdict may have
// rested on the days that it covered. A routine payment's never does.
func markAgain(ctx context.Context, w *dossier.Writer, batch recon.FactID, touched []dossier.ID) error {
	var days recon.Range
	if err := w.Row(ctx, "batch_days", pg.Columns{batch}, pg.Columns{(*pg.Date)(&days.From), (*pg.Date)(&days.To)}); err != nil || days.From == 0 {
		return err
	}
	if err := w.OutdateDays(ctx, recon.RetractionNews, days.Days()); err != nil {
		return err
	}
	days.From -= recon.LongestWaitForPostings
	resting, err := dossier.NewDocket(ctx, w.Tx, days, true)
	if err != nil {
		return err
	}
	return w.Exec(ctx, "mark_again", w.Scope, pg.Date(days.From), pg.Date(days.To), pg.Numbers(append(resting.Dossiers, touched...)))
}
