package recon_test

import (
	"testing"
	"time"

	"payrecon/recon"
)

func TestSubmission(t *testing.T) {
	refusal, unlisted := answered(422, "70008"), answered(422, "79999")
	for _, c := range []struct {
		name    string
		history history
		want    recon.Submission
	}{
		{"new", nil, recon.Queued},
		{"not found when asked first", history{missedAfter(0)}, recon.Queued},
		{"found when asked first", history{foundAs("Pending")}, recon.Submitted},
		{"in flight", history{posted}, recon.Sending},
		{"left by a dead process", history{posted, processDied}, recon.Unknown},
		{"held", history{heldLate}, recon.Held},
		{"cancelled", history{cancelOrder}, recon.Cancelled},
		{"a hold does not undo a cancellation", history{cancelOrder, heldLate}, recon.Cancelled},
		{"found after it was cancelled", history{cancelOrder, foundAs("Pending")}, recon.Submitted},
		{"released from a hold", history{heldLate, releaseOrder}, recon.Queued},
		{"released from a refusal", history{posted, refusal, releaseOrder}, recon.Queued},
		{"released from a confirmed refusal", append(thenAbsent(posted, unlisted), releaseOrder), recon.Queued},

		{"absence alone does not queue it", thenAbsent(posted, timedOut), recon.Unknown},
		{"a later refusal leaves the doubt", history{posted, timedOut, posted, refusal}, recon.Unknown},
		{"a later 429 leaves the doubt", history{posted, timedOut, posted, answered(429)}, recon.Unknown},
		{"a later confirmed refusal leaves the doubt", thenAbsent(posted, timedOut, posted, unlisted), recon.Unknown},
		{"a late answer leaves the doubt", history{posted, processDied, answered(429)}, recon.Unknown},
		{"a late track id ends the doubt", history{posted, processDied, takenAs("trk-1")}, recon.Submitted},
		{"doubt cannot be released", history{posted, timedOut, releaseOrder}, recon.Unknown},
		{"doubt cannot be cancelled", history{posted, timedOut, cancelOrder}, recon.Unknown},
		{"an unconfirmed refusal cannot be released", history{posted, unlisted, releaseOrder}, recon.Unknown},
		{"a legacy refusal cannot be released", history{postedLegacy, answered(422, "12"), releaseOrder}, recon.Refused},
		{"settled as accepted", append(thenAbsent(posted, unlisted, settledAs(recon.Accepted)), releaseOrder), recon.Submitted},
		{"settled as failed", append(thenAbsent(posted, unlisted, settledAs(recon.Failed)), releaseOrder), recon.Unknown},

		{"history with a track id", history{sentElsewhereAs("trk-1")}, recon.Submitted},
		{"history with only a request id", history{sentElsewhereAs("")}, recon.Unknown},
		{"named by a refused history file", history{barredByFile}, recon.Held},
		{"that bar cannot be released", history{barredByFile, releaseOrder}, recon.Held},
		{"nor can it by way of a cancellation", history{barredByFile, cancelOrder, releaseOrder}, recon.Cancelled},
	} {
		t.Run(c.name, func(t *testing.T) {
			equal(t, "submission", given{transfer(c.history...)}.item().Status.Submission, c.want)
		})
	}
}

func TestAbsence(t *testing.T) {
	const day = 24 * 60
	for _, c := range []struct {
		name string
		then history
		want bool
	}{
		{"three misses that span the time", history{missedAfter(1), missedAfter(2), missedAfter(16)}, true},
		{"three that span less", history{missedAfter(1), missedAfter(2), missedAfter(15)}, false},
		{"two, however far apart", history{missedAfter(1), missedAfter(day)}, false},
		{"the third after 30 days", history{missedAfter(1), missedAfter(2), missedAfter(30*day + 1)}, false},
		{"then found", append(thenAbsent(), foundAs("Pending")), false},
		{"then settled as accepted", append(thenAbsent(), settledAs(recon.Accepted)), false},
		{"then sent again", append(thenAbsent(), posted, timedOut, missedAfter(60)), false},
		{"then claimed by another system", append(thenAbsent(), sentElsewhereAs("")), false},
	} {
		t.Run(c.name, func(t *testing.T) {
			doubtful := transfer(append(history{posted, timedOut}, c.then...)...)
			equal(t, "absent", given{doubtful}.item().Status.Absent, c.want)
		})
	}
	t.Run("misses from before the send", func(t *testing.T) {
		equal(t, "absent", given{transfer(append(thenAbsent(), posted, timedOut)...)}.item().Status.Absent, false)
	})
}

func TestLongerNotFoundAfterDoesNotUndoARelease(t *testing.T) {
	rules := testRules()
	rules.Reading.NotFoundAfter = time.Hour
	released := transfer(append(thenAbsent(posted, answered(422, "79999")), releaseOrder)...)
	equal(t, "submission", rules.Group(given{released}.facts())[0].Status.Submission, recon.Queued)
}

func TestWhenATransferMayGo(t *testing.T) {
	scheduled := transfer()
	scheduled.NotBefore = noon.Add(48 * time.Hour)
	equal(t, "scheduled", given{scheduled}.item().Status.SendAfter, scheduled.NotBefore)

	throttled := answered(429)
	throttled.RetryAt = noon.Add(time.Minute)
	status := given{transfer(posted, throttled)}.item().Status
	equal(t, "backoff", status.SendAfter, throttled.RetryAt)
	equal(t, "due since, during backoff", status.DueSince, transfer().StagedAt)

	status = given{transfer(recon.Observation{Kind: recon.PutOnHold, Hold: recon.HoldOverAmount}, releaseOrder)}.item().Status
	equal(t, "due since, after a release", status.DueSince, releaseOrder.At)
	equal(t, "waived", status.Waived, []recon.HoldReason{recon.HoldOverAmount})
}
