package localpg

import (
	"bufio"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

const (
	// childDataDir turns the test binary into a command that uses the server in that directory.
	childDataDir = "LOCALPG_TEST_DATA_DIR"
	temporary    = "(temporary)"
)

var quick = Options{disposable: true}

func TestMain(m *testing.M) {
	dataDir := os.Getenv(childDataDir)
	if dataDir == "" {
		os.Exit(m.Run())
	}
	if err := runChild(dataDir); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// runChild prints the server's home, and keeps its share until its input ends.
func runChild(dataDir string) error {
	ctx := context.Background()
	var s *Server
	var err error
	if dataDir == temporary {
		s, err = StartTemp(ctx, Options{})
	} else {
		s, err = Start(ctx, dataDir, quick)
	}
	if err != nil {
		return err
	}
	fmt.Println(s.home)
	_, readErr := io.Copy(io.Discard, os.Stdin)
	_, queryErr := ask(ctx, s.URL(Database), "SELECT 1")
	return errors.Join(readErr, queryErr, s.Close())
}

type child struct {
	cmd    *exec.Cmd
	stdin  io.Closer
	stdout *bufio.Reader
}

// spawn runs a child in a process group of its own, as a shell would, from the folder above dataDir.
func spawn(t *testing.T, dataDir string) *child {
	t.Helper()
	self, err := os.Executable()
	must(t, err)
	cmd := exec.CommandContext(t.Context(), self)
	cmd.Dir = filepath.Dir(dataDir)
	cmd.Env = append(os.Environ(), childDataDir+"="+filepath.Base(dataDir), "GORACE=atexit_sleep_ms=0")
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Stderr = os.Stderr
	stdin, err := cmd.StdinPipe()
	must(t, err)
	stdout, err := cmd.StdoutPipe()
	must(t, err)
	must(t, cmd.Start())
	return &child{cmd: cmd, stdin: stdin, stdout: bufio.NewReader(stdout)}
}

func (c *child) joined(t *testing.T) home {
	t.Helper()
	line, err := c.stdout.ReadString('\n')
	must(t, err)
	return home(strings.TrimSpace(line))
}

// kill signals the child's whole group, and returns only when nothing else holds its output open.
func (c *child) kill(t *testing.T, signal syscall.Signal) {
	t.Helper()
	must(t, syscall.Kill(-c.cmd.Process.Pid, signal))
	must(t, c.stdin.Close()) // in case the signal is ignored, as SIGINT is in a background job
	_, err := io.Copy(io.Discard, c.stdout)
	must(t, err)
	_ = c.cmd.Wait() // reports the signal
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got error %v, want one with %q", err, part)
		}
	}
}

// newDataDir returns a directory that does not exist yet, in a folder that the server's account can
// reach. Whatever a failed test leaves there is stopped and removed.
func newDataDir(t *testing.T) string {
	t.Helper()
	dir, err := makeTempDir()
	must(t, err)
	j, err := startJanitor(context.WithoutCancel(t.Context()), dir)
	must(t, err)
	t.Cleanup(func() { must(t, errors.Join(j.pipe.Close(), j.shell.Wait())) })
	must(t, os.Remove(dir))
	return dir
}

func mustStart(t *testing.T, dataDir string, opts Options) *Server {
	t.Helper()
	s, err := Start(t.Context(), dataDir, opts)
	must(t, err)
	t.Cleanup(func() { must(t, s.Close()) })
	return s
}

func ask(ctx context.Context, url, query string) (string, error) {
	db, err := sql.Open("postgres", url)
	if err != nil {
		return "", err
	}
	var answer string
	err = db.QueryRowContext(ctx, query).Scan(&answer)
	return answer, errors.Join(err, db.Close())
}

func wantAnswer(t *testing.T, s *Server, query, want string) {
	t.Helper()
	got, err := ask(t.Context(), s.URL(Database), query)
	must(t, err)
	if got != want {
		t.Errorf("%s: got %q, want %q", query, got, want)
	}
}

func storeRow(t *testing.T, s *Server) {
	t.Helper()
	wantAnswer(t, s, "CREATE TABLE kept AS SELECT 'é' AS note; SELECT note FROM kept", "é")
}

func wantRow(t *testing.T, s *Server) {
	t.Helper()
	wantAnswer(t, s, "SELECT note FROM kept", "é")
}

func postmaster(t *testing.T, h home) int {
	t.Helper()
	pid, ok := readPID(h.path(clusterDir, pidFile))
	if !ok {
		t.Fatal("no server is running")
	}
	return pid
}

func wantStopped(t *testing.T, h home) {
	t.Helper()
	alive, err := h.isLocked(serverLock)
	must(t, err)
	if alive || exists(h.path(clusterDir, pidFile)) {
		t.Error("the server has not stopped cleanly")
	}
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return !errors.Is(err, fs.ErrNotExist)
}

func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	if err := poll(ctx, func() (bool, error) { return done(), nil }); err != nil {
		t.Fatalf("waiting until %s: %v", what, err)
	}
}
