package reports

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"slices"
	"time"

	"payrecon/recon"
	"payrecon/sql/internal/dossier"
	"payrecon/sql/pg"
)

// DraftCorrections judges every open item from the facts as they are now, and only reads. A
// caller who exports them holds the report's lock until it has recorded that.
func (s *Store) DraftCorrections(ctx context.Context, now time.Time) (*recon.CorrectionExport, error) {
	t, err := s.db.Begin(ctx, sql.LevelRepeatableRead)
	if err != nil {
		return nil, err
	}
	defer t.Rollback()
	export := &recon.CorrectionExport{At: now.In(t.Rules.Zone)}
	if err := t.Get(ctx, &export.Number, "next_export_number", t.Scope); err != nil {
		return nil, err
	}
	judge, err := judgeAfresh(ctx, t, now)
	if err != nil {
		return nil, err
	}
	for day := range judge.Covered {
		export.LedgerThrough = max(export.LedgerThrough, day)
	}
	summaries, ids, err := openWork(ctx, t, &judge)
	if err != nil {
		return nil, err
	}
	err = judgeEach(ctx, t, judge, summaries, ids, func(_ *dossier.Set, verdicts []recon.Verdict, _ float64) followUp {
		return func() error { return addCorrections(ctx, t, export, verdicts) }
	})
	export.Sort()
	return export, err
}

// judgeAfresh has the standing rules explain what the next report would have them explain.
func judgeAfresh(ctx context.Context, t *pg.Tx, now time.Time) (recon.Judge, error) {
	judge, err := dossier.NewJudge(ctx, t, now)
	if err != nil {
		return judge, err
	}
	rules, err := dossier.StandingRules(ctx, t)
	if err != nil {
		return judge, err
	}
	change, err := deriveHits(ctx, t, judge, rules)
	judge.Hits = change.after
	return judge, err
}

// addCorrections also finds an item's earlier entries by their reference, since an item that has
// become part of another has a new exception id.
func addCorrections(ctx context.Context, t *pg.Tx, export *recon.CorrectionExport, verdicts []recon.Verdict) error {
	var open []*recon.Verdict
	var ids []recon.ExceptionID
	var references []string
	for i := range verdicts {
		if entries := verdicts[i].Corrections(); len(entries) > 0 {
			open, ids = append(open, &verdicts[i]), append(ids, t.Rules.Institution.ExceptionID(verdicts[i].Key))
			references = append(references, entries[0].Reference)
		}
	}
	if len(open) == 0 {
		return nil
	}
	byID, byReference := map[recon.ExceptionID][]recon.ExportedEntry{}, map[string][]recon.ExportedEntry{}
	var e recon.ExportedEntry
	into := pg.Columns{&e.ID, &e.Exception, &e.Account, &e.Amount, &e.Reference, &e.Alike, &e.Export, &e.At}
	err := t.Each(ctx, "exported_corrections", pg.Columns{t.Scope, pg.Texts(ids), pg.Texts(references)}, into, func() {
		e.At = e.At.In(t.Rules.Zone)
		byID[e.Exception], byReference[e.Reference] = append(byID[e.Exception], e), append(byReference[e.Reference], e)
	})
	for i, v := range open {
		earlier := byID[ids[i]]
		// Untied postings may share a receipt, and each needs an entry of its own.
		if v.IsPayment() {
			earlier = slices.Concat(earlier, byReference[references[i]])
			slices.SortStableFunc(earlier, func(a, b recon.ExportedEntry) int { return cmp.Compare(b.Export, a.Export) })
		}
		export.Add(v, ids[i], earlier)
	}
	return err
}

// RecordExport stores the new entries and logs the export. That must come before any of its file leaves.
func (s *Store) RecordExport(ctx context.Context, export *recon.CorrectionExport, by recon.Actor) error {
	return s.db.Transact(ctx, func(t *pg.Tx) error {
		return pg.InTurn(
			func() error { return t.Exec(ctx, "add_export", t.Scope, export.Number, export.At) },
			func() error {
				return pg.CopyIn(ctx, t, "copy_exported_corrections", export.New, func(e *recon.ExportedEntry) pg.Columns {
					return pg.Columns{int64(t.Scope), int64(e.Export), e.ID, string(e.Exception), string(e.Account), int64(e.Amount), e.Reference, int64(e.Alike), e.Settlement}
				})
			},
			func() error { return t.Audit(ctx, exportAction(export, by, "export corrections", export.Counts())) },
		)
	})
}

// RecordUndelivered takes back an export of which nothing left, so that the next has its entries as new.
func (s *Store) RecordUndelivered(ctx context.Context, export *recon.CorrectionExport, by recon.Actor) error {
	return s.db.Transact(ctx, func(t *pg.Tx) error {
		if err := t.Exec(ctx, "add_undelivered_export", t.Scope, export.Number); err != nil {
			return err
		}
		return t.Audit(ctx, exportAction(export, by, "void export", "its file could not be written"))
	})
}

func exportAction(export *recon.CorrectionExport, by recon.Actor, action, reason string) recon.ManualAction {
	return recon.ManualAction{At: export.At, Actor: by, Action: action, Subject: fmt.Sprint("export ", export.Number), Reason: reason}
}

// PastExport is one that was recorded. Nothing left of a Void one.
type PastExport struct {
	Number, Entries int
	At              time.Time
	By              recon.Actor
	Void            bool
}

// PastExports lists them, newest first.
func (s *Store) PastExports(ctx context.Context) ([]PastExport, error) {
	exports, err := pg.Rows(ctx, s.db, func(x *PastExport) pg.Columns { return pg.Columns{&x.Number, &x.At, &x.Void, &x.Entries, &x.By} }, "past_exports", s.db.Scope)
	for i := range exports {
		exports[i].At = exports[i].At.In(s.db.Rules.Zone)
	}
	return exports, err
}

// ExportedEntries lists those that one export had as new.
func (s *Store) ExportedEntries(ctx context.Context, export int) ([]recon.ExportedEntry, error) {
	return pg.Rows(ctx, s.db, func(e *recon.ExportedEntry) pg.Columns {
		return pg.Columns{&e.ID, &e.Exception, &e.Account, &e.Amount, &e.Reference, &e.Settlement}
	}, "entries_of_export", s.db.Scope, export)
}
