package recon_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"payrecon/recon"
)

func TestCorrelation(t *testing.T) {
	inDoubt, second := transfer(posted, timedOut), transferNo(2, posted, takenAs("trk-2"))
	both := event("DrPmt/Acpt", "X-Request-ID=REQ-1")
	for _, c := range []struct {
		name  string
		facts given
		// want gives each item's key and number of events.
		want string
	}{
		{"by track id", given{sentTransfer(), acceptedEvent}, "transfer:PAY-1=1"},
		{"by request id", given{inDoubt, both}, "transfer:PAY-1=1"},
		{"by a track id learnt from a later event", given{inDoubt, event("DrPmt/Hold", "EventTimeDt=2026-06-02T16:00:00"), both}, "transfer:PAY-1=2"},
		{"repeats count once", given{sentTransfer(), acceptedEvent, acceptedEvent}, "transfer:PAY-1=1"},
		{"before its track id is known", given{inDoubt, acceptedEvent}, "transfer:PAY-1=0 track:trk-1=1"},
		{"unclaimed, by track id", given{acceptedEvent, rejectedEvent}, "track:trk-1=2"},
		{"unclaimed, one without its track id", given{both, event("DrPmt/Acpt", "X-Request-ID=req-1", "PmtHubTrakId=")}, "track:trk-1=2"},
		{"inbound never joins", given{sentTransfer(), inboundEvent}, "transfer:PAY-1=0 track:trk-1=1"},
		{"nor by request id", given{inDoubt, event("CrPmt/Acpt", "OriginalTxnDirection=Inbound", "X-Request-ID=req-1")}, "transfer:PAY-1=0 track:trk-1=1"},
		{
			"nor does it teach a track id",
			given{inDoubt, event("CrPmt/Acpt", "OriginalTxnDirection=Inbound", "X-Request-ID=req-1"), acceptedEvent},
			"transfer:PAY-1=0 track:trk-1=2",
		},
		{
			"ids that name two transfers change neither",
			given{sentTransfer(), second, event("DrPmt/Rej", "X-Request-ID=req-2")},
			"transfer:PAY-1=0 transfer:PAY-2=0 event=1",
		},
		{
			"a track id paired with two requests is learnt by neither",
			given{inDoubt, transferNo(2), both, event("DrPmt/Acpt", "X-Request-ID=req-2")},
			"transfer:PAY-1=0 transfer:PAY-2=0 event=1 event=1",
		},
		{
			"a held event teaches no track id",
			given{inDoubt, event("DrPmt/Acpt", "X-Request-ID=req-1", "EventUniqueId=", "EventTimeDt=2026-06-02T16:00:00"), acceptedEvent},
			"transfer:PAY-1=0 event=1 track:trk-1=1",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			var got []string
			for _, it := range c.facts.items() {
				if !it.IsPayment() {
					it.Key = "event"
				}
				got = append(got, fmt.Sprint(it.Key, "=", len(it.Events)))
			}
			equal(t, "items", strings.Join(got, " "), c.want)
		})
	}
}

func TestItemDate(t *testing.T) {
	thursday := noon.Add(48 * time.Hour)
	wednesdayEvent := event("DrPmt/Acpt", "X-Request-ID=req-1", "EventTimeDt=2026-06-04T03:59:59")
	for _, c := range []struct {
		name  string
		facts given
		want  string
	}{
		{"the first send", given{transfer(posted, timedOut, postedAt(thursday), timedOut), wednesdayEvent}, "2026-06-02"},
		{"not a try that was turned away", given{transfer(posted, answered(429), postedAt(thursday), timedOut)}, "2026-06-04"},
		{"a refused send", given{transfer(postedAt(thursday), answered(422, "70008"))}, "2026-06-04"},
		{"else the earliest event, in the bank's zone", given{transfer(), wednesdayEvent, event("DrPmt/Acpt", "EventTimeDt=2026-06-05T12:00:00")}, "2026-06-03"},
		{"else the post date", given{dated(debit(1), tuesday+3)}, "2026-06-05"},
		{"the first of several", given{transfer(), dated(naming(credit(1), "", "req-1"), tuesday+3), dated(naming(debit(1), "", "req-1"), tuesday+2)}, "2026-06-04"},
		{"else the day it was staged", given{transfer()}, "2026-06-02"},
		{"a row that was not admitted", given{recon.Rejection{StagedAt: thursday}}, "2026-06-04"},
	} {
		equal(t, c.name, c.facts.item().Date.String(), c.want)
	}
}

// BenchmarkGroup uses one amount and one account throughout, and in half its cases one receipt
// too: the time for each payment must stay of one order as their number grows.
func BenchmarkGroup(b *testing.B) {
	for _, sharedReceipt := range []bool{false, true} {
		for _, payments := range []int{10_000, 100_000} {
			b.Run(fmt.Sprintf("payments=%d/sharedReceipt=%t", payments, sharedReceipt), func(b *testing.B) {
				var all given
				for n := range payments {
					track, receipt := fmt.Sprint("trk-", n), fmt.Sprint("rcpt-", n)
					if sharedReceipt {
						receipt = "0"
					}
					all = append(all, transferNo(n, posted, takenAs(recon.TrackID(track))),
						event("DrPmt/Acpt", "PmtHubTrakId="+track, "TrnRcptId="+receipt), naming(debit(100_00), recon.ReceiptID(receipt), ""))
				}
				rules, facts := testRules(), all.facts()
				for b.Loop() {
					rules.Group(facts)
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*payments), "ns/payment")
			})
		}
	}
}
