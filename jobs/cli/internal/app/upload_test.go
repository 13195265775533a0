package app

import (
	"bytes"
	"crypto/rand"
	"io"
	"log/slog"
	"mime/multipart"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"time"

	"payrecon/jobs/internal/web"
	"payrecon/recon"
	"payrecon/sql/storetest"
	"payrecon/sql/users"
)

// visitor is a preparer who is signed in to the pages, with the real jobs behind them.
type visitor struct {
	*testing.T
	client *http.Client
	url    string
}

func (v visitor) check(err error) {
	v.Helper()
	if err != nil {
		v.Fatal(err)
	}
}

func newVisitor(t *testing.T) visitor {
	v := visitor{T: t}
	now := func() time.Time { return time.Date(2026, 5, 28, 13, 0, 0, 0, time.UTC) }
	log, settings := slog.New(slog.NewTextHandler(t.Output(), nil)), parse(t, minimal)
	settings.Report.Dir = t.TempDir()
	a, err := Open(t.Context(), settings, Host{DatabaseURL: storetest.URL(t), Getenv: func(string) string { return "" }, Now: now, Log: log})
	v.check(err)
	t.Cleanup(func() { a.Close() })

	server := httptest.NewUnstartedServer(nil)
	v.url = "http://" + server.Listener.Addr().String()
	server.Config.Handler, err = web.New(t.Context(), web.Config{DB: a.DB, Reports: a.Reports, Ops: a.Ops, Users: a.Users, Work: pageWork{a.Ingest(), a.Publish()}, Now: now, Log: log, PublicURL: v.url})
	v.check(err)
	server.Start()
	t.Cleanup(server.Close)

	const password = "a long enough password"
	v.check(a.Users.AddUser(t.Context(), users.UserChange{Name: "preparer", By: "operator", At: now()}, recon.Preparer, password))
	v.client = server.Client()
	v.client.Jar, _ = cookiejar.New(nil)
	v.post("/signin", "application/x-www-form-urlencoded", strings.NewReader(url.Values{"name": {"preparer"}, "password": {password}}.Encode()))
	return v
}

func (v visitor) post(path, contentType string, body io.Reader) (status int, page string) {
	request, err := http.NewRequestWithContext(v.Context(), http.MethodPost, v.url+path, body)
	v.check(err)
	request.Header.Set("Content-Type", contentType)
	response, err := v.client.Do(request)
	v.check(err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	v.check(err)
	return response.StatusCode, string(text)
}

func (v visitor) upload(kind web.UploadKind, content, dryRun, rail string) (status int, page string) {
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	v.check(form.WriteField("kind", string(kind)))
	v.check(form.WriteField("dry_run", dryRun))
	v.check(form.WriteField("rail", rail))
	file, err := form.CreateFormFile("file", "in.csv")
	v.check(err)
	_, err = io.WriteString(file, content)
	v.check(err)
	v.check(form.Close())
	return v.post("/reports/upload", form.FormDataContentType(), &body)
}

func TestACheckGivesTheUploadsVerdictAndEachRefusalIsInWords(t *testing.T) {
	t.Parallel()
	v := newVisitor(t)
	const (
		day       = "\n2026-05-26,1111,1.00,D,a\n2026-05-26,1111,2.00,D,b\n2026-05-26,1111,3.00,D,c\n"
		heading   = "post_date,account,amount,type,"
		statement = "date,rail,sent_count,sent_amount,received_count,received_amount\n"
		loads     = http.StatusOK
		refused   = http.StatusUnprocessableEntity
	)
	var long string // which no index could compress
	for range 150 {
		long += rand.Text()
	}
	for _, c := range []struct {
		name    string
		kind    web.UploadKind
		content string
		status  int
		words   string
	}{
		{"a day", web.LedgerUpload, heading + "description" + day, loads, "3 new"},
		{"that day with other columns", web.LedgerUpload, heading + "reference" + day, refused, "would count twice"},
		{"an id", web.LedgerUpload, heading + "posting_id\n2026-05-25,1111,1.00,D,p1\n", loads, "1 new"},
		{"that id with another amount", web.LedgerUpload, heading + "posting_id\n2026-05-25,1111,2.00,D,p1\n", refused, "with another amount"},
		{"a void row", web.LedgerUpload, heading + "Status\n2026-05-22,1111,1.00,D,Void\n", refused, "ledger.skip_rows"},
		{"no bytes", web.LedgerUpload, "", refused, "was not loaded"},
		{"a broken workbook", web.LedgerUpload, "PK\x03\x04 cut off", refused, "was not loaded"},
		{"a zero byte", web.LedgerUpload, heading + "description\n2026-05-22,1111,1.00,D,a\x00b\n", refused, "was not loaded"},
		{"a long receipt", web.LedgerUpload, heading + "receipt_id\n2026-05-22,1111,1.00,D," + long + "\n", refused, "was not loaded"},
		{"a huge amount", web.LedgerUpload, heading + "reference\n2026-05-22,1111,99999999999999999999.00,D,a\n", refused, "was not loaded"},
		{"the year 0", web.LedgerUpload, heading + "reference\n0000-01-01,1111,1.00,D,a\n", refused, "was not loaded"},
		{"a statement", web.StatementUpload, statement + "2026-05-26,RTP,1,5.00,0,0\n", loads, "1 new or corrected"},
		{"items", web.StatementUpload, "date,rail,direction,amount\n2026-05-26,RTP,sent,5.00\n", loads, "1 sent for $5.00"},
		{"balances", web.BalancesUpload, "date,rail,closing_balance\n2026-05-26,RTP,5.00\n", loads, "1 balance for 2026-05-26"},
		{"totals as balances", web.BalancesUpload, statement, refused, "was not loaded"},
		{"a huge count", web.StatementUpload, statement + "2026-05-25,RTP,99999999999999999999,5.00,0,0\n", refused, "was not loaded"},
		{"a day twice", web.StatementUpload, statement + "2026-05-25,RTP,1,5.00,0,0\n2026-05-25,RTP,2,5.00,0,0\n", refused, "one row for each day"},
	} {
		for _, dryRun := range []string{"on", ""} {
			status, page := v.upload(c.kind, c.content, dryRun, "")
			if strings.Contains(page, "Settings to paste") != (dryRun != "") {
				t.Errorf("%s, dry run %q: the settings to paste belong to a check alone", c.name, dryRun)
			}
			if status != c.status || !strings.Contains(page, c.words) {
				t.Errorf("%s, dry run %q: status %d, want %d and %q", c.name, dryRun, status, c.status, c.words)
			}
		}
	}
}

func TestAnUploadMayNameItsRail(t *testing.T) {
	t.Parallel()
	v := newVisitor(t)
	const items, balances = "date,direction,amount\n2026-05-26,sent,5.00\n", "date,closing_balance\n2026-05-26,5.00\n"
	for _, c := range []struct {
		kind                 web.UploadKind
		content, rail, words string
	}{
		{web.StatementUpload, items, "FedNow", "Items of FedNow for 2026-05-26"},
		{web.StatementUpload, items, "", "no column for rail"},
		{web.BalancesUpload, balances, "RTP", "1 balance for 2026-05-26"},
		{web.BalancesUpload, balances, "ACH", "the rail is RTP or FedNow"},
		{web.LedgerUpload, "post_date,account,amount\n", "RTP", "goes only with a statement or balances"},
	} {
		if _, page := v.upload(c.kind, c.content, "", c.rail); !strings.Contains(page, c.words) {
			t.Errorf("%s of %q: the page lacks %q", c.kind, c.rail, c.words)
		}
	}
}
