package jobs

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"payrecon/fixtures/simulator"
	"payrecon/jobs/internal/job"
	"payrecon/recon"
)

func legacyPath(rail string) string {
	return "/v1/institutions/{routing_number}/environments/{environment}/products/paycenter/networks/" + rail + "/credit-transfers"
}

func (b *bench) sendByRail(rail string) {
	b.PayCenter.Fields = map[string]string{"send_path": legacyPath(rail)}
}

func TestAChangeOfRailHidesNoPayment(t *testing.T) {
	t.Parallel()
	for before, after := range map[string]string{"rtp": "fednow", "fednow": "rtp"} {
		t.Run(before, func(t *testing.T) {
			t.Parallel()
			b := newBench(t)
			b.sendByLegacy()
			b.sendByRail(before)
			b.stage(simulator.WithoutFees(b.requests.Take(1))...)
			b.answerPayments(func(_ int, _ http.ResponseWriter, pay func()) {
				pay()
				panic(http.ErrAbortHandler)
			})
			b.run(job.Dispatch)
			equal(t, "at first", b.item(firstID).Status.Submission, recon.Unknown)

			b.sendByRail(after)
			for range 4 {
				b.clock.advance(10 * time.Minute)
				b.run(job.Poll)
			}
			equal(t, "absent", b.item(firstID).Status.Absent, false)
			equal(t, "afterwards", b.item(firstID).Status.Submission, recon.Submitted)
			b.examine(firstID, "payment", CheckPassed)
		})
	}
}

func TestARestoreOnAnotherRailPaysNothingAgain(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.sendByLegacy()
	requests := simulator.WithoutFees(b.requests.Take(3))
	b.stage(requests[:2]...)
	b.run(job.Dispatch)

	b.useNewDatabase()
	b.sendByLegacy()
	b.sendByRail("fednow")
	b.stage(requests...)
	b.run(job.Dispatch)
	equal(t, "payments", len(b.sim.Books().Payments), 3)
}

func TestNothingIsSentWhileAnEarlierPathGivesNoAnswer(t *testing.T) {
	t.Parallel()
	for name, wayOut := range map[string]func(*bench){
		"it is retired": func(b *bench) { b.PayCenter.Fields["retired_path"] = legacyPath("fednow") },
		"a month passes": func(b *bench) {
			b.clock.advance(33 * 24 * time.Hour)
			b.stage(simulator.WithoutFees(b.requests.Take(1))...) // the one before has waited too long
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			b := newBench(t)
			b.sendByLegacy()
			b.sendByRail("fednow")
			b.stage(simulator.WithoutFees(b.requests.Take(1))...)
			b.run(job.Dispatch)

			b.sendByRail("rtp")
			b.intercept(&b.PayCenter.URL, func(w http.ResponseWriter, r *http.Request, next http.Handler) {
				if strings.Contains(r.URL.Path, "/fednow/") {
					http.NotFound(w, r)
					return
				}
				next.ServeHTTP(w, r)
			})
			b.stage(simulator.WithoutFees(b.requests.Take(1))...)
			mentions(t, b.attempt(job.Dispatch).Message, "/fednow/", "paycenter.fields.retired_path")
			equal(t, "posts", b.traffic().Posts, 1)
			wayOut(b)
			b.run(job.Dispatch)
			equal(t, "posts afterwards", b.traffic().Posts, 2)
		})
	}
}
