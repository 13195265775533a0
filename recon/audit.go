package recon

import (
	"errors"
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
func (o Observation) Action() string { return phraseWith(" as ", string(o.Kind), string(o.Outcome)) }
