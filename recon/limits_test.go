package recon_test

import (
	"testing"
	"time"

	"payrecon/recon"
)

func dueNow(amount recon.Cents, batch string, waived ...recon.HoldReason) recon.Due {
	return recon.Due{Amount: amount, BatchID: batch, FirstDue: noon, DueSince: noon, Waived: waived}
}

func dueFor(d recon.Due, first, sinceRelease time.Duration) recon.Due {
	d.FirstDue, d.DueSince = noon.Add(-first), noon.Add(-sinceRelease)
	return d
}

func TestLimitsHoldWhatTheyStop(t *testing.T) {
	const age = 72 * time.Hour
	const late, amount, daily = recon.HoldLate, recon.HoldOverAmount, recon.HoldOverDaily
	small := dueNow(1, "")
	for name, c := range map[string]struct {
		queue []recon.Due
		spent recon.Cents
		want  []recon.HoldReason
	}{
		"at and past the age":            {[]recon.Due{dueFor(small, age, age), dueFor(small, age+1, age+1)}, 0, []recon.HoldReason{"", late}},
		"a release restarts the age":     {[]recon.Due{dueFor(small, 2*age, 0), dueFor(dueNow(1, "", late), 3*age, 2*age)}, 0, []recon.HoldReason{"", late}},
		"no release outlasts 30 days":    {[]recon.Due{dueFor(dueNow(1, "", late), recon.LookupWindow, 0)}, 0, []recon.HoldReason{late}},
		"at and past the amount":         {[]recon.Due{dueNow(100, ""), dueNow(101, "")}, 0, []recon.HoldReason{"", amount}},
		"one amount holds its batch":     {[]recon.Due{dueNow(1, "a"), dueNow(1, "b"), dueNow(101, "a")}, 0, []recon.HoldReason{amount, "", amount}},
		"a released amount frees it":     {[]recon.Due{dueNow(1, "a"), dueNow(101, "a", amount)}, 0, []recon.HoldReason{"", ""}},
		"at and past the day's total":    {[]recon.Due{dueNow(100, ""), dueNow(50, ""), small}, 100, []recon.HoldReason{"", "", daily}},
		"a batch fits whole or not":      {[]recon.Due{dueNow(40, "a"), dueNow(40, "a"), dueNow(50, "")}, 200, []recon.HoldReason{daily, daily, ""}},
		"what is held spends nothing":    {[]recon.Due{dueNow(200, ""), dueFor(dueNow(90, ""), 2*age, 2*age), dueNow(100, "")}, 150, []recon.HoldReason{amount, late, ""}},
		"a release waives only its own":  {[]recon.Due{dueNow(300, "", amount), dueNow(300, "", daily)}, 0, []recon.HoldReason{daily, amount}},
		"what is released is also spent": {[]recon.Due{dueNow(300, "", amount, daily), small}, 0, []recon.HoldReason{"", daily}},
	} {
		t.Run(name, func(t *testing.T) {
			for i := range c.queue {
				c.queue[i].Transfer = recon.FactID(i)
			}
			got := make([]recon.HoldReason, len(c.queue))
			for id, hold := range (recon.Limits{MaxQueueAge: age, MaxAmount: 100, DailyLimit: 250}).Screen(c.queue, c.spent, noon) {
				got[id] = hold.Hold
			}
			equal(t, "holds", got, c.want)
		})
	}
}

func TestAHoldNamesItsLimitAndZeroIsNoLimit(t *testing.T) {
	queue := []recon.Due{dueNow(5_000_00, "payroll")}
	equal(t, "without limits", recon.Limits{MaxQueueAge: time.Hour}.Screen(queue, 1_000_000_00, noon), nil)
	equal(t, "hold", recon.Limits{MaxQueueAge: time.Hour, MaxAmount: 1_000_00}.Screen(queue, 0, noon)[0], recon.Observation{
		Kind: recon.PutOnHold, At: noon, Hold: recon.HoldOverAmount, Note: "its batch, payroll, has an amount over the limit of $1,000.00",
	})
}
