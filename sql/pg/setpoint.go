package pg

import (
	"context"

	"payrecon/recon"
)

// Setpoint names a value by which a stage remembers where it stands.
type Setpoint string

// The setpoints. One that was never set is empty.
const (
	// EventCursor is where an interrupted pull goes on.
	EventCursor Setpoint = "event_cursor"
	// DispatchStop is why dispatch stopped, while it has.
	DispatchStop Setpoint = "dispatch_stop"
	// DispatchPause is who paused dispatch and why, while it is paused.
	DispatchPause Setpoint = "dispatch_pause"
	// PullOwed is set from the moment that a database in doubt is resumed, until a pull has succeeded.
	PullOwed Setpoint = "pull_owed"
	// LegacyCheck is what dispatch has found out about looking up the legacy API's payments.
	LegacyCheck Setpoint = "legacy_check"
	// FirstRun is the day on which any stage first ran.
	FirstRun Setpoint = "first_run"
	// NextReportStart is the first day of the next nightly report.
	NextReportStart Setpoint = "next_report_start"

	ReadingVersion Setpoint = "reading_version"
	MatchVersion   Setpoint = "match_version"
)

// Setpoint gives a setpoint's value, which is empty if it was never set.
func (db *DB) Setpoint(ctx context.Context, name Setpoint) (string, error) {
	return View(ctx, db, func(t *Tx) (string, error) { return t.Setpoint(ctx, name) })
}

// SetSetpoint replaces a setpoint's value.
func (db *DB) SetSetpoint(ctx context.Context, name Setpoint, value string) error {
	return db.Transact(ctx, func(t *Tx) error { return t.SetSetpoint(ctx, name, value) })
}

func (t *Tx) Setpoint(ctx context.Context, name Setpoint) (value string, err error) {
	err = t.Get(ctx, &value, "get_setpoint", t.Scope, name)
	return value, err
}

func (t *Tx) SetSetpoint(ctx context.Context, name Setpoint, value string) error {
	return t.Exec(ctx, "set_setpoint", t.Scope, name, value)
}

// InitSetpoint gives a setpoint its initial value unless it has one, and returns the value that stands.
func (db *DB) InitSetpoint(ctx context.Context, name Setpoint, initial string) (value string, err error) {
	err = db.Transact(ctx, func(t *Tx) (err error) {
		if err = t.Exec(ctx, "init_setpoint", db.Scope, name, initial); err == nil {
			value, err = t.Setpoint(ctx, name)
		}
		return err
	})
	return value, err
}

// DaySetpoint is zero for one that was never set.
func (t *Tx) DaySetpoint(ctx context.Context, name Setpoint) (recon.Date, error) {
	text, err := t.Setpoint(ctx, name)
	if err != nil || text == "" {
		return 0, err
	}
	return recon.ParseDate(text)
}
