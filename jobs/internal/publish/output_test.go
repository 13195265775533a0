package publish

import (
	"io"
	"os"
	"path/filepath"
	"reflect"
	"testing"
	"time"

	"github.com/google/renameio/v2"
)

func TestAReportsFileHasNoNameUntilItIsWhole(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	out := must(fileOutput(filepath.Join(dir, "report.json")))
	defer out.discard()
	must(io.WriteString(out.file, "rows"))
	equal(t, "files that a kill would leave", len(must(os.ReadDir(dir))), 0)
	check(t, out.publish())
	equal(t, "files", must(filepath.Glob(filepath.Join(dir, "*"))), []string{out.path})
	equal(t, "content", string(must(os.ReadFile(out.path))), "rows")
}

func TestACopyThatAKillCutShortIsRemovedByALaterReport(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	leave := func(name string, age time.Duration) string {
		pending := must(renameio.NewPendingFile(filepath.Join(dir, name), renameio.WithTempDir(dir)))
		check(t, pending.Close())
		check(t, os.Chtimes(pending.Name(), time.Time{}, time.Now().Add(-age)))
		return pending.Name()
	}
	leave("payrecon-123456780-sandbox-2026-06-01-v1.xlsx", 2*time.Hour)
	kept := []string{leave("another.xlsx", 2*time.Hour), leave("payrecon-123456780-sandbox-2026-06-01-v2.xlsx", 0)}
	must(fileOutput(filepath.Join(dir, "report.json"))).discard()
	equal(t, "files", must(filepath.Glob(filepath.Join(dir, "*"))), kept)
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}
