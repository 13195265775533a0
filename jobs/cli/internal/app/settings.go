// Package app reads the settings and wires payrecon's parts together.
package app

import (
	"bytes"
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
	_ "time/tzdata" // a container may have no zone files

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"payrecon/jobs/internal/sheet"
	"payrecon/recon"
	"payrecon/sql/store"
)

// Template is the commented settings file that init writes.
//
//go:embed template.toml
var Template string

// Settings describe one institution in one environment.
type Settings struct {
	Institution struct {
		RoutingNumber recon.RoutingNumber `toml:"routing_number"`
		Environment   string              `toml:"environment"`
		TimeZone      string              `toml:"time_zone"`
	} `toml:"institution"`

	PayCenter struct {
		API           recon.API         `toml:"api"`
		URL           string            `toml:"url"`
		ClientID      string            `toml:"client_id"`
		Send          bool              `toml:"send"`
		Concurrency   int               `toml:"concurrency"`
		Timeout       duration          `toml:"timeout"`
		NotFoundAfter duration          `toml:"not_found_after"`
		RetryWait     duration          `toml:"retry_wait"`
		MaxQueueAge   duration          `toml:"max_queue_age"`
		MaxAmount     amount            `toml:"max_amount"`
		DailyLimit    amount            `toml:"daily_limit"`
		Rate          float64           `toml:"rate"`
		Fields        map[string]string `toml:"fields"`
		Legacy        struct {
			URL      string            `toml:"url"`
			ClientID string            `toml:"client_id"`
			Fields   map[string]string `toml:"fields"`
		} `toml:"legacy"`
	} `toml:"paycenter"`

	EES struct {
		endpoint
		URL            string   `toml:"url"`
		SubscriptionID string   `toml:"subscription_id"`
		InstID         string   `toml:"inst_id"`
		ProdEnv        string   `toml:"prod_env"`
		Username       string   `toml:"username"`
		PageSize       int      `toml:"page_size"`
		Timeout        duration `toml:"timeout"`
		MissingID      string   `toml:"missing_id"`
		SOAPAction     string   `toml:"soap_action"`
	} `toml:"ees"`

	Transfers fileSettings `toml:"transfers"`
	Statement fileSettings `toml:"statement"`

	Ledger struct {
		fileSettings
		Side             store.LedgerSide `toml:"side"`
		Inbox            string           `toml:"inbox"`
		QuietTime        duration         `toml:"quiet_time"`
		TransactionCodes []string         `toml:"transaction_codes"`
		ClosedAt         timeOfDay        `toml:"closed_at"`
		JXchange         coreSettings     `toml:"jxchange"`
	} `toml:"ledger"`

	Match struct {
		OutcomeGrace      duration         `toml:"outcome_grace"`
		EventGrace        duration         `toml:"event_grace"`
		PostingLagDays    int              `toml:"posting_lag_days"`
		OtherChannels     bool             `toml:"other_channels"`
		StartDate         toml.LocalDate   `toml:"start_date"`
		EventsSince       toml.LocalDate   `toml:"events_since"`
		Holidays          []toml.LocalDate `toml:"holidays"`
		AcceptUniquePairs bool             `toml:"accept_unique_pairs"`
	} `toml:"match"`

	Network struct {
		MaxAmount    amount    `toml:"max_amount"`
		RTPCutoff    timeOfDay `toml:"rtp_cutoff"`
		FedNowCutoff timeOfDay `toml:"fednow_cutoff"`
	} `toml:"network"`

	Report struct {
		Dir                string `toml:"dir"`
		FullAccountNumbers bool   `toml:"full_account_numbers"`
	} `toml:"report"`

	Notify notifySettings `toml:"notify"`

	Run struct {
		StageTimeout duration `toml:"stage_timeout"`
	} `toml:"run"`

	Serve    serveSettings   `toml:"serve"`
	Schedule []entrySettings `toml:"schedule"`

	zone *time.Location
}

// fileSettings say how one kind of file is read.
type fileSettings struct {
	Columns     map[string]string `toml:"columns"`
	Encoding    string            `toml:"encoding"`
	DateOrder   sheet.DateOrder   `toml:"date_order"`
	DecimalMark string            `toml:"decimal_mark"`
}

func defaults() Settings {
	var s Settings
	s.Institution.Environment, s.Institution.TimeZone = "sandbox", easternZone
	s.PayCenter.API, s.PayCenter.Concurrency = recon.PIPA, 16
	s.PayCenter.Timeout, s.PayCenter.RetryWait = duration{30 * time.Second}, duration{500 * time.Millisecond}
	s.PayCenter.NotFoundAfter, s.PayCenter.MaxQueueAge = duration{15 * time.Minute}, duration{72 * time.Hour}
	s.EES.ProdEnv, s.EES.PageSize, s.EES.Timeout, s.EES.MissingID = "PROD", 500, duration{time.Minute}, "hold"
	s.Ledger.Side, s.Ledger.QuietTime = store.CustomerSide, duration{2 * time.Second}
	s.Match.OutcomeGrace, s.Match.EventGrace, s.Match.PostingLagDays = duration{time.Hour}, duration{24 * time.Hour}, 1
	s.Network.MaxAmount = amount{10_000_000_00}
	s.Network.RTPCutoff, s.Network.FedNowCutoff = timeOfDay{24 * time.Hour}, timeOfDay{19*time.Hour + time.Minute}
	s.Ledger.ClosedAt = timeOfDay{5 * time.Hour}
	s.Ledger.JXchange.PageSize, s.Ledger.JXchange.Timeout = 1000, duration{time.Minute}
	s.Report.Dir = "reports"
	s.Run.StageTimeout, s.Serve = duration{time.Hour}, defaultServe()
	s.Notify.Timeout, s.Notify.GiveUpAfter, s.Notify.Email.Port = duration{15 * time.Second}, duration{72 * time.Hour}, 587
	return s
}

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
	for _, place := range []*string{&s.Report.Dir, &s.Ledger.Inbox, &s.Serve.TLSCert, &s.Serve.TLSKey, &s.EES.TLSCert, &s.EES.TLSKey} {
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
