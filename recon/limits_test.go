package recon

import (
	"testing"
	"time"
)

func dueNow(amount Cents, batch string, waived ...HoldReason) Due {
	return Due{Amount: amount, BatchID: batch, FirstDue: noon, DueSince: noon, Waived: waived}
}

func (d Due) dueFor(first, sinceRelease time.Duration) Due {
	d.FirstDue, d.DueSince = noon.Add(-first), noon.Add(-sinceRelease)
	return d
}

func TestLimitsHoldWhatTheyStop(t *testing.T) {
	const age = 72 * time.Hour
	const late, amount, daily = holdLate, holdOverAmount, holdOverDaily
	small := dueNow(1, "")
	for name, c := range map[string]struct {
		queue []Due
		spent Cents
		want  []HoldReason
	}{
		"at and past the age":            {[]Due{small.dueFor(age, age), small.dueFor(age+1, age+1)}, 0, []HoldReason{"", late}},
		"a release restarts the age":     {[]Due{small.dueFor(2*age, 0), dueNow(1, "", late).dueFor(3*age, 2*age)}, 0, []HoldReason{"", late}},
		"no release outlasts 30 days":    {[]Due{dueNow(1, "", late).dueFor(LookupWindow, 0)}, 0, []HoldReason{late}},
		"at and past the amount":         {[]Due{dueNow(100, ""), dueNow(101, "")}, 0, []HoldReason{"", amount}},
		"one amount holds its batch":     {[]Due{dueNow(1, "a"), dueNow(1, "b"), dueNow(101, "a")}, 0, []HoldReason{amount, "", amount}},
		"a released amount frees it":     {[]Due{dueNow(1, "a"), dueNow(101, "a", amount)}, 0, []HoldReason{"", ""}},
		"at and past the day's total":    {[]Due{dueNow(100, ""), dueNow(50, ""), small}, 100, []HoldReason{"", "", daily}},
		"a batch fits whole or not":      {[]Due{dueNow(40, "a"), dueNow(40, "a"), dueNow(50, "")}, 200, []HoldReason{daily, daily, ""}},
		"what is held spends nothing":    {[]Due{dueNow(200, ""), dueNow(90, "").dueFor(2*age, 2*age), dueNow(100, "")}, 150, []HoldReason{amount, late, ""}},
		"a release waives only its own":  {[]Due{dueNow(300, "", amount), dueNow(300, "", daily)}, 0, []HoldReason{daily, amount}},
		"what is released is also spent": {[]Due{dueNow(300, "", amount, daily), small}, 0, []HoldReason{"", daily}},
	} {
		t.Run(name, func(t *testing.T) {
			for i := range c.queue {
				c.queue[i].Transfer = FactID(i)
			}
			got := make([]HoldReason, len(c.queue))
			for id, hold := range (Limits{MaxQueueAge: age, MaxAmount: 100, DailyLimit: 250}).Screen(c.queue, c.spent, noon) {
				got[id] = hold.Hold
			}
			equal(t, "holds", got, c.want)
		})
	}
}

func TestAHoldNamesItsLimitAndZeroIsNoLimit(t *testing.T) {
	queue := []Due{dueNow(5_000_00, "payroll")}
	equal(t, "without limits", Limits{MaxQueueAge: time.Hour}.Screen(queue, 1_000_000_00, noon), nil)
	equal(t, "hold", Limits{MaxQueueAge: time.Hour, MaxAmount: 1_000_00}.Screen(queue, 0, noon)[0], Observation{
		Kind: PutOnHold, At: noon, Hold: holdOverAmount, Note: "its batch, payroll, has an amount over the limit of $1,000.00",
	})
}
