package cli

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/google/renameio/v2"
	"github.com/rogpeppe/go-internal/testscript"

	"payrecon/fixtures/simulator"
	"payrecon/sql/storetest"
)

// TestScripts runs testdata/*.txtar. One alone: go test ./jobs/cli -run Scripts/NAME -v
//
// Each script has a folder with a minimal payrecon.toml, a fresh database in $PAYRECON_DATABASE_URL,
// a clock that runs from startOfTime, the worked week in $WEEK, and the sample month in $MONTH. It fails if
// anything that payrecon logged holds a secret or a full account number. Beside testscript's own commands:
//
//	payrecon ARG...             must exit 0; `exec payrecon ARG... &` runs it in the background
//	exits N payrecon ARG...     must exit N
//	clock 2026-05-29T05:30      sets the clock of payrecon and the simulator, in New York time
//	clock +90m                  moves it on
//	sql STATEMENT               prints each row as a|b|c; the schema payrecon is on the path
//	json FILE PATH VALUE        checks one value, as in: json stdout exceptions.0.type not_sent
//	                            (len is a list's length; with ! the value must differ)
//	jsonhas FILE WANT [KEY...]  FILE has every key of the file WANT but those, and its lists in any order
//	bank dialect NAME           before the start, has it differ from what is assumed: events, search or notes
//	bank start [ID=BREAK...]    starts the simulator, and sets payrecon.toml and the secrets for it
//	bank set TABLE.KEY VALUE    changes one setting there, as in: bank set paycenter.send false
//	bank faults [FAULT=RATE...] replaces its faults
//	bank requests N FILE        writes its next N payments as a transfers file
//	bank receive                has another bank send one payment
//	bank export                 writes the ledger of each day that has ended into inbox
//	bank books                  prints "payments N posts N", then "ID OUTCOME" for each payment
//	bank stop                   leaves its ports closed
//	hidden TEXT...              adds to what no log may show
func TestScripts(t *testing.T) {
	t.Parallel()
	// testscript removes a root folder of its own only if every script has run.
	testscript.Run(t, testscript.Params{Dir: "testdata", WorkdirRoot: t.TempDir(), Setup: setUp, RequireUniqueNames: true, Cmds: scriptCommands()})
}

func scriptCommands() map[string]func(*testscript.TestScript, bool, []string) {
	return map[string]func(*testscript.TestScript, bool, []string){
		"exits": positive(exits), "clock": positive(setClock), "sql": runSQL, "json": checkJSON,
		"jsonhas": positive(checkJSONHas), "bank": positive(runBank), "hidden": positive(hide),
	}
}

// startOfTime is the Thursday after the worked week.
const startOfTime = "2026-05-28T09:00"

// A script's processes find their clock and their log through these variables.
const (
	clockVariable = "SCRIPT_CLOCK"
	logVariable   = "SCRIPT_LOG"
	// driftVariable sets the host's clock wrong, as in: env SCRIPT_DRIFT=-10m
	driftVariable = "SCRIPT_DRIFT"
)

func TestMain(m *testing.M) {
	testscript.Main(withDatabase{m}, map[string]func(){"payrecon": payreconMain})
}

type withDatabase struct{ *testing.M }

func (m withDatabase) Run() int { return storetest.Main(m.M) }

// payreconMain is main on the script's clock, with a copy of the log.
func payreconMain() {
	ctx, _ := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	log, err := os.OpenFile(os.Getenv(logVariable), os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		panic(err)
	}
	drift, _ := time.ParseDuration(os.Getenv(driftVariable)) // no drift is zero
	os.Exit(Main(ctx, Process{
		Args: os.Args[1:], Stdin: os.Stdin, Stdout: os.Stdout, Stderr: io.MultiWriter(os.Stderr, log),
		Getenv: os.Getenv, Now: func() time.Time { return fileClock(os.Getenv(clockVariable)).now().Add(drift) },
		SystemClock: func() time.Time { return time.Now().Add(drift) },
	}))
}

// fileClock names a file that holds an offset from real time, so that processes can share it.
type fileClock string

func (c fileClock) now() time.Time {
	text, err := os.ReadFile(string(c))
	offset, parseErr := time.ParseDuration(string(text))
	if err := errors.Join(err, parseErr); err != nil {
		panic(err)
	}
	return time.Now().Add(offset)
}

func (c fileClock) set(text string) error {
	zone, err := time.LoadLocation("America/New_York")
	if err != nil {
		return err
	}
	to, err := time.ParseInLocation("2006-01-02T15:04", text, zone)
	if strings.HasPrefix(text, "+") {
		var step time.Duration
		step, err = time.ParseDuration(text)
		to = c.now().Add(step)
	}
	if err != nil {
		return err
	}
	return renameio.WriteFile(string(c), []byte(time.Until(to).String()), 0o600, renameio.WithTempDir(filepath.Dir(string(c))))
}

// newClock runs from startOfTime, so that no test depends on today's date.
func newClock(t *testing.T) fileClock {
	t.Helper()
	clock := fileClock(filepath.Join(t.TempDir(), "clock"))
	succeed(t, clock.set(startOfTime))
	return clock
}

// world is what one script has beside its folder.
type world struct {
	databaseURL string
	clock       fileClock
	bank        *simulator.Simulator
	dialect     simulator.Dialect
	requests    *simulator.Generator
	hidden      []string
}

type worldKey struct{}

func worldOf(ts *testscript.TestScript) *world { return ts.Value(worldKey{}).(*world) }

func setUp(env *testscript.Env) error {
	t := env.T().(testing.TB)
	own := reachableDir(t)
	w := &world{databaseURL: storetest.URL(t), clock: fileClock(filepath.Join(own, "clock")), requests: simulator.NewGenerator(1)}
	root, err := filepath.Abs(repository)
	log := filepath.Join(own, "log")
	env.Values[worldKey{}] = w
	env.Vars = append(env.Vars, "WEEK="+filepath.Join(root, "jobs/cli/testdata/week"), "MONTH="+filepath.Join(root, "fixtures/month"),
		clockVariable+"="+string(w.clock), logVariable+"="+log,
		"PAYRECON_DATABASE_URL="+w.databaseURL, "PAYRECON_DATA_DIR="+filepath.Join(own, "data"), "TMPDIR="+own,
		"GOGC=400",                 // these processes are brief, and there are hundreds
		"GORACE=atexit_sleep_ms=0") // or each process would linger for a second
	env.Defer(func() { w.checkLog(t, log) })
	if settings := filepath.Join(env.WorkDir, "payrecon.toml"); !exists(settings) {
		err = errors.Join(err, os.WriteFile(settings, []byte("[institution]\nrouting_number = \"123456780\"\n"), 0o600))
	}
	return errors.Join(err, w.clock.set(startOfTime), os.WriteFile(log, nil, 0o600))
}

// reachableDir can hold a private database, whose server runs under another account when we are root.
func reachableDir(t testing.TB) string {
	t.Helper()
	dir := t.TempDir()
	if err := errors.Join(os.Chmod(dir, 0o711), os.Chmod(filepath.Dir(dir), 0o711)); err != nil {
		t.Fatal(err)
	}
	return dir
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func (w *world) checkLog(t testing.TB, path string) {
	log, err := os.ReadFile(path)
	if err != nil {
		t.Error(err)
	}
	for _, text := range w.hidden {
		if strings.Contains(string(log), text) {
			t.Errorf("the log shows %q:\n%s", text, log)
		}
	}
}

// positive makes a command that cannot be negated, and that needs an argument.
func positive(command func(*testscript.TestScript, []string)) func(*testscript.TestScript, bool, []string) {
	return func(ts *testscript.TestScript, negated bool, args []string) {
		if negated || len(args) == 0 {
			ts.Fatalf("this command takes arguments, and no !")
		}
		command(ts, args)
	}
}

func exits(ts *testscript.TestScript, args []string) {
	status, err := 0, ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status, err = exit.ExitCode(), nil
	}
	ts.Check(err)
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status %d, want %s", status, args[0])
	}
}

func setClock(ts *testscript.TestScript, args []string) { ts.Check(worldOf(ts).clock.set(args[0])) }

func hide(ts *testscript.TestScript, args []string) {
	w := worldOf(ts)
	w.hidden = append(w.hidden, args...)
}
