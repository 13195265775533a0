package localpg

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"strings"
)

//go:embed settings.conf
var settings string

// clusterVersion returns the major version that wrote the cluster, or anyVersion if there is none.
func (h home) clusterVersion() (version, error) {
	if _, err := os.Lstat(h.path(clusterDir)); errors.Is(err, fs.ErrNotExist) {
		return anyVersion, nil
	}
	text, err := os.ReadFile(h.path(clusterDir, "PG_VERSION"))
	var major version
	if err == nil {
		_, err = fmt.Sscanf(string(text), "%d", &major)
	}
	if err != nil {
		return anyVersion, fmt.Errorf("%s is not a usable PostgreSQL cluster (%w): restore it from a backup, or move it away to start afresh", h.path(clusterDir), err)
	}
	return major, nil
}

// ensureCluster builds a missing cluster beside its place and then renames it, so that an
// interrupted attempt is never mistaken for data.
func (s *Server) ensureCluster(ctx context.Context, l *launcher) error {
	if major, err := s.home.clusterVersion(); err != nil || major != anyVersion {
		return err
	}
	if !s.disposable {
		s.Logger.InfoContext(ctx, "creating the private database", "dir", string(s.home))
	}
	draft := s.home.path(newClusterDir)
	if err := os.RemoveAll(draft); err != nil {
		return err
	}
	if err := s.account.makeDir(draft); err != nil {
		return err
	}
	if err := s.initdb(ctx, l); err != nil {
		return err
	}
	if err := os.Rename(draft, s.home.path(clusterDir)); err != nil {
		return err
	}
	return l.dir.Sync()
}

func (s *Server) initdb(ctx context.Context, l *launcher) error {
	draft := l.path(newClusterDir)
	// Trust is enough: only the cluster's owner and root can reach the socket.
	initdb := l.command(ctx, s.Program("initdb"), "--pgdata", draft, "--username", superuser,
		"--encoding=UTF8", "--locale=C", "--auth-local=trust", "--auth-host=reject",
		"--data-checksums", "--no-instructions", "--no-sync")
	// The account appends to its own file, since root must not follow a name in that folder.
	configure := l.command(ctx, "/bin/sh", "-c", `cat >>"$1/postgresql.conf"`, "sh", draft)
	configure.Stdin = strings.NewReader(settings)
	create := l.command(ctx, s.Program("postgres"), "--single", "-D", draft, "-F", "-c", "exit_on_error=on", "postgres")
	create.Stdin = strings.NewReader("CREATE DATABASE " + Database + "\n")

	steps := []*exec.Cmd{initdb, configure, create}
	if !s.disposable {
		steps = append(steps, l.command(ctx, s.Program("initdb"), "--pgdata", draft, "--sync-only"))
	}
	for _, step := range steps {
		if err := step.Run(); ctx.Err() != nil {
			return context.Cause(ctx)
		} else if err != nil {
			return s.home.explain(fmt.Errorf("create the cluster: %s: %w", step.Path, err))
		}
	}
	return nil
}
