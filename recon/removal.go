package recon

import (
	"slices"
	"strings"
)

// Removal is the open exceptions that one change of settings ended.
type Removal struct {
	// Setting names it, or several with commas between.
	Setting string `json:"setting"`
	Total
}

// SettingsChange is how the rules differ from those of the last report.
type SettingsChange struct {
	before  Rules
	changes []settingChange
}

// settingChange has the rules with only this setting changed, and with all but this one.
type settingChange struct {
	name         string
	only, allBut Rules
}

// ChangeSince compares the rules with the settings that a report recorded.
func (r Rules) ChangeSince(recorded []Setting) (c SettingsChange, err error) {
	recorded = withUnrecorded(recorded)
	if c.before, err = r.With(recorded...); err != nil {
		return c, err
	}
	for i, s := range recorded {
		// Each has just been read without an error.
		if allBut, _ := r.With(s); allBut.MatchVersion() != r.MatchVersion() {
			only, _ := r.With(slices.Concat(recorded[:i], recorded[i+1:])...)
			c.changes = append(c.changes, settingChange{s.Name, only, allBut})
		}
	}
	return c, nil
}

// None reports that no setting has changed.
func (c SettingsChange) None() bool { return len(c.changes) == 0 }

// Removed picks, from exceptions that have ended, those that the same facts would have left open
// under the settings before. It names for each the settings that make the difference.
// itemsUnder groups those facts under some rules.
func (c SettingsChange) Removed(j Judge, ended []ExceptionID, itemsUnder func(Rules) []*Item) map[ExceptionID]string {
	openUnder := func(rules Rules) map[ExceptionID]bool {
		j.Rules = rules
		open := map[ExceptionID]bool{}
		for _, it := range itemsUnder(rules) {
			open[rules.Institution.ExceptionID(it.Key)] = j.Verdict(it).State == Exception
		}
		return open
	}
	names := map[ExceptionID][]string{}
	var all []string
	for _, change := range c.changes {
		all = append(all, change.name)
		if len(c.changes) == 1 {
			break
		}
		only, allBut := openUnder(change.only), openUnder(change.allBut)
		for _, id := range ended {
			if !only[id] || allBut[id] {
				names[id] = append(names[id], change.name)
			}
		}
	}
	removed, before := map[ExceptionID]string{}, openUnder(c.before)
	for _, id := range ended {
		switch {
		case !before[id]:
		case len(names[id]) > 0:
			removed[id] = strings.Join(names[id], ", ")
		default:
			removed[id] = strings.Join(all, ", ")
		}
	}
	return removed
}
