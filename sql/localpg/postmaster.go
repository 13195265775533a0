package localpg

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strconv"
	"sync"
	"syscall"
	"time"
)

const (
	pidFile = "postmaster.pid"
	// quietWait is how long a start may take before the user is told why nothing is happening.
	quietWait = 5 * time.Second
)

// ensureRunning returns once the server accepts connections. Whatever is there already is waited
// for until it either does so or is gone: a server that is recovering or stopping, the children of
// a killed one, or a killed command's initdb. The caller holds the gate.
func (s *Server) ensureRunning(ctx context.Context) error {
	began, launched := time.Now(), false
	announce := sync.OnceFunc(func() {
		s.Logger.InfoContext(ctx, "waiting for the private database", "log", s.home.path(logFile))
	})
	err := poll(ctx, func() (bool, error) {
		alive, err := s.home.isLocked(serverLock)
		switch {
		case err != nil:
			return false, err
		case !alive && launched:
			return false, s.home.explain(errors.New("the server did not start"))
		case !alive:
			launched = true
			return false, s.launch(ctx)
		case time.Since(began) > quietWait:
			announce()
		}
		return s.socket.accepts(ctx)
	})
	if errors.Is(err, errTimeout) {
		return s.home.explain(fmt.Errorf("the server accepts no connections: %w", err))
	}
	return err
}

func (s *Server) launch(ctx context.Context) error {
	l, err := newLauncher(ctx, s.home, s.account)
	if err != nil {
		return err
	}
	defer l.close()
	if err := s.ensureCluster(ctx, l); err != nil {
		return err
	}
	if err := s.home.clearStalePID(); err != nil {
		return err
	}
	// These are arguments so that no settings file can open the server to others. The socket's
	// folder is relative to the cluster, which keeps its name short however deep that lies.
	args := []string{
		"-D", l.path(clusterDir), "-p", port, "-c", "listen_addresses=",
		"-c", "unix_socket_directories=.", "-c", "unix_socket_permissions=0700",
	}
	if s.disposable {
		args = append(args, "-c", "fsync=off", "-c", "full_page_writes=off")
	}
	cmd := l.command(context.WithoutCancel(ctx), s.Program("postgres"), args...)
	if err := cmd.Start(); err != nil {
		return fmt.Errorf("start the server: %w", err)
	}
	go func() { _ = cmd.Wait() }() // only to reap it: the lock says whether it lives
	s.Logger.DebugContext(ctx, "started the private database", "pid", cmd.Process.Pid, "programs", s.binDir)
	return os.WriteFile(s.home.path(serverLock), []byte(strconv.Itoa(cmd.Process.Pid)), 0o600)
}

// clearStalePID removes the pid files of a postmaster that we started and know to be dead. Left
// alone, PostgreSQL would refuse to start while a zombie or another process has that id. The files
// of a server started by hand, which holds no lock of ours, are left for PostgreSQL to judge.
func (h home) clearStalePID() error {
	ours, known := readPID(h.path(serverLock))
	for _, name := range []string{pidFile, socketFile + ".lock"} {
		path := h.path(clusterDir, name)
		if pid, _ := readPID(path); !known || pid != ours {
			continue
		}
		if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// stop signals the postmaster and waits until its last child has gone. SIGINT asks for a clean
// stop and SIGQUIT for an abrupt one. The caller holds the gate.
func (s *Server) stop(ctx context.Context, signal syscall.Signal) error {
	signalled := false
	err := poll(ctx, func() (bool, error) {
		if alive, err := s.home.isLocked(serverLock); err != nil || !alive {
			return true, err
		}
		// A postmaster that has only just been started has no pid file yet.
		if pid, ok := readPID(s.home.path(clusterDir, pidFile)); ok && !signalled {
			signalled = true
			if err := syscall.Kill(pid, signal); err != nil && !errors.Is(err, syscall.ESRCH) {
				return false, fmt.Errorf("signal the server, process %d: %w", pid, err)
			}
		}
		return false, nil
	})
	if errors.Is(err, errTimeout) {
		return s.home.explain(fmt.Errorf("the server is still running: %w", err))
	}
	return err
}

// readPID returns the process id that a file begins with, if it does.
func readPID(path string) (int, bool) {
	text, _ := os.ReadFile(path) //nolint:gosec // a fixed name in the home
	var pid int
	_, err := fmt.Sscanf(string(text), "%d", &pid)
	return pid, err == nil && pid > 1
}
