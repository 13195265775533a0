package speed

import (
	"bytes"
	"cmp"
	"database/sql"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	gocmp "github.com/google/go-cmp/cmp"

	"payrecon/fixtures/simulator"
	"payrecon/recon"
	"payrecon/recon/report"
)

const baseSettings = "[institution]\nrouting_number = \"" + simulator.RoutingNumber + "\"\n"

// bothDays holds the first day's payments, and all their postings.
var bothDays = recon.Range{From: firstDay, To: firstDay + 1}

// bank is one installation of payrecon: a database, a folder, settings and a clock.
type bank struct {
	tb        testing.TB
	name, url string
	db        *sql.DB
	dir       string
	secrets   []string
	// offset is the clock's, in nanoseconds.
	offset atomic.Int64
}

// newBank starts in the night after bothDays.
func newBank(tb testing.TB, url string) *bank {
	tb.Helper()
	k := &bank{tb: tb, url: url, db: must(sql.Open("postgres", url)), dir: tb.TempDir()}
	k.db.SetMaxIdleConns(0) // a database can be copied or renamed only while nobody is connected
	tb.Cleanup(func() { k.db.Close() })
	k.configure(baseSettings, nil)
	k.nightAfter(bothDays.To)
	return k
}

func (k *bank) path(name string) string { return filepath.Join(k.dir, name) }

func (k *bank) configure(settings string, secrets map[string]string) {
	k.tb.Helper()
	check(k.tb, os.WriteFile(k.path("payrecon.toml"), []byte(settings), 0o600))
	for name, value := range secrets {
		k.secrets = append(k.secrets, name+"="+value)
	}
}

// nightAfter sets the clock to when the core has closed the day.
func (k *bank) nightAfter(day recon.Date) {
	k.offset.Store(int64(time.Until((day + 1).Start(newYork).Add(5*time.Hour + 30*time.Minute))))
}

var commandsRun atomic.Int64

// run runs one command, which must succeed.
func (k *bank) run(args ...string) cost {
	k.tb.Helper()
	took, err := k.try(args...)
	check(k.tb, err)
	return took
}

func (k *bank) try(args ...string) (took cost, err error) {
	self := must(os.Executable())
	cmd := exec.CommandContext(rig.ctx, self, slices.Concat(
		[]string{cmp.Or(rig.program, self), "--config", k.path("payrecon.toml"), "--database-url", k.url}, args)...)
	cmd.Env = slices.Concat(os.Environ(), k.secrets, []string{roleVariable + "=meter", clockVariable + "=" + time.Duration(k.offset.Load()).String()})
	if number := commandsRun.Add(1); *profiles != "" {
		name := fmt.Sprintf("%03d-%s-%s.pprof", number, k.tb.Name(), strings.Join(args[:min(2, len(args))], "-"))
		name = strings.NewReplacer("/", "-", "---out", "").Replace(name)
		cmd.Env = append(cmd.Env, profileVariable+"="+filepath.Join(*profiles, name))
	}
	// The meter and the program end together.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	var said bytes.Buffer
	cmd.Stderr = &said
	measures, err := cmd.Output()
	if err != nil {
		return took, fmt.Errorf("payrecon %s: %w\n%s", strings.Join(args, " "), err, &said)
	}
	_, err = fmt.Sscan(string(measures), &took.time, &took.cpu, &took.peakMB)
	took.peakMB /= 1e6
	return took, err
}

// load imports files, one after another. Writing them is no part of the cost.
func (k *bank) load(files ...file) (took cost) {
	k.tb.Helper()
	for _, f := range files {
		path := k.path(f.name)
		writeFile(k.tb, path, f.write)
		took = took.plus(k.run(slices.Concat(f.command, []string{path})...))
		check(k.tb, os.Remove(path))
	}
	return took
}

// firstFiles hold the first day's payments, in the order in which they are loaded.
func (t traffic) firstFiles() []file {
	return []file{t.history(firstDay), t.events(firstDay), t.ledger(bothDays, firstDay)}
}

const workbookName = "report.xlsx"

// report issues a workbook on the firstFiles, which must show what was planted.
func (k *bank) report(t traffic) cost {
	k.tb.Helper()
	took := k.run("report", "--out", k.path(workbookName), "--from", bothDays.From.String(), "--to", bothDays.To.String())
	k.expect(t.planted(bothDays, firstDay))
	return took
}

// night loads a day's files, and runs the nightly report.
func (k *bank) night(t traffic, day recon.Date) (ingestion, report cost) {
	k.tb.Helper()
	k.nightAfter(day)
	files := []file{t.history(day), t.events(day)}
	if isBusinessDay(day) {
		files = append(files, t.ledger(recon.Range{From: day, To: day}, day))
	}
	return k.load(files...), k.run("run", "report")
}

// expect checks the newest report, and returns it.
func (k *bank) expect(want findings) (report report.Report) {
	k.tb.Helper()
	body := column[[]byte](k.tb, k.db, "SELECT body FROM payrecon.report ORDER BY version DESC LIMIT 1")[0]
	check(k.tb, json.Unmarshal(body, &report))
	if !report.Complete || !report.Balanced() {
		k.tb.Fatalf("the report leaves %s unexplained, and lacks %q", report.Proof.Unexplained, report.IncompleteBecause)
	}
	got := findings{report.Summary.Counts, map[recon.ExceptionType]recon.Total{}, report.Inputs.Postings}
	for _, open := range report.ByType {
		got.Open[open.Type] = open.Total
	}
	if diff := gocmp.Diff(want, got); diff != "" {
		k.tb.Fatalf("the report on %s (-planted +found):\n%s", report.Range, diff)
	}
	return report
}

func (k *bank) count(rows string) int {
	k.tb.Helper()
	return column[int](k.tb, k.db, "SELECT count(*) FROM "+rows)[0]
}

func (k *bank) expectRows(rows string, want int) {
	k.tb.Helper()
	if got := k.count(rows); got != want {
		k.tb.Fatalf("%s has %d rows, want %d", rows, got, want)
	}
}

// settle does now what the server would otherwise do in the background, during a measurement. Statistics
// that know only the earlier nights, or an empty table, are what a bank's plans rest on.
func (k *bank) settle() {
	k.tb.Helper()
	execute(k.tb, k.db, "VACUUM ANALYZE", "CHECKPOINT")
}

// analyze comes between the steps of a load.
func (k *bank) analyze() {
	k.tb.Helper()
	execute(k.tb, k.db, "ANALYZE", "CHECKPOINT")
}

func (k *bank) size() float64 {
	k.tb.Helper()
	return column[float64](k.tb, k.db, "SELECT pg_database_size(current_database())")[0]
}

func (k *bank) now() time.Time { return time.Now().Add(time.Duration(k.offset.Load())) }
