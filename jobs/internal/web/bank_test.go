package web

import (
	"bytes"
	"context"
	"fmt"
	"html"
	"io"
	"log/slog"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"net/url"
	"os"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"payrecon/exporters"
	"payrecon/jobs"
	"payrecon/jobs/internal/ingest"
	"payrecon/jobs/internal/job"
	"payrecon/jobs/internal/publish"
	"payrecon/recon"
	"payrecon/sql/pg"
	"payrecon/sql/reports"
	"payrecon/sql/store"
	"payrecon/sql/storetest"
	"payrecon/sql/users"
)

func TestMain(m *testing.M) { os.Exit(storetest.Main(m)) }

const password = "a long enough password"

var (
	zone = must(time.LoadLocation("America/New_York"))
	// week is the worked week of the script tests, and morning is on the day after it.
	week    = recon.Range{From: must(recon.ParseDate("2026-05-22")), To: must(recon.ParseDate("2026-05-27"))}
	morning = (week.To + 1).Start(zone).Add(9 * time.Hour)
)

// bank is one institution with its pages on a real server.
type bank struct {
	*testing.T
	jobs.Jobs
	database, url string
	site          *Site
	elapsed       atomic.Int64
}

func newBank(t *testing.T, changes ...func(*Config)) *bank {
	t.Helper()
	return openBank(t, storetest.URL(t), "123456780", changes...)
}

func openBank(t *testing.T, database string, routing recon.RoutingNumber, changes ...func(*Config)) *bank {
	t.Helper()
	b := &bank{T: t, database: database}
	s, err := pg.Open(t.Context(), database, recon.Rules{
		Institution: recon.Institution{RoutingNumber: routing, Environment: "production"}, Zone: zone, MaxAmount: 10_000_000_00,
		Reading: recon.ReadingRules{InstID: string(routing), ProdEnv: "PROD", API: recon.PIPA, NotFoundAfter: time.Hour},
		Match:   recon.MatchRules{OutcomeGrace: time.Hour, EventGrace: 24 * time.Hour, PostingLagDays: 1},
		Cutoffs: recon.Cutoffs{Zone: zone, FedNow: 19*time.Hour + time.Minute},
	})
	b.check(err)
	t.Cleanup(func() { b.check(s.Close()) })
	b.Jobs = jobs.Jobs{Env: job.Env{Log: slog.New(slog.NewTextHandler(t.Output(), nil))}}
	b.Use(s)
	b.Clock = func() time.Time { return morning.Add(time.Duration(b.elapsed.Add(int64(time.Millisecond)))) }
	b.Reporting.Dir, b.Ledger.Files.Zone, b.TransferFiles.Zone, b.StatementFiles.Zone = t.TempDir(), zone, zone, zone

	server := httptest.NewUnstartedServer(nil)
	b.url = "http://" + server.Listener.Addr().String()
	config := Config{DB: s, Reports: b.Reports, Ops: b.Ops, Users: b.Users, Work: work{b.Jobs}, Now: b.Clock, Log: b.Env.Log, PublicURL: b.url}
	for _, change := range changes {
		change(&config)
	}
	b.site, err = New(t.Context(), config)
	b.check(err)
	server.Config.Handler = b.site
	server.Start()
	t.Cleanup(func() { server.Close(); b.site.Drain(t.Context()) })
	return b
}

// work is the jobs, as the pages see them.
type work struct{ jobs.Jobs }

func (work) Stages() []string   { return []string{"pull", "dispatch", "poll", "ledger", "report"} }
func (work) MaxReportDays() int { return publish.MaxReportDays }

func (w work) Rerun(ctx context.Context, days recon.Range, listMatched bool, progress func(float64)) (int, error) {
	issued, err := w.Publish().Report(ctx, publish.Request{Days: days, Format: exporters.XLSX, ListMatched: listMatched, Progress: progress})
	if issued == nil {
		return 0, err
	}
	return issued.Version, err
}

func (w work) Download(ctx context.Context, version int, format exporters.Format, to io.Writer) error {
	_, err := w.Jobs.Publish().Download(ctx, version, format, publish.Destination{Out: to})
	return err
}

func (w work) ExportCorrections(ctx context.Context, by recon.Actor, shown string, format exporters.Format, to io.Writer) (fmt.Stringer, error) {
	return w.Publish().ExportCorrections(ctx, by, shown, format, publish.Destination{Out: to})
}

func (w work) Import(ctx context.Context, upload Upload) (string, error) {
	in := must(ingest.ReadInput(upload.Name, upload.Content))
	defer in.Close()
	result, err := w.Ingest().ImportLedger(ctx, in, ingest.LedgerOptions{ImportOptions: ingest.ImportOptions{DryRun: upload.DryRun, Route: store.ByUpload, By: upload.By}, Covers: upload.Covers})
	if err != nil {
		return "", recon.Refusal(err.Error())
	}
	return result.String(), nil
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (b *bank) check(err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

func (b *bank) input(name, content string) *ingest.Input {
	in := must(ingest.ReadInput(name, strings.NewReader(content)))
	b.Cleanup(func() { b.check(in.Close()) })
	return in
}

func weekFile(name string) string {
	return string(must(os.ReadFile("../../cli/testdata/week/" + name)))
}

func (b *bank) loadWeek() *bank {
	must(b.Ingest().ImportTransfers(b.Context(), b.input("requests.csv", weekFile("requests.csv")), ingest.TransfersOptions{Sent: true}))
	must(b.Ingest().ImportEvents(b.Context(), b.input("events.xml", weekFile("events.xml")), ingest.ImportOptions{}))
	return b.loadLedger(weekFile("ledger.csv"))
}

func (b *bank) loadLedger(content string) *bank {
	must(b.Ingest().ImportLedger(b.Context(), b.input("ledger.csv", content), ingest.LedgerOptions{}))
	return b
}

func (b *bank) report() *bank {
	must(b.Publish().Report(b.Context(), publish.Request{Days: week, Format: exporters.XLSX}))
	return b
}

func (b *bank) exception(id string) reports.Exception {
	b.Helper()
	found := must(b.Reports.Inspect(b.Context(), id, b.Clock()))
	if len(found) != 1 || found[0].Record == nil {
		b.Fatalf("%s has no exception", id)
	}
	return *found[0].Record
}

// audit gives each entry as "actor|action|subject".
func (b *bank) audit() (entries []string) {
	b.check(b.DB.Audit(b.Context(), recon.Range{}, func(a recon.ManualAction) {
		entries = append(entries, string(a.Actor)+"|"+a.Action+"|"+a.Subject)
	}))
	return entries
}

func (b *bank) change(name string) users.UserChange {
	return users.UserChange{Name: name, By: "operator", At: b.Clock()}
}

// browser keeps cookies and follows redirects, and sends its header with every request.
type browser struct {
	*bank
	client *http.Client
	header http.Header
}

func (b *bank) stranger() *browser {
	transport := &http.Transport{}
	b.Cleanup(transport.CloseIdleConnections)
	return &browser{b, &http.Client{Jar: must(cookiejar.New(nil)), Transport: transport}, http.Header{}}
}

// user adds one, and signs them in.
func (b *bank) user(name string, role recon.Role) *browser {
	b.Helper()
	b.check(b.Users.AddUser(b.Context(), b.change(name), role, password))
	u := b.stranger()
	u.signIn(name, password).is(http.StatusOK, "Sign out")
	return u
}

func (u *browser) signIn(name, password string) page {
	return u.post("/signin", "name", name, "password", password)
}

func (u *browser) get(path string) page { return u.send(http.MethodGet, path, "", nil) }

// post takes each field's name and then its value.
func (u *browser) post(path string, fields ...string) page {
	form := url.Values{}
	for i := 0; i < len(fields); i += 2 {
		form.Add(fields[i], fields[i+1])
	}
	return u.send(http.MethodPost, path, "application/x-www-form-urlencoded", strings.NewReader(form.Encode()))
}

func (u *browser) send(method, path, contentType string, body io.Reader) page {
	if strings.HasPrefix(path, "/") {
		path = u.url + path
	}
	request := must(http.NewRequestWithContext(u.Context(), method, path, body))
	request.Header = u.header.Clone()
	request.Header.Set("Content-Type", contentType)
	response, err := u.client.Do(request)
	u.check(err)
	defer response.Body.Close()
	return page{u.T, response.StatusCode, response.Request.URL, response.Header, must(io.ReadAll(response.Body))}
}

// stayPut stops the browser from following redirects.
func (u *browser) stayPut() *browser {
	u.client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return u
}

// page is where a request ended.
type page struct {
	t      *testing.T
	status int
	url    *url.URL
	header http.Header
	body   []byte
}

var tags = regexp.MustCompile(`<[^>]*>`)

func (p page) text() string {
	return oneLine(html.UnescapeString(string(tags.ReplaceAll(bytes.ReplaceAll(p.body, []byte("<td"), []byte(" <td")), nil))))
}

// is checks the status, and that a reader would see each of the texts.
func (p page) is(status int, texts ...string) page {
	p.t.Helper()
	if p.status != status {
		p.t.Fatalf("%s: status %d, want %d: %s", p.url, p.status, status, p.text())
	}
	for _, text := range texts {
		if !strings.Contains(p.text(), text) {
			p.t.Errorf("%s lacks %q: %s", p.url, text, p.text())
		}
	}
	return p
}

func (p page) lacks(texts ...string) page {
	p.t.Helper()
	for _, text := range texts {
		if strings.Contains(p.text(), text) {
			p.t.Errorf("%s shows %q: %s", p.url, text, p.text())
		}
	}
	return p
}

// values lists those of the page's fields that have a name.
func (p page) values(name string) (values []string) {
	for _, match := range regexp.MustCompile(`name="`+name+`" value="([^"]*)"`).FindAllSubmatch(p.body, -1) {
		values = append(values, html.UnescapeString(string(match[1])))
	}
	return values
}

func (w work) Decide(ctx context.Context, ruling reports.Ruling) (map[recon.ExceptionID]recon.Refusal, error) {
	return w.Publish().Decide(ctx, ruling)
}
