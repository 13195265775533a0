package jobs

import (
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/pelletier/go-toml/v2"

	"payrecon/fixtures/simulator"
	"payrecon/jobs/internal/ingest"
	"payrecon/jobs/internal/job"
	"payrecon/jobs/internal/publish"
	"payrecon/recon"
	"payrecon/sql/pg"
	"payrecon/sql/store"
)

// examine expects a result of the doctor's check of that name, and returns its words.
func (b *bench) examine(payment, name string, want Health) string {
	b.t.Helper()
	checks := b.Examine(b.t.Context(), payment)
	found := checks[slices.IndexFunc(checks, func(c Check) bool { return c.Name == name })]
	equal(b.t, name+": "+found.Detail, found.Result, want)
	return found.Detail + " " + found.Fix
}

func (b *bench) countCalls(address *string) *atomic.Int32 {
	var calls atomic.Int32
	b.intercept(address, func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		calls.Add(1)
		next.ServeHTTP(w, r)
	})
	return &calls
}

func TestTheDoctorSendsNothingPullsNothingAndAbandonsNothing(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	searches := b.countCalls(&b.EES.URL)
	first := b.queue(2)[0].BusinessID
	must(b.Store.AdmitStaged(t.Context(), noon))
	must(b.Store.Observe(t.Context(), store.Updates([]recon.FactID{b.item(first).Transfer.ID}, func(*recon.Item) []recon.Observation {
		return []recon.Observation{{Kind: recon.Attempted, At: noon, Attempt: 1, API: recon.PIPA}}
	})))

	b.examine("", "PayCenter", CheckPassed)
	equal(t, "traffic", b.traffic(), simulator.Traffic{Lookups: 1})
	equal(t, "searches", searches.Load(), 0)
	equal(t, "statuses", b.statuses(), map[string]int{"sending/pending": 1, "queued/none": 1})
	equal(t, "files left", len(must(os.ReadDir(b.Reporting.Dir))), 0)
}

func TestTheDoctorFetchesNoTokenThatMightRevokeAStages(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.sendByLegacy()()
	pipa, legacy := b.countCalls(&b.PayCenter.URL), b.countCalls(&b.PayCenter.Legacy.URL)
	b.withCredentials(func() {
		mentions(t, b.examine("", "PayCenter", NotChecked), "a running stage")
		b.examine("", "legacy API", NotChecked)
	})
	opened := b.Jobs
	b.DB = nil
	mentions(t, b.examine("", "PayCenter", NotChecked), "database")
	equal(t, "calls", pipa.Load()+legacy.Load(), 0)
	b.Jobs = opened
	b.examine("", "legacy API", CheckPassed)
}

func TestTheDoctorSeesThatALostReferenceMakesAskingFirstBlind(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	migrate := b.sendByLegacy()
	requests := simulator.WithoutFees(b.requests.Take(1))
	b.stage(requests...)
	id := requests[0].BusinessID
	must(b.Store.AdmitStaged(t.Context(), noon))
	mentions(t, b.examine(id, "payment", CheckFailed), "is queued")
	b.run(job.Dispatch)
	b.examine(id, "payment", CheckPassed)
	migrate()
	b.examine(id, "payment", CheckPassed)

	b.intercept(&b.PayCenter.Legacy.URL, func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		r.URL.RawQuery = strings.ReplaceAll(r.URL.RawQuery, string(b.item(id).RequestID()), "00000000-0000-4000-8000-000000000001")
		next.ServeHTTP(w, r)
	})
	b.examine(id, "legacy API", CheckPassed)
	mentions(t, b.examine(id, "payment", CheckFailed), "could pay it again", "paycenter.legacy.fields.request_reference")
	b.PayCenter.Legacy.Secret = ""
	b.examine(id, "payment", CheckFailed)
}

func TestTheDoctorDistrustsALookupThatFindsAnything(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.intercept(&b.PayCenter.URL, func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if r.Method != http.MethodGet {
			next.ServeHTTP(w, r)
			return
		}
		_, _ = w.Write([]byte(`{"PmtHubTrakId": "trk-1", "Status": "Accepted"}`))
	})
	mentions(t, b.examine("", "PayCenter", CheckFailed), "made-up request id found a payment")
}

func TestTheDoctorTriesTheCoreButNotDuringItsStage(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	var settings struct {
		Ledger struct{ JXchange map[string]string }
	}
	check(t, toml.Unmarshal([]byte(b.sim.SettingsFor(simulator.Options{History: simulator.GLHistSrch, OAuth: true})), &settings))
	s, core := settings.Ledger.JXchange, &b.Ledger.JXchange
	core.URL, core.TokenURL, core.ClientID = s["url"], s["token_url"], s["client_id"]
	core.Environment, core.ConsumerName, core.ConsumerProduct = s["environment"], s["consumer_name"], s["consumer_product"]
	b.examine("", "jXchange", NotChecked)
	core.Key = "wrong"
	b.examine("", "jXchange", CheckFailed)
	core.Key = simulator.CoreKey()
	b.examine("", "jXchange", CheckPassed)
	core.Core = "cif2020"
	mentions(t, b.examine("", "jXchange", CheckFailed), "ledger.jxchange.core")
	core.Core = ""
	core.GLAccount = "404404"
	b.examine("", "jXchange", CheckFailed)
	core.GLAccount = simulator.ClearingAccount
	b.examine("", "jXchange", CheckPassed)

	_, release, err := b.DB.Lock(t.Context(), string(job.Ledger), func() {})
	check(t, err)
	defer release()
	mentions(t, b.examine("", "jXchange", NotChecked), "a running stage")
}

func TestTheDoctorTriesTheFoldersAndMakesNone(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	j := Jobs{Config: Config{Config: ingest.Config{Ledger: ingest.LedgerConfig{Inbox: dir}}, Reporting: publish.Config{Dir: filepath.Join(dir, "a", "b")}}}
	equal(t, "results", []Health{j.checkInboxes()[0].Result, j.checkReports().Result}, []Health{CheckPassed, CheckPassed})
	equal(t, "made", len(must(os.ReadDir(dir))), 0)
	check(t, os.Symlink("unmounted", filepath.Join(dir, "a")))
	equal(t, "results", []Health{j.checkInboxes()[0].Result, j.checkReports().Result}, []Health{CheckFailed, CheckFailed})
}

func TestTheDoctorJudgesTheServer(t *testing.T) {
	t.Parallel()
	for server, want := range map[pg.Server][]Health{
		{Fsync: true, FullPageWrites: true}:                    {CheckPassed, CheckPassed},
		{Fsync: true, FullPageWrites: true, ReplicasLag: true}: {CheckPassed, CheckWarned},
		{Fsync: true}:          {CheckPassed, CheckWarned},
		{FullPageWrites: true}: {CheckPassed, CheckFailed},
	} {
		var got []Health
		for _, c := range judgeServer(server) {
			got = append(got, c.Result)
		}
		equal(t, "results", got, want)
	}
}

func TestTheDoctorFailsTwoEnvironmentsThatReadTheSameEvents(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	check(t, b.Store.CatchUp(t.Context()))
	b.examine("", "environments", CheckPassed)
	b.reopen(func(r *recon.Rules) { r.Institution.Environment = "another" })
	mentions(t, b.examine("", "environments", CheckFailed), "ees.prod_env PROD", simulator.Environment+" of "+simulator.RoutingNumber)
	b.reopen(func(r *recon.Rules) { r.Institution.Environment, r.Reading.ProdEnv = "another", "UAT" })
	b.examine("", "environments", CheckPassed)
}
