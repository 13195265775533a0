package jobs

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"payrecon/fixtures/simulator"
	"payrecon/jobs/internal/ingest"
	"payrecon/jobs/internal/job"
	"payrecon/recon"
	"payrecon/sql/ops"
	"payrecon/sql/pg"
	"payrecon/sql/store"
)

const firstID = "PAY-000001"

// failuresToStop is as the manual has it.
const failuresToStop = 10

func isPayment(r *http.Request) bool {
	return r.Method == http.MethodPost && strings.HasSuffix(r.URL.Path, "credit-transfers")
}

// answerPayments has the test answer each POST of a payment, numbered from 1. It returns their count.
func (b *bench) answerPayments(answer func(n int, w http.ResponseWriter, pay func())) *atomic.Int64 {
	var posts atomic.Int64
	b.intercept(&b.PayCenter.URL, func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if !isPayment(r) {
			next.ServeHTTP(w, r)
			return
		}
		answer(int(posts.Add(1)), w, func() { next.ServeHTTP(w, r) })
	})
	return &posts
}

func replyWith(w http.ResponseWriter, status int, body string) {
	w.WriteHeader(status)
	fmt.Fprint(w, body)
}

func errorBody(code string) string { return `{"Details": [{"Code": "` + code + `"}]}` }

func TestEachAnswerToAPostGivesItsSubmission(t *testing.T) {
	t.Parallel()
	type answer struct {
		status int
		body   string
		want   recon.Submission
	}
	answers := []answer{
		{202, `{"PmtHubTrakId": "trk-1"}`, recon.Submitted},
		{409, `{"Details": [{"Code": "70080"}], "OriginalTransactionDetails": {"PmtHubTrakId": "trk-2"}}`, recon.Submitted},
		{409, errorBody("70080"), recon.Unknown},
		{401, errorBody("70080"), recon.Unknown},
		{401, errorBody("70714"), recon.Unknown},
		{422, errorBody("70700"), recon.Refused},
		{422, errorBody("79999"), recon.Unknown},
		{403, "", recon.Queued},
		{429, "", recon.Queued},
		{503, errorBody("70715"), recon.Queued},
		{500, errorBody("70700"), recon.Unknown},
		{400, errorBody("70714"), recon.Unknown},
		{307, "", recon.Unknown},
		{200, "<html>", recon.Unknown},
		{202, "{}", recon.Unknown},
		{0, "", recon.Unknown},
	}
	for _, code := range []string{"70007", "70759", "70049", "70706", "70707", "70748"} {
		answers = append(answers, answer{422, errorBody(code), recon.Queued})
	}
	b := newBench(t)
	posts := b.answerPayments(func(n int, w http.ResponseWriter, _ func()) {
		if n > len(answers) || answers[n-1].status == 0 {
			panic(http.ErrAbortHandler)
		}
		w.Header().Set("Retry-After", "600")
		w.Header().Set("Location", "/elsewhere")
		replyWith(w, answers[n-1].status, answers[n-1].body)
	})
	for i, a := range answers {
		id := b.queue(1)[0].BusinessID
		equal(t, fmt.Sprint("failed after ", a.status, a.body), b.attempt(job.Dispatch).Result == ops.Failed, a.want == recon.Queued)
		equal(t, fmt.Sprint("after ", a.status, a.body), b.item(id).Status.Submission, a.want)
		equal(t, "POSTs", int(posts.Load()), i+1)
	}
}

func TestARestoredBackupPaysNothingAgain(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	requests := b.queue(3)
	b.run(job.Dispatch)

	b.useNewDatabase()
	requests[2].Amount++
	b.stage(requests...)
	equal(t, "counts", b.run(job.Dispatch).Stages[0].Counts.String(), "admitted=3 already_sent=3")
	equal(t, "POSTs", b.traffic().Posts, 3)
	equal(t, "statuses", b.statuses(), map[string]int{"submitted/pending": 2, "submitted/conflict": 1})
}

func TestAFailedLookupSendsNothingAndLeavesNoDoubt(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.intercept(&b.PayCenter.URL, func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if r.Method == http.MethodGet {
			http.NotFound(w, r) // a gateway's, which is not PayCenter's definite answer
			return
		}
		next.ServeHTTP(w, r)
	})
	b.queue(1)
	mentions(t, b.attempt(job.Dispatch).Message, "1 left in the queue")
	equal(t, "statuses", b.statuses(), map[string]int{"queued/none": 1})
	equal(t, "attempts and POSTs", b.item(firstID).Status.Attempts+b.traffic().Posts, 0)

	b.queue(2)
	mentions(t, b.attempt(job.Dispatch).Message, "stopped after 10 failures")
	equal(t, "statuses at the stop", b.statuses(), map[string]int{"queued/none": 3})
}

func TestWithoutSendRowsAreAdmittedAndHeldWhenLate(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.PayCenter.Send = false
	b.queue(1)
	b.clock.advance(time.Second)
	b.queue(1)
	b.clock.advance(72 * time.Hour)

	equal(t, "result", b.attempt(job.Dispatch).Result, ops.Skipped)
	equal(t, "statuses", b.statuses(), map[string]int{"held/none": 1, "queued/none": 1})
	equal(t, "traffic", b.traffic(), simulator.Traffic{})

	b.PayCenter.Send = true
	b.run(job.Dispatch)
	equal(t, "once sending is on", b.statuses(), map[string]int{"held/none": 1, "submitted/pending": 1})
}

func TestTheDailyLimitCountsEarlierRunsOfTheDay(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.PayCenter.Limits.DailyLimit = 150_00
	for _, wait := range []time.Duration{0, 11 * time.Hour, time.Hour} {
		b.clock.advance(wait)
		request := b.requests.Next()
		request.Amount = 100_00
		b.stage(request)
		b.run(job.Dispatch)
	}
	equal(t, "submissions", b.column("SELECT submission FROM payrecon.transfer_status ORDER BY business_id"), []string{"submitted", "held", "submitted"})
}

func TestA401RenewsTheTokenAndTriesAtOnce(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.PayCenter.RetryWait = time.Hour
	var tokens, posts atomic.Int64
	b.intercept(&b.PayCenter.URL, func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if strings.HasSuffix(r.URL.Path, "/token") {
			tokens.Add(1)
		}
		if isPayment(r) && posts.Add(1) == 1 {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		next.ServeHTTP(w, r)
	})
	b.queue(1)
	b.run(job.Dispatch)
	equal(t, "tokens, POSTs and lookups", []int{int(tokens.Load()), int(posts.Load()), b.traffic().Lookups}, []int{2, 2, 2})
	equal(t, "statuses", b.statuses(), map[string]int{"submitted/pending": 1})
}

func TestRetryAfterIsKeptAcrossRuns(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	posts := b.answerPayments(func(n int, w http.ResponseWriter, pay func()) {
		if n > 1 {
			pay()
			return
		}
		w.Header().Set("Retry-After", "120")
		w.WriteHeader(http.StatusTooManyRequests)
	})
	b.queue(1)
	equal(t, "first run", b.attempt(job.Dispatch).Result, ops.Failed)
	b.clock.advance(119 * time.Second)
	b.run(job.Dispatch)
	equal(t, "POSTs too early", posts.Load(), 1)
	b.clock.advance(time.Second)
	b.run(job.Dispatch)
	equal(t, "request id", b.sim.Books().Payments[0].RequestID, string(benchRules().Institution.RequestID(firstID)))
}

func TestBackoffDoublesWithJitter(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.PayCenter.RetryWait = 2 * time.Minute
	b.answerPayments(func(_ int, w http.ResponseWriter, _ func()) { w.WriteHeader(http.StatusTooManyRequests) })
	b.queue(1)
	for middle := b.PayCenter.RetryWait; middle < 20*time.Minute; middle *= 2 {
		b.attempt(job.Dispatch)
		pause := b.item(firstID).Status.SendAfter.Sub(b.Clock())
		if pause < middle/2 || pause > middle*3/2 || pause == middle {
			t.Errorf("the pause is %s, and should be about %s", pause, middle)
		}
		b.clock.advance(pause + time.Second)
	}
}

func TestTenFailuresStopDispatchUntilALonePaymentIsAnswered(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.PayCenter.Concurrency = 1
	b.queue(15)
	b.fail(simulator.UnpaidServerError)
	mentions(t, b.attempt(job.Dispatch).Message, "stopped after 10 failures")
	equal(t, "at the stop", b.statuses(), map[string]int{"unknown/pending": 10, "queued/none": 5})

	b.PayCenter.Concurrency = 4
	b.reopen(func(*recon.Rules) {})
	mentions(t, b.attempt(job.Dispatch).Message, "stays stopped")
	equal(t, "after a probe", b.statuses(), map[string]int{"unknown/pending": 11, "queued/none": 4})

	b.fail()
	b.run(job.Dispatch)
	equal(t, "in the end", b.statuses(), map[string]int{"unknown/pending": 11, "submitted/pending": 4})
	equal(t, "the stop", must(b.DB.Setpoint(t.Context(), pg.DispatchStop)), "")
	equal(t, "POSTs", b.traffic().Posts, 15)
}

func TestAPaymentThatIsTakenEndsARunOfFailures(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.PayCenter.Concurrency = 1
	b.answerPayments(func(n int, w http.ResponseWriter, pay func()) {
		if n == failuresToStop {
			pay()
		} else {
			w.WriteHeader(http.StatusBadGateway)
		}
	})
	b.queue(failuresToStop + 1)
	b.run(job.Dispatch)
	equal(t, "statuses", b.statuses(), map[string]int{"unknown/pending": failuresToStop, "submitted/pending": 1})
}

func TestRefusalsAndDuplicatesNeverStopDispatch(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.PayCenter.Concurrency = 1
	b.answerPayments(func(n int, w http.ResponseWriter, _ func()) {
		if n <= 11 {
			replyWith(w, http.StatusUnprocessableEntity, errorBody("70700"))
		} else {
			replyWith(w, http.StatusConflict, errorBody("70080"))
		}
	})
	b.queue(22)
	b.run(job.Dispatch)
	equal(t, "statuses", b.statuses(), map[string]int{"refused/none": 11, "unknown/pending": 11})
}

func TestAnAttemptOfADeadProcessBecomesUnknownAndIsNotSentAgain(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.queue(1)
	must(b.Store.AdmitStaged(t.Context(), noon))
	must(b.Store.Observe(t.Context(), store.Updates([]recon.FactID{b.item(firstID).Transfer.ID}, func(*recon.Item) []recon.Observation {
		return []recon.Observation{{Kind: recon.Attempted, At: noon, Attempt: 1, API: recon.PIPA}}
	})))
	equal(t, "counts", b.run(job.Dispatch).Stages[0].Counts.String(), "abandoned=1")
	equal(t, "statuses", b.statuses(), map[string]int{"unknown/pending": 1})
	equal(t, "POSTs", b.traffic().Posts, 0)
}

func TestASignalLetsRequestsInFlightFinishAndClaimsNoMore(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	ctx, signal := context.WithCancel(t.Context())
	defer signal()
	b.answerPayments(func(n int, _ http.ResponseWriter, pay func()) {
		if n == b.PayCenter.Concurrency {
			equal(t, "in flight", b.statuses(), map[string]int{"sending/pending": 4, "queued/none": 6})
			signal()
		}
		<-ctx.Done()
		pay()
	})
	b.queue(10)
	mentions(t, must(b.Run(ctx, RunRequest{Stages: []job.Stage{job.Dispatch}})).Stages[0].Message, "stopped before it was done")
	equal(t, "afterwards", b.statuses(), map[string]int{"submitted/pending": 4, "queued/none": 6})
	equal(t, "run log", results(must(b.Ops.Runs(t.Context(), 10))), "dispatch:interrupted")
}

func TestHistoryThatArrivesBetweenLookupAndPostStopsThePayment(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	request := b.queue(1)[0]
	var once sync.Once
	b.intercept(&b.PayCenter.URL, func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if r.Method == http.MethodGet {
			once.Do(func() { must(b.importHistory(ingest.TransfersOptions{}, historyRow(request))) })
		}
		next.ServeHTTP(w, r)
	})
	b.run(job.Dispatch)
	equal(t, "traffic", b.traffic(), simulator.Traffic{Lookups: 1})
}

func TestAHeldEventStopsThePaymentThatALookupMisses(t *testing.T) {
	t.Parallel()
	for name, header := range map[string]string{
		"no id":         "<EventTimeDt>2026-06-02T16:00:02</EventTimeDt>",
		"no time":       "<EventUniqueId>1</EventUniqueId>",
		"the year 2062": "<EventUniqueId>1</EventUniqueId><EventTimeDt>2062-06-02T16:00:02</EventTimeDt>",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			b := newBench(t)
			b.queue(2)
			var once sync.Once
			b.intercept(&b.PayCenter.URL, func(w http.ResponseWriter, r *http.Request, next http.Handler) {
				// The last moment at which the event can be of use: the queue has been read.
				once.Do(func() {
					b.importEvent(header, map[string]string{"X-Request-ID": string(benchRules().Institution.RequestID(firstID))})
				})
				next.ServeHTTP(w, r)
			})
			equal(t, "counts", b.run(job.Dispatch).Stages[0].Counts.String(), "admitted=2 held=1 sent=1")
			equal(t, "POSTs", b.traffic().Posts, 1)
			mentions(t, b.item(firstID).Status.Reason, "an event that cannot be used names it")
		})
	}
}

func TestAnEventWhoseIDsConflictHoldsThePaymentAndADryRunSaysSo(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.queue(1)
	b.run(job.Dispatch)
	named := b.queue(2)[0].BusinessID
	b.importEvent(soundEventHeader, map[string]string{
		"X-Request-ID": string(benchRules().Institution.RequestID(recon.BusinessID(named))), "PmtHubTrakId": string(b.item(firstID).TrackID()),
	})

	preview := must(b.Pay().PreviewDispatch(t.Context()))
	equal(t, "due and held in the dry run", []int{len(preview.Due), len(preview.Holds)}, []int{2, 1})
	mentions(t, preview.Holds[preview.Due[0].Transfer].Note, "an event that cannot be used names it")
	limited := b.Jobs
	limited.PayCenter.Limits.MaxAmount = 1
	preview = must(limited.Pay().PreviewDispatch(t.Context()))
	mentions(t, preview.Holds[preview.Due[0].Transfer].Note, "an event that cannot be used names it")

	equal(t, "counts", b.run(job.Dispatch).Stages[0].Counts.String(), "admitted=2 held=1 sent=1")
	equal(t, "submission", b.item(named).Status.Submission, recon.Held)
}
