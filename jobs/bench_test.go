package jobs

import (
	"bytes"
	"database/sql"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
	_ "time/tzdata" // the tests must not depend on the machine's zone files

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/pelletier/go-toml/v2"

	"payrecon/exporters"
	"payrecon/fixtures/simulator"
	"payrecon/jobs/internal/ingest"
	"payrecon/jobs/internal/job"
	"payrecon/jobs/internal/pay"
	"payrecon/jobs/internal/publish"
	"payrecon/jobs/internal/wire/ees"
	"payrecon/jobs/internal/wire/paycenter"
	"payrecon/recon"
	"payrecon/recon/report"
	"payrecon/sql/ops"
	"payrecon/sql/pg"
	"payrecon/sql/store"
	"payrecon/sql/storetest"
)

func TestMain(m *testing.M) { os.Exit(storetest.Main(m)) }

// Every bench starts at noon on Tuesday 2026-06-02.
var (
	newYork = must(time.LoadLocation("America/New_York"))
	noon    = time.Date(2026, 6, 2, 12, 0, 0, 0, newYork)
	tuesday = recon.DateOf(noon)
)

// bench is Jobs on a database of its own, set up to send through a simulator, under one clock.
// A test may change the Config between runs.
type bench struct {
	Jobs
	t           *testing.T
	clock       *clock
	sim         *simulator.Simulator
	requests    *simulator.Generator
	databaseURL string
	markDir     string
	db          *sql.DB
	log         *logBuffer
}

func newBench(t *testing.T) *bench {
	t.Helper()
	return newBenchOn(t, simulator.Config{Seed: 1})
}

func newBenchOn(t *testing.T, config simulator.Config) *bench {
	t.Helper()
	b := &bench{t: t, clock: &clock{}, requests: simulator.NewGenerator(config.Seed), log: &logBuffer{}}
	b.clock.set(noon)
	config.Now = b.clock.now
	b.sim = must(simulator.Start(config))
	t.Cleanup(b.sim.Close)

	var settings struct {
		PayCenter, EES struct {
			ClientID       string `toml:"client_id"`
			SubscriptionID string `toml:"subscription_id"`
			Username       string
		}
	}
	check(t, toml.Unmarshal([]byte(b.sim.Settings("")), &settings))
	urls, secrets := b.sim.URLs(), b.sim.Secrets()
	b.Jobs = Jobs{Env: job.Env{Clock: b.clock.now, Log: slog.New(slog.NewTextHandler(b.log, nil))}, Config: Config{
		PayCenter: pay.Config{
			Config: paycenter.Config{
				URL: urls.PayCenter, ClientID: settings.PayCenter.ClientID, Secret: secrets["PAYRECON_PAYCENTER_SECRET"],
				Institution: benchRules().Institution, Concurrency: 4,
			},
			Send: true, RetryWait: time.Millisecond, Limits: recon.Limits{MaxQueueAge: 72 * time.Hour},
		},
		Config: ingest.Config{EES: ees.Config{
			URL: urls.EES, SubscriptionID: settings.EES.SubscriptionID,
			Username: settings.EES.Username, Password: secrets["PAYRECON_EES_PASSWORD"],
		}, Ledger: ingest.LedgerConfig{Inbox: t.TempDir()}},
		Reporting: publish.Config{Dir: t.TempDir()},
	}}
	b.useNewDatabase()
	return b
}

func benchRules() recon.Rules {
	return recon.Rules{
		Institution: recon.Institution{RoutingNumber: simulator.RoutingNumber, Environment: simulator.Environment},
		Zone:        newYork, MaxAmount: 10_000_000_00, LookAlikeWindow: 72 * time.Hour,
		Reading: recon.ReadingRules{InstID: simulator.RoutingNumber, ProdEnv: "PROD", API: recon.PIPA, NotFoundAfter: 15 * time.Minute},
		Match:   recon.MatchRules{OutcomeGrace: time.Hour, EventGrace: 24 * time.Hour, PostingLagDays: 1},
		Cutoffs: recon.Cutoffs{Zone: newYork, RTP: 24 * time.Hour, FedNow: 19*time.Hour + time.Minute},
	}
}

// useNewDatabase forgets everything that the simulator remembers, as a second installation does.
func (b *bench) useNewDatabase() {
	db := storetest.URL(b.t)
	connection := must(sql.Open("postgres", db))
	b.t.Cleanup(func() { connection.Close() })
	b.databaseURL, b.db, b.markDir = db, connection, b.t.TempDir()
	b.reopen(func(*recon.Rules) {})
}

// reopen starts again on the same database, with changed settings.
func (b *bench) reopen(change func(*recon.Rules)) {
	b.t.Helper()
	rules := benchRules()
	change(&rules)
	opened, err := pg.Open(b.t.Context(), b.databaseURL, rules)
	check(b.t, err)
	b.t.Cleanup(func() { opened.Close() })
	b.Use(opened)
	b.Custody.KeepMarkIn(b.markDir)
}

// intercept puts a handler in front of a service, such as &b.PayCenter.URL. next is the service.
func (b *bench) intercept(address *string, handle func(w http.ResponseWriter, r *http.Request, next http.Handler)) {
	target := must(url.Parse(*address))
	transport := &http.Transport{}
	next := &httputil.ReverseProxy{
		Rewrite:      func(r *httputil.ProxyRequest) { r.Out.URL.Scheme, r.Out.URL.Host = target.Scheme, target.Host },
		Transport:    transport,
		ErrorHandler: func(http.ResponseWriter, *http.Request, error) { panic(http.ErrAbortHandler) },
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// The server closes a body once the reply begins, which would now and then cut off a proxy still reading it.
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(bytes.NewReader(body))
		handle(w, r, next)
	}))
	b.t.Cleanup(server.Close)
	b.t.Cleanup(transport.CloseIdleConnections)
	*address = server.URL + target.Path
}

// fail makes each of these faults strike at every chance, and no others.
func (b *bench) fail(faults ...simulator.Fault) {
	rates := map[simulator.Fault]float64{}
	for _, fault := range faults {
		rates[fault] = 1
	}
	b.sim.SetFaults(simulator.Faults{Rates: rates})
}

// queue stages the next n payments, from PAY-000001 up, as an upstream system does.
func (b *bench) queue(n int) []simulator.Request {
	b.t.Helper()
	requests := b.requests.Take(n)
	b.stage(requests...)
	return requests
}

func (b *bench) stage(requests ...simulator.Request) {
	b.t.Helper()
	for _, r := range requests {
		_, err := b.db.ExecContext(b.t.Context(), `
			INSERT INTO payrecon.transfer_staging (institution, environment, staged_at, business_id, amount, fee, debtor_name,
				debtor_account, debtor_account_type, creditor_name, creditor_account, creditor_routing, notes)
			VALUES ($1, $2, $3, $4, $5, nullif($6::numeric, 0), $7, $8, $9, $10, $11, $12, $13)`,
			simulator.RoutingNumber, simulator.Environment, b.Clock(), r.BusinessID, r.Amount.String(), r.Fee.String(), r.DebtorName,
			r.DebtorAccount, r.DebtorAccountType, r.CreditorName, r.CreditorAccount, r.CreditorRouting, r.Notes)
		check(b.t, err)
	}
}

// attempt runs one stage, however that ends.
func (b *bench) attempt(stage job.Stage) ops.Run {
	b.t.Helper()
	result, err := b.Run(b.t.Context(), RunRequest{Stages: []job.Stage{stage}})
	check(b.t, err)
	return result.Stages[0]
}

// run runs these stages, or all, and none may fail.
func (b *bench) run(stages ...job.Stage) RunResult {
	b.t.Helper()
	result, err := b.Run(b.t.Context(), RunRequest{Stages: stages})
	check(b.t, err)
	for _, run := range result.Stages {
		if run.Result == ops.Failed {
			b.t.Fatalf("%s failed: %s", run.Stage, run.Message)
		}
	}
	return result
}

// night runs every stage at 02:00 on day, after the core has delivered its files.
func (b *bench) night(day recon.Date) RunResult {
	b.t.Helper()
	b.clock.set(day.Start(newYork).Add(2 * time.Hour))
	must(b.sim.WriteExports(b.Ledger.Inbox))
	return b.run()
}

// item finds one payment by any of its identifiers.
func (b *bench) item(id string) *recon.Item {
	b.t.Helper()
	items, err := b.Store.Find(b.t.Context(), id)
	if err != nil || len(items) != 1 {
		b.t.Fatalf("%s names %d payments: %v", id, len(items), err)
	}
	return items[0]
}

// statuses counts the transfers by "submission/outcome", as upstream systems see them.
func (b *bench) statuses() map[string]int {
	b.t.Helper()
	counts := map[string]int{}
	for _, status := range b.column("SELECT submission || '/' || outcome FROM payrecon.transfer_status") {
		counts[status]++
	}
	return counts
}

// column runs a query that gives one column.
func (b *bench) column(query string, args ...any) (values []string) {
	b.t.Helper()
	rows, err := b.db.QueryContext(b.t.Context(), query, args...)
	check(b.t, err)
	defer rows.Close()
	for rows.Next() {
		var value string
		check(b.t, rows.Scan(&value))
		values = append(values, value)
	}
	check(b.t, rows.Err())
	return values
}

// events are all that are listed, oldest first.
func (b *bench) events() (events []recon.Event) {
	b.t.Helper()
	check(b.t, b.Store.Events(b.t.Context(), false, 0, func(e store.ListedEvent) { events = append(events, e.Event) }))
	slices.Reverse(events)
	return events
}

// patience is how long a test waits for something that must happen.
const patience = 30 * time.Second

// await takes the next value from a channel.
func await[T any](t *testing.T, what string, channel <-chan T) (value T) {
	t.Helper()
	select {
	case value = <-channel:
	case <-time.After(patience):
		t.Fatalf("%s never came", what)
	}
	return value
}

// awaitRow returns once a query gives a row.
func (b *bench) awaitRow(query string) {
	b.t.Helper()
	for deadline := time.Now().Add(patience); len(b.column(query)) == 0; time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			b.t.Fatalf("no row came of: %s", query)
		}
	}
}

func (b *bench) awaitALockWaiter() {
	b.t.Helper()
	b.awaitRow("SELECT pid FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'advisory'")
}

// traffic sums the calls that reached the simulator's PayCenter.
func (b *bench) traffic() (total simulator.Traffic) {
	for _, calls := range b.sim.Books().ByRequestID {
		total.Posts, total.Lookups = total.Posts+calls.Posts, total.Lookups+calls.Lookups
	}
	return total
}

// jsonReport is a report as its JSON file has it.
type jsonReport struct {
	report.Report
	Exceptions, Waiting []recon.Line
}

func (b *bench) report(from, to recon.Date) (report jsonReport) {
	b.t.Helper()
	var file bytes.Buffer
	_, err := b.Publish().Report(b.t.Context(), publish.Request{Days: recon.Range{From: from, To: to}, Format: exporters.JSON, To: publish.Destination{Out: &file}})
	check(b.t, err)
	check(b.t, json.Unmarshal(file.Bytes(), &report))
	return report
}

// input is a file with these lines.
func (b *bench) input(name string, lines ...string) *ingest.Input {
	in := must(ingest.ReadInput(name, strings.NewReader(strings.Join(lines, "\n")+"\n")))
	b.t.Cleanup(func() { in.Close() })
	return in
}

// clock moves only when it is told to.
type clock struct{ unixNano atomic.Int64 }

func (c *clock) now() time.Time           { return time.Unix(0, c.unixNano.Load()) }
func (c *clock) set(to time.Time)         { c.unixNano.Store(to.UnixNano()) }
func (c *clock) advance(by time.Duration) { c.unixNano.Add(int64(by)) }

type logBuffer struct {
	mutex sync.Mutex
	text  []byte
}

func (l *logBuffer) Write(line []byte) (int, error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.text = append(l.text, line...)
	return len(line), nil
}

func (l *logBuffer) String() string {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return string(l.text)
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

// mentions fails unless a text, an error or a list has all the parts in it.
func mentions(t *testing.T, got any, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(fmt.Sprint(got), part) {
			t.Errorf("%q is not in: %v", part, got)
		}
	}
}
