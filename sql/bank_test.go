// These tests take the packages under sql together, as the jobs do.
package sql_test

import (
	"bytes"
	"context"
	"database/sql"
	"flag"
	"fmt"
	"io"
	"iter"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"
	_ "time/tzdata" // the tests must not depend on the machine's zone files

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"payrecon/recon"
	"payrecon/recon/report"
	"payrecon/sql/custody"
	"payrecon/sql/ops"
	"payrecon/sql/pg"
	"payrecon/sql/reports"
	"payrecon/sql/store"
	"payrecon/sql/storetest"
	"payrecon/sql/users"
)

// TestMain makes the property tests repeat. To explore, run them with -rapid.seed=0 -rapid.checks=2000.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "48", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(storetest.Main(m))
}

// Unless a test says otherwise, payment n is PAY-n: $100.00 from account 1111, sent at noon on
// Tuesday 2026-06-02, with track id trk-n and receipt rcpt-n. Reports are made a week later.
var (
	newYork   = must(time.LoadLocation("America/New_York"))
	noon      = time.Date(2026, 6, 2, 12, 0, 0, 0, newYork)
	tuesday   = recon.DateOf(noon)
	weekLater = noon.AddDate(0, 0, 7)
	week      = recon.Range{From: tuesday - 1, To: tuesday + 6}
)

// tester is what testing.T and rapid.T have in common.
type tester interface {
	Helper()
	Cleanup(func())
	Context() context.Context
	Errorf(string, ...any)
	Fatalf(string, ...any)
}

// bank is one institution's store, with plain SQL access to the same database.
type bank struct {
	*store.Store
	DB      *pg.DB
	Custody *custody.Store
	Reports *reports.Store
	Ops     *ops.Store
	Users   *users.Store
	t       tester
	url     string
	db      *sql.DB
	// onlyCountsMatched lets reports count routine payments without loading them.
	onlyCountsMatched bool
}

func testRules() recon.Rules {
	return recon.Rules{
		Institution: recon.Institution{RoutingNumber: "123456780", Environment: "sandbox"}, Zone: newYork, MaxAmount: 10_000_000_00,
		Reading: recon.ReadingRules{InstID: "123456780", ProdEnv: "PROD", API: recon.PIPA, NotFoundAfter: 15 * time.Minute},
		Match:   recon.MatchRules{OutcomeGrace: time.Hour, EventGrace: 24 * time.Hour, PostingLagDays: 1},
		Cutoffs: recon.Cutoffs{Zone: newYork, RTP: 24 * time.Hour, FedNow: 19*time.Hour + time.Minute},
	}
}

// noRawReaders stand in for those of XML and JSON, which the upgrade tests of the jobs and the commands have.
var noRawReaders = store.RawReaders{
	Events: func(func() io.Reader) iter.Seq[recon.Event] { return slices.Values([]recon.Event{}) },
	Reply:  func([]byte) recon.NetworkIDs { return recon.NetworkIDs{} },
}

func newBank(t *testing.T) *bank { return openBank(t, storetest.URL(t), testRules()) }

func openBank(t tester, url string, rules recon.Rules) *bank {
	t.Helper()
	db, err := pg.Open(t.Context(), url, rules)
	check(t, err)
	guard := custody.New(db)
	b := &bank{store.New(db, guard, noRawReaders), db, guard, reports.New(db), ops.New(db, guard), users.New(db), t, url, must(sql.Open("postgres", url)), false}
	t.Cleanup(func() { db.Close(); b.db.Close() })
	marks := must(os.MkdirTemp("", "payrecon-marks-"))
	t.Cleanup(func() { check(t, os.RemoveAll(marks)) })
	guard.KeepMarkIn(marks)
	check(t, b.CatchUp(t.Context()))
	return b
}

// with opens the same database under other settings.
func (b *bank) with(change func(*recon.Rules)) *bank {
	rules := b.DB.Rules
	change(&rules)
	return openBank(b.t, b.url, rules)
}

var files atomic.Int64

func (b *bank) begin(kind store.BatchKind, now time.Time) *store.Import {
	b.t.Helper()
	name := fmt.Sprint("file-", files.Add(1))
	im, err := b.BeginImport(b.t.Context(), store.Source{Kind: kind, Name: name, SHA256: name, Packed: bytes.NewReader(pg.Packed([]byte(name)))}, now)
	check(b.t, err)
	b.t.Cleanup(im.Close)
	return im
}

func request(n int) recon.Request {
	return recon.Request{BusinessID: recon.BusinessID(fmt.Sprint("PAY-", n)), Payment: recon.Payment{
		Amount: 100_00, DebtorName: "Example Co", DebtorAccount: "1111", DebtorAccountType: recon.Checking,
		CreditorName: "Sample LLC", CreditorAccount: "2222", CreditorRouting: "011000015", OriginatorType: recon.Business,
	}}
}

func (b *bank) requestID(n int) recon.RequestID {
	return b.DB.Rules.Institution.RequestID(request(n).BusinessID)
}

// admit imports the requests at noon.
func (b *bank) admit(requests ...recon.Request) {
	b.t.Helper()
	kind, rows := store.TransfersFile, []store.Incoming{}
	for i, r := range requests {
		if rows = append(rows, store.Incoming{Request: r, Place: fmt.Sprint("line ", i)}); r.Sent != nil {
			kind = store.HistoryFile
		}
	}
	im := b.begin(kind, noon)
	_, err := im.Requests(b.t.Context(), rows)
	check(b.t, err)
	check(b.t, im.Commit(b.t.Context()))
}

func (b *bank) item(n int) *recon.Item {
	b.t.Helper()
	items, err := b.Find(b.t.Context(), string(request(n).BusinessID))
	if err != nil || len(items) != 1 {
		b.t.Fatalf("PAY-%d names %d payments: %v", n, len(items), err)
	}
	return items[0]
}

func (b *bank) observe(n int, observations ...recon.Observation) {
	b.t.Helper()
	_, err := b.Observe(b.t.Context(), []store.Update{{
		Transfer: b.item(n).Transfer.ID, Decide: func(*recon.Item) []recon.Observation { return observations },
	}})
	check(b.t, err)
}

var firstAttempt = recon.Observation{Kind: recon.Attempted, At: noon, Attempt: 1, API: recon.PIPA}

func takenAs(n int) recon.Observation {
	details := recon.Details{TrackID: recon.TrackID(fmt.Sprint("trk-", n)), Status: "Pending"}
	return recon.Observation{Kind: recon.Answered, At: noon, Attempt: 1, Reply: recon.Reply{HTTPStatus: 202, Details: details}}
}

// send admits payment n, and has PayCenter take it.
func (b *bank) send(n int) {
	b.t.Helper()
	b.admit(request(n))
	b.observe(n, firstAttempt, takenAs(n))
}

// accepted is the event that accepts payment n. Each change is "Name=value", for a datum or a header field.
func accepted(n int, changes ...string) recon.Event {
	values := map[string]string{
		"InstId": "123456780", "EventTimeDt": "2026-06-02T16:00:05", "EventUniqueId": fmt.Sprint(n, changes),
		"PmtHubActType": "DrPmt", "PmtHubActStat": "Acpt", "PmtRailType": "RTP", "XferAmt": "100.00",
		"PmtHubTrakId": fmt.Sprint("trk-", n), "TrnRcptId": fmt.Sprint("rcpt-", n), "DrAcctId": "1111",
	}
	for _, change := range changes {
		name, value, _ := strings.Cut(change, "=")
		values[name] = value
	}
	var data []recon.EventDatum
	for name, value := range values {
		data = append(data, recon.EventDatum{Name: name, Value: value})
	}
	return recon.NewEvent(recon.EventHeader{
		Number: "800", Product: "PayCenter", InstID: values["InstId"], ProdEnv: "PROD",
		UniqueID: values["EventUniqueId"], Time: values["EventTimeDt"],
	}, data, noon)
}

func (b *bank) hear(events ...recon.Event) store.StoredEvents {
	b.t.Helper()
	im := b.begin(store.EventsFile, noon)
	stored, err := im.Events(b.t.Context(), events)
	check(b.t, err)
	check(b.t, im.Commit(b.t.Context()))
	return stored
}

// debit is the posting of payment n.
func debit(n int) recon.Posting {
	return recon.Posting{Date: tuesday, Account: "1111", Amount: -100_00, ReceiptID: recon.ReceiptID(fmt.Sprint("rcpt-", n))}
}

func weekDays() recon.Days {
	days := recon.Days{}
	for day := range week.Days() {
		days[day] = true
	}
	return days
}

// post loads a ledger file that covers the week, a row at a time.
func (b *bank) post(postings ...recon.Posting) (results []store.PostingResult) {
	b.t.Helper()
	im := b.begin(store.LedgerFile, noon)
	for _, p := range postings {
		result, err := im.Postings(b.t.Context(), []recon.Posting{p})
		check(b.t, err)
		results = append(results, result...)
	}
	check(b.t, im.CommitLedger(b.t.Context(), weekDays()))
	return results
}

// listed is a report with its lines, in order of id.
type listed struct {
	report.Report
	Listed map[report.Section][]recon.Line
}

func byID(a, b recon.Line) int { return strings.Compare(string(a.ID), string(b.ID)) }

func (b *bank) draft(days recon.Range) *reports.Draft {
	b.t.Helper()
	draft, err := b.Reports.DraftReport(b.t.Context(), reports.Request{Days: days, Options: recon.ReportOptions{ListMatched: !b.onlyCountsMatched}}, weekLater)
	check(b.t, err)
	b.t.Cleanup(draft.Close)
	return draft
}

func (b *bank) issue(draft *reports.Draft) listed {
	b.t.Helper()
	report := listed{draft.Report, map[report.Section][]recon.Line{}}
	for section := range draft.Lines {
		for line, err := range draft.Section(b.t.Context(), section) {
			check(b.t, err)
			report.Listed[section] = append(report.Listed[section], line)
		}
		slices.SortFunc(report.Listed[section], byID)
	}
	check(b.t, draft.Issue(b.t.Context(), reports.File{Format: "json", Content: strings.NewReader("{}")}))
	return report
}

func (b *bank) report(days recon.Range) listed {
	b.t.Helper()
	return b.issue(b.draft(days))
}

// items has every line but those of the bridge, which repeat others.
func (r listed) items() []recon.Line {
	return slices.Concat(r.Listed[report.SectionExceptions], r.Listed[report.SectionWaiting], r.Listed[report.SectionMatched])
}

// verdicts gives each item's state or exception type, after its business id if it has one.
func (b *bank) verdicts(days recon.Range) string {
	b.t.Helper()
	var verdicts []string
	for _, line := range b.report(days).items() {
		verdict := string(line.Type)
		if verdict == "" {
			verdict = string(line.State)
		}
		verdicts = append(verdicts, strings.TrimPrefix(string(line.BusinessID)+":"+verdict, ":"))
	}
	slices.Sort(verdicts)
	return strings.Join(verdicts, " ")
}

func (b *bank) exec(statement string) {
	b.t.Helper()
	_, err := b.db.ExecContext(b.t.Context(), statement)
	check(b.t, err)
}

// column runs a query that gives one column.
func (b *bank) column(query string, args ...any) (values []string) {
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

// statuses are those that upstream systems see.
func (b *bank) statuses() []string {
	b.t.Helper()
	who := b.DB.Rules.Institution
	return b.column(`SELECT concat_ws(' ', business_id, submission, outcome, funds, track_id) FROM payrecon.transfer_status
		WHERE institution = $1 AND environment = $2 ORDER BY 1`, who.RoutingNumber, who.Environment)
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t tester, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}

func equal[T any](t tester, what string, got, want T, options ...cmp.Option) {
	t.Helper()
	if diff := cmp.Diff(want, got, append(options, cmpopts.EquateEmpty())...); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func mentions(t tester, got any, part string) {
	t.Helper()
	if !strings.Contains(fmt.Sprint(got), part) {
		t.Errorf("%q is not in: %v", part, got)
	}
}
