package jobs

import (
	"fmt"
	"testing"
	"time"

	"payrecon/fixtures/simulator"
	"payrecon/jobs/internal/job"
	"payrecon/recon"
)

// refuseAnswers has the database refuse the next so many tries to store an answer.
func (b *bench) refuseAnswers(tries int) {
	b.column("CREATE SEQUENCE payrecon.tries")
	b.column(fmt.Sprintf(`ALTER TABLE payrecon.observation ADD CONSTRAINT picky
		CHECK (CASE kind WHEN '%s' THEN nextval('payrecon.tries') > %d END) NOT VALID`, recon.Answered, tries))
}

func TestAnAnswerWaitsForTheDatabase(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.PayCenter.Concurrency = 1
	b.queue(2)
	b.refuseAnswers(3)
	b.run(job.Dispatch)
	equal(t, "statuses", b.statuses(), map[string]int{"submitted/pending": 2})
	equal(t, "POSTs", b.traffic().Posts, 2)
}

func TestNoPaymentFollowsOneWhoseAnswerCouldNotBeStored(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.PayCenter.Concurrency = 1
	b.lose(2, simulator.UnpaidServerError)
	b.fail()
	b.PersistFor = time.Nanosecond
	b.refuseAnswers(1000)

	_, err := b.act(recon.Resend, firstID, "PAY-000002")
	mentions(t, err, "record the answer for "+firstID)
	equal(t, "payments after a resend", len(b.sim.Books().Payments), 1)

	b.queue(3)
	mentions(t, b.attempt(job.Dispatch).Message, "record the answer for PAY-000003")
	payments := b.sim.Books().Payments
	equal(t, "payments after a dispatch", len(payments), 2)
	mentions(t, b.log, payments[1].TrackIDs[0])

	b.run(job.Poll)
	equal(t, "statuses", b.statuses(), map[string]int{"submitted/pending": 2, "unknown/pending": 1, "queued/none": 2})
}
