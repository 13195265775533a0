package recon

import (
	"testing"
	"time"
)

func TestSubmission(t *testing.T) {
	refusal, unlisted := answered(422, "70008"), answered(422, "79999")
	for _, c := range []struct {
		name    string
		history history
		want    Submission
	}{
		{"new", nil, Queued},
		{"not found when asked first", history{missedAfter(0)}, Queued},
		{"found when asked first", history{foundAs("Pending")}, Submitted},
		{"in flight", history{posted}, Sending},
		{"left by a dead process", history{posted, processDied}, Unknown},
		{"held", history{heldLate}, Held},
		{"cancelled", history{cancelOrder}, Cancelled},
		{"a hold does not undo a cancellation", history{cancelOrder, heldLate}, Cancelled},
		{"found after it was cancelled", history{cancelOrder, foundAs("Pending")}, Submitted},
		{"released from a hold", history{heldLate, releaseOrder}, Queued},
		{"released from a refusal", history{posted, refusal, releaseOrder}, Queued},
		{"released from a confirmed refusal", append(thenAbsent(posted, unlisted), releaseOrder), Queued},

		{"absence alone does not queue it", thenAbsent(posted, timedOut), Unknown},
		{"a later refusal leaves the doubt", history{posted, timedOut, posted, refusal}, Unknown},
		{"a later 429 leaves the doubt", history{posted, timedOut, posted, answered(429)}, Unknown},
		{"a later confirmed refusal leaves the doubt", thenAbsent(posted, timedOut, posted, unlisted), Unknown},
		{"a late answer leaves the doubt", history{posted, processDied, answered(429)}, Unknown},
		{"a late track id ends the doubt", history{posted, processDied, takenAs("trk-1")}, Submitted},
		{"doubt cannot be released", history{posted, timedOut, releaseOrder}, Unknown},
		{"doubt cannot be cancelled", history{posted, timedOut, cancelOrder}, Unknown},
		{"an unconfirmed refusal cannot be released", history{posted, unlisted, releaseOrder}, Unknown},
		{"a legacy refusal cannot be released", history{postedLegacy, answered(422, "12"), releaseOrder}, Refused},
		{"settled as accepted", append(thenAbsent(posted, unlisted, settledAs(Accepted)), releaseOrder), Submitted},
		{"settled as failed", append(thenAbsent(posted, unlisted, settledAs(Failed)), releaseOrder), Unknown},

		{"history with a track id", history{sentElsewhereAs("trk-1")}, Submitted},
		{"history with only a request id", history{sentElsewhereAs("")}, Unknown},
		{"named by a refused history file", history{barredByFile}, Held},
		{"that bar cannot be released", history{barredByFile, releaseOrder}, Held},
		{"nor can it by way of a cancellation", history{barredByFile, cancelOrder, releaseOrder}, Cancelled},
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
		{"then settled as accepted", append(thenAbsent(), settledAs(Accepted)), false},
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
	equal(t, "submission", rules.Group(given{released}.facts())[0].Status.Submission, Queued)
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

	status = given{transfer(Observation{Kind: PutOnHold, Hold: holdOverAmount}, releaseOrder)}.item().Status
	equal(t, "due since, after a release", status.DueSince, releaseOrder.At)
	equal(t, "waived", status.Waived, []HoldReason{holdOverAmount})
}
