package recon_test

import (
	"testing"
	"time"

	"payrecon/recon"
)

func TestFederalReserveHolidays(t *testing.T) {
	for year, want := range map[string]string{
		// July 4 is a Saturday, and the Friday before stays open.
		"2026": "01-01 01-19 02-16 05-25 06-19 09-07 10-12 11-11 11-26 12-25 ",
		// July 4 is a Sunday. Juneteenth, Christmas and the next New Year's Day are Saturdays.
		"2027": "01-01 01-18 02-15 05-31 07-05 09-06 10-11 11-11 11-25 ",
	} {
		closed := ""
		for day := range (recon.Range{on(year + "-01-01"), on(year + "-12-31")}).Days() {
			weekday := day.Start(time.UTC).Weekday()
			if weekday != time.Saturday && weekday != time.Sunday && !(recon.Calendar{}).IsBusinessDay(day) {
				closed += day.Start(time.UTC).Format("01-02 ")
			}
		}
		equal(t, "weekdays closed in "+year, closed, want)
	}
}

func TestDueDates(t *testing.T) {
	calendar := recon.Calendar{Holidays: []recon.Date{on("2026-08-04")}}
	for _, c := range []struct {
		name, day string
		lag       int
		want      string
	}{
		{"same day", "2026-06-02", 0, "2026-06-02"},
		{"next day", "2026-06-02", 1, "2026-06-03"},
		{"Friday", "2026-06-05", 1, "2026-06-08"},
		{"Saturday", "2026-06-06", 0, "2026-06-08"},
		{"Saturday before Memorial Day", "2026-05-23", 1, "2026-05-27"},
		{"Friday before a Saturday holiday", "2026-07-02", 1, "2026-07-03"},
		{"the bank's own holiday", "2026-08-03", 1, "2026-08-05"},
	} {
		equal(t, c.name, calendar.Due(on(c.day), c.lag).String(), c.want)
	}
}

func TestNextReportStart(t *testing.T) {
	for _, c := range []struct{ name, from, to, want string }{
		{"after a weekday", "2026-06-02", "2026-06-02", "2026-06-03"},
		{"a weekend comes again", "2026-06-05", "2026-06-07", "2026-06-06"},
		{"so does a holiday", "2026-05-22", "2026-05-25", "2026-05-23"},
		{"a report with no business day", "2026-06-07", "2026-06-07", "2026-06-07"},
		{"until Monday is in", "2026-06-06", "2026-06-08", "2026-06-09"},
	} {
		equal(t, c.name, recon.Calendar{}.NextReportStart(recon.Range{on(c.from), on(c.to)}).String(), c.want)
	}
}

func TestParseDateRefuses(t *testing.T) {
	for _, text := range []string{"", "2026-02-30", "2026-6-2", "06/02/2026", "1999-12-31", "2100-01-01"} {
		if day, err := recon.ParseDate(text); err == nil {
			t.Errorf("ParseDate(%q) = %s, want an error", text, day)
		}
	}
}
