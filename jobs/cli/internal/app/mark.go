package app

import (
	"cmp"
	"path/filepath"

	"payrecon/sql/localpg"
)

// placeMark gives a host that may send its mark. One inside the private database's folder would be
// restored with it, and so is none.
func (a *App) placeMark() {
	if !a.PayCenter.Send {
		return
	}
	dir := cmp.Or(a.settings.PayCenter.MarkDir, a.settings.Report.Dir)
	if a.server != nil {
		usual, _ := localpg.DefaultDataDir() // if it was needed, the server has started from it
		if within, err := filepath.Rel(realPath(cmp.Or(a.host.DataDir, usual)), realPath(dir)); err == nil && filepath.IsLocal(within) {
			return
		}
	}
	a.Custody.KeepMarkIn(dir)
}

// realPath follows the links in as much of path as exists.
func realPath(path string) string {
	path, _ = filepath.Abs(path) // without a working folder, nothing relative opens anyway
	if resolved, err := filepath.EvalSymlinks(path); err == nil || path == filepath.Dir(path) {
		return resolved
	}
	return filepath.Join(realPath(filepath.Dir(path)), filepath.Base(path))
}
