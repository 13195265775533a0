package sql_test

import (
	"database/sql"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/lib/pq"

	"payrecon/sql/pg"
	"payrecon/sql/storetest"
)

// behindPooler starts PgBouncer in front of a database, and returns the URL that leads through it.
func behindPooler(t *testing.T, url, settings string) string {
	t.Helper()
	program, err := exec.LookPath("pgbouncer")
	if err != nil {
		program, err = exec.LookPath("/usr/sbin/pgbouncer")
	}
	if err != nil && os.Getenv("PAYRECON_REQUIRE_POOLER") == "" {
		t.Skip("pgbouncer is not installed")
	}
	check(t, err)
	server := must(pq.NewConfig(url))
	dir := must(os.MkdirTemp("/tmp", "pooler-")) //nolint:usetesting // a socket's path is short, and another account must reach it
	t.Cleanup(func() { os.RemoveAll(dir) })
	file := filepath.Join(dir, "pgbouncer.ini")
	check(t, os.WriteFile(file, fmt.Appendf(nil, "[databases]\npooled = host=%s dbname=%s user=%s\n[pgbouncer]\nunix_socket_dir = %s\nauth_type = any\n%s\n",
		server.Host, server.Database, server.User, dir, settings), 0o600))
	pooler := exec.CommandContext(t.Context(), program, "--quiet", file)
	if os.Geteuid() == 0 {
		// It refuses to run as root, and only the server's own account can reach the server's socket.
		owner := must(os.Stat(server.Host)).Sys().(*syscall.Stat_t)
		check(t, errors.Join(os.Chown(dir, int(owner.Uid), -1), os.Chown(file, int(owner.Uid), -1)))
		pooler.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: owner.Uid, Gid: owner.Gid}}
	}
	check(t, pooler.Start())
	ended := make(chan struct{})
	go func() { _ = pooler.Wait(); close(ended) }()
	t.Cleanup(func() { <-ended })

	pooled := "dbname=pooled port=6432 host=" + dir
	client := must(sql.Open("postgres", pooled))
	defer client.Close()
	for client.PingContext(t.Context()) != nil {
		select {
		case <-ended:
			t.Fatalf("pgbouncer ended: %s", pooler.ProcessState)
		case <-time.After(10 * time.Millisecond):
		}
	}
	return pooled
}

// fillPool leaves a pooler with several idle sessions to choose from.
func fillPool(t *testing.T, url string, sessions int) {
	db := must(sql.Open("postgres", url))
	defer db.Close()
	var open []*sql.Tx
	for range sessions {
		open = append(open, must(db.BeginTx(t.Context(), nil)))
	}
	for _, transaction := range open {
		check(t, transaction.Commit())
	}
}

func TestAPoolerThatSharesSessionsIsRefusedBeforeAnyLockIsTaken(t *testing.T) {
	t.Parallel()
	url := storetest.EmptyURL(t)
	direct := &bank{t: t, db: must(sql.Open("postgres", url))}
	defer direct.db.Close()
	for settings, sessions := range map[string]int{
		"pool_mode = transaction":                                0,
		"pool_mode = transaction\ndefault_pool_size = 1":         1,
		"pool_mode = transaction\ndefault_pool_size = 5":         5,
		"pool_mode = transaction\nserver_round_robin = 1":        2,
		"pool_mode = transaction\nserver_reset_query_always = 1": 2,
		"pool_mode = statement":                                  0,
	} {
		pooled := behindPooler(t, url, settings)
		fillPool(t, pooled, sessions)
		for range 5 {
			if _, err := pg.Open(t.Context(), pooled, testRules()); !errors.Is(err, pg.ErrSharedSessions) {
				t.Fatalf("%q: %v", settings, err)
			}
		}
	}
	equal(t, "schema", direct.column("SELECT nspname FROM pg_namespace WHERE nspname = 'payrecon'"), nil)
	equal(t, "locks left in the pool", direct.column(`SELECT objid FROM pg_locks
		WHERE locktype = 'advisory' AND database = (SELECT oid FROM pg_database WHERE datname = current_database())`), nil)
}

func TestAPoolerInSessionModeKeepsStagesApart(t *testing.T) {
	t.Parallel()
	b := openBank(t, behindPooler(t, storetest.URL(t), "pool_mode = session"), testRules())
	b.admit(request(1))
	_, release, err := b.DB.Lock(t.Context(), "dispatch", func() { t.Error("the first had to wait") })
	check(t, err)
	waited := false
	_, releaseSecond, err := b.DB.Lock(t.Context(), "dispatch", func() { waited = true; release() })
	check(t, err)
	releaseSecond()
	equal(t, "the second waited", waited, true)
}
