package jobs

import (
	"net/http"
	"sync/atomic"
	"testing"
	"time"

	"github.com/pelletier/go-toml/v2"

	"payrecon/fixtures/simulator"
	"payrecon/jobs/internal/job"
	"payrecon/jobs/internal/pay"
	"payrecon/jobs/internal/wire/paycenter"
	"payrecon/recon"
	"payrecon/recon/report"
)

// sendByLegacy sets the bench up as a bank that has not moved yet, and returns the way to move it.
func (b *bench) sendByLegacy() (migrate func()) {
	var settings struct {
		PayCenter struct {
			Legacy struct {
				ClientID string `toml:"client_id"`
			}
		}
	}
	check(b.t, toml.Unmarshal([]byte(b.sim.SettingsFor(simulator.Options{FollowLegacy: true})), &settings))
	pipa, legacy := b.PayCenter.Config, b.PayCenter.Config
	legacy.API, legacy.URL = recon.Legacy, b.sim.URLs().Legacy
	legacy.ClientID, legacy.Secret = settings.PayCenter.Legacy.ClientID, b.sim.Secrets()["PAYRECON_PAYCENTER_LEGACY_SECRET"]
	b.PayCenter.Config, b.PayCenter.Limits.NoFees = legacy, true
	b.reopen(func(r *recon.Rules) { r.Reading.API = recon.Legacy })
	return func() {
		b.PayCenter.Config, b.PayCenter.Legacy, b.PayCenter.Limits.NoFees = pipa, legacy, false
		b.reopen(func(*recon.Rules) {})
	}
}

func TestAMixedLegacyAndPIPAWeekReconciles(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	migrate := b.sendByLegacy()
	for day := range (recon.Range{From: tuesday, To: tuesday + 7}).Days() {
		b.clock.set(day.Start(newYork).Add(12 * time.Hour))
		if day < tuesday+4 {
			b.stage(simulator.WithoutFees(b.requests.Take(25))...)
			b.run(job.Dispatch)
		}
		// The last legacy payments are still pending when the bank moves.
		if day == tuesday+1 {
			migrate()
		}
		b.night(day + 1)
	}
	issued := b.report(tuesday, tuesday+7)
	equal(t, "summary", issued.Summary.Counts, report.Counts{Items: 100, Matched: 100})
	equal(t, "clean", issued.Clean(), true)
	byAPI := map[simulator.API]int{}
	for _, paid := range b.sim.Books().Payments {
		status := b.item(paid.BusinessID).Status
		equal(t, paid.BusinessID, []string{string(status.API), string(status.Outcome)}, []string{string(paid.API), string(paid.Outcome)})
		byAPI[paid.API]++
	}
	equal(t, "payments", byAPI, map[simulator.API]int{simulator.Legacy: 50, simulator.PIPA: 50})
}

func TestOlderTransfersAreLookedUpOnlyThroughTheirOwnAPI(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	migrate := b.sendByLegacy()
	b.stage(simulator.WithoutFees(b.requests.Take(1))...)
	b.run(job.Dispatch)
	migrate()
	b.clock.advance(time.Minute)

	legacy := b.PayCenter.Legacy
	b.PayCenter.Legacy.URL = ""
	mentions(t, b.attempt(job.Poll).Message, "not looked up", "[paycenter.legacy]")
	equal(t, "without the legacy URL", b.statuses(), map[string]int{"submitted/pending": 1})
	b.PayCenter.Legacy = legacy
	b.run(job.Poll)
	equal(t, "with it", b.statuses(), map[string]int{"submitted/" + string(b.sim.Books().Payments[0].Outcome): 1})
}

func TestADoubtfulLegacyPostIsNeverRepeated(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	migrate := b.sendByLegacy()
	b.stage(simulator.WithoutFees(b.requests.Take(1))...)
	b.fail(simulator.UnpaidGatewayTimeout)
	b.run(job.Dispatch)
	b.fail()
	for range 4 {
		b.clock.advance(10 * time.Minute)
		b.run(job.Dispatch, job.Poll)
	}
	it := b.item("PAY-000001")
	equal(t, "absent", it.Status.Absent, true)
	for _, then := range []func(){func() {}, migrate} {
		then()
		effect := must(b.Pay().Act(t.Context(), pay.Action{Kind: recon.Resend, By: "operator", Reason: "lost"}, []recon.FactID{it.Transfer.ID}))
		mentions(t, effect.Refused, "legacy API")
	}
	equal(t, "posts", b.traffic().Posts, 1)
}

func TestARestoreInMidMigrationDoesNotPayByPIPAWhatLegacyPaid(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	migrate := b.sendByLegacy()
	requests := simulator.WithoutFees(b.requests.Take(3))
	b.stage(requests[:2]...)
	b.run(job.Dispatch)

	b.useNewDatabase()
	migrate()
	b.stage(requests...)
	b.run(job.Dispatch)
	equal(t, "payments", len(b.sim.Books().Payments), 3)
	equal(t, "API", b.item("PAY-000001").Status.API, recon.Legacy)
}

func TestAFeeIsHeldRatherThanDroppedByTheLegacyAPI(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.sendByLegacy()
	request := b.requests.Next()
	request.Fee = 1
	b.stage(request)
	b.run(job.Dispatch)
	mentions(t, b.item(request.BusinessID).Status.Reason, "fee")
	equal(t, "statuses", b.statuses(), map[string]int{"held/none": 1})
}

func TestNothingIsSentWhileRecentLegacyPaymentsCannotBeLookedUp(t *testing.T) {
	t.Parallel()
	for name, wayOut := range map[string]func(*bench, paycenter.Config){
		"the settings come back": func(b *bench, legacy paycenter.Config) { b.PayCenter.Legacy = legacy },
		"the API is shut down":   func(b *bench, _ paycenter.Config) { b.PayCenter.LegacyShutDown = true },
		"30 days pass":           func(b *bench, _ paycenter.Config) { b.clock.advance(25 * time.Hour) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			b := newBench(t)
			// A trial of PIPA comes first.
			b.stage(b.requests.Take(1)...)
			b.run(job.Dispatch)
			migrate := b.sendByLegacy()
			b.stage(simulator.WithoutFees(b.requests.Take(1))...)
			b.run(job.Dispatch)
			migrate()
			legacy := b.PayCenter.Legacy
			b.PayCenter.Legacy = paycenter.Config{}
			b.clock.advance(29 * 24 * time.Hour)
			b.stage(b.requests.Take(1)...)

			mentions(t, b.attempt(job.Dispatch).Message, "[paycenter.legacy]")
			mentions(t, must(b.Pay().PreviewDispatch(t.Context())).WhyNot, "[paycenter.legacy]")
			equal(t, "posts", b.traffic().Posts, 2)
			wayOut(b, legacy)
			b.run(job.Dispatch)
			equal(t, "posts afterwards", b.traffic().Posts, 3)
		})
	}
}

func TestLegacySendingStopsIfLookupsMissWhatItHasPaid(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.sendByLegacy()
	var blind atomic.Bool
	b.intercept(&b.PayCenter.URL, func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if blind.Load() && r.URL.Query().Has("OriginatorReferenceId") {
			r.URL.RawQuery = "OriginatorReferenceId=00000000-0000-4000-8000-000000000001"
		}
		next.ServeHTTP(w, r)
	})
	sendOneAfter := func(wait time.Duration) string {
		b.clock.advance(wait)
		b.stage(simulator.WithoutFees(b.requests.Take(1))...)
		return b.attempt(job.Dispatch).Message
	}
	blind.Store(true)
	equal(t, "while lookups may lag", sendOneAfter(0)+sendOneAfter(time.Minute), "")
	mentions(t, sendOneAfter(time.Hour), "PAY-000002", "request_reference")
	equal(t, "posts", b.traffic().Posts, 2)

	// Corrected fields are tried on new payments, since the old ones can never be found.
	b.PayCenter.Fields = map[string]string{"user_name": "corrected"}
	equal(t, "corrected", sendOneAfter(time.Minute), "")
	mentions(t, sendOneAfter(time.Hour), "PAY-000004")
	blind.Store(false)
	equal(t, "found", sendOneAfter(time.Minute), "")
	blind.Store(true)
	equal(t, "proved once", sendOneAfter(time.Hour), "")
	equal(t, "posts afterwards", b.traffic().Posts, 7)
}
