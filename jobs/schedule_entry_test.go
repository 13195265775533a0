package jobs

import (
	"strings"
	"testing"
	"time"

	"payrecon/jobs/internal/job"
	"payrecon/sql/ops"
)

func TestSlotsAcrossDaylightSavingChanges(t *testing.T) {
	t.Parallel()
	spring, autumn := time.Date(2027, 3, 14, 0, 10, 0, 0, newYork), time.Date(2026, 11, 1, 0, 10, 0, 0, newYork)
	for _, c := range []struct {
		cron  string
		stage job.Stage
		from  time.Time
		want  []string
	}{
		{"30 2 * * *", job.Report, spring, []string{"03:00 EDT"}},
		{"30 1 * * *", job.Report, autumn, []string{"01:30 EDT"}},
		{"30 2 * * *", job.Report, autumn, []string{"02:30 EST"}},
		{"30 2 * * *", job.Dispatch, spring, []string{"03:00 EDT"}},
		{"0 9 * * *", job.Dispatch, autumn, nil},
		{"0 9 * * *", job.Dispatch, spring, nil},
		{"@hourly", job.Poll, autumn, []string{"01:00 EDT", "01:00 EST", "02:00 EST", "03:00 EST"}},
		{"*/30 0-1 * * *", job.Poll, autumn, []string{"00:30 EDT", "01:00 EDT", "01:30 EDT", "01:00 EST", "01:30 EST"}},
		{"*/30 1-3 * * *", job.Poll, spring, []string{"01:00 EST", "01:30 EST", "03:00 EDT", "03:30 EDT"}},
		{"@every 3h", job.Poll, autumn, []string{"03:00 EST"}},
	} {
		entry := must(NewEntry(c.cron, []job.Stage{c.stage}))
		claimed := ops.Slot{WallClock: entry.latest(c.from), ClaimedAt: c.from}
		var got []string
		for now := c.from; now.Sub(c.from) < 4*time.Hour; now = now.Add(time.Minute) {
			if entry.hasNewSlot(claimed, now) {
				claimed, got = ops.Slot{WallClock: entry.latest(now), ClaimedAt: now}, append(got, now.Format("15:04 MST"))
			}
		}
		equal(t, entry.String()+" on "+c.from.Format(time.DateOnly), got, c.want)
	}
}

func TestSundayIsZeroOrSeven(t *testing.T) {
	t.Parallel()
	const all = "Mon Tue Wed Thu Fri Sat Sun"
	monday := time.Date(2027, 3, 1, 0, 0, 0, 0, time.UTC)
	for weekdays, want := range map[string]string{
		"7": "Sun", "07": "Sun", "7-7": "Sun", "7/2": "Sun", "0,7": "Sun", "0-0": "Sun", "SUN-SUN": "Sun", "*/7": "Sun",
		"6,7": "Sat Sun", "6-7": "Sat Sun", "sat-7": "Sat Sun", "SAT-SUN": "Sat Sun", "7-1": "Mon Sun", "2,5-7": "Tue Fri Sat Sun",
		"0-7": all, "1-7": all, "MON-SUN": all, "*": all,
		"1-7/2": "Mon Wed Fri Sun", "2-7/2": "Tue Thu Sat", "1/2": "Mon Wed Fri", "1-5/7": "Mon",
	} {
		spec := "7 7 * * " + weekdays
		entry := must(NewEntry(spec, []job.Stage{job.Poll}))
		var got []string
		for slot := entry.slots.Next(monday); slot.Before(monday.AddDate(0, 0, 7)); slot = entry.slots.Next(slot) {
			got = append(got, strings.TrimSuffix(slot.Format("Mon 15:04"), " 07:07"))
		}
		equal(t, weekdays, strings.Join(got, " "), want)
		equal(t, "name", entry.String(), spec+" poll")
	}
	for _, weekdays := range []string{"8", "1-8", "7-8", "7/0", "1-7/0", "1-7/x", "5-3", "7-", "sunday"} {
		if _, err := NewEntry("0 0 * * "+weekdays, nil); err == nil {
			t.Errorf("%s is accepted", weekdays)
		}
	}
}

func TestTheLatestSlotMayBeYearsBack(t *testing.T) {
	t.Parallel()
	leapDay := must(NewEntry("0 0 29 2 *", nil))
	equal(t, "slot", leapDay.latest(time.Date(2028, 2, 28, 0, 0, 0, 0, newYork)).Format(time.DateOnly), "2024-02-29")
}

func TestAClaimUnderAWrongClockDoesNotStopTheSchedule(t *testing.T) {
	t.Parallel()
	entry, wrong := must(NewEntry("@daily", nil)), noon.AddDate(10, 0, 0)
	frequent, soon := must(NewEntry("*/5 * * * *", []job.Stage{job.Dispatch})), noon.Add(time.Hour)
	equal(t, "due after an hour's error", frequent.hasNewSlot(ops.Slot{WallClock: frequent.latest(soon), ClaimedAt: soon}, noon), true)
	equal(t, "due", entry.hasNewSlot(ops.Slot{WallClock: entry.latest(wrong), ClaimedAt: wrong}, noon), true)
}
