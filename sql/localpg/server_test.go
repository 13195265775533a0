package localpg

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func TestDurableServer(t *testing.T) {
	t.Parallel()
	dataDir := newDataDir(t)
	s := mustStart(t, dataDir, Options{})
	for setting, want := range map[string]string{
		"server_encoding": "UTF8", "listen_addresses": "", "fsync": "on", "jit": "off", "TimeZone": "UTC",
	} {
		wantAnswer(t, s, "SHOW "+setting, want)
	}
	wantAnswer(t, s, "SELECT datcollate FROM pg_database WHERE datname = current_database()", "C")
	for _, path := range []string{s.home.path(clusterDir), s.home.path(clusterDir, socketFile), s.home.path(logFile)} {
		info, err := os.Stat(path)
		must(t, err)
		if info.Mode()&0o077 != 0 {
			t.Errorf("%s is open to other users: %v", path, info.Mode())
		}
	}

	_, err := ask(t.Context(), s.URL(Database), "SELECT 'account 9876543210'::int")
	wantError(t, err, "9876543210")
	log, err := os.ReadFile(s.home.path(logFile))
	must(t, err)
	if strings.Contains(string(log), "9876543210") {
		t.Errorf("the log quotes a failed statement:\n%s", log)
	}

	storeRow(t, s)
	must(t, s.Close())
	wantStopped(t, s.home)
	wantRow(t, mustStart(t, dataDir, Options{}))
}

func TestAwkwardDataDirectories(t *testing.T) {
	t.Parallel()
	parent := newDataDir(t)
	dataDir := filepath.Join(parent, "first")
	s := mustStart(t, dataDir, quick)
	storeRow(t, s)
	must(t, s.Close())

	names := []string{`a b+%&'"$é`, "a,b", strings.Repeat("deep", 40)}
	if runtime.GOOS == "linux" {
		must(t, os.Mkdir(filepath.Join(parent, "private"), 0o700))
		names = append(names, "private/data")
	}
	for _, name := range names {
		moved := filepath.Join(parent, name)
		must(t, os.Rename(dataDir, moved))
		dataDir = moved

		s := mustStart(t, dataDir, quick)
		wantRow(t, s)
		dump, err := exec.CommandContext(t.Context(), s.Program("pg_dump"), s.URL(Database)).CombinedOutput()
		if err != nil || !strings.Contains(string(dump), "kept") {
			t.Errorf("pg_dump in %s: %v\n%s", name, err, dump)
		}
		must(t, s.Close())
		if s.socket.isLink && exists(s.socket.dir) {
			t.Errorf("%s was left behind", s.socket.dir)
		}
	}
}

func TestFolderThatOnlyItsOwnerCanEnter(t *testing.T) {
	t.Parallel()
	dataDir := newDataDir(t)
	must(t, os.Mkdir(dataDir, 0o700))
	if isRoot() && runtime.GOOS != "linux" {
		_, err := Start(t.Context(), dataDir, quick)
		wantError(t, err, "cannot enter", "--data-dir")
		return
	}
	storeRow(t, mustStart(t, dataDir, quick))
	info, err := os.Stat(dataDir)
	must(t, err)
	if info.Mode().Perm() != 0o700 {
		t.Errorf("the folder's mode became %v", info.Mode())
	}
}

func TestTempServerRestartsAndIsRemoved(t *testing.T) {
	t.Parallel()
	s, err := StartTemp(t.Context(), Options{})
	must(t, err)
	t.Cleanup(func() { must(t, s.Close()) })
	storeRow(t, s)

	before := postmaster(t, s.home)
	must(t, s.Restart(t.Context()))
	if postmaster(t, s.home) == before {
		t.Error("the server was not restarted")
	}
	wantRow(t, s)

	must(t, s.Close())
	if dir := filepath.Dir(string(s.home)); exists(dir) {
		t.Errorf("%s was left behind", dir)
	}
}

func TestCancelledStartLeavesNothingRunning(t *testing.T) {
	t.Parallel()
	dataDir := newDataDir(t)
	h := home(filepath.Join(dataDir, homeName))
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		defer cancel()
		_ = poll(ctx, func() (bool, error) { return exists(h.path(newClusterDir, "PG_VERSION")), nil })
	}()
	if _, err := Start(ctx, dataDir, quick); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v, want the cancellation", err)
	}
	wantStopped(t, h)
	if exists(h.path(clusterDir)) {
		t.Error("half a cluster was put in place")
	}
}

func TestUnusableDataDirectory(t *testing.T) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), "file")
	must(t, os.WriteFile(file, nil, 0o600))
	for _, dataDir := range []string{"", file} {
		_, err := Start(t.Context(), dataDir, quick)
		wantError(t, err, "--data-dir")
	}
}

func TestHostAddressInTheEnvironmentIsRefused(t *testing.T) {
	t.Setenv("PGHOSTADDR", "127.0.0.1")
	_, err := Start(t.Context(), t.TempDir(), quick)
	wantError(t, err, "PGHOSTADDR", "unset it")
}

func TestDefaultDataDir(t *testing.T) {
	t.Setenv("XDG_DATA_HOME", "/data")
	want := "/data/payrecon"
	if isRoot() {
		want = "/var/lib/payrecon"
	}
	if got, err := DefaultDataDir(); got != want || err != nil {
		t.Errorf("got %q, %v, want %q", got, err, want)
	}
}
