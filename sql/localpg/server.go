// Package localpg runs the private PostgreSQL server that payrecon uses when no database is
// configured. The server listens on a Unix socket only. Processes that use one data directory at
// the same time share it, and the last to leave stops it. Existing data is never deleted or
// initialised again.
package localpg

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"sync"
	"syscall"

	"github.com/gofrs/flock"
)

// Database is the name of the database that exists once Start has returned.
const Database = "payrecon"

// Options adjusts Start. The zero value gives a durable server and logs nothing.
type Options struct {
	// Logger is told about whatever may take a while. It may be nil.
	Logger *slog.Logger

	// disposable trades safety for speed: a power cut may corrupt the data.
	disposable bool
	// janitor is nil unless the server comes from StartTemp.
	janitor *janitor
	// source replaces the usual places to find the programs, in tests.
	source *programSource
}

// Server is one user's share of a running PostgreSQL server. It is safe for concurrent use.
type Server struct {
	Options
	home    home
	account account
	binDir  string
	socket  socket
	share   *flock.Flock

	closeOnce sync.Once
	closeErr  error
}

// Start joins the server under dataDir, first creating, recovering or starting it as needed, and
// returns once it accepts connections. ctx bounds only that wait: the server runs until Close.
func Start(ctx context.Context, dataDir string, opts Options) (*Server, error) {
	s, err := prepare(ctx, dataDir, opts)
	if err != nil {
		return nil, fmt.Errorf("private database: %w", errors.Join(err, opts.janitor.sweep()))
	}
	if err := s.home.withGate(ctx, func() error { return s.join(ctx) }); err != nil {
		return nil, fmt.Errorf("private database: %w", errors.Join(err, s.release()))
	}
	return s, nil
}

// prepare settles where the server lives, who runs it and with which programs.
func prepare(ctx context.Context, dataDir string, opts Options) (*Server, error) {
	// Clients let this variable win over the socket in a URL.
	if os.Getenv("PGHOSTADDR") != "" {
		return nil, errors.New("PGHOSTADDR would send its connections to another server: unset it, or use --database-url")
	}
	s := &Server{Options: opts}
	s.Logger = cmp.Or(s.Logger, slog.New(slog.DiscardHandler))
	var err error
	if s.home, err = openHome(dataDir); err != nil {
		return nil, err
	}
	if s.account, err = accountFor(s.home); err != nil {
		return nil, err
	}
	major, err := s.home.clusterVersion()
	if err != nil {
		return nil, err
	}
	source := cmp.Or(opts.source, machineSource())
	if s.binDir, err = source.find(ctx, major, s.account, s.Logger); err != nil {
		return nil, err
	}
	if s.socket, err = socketIn(s.home.path(clusterDir)); err != nil {
		return nil, err
	}
	s.share = flock.New(s.home.path(usersLock))
	return s, nil
}

// URL returns the postgres:// URL of a database on this server, as its superuser. It suits lib/pq
// and PostgreSQL's own programs, holds no secret, and is good until Close.
func (s *Server) URL(database string) string {
	return s.socket.url(database)
}

// Program returns the path of a PostgreSQL program, such as pg_dump, of the server's version.
func (s *Server) Program(name string) string {
	return filepath.Join(s.binDir, name)
}

// Restart stops the server as a crash would, cutting every user's connections, and returns once it
// has recovered at the same URL. It is meant for fault drills.
func (s *Server) Restart(ctx context.Context) error {
	return s.home.withGate(ctx, func() error {
		if err := s.stop(ctx, syscall.SIGQUIT); err != nil {
			return err
		}
		return s.ensureRunning(ctx)
	})
}

// Close gives up this share, and stops the server if it was the last. Further calls do nothing.
func (s *Server) Close() error {
	s.closeOnce.Do(func() {
		ctx := context.Background()
		if err := errors.Join(s.home.withGate(ctx, func() error { return s.stopIfLast(ctx) }), s.release()); err != nil {
			s.closeErr = fmt.Errorf("stop the private database: %w", err)
		}
	})
	return s.closeErr
}

// join takes a share. The caller holds the gate.
func (s *Server) join(ctx context.Context) error {
	if err := s.share.RLock(); err != nil {
		return err
	}
	if err := s.ensureRunning(ctx); err != nil {
		return errors.Join(err, s.stopIfLast(context.WithoutCancel(ctx)))
	}
	return nil
}

// stopIfLast drops the share. The caller holds the gate, so nobody can join before the server stops.
func (s *Server) stopIfLast(ctx context.Context) error {
	if err := s.share.Unlock(); err != nil {
		return err
	}
	others, err := s.home.isLocked(usersLock)
	if err != nil || others {
		return err
	}
	return s.stop(ctx, syscall.SIGINT)
}

// release frees what belongs to this user alone.
func (s *Server) release() error {
	return errors.Join(s.share.Unlock(), s.socket.close(), s.janitor.sweep())
}
