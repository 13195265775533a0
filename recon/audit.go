package recon

import (
	"errors"
	"fmt"
	"strings"
	"time"
)

// ManualAction is one entry of the audit log.
type ManualAction struct {
	At     time.Time `json:"at"`
	Actor  Actor     `json:"actor"`
	Action string    `json:"action"`
	// Subject is the payment, exception, import or report that was acted on, if there is one.
	Subject string `json:"subject"`
	Reason  string `json:"reason"`
}

// OneLine is a person's text as it is checked and stored.
func OneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// CheckNote says what is wrong with a person's reason or note, if anything.
func CheckNote(name, note string) error {
	var check faultList
	if check.text(name, OneLine(note), true, maxNotesLength); len(check) > 0 {
		return errors.New(check[0].String())
	}
	return nil
}

// Action gives a person's observation as the audit log names it.
func (o Observation) Action() string {
	return PhraseWith(" as ", strings.ReplaceAll(string(o.Kind), "_", " "), string(o.Outcome))
}

// The actions that have a rule. A RoutineImport is the schedule's own, or one that changed nothing.
const (
	SignIn        = "sign in"
	Download      = "download"
	RoutineImport = "routine import"
	ChangeSetting = "change setting"
)

// UnlistedActions are in the audit log, but are none of a report's manual actions.
func UnlistedActions() []string { return []string{SignIn, Download, RoutineImport} }

// SettingChanges has an entry for each setting whose value differs from the one recorded for it.
func SettingChanges(recorded, settings []Setting, by Actor, at time.Time) (changes []ManualAction) {
	for _, old := range recorded {
		for _, s := range settings {
			if s.Name == old.Name && s.Value != old.Value {
				changes = append(changes, ManualAction{At: at, Actor: by, Action: ChangeSetting, Subject: s.Name, Reason: fmt.Sprintf("from %q to %q", old.Value, s.Value)})
			}
		}
	}
	return changes
}
