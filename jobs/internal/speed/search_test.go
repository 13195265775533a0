package speed

import (
	"fmt"
	"net/url"
	"slices"
	"testing"
	"time"

	"payrecon/recon"
	"payrecon/sql/reports"
)

// madeUpPayments adds $1 rows to the tables that a search reads, over the year from $2. Names and amounts are skewed:
// a few are very common, and most are rare. One customer makes three payments in ten, and another did so
// in the first tenth of the year and then stopped. Their ids are below those that a report has seen.
const madeUpPayments = `
WITH made AS (
    SELECT n - $1 - 1 AS id, $2::timestamptz + n * interval '365 days' / $1 AS at, inbound,
           CASE WHEN round < 0.2 THEN 2500 * ceil(40 ^ random() - 1) ELSE 500 + floor(900000 ^ sqrt(random())) END AS amount,
           CASE WHEN fate < 0.0001 THEN 'failed' WHEN fate < 0.02 THEN 'rejected' ELSE 'accepted' END::payrecon.payment_outcome AS outcome,
           CASE WHEN random() < 0.33 THEN 'FedNow' ELSE 'RTP' END::payrecon.payment_rail AS rail,
           CASE WHEN who < 0.3 THEN 'acme payroll llc' WHEN who < 0.6 AND n < $1 / 10 THEN 'birchhollow printing llc'
                ELSE 'given' || floor(2000 ^ (customer % 997 / 997.0)) || 'a family' || floor(50000 ^ (customer / 200000.0)) || 'a' END
           || ' given' || floor(2000 ^ (other % 997 / 997.0)) || 'a family' || floor(50000 ^ (other / 2000000.0)) || 'a' AS names,
           '#' || CASE WHEN who < 0.3 THEN '10000077' WHEN who < 0.6 AND n < $1 / 10 THEN '20000077' ELSE reverse((100000 + customer)::text) END AS ours,
           '#' || reverse((10000000 + other * 37)::text) AS theirs
    FROM (SELECT n, random() AS round, random() AS fate, random() AS who, random() < 0.25 AS inbound,
                 floor(random() * 200000)::integer AS customer, floor(random() * 2000000)::integer AS other
          FROM setseed(0.5), generate_series(1, $1::integer) AS n) AS dice),
states AS (
    INSERT INTO payrecon.transfer_state (transfer_id, scope_id, attempts, submission, outcome, funds, rail, reason, waived)
    SELECT made.id, scope.id, 0, 'submitted', outcome, 'debited', rail, '', '' FROM made, payrecon.scope WHERE NOT inbound)
INSERT INTO payrecon.payment (id, at, amount, scope_id, outcome, rail, inbound, requested, words, numbers)
SELECT made.id, at, amount, scope.id, CASE WHEN inbound THEN outcome END, CASE WHEN inbound THEN rail END, inbound, NOT inbound,
       concat_ws(' ', '', names, left(ours, 5), left(theirs, 5), ''), concat_ws(' ', '', ours, theirs, '')
FROM made, payrecon.scope`

// plainPayments has all that can be sought in one table with no index, and each account whole.
const plainPayments = `
CREATE UNLOGGED TABLE plain AS
SELECT id, at, amount, inbound, coalesce(p.outcome, s.outcome) AS outcome, coalesce(p.rail, s.rail) AS rail, (words || numbers)::tsvector AS terms
FROM payrecon.payment p LEFT JOIN payrecon.transfer_state s ON transfer_id = id`

// searches have the page's query, and the same in plain SQL.
var searches = []struct{ name, query, plain string }{
	{"none", "", "true"},
	{"amount-common", "amount=25", "amount = 2500"},
	{"amount-rare", "amount=1234.56", "amount = 123456"},
	{"amount-absent", "amount=99999", "amount = 9999900"},
	{"range-wide", "amount=100..", "amount >= 10000"},
	{"range-narrow", "amount=1000..1005", "amount BETWEEN 100000 AND 100500"},
	{"day", "from=2026-09-01&to=2026-09-01", "(at AT TIME ZONE 'America/New_York')::date = '2026-09-01'"},
	{"name-common", "name=acme+payroll", "terms @@ 'acme & payroll'"},
	{"name-middling", "name=family70a", "terms @@ 'family70a'"},
	{"name-rare", "name=family40000a", "terms @@ 'family40000a'"},
	{"name-start", "name=family4000", "terms @@ 'family4000:*'"},
	{"name-two-words", "name=given9a+family30a", "terms @@ 'given9a & family30a'"},
	{"name-common-and-rare", "name=acme+payroll+family9000a", "terms @@ 'acme & family9000a'"},
	{"name-dormant", "name=birchhollow", "terms @@ 'birchhollow'"},
	{"name-absent", "name=nobody", "terms @@ 'nobody'"},
	{"account-common", "account=77000001", "terms @@ '#10000077'"},
	{"account-rare", "account=00234567", "terms @@ '#765432'"},
	{"last-four", "account=4321", "terms @@ '#1234:*'"},
	{"direction", "direction=inbound", "inbound"},
	{"rail", "rail=FedNow", "rail = 'FedNow'"},
	{"outcome-common", "outcome=rejected", "outcome = 'rejected'"},
	{"outcome-rare", "outcome=failed", "outcome = 'failed'"},
	{"outcome-absent", "outcome=conflict", "outcome = 'conflict'"},
	{"matched", "state=matched", "id NOT IN (SELECT anchor FROM payrecon.finding)"},
	{"waiting", "state=waiting", "id IN (SELECT anchor FROM payrecon.finding WHERE state = 'waiting')"},
	{"exception", "state=exception", "id IN (SELECT anchor FROM payrecon.finding WHERE state = 'exception')"},
	{"last-four-and-range", "account=4321&amount=100..500", "terms @@ '#1234:*' AND amount BETWEEN 10000 AND 50000"},
	{"common-name-and-amount", "name=acme&amount=1234.56", "terms @@ 'acme' AND amount = 123456"},
	{"common-name-and-range", "name=acme&amount=8990..", "terms @@ 'acme' AND amount >= 899000"},
	{"common-name-and-outcome", "name=acme&outcome=failed", "terms @@ 'acme' AND outcome = 'failed'"},
	{"common-three", "amount=25&outcome=rejected&rail=FedNow&direction=inbound", "amount = 2500 AND outcome = 'rejected' AND rail = 'FedNow' AND inbound"},
	{"common-and-apart", "name=acme&account=77000002", "terms @@ 'acme & #20000077'"},
	{
		"all", "name=given1a&amount=10..900&from=2026-10-01&to=2026-10-31&direction=outbound&rail=RTP&outcome=rejected",
		"terms @@ 'given1a' AND amount BETWEEN 1000 AND 90000 AND to_char(at AT TIME ZONE 'America/New_York', 'YYYY-MM') = '2026-10' " +
			"AND NOT inbound AND rail = 'RTP' AND outcome = 'rejected'",
	},
}

// BenchmarkSearch times the Payments page with three nights' worth stored. The target is 200 ms.
//
// Only a few thousand payments are imported. The others are just their rows in the tables that a search reads,
// so the page has nothing to show of them, and the time of a full page of imported ones is added to each figure.
// The baseline is the same question in plain SQL with no index, whose answer the search must give.
func BenchmarkSearch(b *testing.B) {
	begin(b)
	template := fmt.Sprint("search_", *scale)
	if !exists(b, template) {
		few, k := traffic{perDay: 3000, manyBroken: true}, emptyBank(b)
		k.load(few.firstFiles()...)
		k.report(few)
		k.addMadeUpPayments(3**scale - k.count("payrecon.payment"))
		execute(b, k.db, plainPayments)
		k.keepAs(template)
	}
	k := copyOf(b, template)
	facts, timePage := k.servePages()

	fullPage := timePage("/payments?to="+firstDay.String(), "PAY-")
	var slowest time.Duration
	for _, s := range searches {
		began := time.Now()
		want := column[recon.FactID](b, k.db, "SELECT id FROM plain WHERE "+s.plain+" ORDER BY at DESC, id DESC LIMIT 51")
		baseline := time.Since(began)
		var got []recon.FactID
		for _, place := range must(reports.New(facts).Search(b.Context(), reports.Search{PaymentFilter: filterOf(b, s.query), Limit: 51})) {
			got = append(got, place.ID)
		}
		if !slices.Equal(got, want) {
			b.Fatalf("%s finds %v, want %v", s.query, got, want)
		}
		took := fullPage + timePage("/payments?"+s.query, "Payments")
		slowest = max(slowest, took)
		fmt.Printf("%-24s %2d found in %4d ms; baseline %5d ms\n", s.name, len(got), took.Milliseconds(), baseline.Milliseconds())
	}
	b.ReportMetric(float64(slowest.Milliseconds()), "slowest-ms")
	b.ReportMetric(float64(fullPage.Milliseconds()), "full-page-ms")
	b.ReportMetric(float64((fullPage + timePage("/payments?q=4321", "Payments")).Milliseconds()), "box-ms")
	b.ReportMetric(column[float64](b, k.db, "SELECT pg_total_relation_size('payrecon.payment')::float / count(*) FROM payrecon.payment")[0], "B/payment")
}

// addMadeUpPayments builds the indexes afterwards, which takes far less time.
func (k *bank) addMadeUpPayments(count int) {
	const indexes = " FROM pg_index WHERE indrelid = 'payrecon.payment'::regclass AND NOT indisprimary"
	create := column[string](k.tb, k.db, "SELECT pg_get_indexdef(indexrelid)"+indexes)
	execute(k.tb, k.db, column[string](k.tb, k.db, "SELECT 'DROP INDEX ' || indexrelid::regclass"+indexes)...)
	must(k.db.Exec(madeUpPayments, count, (firstDay + 2).Start(newYork)))
	execute(k.tb, k.db, create...)
}

func filterOf(tb testing.TB, query string) recon.PaymentFilter {
	tb.Helper()
	field := must(url.ParseQuery(query)).Get
	f := recon.PaymentFilter{
		Amounts: must(recon.ParseAmountRange(field("amount"))), Name: field("name"), Account: recon.Account(field("account")),
		Direction: recon.Direction(field("direction")), Rail: recon.Rail(field("rail")), Outcome: recon.Outcome(field("outcome")), State: recon.State(field("state")),
	}
	check(tb, f.Days.From.UnmarshalText([]byte(field("from"))))
	check(tb, f.Days.To.UnmarshalText([]byte(field("to"))))
	return f
}
