package jobs

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"payrecon/fixtures/simulator"
	"payrecon/jobs/internal/job"
	"payrecon/jobs/internal/notify"
	"payrecon/jobs/internal/pay"
	"payrecon/jobs/internal/wire/webhook"
	"payrecon/recon"
	"payrecon/sql/ops"
)

// hook is one request that reached the receiver.
type hook struct {
	ID, Body, Type string
	Timestamp      time.Time
	Data           struct {
		Institution, Environment string
		BusinessID               string `json:"business_id"`
	}
}

// receiver checks each signature, and answers with answer, or else 200.
type receiver struct {
	mutex  sync.Mutex
	hooks  []hook
	answer func(http.ResponseWriter, hook)
}

// The courier's limits.
const messagesPerPage, outagesToStop, refusalsToStop, webhooksAtOnce = 200, 3, 100, webhook.Connections

func (b *bench) receiveHooks() *receiver {
	key, r := []byte("thirty-two bytes that are secret"), &receiver{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		h := hook{ID: request.Header.Get("Webhook-Id"), Body: string(must(io.ReadAll(request.Body)))}
		mac := hmac.New(sha256.New, key)
		fmt.Fprint(mac, h.ID+"."+request.Header.Get("Webhook-Timestamp")+"."+h.Body)
		equal(b.t, "signature", request.Header.Get("Webhook-Signature"), "v1,"+base64.StdEncoding.EncodeToString(mac.Sum(nil)))
		equal(b.t, "time of the try", request.Header.Get("Webhook-Timestamp"), fmt.Sprint(b.clock.now().Unix()))
		equal(b.t, "error in the body", json.Unmarshal([]byte(h.Body), &h), nil)
		r.mutex.Lock()
		defer r.mutex.Unlock()
		if r.hooks = append(r.hooks, h); r.answer != nil {
			r.answer(w, h)
		}
	}))
	b.t.Cleanup(server.Close)
	b.Notify.Webhook = webhook.Config{URL: server.URL, Secret: "whsec_" + base64.StdEncoding.EncodeToString(key), Timeout: time.Minute}
	return r
}

func (r *receiver) answerWith(answer func(http.ResponseWriter, hook)) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.answer = answer
}

// take returns the requests since it was last called.
func (r *receiver) take() (hooks []hook) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	hooks, r.hooks = r.hooks, nil
	return hooks
}

// typesOf gives the types of each business id's messages, in the order in which they came.
func typesOf(hooks []hook) map[string][]string {
	types := map[string][]string{}
	for _, h := range hooks {
		types[h.Data.BusinessID] = append(types[h.Data.BusinessID], h.Type)
	}
	return types
}

// turnAway stages n faulty rows, from BAD-1 up. Each makes one message.
func (b *bench) turnAway(n int) {
	b.t.Helper()
	b.column(`INSERT INTO payrecon.transfer_staging (institution, environment, business_id)
		SELECT $1, $2, 'BAD-' || n FROM generate_series(1, $3::integer) AS n`, simulator.RoutingNumber, simulator.Environment, n)
	must(b.Store.AdmitStaged(b.t.Context(), b.Now()))
}

func (b *bench) backlog() [2]int {
	backlog := must(b.Ops.OutboxBacklog(b.t.Context()))
	return [2]int{backlog.Waiting, backlog.Dead}
}

func TestANightIsToldOnceAndARestoreRepeatsItsIDs(t *testing.T) {
	t.Parallel()
	b := newBenchOn(t, simulator.Config{Seed: 1, Breaks: map[string]simulator.BreakType{
		"PAY-000002": simulator.NotSent, "PAY-000003": simulator.MissingReversal,
	}})
	r := b.receiveHooks()
	requests := b.queue(3)
	b.turnAway(1)
	b.run(job.Dispatch)
	b.night(tuesday + 1)
	hooks := r.take()
	equal(t, "told", typesOf(hooks), map[string][]string{
		firstID: {"transfer.accepted"}, "PAY-000002": {"transfer.refused"}, "PAY-000003": {"transfer.rejected"},
		"BAD-1": {"request.turned_away"}, "": {"report.issued"},
	})
	for _, h := range hooks {
		equal(t, "source", h.Data.Institution+" "+h.Data.Environment, simulator.RoutingNumber+" "+simulator.Environment)
		equal(t, "has a time", h.Timestamp.IsZero(), false)
		for _, request := range requests {
			equal(t, "holds an account", strings.Contains(h.Body, request.DebtorAccount) || strings.Contains(h.Body, request.CreditorAccount), false)
		}
	}
	check(t, b.Store.Reread(t.Context()))
	b.run(job.Pull, job.Poll, job.Notify)
	equal(t, "told again", r.take(), nil)

	b.useNewDatabase()
	b.stage(requests[0])
	b.run(job.Dispatch, job.Poll, job.Notify)
	again := r.take()
	equal(t, "told after the restore", typesOf(again), map[string][]string{firstID: {"transfer.accepted"}})
	equal(t, "under the same id", slices.ContainsFunc(hooks, func(h hook) bool { return h.ID == again[0].ID }), true)
}

func TestAFailingMessageHoldsBackOnlyItsTransferUntilItIsRevived(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	r := b.receiveHooks()
	b.Notify.GiveUpAfter, b.PayCenter.Limits.MaxAmount = time.Hour, 1
	b.queue(2)
	b.run(job.Dispatch)
	must(b.Pay().Act(t.Context(), pay.Action{Kind: recon.Cancel, By: "operator", Reason: "too large"},
		[]recon.FactID{b.item(firstID).Transfer.ID, b.item("PAY-000002").Transfer.ID}))
	r.answerWith(func(w http.ResponseWriter, h hook) {
		if h.Data.BusinessID == firstID {
			w.WriteHeader(http.StatusInternalServerError)
		}
	})
	mentions(t, b.attempt(job.Notify).Message, "1 message not delivered", "HTTP 500")
	both := []string{"transfer.held", "transfer.cancelled"}
	equal(t, "first run", typesOf(r.take()), map[string][]string{firstID: both[:1], "PAY-000002": both})

	var ids []string
	for _, step := range []struct{ seconds, tries int }{{29, 0}, {1, 1}, {59, 0}, {1, 1}, {3600, 1}, {7200, 0}} {
		b.clock.advance(time.Duration(step.seconds) * time.Second)
		equal(t, fmt.Sprint("result after ", step), b.attempt(job.Notify).Result, ops.Failed)
		hooks := r.take()
		equal(t, fmt.Sprint("tries after ", step), len(hooks), step.tries)
		for _, h := range hooks {
			ids = append(ids, h.ID)
		}
	}
	equal(t, "different ids", len(slices.Compact(ids)), 1)
	equal(t, "waiting and dead", b.backlog(), [2]int{1, 1})
	mentions(t, b.attempt(job.Notify).Message, "gave up on 1 message", "payrecon outbox retry")

	r.answerWith(nil)
	must(b.Ops.ReviveMessages(t.Context(), nil, "operator", "mended", b.Now()))
	b.run(job.Notify)
	equal(t, "once revived", typesOf(r.take()), map[string][]string{firstID: both})
	equal(t, "waiting and dead", b.backlog(), [2]int{})
	equal(t, "audited", b.column("SELECT subject FROM payrecon.audit WHERE action = 'retry'"), []string{"outbox: 1 dead message"})
}

func TestAReceiverThatIsDownCostsFewTries(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	r := b.receiveHooks()
	const messages = messagesPerPage + 50
	b.turnAway(messages)
	r.answerWith(func(http.ResponseWriter, hook) { panic(http.ErrAbortHandler) })
	equal(t, "result", b.attempt(job.Notify).Result, ops.Failed)
	if tries := len(r.take()); tries < outagesToStop || tries >= outagesToStop+webhooksAtOnce {
		t.Errorf("%d tries", tries)
	}

	r.answerWith(func(w http.ResponseWriter, _ hook) {
		w.Header().Set("Retry-After", "600")
		w.WriteHeader(http.StatusTooManyRequests)
	})
	b.attempt(job.Notify)
	r.take()
	r.answerWith(nil)
	b.clock.advance(599 * time.Second)
	mentions(t, b.attempt(job.Notify).Message, "failed, and will be tried again")
	equal(t, "tries before Retry-After", len(r.take()), 0)
	b.clock.advance(time.Second)
	equal(t, "counts", b.run(job.Notify).Stages[0].Counts.String(), fmt.Sprint("delivered=", messages))
	equal(t, "tries after it", len(r.take()), messages)
}

func TestRefusedMessagesDoNotCrowdOutNewOnes(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	r := b.receiveHooks()
	const last = refusalsToStop + 2*webhooksAtOnce
	b.turnAway(last)
	r.answerWith(func(w http.ResponseWriter, h hook) {
		if h.Data.BusinessID != fmt.Sprint("BAD-", last) {
			w.WriteHeader(http.StatusBadRequest)
		}
	})
	equal(t, "delivered at first", b.attempt(job.Notify).Counts["delivered"], 0)
	b.clock.advance(time.Hour)
	equal(t, "delivered next", b.attempt(job.Notify).Counts["delivered"], 1)
}

func TestWhatTheOutboxKeeps(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	age := func() { b.column("UPDATE payrecon.outbox SET queued_at = queued_at - interval '25 hours'") }
	stored := func() int { return len(b.column("SELECT id FROM payrecon.outbox")) }
	b.turnAway(3)
	equal(t, "backlog without a channel", b.backlog(), [2]int{})
	age()
	b.turnAway(2)
	b.run(job.Poll)
	equal(t, "kept without a channel", stored(), 2)

	age()
	b.turnAway(1)
	r := b.receiveHooks()
	b.run(job.Notify)
	equal(t, "told when the channel opens", len(r.take()), 1)

	settings := b.Notify
	b.Notify = notify.Config{}
	b.turnAway(4)
	age()
	b.clock.advance(8 * 24 * time.Hour)
	mentions(t, b.attempt(job.Notify).Message, "the outbox keeps 4 messages")
	equal(t, "kept, less the delivered one", stored(), 4)
	b.Notify = settings
	b.run(job.Notify)
	equal(t, "told when the setting is back", len(r.take()), 4)
}

func TestReportsArriveInOrderAfterAnOutage(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	r := b.receiveHooks()
	r.answerWith(func(w http.ResponseWriter, _ hook) { w.WriteHeader(http.StatusServiceUnavailable) })
	for range 3 {
		b.report(tuesday-1, tuesday-1)
		b.attempt(job.Notify)
		b.clock.advance(time.Minute)
	}
	r.take()
	r.answerWith(nil)
	b.clock.advance(time.Hour)
	b.run(job.Notify)
	hooks := r.take()
	equal(t, "messages", len(hooks), 3)
	for i, h := range hooks {
		mentions(t, h.Body, fmt.Sprintf(`"version":%d,`, i+1))
	}
}
