package sql_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"payrecon/recon"
	"payrecon/sql/pg"
	"payrecon/sql/reports"
	"payrecon/sql/store"
)

// tryToObserve is [bank.observe] that may have to give way.
func (b *bank) tryToObserve(n int, observations ...recon.Observation) error {
	_, err := b.Observe(b.t.Context(), store.Updates([]recon.FactID{b.item(n).Transfer.ID}, func(*recon.Item) []recon.Observation { return observations }))
	return err
}

func (b *bank) stageRequest(r recon.Request) {
	b.t.Helper()
	who := b.DB.Rules.Institution
	b.column(`INSERT INTO payrecon.transfer_staging (institution, environment, business_id, amount, debtor_name, debtor_account, creditor_name, creditor_account, creditor_routing)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)`,
		who.RoutingNumber, who.Environment, r.BusinessID, r.Amount.String(), r.DebtorName, string(r.DebtorAccount), r.CreditorName, string(r.CreditorAccount), r.CreditorRouting)
}

func (b *bank) beginHistory(rows ...recon.Request) *store.Import {
	b.t.Helper()
	var traits []recon.Trait
	for _, row := range rows {
		traits = b.DB.Rules.AppendTraits(traits, row, noon)
	}
	im, err := b.BeginImport(b.t.Context(), store.Source{Kind: store.HistoryFile, Packed: bytes.NewReader(nil), Claims: slices.Values(traits)}, noon)
	check(b.t, err)
	b.t.Cleanup(im.Close)
	return im
}

func sentAt(r recon.Request, at time.Time, track recon.TrackID) recon.Request {
	r.Sent = &recon.SentRecord{At: at, TrackID: track, RequestID: "theirs", API: recon.PIPA}
	return r
}

func (b *bank) awaitALockWaiter() {
	b.t.Helper()
	for began := time.Now(); len(b.column("SELECT pid FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'advisory'")) == 0; {
		if time.Sleep(5 * time.Millisecond); time.Since(began) > 30*time.Second {
			b.t.Fatalf("nothing came to wait")
		}
	}
}

// The import holds the payments' events or postings, and each payment is admitted, sent and answered at some point while it runs.
func TestPaymentsThatOvertakeAnImportEndAsIfTheyHadWaited(t *testing.T) {
	t.Parallel()
	// A negative step is the import's, for that payment.
	for _, order := range [][]int{{1, -1, -2, 2}, {-1, -2, 2, 1}, {2, 1, -1, -2}} {
		for _, ofEvents := range []bool{true, false} {
			for _, commits := range []bool{true, false} {
				t.Run(fmt.Sprint(order, "events ", ofEvents, " commits ", commits), func(t *testing.T) {
					t.Parallel()
					overtakeInOrder(t, order, ofEvents, commits)
				})
			}
		}
	}
}

func overtakeInOrder(t *testing.T, order []int, ofEvents, commits bool) {
	b := newBank(t)
	kind, numbers := store.LedgerFile, []int{1, 2}
	if ofEvents {
		kind = store.EventsFile
		b.post(debit(1), debit(2))
	} else {
		b.hear(accepted(1), accepted(2))
	}
	im := b.begin(kind, noon)
	var waiting []int
	for _, step := range order {
		switch {
		case step < 0 && ofEvents:
			must(im.Events(t.Context(), []recon.Event{accepted(-step)}))
		case step < 0:
			must(im.Postings(t.Context(), []recon.Posting{debit(-step)}))
		default:
			b.stageRequest(request(step))
			must(b.AdmitStaged(t.Context(), noon))
			b.observe(step, firstAttempt)
			if err := b.tryToObserve(step, takenAs(step)); errors.Is(err, pg.ErrImporting) {
				waiting = append(waiting, step)
			} else {
				check(t, err)
			}
		}
	}
	switch {
	case !commits && ofEvents:
		im.Close()
		b.hear(accepted(1), accepted(2))
	case !commits:
		im.Close()
		b.post(debit(1), debit(2))
	case ofEvents:
		check(t, im.Commit(t.Context()))
	default:
		check(t, im.CommitLedger(t.Context(), weekDays()))
	}
	for _, n := range waiting {
		b.observe(n, takenAs(n))
	}
	equal(t, "statuses", b.statuses(), pg.ArrayOf(numbers, func(n *int) string { return fmt.Sprintf("PAY-%d submitted accepted debited trk-%[1]d", *n) }))
	equal(t, "verdicts", b.verdicts(week), "PAY-1:matched PAY-2:matched")
}

func TestNothingThatAHistoryFileCouldStopLeavesBeforeItIsReadToTheEnd(t *testing.T) {
	t.Parallel()
	b := newBank(t).with(func(r *recon.Rules) { r.LookAlikeWindow = 24 * time.Hour })
	paying := func(n int, id recon.BusinessID) recon.Request {
		r := request(n)
		r.BusinessID, r.Amount = id, recon.Cents(n)*100
		return r
	}
	for n := 1; n <= 7; n++ {
		b.admit(paying(n, request(n).BusinessID))
	}
	underOurRequestID := sentAt(paying(50, "E"), noon, "t5")
	underOurRequestID.Sent.RequestID = b.requestID(5)
	longAgo := noon.AddDate(0, -1, 0)
	b.beginHistory(
		sentAt(paying(10, "PAY-1"), longAgo, "t1"), sentAt(paying(20, " pay-2"), longAgo, "t2"), sentAt(paying(3, "C"), noon, "t3"),
		sentAt(paying(4, "D"), longAgo, ""), underOurRequestID, sentAt(paying(6, "F"), longAgo, "t6"),
	)
	for n, why := range []string{"its id", "an id that looks like it", "a recent look-alike", "an old look-alike in doubt", "its request id"} {
		equal(t, why, errors.Is(b.tryToObserve(n+1, firstAttempt), pg.ErrImporting), true)
	}
	equal(t, "an old look-alike", b.tryToObserve(6, firstAttempt), nil)
	equal(t, "a stranger", b.tryToObserve(7, firstAttempt, recon.Observation{Kind: recon.Abandoned, At: noon, Attempt: 1}), nil)
	resend := recon.Observation{Kind: recon.Attempted, At: noon, Attempt: 2, API: recon.PIPA}
	equal(t, "a resend", errors.Is(b.tryToObserve(7, resend), pg.ErrImporting), true)
}

func TestARowStagedUnderAnIDThatAHistoryFileHasYetToReachIsItsDuplicate(t *testing.T) {
	t.Parallel()
	b := newBank(t)
	row := sentAt(request(1), noon, "trk-1")
	im := b.beginHistory(row)
	b.stageRequest(request(1))
	admitted := make(chan store.AdmissionCounts)
	go func() { admitted <- must(b.AdmitStaged(t.Context(), noon)) }()
	b.awaitALockWaiter()
	must(im.Requests(t.Context(), []store.Incoming{{Request: row}}))
	check(t, im.Commit(t.Context()))
	equal(t, "admitted", <-admitted, store.AdmissionCounts{recon.Duplicate: 1})
	equal(t, "claims left", b.column("SELECT bucket FROM payrecon.import_claim"), nil)
}

func TestAPaymentThatAnImportHasShownAsPaidGivesWay(t *testing.T) {
	t.Parallel()
	b := newBank(t)
	b.admit(request(1))
	im := b.begin(store.EventsFile, noon)
	must(im.Events(t.Context(), []recon.Event{accepted(1, "X-Request-ID="+string(b.requestID(1)))}))
	equal(t, "gave way", errors.Is(b.tryToObserve(1, firstAttempt), pg.ErrImporting), true)
	check(t, im.Commit(t.Context()))
	equal(t, "attempts", b.item(1).Status.Attempts, 0)
}

// Otherwise it would pass for having seen the import, whose facts have lower numbers than one that it saw.
func TestAReportWaitsForAnImportThatHasBeenOvertaken(t *testing.T) {
	t.Parallel()
	b := newBank(t)
	b.admit(request(1))
	b.hear(accepted(1))
	im := b.begin(store.LedgerFile, noon)
	must(im.Postings(t.Context(), []recon.Posting{debit(1)}))
	b.observe(1, firstAttempt)
	reported := make(chan int)
	go func() { reported <- b.report(week).Inputs.Postings.Count }()
	b.awaitALockWaiter()
	check(t, im.CommitLedger(t.Context(), weekDays()))
	equal(t, "postings", <-reported, 1)
}

func TestAnImportEndsWellThoughAWriteComesToWaitForItsRowsAsItDoes(t *testing.T) {
	t.Parallel()
	b := newBank(t)
	b.admit(request(1))
	im := b.begin(store.EventsFile, noon)
	must(im.Events(t.Context(), []recon.Event{accepted(1, "X-Request-ID="+string(b.requestID(1)))}))
	committed := make(chan error)
	_, err := b.Observe(t.Context(), store.Updates([]recon.FactID{b.item(1).Transfer.ID}, func(*recon.Item) []recon.Observation {
		go func() { committed <- im.Commit(t.Context()) }()
		b.awaitALockWaiter()
		return []recon.Observation{firstAttempt}
	}))
	equal(t, "gave way", errors.Is(err, pg.ErrImporting), true)
	check(t, <-committed)
}

func TestAPreviewDoesNotWaitForAnImportThatHasBeenOvertaken(t *testing.T) {
	t.Parallel()
	b := newBank(t)
	b.admit(request(1))
	b.begin(store.LedgerFile, noon)
	b.observe(1, firstAttempt)
	check(t, b.DB.RehearseOnSnapshot(t.Context(), func(ctx context.Context) error {
		_, err := b.Reports.DraftReport(ctx, reports.Request{Days: week}, weekLater)
		return err
	}))
}

func TestAnotherInstitutionKnowsOnlyOfAnImportOfEvents(t *testing.T) {
	t.Parallel()
	b := newBank(t)
	other := b.with(func(r *recon.Rules) { r.Institution.RoutingNumber, r.Reading.InstID = "011000015", "011000015" })
	for kind, holdsUp := range map[store.BatchKind]bool{store.LedgerFile: false, store.EventsFile: true} {
		im := b.begin(kind, noon)
		equal(t, string(kind), []bool{must(b.Importing(t.Context())), must(other.Importing(t.Context()))}, []bool{true, holdsUp})
		im.Close()
	}
}
