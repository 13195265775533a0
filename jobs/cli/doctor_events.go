package cli

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"payrecon/jobs/cli/internal/app"
	"payrecon/jobs/internal/wire/ees"
	"payrecon/recon"
)

// surveyView is what doctor --events prints.
type surveyView struct {
	Events    int             `json:"events"`
	Ours      int             `json:"ours"`
	Usable    int             `json:"usable"`
	EventZone string          `json:"event_time_zone"`
	First     time.Time       `json:"first,omitzero"`
	Last      time.Time       `json:"last,omitzero"`
	Sightings []recon.Sighted `json:"sightings"`
}

// surveyEvents opens no database, and stores nothing.
func (p *program) surveyEvents(settings app.Settings, path string, asJSON bool) error {
	content := p.Stdin
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		defer file.Close()
		content = file
	}
	rules := settings.Rules()
	survey := rules.SurveyEvents()
	err := ees.Survey(content, p.Now(), survey)
	if err != nil {
		return fmt.Errorf("%s cannot be read: %w", path, err)
	}
	view := surveyView{survey.Events, survey.Ours, survey.Usable, settings.EES.TimeZone,
		survey.First.In(rules.Zone), survey.Last.In(rules.Zone), survey.Sightings()}
	if asJSON {
		err = p.printJSON(view)
	} else {
		err = p.printSurvey(view)
	}
	switch {
	case err != nil:
		return err
	case view.Ours == 0:
		return errors.New("no event in the file would count")
	case view.Usable < view.Ours:
		return fmt.Errorf("%s of ours would give no outcome", plural(view.Ours-view.Usable, "event"))
	default:
		return nil
	}
}

func (p *program) printSurvey(view surveyView) error {
	out := newTable(p.Stdout)
	out.row("RESULT", "TOPIC", "VALUE", "EVENTS", "MEANING")
	for _, seen := range view.Sightings {
		result := strings.ReplaceAll(string(seen.Result), "_", " ")
		if seen.Result == recon.NotUnderstood {
			result = strings.ToUpper(result)
		}
		out.row(result, seen.Topic, seen.Value, seen.Events, seen.Meaning)
	}
	out.row()
	if !view.First.IsZero() {
		const layout = "2006-01-02 15:04 MST"
		out.row(fmt.Sprintf("With ees.time_zone %q, ours run from %s to %s. Compare that with a payment whose time you know.",
			view.EventZone, view.First.Format(layout), view.Last.Format(layout)))
	}
	out.row(fmt.Sprintf("%s: %d ours, of which %d understood. Nothing was stored.", plural(view.Events, "event"), view.Ours, view.Usable))
	return out.Flush()
}
