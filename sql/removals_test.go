package sql_test

import (
	"testing"

	"payrecon/recon"
	"payrecon/recon/report"
	"payrecon/sql/reports"
)

// under opens the bank with some settings, and gives a way to report that records them.
func (b *bank) under(otherChannels, start, lag string) (*bank, func(recon.Range) listed) {
	settings := []recon.Setting{{Name: "match.other_channels", Value: otherChannels}, {Name: "match.start_date", Value: start}, {Name: "match.posting_lag_days", Value: lag}}
	b = b.with(func(r *recon.Rules) { *r = must(r.With(settings...)) })
	return b, func(days recon.Range) listed {
		draft := must(b.Reports.DraftReport(b.t.Context(), reports.Request{Days: days, Settings: settings}, weekLater))
		defer draft.Close()
		return b.issue(draft)
	}
}

func removedBy(rep listed) map[recon.TrackID]string {
	settings := map[recon.TrackID]string{}
	for _, line := range rep.Listed[report.SectionRemoved] {
		settings[line.TrackID] = line.RemovedBy
	}
	return settings
}

func TestAnExceptionThatASettingRemovesIsListedUnderItAndIsNotCleared(t *testing.T) {
	t.Parallel()
	b, report := newBank(t).under("false", "", "1")
	b.unposted(1, 2)
	b.hear(accepted(3), accepted(4, "EventTimeDt=2026-06-03T16:00:00"))
	b.post(debit(3), debitOn(tuesday+1, 4))
	days := recon.Range{From: tuesday, To: tuesday + 1}
	equal(t, "open at first", report(days).Summary.OpenExceptions, 4)

	b, report = b.under("true", "2026-06-03", "2")
	b.post(debit(1))
	want := map[recon.TrackID]string{"trk-2": "match.start_date", "trk-3": "match.other_channels, match.start_date", "trk-4": "match.other_channels"}
	equal(t, "the next report, of any days", removedBy(report(only(tuesday-1))), want)
	equal(t, "but not the one after it", removedBy(report(only(tuesday-2))), nil)

	rerun := report(days)
	equal(t, "a rerun", removedBy(rerun), want)
	equal(t, "its changes", rerun.Revises.Counts(), "0 new, 1 cleared, 0 changed, 3 removed by a setting")
	equal(t, "its totals", rerun.Removed[0], recon.Removal{Setting: "match.other_channels", Total: recon.Total{Count: 1, Amount: 100_00}})
	b.post(debitOn(week.To, 9))
	equal(t, "a rerun of that", removedBy(report(days)), want)

	history := b.inspect("PAY-2")
	equal(t, "statuses", []recon.ExceptionStatus{b.inspect("PAY-1").Record.Status, history.Record.Status}, []recon.ExceptionStatus{recon.StatusCleared, recon.StatusRemoved})
	equal(t, "history", history.History[1], recon.Moment{At: weekLater, Kind: "removed", Text: "by a change of match.start_date",
		Told: recon.Told{Title: "Removed by a setting", Text: "By a change of match.start_date"}})

	b, report = b.under("false", "", "1")
	equal(t, "with the settings put back", report(days).Revises.Counts(), "3 new, 0 cleared, 0 changed")
	equal(t, "its record", b.inspect("PAY-2").Record.RemovedBy, "")
}

func TestTheNextNightDoesNotCountARemovedExceptionAsCleared(t *testing.T) {
	t.Parallel()
	b, report := newBank(t).under("false", "", "1")
	b.unposted(1, 2)
	report(only(tuesday))
	b, report = b.under("false", "2026-06-03", "1")
	b.post(debit(1))
	report(only(tuesday - 1))
	s := report(only(tuesday + 1)).Summary
	equal(t, "cleared and removed", []int{s.Cleared, s.Removed}, []int{1, 1})
	equal(t, "the night after", report(only(tuesday+2)).Summary.Removed, 0)
}
