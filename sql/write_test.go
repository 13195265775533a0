package sql_test

import (
	"fmt"
	"sync"
	"testing"
	"time"

	"payrecon/recon"
	"payrecon/sql/store"
)

func TestALateTransferMergesItems(t *testing.T) {
	t.Parallel()
	b := newBank(t)
	b.hear(accepted(1))
	posting := debit(1)
	posting.ReceiptID, posting.Reference = "", string(b.requestID(1))
	b.post(posting)
	equal(t, "before", b.verdicts(week), "event_without_request posting_without_payment")

	b.send(1)
	equal(t, "carried into a later report", b.verdicts(recon.Range{From: week.To, To: week.To}), "")
	equal(t, "after", b.verdicts(week), "PAY-1:matched")
	equal(t, "findings", b.column("SELECT id FROM payrecon.finding"), nil)
	for _, id := range []string{"trk-1", "RCPT-1", "{" + string(b.requestID(1)) + "}"} {
		equal(t, "found by "+id, must(b.Find(t.Context(), id))[0].BusinessID(), "PAY-1")
	}
}

func TestALateTransferRevealsAnIDConflict(t *testing.T) {
	t.Parallel()
	b := newBank(t)
	b.send(1)
	b.hear(accepted(1, "X-Request-ID="+string(b.requestID(2))))
	equal(t, "before", b.statuses(), []string{"PAY-1 submitted accepted debited trk-1"})

	b.admit(request(2))
	equal(t, "after", b.statuses(), []string{"PAY-1 submitted pending debited trk-1", "PAY-2 queued none untouched"})
	equal(t, "verdicts", b.verdicts(week), "PAY-1:outcome_unknown PAY-2:waiting id_conflict")
}

func TestARequestWhoseIDAnotherTransferClaimsIsNeverQueuedAndHoldsUpNoOther(t *testing.T) {
	t.Parallel()
	b := newBank(t)
	history := request(9)
	history.Sent = &recon.SentRecord{At: noon, RequestID: b.requestID(1), API: recon.PIPA}
	b.admit(history)
	b.admit(request(1), request(2))
	equal(t, "statuses", b.statuses(), []string{"PAY-1 unknown conflict untouched", "PAY-2 queued none untouched", "PAY-9 unknown conflict untouched"})
}

func TestAnAnswerAndItsEventThatCommitTogetherMeet(t *testing.T) {
	t.Parallel()
	b := newBank(t)
	b.admit(request(1))
	b.observe(1, firstAttempt)

	im := b.begin(store.EventsPage, noon)
	must(im.Events(t.Context(), []recon.Event{accepted(1)}))
	var answering sync.WaitGroup
	answered := make(chan struct{})
	answering.Go(func() {
		defer close(answered)
		b.observe(1, takenAs(1))
	})
	// The event commits once the answer waits for it, or has gone ahead without it.
	for waiting := false; !waiting; {
		select {
		case <-answered:
			waiting = true
		case <-time.After(5 * time.Millisecond):
			waiting = len(b.column("SELECT pid FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'advisory'")) > 0
		}
	}
	check(t, im.Commit(t.Context()))
	answering.Wait()
	equal(t, "statuses", b.statuses(), []string{"PAY-1 submitted accepted debited trk-1"})
}

func TestPostingsAreKnownAgainByIDOrByOccurrence(t *testing.T) {
	t.Parallel()
	b := newBank(t)
	const fresh, known, changed = store.NewPosting, store.KnownPosting, store.ChangedPosting
	equal(t, "twins", b.post(debit(1), debit(1)), []store.PostingResult{fresh, fresh})
	equal(t, "triplets", b.post(debit(1), debit(1), debit(1)), []store.PostingResult{known, known, fresh})

	numbered := debit(2)
	numbered.PostingID = "77"
	equal(t, "one id twice", b.post(numbered, numbered), []store.PostingResult{fresh, known})
	numbered.Amount--
	equal(t, "another amount", b.post(numbered), []store.PostingResult{changed})
	numbered.Amount++
	other, bare := numbered, numbered
	other.ReceiptID, bare.ReceiptID = "rcpt-9", ""
	equal(t, "another receipt", b.post(other), []store.PostingResult{store.ChangedReceipt})
	equal(t, "fewer columns, twice", b.post(bare, bare), []store.PostingResult{known, known})
	other.ReceiptID, other.Description = numbered.ReceiptID, "another debit"
	equal(t, "a known id on two rows", b.post(other, numbered), []store.PostingResult{known, store.ReusedPostingID})
	other.PostingID, numbered.PostingID = "78", "78"
	equal(t, "a new id on two rows", b.post(other, other, numbered), []store.PostingResult{fresh, known, store.ReusedPostingID})
	equal(t, "ledger", b.report(week).Inputs.Postings, recon.Total{Count: 5, Amount: -500_00})
}

func TestAnImportThatIsNotCommittedLeavesNothing(t *testing.T) {
	t.Parallel()
	b := newBank(t)
	b.send(1)
	im := b.begin(store.EventsPage, noon)
	must(im.Events(t.Context(), []recon.Event{accepted(1)}))
	im.Close()

	equal(t, "statuses", b.statuses(), []string{"PAY-1 submitted pending debited trk-1"})
	equal(t, "new events", b.hear(accepted(1)).New, 1)
}

func TestAnUnreadablePageIsKeptWhateverItsProblemQuotes(t *testing.T) {
	t.Parallel()
	b := newBank(t)
	im := b.begin(store.EventsPage, noon)
	im.Unreadable("bad name \xff\x00")
	check(t, im.Commit(t.Context()))
	mentions(t, b.report(week).Inputs.Problems, "bad name")
}

func TestTwoInstitutionsShareOnlyEvents(t *testing.T) {
	t.Parallel()
	first := newBank(t)
	another := func(number recon.RoutingNumber) *bank {
		return first.with(func(r *recon.Rules) { r.Institution.RoutingNumber, r.Reading.InstID = number, string(number) })
	}
	second := another("011000015")
	first.send(1)
	second.send(1)
	first.post(debit(1))

	stored := first.hear(accepted(1, "InstId=011000015"), accepted(1, "InstId=021000021"))
	equal(t, "not ours", stored.NotOurs, 2)
	equal(t, "new to its owner", second.hear(accepted(1, "InstId=011000015")).New, 0)
	check(t, second.CatchUp(t.Context()))

	equal(t, "the first", first.verdicts(week), "PAY-1:outcome_unknown posting_without_payment")
	equal(t, "the second", second.statuses(), []string{"PAY-1 submitted accepted debited trk-1"})
	equal(t, "the second, which has no ledger", second.verdicts(week), "PAY-1:waiting")
	equal(t, "the second's own posting", second.post(debit(1)), []store.PostingResult{store.NewPosting})
	equal(t, "one that joins later", another("021000021").verdicts(week), "event_without_request")
	equal(t, "versions", first.column("SELECT max(version) FROM payrecon.report"), []string{"1"})

	_, release, err := first.DB.Lock(t.Context(), "pull", func() {})
	check(t, err)
	defer release()
	_, release, err = second.DB.Lock(t.Context(), "pull", func() { t.Fatal("one institution waits for another's stage") })
	check(t, err)
	release()
}

func TestACorrectedInstIDFindsItsEventsAndAWrongOneLosesNone(t *testing.T) {
	t.Parallel()
	b := newBank(t)
	b.send(1)
	b.hear(accepted(1, "InstId=right"))
	for i, step := range [][2]string{{"right", "accepted"}, {"wrong", "pending"}, {"right", "accepted"}} {
		b = b.with(func(r *recon.Rules) { r.Reading.InstID = step[0] })
		equal(t, fmt.Sprint("step ", i), b.statuses(), []string{"PAY-1 submitted " + step[1] + " debited trk-1"})
	}
	equal(t, "links", b.column("SELECT count(*) FROM payrecon.event WHERE dossier > 0"), []string{"1"})
}

func TestTextThatNoIdentifierCanHoldFindsNothing(t *testing.T) {
	t.Parallel()
	b := newBank(t)
	b.hear(accepted(1))
	for _, id := range []string{"PAY\x00", "PAY\xff", "", " "} {
		items, err := b.Find(t.Context(), id)
		if len(items) > 0 || err != nil {
			t.Errorf("%q finds %d: %v", id, len(items), err)
		}
	}
}
