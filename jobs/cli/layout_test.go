package cli

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// mayImport says which of our packages each folder's non-test files may import. A name that ends in
// a slash stands for a whole tree, and a folder without a row takes that of the nearest tree above it.
var mayImport = map[string][]string{
	".":                       {"jobs/cli"},
	"recon":                   nil,
	"recon/report":            {"recon"},
	"recon/crosscheck":        {"recon"},
	"recon/notice":            {"recon", "recon/report"},
	"sql/migrations":          nil,
	"sql/localpg":             nil,
	"sql/pg":                  {"recon/", "sql/migrations"},
	"sql/internal/dossier":    {"recon/", "sql/pg"},
	"sql/custody":             {"recon/", "sql/pg"},
	"sql/users":               {"recon", "sql/pg"},
	"sql/ops":                 {"recon/", "sql/pg", "sql/custody"},
	"sql/store":               {"recon", "sql/pg", "sql/custody", "sql/internal/dossier"},
	"sql/reports":             {"recon/", "sql/pg", "sql/custody", "sql/ops", "sql/internal/dossier"},
	"sql/storetest":           {"sql/pg", "sql/localpg"},
	"exporters":               {"recon/", "exporters/internal/xlsx"},
	"exporters/internal/xlsx": {"recon"},
	"jobs":                    {"recon/", "sql/", "jobs/internal/"},
	"jobs/internal/job":       {"recon", "sql/pg", "sql/ops"},
	"jobs/internal/pay":       {"recon", "sql/pg", "sql/ops", "sql/store", "sql/custody", "jobs/internal/job", "jobs/internal/wire/paycenter"},
	"jobs/internal/ingest": {
		"recon", "sql/pg", "sql/ops", "sql/store", "sql/custody", "jobs/internal/job",
		"jobs/internal/wire/ees", "jobs/internal/wire/jxchange", "jobs/internal/wire/soap", "jobs/internal/wire/sheet",
		"jobs/internal/wire/camt", "jobs/internal/wire/bai2", "jobs/internal/wire/bankfile",
	},
	"jobs/internal/publish": {"recon/", "sql/pg", "sql/ops", "sql/store", "sql/reports", "exporters", "jobs/internal/job"},
	"jobs/internal/notify":  {"recon/", "sql/pg", "sql/ops", "jobs/internal/job", "jobs/internal/wire/mail", "jobs/internal/wire/webhook"},
	"jobs/internal/web":     {"recon/", "sql/pg", "sql/reports", "sql/ops", "sql/users", "exporters"},
	"jobs/internal/wire/":   {"recon", "jobs/internal/wire/"},
	"jobs/internal/speed":   nil,
	"jobs/cli/":             {"recon/", "sql/", "exporters/", "jobs/", "fixtures/"},
	"fixtures/":             nil,
	"fixtures/drill":        {"fixtures/simulator"},
}

func allowedIn(folder string) (allowed []string, listed bool) {
	allowed, listed = mayImport[folder]
	for ; !listed && folder != "."; folder = path.Dir(folder) {
		allowed, listed = mayImport[folder+"/"]
	}
	return allowed, listed
}

// importsByFolder lists those of our packages that each folder's non-test files import.
func importsByFolder(t *testing.T) map[string][]string {
	t.Helper()
	imports := map[string][]string{}
	succeed(t, fs.WalkDir(os.DirFS(repository), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && name != "." && strings.HasPrefix(entry.Name(), ".") {
			return fs.SkipDir
		}
		if err != nil || path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(repository, name), nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		known := imports[path.Dir(name)]
		for _, spec := range file.Imports {
			if imported, ours := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), "payrecon/"); ours && !slices.Contains(known, imported) {
				known = append(known, imported)
			}
		}
		imports[path.Dir(name)] = known
		return nil
	}))
	return imports
}

func TestImportsKeepToTheTable(t *testing.T) {
	for folder, imports := range importsByFolder(t) {
		allowed, listed := allowedIn(folder)
		if !listed {
			t.Errorf("the table lacks %s", folder)
		}
		for _, imported := range imports {
			covers := func(rule string) bool {
				return rule == imported || strings.HasSuffix(rule, "/") && strings.HasPrefix(imported+"/", rule)
			}
			if !slices.ContainsFunc(allowed, covers) {
				t.Errorf("%s imports %s, but may import only %v", folder, imported, allowed)
			}
		}
	}
}

func TestOnlyTheRunnerAndTheCommandsCanReachWhatPays(t *testing.T) {
	imports := importsByFolder(t)
	var reaches func(from, to string) bool
	reaches = func(from, to string) bool {
		return from == to || slices.ContainsFunc(imports[from], func(next string) bool { return reaches(next, to) })
	}
	for folder := range imports {
		mayPay := slices.Contains([]string{".", "jobs", "jobs/internal/pay"}, folder) || strings.HasPrefix(folder, "jobs/cli")
		for _, payer := range []string{"jobs/internal/pay", "jobs/internal/wire/paycenter"} {
			if !mayPay && folder != payer && reaches(folder, payer) {
				t.Errorf("%s can reach %s", folder, payer)
			}
		}
	}
	if !reaches(".", "jobs/internal/wire/paycenter") {
		t.Error("not even the program reaches PayCenter's client, so the search is broken")
	}
}
