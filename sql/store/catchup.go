package store

import (
	"context"
	"encoding/json"
	"slices"

	"payrecon/recon"
	"payrecon/sql/internal/dossier"
	"payrecon/sql/pg"
)

// CatchUp logs the settings that have changed and, if facts are read by any, reads all that is stored
// again. It also reads the kept answers, and the events that came through other institutions. With
// nothing to do, it is cheap.
// It changes statuses, so it is only for work that goes on to store or to judge.
func (s *Store) CatchUp(ctx context.Context) error {
	behind, err := pg.View(ctx, s.db, func(t *pg.Tx) (lag, error) { return measureLag(ctx, t) })
	switch {
	case err != nil || behind == lag{}:
		return err
	case behind == lag{answers: true}:
		return s.AwaitWriter(ctx, nil)
	default:
		return s.writeCaughtUp(ctx, func(*dossier.Writer) error { return nil })
	}
}

// Reread reads all that is stored again under today's settings, whether or not they have changed.
func (s *Store) Reread(ctx context.Context) error {
	w, err := dossier.BeginWrite(ctx, s.db, true)
	if err != nil {
		return err
	}
	defer w.Rollback()
	behind, err := measureLag(ctx, w.Tx)
	if behind.reading = true; err != nil {
		return err
	}
	return pg.InTurn(func() error { return s.catchUp(ctx, w, behind) }, w.Commit)
}

// lag is what the record and the stored statuses have yet to take in.
type lag struct {
	settings, reading, events, answers bool
	// first is set until anything has been read.
	first bool
}

func (l lag) changesSettings() bool { return !l.first && (l.settings || l.reading) }

func measureLag(ctx context.Context, t *pg.Tx) (behind lag, err error) {
	version, err := t.Setpoint(ctx, dossier.ReadUnder)
	if behind.reading, behind.first = version != t.Rules.ReadingVersion(), version == ""; err == nil {
		err = t.Row(ctx, "has_unread", pg.Columns{t.Scope}, pg.Columns{&behind.events, &behind.answers})
	}
	if err == nil {
		behind.settings, err = settingsHaveChanged(ctx, t)
	}
	return behind, err
}

// beginCaughtUp starts a writer that has caught up. If it is not committed, neither is that.
func (s *Store) beginCaughtUp(ctx context.Context, rawEvents bool) (*dossier.Writer, error) {
	w, err := dossier.BeginWrite(ctx, s.db, rawEvents)
	if err != nil {
		return nil, err
	}
	behind, err := measureLag(ctx, w.Tx)
	if err == nil && behind.reading && !rawEvents {
		// The lock on raw events must be taken first.
		w.Rollback()
		return s.beginCaughtUp(ctx, true)
	}
	if err == nil {
		err = s.catchUp(ctx, w, behind)
	}
	if err != nil {
		w.Rollback()
		return nil, err
	}
	return w, nil
}

// writeCaughtUp is [dossier.Write] for work that is part of no stage. A stage catches up once, at its start.
func (s *Store) writeCaughtUp(ctx context.Context, work func(*dossier.Writer) error) error {
	w, err := s.beginCaughtUp(ctx, false)
	if err != nil {
		return err
	}
	return w.Finish(func() error { return work(w) })
}

func (s *Store) catchUp(ctx context.Context, w *dossier.Writer, behind lag) error {
	if behind.settings {
		if err := logSettings(ctx, w); err != nil {
			return err
		}
	}
	if behind.reading {
		if err := s.reread(ctx, w); err != nil {
			return err
		}
	}
	if behind.answers {
		if err := applyAnswers(ctx, w); err != nil {
			return err
		}
	}
	return readUnread(ctx, w)
}

// reread folds every dossier again, and queues the stored events that are ours by today's settings.
func (s *Store) reread(ctx context.Context, w *dossier.Writer) error {
	all, err := dossier.Gather(ctx, w.Tx, "all_dossiers", w.Scope)
	if err != nil {
		return err
	}
	indexed, err := dossier.IsIndexed(ctx, w.Tx)
	return pg.InTurn(
		func() error { return err },
		func() error { return w.Exec(ctx, "forget_held_events", w.Scope) },
		func() error { return w.Exec(ctx, "forget_unrequested", w.Scope) },
		func() error {
			if indexed {
				return w.Refold(ctx, all)
			}
			return s.upgrade(ctx, w, all)
		},
		func() error { return w.PlanFreely(ctx) },
		func() error {
			return w.Exec(ctx, "offer_stored_events", w.Scope, w.Rules.Reading.InstID, w.Rules.Reading.ProdEnv, dossier.ShelfSize)
		},
		func() error { return w.PlanByIndex(ctx) },
		func() error { return w.SetSetpoint(ctx, dossier.ReadUnder, w.Rules.ReadingVersion()) },
	)
}

func readUnread(ctx context.Context, w *dossier.Writer) error {
	for last := recon.FactID(0); ; {
		ids, err := pg.List[recon.FactID](ctx, w.DB, "take_unread_events", w.Scope, last, pg.ChunkSize)
		if err != nil || len(ids) == 0 {
			return err
		}
		events, err := loadEvents(ctx, w.Tx, ids)
		if last = slices.Max(ids); err == nil {
			_, err = fileEvents(ctx, w, events)
		}
		if err != nil {
			return err
		}
	}
}

// settingsWorkedUnder holds the operator's settings as they were last logged.
const settingsWorkedUnder pg.Setpoint = "settings"

func recordedSettings(ctx context.Context, t *pg.Tx) (recorded []recon.Setting, err error) {
	err = t.Row(ctx, "settings_worked_under", pg.Columns{t.Scope, settingsWorkedUnder}, pg.Columns{pg.JSON(&recorded)})
	return recorded, err
}

func settingsHaveChanged(ctx context.Context, t *pg.Tx) (bool, error) {
	if t.Operator.Settings == nil {
		return false, nil
	}
	recorded, err := recordedSettings(ctx, t)
	return !slices.Equal(recorded, t.Operator.Settings), err
}

// logSettings records the operator's settings, and logs each that has changed.
func logSettings(ctx context.Context, w *dossier.Writer) error {
	recorded, err := recordedSettings(ctx, w.Tx)
	if err != nil {
		return err
	}
	text, _ := json.Marshal(w.Operator.Settings) // they hold nothing that can fail to encode
	return pg.InTurn(
		func() error {
			return w.Audit(ctx, recon.SettingChanges(recorded, w.Operator.Settings, w.Actor(""), w.Operator.Now())...)
		},
		func() error { return w.SetSetpoint(ctx, settingsWorkedUnder, string(text)) },
	)
}

// CheckRecords sets the networks' records beside our payments, so that one which a network settled is not sent again.
func (s *Store) CheckRecords(ctx context.Context) error { return dossier.CheckRecords(ctx, s.db) }
