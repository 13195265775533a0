package ingest

import (
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"payrecon/jobs/internal/job"
)

func TestAFileThatGrowsWhileItIsAwaitedIsNotRead(t *testing.T) {
	path := filepath.Join(t.TempDir(), "core.csv")
	err := os.WriteFile(path, []byte("post_date,account,amount\n"), 0o600)
	before, statErr := os.Stat(path)
	if err = errors.Join(err, statErr, os.Truncate(path, 100)); err != nil {
		t.Fatal(err)
	}
	if _, err := (Jobs{}).readWhenQuiet(t.Context(), path, before); !errors.Is(err, errStillBeingWritten) {
		t.Error(err)
	}
}

func TestTheDateInAFilesName(t *testing.T) {
	for name, want := range map[string]string{
		"2026-06-01.csv": "2026-06-01", "core_2026_06_01_final.csv": "2026-06-01", "GL20260601.xlsx": "2026-06-01",
		"core.2026.06.01.csv": "2026-06-01", "core-20260601-20260602.csv": "", "core-20261301.csv": "", "batch-120260601.csv": "", "core.csv": "",
	} {
		if got := dateInName(name).String(); got != want {
			t.Errorf("%s has the date %q, want %q", name, got, want)
		}
	}
}

func TestAPanicInAReaderRefusesItsFile(t *testing.T) {
	j := Jobs{Env: job.Env{Log: slog.New(slog.DiscardHandler)}}
	unreadable, err := inChunks(j, func(func(int, error) bool) { panic("a defect") }, func([]int) error { return nil })
	if err != nil || !strings.Contains(fmt.Sprint(unreadable), "panic: a defect") {
		t.Error(unreadable, err)
	}
}
