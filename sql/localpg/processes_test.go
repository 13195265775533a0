package localpg

import (
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
)

func TestProcessesShareOneServer(t *testing.T) {
	t.Parallel()
	dataDir := newDataDir(t)
	h := home(filepath.Join(dataDir, homeName))
	children := []*child{spawn(t, dataDir), spawn(t, dataDir), spawn(t, dataDir), spawn(t, dataDir)}
	for _, c := range children {
		c.joined(t)
	}
	// All leave at once, and each checks on its way out that the server is still there.
	for _, c := range children {
		must(t, c.stdin.Close())
	}
	for _, c := range children {
		must(t, c.cmd.Wait())
	}
	wantStopped(t, h)

	var users sync.WaitGroup
	for range 4 {
		users.Go(func() {
			for range 3 {
				c := spawn(t, dataDir)
				if err := errors.Join(c.stdin.Close(), c.cmd.Wait()); err != nil {
					t.Errorf("joining while others leave: %v", err)
				}
			}
		})
	}
	users.Wait()
	wantStopped(t, h)
}

// The steps share one cluster, whose row must outlast them all.
func TestRecovery(t *testing.T) {
	t.Parallel()
	dataDir := newDataDir(t)
	h := home(filepath.Join(dataDir, homeName))
	step := func(name string, run func(t *testing.T)) {
		if !t.Run(name, run) {
			t.FailNow()
		}
		wantStopped(t, h)
	}

	step("command killed during initdb", func(t *testing.T) {
		c := spawn(t, dataDir)
		eventually(t, "initdb is under way", func() bool { return exists(h.path(newClusterDir, "PG_VERSION")) })
		c.kill(t, syscall.SIGKILL)
		storeRow(t, mustStart(t, dataDir, quick))
	})

	for _, signal := range []syscall.Signal{syscall.SIGKILL, syscall.SIGINT} {
		step("the command that started it gets "+signal.String(), func(t *testing.T) {
			c := spawn(t, dataDir)
			pid := postmaster(t, c.joined(t))
			s := mustStart(t, dataDir, quick)
			c.kill(t, signal)
			wantRow(t, s)
			if postmaster(t, h) != pid {
				t.Error("the server was replaced")
			}
		})
	}

	step("only command killed", func(t *testing.T) {
		c := spawn(t, dataDir)
		c.joined(t)
		c.kill(t, syscall.SIGKILL)
		wantRow(t, mustStart(t, dataDir, quick))
	})

	step("postmaster killed under a command", func(t *testing.T) {
		first := mustStart(t, dataDir, quick)
		must(t, syscall.Kill(postmaster(t, h), syscall.SIGKILL))
		must(t, mustStart(t, dataDir, quick).Close())
		wantRow(t, first)
	})

	step("dead postmaster's id now names another process", func(t *testing.T) {
		s := mustStart(t, dataDir, quick)
		dead := postmaster(t, h)
		must(t, syscall.Kill(dead, syscall.SIGKILL))
		must(t, s.Close())

		other := s.account.command(t.Context(), "/bin/sleep", "600")
		must(t, other.Start())
		t.Cleanup(func() { _ = other.Wait() }) // reports that the end of the test killed it
		for _, path := range []string{h.path(serverLock), h.path(clusterDir, pidFile), h.path(clusterDir, socketFile+".lock")} {
			text, err := os.ReadFile(path)
			must(t, err)
			reused := strings.Replace(string(text), strconv.Itoa(dead), strconv.Itoa(other.Process.Pid), 1)
			must(t, os.WriteFile(path, []byte(reused), 0o600))
		}
		wantRow(t, mustStart(t, dataDir, quick))
	})

	step("server started by hand is left alone", func(t *testing.T) {
		s := mustStart(t, dataDir, quick)
		must(t, s.Close())
		dir, err := os.Open(string(h))
		must(t, err)
		t.Cleanup(func() { must(t, dir.Close()) })
		l, err := newLauncher(t.Context(), h, s.account)
		must(t, err)
		l.close()
		byHand := s.account.command(t.Context(), s.Program("postgres"), "-D", l.path(clusterDir), "-F", "-h", "", "-k", ".", "-p", "5433")
		byHand.ExtraFiles = []*os.File{dir}
		must(t, byHand.Start())
		eventually(t, "it listens", func() bool { return exists(h.path(clusterDir, ".s.PGSQL.5433")) })

		_, err = Start(t.Context(), dataDir, quick)
		wantError(t, err, "did not start", `"postmaster.pid" already exists`)
		if postmaster(t, h) != byHand.Process.Pid {
			t.Error("its pid file was replaced")
		}
		must(t, byHand.Process.Signal(syscall.SIGINT))
		must(t, byHand.Wait())
	})
}

func TestTempServerDoesNotOutliveItsProcess(t *testing.T) {
	t.Parallel()
	c := spawn(t, temporary)
	h := c.joined(t)
	lock, err := os.Open(h.path(serverLock))
	must(t, err)
	t.Cleanup(func() { must(t, lock.Close()) })

	c.kill(t, syscall.SIGKILL)
	eventually(t, "the server and its folder are gone", func() bool {
		return !exists(filepath.Dir(string(h))) && syscall.Flock(int(lock.Fd()), syscall.LOCK_EX|syscall.LOCK_NB) == nil
	})
}
