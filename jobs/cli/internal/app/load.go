package app

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"payrecon/recon"
)

// UsageError is a mistake in the command line or the settings.
type UsageError struct{ error }

// Usagef makes a [UsageError].
func Usagef(format string, args ...any) error { return UsageError{fmt.Errorf(format, args...)} }

// Load reads a settings file. Relative paths in it start at its folder.
func Load(path string) (Settings, error) {
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return Settings{}, Usagef("%s does not exist: write it with `payrecon init`, or name another with --config", path)
	}
	if err != nil {
		return Settings{}, UsageError{err}
	}
	s, err := Parse(text)
	if err != nil {
		return s, Usagef("%s: %w", path, err)
	}
	for _, place := range []*string{&s.Report.Dir, &s.PayCenter.MarkDir, &s.Ledger.Inbox, &s.Statement.Inbox, &s.Balances.Inbox,
		&s.Serve.TLSCert, &s.Serve.TLSKey, &s.EES.TLSCert, &s.EES.TLSKey} {
		if *place != "" && !filepath.IsAbs(*place) {
			*place = filepath.Join(filepath.Dir(path), *place)
		}
	}
	return s, nil
}

// Parse reads and checks settings.
func Parse(text []byte) (Settings, error) {
	s := defaults()
	decoded := transform.NewReader(bytes.NewReader(text), unicode.BOMOverride(transform.Nop))
	if err := toml.NewDecoder(decoded).DisallowUnknownFields().Decode(&s); err != nil {
		return s, explainTOML(err)
	}
	err := s.check()
	return s, err
}

// explainTOML names the line and the key. It quotes no line, which might hold a misplaced secret.
func explainTOML(err error) error {
	if strict, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		line, _ := strict.Errors[0].Position()
		key, hint := strings.Join(strict.Errors[0].Key(), "."), "`payrecon init --config -` shows them all"
		if strings.Contains(key, "secret") || strings.Contains(key, "password") {
			hint = "secrets come from the environment, such as " + payCenterSecret + " and " + eesPassword
		}
		return fmt.Errorf("line %d: %s is not a setting: %s", line, key, hint)
	}
	if wrong, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := wrong.Position()
		problem := strings.TrimPrefix(wrong.Error(), "toml: ")
		if before, _, isType := strings.Cut(problem, " into "); isType && strings.HasPrefix(before, "cannot decode TOML ") {
			problem = "a TOML " + strings.TrimPrefix(before, "cannot decode TOML ") + " does not fit here: text needs quotes, and numbers, true and false take none"
		}
		if strings.HasSuffix(problem, "at start of value") || strings.HasSuffix(problem, "leading zeroes") {
			problem = `the value cannot be read: write text in "straight quotes", a date as 2026-05-22, true or false in lower case, and only plain spaces`
		}
		if strings.Contains(problem, " already ") {
			problem += ": write each table and key once, with the key under its table's heading"
		}
		if key := strings.Join(wrong.Key(), "."); key != "" {
			problem = key + ": " + problem
		}
		return fmt.Errorf("line %d: %s", line, problem)
	}
	return err
}

// badValue is the kind of error to which the decoder adds a line number, quoted value or not.
func badValue(text []byte, problem string) error {
	return unstable.NewParserError(text, "%q %s", text, problem)
}

// amount is a struct so that a bare 5000 is read as dollars: the decoder would store it as cents.
type amount struct{ recon.Cents }

func (a *amount) UnmarshalText(text []byte) (err error) {
	if a.Cents, err = recon.ParseCents(string(text)); err != nil {
		return badValue(text, err.Error())
	}
	return nil
}

// dateOf is zero for a date that is not set.
func dateOf(date toml.LocalDate) recon.Date {
	if date == (toml.LocalDate{}) {
		return 0
	}
	return recon.DateOf(date.AsTime(time.UTC))
}

func datesOf(dates []toml.LocalDate) (days []recon.Date) {
	for _, date := range dates {
		days = append(days, dateOf(date))
	}
	return days
}

// duration is a struct so that a bare number, which has no unit, is refused.
type duration struct{ time.Duration }

func (d *duration) UnmarshalText(text []byte) (err error) {
	if d.Duration, err = time.ParseDuration(string(text)); err != nil {
		return badValue(text, `is not a length of time: use a form such as "30s", "15m" or "72h"`)
	}
	return nil
}

func (d duration) String() string {
	text := d.Duration.String()
	if d.Duration != 0 && d.Duration%time.Minute == 0 {
		text = strings.TrimSuffix(text, "0s")
	}
	if d.Duration != 0 && d.Duration%time.Hour == 0 {
		text = strings.TrimSuffix(text, "0m")
	}
	return text
}

// timeOfDay is a time on the clock, from 00:00 to 24:00.
type timeOfDay struct{ sinceMidnight time.Duration }

func (t *timeOfDay) UnmarshalText(text []byte) error {
	if string(text) == "24:00" {
		t.sinceMidnight = 24 * time.Hour
		return nil
	}
	clock, err := time.Parse("15:04", string(text))
	if err != nil {
		return badValue(text, `is not a time of day: use a form such as "19:01"`)
	}
	t.sinceMidnight = time.Duration(clock.Hour())*time.Hour + time.Duration(clock.Minute())*time.Minute
	return nil
}

func (t timeOfDay) String() string {
	return fmt.Sprintf("%02d:%02d", t.sinceMidnight/time.Hour, t.sinceMidnight%time.Hour/time.Minute)
}

// cutoff is a time at which a day ends. It is zero when unset, so midnight is written as 24:00.
type cutoff struct{ timeOfDay }

func (c *cutoff) UnmarshalText(text []byte) error {
	if err := c.timeOfDay.UnmarshalText(text); err != nil || c.sinceMidnight > 0 {
		return err
	}
	return badValue(text, `would end the day as it begins: write midnight as "24:00"`)
}

func (c cutoff) String() string {
	if c.sinceMidnight == 0 {
		return ""
	}
	return c.timeOfDay.String()
}
