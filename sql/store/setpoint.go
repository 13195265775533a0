package store

import "context"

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

	readingVersion Setpoint = "reading_version"
	matchVersion   Setpoint = "match_version"
)

// Setpoint gives a setpoint's value, which is empty if it was never set.
func (s *Store) Setpoint(ctx context.Context, name Setpoint) (string, error) {
	return view(ctx, s, func(t *tx) (string, error) { return t.setpoint(ctx, name) })
}

// SetSetpoint replaces a setpoint's value.
func (s *Store) SetSetpoint(ctx context.Context, name Setpoint, value string) error {
	return s.transact(ctx, func(t *tx) error { return t.setSetpoint(ctx, name, value) })
}

func (t *tx) setpoint(ctx context.Context, name Setpoint) (value string, err error) {
	err = t.get(ctx, &value, "get_setpoint", t.scope, name)
	return value, err
}

func (t *tx) setSetpoint(ctx context.Context, name Setpoint, value string) error {
	return t.exec(ctx, "set_setpoint", t.scope, name, value)
}

// InitSetpoint gives a setpoint its initial value unless it has one, and returns the value that stands.
func (s *Store) InitSetpoint(ctx context.Context, name Setpoint, initial string) (value string, err error) {
	err = s.transact(ctx, func(t *tx) (err error) {
		if err = t.exec(ctx, "init_setpoint", s.scope, name, initial); err == nil {
			value, err = t.setpoint(ctx, name)
		}
		return err
	})
	return value, err
}
