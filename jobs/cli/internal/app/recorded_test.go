package app

import "testing"

// A report tells what a setting removed by judging again under the settings that the last one recorded.
func TestTheSettingsThatAReportRecordsGiveBackItsRules(t *testing.T) {
	usual, unusual := parse(t, minimal), parse(t, minimal+`institution.time_zone = "America/Denver"
[paycenter]
api = "legacy"
not_found_after = "90m"
[ees]
inst_id = "another"
prod_env = "(none)"
time_zone = "America/Chicago"
missing_id = "content"
inbound_codes = { "CrPmt/On Hold" = "pending", "CrPmt/Note" = "ignored" }
[ledger]
transaction_codes = ["RTP"]
side = "settlement"
cutoff = "18:30"
[match]
outcome_grace = "90s"
event_grace = "3h"
posting_lag_days = 4
other_channels = true
start_date = 2026-05-01
events_since = 2026-05-02
holidays = [2026-12-24, 2026-12-31]
accept_unique_pairs = true
summary = [{ codes = ["9 1", "]"], rail = "RTP" }, { codes = ["92"], rail = "FedNow", direction = "inbound" }]
[network]
rtp_cutoff = "17:05"
fednow_cutoff = "24:00"
`)
	for _, c := range [][2]Settings{{usual, unusual}, {unusual, usual}} {
		got, err := c[0].Rules().With(c[1].Config().Reporting.Settings...)
		if want := c[1].Rules(); err != nil || got.MatchVersion() != want.MatchVersion() {
			t.Errorf("got %+v (%v), want %+v", got, err, want)
		}
	}
}
