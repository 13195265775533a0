package recon_test

import (
	"strings"
	"testing"
	"time"

	"payrecon/recon"
)

func told(facts given) (lines []string) {
	for _, m := range testRules().Timeline(facts.item()) {
		lines = append(lines, strings.TrimSpace(m.At.Format("01-02 15:04:05 ")+m.Kind+": "+m.Text+" "+string(m.Actor)))
	}
	return lines
}

func TestATimelineTellsTheStoryInOrderWithAccountsMasked(t *testing.T) {
	settled := recon.Observation{Kind: recon.Settle, At: noon.Add(24 * time.Hour), Outcome: recon.Accepted, Actor: "preparer", Note: "confirmed by phone"}
	lookup := foundWith(recon.Details{TrackID: "trk-1", Status: "Accepted", ReceiptID: "rcpt-1", DebtorAccount: "1111"})
	lookup.At = noon.Add(time.Hour).UTC()
	equal(t, "timeline", told(given{debit(100_00), acceptedEvent, transfer(posted, answered(429), posted, processDied, missedAfter(1), lookup, settled)}), []string{
		"06-02 11:59:00 staged: $100.00 from ****111 to Sample LLC, ****222",
		"06-02 12:00:00 attempt: POST number 1",
		"06-02 12:00:00 answer: HTTP 429",
		"06-02 12:00:00 attempt: POST number 2",
		"06-02 12:00:00 abandoned: the process ended before POST number 2 was answered",
		"06-02 12:00:05 event: DrPmt/Acpt, RTP, $100.00, track id trk-1, receipt rcpt-1",
		"06-02 12:01:00 not_found: PayCenter does not find it by its request id",
		"06-02 13:00:00 found: PayCenter has it, Accepted, track id trk-1, receipt rcpt-1",
		"06-02 23:59:59 posting: debit of $100.00 on ****111, tied by receipt id",
		"06-03 12:00:00 settle: recorded as accepted: confirmed by phone preparer",
	})
}

func TestATimelineShowsAHeldEventWithoutItsUnreadableValue(t *testing.T) {
	held := event("DrPmt/Acpt", "XferAmt=acct 4400112233", "X-Request-ID=req-1")
	equal(t, "timeline", told(given{transfer(), held})[1:], []string{
		"06-02 12:00:05 event: DrPmt/Acpt, RTP, track id trk-1, receipt rcpt-1, which cannot be used",
	})
}

func TestTheTimelineOfHistoryStartsWithItsSend(t *testing.T) {
	history := transfer(sentElsewhereAs("trk-1"))
	history.RequestID = ""
	equal(t, "timeline", told(given{history}), []string{"06-02 12:00:00 sent_elsewhere: sent by another system, track id trk-1"})
}

func TestATimelineDoesNotRepeatWhatAnAnswersNoteSays(t *testing.T) {
	lost := answered(0)
	lost.Note = "no reply from PayCenter: the connection was closed"
	equal(t, "answer", told(given{transfer(posted, lost)})[2], "06-02 12:00:00 answer: "+lost.Note)
}
