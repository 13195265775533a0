package sql_test

import (
	"errors"
	"fmt"
	"io"
	"net"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"payrecon/recon"
	"payrecon/sql/custody"
	"payrecon/sql/pg"
	"payrecon/sql/store"
	"payrecon/sql/storetest"
)

func TestFactsCannotBeUpdatedDeletedOrTruncated(t *testing.T) {
	t.Parallel()
	b := newBank(t)
	for _, table := range []string{
		"batch", "raw_part", "transfer", "observation", "event", "event_shelf", "posting", "posting_copy", "coverage", "rejection", "tie",
		"report", "stored_line", "report_list", "retraction", "audit", "barred_id", "standing_rule", "standing_rule_decision",
		"correction_export", "exported_correction", "undelivered_export", "statement", "entry_run", "book_balance", "withdrawal_decision", "decision",
	} {
		statements := []string{"DELETE FROM payrecon." + table, "TRUNCATE payrecon." + table + " CASCADE"}
		for _, column := range b.column(`SELECT quote_ident(column_name) FROM information_schema.columns
			WHERE table_schema = 'payrecon' AND table_name = $1 AND column_name NOT IN ('dossier', 'withdrawn_by', 'listed', 'listed_nightly')`, table) {
			statements = append(statements, fmt.Sprintf("UPDATE payrecon.%s SET %s = DEFAULT", table, column))
		}
		for _, statement := range statements {
			if _, err := b.db.ExecContext(t.Context(), statement); !strings.Contains(fmt.Sprint(err), "payrecon."+table+" is append-only") {
				t.Errorf("%s: %v", statement, err)
			}
		}
	}
}

func TestTheDatabaseRefusesAnAttemptBegunTwiceAndAnImpossibleStatus(t *testing.T) {
	t.Parallel()
	b := newBank(t)
	b.admit(request(1))
	for change, constraint := range map[string]string{
		"outcome = 'accepted'":                          "state_machine",
		"submission = 'sending', outcome = 'pending'":   "sending_needs_an_attempt",
		"submission = 'unknown', outcome = 'pending'":   "doubt_needs_a_send",
		"submission = 'submitted', outcome = 'pending'": "submitted_is_debited",
	} {
		_, err := b.db.ExecContext(t.Context(), "UPDATE payrecon.transfer_state SET "+change)
		mentions(t, err, constraint)
	}
	b.observe(1, firstAttempt)
	_, err := b.Observe(t.Context(), store.Updates([]recon.FactID{b.item(1).Transfer.ID}, func(*recon.Item) []recon.Observation {
		return []recon.Observation{firstAttempt}
	}))
	mentions(t, err, "duplicate key")
}

func TestProcessesThatStartTogetherMigrateOnce(t *testing.T) {
	t.Parallel()
	url := storetest.EmptyURL(t)
	var processes errgroup.Group
	for range 6 {
		processes.Go(func() error {
			s, err := pg.Open(t.Context(), url, testRules())
			if err != nil {
				return err
			}
			return errors.Join(store.New(s, custody.New(s), store.RawReaders{}).CatchUp(t.Context()), s.Close())
		})
	}
	check(t, processes.Wait())
	b := openBank(t, url, testRules())
	equal(t, "versions applied twice", b.column("SELECT version_id FROM payrecon.schema_version GROUP BY 1 HAVING count(*) > 1"), nil)
	equal(t, "institutions", b.column("SELECT routing_number FROM payrecon.scope"), []string{"123456780"})
	equal(t, "tables outside the schema", b.column("SELECT tablename FROM pg_tables WHERE schemaname = 'public'"), nil)
}

func TestANewerSchemaIsRefused(t *testing.T) {
	t.Parallel()
	b := newBank(t)
	b.exec("INSERT INTO payrecon.schema_version (version_id, is_applied) VALUES (9999, true)")
	_, err := pg.Open(t.Context(), b.url, testRules())
	mentions(t, err, "schema version 9999")
}

func TestAServerWithoutTLSIsExplained(t *testing.T) {
	t.Parallel()
	listener := must(new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0"))
	defer listener.Close()
	go func() {
		// PostgreSQL declines the eight bytes that ask for TLS with an N.
		if client, err := listener.Accept(); err == nil {
			defer client.Close()
			_, _ = io.CopyN(io.Discard, client, 8)
			_, _ = io.WriteString(client, "N")
		}
	}()
	_, err := pg.Open(t.Context(), "postgres://user@"+listener.Addr().String()+"/name?sslmode=require", testRules())
	mentions(t, err, "put sslmode=disable in the URL")
}

func TestABadURLIsNotQuoted(t *testing.T) {
	t.Parallel()
	if _, err := pg.Open(t.Context(), "postgres://user:secret%zz@127.0.0.1:port/name", testRules()); !errors.Is(err, pg.ErrBadURL) || strings.Contains(err.Error(), "secret") {
		t.Error(err)
	}
}
