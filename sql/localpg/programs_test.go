package localpg

import (
	"fmt"
	"io/fs"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	embeddedpostgres "github.com/fergusstrange/embedded-postgres/v2"
)

// fakePrograms makes a folder whose programs only tell their version.
func fakePrograms(t *testing.T, dir, release string) string {
	t.Helper()
	must(t, os.MkdirAll(dir, 0o700))
	for _, name := range []string{"initdb", "postgres"} {
		script := fmt.Sprintf("#!/bin/sh\necho '%s (PostgreSQL) %s'\n", name, release)
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(script), 0o700))
	}
	dir, err := filepath.EvalSymlinks(dir)
	must(t, err)
	return dir
}

func offline(t *testing.T) embeddedpostgres.DownloadProvider {
	t.Helper()
	return embeddedpostgres.DownloadProvider{CacheDir: t.TempDir(), Offline: true}
}

// Not parallel: a script cannot run while another test's fork still has it open for writing.
func TestChoiceOfPrograms(t *testing.T) {
	root := t.TempDir()
	tooOld := fakePrograms(t, filepath.Join(root, "old"), "14.9")
	onPath := fakePrograms(t, filepath.Join(root, "mine"), "16.2 (Homebrew)")
	v15 := fakePrograms(t, filepath.Join(root, "15", "bin"), "15.1")
	v18 := fakePrograms(t, filepath.Join(root, "18", "bin"), "18beta1")
	links := t.TempDir()
	must(t, os.Symlink(filepath.Join(onPath, "initdb"), filepath.Join(links, "initdb")))

	for _, c := range []struct {
		name    string
		path    []string
		cluster version
		want    string
	}{
		{"the PATH comes first", []string{tooOld, onPath}, anyVersion, onPath},
		{"links lead to the other programs", []string{links}, anyVersion, onPath},
		{"otherwise the newest", []string{tooOld}, anyVersion, v18},
		{"a cluster keeps its version", []string{onPath}, 15, v15},
	} {
		source := programSource{path: c.path, patterns: []string{filepath.Join(root, "*", "bin")}, provider: offline(t)}
		got, err := source.find(t.Context(), c.cluster, account{}, slog.New(slog.DiscardHandler))
		if got != c.want || err != nil {
			t.Errorf("%s: got %q, %v, want %q", c.name, got, err, c.want)
		}
	}
}

func TestFailedDownloadGivesTheInstallCommand(t *testing.T) {
	t.Parallel()
	for reason, handler := range map[string]http.HandlerFunc{
		"HTTP 404":         http.NotFound,
		"SHA-256 mismatch": func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte("not PostgreSQL")) },
	} {
		mirror := httptest.NewServer(handler)
		t.Cleanup(mirror.Close)
		provider := embeddedpostgres.DownloadProvider{CacheDir: t.TempDir(), BaseURL: mirror.URL, Client: mirror.Client()}
		_, err := Start(t.Context(), t.TempDir(), Options{source: &programSource{provider: provider}})
		wantError(t, err, "15 or later", reason, installCommand(anyVersion), "--database-url")
	}
}

func TestClusterThatCannotBeOpenedIsKept(t *testing.T) {
	t.Parallel()
	for content, advice := range map[string]string{
		"16\n":  installCommand(16),
		"99\n":  "needs PostgreSQL 99",
		"9.6\n": "pg_upgrade",
		"":      "restore it from a backup",
	} {
		dataDir := t.TempDir()
		h, err := openHome(dataDir)
		must(t, err)
		owner, err := accountFor(h)
		must(t, err)
		must(t, owner.makeDir(h.path(clusterDir)))
		marker := h.path(clusterDir, "PG_VERSION")
		must(t, os.WriteFile(marker, []byte(content), 0o600))

		_, err = Start(t.Context(), dataDir, Options{source: &programSource{provider: offline(t)}})
		wantError(t, err, advice)
		if got, err := os.ReadFile(marker); string(got) != content || err != nil {
			t.Errorf("PG_VERSION was %q, and is now %q, %v", content, got, err)
		}
	}
}

func TestDownloadIsOpenedToTheServersAccount(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	fakePrograms(t, filepath.Join(dir, "bin"), "17.1")
	must(t, os.WriteFile(filepath.Join(dir, "README"), nil, 0o600))
	must(t, makeReadable(dir))
	for name, want := range map[string]fs.FileMode{".": 0o755, "bin": 0o755, "bin/postgres": 0o755, "README": 0o644} {
		info, err := os.Stat(filepath.Join(dir, name))
		must(t, err)
		if got := info.Mode().Perm(); got != want {
			t.Errorf("%s has mode %v, want %v", name, got, want)
		}
	}
}
