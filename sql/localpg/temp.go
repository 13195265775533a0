package localpg

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
)

// StartTemp starts a disposable server in a temporary folder of its own. Close stops it and removes
// the folder. So does the end of this process, be it a panic, a test timeout or kill -9.
func StartTemp(ctx context.Context, opts Options) (*Server, error) {
	dir, err := makeTempDir()
	if err != nil {
		return nil, fmt.Errorf("private database: %w: set TMPDIR to a folder that you can write", err)
	}
	j, err := startJanitor(context.WithoutCancel(ctx), dir)
	if err != nil {
		return nil, fmt.Errorf("private database: %w", errors.Join(err, os.Remove(dir)))
	}
	opts.disposable, opts.janitor = true, j
	return Start(ctx, dir, opts)
}

// makeTempDir creates a folder that the server's account can reach.
func makeTempDir() (string, error) {
	parent, err := filepath.Abs(os.TempDir())
	if err != nil {
		return "", err
	}
	if _, err := os.Stat(filepath.Dir(inheritedHome)); err != nil && isRoot() {
		parent = "/tmp" // TMPDIR may be private, as on macOS, and there is no way round that here
	}
	dir, err := os.MkdirTemp(parent, "payrecon-")
	if err != nil {
		return "", err
	}
	return dir, os.Chmod(dir, dirMode())
}

// janitorScript waits for its input to end, stops the server if it is still there, and removes the
// folder. The removal is repeated in case a program was still writing.
const janitorScript = `
dir=$1 pidfile=$2
read -r _
read -r pid <"$pidfile" && kill -QUIT "$pid"
for _ in 1 2 3 4 5; do [ -e "$pidfile" ] && sleep 1; done
rm -rf "$dir" || { sleep 2; rm -rf "$dir"; }
`

// janitor is a shell that holds the other end of a pipe. The kernel closes our end however we die.
type janitor struct {
	dir   string
	shell *exec.Cmd
	pipe  io.Closer
}

func startJanitor(ctx context.Context, dir string) (*janitor, error) {
	shell := account{}.command(ctx, "/bin/sh", "-c", janitorScript, "payrecon-janitor",
		dir, filepath.Join(dir, homeName, clusterDir, pidFile))
	pipe, err := shell.StdinPipe()
	if err != nil {
		return nil, err
	}
	return &janitor{dir: dir, shell: shell, pipe: pipe}, shell.Start()
}

// sweep removes the folder, whose server has stopped, and dismisses the janitor if there is one.
func (j *janitor) sweep() error {
	if j == nil {
		return nil
	}
	return errors.Join(os.RemoveAll(j.dir), j.pipe.Close(), j.shell.Wait())
}
