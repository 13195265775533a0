package xlsx

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

const scratchPrefix = "payrecon-xlsx-"

// scratch is a private folder in which large sheets wait, with customers' data in them. It is locked
// while it is in use, so that the next workbook can remove those of processes that were killed.
type scratch struct {
	folder *os.File
	// locked is false where folders cannot be locked, as on NFS.
	locked bool
}

func newScratch() (scratch, error) {
	removeAbandonedScratch()
	for {
		path, err := os.MkdirTemp("", scratchPrefix)
		if err != nil {
			return scratch{}, err
		}
		// Another process may take it for abandoned before it is locked.
		if s, err := lockScratch(path); !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.EWOULDBLOCK) {
			return s, err
		}
	}
}

func lockScratch(path string) (scratch, error) {
	folder, err := os.Open(filepath.Clean(path))
	if err != nil {
		return scratch{}, err
	}
	refusal := syscall.Flock(int(folder.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
	if err = refusal; !errors.Is(err, syscall.EWOULDBLOCK) {
		_, err = os.Stat(path)
	}
	if err != nil {
		return scratch{}, errors.Join(err, folder.Close())
	}
	return scratch{folder, refusal == nil}, nil
}

// removeAbandonedScratch passes over what it cannot remove, such as another account's.
func removeAbandonedScratch() {
	entries, _ := os.ReadDir(os.TempDir())
	for _, entry := range entries {
		if !entry.IsDir() || !strings.HasPrefix(entry.Name(), scratchPrefix) {
			continue
		}
		if s, err := lockScratch(filepath.Join(os.TempDir(), entry.Name())); err == nil && s.locked {
			_ = s.remove()
		} else if err == nil {
			_ = s.folder.Close()
		}
	}
}

func (s scratch) path() string { return s.folder.Name() }

// unname leaves the folder's files to whoever has them open, so that they end with the process.
func (s scratch) unname() error {
	entries, err := os.ReadDir(s.path())
	for _, entry := range entries {
		err = errors.Join(err, os.Remove(filepath.Join(s.path(), entry.Name())))
	}
	return err
}

func (s scratch) remove() error { return errors.Join(os.RemoveAll(s.path()), s.folder.Close()) }
