package cli

import (
	"bytes"
	"context"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"payrecon/fixtures/simulator"
	"payrecon/sql/storetest"
)

// cue is closed by the first write to it.
type cue chan struct{}

func (c cue) Write(text []byte) (int, error) {
	select {
	case <-c:
	default:
		close(c)
	}
	return len(text), nil
}

func TestSimulatePrintsSettingsThatWork(t *testing.T) {
	t.Parallel()
	dir, clock := t.TempDir(), newClock(t)
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	var printed bytes.Buffer
	running, status := make(cue), make(chan int, 1)
	go func() {
		status <- Main(ctx, Process{
			Args: []string{
				"simulate", "--break-rate", "0", "--inbox", filepath.Join(dir, "inbox"),
				"--statement-inbox", filepath.Join(dir, "statements"), "--balances-inbox", filepath.Join(dir, "balances"),
			},
			Stdout: &printed, Stderr: running, Getenv: func(string) string { return "" }, Now: clock.now,
		})
	}()
	<-running

	env := map[string]string{"PAYRECON_CONFIG": filepath.Join(dir, "payrecon.toml"), "PAYRECON_DATABASE_URL": storetest.URL(t)}
	for _, export := range regexp.MustCompile(`export (\w+)=(\S+)`).FindAllStringSubmatch(printed.String(), -1) {
		env[export[1]] = export[2]
	}
	if err := os.WriteFile(env["PAYRECON_CONFIG"], printed.Bytes(), 0o600); err != nil {
		t.Fatal(err)
	}
	payrecon := func(stdin io.Reader, args ...string) string {
		var stdout, stderr strings.Builder
		process := Process{Args: args, Stdin: stdin, Stdout: &stdout, Stderr: &stderr, Getenv: func(name string) string { return env[name] }, Now: clock.now}
		if status := Main(ctx, process); status != 0 {
			t.Fatalf("%v exits %d: %s", args, status, &stderr)
		}
		return stdout.String()
	}
	var payments bytes.Buffer
	requests := simulator.NewGenerator(1).Take(1)
	if err := simulator.WriteRequests(&payments, requests); err != nil {
		t.Fatal(err)
	}
	payrecon(&payments, "transfers", "import", "-")
	if stages := payrecon(nil, "run", "pull", "dispatch", "poll", "ledger"); strings.Count(stages, "succeeded") != 4 {
		t.Errorf("not every stage succeeded:\n%s", stages)
	}
	if shown := payrecon(nil, "transfers", "show", requests[0].BusinessID); !strings.Contains(shown, "submitted") {
		t.Errorf("the payment was not sent:\n%s", shown)
	}

	succeed(t, clock.set("+24h"))
	for began := time.Now(); !exists(filepath.Join(dir, "balances", "balances-2026-05-28.csv")); time.Sleep(20 * time.Millisecond) {
		if time.Since(began) > 2*time.Minute {
			t.Fatal("the day's files never came")
		}
	}
	for _, name := range []string{"inbox/ledger-2026-05-28.csv", "statements/rtp-items-2026-05-28.csv", "statements/fednow-2026-05-28.xml"} {
		if !exists(filepath.Join(dir, name)) {
			t.Errorf("%s did not come before the day's balance", name)
		}
	}

	interrupt()
	if status := <-status; status != 0 {
		t.Errorf("an interrupted simulator exits %d", status)
	}
}
