package xlsx

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestASheetThatWaitsOnDiskHasNoNameToLeaveBehind(t *testing.T) {
	temp := t.TempDir()
	t.Setenv("TMPDIR", temp)
	long, spilled := Row{Text(strings.Repeat("row ", 8000))}, false
	err := Write(io.Discard, Document{}, func(b *Workbook) error {
		made := must(os.Stat(b.scratch.path())).ModTime()
		s := must(b.openSheet(Layout{Name: "Rows", Widths: []float64{10}}))
		for range 10 * rowsWithAName { // 20 MB
			if err := s.add(long); err != nil {
				return err
			}
		}
		spilled = must(os.Stat(b.scratch.path())).ModTime().After(made)
		if named := must(filepath.Glob(filepath.Join(temp, "*", "*"))); len(named) > 0 {
			t.Errorf("a kill would leave %v", named)
		}
		return s.close()
	})
	if left := must(os.ReadDir(temp)); err != nil || !spilled || len(left) > 0 {
		t.Errorf("error %v, went to disk %v, left %v", err, spilled, left)
	}
}

func TestAWorkbookRemovesTheFoldersOfKilledOnesOnly(t *testing.T) {
	temp := t.TempDir()
	t.Setenv("TMPDIR", temp)
	working, killed, other := must(newScratch()), must(newScratch()), filepath.Join(temp, "payrecon-other")
	if err := os.Mkdir(other, 0o700); err != nil {
		t.Fatal(err)
	}
	defer working.folder.Close()
	must(os.Create(filepath.Join(killed.path(), "excelize-1"))).Close()
	killed.folder.Close()

	if err := Write(io.Discard, Document{}, func(*Workbook) error { return nil }); err != nil {
		t.Fatal(err)
	}
	if left, want := must(filepath.Glob(filepath.Join(temp, "*"))), []string{other, working.path()}; !slices.Equal(left, want) {
		t.Errorf("left %v, want %v", left, want)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
