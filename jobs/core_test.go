package jobs

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/pelletier/go-toml/v2"

	"payrecon/fixtures/simulator"
	"payrecon/jobs/internal/ingest"
	"payrecon/jobs/internal/job"
	"payrecon/jobs/internal/wire/jxchange"
	"payrecon/recon"
	"payrecon/sql/store"
)

func fromTuesday(r *recon.Rules) {
	r.Match.StartDate, r.Match.TransactionCodes = tuesday, []string{"183", "163"}
}

// useCore fetches the ledger from Tuesday on, with no account listed.
func (b *bench) useCore(operation simulator.Operation, oauth bool) {
	var settings struct {
		Ledger struct{ JXchange map[string]string }
	}
	check(b.t, toml.Unmarshal([]byte(b.sim.SettingsFor(simulator.Options{History: simulator.GLHistSrch, OAuth: oauth})), &settings))
	s, secrets := settings.Ledger.JXchange, b.sim.Secrets()
	b.Ledger.ClosedAt = 5 * time.Hour
	b.Ledger.JXchange = ingest.CoreConfig{RetryWait: time.Microsecond, Config: jxchange.Config{
		URL: s["url"], Username: s["username"], Password: secrets["PAYRECON_JXCHANGE_PASSWORD"],
		TokenURL: s["token_url"], ClientID: s["client_id"], Key: simulator.CoreKey(), Core: jxchange.Core(s["core"]),
		Environment: s["environment"], ConsumerName: s["consumer_name"], ConsumerProduct: s["consumer_product"], PageSize: 2,
	}}
	if operation == simulator.GLHistSrch {
		b.Ledger.Files.Settlement, b.Ledger.JXchange.GLAccount = true, simulator.ClearingAccount
	}
	b.reopen(fromTuesday)
}

// morning sets the clock to when the day before has just closed.
func (b *bench) morning(day recon.Date) { b.clock.set(day.Start(newYork).Add(5 * time.Hour)) }

// pay sends n payments, and takes in their events.
func (b *bench) pay(n int) []simulator.Request {
	requests := b.queue(n)
	b.run(job.Dispatch)
	b.clock.advance(10 * time.Minute)
	b.run(job.Pull, job.Poll)
	return requests
}

// searchesOf lists the first pages that work asks for.
func (b *bench) searchesOf(work func()) (searches []string) {
	before := len(b.sim.Books().Searches)
	work()
	for _, s := range b.sim.Books().Searches[before:] {
		if s.Cursor == 0 {
			searches = append(searches, fmt.Sprint(s.From, " ", s.Account, " ", s.AccountType))
		}
	}
	slices.Sort(searches)
	return searches
}

func (b *bench) fetch() []string { return b.searchesOf(func() { b.run(job.Ledger) }) }

func (b *bench) retract(im recon.Imported) {
	must(b.Store.Retract(b.t.Context(), im.Number, "preparer", "a test", b.Now()))
}

// refuse has the core answer searches of one account with a fault, until the result is set to false.
func (b *bench) refuse(account, words string) *atomic.Bool {
	var on atomic.Bool
	on.Store(true)
	b.intercept(&b.Ledger.JXchange.URL, func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		body, _ := io.ReadAll(r.Body)
		if r.Body = io.NopCloser(bytes.NewReader(body)); !on.Load() || !bytes.Contains(body, []byte(">"+account+"<")) {
			next.ServeHTTP(w, r)
			return
		}
		w.WriteHeader(http.StatusInternalServerError)
		fmt.Fprintf(w, `<s:Envelope xmlns:s="http://schemas.xmlsoap.org/soap/envelope/"><s:Body><s:Fault><faultcode>s:Client</faultcode>
			<detail><FaultMsgRec><ErrCode>77</ErrCode><ErrDesc>%s</ErrDesc></FaultMsgRec></detail></s:Fault></s:Body></s:Envelope>`, words)
	})
	return &on
}

// playWeek plants every kind of break. ledger runs each morning, and the last time with all of it posted.
func playWeek(t *testing.T, prepare, ledger func(*bench)) (*bench, jsonReport) {
	breaks := map[string]simulator.BreakType{}
	for i, kind := range simulator.BreakTypes() {
		breaks[fmt.Sprintf("PAY-%06d", 2*i+2)] = kind
	}
	b := newBenchOn(t, simulator.Config{Seed: 3, Breaks: breaks, WrongTypeFaults: true})
	b.PayCenter.Concurrency = 1
	prepare(b)
	for day := tuesday; day <= tuesday+7; day++ {
		if day <= tuesday+4 {
			b.clock.set(day.Start(newYork).Add(13 * time.Hour))
			b.sim.Receive()
			b.pay(7)
		}
		b.morning(day + 1)
		b.run(job.Pull, job.Poll)
		ledger(b)
	}
	return b, b.report(tuesday, tuesday+7)
}

// findings is what a report says, without what names its sources.
func (r jsonReport) findings() (lines []string) {
	for _, line := range slices.Concat(r.Exceptions, r.Waiting) {
		lines = append(lines, fmt.Sprint(line.Type, line.Date, line.Amount, line.BusinessID, line.TrackID, line.ReceiptID, line.Reason))
	}
	slices.Sort(lines)
	for i, day := range r.Days {
		// The core is asked for every day, but exports no file for one without business.
		r.Days[i].LedgerCovered = day.LedgerCovered && day.BusinessDay
	}
	return append(lines, fmt.Sprintf("%v %+v %+v %+v %+v", r.Complete, r.Summary, r.Proof, r.Days, r.Inputs.Postings))
}

func TestAWeekGivesTheSameReportFromFilesAndFromTheCore(t *testing.T) {
	t.Parallel()
	for operation, view := range map[simulator.Operation]simulator.View{simulator.AcctHistSrch: simulator.AllActivity, simulator.GLHistSrch: simulator.Settlement} {
		t.Run(string(operation), func(t *testing.T) {
			t.Parallel()
			files, want := playWeek(t,
				func(b *bench) { b.Ledger.Files.Settlement = view == simulator.Settlement; b.reopen(fromTuesday) },
				func(b *bench) { must(b.sim.WriteExportsOf(view, b.Ledger.Inbox)); b.run(job.Ledger) })
			if !want.Complete || len(want.Exceptions) < len(simulator.BreakTypes())-1 {
				t.Fatalf("the files gave %v", want.findings())
			}
			// Only the accounts that no payment leads to are listed.
			var strays []recon.Account
			for _, account := range files.column(`SELECT DISTINCT account FROM payrecon.posting p WHERE code IN ('183', '163') AND NOT EXISTS (
				SELECT FROM payrecon.transfer t WHERE t.dossier = p.dossier AND ltrim(debtor_account, '0') = ltrim(account, '0'))`) {
				strays = append(strays, recon.Account(account))
			}
			// One operation logs in by OAuth, and the other by password. Every other morning has faults.
			failures := 0
			b, got := playWeek(t,
				func(b *bench) {
					b.useCore(operation, view == simulator.AllActivity)
					b.Ledger.JXchange.Accounts = strays
				},
				func(b *bench) {
					if (b.Today()-tuesday)%2 == 1 {
						b.fail(simulator.HistoryFaults()...)
						failures += b.attempt(job.Ledger).Counts["failed_days"]
						b.sim.SetFaults(simulator.Faults{Rates: map[simulator.Fault]float64{simulator.HistoryPageFailed: 0.2, simulator.HistoryShifted: 0.2}})
						b.attempt(job.Ledger)
						b.fail()
					}
					b.run(job.Ledger)
				})
			equal(t, "the report", got.findings(), want.findings())
			equal(t, "days failed", failures > 0, true)
			equal(t, "searches of an idle run", b.fetch(), nil)
		})
	}
}

func TestADayIsFetchedOnceItHasClosedAndOnlyIfAllOfItArrives(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.useCore(simulator.GLHistSrch, false)
	b.pay(6)
	b.morning(tuesday + 1)
	b.clock.advance(-time.Second)
	equal(t, "searches before the close", b.fetch(), nil)
	b.clock.advance(time.Second)
	for _, fault := range simulator.HistoryFaults() {
		b.fail(fault)
		mentions(t, b.attempt(job.Ledger).Message, "2026-06-02 was not fetched")
		equal(t, "covered", b.covered(), "")
		equal(t, "postings", b.column("SELECT id FROM payrecon.posting"), nil)
	}
	b.fail()
	b.deliver("bad.csv", "junk")
	mentions(t, b.attempt(job.Ledger).Message, "bad.csv")
	equal(t, "covered in spite of the inbox", b.covered(), "2026-06-02")

	var raw strings.Builder
	check(t, b.Store.CopyBatch(t.Context(), &raw, store.Batch{ID: must(b.Store.LedgerImports(t.Context()))[0].ID}))
	equal(t, "records in the kept pages", strings.Count(raw.String(), "<GLHistSrchRec>"), len(b.sim.Books().Postings))
}

func TestWithoutAStartDateFetchingBeginsWhereTheFirstReportDoes(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.useCore(simulator.GLHistSrch, false)
	b.reopen(func(*recon.Rules) {})
	equal(t, "complete", b.run().Report.Complete, true)
	equal(t, "covered", b.covered(), "2026-06-01")
}

func TestNightlyReportsBeginNoEarlierThanTheStartDate(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.useCore(simulator.GLHistSrch, false)
	b.run()
	b.morning(tuesday + 1)
	report := b.run().Report
	equal(t, "days", report.Range, recon.Range{From: tuesday, To: tuesday})
	equal(t, "complete", report.Complete, true)
}

func TestAnAccountSeenLateIsFetchedOnceAndAgainIfRetracted(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.useCore(simulator.AcctHistSrch, false)
	b.pay(2)
	b.sim.Receive()
	b.morning(tuesday + 3)
	first := b.fetch()
	equal(t, "searches of two debtors on two days", len(first), 4)
	equal(t, "covered", b.covered(), "2026-06-02 to 2026-06-04")

	b.run(job.Pull, job.Poll)
	equal(t, "a report before the next fetch is complete", b.report(tuesday, tuesday+2).Complete, false)
	equal(t, "covered once the payment is known", b.covered(), "2026-06-04")
	events := b.events()
	account := string(events[slices.IndexFunc(events, func(e recon.Event) bool { return e.ActType == "CrPmt" })].CreditorAccount)
	late := []string{"2026-06-02 " + account + " D", "2026-06-02 " + account + " S", "2026-06-03 " + account + " D", "2026-06-03 " + account + " S"}
	equal(t, "late searches", b.fetch(), late)
	equal(t, "then", b.fetch(), nil)

	imports := must(b.Store.LedgerImports(t.Context()))
	equal(t, "name", imports[3].Name, "jXchange AcctHistSrch 2026-06-02, 1 account")
	for at, want := range map[int][]string{0: first[:2], 3: late[:2]} {
		b.retract(imports[at])
		equal(t, "covered after a retraction", b.covered(), "2026-06-03 to 2026-06-04")
		equal(t, "searches after it", b.fetch(), want)
	}
	report := b.report(tuesday, tuesday+2)
	equal(t, "clean", report.Clean(), true)
	equal(t, "matched", report.Summary.Matched, 3)
}

func TestAnAccountIsFollowedWhileItsPostingIsMissing(t *testing.T) {
	t.Parallel()
	b := newBenchOn(t, simulator.Config{Seed: 1, Breaks: map[string]simulator.BreakType{"PAY-000001": simulator.MissingPosting}})
	b.useCore(simulator.AcctHistSrch, false)
	unposted := b.pay(3)[0]
	b.morning(tuesday + 2)
	b.fetch()
	b.morning(tuesday + 3)
	searches := b.fetch()
	equal(t, "searches", len(searches), 1)
	mentions(t, searches, "2026-06-04 "+unposted.DebtorAccount)
}

func TestARefusedAccountHoldsUpItsOwnDaysUntilTheBankActs(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		words  string
		wayOut func(*bench, *atomic.Bool)
		clean  bool
	}{
		"put right in the core": {"Restricted", func(_ *bench, refusing *atomic.Bool) { refusing.Store(false) }, true},
		"as a file":             {"Restricted", func(b *bench, _ *atomic.Bool) { must(b.sim.WriteExports(b.Ledger.Inbox)) }, true},
		"no_account_codes":      {"Account not found", func(b *bench, _ *atomic.Bool) { b.Ledger.JXchange.NoAccountCodes = []string{"77"} }, false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			b := newBench(t)
			b.useCore(simulator.AcctHistSrch, false)
			account := b.pay(3)[0].DebtorAccount
			refusing := b.refuse(account, c.words)
			b.morning(tuesday + 3)
			message := b.attempt(job.Ledger).Message
			mentions(t, message, "2026-06-02 was not fetched", recon.Account(account).String(), name)
			equal(t, "the account shows in full", strings.Contains(message+b.log.String(), account), false)
			equal(t, "covered", b.covered(), "2026-06-04")
			equal(t, "postings", b.column("SELECT id FROM payrecon.posting"), nil)
			equal(t, "searches of other accounts on the next run", b.searchesOf(func() { b.attempt(job.Ledger) }), nil)

			c.wayOut(b, refusing)
			b.run(job.Pull, job.Poll, job.Ledger)
			report := b.report(tuesday, tuesday+2)
			equal(t, "complete", report.Complete, true)
			equal(t, "clean", report.Clean(), c.clean)
		})
	}
}

func TestAPaymentWithABadAccountLeavesItsDaysCovered(t *testing.T) {
	t.Parallel()
	for _, core := range []simulator.Core{"", simulator.CIF2020, simulator.CoreDirector} {
		b := newBenchOn(t, simulator.Config{Seed: 1, Core: core})
		b.useCore(simulator.AcctHistSrch, false)
		b.sim.ForgetAccount(b.pay(3)[0].DebtorAccount)
		b.morning(tuesday + 3)
		b.run(job.Pull, job.Poll, job.Ledger)
		report := b.report(tuesday, tuesday+2)
		equal(t, "complete", report.Complete, true)
		equal(t, "matched and exceptions", []int{report.Summary.Matched, len(report.Exceptions)}, []int{2, 1})
		mentions(t, report.findings(), "missing_posting")
	}
}

func TestADayWithAWithheldAmountStaysUncovered(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.useCore(simulator.GLHistSrch, false)
	b.pay(2)
	b.morning(tuesday + 1)
	b.sim.WithholdAmounts("Hid")
	mentions(t, b.attempt(job.Ledger).Message, "Amt is withheld")
	equal(t, "covered", b.covered(), "")
	b.sim.WithholdAmounts("")
	b.fetch()
	equal(t, "matched", b.report(tuesday, tuesday).Summary.Matched, 2)
}

func TestNamingACostCentreNeitherDoublesNorLosesAFetchedDay(t *testing.T) {
	t.Parallel()
	const identities = "SELECT digest::text FROM payrecon.posting ORDER BY 1"
	b := newBench(t)
	b.useCore(simulator.GLHistSrch, false)
	b.pay(2)
	b.morning(tuesday + 1)
	b.fetch()
	stored := b.column(identities)

	b.sim.ShareClearingAccount()
	b.pay(3)
	b.morning(tuesday + 2)
	mentions(t, b.attempt(job.Ledger).Message, "2026-06-03 was not fetched", "gl_cost_centers")
	equal(t, "postings while the account is shared", b.column(identities), stored)

	b.Ledger.JXchange.GLCostCenters = []string{simulator.CostCenter}
	equal(t, "searches", b.fetch(), []string{"2026-06-03 " + simulator.ClearingAccount + " "})
	counted := func() []int {
		report := b.report(tuesday, tuesday+1)
		return []int{report.Inputs.Postings.Count, report.Summary.Matched, len(report.Exceptions)}
	}
	want := []int{len(b.sim.Books().Postings), 5, 0}
	equal(t, "postings, matched and exceptions", counted(), want)

	stored = slices.Compact(b.column(identities))
	b.retract(must(b.Store.LedgerImports(t.Context()))[0])
	b.fetch()
	equal(t, "identities after a second fetch", slices.Compact(b.column(identities)), stored)
	equal(t, "the same after it", counted(), want)
}

func TestAFileAndAFetchNeverDoubleADay(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.useCore(simulator.GLHistSrch, false)
	b.pay(3)
	b.morning(tuesday + 1)
	b.fetch()
	must(b.sim.WriteExportsOf(simulator.Settlement, b.Ledger.Inbox))
	mentions(t, b.attempt(job.Ledger).Message, "ledger-2026-06-02.csv was not loaded", "would count twice")
	b.retract(must(b.Store.LedgerImports(t.Context()))[0])
	equal(t, "searches once a file covers the day", b.fetch(), nil)
	equal(t, "postings", b.report(tuesday, tuesday).Inputs.Postings.Count, len(b.sim.Books().Postings))
}

func TestAFileWithTheCoresIDsAddsNothingToAFetch(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.useCore(simulator.AcctHistSrch, false)
	b.pay(3)
	b.morning(tuesday + 1)
	b.fetch()
	must(b.sim.WriteExportsOf(simulator.AllActivity, b.Ledger.Inbox))
	counts := b.run(job.Ledger).Stages[0].Counts
	equal(t, "files and new postings", []int{counts["files"], counts["postings"]}, []int{1, 0})
}

func TestAFileCanBeImportedDuringAFetchAndThenStandsAlone(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.useCore(simulator.GLHistSrch, false)
	b.pay(3)
	b.morning(tuesday + 1)
	file := b.input("core.csv", string(must(b.sim.ExportOf(simulator.Settlement, "2026-06-02"))))
	importFile := sync.OnceValue(func() error {
		ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
		defer cancel()
		_, err := b.Ingest().ImportLedger(ctx, file, ingest.LedgerOptions{})
		return err
	})
	b.intercept(&b.Ledger.JXchange.URL, func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if importFile() == nil {
			next.ServeHTTP(w, r)
		}
	})
	equal(t, "searches", len(b.fetch()), 1)
	equal(t, "imports", b.column("SELECT name FROM payrecon.batch WHERE kind = 'ledger'"), []string{"core.csv"})
}

func TestPostingsAreFetchedFromDaysWithoutBusiness(t *testing.T) {
	t.Parallel()
	for _, operation := range []simulator.Operation{simulator.AcctHistSrch, simulator.GLHistSrch} {
		b := newBench(t)
		b.useCore(operation, false)
		b.reopen(func(r *recon.Rules) { fromTuesday(r); r.Match.Calendar.Holidays = []recon.Date{tuesday} })
		b.pay(2)
		b.morning(tuesday + 6)
		b.fetch()
		equal(t, "covered", b.covered(), "2026-06-02 to 2026-06-07")
		equal(t, "matched", b.report(tuesday, tuesday+5).Summary.Matched, 2)
	}
}
