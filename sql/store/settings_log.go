package store

import (
	"context"
	"encoding/json"
	"slices"

	"payrecon/recon"
	"payrecon/sql/internal/dossier"
	"payrecon/sql/pg"
)

// settingsWorkedUnder holds the operator's settings as they were last logged.
const settingsWorkedUnder pg.Setpoint = "settings"

func recordedSettings(ctx context.Context, t *pg.Tx) (recorded []recon.Setting, err error) {
	var text []byte
	if err := t.Get(ctx, &text, "settings_worked_under", t.Scope, settingsWorkedUnder); err != nil {
		return nil, err
	}
	return recorded, json.Unmarshal(text, &recorded)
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
