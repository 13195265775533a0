package localpg

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"syscall"
)

// home is the absolute path of the folder, inside the data directory, that holds the cluster, the
// locks and the log. It belongs to whoever runs payrecon, so root never writes through a name that
// the server's account could have replaced.
type home string

const homeName = "postgres"

// The contents of a home. The locks are described in lock.go.
const (
	clusterDir    = "cluster"
	newClusterDir = "cluster.new"
	logFile       = "server.log"
	oldLogFile    = "server.log.old"
)

// DefaultDataDir returns the data directory to use when none is set. It creates nothing.
func DefaultDataDir() (string, error) {
	if isRoot() {
		return "/var/lib/payrecon", nil // the server's account cannot enter root's home
	}
	if dir := os.Getenv("XDG_DATA_HOME"); filepath.IsAbs(dir) {
		return filepath.Join(dir, "payrecon"), nil
	}
	dir, err := os.UserHomeDir()
	if err != nil {
		return "", fmt.Errorf("no default data directory (%w): choose one with --data-dir", err)
	}
	if runtime.GOOS == "darwin" {
		return filepath.Join(dir, "Library", "Application Support", "payrecon"), nil
	}
	return filepath.Join(dir, ".local", "share", "payrecon"), nil
}

func openHome(dataDir string) (home, error) {
	if dataDir == "" {
		return "", errors.New("the data directory has no name: choose one with --data-dir")
	}
	dir, err := filepath.Abs(filepath.Join(dataDir, homeName))
	if err != nil {
		return "", err
	}
	if err := makeDirs(dir); err != nil {
		return "", fmt.Errorf("%w: choose a folder that you can write with --data-dir", err)
	}
	info, err := os.Stat(dir)
	if err != nil {
		return "", err
	}
	if !info.IsDir() {
		return "", fmt.Errorf("%s is not a folder: move it, or choose another --data-dir", dir)
	}
	if owner := ownerOf(info); int(owner.Uid) != os.Geteuid() {
		return "", fmt.Errorf("%s belongs to %s: run as that user, or choose another --data-dir", dir, userName(owner.Uid))
	}
	return home(dir), nil
}

func (h home) path(names ...string) string {
	return filepath.Join(string(h), filepath.Join(names...))
}

// makeDirs creates dir and its missing parents, and leaves existing folders as they are.
func makeDirs(dir string) error {
	if _, err := os.Stat(dir); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := makeDirs(filepath.Dir(dir)); err != nil {
		return err
	}
	if err := os.Mkdir(dir, dirMode()); errors.Is(err, fs.ErrExist) {
		return nil
	} else if err != nil {
		return err
	}
	return os.Chmod(dir, dirMode()) // whatever the umask
}

// dirMode keeps our folders private, except that the server's account must pass through root's.
func dirMode() fs.FileMode {
	if isRoot() {
		return 0o711
	}
	return 0o700
}

func ownerOf(info fs.FileInfo) syscall.Credential {
	stat := info.Sys().(*syscall.Stat_t) // so on every Unix
	return syscall.Credential{Uid: stat.Uid, Gid: stat.Gid}
}
