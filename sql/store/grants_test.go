package store_test

import (
	"database/sql"
	"errors"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/lib/pq"

	"payrecon/recon"
)

func TestTheManualsUpstreamRoleCanOnlyStageAndReadResults(t *testing.T) {
	t.Parallel()
	page := string(must(os.ReadFile("../../docs/staging.md")))
	example := func(start string) string {
		found := regexp.MustCompile("(?s)```sql\n(" + start + ".*?)```").FindStringSubmatch(page)
		if found == nil {
			t.Fatalf("docs/staging.md has no SQL that starts with %s", start)
		}
		return found[1]
	}
	b := newBank(t)
	b.exec(example("CREATE ROLE"))
	defer b.exec("DROP OWNED BY upstream; DROP ROLE upstream") // a role belongs to the whole server
	config := must(pq.NewConfig(b.url))
	config.User = "upstream"
	upstream := &bank{t: t, db: sql.OpenDB(must(pq.NewConnectorConfig(config)))}
	defer upstream.db.Close()

	stage := func(columns, values string) string {
		return "INSERT INTO payrecon.transfer_staging (institution, environment, " + columns + ") OVERRIDING SYSTEM VALUE " +
			"VALUES ('123456780', 'sandbox', " + values + ")"
	}
	upstream.exec(example("INSERT INTO"))
	upstream.exec(stage("business_id, debtor_account_type, originator_type, notes, fee, not_before, batch_id",
		"'BARE', 'Savings', 'CONSUMER', 'rent', 1, now(), 'B-1'") + " RETURNING id")
	must(b.AdmitStaged(t.Context(), weekLater))
	equal(t, "states", upstream.column("SELECT state || ' ' || (error IS NOT NULL) FROM payrecon.transfer_staging ORDER BY id"),
		[]string{"admitted false", "invalid true"})
	equal(t, "status", upstream.column("SELECT business_id || ' ' || submission FROM payrecon.transfer_status"), []string{"INV-1002 queued"})

	refused := []string{
		stage("state", "'admitted'"), stage("error", "'none'"), stage("staged_at", "now()"), stage("id", "99"),
		"UPDATE payrecon.transfer_staging SET state = 'new'", "UPDATE payrecon.transfer_staging SET amount = 1",
		"DELETE FROM payrecon.transfer_staging", "TRUNCATE payrecon.transfer_staging", "CREATE TABLE payrecon.extra ()",
	}
	for _, column := range []string{"*", "debtor_name", "debtor_account", "creditor_name", "creditor_account", "notes"} {
		refused = append(refused, "SELECT "+column+" FROM payrecon.transfer_staging")
	}
	others := b.column(`SELECT table_name FROM information_schema.tables
		WHERE table_schema = 'payrecon' AND table_name NOT IN ('transfer_staging', 'transfer_status')`)
	mentions(t, strings.Join(others, " "), "transfer_state")
	for _, table := range others {
		refused = append(refused, "SELECT FROM payrecon."+table, "DELETE FROM payrecon."+table, "INSERT INTO payrecon."+table+" DEFAULT VALUES")
	}
	for _, statement := range refused {
		_, err := upstream.db.ExecContext(t.Context(), statement)
		if refusal, ok := errors.AsType[*pq.Error](err); !ok || refusal.Code.Name() != "insufficient_privilege" {
			t.Errorf("%s: got %v, want a refusal for lack of rights", statement, err)
		}
	}

	// The page warns that the role reaches the database's other institutions and environments.
	production := b.with(func(r *recon.Rules) { r.Institution.Environment = "production" })
	upstream.exec(strings.ReplaceAll(example("INSERT INTO"), "sandbox", "production"))
	must(production.AdmitStaged(t.Context(), weekLater))
	equal(t, "seen", upstream.column("SELECT environment FROM payrecon.transfer_status ORDER BY 1"), []string{"production", "sandbox"})
}
