package jobs

import (
	"net/http"
	"strings"
	"testing"

	"payrecon/fixtures/simulator"
	"payrecon/jobs/internal/job"
	"payrecon/sql/pg"
)

func TestNotesThatAreTooLongHoldUpNoOtherPayment(t *testing.T) {
	t.Parallel()
	for name, stop := range map[string]string{"as usual": "", "after a stop": "an outage"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			b := newBenchOn(t, simulator.Config{Seed: 1, Dialect: simulator.Dialect{MaxNotes: 140}})
			b.PayCenter.Concurrency = 1
			check(t, b.DB.SetSetpoint(t.Context(), pg.DispatchStop, stop))
			requests := b.requests.Take(failuresToStop + 2)
			for i := range failuresToStop {
				requests[i].Notes = strings.Repeat("é", 141)
			}
			b.stage(requests...)
			mentions(t, b.attempt(job.Dispatch).Message, "10 left in the queue", "PAY-000010", "141 characters", "cancel it", "paycenter.max_notes")
			equal(t, "statuses", b.statuses(), map[string]int{"queued/none": failuresToStop, "submitted/pending": 2})
			equal(t, "attempts", b.item(firstID).Status.Attempts, 1)
		})
	}
}

func TestASchemaThatRefusesEveryPaymentStopsDispatch(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.PayCenter.Concurrency = 1
	posts := b.answerPayments(func(_ int, w http.ResponseWriter, _ func()) { replyWith(w, http.StatusBadRequest, errorBody("70049")) })
	b.queue(failuresToStop + 1)
	mentions(t, b.attempt(job.Dispatch).Message, "stopped after 10 failures", "PAY-000010", "paycenter.fields")
	equal(t, "POSTs", posts.Load(), failuresToStop)
}
