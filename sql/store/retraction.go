package store

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"payrecon/recon"
	"payrecon/sql/internal/dossier"
	"payrecon/sql/pg"
)

// Imports lists every ledger, statement or balances import, standing or retracted, oldest first.
func (s *Store) Imports(ctx context.Context, kind BatchKind) ([]recon.Imported, error) {
	return pg.View(ctx, s.db, func(t *pg.Tx) ([]recon.Imported, error) {
		imports, err := importsOf(ctx, t, kind, 0)
		if err != nil {
			return nil, err
		}
		covers, err := daysByImport(ctx, t, kind)
		for i := range imports {
			imports[i].Covers = recon.Days{}
			maps.Copy(imports[i].Covers, covers[imports[i].ID])
		}
		return imports, err
	})
}

// LedgerImports is [Store.Imports] of the ledger.
func (s *Store) LedgerImports(ctx context.Context) ([]recon.Imported, error) {
	return s.Imports(ctx, LedgerFile)
}

func importsOf(ctx context.Context, t *pg.Tx, kind BatchKind, only recon.ImportNumber) ([]recon.Imported, error) {
	return listImports(ctx, t, "imports_of_kind", t.Scope, kind, only)
}

func listImports(ctx context.Context, t *pg.Tx, query pg.QueryName, args ...any) ([]recon.Imported, error) {
	imports, err := pg.Rows(ctx, t.DB, func(im *recon.Imported) pg.Columns {
		return pg.Columns{&im.ID, &im.Number, &im.Kind, &im.Name, &im.SHA256, &im.LoadedAt, &im.Rows, &im.New, (*pg.OptionalTime)(&im.RetractedAt), &im.RetractedBy, &im.RetractedBecause}
	}, query, args...)
	if err != nil {
		return nil, err
	}
	return imports, foldWithdrawals(ctx, t, imports)
}

func daysByImport(ctx context.Context, t *pg.Tx, kind BatchKind) (map[recon.FactID]recon.Days, error) {
	days := map[recon.FactID]recon.Days{}
	if kind.isRecord() {
		var batch recon.FactID
		var day recon.Date
		return days, t.Each(ctx, "days_of_records", pg.Columns{t.Scope}, pg.Columns{&batch, (*pg.Date)(&day)}, func() {
			if days[batch] == nil {
				days[batch] = recon.Days{}
			}
			days[batch][day] = true
		})
	}
	claims, err := dossier.Claims(ctx, t.DB, 0)
	byImport := map[recon.FactID][]recon.Claim{}
	for _, c := range claims {
		byImport[c.Import] = append(byImport[c.Import], c)
	}
	for batch, claims := range byImport {
		days[batch] = recon.DaysClaimed(claims, t.Rules.Believes)
	}
	return days, err
}

// standingImport finds the import that a person wants to retract.
func standingImport(ctx context.Context, t *pg.Tx, kind BatchKind, number recon.ImportNumber) (*recon.Imported, error) {
	imports, err := importsOf(ctx, t, kind, number)
	switch {
	case err != nil:
		return nil, err
	case number == 0 || len(imports) == 0:
		return nil, fmt.Errorf("there is no %s import %d: `payrecon %[1]s list` shows them", kind, number)
	case !imports[0].RetractedAt.IsZero():
		return nil, fmt.Errorf("import %d was retracted already, by %s", number, imports[0].RetractedBy)
	}
	return &imports[0], nil
}

// retract records and logs a retraction, and returns its id.
func retract(ctx context.Context, w *dossier.Writer, im *recon.Imported, by recon.Actor, reason string, now time.Time) (recon.FactID, error) {
	ids, err := w.ReserveIDs(ctx, 1)
	if err == nil {
		err = w.Exec(ctx, "add_retraction", ids[0], im.ID, now, by, reason)
	}
	if err != nil {
		return 0, err
	}
	return ids[0], w.Audit(ctx, recon.ManualAction{At: now, Actor: by, Action: "retract", Subject: im.Subject(), Reason: reason})
}

// RetractRecord withdraws a statement or balances import, so that what it replaced stands again.
// It returns the days that this changes.
func (s *Store) RetractRecord(ctx context.Context, kind BatchKind, number recon.ImportNumber, by recon.Actor, reason string, now time.Time) (days recon.Days, err error) {
	err = s.writeCaughtUp(ctx, func(w *dossier.Writer) error {
		im, err := standingImport(ctx, w.Tx, kind, number)
		if err == nil {
			days, err = retractRecord(ctx, w, im, by, reason, now)
		}
		return err
	})
	return days, err
}

func retractRecord(ctx context.Context, w *dossier.Writer, im *recon.Imported, by recon.Actor, reason string, now time.Time) (recon.Days, error) {
	span, err := batchDays(ctx, w, im.ID)
	if err != nil {
		return nil, err
	}
	withdraw := func() error { _, err := retract(ctx, w, im, by, reason, now); return err }
	var changed map[recon.Date]int
	if im.Kind == recon.BalancesImport {
		changed, err = changedBy(withdraw, func() ([]recon.BookBalance, error) { return dossier.BookBalances(ctx, w.Tx, span) }, recon.ChangedBalances)
	} else {
		changed, err = changedBy(withdraw, func() ([]recon.RecordDay, error) { return dossier.RecordDays(ctx, w.Tx, span) }, recon.ChangedRecords)
	}
	if err != nil {
		return nil, err
	}
	days := recon.Days{}
	for day := range changed {
		days[day] = true
	}
	return days, w.OutdateDays(ctx, recon.RecordRetractionNews, maps.Keys(days))
}

func changedBy[T any](change func() error, standing func() ([]T, error), compare func(before, after []T) (map[recon.Date]int, bool)) (map[recon.Date]int, error) {
	var before, after []T
	err := pg.InTurn(
		func() (err error) { before, err = standing(); return err },
		change,
		func() (err error) { after, err = standing(); return err },
	)
	changed, _ := compare(before, after)
	return changed, err
}

func batchDays(ctx context.Context, w *dossier.Writer, batch recon.FactID) (days recon.Range, err error) {
	err = w.Row(ctx, "batch_days", pg.Columns{batch}, pg.Columns{(*pg.Date)(&days.From), (*pg.Date)(&days.To)})
	return days, err
}

// Retract withdraws a ledger import by a new record, and returns how many postings that takes
// out of the match: those that no other import holds.
func (s *Store) Retract(ctx context.Context, number recon.ImportNumber, by recon.Actor, reason string, now time.Time) (withdrawn int, err error) {
	err = s.writeCaughtUp(ctx, func(w *dossier.Writer) error {
		im, err := standingImport(ctx, w.Tx, LedgerFile, number)
		if err == nil {
			withdrawn, err = retractLedger(ctx, w, im, by, reason, now)
		}
		return err
	})
	return withdrawn, err
}

func retractLedger(ctx context.Context, w *dossier.Writer, im *recon.Imported, by recon.Actor, reason string, now time.Time) (withdrawn int, err error) {
	retraction, err := retract(ctx, w, im, by, reason, now)
	if err != nil {
		return 0, err
	}
	var touched []dossier.ID
	err = pg.InTurn(
		func() error { return w.PlanFreely(ctx) },
		func() (err error) {
			touched, err = pg.List[dossier.ID](ctx, w.DB, "withdraw_postings", w.Scope, im.ID, retraction)
			return err
		},
		func() error { return markAgain(ctx, w, im.ID, touched) },
		func() error { return w.PlanByIndex(ctx) },
	)
	if withdrawn = len(touched); err != nil {
		return 0, err
	}
	slices.Sort(touched)
	return withdrawn, w.Refold(ctx, slices.Compact(touched))
}

// markAgain marks the dossiers that lose a posting with a batch, and those whose verdict may have
// rested on the days that it covered. A routine payment's never does.
func markAgain(ctx context.Context, w *dossier.Writer, batch recon.FactID, touched []dossier.ID) error {
	days, err := batchDays(ctx, w, batch)
	if err != nil || days.From == 0 {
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
