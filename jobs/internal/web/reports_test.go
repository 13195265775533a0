package web

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"payrecon/exporters"
	"payrecon/jobs"
	"payrecon/jobs/internal/ingest"
	"payrecon/jobs/internal/job"
	"payrecon/jobs/internal/publish"
	"payrecon/recon"
	"payrecon/sql/ops"
	"payrecon/sql/reports"
)

func TestEveryPageWorksBeforeThereIsAnything(t *testing.T) {
	t.Parallel()
	u := newBank(t).user("approver", recon.Approver)
	for path, want := range map[string]string{
		"/": "No report yet", "/reports": "No report has been issued yet", "/reports/rerun": "Rerun a range",
		"/exceptions": "This list is empty", "/payments": "No payment is stored yet", "/runs": "No stage has run yet",
	} {
		u.get(path).is(http.StatusOK, want)
	}
	for _, path := range []string{"/reports/1", "/reports/0", "/reports/99999999999", "/reports/x/download", "/signin/oidc", "/static/none", "/none"} {
		u.get(path).is(http.StatusNotFound)
	}
}

func TestHomeNeverShowsAnOldOrIncompleteReportAsLastNightsCleanOne(t *testing.T) {
	t.Parallel()
	b := newBank(t, func(c *Config) { c.SessionLifetime = 100 * time.Hour })
	u := b.user("viewer", recon.Viewer)
	must(b.Jobs.Run(t.Context(), jobs.RunRequest{Stages: []job.Stage{job.Report}}))
	u.get("/").is(http.StatusOK, "Last night's report", "May 27, 2026 Incomplete", "Its inputs were incomplete").lacks("Clean")

	lastNight := recon.Range{From: week.To, To: week.To}
	must(b.Ingest().ImportLedger(t.Context(), b.input("ledger.csv", ledgerHeading), ingest.LedgerOptions{Covers: week}))
	must(b.Publish().Report(t.Context(), publish.Request{Days: lastNight, Format: exporters.XLSX}))
	b.report()
	u.get("/").is(http.StatusOK, "Wednesday, May 27, 2026 Clean", "Version 2", "No exception is open").lacks("has not been issued")

	b.elapsed.Add(int64(24 * time.Hour))
	b.failStage("pull", "EES did not answer")
	u.get("/").is(http.StatusOK, "Last night's report has not been issued", "Fetching events did not finish")
}

func (b *bank) failStage(stage, message string) {
	run := must(b.Ops.BeginRun(b.Context(), "5f2c9a1e", stage, b.Clock()))
	run.Result, run.EndedAt, run.Message = ops.Failed, b.Clock(), message
	b.check(b.Ops.EndRun(b.Context(), run))
}

func TestRunsArePagedAndFailuresCanBeFound(t *testing.T) {
	t.Parallel()
	b := newBank(t)
	b.failStage("pull", "EES did not answer")
	for range runsPerPage {
		run := must(b.Ops.BeginRun(t.Context(), "later", "poll", b.Clock()))
		run.Result, run.EndedAt, run.Counts = ops.Succeeded, b.Clock(), ops.Counts{"looked_up": 1200}
		b.check(b.Ops.EndRun(t.Context(), run))
	}
	u := b.user("viewer", recon.Viewer)
	u.get("/runs").is(http.StatusOK, "Looked up 1,200", "Older", "09:00 EDT").lacks("EES did not answer")
	u.get("/runs?before=2").is(http.StatusOK, "EES did not answer").lacks("Looked up", "Older")
	u.get("/runs?failed=1").is(http.StatusOK, "EES did not answer").lacks("Looked up")
}

func TestASignedVersionShowsWhenItIsSuperseded(t *testing.T) {
	t.Parallel()
	b := newBank(t).loadWeek().report()
	first, second := b.user("first", recon.Approver), b.user("second", recon.Approver)
	first.post("/reports/1/sign", "as", "preparer").is(http.StatusOK, "someone else must review it")
	first.get("/").is(http.StatusOK, "Nothing awaits you")
	second.get("/").is(http.StatusOK, "Report for May 22 to May 27, 2026Version 1, prepared by first")
	second.post("/reports/1/sign", "as", "preparer").is(http.StatusUnprocessableEntity, "Someone has signed it since", "Sign as reviewer")
	second.post("/reports/1/sign", "as", "reviewer").is(http.StatusOK, "You signed version 1 as its reviewer")

	b.report()
	first.post("/reports/2/sign", "as", "preparer").is(http.StatusOK)
	b.report()
	second.get("/").is(http.StatusOK, "Nothing awaits you")
	second.get("/reports").is(http.StatusOK, "Signed by first and second Superseded by version 3")
	second.get("/reports/1").is(http.StatusOK, "Version 3 replaces this one", "Signed")
	second.post("/reports/2/sign", "as", "reviewer").is(http.StatusUnprocessableEntity, "Version 3 supersedes it")
}

func TestDownloadsAreAuditedButNotListedAsManualActions(t *testing.T) {
	t.Parallel()
	b := newBank(t).loadWeek().report()
	u := b.user("viewer", recon.Viewer)
	issued := must(b.Reports.List(t.Context(), reports.Filter{}))[0]
	p := u.get("/reports/1/download").is(http.StatusOK)
	if sum := fmt.Sprintf("%x", sha256.Sum256(p.body)); sum != issued.SHA256 {
		t.Errorf("the workbook's SHA-256 is %s, and it was issued with %s", sum, issued.SHA256)
	}
	if got := p.header.Get("Content-Disposition"); got != "attachment; filename=payrecon-123456780-production-2026-05-22-to-2026-05-27-v1.xlsx" {
		t.Error(got)
	}
	u.get("/reports/1/download?format=csv").is(http.StatusOK, "PAY-0021")
	u.get("/reports/1/download?format=json").is(http.StatusOK, "open_exceptions")
	u.get("/reports/1/download?format=pdf").is(http.StatusUnprocessableEntity, "use xlsx, csv or json")
	u.get("/exceptions/download?format=json").is(http.StatusUnprocessableEntity, "xlsx or csv")
	const download = "viewer|download|report version 1"
	manual := []string{"payrecon|import history|requests.csv", "payrecon|import events|events.xml", "payrecon|import ledger|ledger.csv", "operator|add user|viewer"}
	if got, want := b.audit(), slices.Concat(manual, []string{"viewer|sign in|as viewer", download, download, download}); !slices.Equal(got, want) {
		t.Errorf("the audit log has %q", got)
	}
	night := must(b.Jobs.Run(t.Context(), jobs.RunRequest{Stages: []job.Stage{job.Report}}))
	var listed []string
	for _, a := range night.Report.Actions {
		listed = append(listed, fmt.Sprintf("%s|%s|%s", a.Actor, a.Action, a.Subject))
	}
	if !slices.Equal(listed, manual) {
		t.Errorf("the report lists %q", listed)
	}
}

// slowWork reruns only as far as the test lets it, and cannot read a report.
type slowWork struct {
	Work
	halfway, proceed chan struct{}
}

func (w slowWork) Rerun(ctx context.Context, days recon.Range, listMatched bool, progress func(float64)) (int, error) {
	progress(0.5)
	w.halfway <- struct{}{}
	select {
	case <-w.proceed:
		return w.Work.Rerun(ctx, days, listMatched, progress)
	case <-ctx.Done():
		return 0, ctx.Err()
	}
}

func (slowWork) Download(context.Context, int, exporters.Format, io.Writer) error {
	return errors.New("the disk is full")
}

func newSlowBank(t *testing.T) (*browser, slowWork) {
	t.Helper()
	slow := slowWork{halfway: make(chan struct{}, 1), proceed: make(chan struct{})}
	return newBank(t, func(c *Config) { slow.Work = c.Work; c.Work = slow }).user("preparer", recon.Preparer), slow
}

func (u *browser) rerun(from, to string) page {
	return u.post("/reports/rerun", "from", from, "to", to)
}

func TestRerunsRunInTheBackgroundOneAtATime(t *testing.T) {
	t.Parallel()
	u, slow := newSlowBank(t)
	for want, days := range map[string][2]string{
		"swap them": {"2026-05-27", "2026-05-22"}, "has not begun": {"2026-05-22", "2026-05-29"}, "Give both": {"", "2026-05-22"},
		"is not a date": {"May", "2026-05-22"}, "the limit is 3660": {"2001-01-01", "2026-05-22"},
	} {
		u.rerun(days[0], days[1]).is(http.StatusUnprocessableEntity, want)
	}
	u.rerun("2026-05-22", "2026-05-27").is(http.StatusOK)
	awaitSignal(t, slow.halfway)
	for tries := 0; tries < 300 && !strings.Contains(u.get("/reports/rerun").text(), "50% done"); tries++ {
		time.Sleep(progressInterval / 10)
	}
	if p := u.get("/reports/rerun").is(http.StatusOK, "50% done"); p.header.Get("Refresh") == "" {
		t.Error("the page does not reload itself")
	}
	u.rerun("2026-05-22", "2026-05-22").is(http.StatusConflict, "The rerun of 2026-05-22 to 2026-05-27 by preparer is still at work")
	close(slow.proceed)
	u.site.Drain(t.Context())
	u.get("/reports/rerun").is(http.StatusOK, "is done", "Report, version 1", "preparer Rerun 2026-05-22 to 2026-05-27")
	u.rerun("2026-05-22", "2026-05-22").is(http.StatusServiceUnavailable, "is stopping")

	p := u.get("/reports/1/download").is(http.StatusInternalServerError).lacks("disk")
	if p.header.Get("Content-Disposition") != "" || slices.Contains(u.audit(), "preparer|download|report version 1") {
		t.Error("a download that failed was offered or logged")
	}
}

func TestADrainThatRunsOutOfTimeStopsTheRerun(t *testing.T) {
	t.Parallel()
	u, slow := newSlowBank(t)
	u.rerun("2026-05-22", "2026-05-27")
	awaitSignal(t, slow.halfway)
	over, end := context.WithCancel(t.Context())
	end()
	u.site.Drain(over)
	u.get("/reports/rerun").is(http.StatusOK, "The rerun failed")
	u.get("/reports").is(http.StatusOK, "No report has been issued", "failed")
}

func (u *browser) upload(content string, fields ...string) page {
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	for i := 0; i < len(fields); i += 2 {
		u.check(form.WriteField(fields[i], fields[i+1]))
	}
	must(io.WriteString(must(form.CreateFormFile("file", "core.csv")), content))
	u.check(form.Close())
	return u.send(http.MethodPost, "/reports/upload", form.FormDataContentType(), &body)
}

func TestAnUploadIsBoundedAndAudited(t *testing.T) {
	t.Parallel()
	const limit = 1 << 20
	u := newBank(t, func(c *Config) { c.maxUploadBytes = limit }).user("preparer", recon.Preparer)
	ledger := weekFile("ledger.csv")
	u.upload(strings.Repeat("x", limit+1), "kind", "ledger").is(http.StatusRequestEntityTooLarge, "over the limit of 1 MiB")
	u.upload(weekFile("requests.csv"), "kind", "transfers").is(http.StatusUnprocessableEntity, "whether it is a ledger file or a statement")
	u.upload(ledger+"soon,1,2,D,,,\n", "kind", "ledger").is(http.StatusUnprocessableEntity, "core.csv was not loaded: 1 row has a fault")
	u.upload(ledger, "kind", "ledger", "from", "2026-05-22", "to", "2026-06-01").is(http.StatusUnprocessableEntity, "has not begun")
	u.post("/reports/upload", "kind", "ledger").is(http.StatusUnprocessableEntity, "hoose a file")
	u.send(http.MethodPost, "/reports/upload", "multipart/form-data; boundary=b", strings.NewReader("--b\r\nContent-Disposition: form-data; name=file; filename=a.csv\r\n\r\npost_d")).
		is(http.StatusUnprocessableEntity, "did not arrive whole")
	u.upload(ledger, "kind", "ledger", "dry_run", "on").is(http.StatusOK, "32 new")
	u.upload(ledger, "kind", "ledger", "from", "2026-05-18", "to", "2026-05-27").is(http.StatusOK, "32 new. It covers 2026-05-18")
	if got := u.audit()[2:]; !slices.Equal(got, []string{"preparer|upload ledger|core.csv"}) {
		t.Errorf("the audit log has %q", got)
	}
}

func TestEachCountOfClearedExceptionsSaysSinceWhat(t *testing.T) {
	t.Parallel()
	b := newBank(t).loadWeek()
	must(b.Publish().Report(t.Context(), publish.Request{Days: recon.Range{From: week.From, To: week.From}, Format: exporters.JSON, To: publish.Destination{Out: io.Discard}}))
	u := b.report().report().user("viewer", recon.Viewer)
	u.get("/reports/1").is(http.StatusOK, "No report of earlier days").lacks("0 cleared")
	u.get("/reports/3").is(http.StatusOK, "version 2 of these same days: 0 new, 0 cleared", "cleared since the earlier days", "report, version 1")
}

func awaitSignal[T any](t *testing.T, signal <-chan T) {
	t.Helper()
	select {
	case <-signal:
	case <-time.After(30 * time.Second):
		t.Fatal("the signal never came")
	}
}
