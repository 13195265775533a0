package speed

import (
	"io"
	"log/slog"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"time"

	"payrecon/fixtures/simulator"
	"payrecon/jobs/internal/web"
	"payrecon/recon"
	"payrecon/sql/custody"
	"payrecon/sql/ops"
	"payrecon/sql/pg"
	"payrecon/sql/reports"
	"payrecon/sql/users"
)

// comparePages sets the pages of a bank with a month of payments against those of one that has only
// as many open exceptions. The target is a ratio of 2, or under 50 ms.
func comparePages(b *testing.B, month *bank, t traffic) {
	b.Helper()
	few, small := traffic{perDay: t.perDay / 5, allBroken: true}, emptyBank(b)
	small.load(few.firstFiles()...)
	small.report(few)
	small.settle()
	const open = "payrecon.exception WHERE status = 'open'"
	small.expectRows(open, month.count(open))

	baseline := small.timePages()
	for name, took := range month.timePages() {
		b.ReportMetric(float64(took.Microseconds())/1000, name+"-ms")
		b.ReportMetric(took.Seconds()/baseline[name].Seconds(), name+"-ratio")
	}
}

// servePages signs in over HTTP. timePage gives the best time of a page, which must show a text.
func (k *bank) servePages() (facts *pg.DB, timePage func(path, shows string) time.Duration) {
	k.tb.Helper()
	ctx, now := k.tb.Context(), k.now
	facts = must(pg.Open(ctx, k.url, recon.Rules{
		Institution: recon.Institution{RoutingNumber: simulator.RoutingNumber, Environment: simulator.Environment},
		Zone:        newYork, Cutoffs: recon.Cutoffs{Zone: newYork},
		Reading: recon.ReadingRules{InstID: simulator.RoutingNumber, ProdEnv: "PROD"},
	}))
	k.tb.Cleanup(func() { check(k.tb, facts.Close()) })
	const name, password = "viewer", "a password for a benchmark"
	check(k.tb, users.New(facts).AddUser(ctx, users.UserChange{Name: name, By: "benchmark", At: now()}, recon.Viewer, password))
	server := httptest.NewServer(must(web.New(ctx, web.Config{DB: facts, Reports: reports.New(facts), Ops: ops.New(facts, custody.New(facts)), Users: users.New(facts), Work: onlyReads{}, Now: now, Log: slog.New(slog.DiscardHandler)})))
	k.tb.Cleanup(server.Close)
	browser := http.Client{Jar: must(cookiejar.New(nil))}
	check(k.tb, must(browser.PostForm(server.URL+"/signin", url.Values{"name": {name}, "password": {password}})).Body.Close()) //nolint:bodyclose // it is closed

	return facts, func(path, shows string) time.Duration {
		return fastest(func() {
			reply, err := browser.Get(server.URL + path)
			check(k.tb, err)
			defer reply.Body.Close()
			if body := string(must(io.ReadAll(reply.Body))); reply.StatusCode != http.StatusOK || !strings.Contains(body, shows) {
				k.tb.Fatalf("%s gave %s, without %s", path, reply.Status, shows)
			}
		})
	}
}

func (k *bank) timePages() map[string]time.Duration {
	k.tb.Helper()
	_, timePage := k.servePages()
	worst := column[string](k.tb, k.db, "SELECT id FROM payrecon.exception WHERE status = 'open' ORDER BY at_risk DESC, date, id LIMIT 1")[0]
	return map[string]time.Duration{
		"home": timePage("/", "/download"), "exceptions": timePage("/exceptions", worst), "payment": timePage("/payments?id="+worst, worst),
	}
}

// onlyReads is enough for the pages that change nothing.
type onlyReads struct{ web.Work }

func (onlyReads) Stages() []string   { return []string{"report"} }
func (onlyReads) MaxReportDays() int { return 1 }
