package store

import (
	"context"
	"encoding/json"
	"slices"

	"payrecon/recon"
)

// settingsWorkedUnder holds the operator's settings as they were last logged.
const settingsWorkedUnder Setpoint = "settings"

func (t *tx) recordedSettings(ctx context.Context) (recorded []recon.Setting, err error) {
	var text []byte
	if err := t.get(ctx, &text, "settings_worked_under", t.scope, settingsWorkedUnder); err != nil {
		return nil, err
	}
	return recorded, json.Unmarshal(text, &recorded)
}

func (t *tx) settingsHaveChanged(ctx context.Context) (bool, error) {
	if t.operator.Settings == nil {
		return false, nil
	}
	recorded, err := t.recordedSettings(ctx)
	return !slices.Equal(recorded, t.operator.Settings), err
}

// logSettings records the operator's settings, and logs each that has changed.
func (w *writer) logSettings(ctx context.Context) error {
	recorded, err := w.recordedSettings(ctx)
	if err != nil {
		return err
	}
	text, _ := json.Marshal(w.operator.Settings) // they hold nothing that can fail to encode
	return inTurn(
		func() error {
			return w.audit(ctx, recon.SettingChanges(recorded, w.operator.Settings, w.actor(""), w.operator.Now())...)
		},
		func() error { return w.setSetpoint(ctx, settingsWorkedUnder, string(text)) },
	)
}
