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
	// PullOwed is set from the moment that a database in doubt is resumed, until a pull has succeeded.
	PullOwed Setpoint = "pull_owed"
	// LegacyCheck is what dispatch has found out about looking up the legacy API's payments.
	LegacyCheck Setpoint = "legacy_check"
	// LegacyPaths are the legacy API's send paths, each with the time when it was last in use.
	LegacyPaths Setpoint = "legacy_paths"
	// FirstRun is the day on which any stage first ran.
	FirstRun Setpoint = "first_run"
	// NextReportStart is the first day of the next nightly report.
	NextReportStart Setpoint = "next_report_start"
)

// Setpoint gives a setpoint's value, which is empty if it was never set.
func (db *DB) Setpoint(ctx context.Context, name Setpoint) (value string, err error) {
	err = db.Get(ctx, &value, "get_setpoint", db.Scope, name)
	return value, err
}

// SetSetpoint replaces a setpoint's value.
func (db *DB) SetSetpoint(ctx context.Context, name Setpoint, value string) error {
	return db.Exec(ctx, "set_setpoint", db.Scope, name, value)
}

// InitDay gives a setpoint its initial day unless it has one, and returns the day that stands.
func (db *DB) InitDay(ctx context.Context, name Setpoint, initial recon.Date) (recon.Date, error) {
	if err := db.Exec(ctx, "init_setpoint", db.Scope, name, initial.String()); err != nil {
		return 0, err
	}
	return db.DaySetpoint(ctx, name)
}

// DaySetpoint is zero for one that was never set.
func (db *DB) DaySetpoint(ctx context.Context, name Setpoint) (recon.Date, error) {
	text, err := db.Setpoint(ctx, name)
	if err != nil || text == "" {
		return 0, err
	}
	return recon.ParseDate(text)
}
