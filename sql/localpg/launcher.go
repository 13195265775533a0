package localpg

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// inheritedHome is how a child on Linux names the first of its extra files, the open home. Through
// it the server's account uses a home under, say, /root, without a right to any folder above it.
const inheritedHome = "/proc/self/fd/3"

// launcher runs the programs that work on the cluster. Each holds the server lock while it lives
// and writes to the log, never to our own output, which it may outlive.
type launcher struct {
	account        account
	dir, lock, log *os.File
	homePath       string // the home, as the account can name it
}

// newLauncher begins a new log. The caller holds the gate, and has seen the server lock free.
func newLauncher(ctx context.Context, h home, a account) (_ *launcher, err error) {
	l := &launcher{account: a}
	defer func() {
		if err != nil {
			l.close()
		}
	}()
	if l.dir, err = os.Open(string(h)); err != nil {
		return nil, err
	}
	if l.lock, err = h.takeServerLock(); err != nil {
		return nil, err
	}
	if err := os.Rename(h.path(logFile), h.path(oldLogFile)); err != nil && !errors.Is(err, os.ErrNotExist) {
		return nil, err
	}
	if l.log, err = os.OpenFile(h.path(logFile), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600); err != nil {
		return nil, err
	}
	for _, l.homePath = range []string{string(h), inheritedHome} {
		if l.command(ctx, "/bin/sh", "-c", `cd "$1"`, "sh", l.homePath).Run() == nil {
			return l, l.log.Truncate(0)
		}
	}
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	return nil, fmt.Errorf("the server runs as %v, who cannot enter %s: choose a --data-dir that every user can reach, or run as an ordinary user", l.account, h)
}

// path names something in the home for a child.
func (l *launcher) path(name string) string {
	return filepath.Join(l.homePath, name)
}

func (l *launcher) command(ctx context.Context, program string, args ...string) *exec.Cmd {
	cmd := l.account.command(ctx, program, args...)
	cmd.Stdout, cmd.Stderr = l.log, l.log
	cmd.ExtraFiles = []*os.File{l.dir, l.lock}
	return cmd
}

// close drops our copies of the files. Nothing is buffered, so nothing can be lost.
func (l *launcher) close() {
	for _, file := range []*os.File{l.dir, l.lock, l.log} {
		_ = file.Close()
	}
}

// explain adds the end of the log, where PostgreSQL gives its reasons, to a failure.
func (h home) explain(failure error) error {
	const keep = 6
	text, err := os.ReadFile(h.path(logFile))
	if err != nil || len(text) == 0 {
		return failure
	}
	lines := strings.Split(strings.TrimSpace(string(text)), "\n")
	lines = lines[max(0, len(lines)-keep):]
	return fmt.Errorf("%w; %s ends:\n  %s", failure, h.path(logFile), strings.Join(lines, "\n  "))
}
