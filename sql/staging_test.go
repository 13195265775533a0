package sql_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"payrecon/recon"
	"payrecon/sql/store"
)

// insert stages PAY-1, with changes: columns, each followed by its value in SQL.
func insert(changes ...string) string {
	row := map[string]string{
		"institution": "'123456780'", "environment": "'sandbox'", "business_id": "'PAY-1'", "amount": "100", "staged_at": "'2026-06-02 12:00-04'",
		"debtor_name": "'Example Co'", "debtor_account": "'1111'", "creditor_name": "'Sample LLC'", "creditor_account": "'2222'", "creditor_routing": "'011000015'",
	}
	for pair := range slices.Chunk(changes, 2) {
		row[pair[0]] = pair[1]
	}
	var values []string
	names := slices.Sorted(maps.Keys(row))
	for _, name := range names {
		values = append(values, row[name])
	}
	return fmt.Sprintf("INSERT INTO payrecon.transfer_staging (%s) VALUES (%s)", strings.Join(names, ", "), strings.Join(values, ", "))
}

func (b *bank) stage(changes ...string) {
	b.t.Helper()
	b.exec(insert(changes...))
}

// answers admits the staged rows, and gives each row's state and error.
func (b *bank) answers() []string {
	b.t.Helper()
	_, err := b.AdmitStaged(b.t.Context(), weekLater)
	check(b.t, err)
	return b.column("SELECT concat_ws(': ', state, error) FROM payrecon.transfer_staging ORDER BY id")
}

func TestStagedRowsAreLoggedWithWhatTheyQueued(t *testing.T) {
	t.Parallel()
	b := newBank(t)
	b.stage()
	b.stage("business_id", "'PAY-2'", "amount", "250.50")
	b.stage("business_id", "'PAY-3'", "amount", "-1")
	b.answers()
	b.answers()
	got := b.column("SELECT reason FROM payrecon.audit WHERE subject = 'transfer_staging'")
	if want := []string{"3 rows, 2 payments queued, totalling $350.50"}; !slices.Equal(got, want) {
		t.Errorf("logged %q, want %q", got, want)
	}
}

func TestAFaultyStagedRowIsMarkedAndHoldsUpNoOther(t *testing.T) {
	t.Parallel()
	b := newBank(t)
	cases := [][3]string{
		{"amount", "100.005", "amount has a fraction of a cent"},
		{"amount", "0.0000001", "amount has a fraction of a cent"},
		{"amount", "NULL", "amount must be at least 0.01"},
		{"amount", "-5", "amount must be at least 0.01"},
		{"amount", "'NaN'", "amount is not an amount"},
		{"amount", "'Infinity'", "amount is not an amount"},
		{"amount", "1e300", "amount is too large"},
		{"amount", "10000000.01", "amount is over the network's cap"},
		{"fee", "0.255", "fee has a fraction of a cent"},
		{"fee", "-1", "fee must be above zero"},
		{"business_id", "NULL", "business_id is empty"},
		{"business_id", "(SELECT string_agg(md5(n::text), '') FROM generate_series(1, 1000) n)", "business_id has 32000 characters"},
		{"debtor_name", "repeat('é', 5000)", "debtor_name has 5000 characters"},
		{"creditor_name", `E'Sample\nLLC'`, "creditor_name holds a line break"},
		{"creditor_account", "NULL", "creditor_account is empty"},
		{"creditor_routing", "011000015", "creditor_routing is not nine digits"},
		{"debtor_account_type", "'Loan'", "debtor_account_type must be"},
		{"not_before", "'infinity'", "not_before is not in this century"},
		{"not_before", "'-infinity'", "not_before is not in this century"},
		{"not_before", "'0001-01-01Z'", "not_before is not in this century"},
	}
	for _, c := range cases {
		b.stage(c[0], c[1])
	}
	b.stage("amount", "100.500000", "fee", "0.25", "batch_id", "'payroll'")

	answers := b.answers()
	for i, c := range cases {
		mentions(t, answers[i], "invalid: "+c[2])
	}
	equal(t, "the sound row", answers[len(cases)], "admitted")
	equal(t, "status view", b.column("SELECT concat_ws(' ', business_id, amount, batch_id, request_id, submission, sent_at) FROM payrecon.transfer_status"),
		[]string{"PAY-1 100.50 payroll " + string(b.requestID(1)) + " queued"})

	b.exec("TRUNCATE payrecon.transfer_staging")
	report := b.report(week)
	equal(t, "reported after upstream has cleared its rows", []int{len(report.ByType), report.Summary.Exceptions}, []int{1, len(cases)})
}

func TestTheFirstRequestUnderABusinessIDStands(t *testing.T) {
	t.Parallel()
	b := newBank(t)
	b.stage()
	b.stage("business_id", "' PAY-1 '", "amount", "100.00", "debtor_account_type", "'checking'")
	b.answers()
	b.stage("amount", "101")
	b.stage()

	equal(t, "answers", b.answers(), []string{
		"admitted", "duplicate", "conflict: business_id is already in use with another amount: the first request stands", "duplicate",
	})
	equal(t, "verdicts", b.verdicts(week), "PAY-1:not_sent PAY-1:waiting")
	equal(t, "amount", b.item(1).Amount(), 100_00)
}

func TestARowSetBackToNewIsReportedOnce(t *testing.T) {
	t.Parallel()
	b := newBank(t)
	b.stage("amount", "0")
	b.answers()
	b.exec("UPDATE payrecon.transfer_staging SET state = 'new'")
	mentions(t, b.answers(), "invalid")
	equal(t, "verdicts", b.verdicts(week), "PAY-1:not_sent")
}

func TestADuplicateOver72HoursAfterTheSendIsAReusedID(t *testing.T) {
	t.Parallel()
	b := newBank(t)
	b.match(1)
	b.stage("staged_at", "'2026-06-05 12:00:00-04'")
	b.stage("staged_at", "'2026-06-05 12:00:01-04'")

	answers := b.answers()
	equal(t, "at 72 hours", answers[0], "duplicate")
	mentions(t, answers[1], "duplicate: business_id was already sent on 2026-06-02")
	equal(t, "verdicts", b.verdicts(week), "PAY-1:matched PAY-1:not_sent")
}

func TestTheStagingTableRefusesAnUnknownInstitution(t *testing.T) {
	t.Parallel()
	b := newBank(t)
	for _, statement := range []string{insert("institution", "'011000015'"), insert("environment", "'production'")} {
		_, err := b.db.ExecContext(t.Context(), statement)
		mentions(t, err, "payrecon_has_run_for_this_institution_and_environment")
	}
}

func TestEachEnvironmentAdmitsOnlyItsOwnRows(t *testing.T) {
	t.Parallel()
	b := newBank(t)
	production := b.with(func(r *recon.Rules) { r.Institution.Environment, r.Reading.ProdEnv = "production", "LIVE" })
	b.stage("environment", "'production'")
	equal(t, "by the sandbox", b.answers(), []string{"new"})
	equal(t, "the sandbox's problems", b.report(week).Inputs.Problems, nil)
	mentions(t, production.report(week).Inputs.Problems, "Staged rows that dispatch has not read yet")
	equal(t, "by production", production.answers(), []string{"admitted"})
	equal(t, "the sandbox's queue", must(b.Queue(t.Context(), weekLater, true)), store.Queue{})
}

func TestTheQueueWaitsForNotBefore(t *testing.T) {
	t.Parallel()
	b := newBank(t)
	b.stage("not_before", "'2026-06-09 12:00-04'")
	b.answers()
	equal(t, "due early", len(must(b.Queue(t.Context(), weekLater.Add(-time.Second), true)).Due), 0)
	equal(t, "due", must(b.Queue(t.Context(), weekLater, true)).Due,
		[]recon.Due{{Transfer: b.item(1).Transfer.ID, BusinessID: "PAY-1", Amount: 100_00, FirstDue: weekLater, DueSince: weekLater}})
}
