package app

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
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
	for _, place := range []*string{&s.Report.Dir, &s.PayCenter.MarkDir, &s.Ledger.Inbox, &s.Serve.TLSCert, &s.Serve.TLSKey, &s.EES.TLSCert, &s.EES.TLSKey} {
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
