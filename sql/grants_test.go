package sql_test

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/lib/pq"

	"payrecon/sql/storetest"
	"payrecon/sql/users"
)

// releasedGrants are those of the first release's manual.
const releasedGrants = `
GRANT USAGE ON SCHEMA payrecon TO %[1]s;
GRANT INSERT (institution, environment, business_id, amount, debtor_name, debtor_account, debtor_account_type,
              creditor_name, creditor_account, creditor_routing, originator_type, notes, fee, not_before, batch_id),
      SELECT (id, institution, environment, business_id, batch_id, staged_at, state, error)
    ON payrecon.transfer_staging TO %[1]s;
GRANT SELECT ON payrecon.transfer_status TO %[1]s;`

// newRole makes a role and connects as it. A role belongs to the whole server, so each test names its own.
func (b *bank) newRole(name string) *bank {
	role := pq.QuoteIdentifier(name)
	b.exec("CREATE ROLE " + role + " LOGIN")
	admin := must(sql.Open("postgres", b.url))
	b.t.Cleanup(func() {
		defer admin.Close()
		must(admin.ExecContext(context.Background(), "DROP OWNED BY "+role+"; DROP ROLE "+role))
	})
	return b.as(name)
}

func (b *bank) as(role string) *bank {
	config := must(pq.NewConfig(b.url))
	config.User = role
	connected := &bank{t: b.t, db: sql.OpenDB(must(pq.NewConnectorConfig(config)))}
	b.t.Cleanup(func() { connected.db.Close() })
	return connected
}

// plainBank reaches a database by SQL alone.
func plainBank(t *testing.T, url string) *bank {
	b := &bank{t: t, url: url, db: must(sql.Open("postgres", url))}
	t.Cleanup(func() { b.db.Close() })
	return b
}

// reach lists, of sandbox and production, those that a role can stage for, and those whose rows and payments it sees.
func (b *bank) reach() string {
	var stages []string
	for _, environment := range []string{"production", "sandbox"} {
		_, err := b.db.ExecContext(b.t.Context(), "INSERT INTO payrecon.transfer_staging (institution, environment) VALUES ('123456780', $1)", environment)
		if err == nil {
			stages = append(stages, environment)
		}
	}
	return fmt.Sprint(stages, b.column("SELECT DISTINCT environment FROM payrecon.transfer_staging ORDER BY 1"),
		b.column("SELECT DISTINCT environment FROM payrecon.transfer_status ORDER BY 1"))
}

const (
	onlySandbox    = "[sandbox] [sandbox] [sandbox]"
	onlyProduction = "[production] [production] [production]"
	nothing        = "[] [] []"
)

// addProduction gives the database a second environment, with a payment and a staged row.
func (b *bank) addProduction() *bank {
	production := b.with(named("production"))
	production.admit(request(777))
	b.exec("INSERT INTO payrecon.transfer_staging (institution, environment, business_id) VALUES ('123456780', 'production', 'PAY-777')")
	return production
}

func TestTheManualsUpstreamRoleCanOnlyStageAndReadResults(t *testing.T) {
	t.Parallel()
	page := string(must(os.ReadFile("../docs/staging.md")))
	example := func(start string) string {
		found := regexp.MustCompile("(?s)```sql\n(" + start + ".*?)```").FindStringSubmatch(page)
		if found == nil {
			t.Fatalf("docs/staging.md has no SQL that starts with %s", start)
		}
		return found[1]
	}
	b := newBank(t)
	b.addProduction()
	const hostile = `up"; DROP TABLE payrecon.scope; --'\ %s $1`
	upstream := b.newRole(hostile)
	check(t, b.Users.GrantUpstream(t.Context(), hostile, "operator", noon))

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
		WHERE table_schema = 'payrecon' AND table_name NOT IN ('transfer_staging', 'transfer_status', 'own_scope')`)
	mentions(t, strings.Join(others, " "), "transfer_state")
	for _, table := range others {
		if refused = append(refused, "SELECT FROM payrecon."+table); table != "upstream_grantee" && table != "report_line" { // nobody can write to those views
			refused = append(refused, "DELETE FROM payrecon."+table, "INSERT INTO payrecon."+table+" DEFAULT VALUES")
		}
	}
	for _, statement := range refused {
		_, err := upstream.db.ExecContext(t.Context(), statement)
		if refusal, ok := errors.AsType[*pq.Error](err); !ok || refusal.Code.Name() != "insufficient_privilege" {
			t.Errorf("%s: got %v, want a refusal for lack of rights", statement, err)
		}
	}
}

func TestAnUpstreamRoleReachesOnlyItsOwnEnvironment(t *testing.T) {
	t.Parallel()
	b := newBank(t)
	b.admit(request(1))
	production := b.addProduction()
	ours, theirs, member := b.newRole("ours"), b.newRole("theirs"), b.newRole("member")
	check(t, b.Users.GrantUpstream(t.Context(), "ours", "operator", noon))
	b.exec(must(production.Users.UpstreamGrants(t.Context(), "theirs")) + "GRANT ours TO member")
	equal(t, "reach", []string{ours.reach(), theirs.reach(), member.reach()}, []string{onlySandbox, onlyProduction, onlySandbox})
	equal(t, "the owner's", b.reach(), "[production sandbox] [production sandbox] [production sandbox]")

	// A condition that fails on another's row would quote it, or at least show that it exists.
	ours.db.SetMaxOpenConns(1)
	ours.exec("SET enable_nestloop = off")
	ours.exec(`CREATE FUNCTION pg_temp.harmless(value text) RETURNS boolean LANGUAGE plpgsql COST 0.0001 AS
		$$ BEGIN IF value IN ('PAY-777', 'production') THEN RAISE 'saw %', value; END IF; RETURN true; END $$`)
	for _, source := range []string{"transfer_status WHERE pg_temp.harmless(business_id)", "transfer_staging WHERE pg_temp.harmless(business_id)", "own_scope WHERE pg_temp.harmless(environment)"} {
		equal(t, source, ours.column("SELECT DISTINCT environment FROM payrecon."+source), []string{"sandbox"})
	}
	stageFor := func(environment string) string {
		_, err := ours.db.ExecContext(t.Context(), "INSERT INTO payrecon.transfer_staging (institution, environment) VALUES ('123456780', $1)", environment)
		return fmt.Sprint(err)
	}
	equal(t, "the refusal for one that exists", stageFor("production"), stageFor("absent"))

	for role, want := range map[users.DatabaseRole]string{
		"ours": "is the upstream system of sandbox", "member": "is the upstream system of sandbox", "payrecon": "cannot be confined", "absent": "does not exist",
	} {
		mentions(t, production.Users.GrantUpstream(t.Context(), role, "operator", noon), want)
	}
	b.exec("DROP OWNED BY ours")
	check(t, production.Users.GrantUpstream(t.Context(), "ours", "operator", noon))
	equal(t, "once it is moved", ours.reach(), onlyProduction)
}

func TestARoleFromTheReleasedManualKeepsItsOnlyInstitution(t *testing.T) {
	t.Parallel()
	released := plainBank(t, storetest.EmptyURL(t))
	released.exec(string(must(os.ReadFile("../fixtures/releases/1/database.sql"))))
	early, late := released.newRole("early"), released.newRole("late")
	released.exec(fmt.Sprintf(releasedGrants, "early"))
	b := openBank(t, released.url, testRules())
	b.exec(fmt.Sprintf(releasedGrants, "late"))
	equal(t, "with one institution", []string{early.reach(), late.reach()}, []string{onlySandbox, onlySandbox})
	loading := must(early.db.BeginTx(t.Context(), nil))
	copying := must(loading.PrepareContext(t.Context(), "COPY payrecon.transfer_staging (institution, environment) FROM STDIN"))
	must(copying.ExecContext(t.Context(), "123456780", "sandbox"))
	check(t, errors.Join(copying.Close(), loading.Commit()))

	b.addProduction()
	equal(t, "with two", []string{early.reach(), late.reach()}, []string{onlySandbox, nothing})
	equal(t, "stranded", must(b.Users.StrandedRoles(t.Context())), []users.DatabaseRole{"late"})

	dump := filepath.Join(t.TempDir(), "dump")
	restored := plainBank(t, storetest.EmptyURL(t))
	for _, command := range [][]string{{"pg_dump", "--format=custom", "--file", dump, b.url}, {"pg_restore", "--single-transaction", "--dbname", restored.url, dump}} {
		if out, err := exec.CommandContext(t.Context(), command[0], command[1:]...).CombinedOutput(); err != nil {
			t.Fatalf("%s: %v: %s", command[0], err, out)
		}
	}
	equal(t, "after a restore", []string{restored.as("early").reach(), restored.as("late").reach()}, []string{onlySandbox, nothing})
}

func TestARoleFromTheReleasedManualReachesNoneOfSeveralInstitutions(t *testing.T) {
	t.Parallel()
	released := plainBank(t, storetest.EmptyURL(t))
	released.exec(string(must(os.ReadFile("../fixtures/releases/1/database.sql"))))
	shared := released.newRole("shared")
	released.exec(fmt.Sprintf(releasedGrants, "shared") + "INSERT INTO payrecon.scope (routing_number, environment) VALUES ('123456780', 'production')")
	b := openBank(t, released.url, testRules())
	equal(t, "after the upgrade", shared.reach(), nothing)
	check(t, b.Users.GrantUpstream(t.Context(), "shared", "operator", noon))
	equal(t, "once it is granted", shared.reach(), onlySandbox)
}
