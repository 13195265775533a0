package jobs

import (
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"testing"
	"time"

	"payrecon/jobs/internal/job"
	"payrecon/recon"
)

func (b *bench) scrape() string {
	reply := httptest.NewRecorder()
	b.Metrics([]Entry{must(NewEntry("30 5 * * *", nil))}).ServeHTTP(reply, httptest.NewRequest(http.MethodGet, "/metrics", nil))
	equal(b.t, "status", reply.Code, http.StatusOK)
	return regexp.MustCompile(`(?m)^(# \w+ )?(go|process)_.*\n`).ReplaceAllString(reply.Body.String(), "")
}

func TestMetricsComeFromTheDatabase(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.PayCenter.Send, b.EES.Password = false, "wrong"
	b.queue(2)
	must(b.Run(t.Context(), RunRequest{Stages: []job.Stage{job.Pull, job.Dispatch, job.Ledger}}))
	_, release, err := b.DB.Lock(t.Context(), string(job.Pull), func() {})
	check(t, err)
	must(b.Ops.BeginRun(t.Context(), "elsewhere", string(job.Pull), noon))
	b.EES.Password = b.sim.Secrets()["PAYRECON_EES_PASSWORD"]
	b.receive(1)
	must(b.sim.Push(t.Context(), b.listen()))
	b.clock.advance(90 * time.Second)
	mentions(t, b.scrape(),
		`payrecon_stage_last_result{result="failed",stage="pull"} 1`, `payrecon_stage_last_success_timestamp_seconds{stage="pull"} 0`,
		`payrecon_stage_last_success_timestamp_seconds{stage="ledger"} 1.780416e+09`, "payrecon_transfers_queued 2\n",
		"payrecon_queue_age_seconds 150\n", "payrecon_push_backlog 1\n", "payrecon_push_backlog_age_seconds 90\n", "payrecon_database_up 1\n")

	release()
	mentions(t, b.scrape(), `payrecon_stage_last_result{result="interrupted",stage="pull"} 1`)

	check(t, b.DB.Close())
	equal(t, "in an outage", regexp.MustCompile(`(?m)^payrecon_.*`).FindAllString(b.scrape(), -1), []string{"payrecon_database_up 0"})
}

func TestTheNightlyReportIsBehindFromItsSlotUntilItIsComplete(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	const onTime, behind = "payrecon_nightly_report_behind 0\n", "payrecon_nightly_report_behind 1\n"
	b.run(job.Ledger)
	b.clock.set(on(tuesday+1, 5, 29))
	mentions(t, b.scrape(), onTime)
	b.clock.set(on(tuesday+1, 5, 30))
	mentions(t, b.scrape(), behind)
	b.run()
	mentions(t, b.scrape(), behind)
	must(b.sim.WriteExports(b.Ledger.Inbox))
	b.run()
	mentions(t, b.scrape(), onTime)
	b.clock.set(on(tuesday+2, 5, 30))
	mentions(t, b.scrape(), behind)
}

func TestTheAlertsAndTheManualNameTheMetricsThatExist(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.setFloors(map[recon.Rail]recon.Cents{recon.RTP: 1})
	b.closeRTP(tuesday-1, "5.00")
	b.run(job.Ledger)
	served, name := b.scrape(), regexp.MustCompile(`payrecon_[a-z_]+`)
	alerts, manual := string(must(os.ReadFile("../docs/alerts.yml"))), string(must(os.ReadFile("../docs/operations.md")))
	equal(t, "the alerts name any", name.MatchString(alerts), true)
	for _, metric := range name.FindAllString(alerts+manual, -1) {
		mentions(t, served, "# TYPE "+metric+" gauge")
	}
	for _, metric := range name.FindAllString(served, -1) {
		mentions(t, manual, "`"+metric+"`")
	}
}
