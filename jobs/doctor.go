package jobs

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"payrecon/jobs/internal/ingest"
	"payrecon/jobs/internal/wire/webhook"
	"payrecon/recon"
	"payrecon/sql/pg"
	"payrecon/sql/store"
)

// Health is what came of a check.
type Health string

// Only CheckFailed says that payrecon cannot be relied on as it is set up.
const (
	CheckPassed   Health = "ok"
	CheckWarned   Health = "warning"
	CheckFailed   Health = "failed"
	NotChecked    Health = "not_checked"
	notConfigured Health = "not_configured"
)

// Check is one of the doctor's findings.
type Check struct {
	Name   string `json:"name"`
	Result Health `json:"result"`
	Detail string `json:"detail"`
	Fix    string `json:"fix,omitempty"`
}

func unset(name, key string) Check {
	return Check{Name: name, Result: notConfigured, Detail: key + " is not set"}
}

func withoutSecret(name string) Check {
	return Check{name, NotChecked, "its secret is missing", "Set the secret, and run doctor again."}
}

// Examine tries each thing that the stages rely on. It sends no payment, takes no event and stores
// no fact. DB is nil if the database could not be opened, and a missing secret is empty.
// payment, if given, names one that was sent, and that its request id must find.
func (j Jobs) Examine(ctx context.Context, payment string) []Check {
	var checks []Check
	if j.DB != nil {
		checks = j.checkDatabase(ctx)
	}
	checks = append(checks, j.checkHub(ctx, "PayCenter", "paycenter", j.PayCenter.Config),
		j.checkHub(ctx, "legacy API", "paycenter.legacy", j.PayCenter.Legacy))
	if payment != "" {
		checks = append(checks, j.checkPayment(ctx, payment))
	}
	checks = append(append(checks, j.checkEES(), j.checkCore(ctx)), j.checkInboxes()...)
	return append(checks,
		j.checkReports(), checkTemp(), j.checkWebhook(), j.checkMail())
}

func (j Jobs) checkDatabase(ctx context.Context) []Check {
	server, err := j.DB.Server(ctx)
	if err != nil {
		return []Check{{"database", CheckFailed, err.Error(), "Read the server's log."}}
	}
	return slices.Concat(judgeServer(server), []Check{j.examineClock(ctx), j.checkEnvironments(ctx)}, j.checkUpstreamRoles(ctx), j.examineSending(ctx))
}

func (j Jobs) examineClock(ctx context.Context) Check {
	if err := j.CheckClock(ctx); err != nil {
		return Check{"clock", CheckFailed, err.Error(), "Until then, only doctor and `payrecon dispatch pause` work on this host."}
	}
	return Check{Name: "clock", Result: CheckPassed, Detail: fmt.Sprintf("this host's is within %s of the database's", pg.MaxClockOffset)}
}

func (j Jobs) checkEnvironments(ctx context.Context) Check {
	const name = "environments"
	switch refusal, err := j.Custody.EnvironmentRefusal(ctx); {
	case err != nil:
		return Check{name, CheckFailed, err.Error(), "Read the server's log."}
	case refusal != "":
		return Check{name, CheckFailed, "dispatch refuses to send", refusal}
	}
	reading := j.Rules().Reading
	return Check{Name: name, Result: CheckPassed,
		Detail: fmt.Sprintf("no other in use in this database reads the events of ees.inst_id %s and ees.prod_env %s",
			recon.OwnerSetting(reading.InstID), recon.OwnerSetting(reading.ProdEnv))}
}

func (j Jobs) checkUpstreamRoles(ctx context.Context) (checks []Check) {
	const name = "upstream role"
	stranded, err := j.Users.StrandedRoles(ctx)
	if err != nil {
		return []Check{{name, CheckFailed, err.Error(), "Read the server's log."}}
	}
	for _, role := range stranded {
		checks = append(checks, Check{name, CheckWarned, fmt.Sprintf("%q belongs to none of this database's institutions, so it can stage and read nothing", role),
			"With the settings of its institution, run `payrecon database grant ROLE --apply`."})
	}
	return checks
}

// judgeServer passes over synchronous_commit = off, which each of our transactions overrides.
func judgeServer(server pg.Server) []Check {
	checks := []Check{{Name: "database", Result: CheckPassed, Detail: fmt.Sprintf("%s, on PostgreSQL %s", server.Database, server.Version)}}
	add := func(result Health, detail, fix string) {
		checks = append(checks, Check{"durability", result, detail, fix})
	}
	if !server.Fsync {
		add(CheckFailed, "fsync is off: a power cut could lose the record of a payment that was sent", "Set fsync = on in postgresql.conf, and reload.")
	}
	if !server.FullPageWrites {
		add(CheckWarned, "full_page_writes is off: a power cut could corrupt the database", "Turn it on, unless the storage never tears a page.")
	}
	if server.ReplicasLag {
		add(CheckWarned, "commits wait for no replica: a failover could lose the latest facts",
			"Set synchronous_standby_names and synchronous_commit = on, or treat a failover as a restore.")
	}
	if len(checks) == 1 {
		add(CheckPassed, "fsync and full_page_writes are on", "")
	}
	return checks
}

func (j Jobs) checkEES() Check {
	if j.EES.URL == "" {
		return unset("EES pull", "ees.url")
	}
	return Check{"EES pull", NotChecked, "a search may consume events", "Try it with `payrecon run pull`, which keeps them."}
}

// checkInboxes names the ledger's even if it is not set.
func (j Jobs) checkInboxes() []Check {
	checks := []Check{checkInbox("inbox", "ledger.inbox", j.Ledger.Inbox)}
	for _, kind := range ingest.InboxKinds() {
		if folder := j.Inbox(kind); kind != store.LedgerFile && folder != "" {
			checks = append(checks, checkInbox(string(kind)+" inbox", string(kind)+".inbox", folder))
		}
	}
	return checks
}

func checkInbox(name, setting, folder string) Check {
	fix := "Let this user read the folder and its files, or change " + setting + "."
	if folder == "" {
		return unset(name, setting)
	}
	entries, err := os.ReadDir(folder)
	if errors.Is(err, fs.ErrNotExist) {
		return Check{name, CheckFailed, folder + " does not exist", "Create or mount it, or change " + setting + "."}
	} else if err != nil {
		return Check{name, CheckFailed, err.Error(), fix}
	}
	for _, entry := range entries {
		if ingest.IsWorkFile(entry.Name()) {
			continue
		}
		if err := tryReading(filepath.Join(folder, entry.Name())); err != nil {
			return Check{name, CheckFailed, err.Error(), fix}
		}
	}
	return Check{Name: name, Result: CheckPassed, Detail: folder + " can be read"}
}

// tryReading passes over all but regular files, as the ledger stage does.
func tryReading(path string) error {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return err
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	return file.Close()
}

func (j Jobs) checkReports() Check {
	return checkFolder("report folder", j.Reporting.Dir, "report.dir")
}

// examineSending says what would keep the next dispatch on this host from sending.
func (j Jobs) examineSending(ctx context.Context) []Check {
	if !j.PayCenter.Send {
		return nil
	}
	dir, err := j.Custody.MarkDir()
	if err != nil {
		return []Check{{"mark folder", CheckFailed, err.Error(), "Choose a folder that no backup of the database holds."}}
	}
	checks := []Check{checkFolder("mark folder", dir, "paycenter.mark_dir")}
	if limits := j.PayCenter.Limits; limits.MaxAmount == 0 && limits.DailyLimit == 0 && j.Rules().ApprovalAbove == 0 {
		checks = append(checks, Check{"limits", CheckWarned, "sending is on with no limit and no approval: whatever is queued is paid, and cannot be recalled",
			"Set paycenter.approval_above, paycenter.max_amount or paycenter.daily_limit."})
	}
	switch pause, err := j.Custody.Paused(ctx); {
	case err != nil:
		return append(checks, Check{"sending", CheckFailed, err.Error(), "Read the server's log."})
	case pause.String() != "":
		return append(checks, Check{"sending", CheckWarned, pause.String(), "See docs/runbook.md, and then run `payrecon dispatch resume`."})
	}
	return checks
}

// checkFolder does not make a missing one, which might then belong to the wrong user.
func checkFolder(name, dir, setting string) Check {
	fix := "Let this user write there, or change " + setting + "."
	nearest, detail := filepath.Clean(dir), dir+" can be written"
	for nearest != filepath.Dir(nearest) {
		if _, err := os.Lstat(nearest); !errors.Is(err, fs.ErrNotExist) {
			break
		}
		nearest, detail = filepath.Dir(nearest), dir+" can be made, and will be on first use"
	}
	if err := tryWriting(nearest); err != nil {
		return Check{name, CheckFailed, err.Error(), fix}
	}
	return Check{Name: name, Result: CheckPassed, Detail: detail}
}

func checkTemp() Check {
	if err := tryWriting(os.TempDir()); err != nil {
		return Check{"temp folder", CheckFailed, err.Error(), "Imports and reports need it: set TMPDIR to a folder that this user can write."}
	}
	return Check{Name: "temp folder", Result: CheckPassed, Detail: os.TempDir() + " can be written"}
}

func tryWriting(dir string) error {
	file, err := os.CreateTemp(dir, ".payrecon-doctor-")
	if err == nil {
		_, err = file.WriteString("a full disk still takes an empty file\n")
		err = errors.Join(err, file.Close(), os.Remove(file.Name()))
	}
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("cannot write in %s: %w", dir, failure.Err)
	}
	return err
}

func (j Jobs) checkWebhook() Check {
	const name = "webhook"
	switch config := j.Notify.Webhook; {
	case config.URL == "":
		return unset(name, "notify.url")
	case config.Secret == "":
		return withoutSecret(name)
	}
	if _, err := webhook.New(j.Notify.Webhook); err != nil {
		return Check{name, CheckFailed, err.Error(), "Correct it here, and at the receiver."}
	}
	return Check{name, NotChecked, "its key is well formed, but doctor sends no message", "Try it with `payrecon run report notify`."}
}

func (j Jobs) checkMail() Check {
	if j.Notify.Email.Host == "" {
		return unset("mail", "notify.email.host")
	}
	return Check{"mail", NotChecked, "doctor sends no mail", "Try it with `payrecon run report notify`."}
}
