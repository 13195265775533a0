package speed

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"syscall"
	"testing"

	_ "github.com/lib/pq" // the driver

	"payrecon/sql/localpg"
	"payrecon/sql/storetest"
)

var (
	scale    = flag.Int("speed.payments", 1_000_000, "the `number` of payments in a night, which scales every benchmark")
	profiles = flag.String("speed.profiles", "", "a `folder` for a CPU profile of each command")
	keep     = flag.String("speed.keep", "", "a `folder` that keeps the loaded databases; remove it when the data or an import changes")
)

// rig is what the benchmarks share.
var rig struct {
	// ctx ends on Ctrl-C, which fails the benchmarks and so stops the server.
	ctx          context.Context
	dir, program string
	server       *localpg.Server
	admin        *sql.DB
}

func TestMain(m *testing.M) {
	if role, ok := roles[os.Getenv(roleVariable)]; ok {
		os.Exit(role(os.Args[1:]))
	}
	var stop context.CancelFunc
	rig.ctx, stop = signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	status := storetest.Main(m)
	stop()
	if err := os.RemoveAll(rig.dir); err != nil {
		fmt.Fprintln(os.Stderr, err)
		status = 1
	}
	os.Exit(status)
}

// begin is the first call of every benchmark.
func begin(b *testing.B) {
	b.Helper()
	check(b, rig.ctx.Err())
	if b.N > 1 {
		b.Fatal("each benchmark does its work once: add -benchtime 1x")
	}
	if *scale < 1000 {
		b.Fatalf("-speed.payments is %d: use 1000 or more", *scale)
	}
	b.ReportMetric(0, "ns/op") // which hides it: it would count the loading
	if rig.dir == "" {
		setUp(b)
	}
	// Each benchmark starts the server afresh, and even one that panics stops it.
	server, err := localpg.Start(rig.ctx, cmp.Or(*keep, rig.dir), localpg.Options{})
	check(b, err)
	admin := must(sql.Open("postgres", server.URL(localpg.Database)))
	b.Cleanup(func() { check(b, errors.Join(admin.Close(), server.Close())) })
	rig.server, rig.admin = server, admin
	for _, setting := range []string{"fsync", "synchronous_commit", "full_page_writes"} {
		if value := column[string](b, rig.admin, "SHOW "+setting)[0]; value != "on" {
			b.Fatalf("%s is %s, and must be on", setting, value)
		}
	}
}

func setUp(b *testing.B) {
	b.Helper()
	var err error
	rig.dir, err = os.MkdirTemp("", "payrecon-speed-") //nolint:usetesting // it outlives this benchmark
	check(b, err)
	check(b, os.Chmod(rig.dir, 0o711)) // under root, the server has an account of its own
	if *profiles == "" {
		rig.program = filepath.Join(rig.dir, "payrecon")
		build := exec.CommandContext(rig.ctx, "go", "build", "-o", rig.program, "-ldflags", "-X main.clockVariable="+clockVariable, "payrecon")
		if output, err := build.CombinedOutput(); err != nil {
			b.Fatalf("%v: %s", err, output)
		}
	} else {
		check(b, os.MkdirAll(*profiles, 0o750))
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func execute(tb testing.TB, db *sql.DB, statements ...string) {
	tb.Helper()
	for _, statement := range statements {
		if _, err := db.Exec(statement); err != nil {
			tb.Fatalf("%s: %v", statement, err)
		}
	}
}

// column runs a query that gives one column.
func column[T any](tb testing.TB, db *sql.DB, query string, args ...any) (values []T) {
	tb.Helper()
	rows, err := db.Query(query, args...)
	check(tb, err)
	defer rows.Close()
	for rows.Next() {
		var value T
		check(tb, rows.Scan(&value))
		values = append(values, value)
	}
	check(tb, rows.Err())
	return values
}
