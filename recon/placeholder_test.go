package recon_test

import (
	"testing"
	"time"

	"payrecon/recon"
)

func TestPlaceholdersAreNoIDs(t *testing.T) {
	for _, id := range []string{"0", " 0000 ", "{00000000-0000-0000-0000-000000000000}", "N/A", "n/a", "None", "{null}", "NOTPROVIDED", "not-provided", "Not Provided", "--"} {
		equal(t, id, recon.RealID(id), "")
	}
	for _, id := range []string{"10", "0001", "0a", "NONE1", "NULLA", "00000000-0000-0000-0000-00000000000f"} {
		equal(t, id, recon.RealID(id), id)
	}
}

func TestAnAnswerWithAPlaceholderMayHavePaidAndNamesNothing(t *testing.T) {
	for _, answer := range []recon.Observation{takenAs("0"), stating(answered(409, "70080"), recon.Details{TrackID: "N/A"})} {
		history := append([]recon.Observation{posted, answer}, thenAbsent()...)
		for _, it := range (given{transferNo(1, history...), transferNo(2, history...)}).items() {
			equal(t, "submission", it.Status.Submission, recon.Submitted)
			equal(t, "outcome", it.Status.Outcome, recon.Pending)
			equal(t, "track ids to look up", len(it.TrackIDs), 0)
			equal(t, "may be resent", testRules().Forbids(recon.Observation{Kind: recon.Resend, At: noon.Add(time.Hour)}, it) == "", false)
		}
	}
}

func TestWhatALookupByAPlaceholderFoundIsNotThisPayments(t *testing.T) {
	lookup := foundWith(recon.Details{TrackID: "trk-9", Status: "Rejected"})
	lookup.Asked = "0"
	it := given{transfer(posted, takenAs("0"), lookup)}.item()
	equal(t, "outcome", it.Status.Outcome, recon.Pending)
	equal(t, "track id", it.TrackID(), "")
}

func TestAPlaceholderIsNoRefundsReceipt(t *testing.T) {
	it := given{sentTransfer(foundWith(recon.Details{TrackID: "trk-1", Status: "Rejected", ReversalReceiptID: "0"}))}.item()
	equal(t, "funds", it.Status.Funds, recon.AwaitingReturn)
}

func TestAnEventsPlaceholdersAreMissingIDs(t *testing.T) {
	equal(t, "unique id", given{event("DrPmt/Acpt", "EventUniqueId=N/A")}.item().Events[0].Held, "it has no EventUniqueId")
	nameless := event("DrPmt/Acpt", "PmtHubTrakId=0", "X-Request-ID=NULL")
	equal(t, "track id and request id", given{nameless}.item().Events[0].Held, "it has neither a track id nor a request id")
	equal(t, "stored", nameless.TrackID, "0")
}

func TestAPostingsPlaceholdersLinkNothing(t *testing.T) {
	p := naming(debit(100_00), "0", "0000 00000000-0000-0000-0000-000000000000")
	p.Reference = "NOTPROVIDED"
	other := p
	other.Occurrence++
	equal(t, "linked to its like", areLinked(p, other), false)
	equal(t, "links beside its own name", len(p.Links())-1, 0)
}
