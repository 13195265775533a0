package app

import (
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"payrecon/recon"
)

// minimal uses a dotted key, so that a test can go on with dotted keys of any table.
const minimal = "institution.routing_number = \"123456780\"\n"

func parse(t *testing.T, text string) Settings {
	t.Helper()
	s, err := Parse([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func diff(want, got Settings) string {
	want.zone, got.zone = nil, nil
	return cmp.Diff(want, got, cmp.Exporter(func(reflect.Type) bool { return true }))
}

func TestMistakesAreNamed(t *testing.T) {
	const hub = "paycenter.client_id = 'c'\npaycenter.url = "
	const core = "ledger.jxchange.url = 'https://a.invalid'\nledger.jxchange.username = 'u'\n"
	const unreadable = `line 2: the value cannot be read: write text in "straight quotes"`
	for text, want := range map[string]string{
		`institution.environment = "a b"`:               `institution.environment is "a b": use PayCenter's name`,
		`institution.time_zone = "Eastern"`:             `institution.time_zone is "Eastern": use a name such as`,
		`institution.time_zone = "Local"`:               `institution.time_zone is "Local"`,
		`institution.time_zone = ""`:                    `institution.time_zone is ""`,
		`paycenter.api = "v2"`:                          `paycenter.api is "v2": use "pipa" or "legacy"`,
		`paycenter.send = true`:                         `paycenter.send is true, but paycenter.url is not set`,
		`paycenter.url = "https://a.invalid"`:           `paycenter.client_id is not set`,
		hub + `"a.invalid"`:                             `paycenter.url is not a URL`,
		hub + `"http://a.invalid"`:                      `paycenter.url uses plain http`,
		hub + `"http://localhost.invalid"`:              `paycenter.url uses plain http`,
		hub + `"https://u:s3cret@a.invalid"`:            `paycenter.url holds a user name or password`,
		`paycenter.concurrency = 0`:                     `paycenter.concurrency is 0: use 1 to 256`,
		`paycenter.concurrency = 257`:                   `paycenter.concurrency is 257: use 1 to 256`,
		`paycenter.timeout = "0s"`:                      `paycenter.timeout is 0s: use 1ms to 10m`,
		`paycenter.not_found_after = "-1m"`:             `paycenter.not_found_after is -1m: use 0s to 168h`,
		`paycenter.retry_wait = "90m"`:                  `paycenter.retry_wait is 1h30m: use 1ms to 1h`,
		`paycenter.max_queue_age = "720h"`:              `paycenter.max_queue_age is 720h: use 1s to 696h`,
		`paycenter.max_amount = -1`:                     `paycenter.max_amount is -1.00: use an amount, or 0`,
		`paycenter.daily_limit = "-0.01"`:               `paycenter.daily_limit is -0.01: use an amount, or 0`,
		`paycenter.rate = nan`:                          `paycenter.rate is NaN: use 0.1 to`,
		`ees.url = "https://a.invalid"`:                 "ees.subscription_id is not set: ees.url needs it\nees.username is not set",
		`ees.url = "http://a.invalid"`:                  `ees.url uses plain http`,
		`ees.time_zone = "Central"`:                     `ees.time_zone is "Central"`,
		`ees.search_header = "a><b"`:                    `ees.search_header is "a><b"`,
		`ees.audit_user = "a\nb"`:                       `ees.audit_user is "a\nb"`,
		`paycenter.max_notes = 1001`:                    `paycenter.max_notes is 1001: use 1 to 1000`,
		`ees.prod_env = ""`:                             `ees.prod_env is empty`,
		`ees.page_size = 4001`:                          `ees.page_size is 4001: use 1 to 4000`,
		`ees.timeout = "11m"`:                           `ees.timeout is 11m: use 1ms to 10m`,
		`ees.inbound_codes.Hold = "pending"`:            `ees.inbound_codes has the code "Hold": write PmtHubActType/PmtHubActStat`,
		`ees.inbound_codes."A/B" = "failed"`:            `ees.inbound_codes maps "A/B" to "failed": use "accepted", "pending"`,
		`ees.missing_id = "drop"`:                       `ees.missing_id is "drop": use "hold" or "content"`,
		`transfers.encoding = "ebcdic"`:                 `transfers.encoding is "ebcdic"`,
		`transfers.columns = { Ref = "amount"}`:         `transfers.columns has the unknown column "Ref"`,
		`ledger.max_fee = 0`:                            `ledger.max_fee is 0.00: use an amount above zero`,
		`ledger.fee_codes = [""]`:                       `ledger.fee_codes has a code that is empty`,
		`ledger.date_order = "ymd"`:                     `ledger.date_order is "ymd": use "mdy" or "dmy"`,
		`ledger.decimal_mark = ";"`:                     `ledger.decimal_mark is ";"`,
		`statement.rails = ["ACH"]`:                     `a rail in statement.rails is "ACH"`,
		`statement.values = { D = "gone" }`:             `statement.values gives "gone"`,
		`statement.item_columns = { funding = "In" }`:   `statement.item_columns has the unknown column "funding"`,
		`balances.funds_side = "left"`:                  `balances.funds_side is "left"`,
		`liquidity.floor = { rtp = "1.00" }`:            `a rail in liquidity.floor is "rtp"`,
		"ledger.inbox = 'in'\nbalances.inbox = './in/'": `balances.inbox is also ledger.inbox`,
		`ledger.inbox = "~/inbox"`:                      `ledger.inbox starts with ~`,
		`ledger.quiet_time = "25h"`:                     `ledger.quiet_time is 25h: use 0s to 24h`,
		`match.outcome_grace = "169h"`:                  `match.outcome_grace is 169h: use 0s to 168h`,
		`match.event_grace = "721h"`:                    `match.event_grace is 721h: use 0s to 720h`,
		`match.posting_lag_days = -1`:                   `match.posting_lag_days is -1: use 0 to 20`,
		`match.start_date = 0226-05-01`:                 `match.start_date: "0226-05-01" is not a date`,
		`match.events_since = 1970-01-01`:               `match.events_since: "1970-01-01" is not a date`,
		`match.holidays = [3026-12-24]`:                 `match.holidays: "3026-12-24" is not a date`,
		`network.max_amount = 0`:                        `network.max_amount is 0.00: use an amount above zero`,
		`network.fednow_cutoff = "00:00"`:               `write midnight as "24:00"`,
		`run.stage_timeout = "0s"`:                      `run.stage_timeout is 0s: use 1ms to 24h`,
		`report.dir = ""`:                               `report.dir is empty`,
		`report.dir = "~/reports"`:                      `report.dir starts with ~`,

		`paycenter.legacy.url = "https://a.invalid"`:             "paycenter.legacy.client_id is not set: paycenter.legacy.url needs it\n[paycenter.legacy] is for a bank that has moved",
		`paycenter.fields = { nonsense = "x" }`:                  `paycenter.fields`,
		`paycenter.legacy.fields = { nonsense = "x" }`:           `paycenter.legacy.fields`,
		`ees.soap_action = '"quoted"'`:                           `ees.soap_action holds a quote`,
		`ledger.side = "both"`:                                   `ledger.side is "both": use "customer" or "settlement"`,
		`ledger.jxchange.core = "symitar"`:                       "send the core's exports to ledger.inbox",
		`ledger.jxchange.core = "Core Director"`:                 `use "silverlake" or "cif2020" or "core-director"`,
		`ledger.jxchange.audit_user = " "`:                       "audit_user is blank",
		`ledger.jxchange.gl_products = [""]`:                     "has a blank entry",
		`ledger.jxchange.gl_cost_centers = ["1"]`:                "gl_account is not set",
		`ledger.jxchange.accounts = ["1"]`:                       `ledger.jxchange.url is not set`,
		core + `ledger.side = "customer"`:                        `ledger.transaction_codes is not set`,
		core + `ledger.side = "settlement"`:                      `name the clearing account`,
		core + `ledger.jxchange.gl_account = "1"`:                `set ledger.side = "settlement"`,
		core + `ledger.jxchange.token_url = "https://a.invalid"`: "one way to sign in",
		`notify.url = "http://a.invalid"`:                        `notify.url uses plain http`,
		`notify.email.host = "a.invalid"`:                        `notify.email.to has 0 addresses`,

		`paycenter.sned = true`:          "line 2: paycenter.sned is not a setting: `payrecon init --config -` shows them all",
		`ees.password = "s3cret"`:        `line 2: ees.password is not a setting: secrets come from the environment`,
		`paycenter.send = "true"`:        `line 2: paycenter.send: a TOML string does not fit here`,
		`paycenter.timeout = "3d"`:       `line 2: paycenter.timeout: "3d" is not a length of time`,
		`paycenter.timeout = 30`:         `line 2: paycenter.timeout: "30" is not a length of time`,
		`paycenter.max_amount = 1.005`:   `line 2: paycenter.max_amount: "1.005" has a fraction of a cent`,
		`paycenter.max_amount = "5,000"`: `line 2: paycenter.max_amount: "5,000" is not an amount`,
		`network.rtp_cutoff = "7pm"`:     `line 2: network.rtp_cutoff: "7pm" is not a time of day`,
		`match.start_date = 20260501`:    `line 2: match.start_date: dates are expected to have the format YYYY-MM-DD`,
		`match.start_date = 05/01/2026`:  unreadable,
		`ees.inst_id = 011000015`:        unreadable,
		`ledger.inbox = “inbox”`:         unreadable,
		`paycenter.send = True`:          unreadable,
		"[ledger]\n[ledger]":             `line 3: ledger: table ledger already exists: write each table and key once`,
	} {
		_, err := Parse([]byte(minimal + text))
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "s3cret") {
			t.Errorf("%s\n got: %v\nwant: %s", text, err, want)
		}
	}
}

func TestTheRulesAreThoseOfTheSettings(t *testing.T) {
	got := parse(t, `
institution = { routing_number = "011000015", environment = "production", time_zone = "America/Chicago" }
paycenter = { api = "legacy", not_found_after = "20m" }
ees = { prod_env = "uat", missing_id = "content" }
ledger.transaction_codes = ["183"]
network = { max_amount = 500, rtp_cutoff = "23:00", fednow_cutoff = "19:00" }
[match]
outcome_grace = "2h"
event_grace = "3h"
posting_lag_days = 4
other_channels = true
accept_unique_pairs = true
start_date = 2026-05-01
events_since = 2026-05-02
holidays = [2026-05-03]`).Rules()
	may := recon.DateOf(time.Date(2026, time.May, 1, 0, 0, 0, 0, time.UTC))
	if got.Zone.String() != "America/Chicago" || got.Cutoffs.Zone.String() != "America/New_York" {
		t.Errorf("dates are in %s, and cutoffs in %s", got.Zone, got.Cutoffs.Zone)
	}
	got.Zone, got.Cutoffs.Zone, got.Reading.EventZone = nil, nil, nil
	want := recon.Rules{
		Institution: recon.Institution{RoutingNumber: "011000015", Environment: "production"}, MaxAmount: 500_00, LookAlikeWindow: 72 * time.Hour,
		MaxLengths: recon.MaxLengths{CreditorName: 140, CreditorAccount: 34, Notes: 1000},
		Reading: recon.ReadingRules{
			InstID: "011000015", ProdEnv: "UAT", KeyByContent: true, API: recon.Legacy, NotFoundAfter: 20 * time.Minute, AcceptUniquePairs: true,
		},
		Match: recon.MatchRules{
			OutcomeGrace: 2 * time.Hour, EventGrace: 3 * time.Hour, PostingLagDays: 4, OtherChannels: true, StartDate: may, EventsSince: may + 1,
			Calendar: recon.Calendar{Holidays: []recon.Date{may + 2}}, TransactionCodes: []string{"183"}, MaxFee: 500_00,
		},
		Cutoffs: recon.Cutoffs{RTP: 23 * time.Hour, FedNow: 19 * time.Hour},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v\nwant %+v", got, want)
	}
	if id := parse(t, minimal+`ees.inst_id = "7"`).Rules().Reading.InstID; id != "7" {
		t.Errorf("ees.inst_id gives %q", id)
	}
}

func TestPlainHTTPIsAllowedToLoopback(t *testing.T) {
	for _, host := range []string{"localhost:8080", "127.0.0.1", "[::1]:8080"} {
		parse(t, minimal+"paycenter.client_id = 'c'\npaycenter.url = 'http://"+host+"'")
	}
}

func TestAmountsAreDollarsHoweverWritten(t *testing.T) {
	for _, text := range []string{`5000`, `5000.0`, `5000.00`, `"5000"`, `"5000.00"`} {
		s := parse(t, minimal+"paycenter.max_amount = "+text+"\npaycenter.daily_limit = "+text+"\nnetwork.max_amount = "+text)
		limits := s.Config().PayCenter.Limits
		if got := [...]recon.Cents{limits.MaxAmount, limits.DailyLimit, s.Rules().MaxAmount}; got != [...]recon.Cents{5000_00, 5000_00, 5000_00} {
			t.Errorf("%s is read as %v", text, got)
		}
	}
}

func TestDatesMayBeQuotedOrNot(t *testing.T) {
	for _, text := range []string{`2026-05-01`, `"2026-05-01"`} {
		match := parse(t, minimal+"[match]\nstart_date = "+text+"\nevents_since = "+text+"\nholidays = ["+text+"]").Rules().Match
		for _, date := range []recon.Date{match.StartDate, match.EventsSince, match.Calendar.Holidays[0]} {
			if date.String() != "2026-05-01" {
				t.Errorf("%s is read as %s", text, date)
			}
		}
	}
	if match := parse(t, minimal).Rules().Match; match.StartDate != 0 || match.EventsSince != 0 {
		t.Errorf("unset dates are %s and %s", match.StartDate, match.EventsSince)
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const text = "[institution]\nrouting_number = \"123456780\"\n\n[report] # für Finance\ndir = \"Berichte/März\"\n"
	windows := strings.ReplaceAll(text, "\n", "\r\n")
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(windows)
	if err != nil {
		t.Fatal(err)
	}
	for name, saved := range map[string]string{
		"CRLF": windows, "byte-order mark": "\uFEFF" + text, "UTF-16": utf16, "no last line end": strings.TrimSpace(text),
		"indented": strings.ReplaceAll(text, "\n", " \n\t"), "single quotes": strings.ReplaceAll(text, `"`, `'`),
	} {
		if difference := diff(parse(t, text), parse(t, saved)); difference != "" {
			t.Errorf("%s:\n%s", name, difference)
		}
	}
}

func TestLoadStartsRelativePathsAtTheFile(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "bank.toml")
	if err := os.WriteFile(path, []byte(minimal+`ledger.inbox = "/srv/inbox"`), 0o600); err != nil {
		t.Fatal(err)
	}
	if s, err := Load(path); err != nil || s.Report.Dir != filepath.Join(dir, "reports") || s.Ledger.Inbox != "/srv/inbox" {
		t.Errorf("report.dir is %s and ledger.inbox %s, with error %v", s.Report.Dir, s.Ledger.Inbox, err)
	}
	if _, err := Load(dir); !errors.As(err, new(UsageError)) {
		t.Errorf("a folder gives %v, want a usage error", err)
	}
}
