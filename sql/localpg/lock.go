package localpg

import (
	"context"
	"errors"
	"fmt"
	"os"
	"syscall"
	"time"

	"github.com/gofrs/flock"
)

// Processes agree through three file locks. The kernel drops a lock when its holder dies, so
// unlike a process id none can be stale, reused or kept alive by a zombie.
const (
	// gateLock is held while joining or leaving, so that those happen one at a time.
	gateLock = "gate.lock"
	// usersLock is shared by every open Server.
	usersLock = "users.lock"
	// serverLock is handed to initdb or the postmaster and inherited by their children, so it is
	// held for exactly as long as any of them lives. The file holds the last postmaster's id.
	serverLock = "server.lock"
)

const (
	pollInterval = 10 * time.Millisecond
	// patience allows for replaying, or checkpointing, a large import on a slow disk.
	patience = 5 * time.Minute
)

var errTimeout = fmt.Errorf("gave up after %v", patience)

func (h home) withGate(ctx context.Context, do func() error) error {
	gate := flock.New(h.path(gateLock))
	if err := poll(ctx, gate.TryLock); err != nil {
		return fmt.Errorf("wait for other commands to start or stop the server in %s: %w", h, err)
	}
	return errors.Join(do(), gate.Unlock())
}

// isLocked reports whether anyone holds the named lock. The caller holds the gate.
func (h home) isLocked(name string) (bool, error) {
	probe := flock.New(h.path(name))
	free, err := probe.TryLock()
	if err != nil {
		return false, err
	}
	return !free, probe.Unlock()
}

// takeServerLock returns the locked file, to be handed to a child. Closing it, unlike unlocking
// it, leaves the lock with that child.
func (h home) takeServerLock() (*os.File, error) {
	file, err := os.OpenFile(h.path(serverLock), os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	if err := syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); err != nil {
		return nil, errors.Join(fmt.Errorf("lock %s: %w", file.Name(), err), file.Close())
	}
	return file, nil
}

// poll calls done until it reports true or fails, ctx ends, or patience runs out.
func poll(ctx context.Context, done func() (bool, error)) error {
	ctx, cancel := context.WithTimeoutCause(ctx, patience, errTimeout)
	defer cancel()
	for ctx.Err() == nil {
		if ok, err := done(); ok || err != nil {
			return err
		}
		time.Sleep(pollInterval)
	}
	return context.Cause(ctx)
}
