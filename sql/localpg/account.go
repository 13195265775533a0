package localpg

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/user"
	"strconv"
	"strings"
	"syscall"
)

// account is who runs the server. PostgreSQL refuses to run as root, so root borrows another.
type account struct {
	borrowed *syscall.Credential // nil for the current user
}

func isRoot() bool { return os.Geteuid() == 0 }

func accountFor(h home) (account, error) {
	if !isRoot() {
		return account{}, nil
	}
	// A cluster stays with its owner, even if it was nobody's and postgres has been added since.
	if info, err := os.Stat(h.path(clusterDir)); err == nil {
		owner := ownerOf(info)
		if owner.Uid == 0 {
			return account{}, fmt.Errorf("PostgreSQL cannot use files that belong to root: run `chown -R postgres: %q` (or nobody:)", h.path(clusterDir))
		}
		return account{borrowed: &owner}, nil
	}
	for _, name := range []string{"postgres", "nobody"} {
		if ids, err := lookUp(name); err == nil {
			return account{borrowed: ids}, nil
		}
	}
	return account{}, errors.New("PostgreSQL cannot run as root, and there is no user postgres or nobody: add one, or run as an ordinary user")
}

func lookUp(name string) (*syscall.Credential, error) {
	u, err := user.Lookup(name)
	if err != nil {
		return nil, err
	}
	uid, uidErr := strconv.ParseInt(u.Uid, 10, 64)
	gid, gidErr := strconv.ParseInt(u.Gid, 10, 64)
	//nolint:gosec // macOS gives nobody the id -2, which is meant to wrap
	return &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}, errors.Join(uidErr, gidErr)
}

func userName(uid uint32) string {
	id := strconv.FormatUint(uint64(uid), 10)
	if u, err := user.LookupId(id); err == nil {
		return "user " + u.Username
	}
	return "user " + id
}

func (a account) String() string {
	if a.borrowed == nil {
		return "the current user"
	}
	return userName(a.borrowed.Uid)
}

// makeDir creates a folder that only the account can enter.
func (a account) makeDir(dir string) error {
	if err := os.Mkdir(dir, 0o700); err != nil || a.borrowed == nil {
		return err
	}
	return os.Lchown(dir, int(a.borrowed.Uid), int(a.borrowed.Gid))
}

// command prepares a program to run as the account. It gets a session of its own, out of reach of
// the terminal's Ctrl-C, and the end of ctx kills it together with its children.
func (a account) command(ctx context.Context, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...) //nolint:gosec // the shell, or one of PostgreSQL's programs
	cmd.Dir = "/"
	cmd.Env = environment()
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Credential: a.borrowed}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	return cmd
}

// environment passes on only what it takes to load a program. Our secrets stay with us, and PG*
// variables meant for another server cannot change this one.
func environment() []string {
	env := []string{"PATH=/usr/bin:/bin", "LC_ALL=C", "TZ=UTC"}
	for _, entry := range os.Environ() {
		if strings.HasPrefix(entry, "LD_") || strings.HasPrefix(entry, "DYLD_") || strings.HasPrefix(entry, "NSS_WRAPPER_") {
			env = append(env, entry)
		}
	}
	return env
}
