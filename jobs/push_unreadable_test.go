package jobs

import (
	"encoding/binary"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"payrecon/fixtures/simulator"
	"payrecon/jobs/internal/job"
	"payrecon/recon"
	"payrecon/sql/pg"
	"payrecon/sql/store"
)

// keepPush stores a delivery with one event for each id.
func (b *bench) keepPush(ids ...string) {
	text := "<EESEventInfoArray>"
	for _, id := range ids {
		text += "<EESEventInfo><EventUniqueId>" + id + "</EventUniqueId></EESEventInfo>"
	}
	check(b.t, b.Store.KeepDelivery(b.t.Context(), &store.Delivery{Name: "EES push", ReceivedAt: b.Now(), Raw: []byte(text + "</EESEventInfoArray>")}))
}

func (b *bench) eventIDs() string {
	ids := pg.ArrayOf(b.events(), func(e *recon.Event) string { return strings.ToLower(e.UniqueID) })
	slices.Sort(ids)
	return strings.Join(ids, " ")
}

func (b *bench) retryEvents() (recovered, unreadable int) {
	recovered, left, err := b.Ingest().RetryEvents(b.t.Context(), "operator")
	check(b.t, err)
	return recovered, len(left)
}

func TestAnUnreadableBatchIsAProblemOfEveryReportUntilItIsDismissed(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.keepPush("Birch & Sons", "b")
	b.clock.set(on(tuesday+9, 9, 0))
	mentions(t, b.report(tuesday+8, tuesday+8).Inputs.Problems, "an & starts no known entity")
	equal(t, "events", b.eventIDs(), "b")
	equal(t, "problems of earlier days", b.report(tuesday-2, tuesday-2).Inputs.Problems, nil)
	_, unreadable := b.retryEvents()
	equal(t, "unreadable after a retry", unreadable, 1)
	mentions(t, b.scrape(), "payrecon_batches_unreadable 1\n")

	id, dismissal := must(b.Store.UnreadableBatches(t.Context()))[0].Number, recon.ManualAction{At: b.Now(), Actor: "operator", Action: "dismiss", Reason: "mended"}
	ours := b.Jobs
	b.reopen(func(r *recon.Rules) { r.Institution.Environment = "another" })
	mentions(t, b.Store.CloseBatch(t.Context(), id, dismissal), "no unreadable batch")
	b.Jobs = ours
	check(t, b.Store.CloseBatch(t.Context(), id, dismissal))
	report := b.report(tuesday, tuesday+8)
	equal(t, "problems", report.Inputs.Problems, nil)
	mentions(t, report.Actions, "dismiss", fmt.Sprint("batch ", id))
	mentions(t, report.Inputs.Sources, "1 page from EES push")
	mentions(t, b.scrape(), "payrecon_batches_unreadable 0\n")
}

func TestDeliveriesThatTheDatabaseRefusesBlockNothingAndCanBeRetried(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	allowed := recon.NewEvent(recon.EventHeader{UniqueID: "e"}, nil, noon).Digest
	b.column(fmt.Sprintf("ALTER TABLE payrecon.event ADD CONSTRAINT picky CHECK (content = %d)", int64(binary.BigEndian.Uint64(allowed[:]))))
	for _, id := range []string{"a", "b", "c", "d", "e"} {
		b.keepPush(id)
	}
	problems := b.report(tuesday, tuesday).Inputs.Problems
	mentions(t, problems, "picky")
	equal(t, "problems and waiting", []int{len(problems), b.deliveries()}, []int{4, 0})
	equal(t, "events", b.eventIDs(), "e")
	_, unreadable := b.retryEvents()
	equal(t, "still refused", unreadable, 4)

	b.column("ALTER TABLE payrecon.event DROP CONSTRAINT picky")
	recovered, unreadable := b.retryEvents()
	equal(t, "recovered and left", []int{recovered, unreadable}, []int{4, 0})
	equal(t, "problems afterwards", b.report(tuesday, tuesday).Inputs.Problems, nil)
}

func TestAPullGoesPastABrokenEventAndKeepsItsPageOnce(t *testing.T) {
	t.Parallel()
	for _, consuming := range []bool{false, true} {
		b := newPullBench(t, simulator.Faults{ConsumingReads: consuming})
		broken := make(chan string, 1)
		b.answerSearches(func(n int, w http.ResponseWriter, search func(http.ResponseWriter)) {
			page := httptest.NewRecorder()
			search(page)
			text := page.Body.String()
			_, id, _ := strings.Cut(text, "EventUniqueId>")
			if id, _, _ = strings.Cut(id, "<"); n > 1 {
				id = <-broken
			}
			broken <- id
			fmt.Fprintf(w, "%s<!-- reply %d -->", strings.Replace(text, id, "Birch & Sons", 1), n)
		})
		b.run(job.Pull)
		b.run(job.Pull)
		equal(t, "events stored", len(b.column("SELECT id FROM payrecon.event")), len(b.sim.Books().Events)-1)
		equal(t, "unreadable", len(must(b.Store.UnreadableBatches(t.Context()))), 1)
	}
}
