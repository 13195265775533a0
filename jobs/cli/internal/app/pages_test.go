package app

import (
	"bytes"
	"errors"
	"log/slog"
	"os"
	"strings"
	"testing"
	"time"

	"payrecon/exporters"
	"payrecon/jobs/internal/web"
	"payrecon/recon"
	"payrecon/sql/storetest"
)

func TestMain(m *testing.M) { os.Exit(storetest.Main(m)) }

func TestThePagesUploadRerunAndDownloadThroughTheJobs(t *testing.T) {
	t.Parallel()
	now := time.Date(2026, 5, 28, 13, 0, 0, 0, time.UTC)
	settings := parse(t, minimal)
	settings.Report.Dir = t.TempDir()
	a, err := Open(t.Context(), settings, Host{
		DatabaseURL: storetest.URL(t), Getenv: func(string) string { return "" }, Now: func() time.Time { return now }, Log: slog.New(slog.DiscardHandler),
	})
	if err != nil {
		t.Fatal(err)
	}
	defer a.Close()
	work := pageWork{a.Ingest(), a.Publish()}

	const ledger = "post_date,account,amount,type,receipt_id\n2026-05-27,00100200,12.50,D,JSTRAY0001\n"
	const statement = "date,rail,sent_count,sent_amount,received_count,received_amount\n2026-05-27,RTP,0,0.00,0,0.00\n"
	const loaded = "in.csv: 1 debit of $12.50 and 0 credits of $0.00, 1 new. It covers 2026-05-27."
	for _, c := range []struct {
		kind          web.UploadKind
		dryRun        bool
		content, want string
	}{
		{web.LedgerUpload, true, ledger, "\n" + loaded + " Dry run: nothing was stored."},
		{web.LedgerUpload, false, ledger + "soon,00100200,1.00,D,\n", "refused: in.csv was not loaded: 1 row has a fault\n  line 3"},
		{web.LedgerUpload, false, ledger, loaded},
		{web.StatementUpload, false, statement, "in.csv: 1 row for 2026-05-27, 1 new or corrected."},
		{web.StatementUpload, false, ledger, "refused: in.csv was not loaded"},
	} {
		got, err := work.Import(t.Context(), web.Upload{Kind: c.kind, Name: "in.csv", Content: strings.NewReader(c.content), DryRun: c.dryRun})
		if refusal, is := errors.AsType[recon.Refusal](err); is {
			got = "refused: " + string(refusal)
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("got %q and %v, want %q", got, err, c.want)
		}
	}

	var done float64
	yesterday := recon.DateOf(now) - 1
	version, err := work.Rerun(t.Context(), recon.Range{From: yesterday, To: yesterday}, true, func(share float64) { done = share })
	if version != 1 || done != 1 || err != nil {
		t.Fatalf("version %d, progress %g: %v", version, done, err)
	}
	var file bytes.Buffer
	if err := work.Download(t.Context(), version, exporters.JSON, &file); err != nil || !strings.Contains(file.String(), "JSTRAY0001") {
		t.Errorf("%v: %s", err, &file)
	}
}
