// Package storetest gives each test a database of its own, on a real PostgreSQL server that
// the tests of one package share:
//
//	func TestMain(m *testing.M) { os.Exit(storetest.Main(m)) }
//
//	func TestSomething(t *testing.T) {
//		t.Parallel()
//		url := storetest.URL(t)
//		...
//	}
package storetest

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"testing"

	"payrecon/sql/localpg"
	"payrecon/sql/pg"
)

// shared is started by the first test that asks for a database.
var shared struct {
	once      sync.Once
	server    *localpg.Server
	admin     *sql.DB
	err       error
	databases atomic.Int64
}

// Main runs a package's tests, removes their server, and returns the exit status. If the process
// ends any other way, the server removes itself a moment later.
func Main(m *testing.M) int {
	debug.SetGCPercent(400) // the tests' heaps are small, so the default would collect all the time
	status := m.Run()
	if err := stop(); err != nil {
		fmt.Fprintln(os.Stderr, "storetest:", err)
		return max(status, 1)
	}
	return status
}

// template has the schema, so that no test waits for the migrations.
const template = "migrated"

// URL returns the URL of a new, migrated database that is dropped when the test ends. Parallel tests may call it.
func URL(t testing.TB) string { return clone(t, template) }

// EmptyURL is [URL] for a database without a schema.
func EmptyURL(t testing.TB) string { return clone(t, "template0") }

func clone(t testing.TB, from string) string {
	t.Helper()
	shared.once.Do(func() { shared.err = start() })
	if shared.err != nil {
		t.Fatalf("storetest: %v", shared.err)
	}
	name := fmt.Sprintf("test_%d", shared.databases.Add(1))
	// Without fsync, copying the files is about four times as quick as the default strategy.
	execute(t, "CREATE DATABASE "+name+" TEMPLATE "+from+" STRATEGY file_copy")
	t.Cleanup(func() { execute(t, "DROP DATABASE "+name+" WITH (FORCE)") })
	return shared.server.URL(name)
}

func execute(t testing.TB, statement string) {
	t.Helper()
	// The test's own context has ended by the time its cleanup runs.
	if _, err := shared.admin.ExecContext(context.Background(), statement); err != nil {
		t.Fatalf("storetest: %s: %v", statement, err)
	}
}

func start() error {
	server, err := localpg.StartTemp(context.Background(), localpg.Options{})
	if err != nil {
		return err
	}
	admin, err := sql.Open("postgres", server.URL(localpg.Database))
	if err != nil {
		return errors.Join(err, server.Close())
	}
	admin.SetMaxOpenConns(8) // the rest are for the tests
	shared.server, shared.admin = server, admin
	if _, err := admin.Exec("CREATE DATABASE " + template + " TEMPLATE template0 STRATEGY file_copy"); err != nil {
		return err
	}
	db, err := pg.Migrate(context.Background(), server.URL(template))
	if err != nil {
		return err
	}
	return db.Close()
}

func stop() error {
	if shared.server == nil {
		return nil
	}
	return errors.Join(shared.admin.Close(), shared.server.Close())
}
