package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"path/filepath"
	"time"

	"golang.org/x/time/rate"

	"payrecon/jobs"
	"payrecon/jobs/internal/job"
	"payrecon/sql/localpg"
	"payrecon/sql/pg"
)

// privateDatabase stands in for a URL, to choose payrecon's own PostgreSQL server on purpose.
const privateDatabase = "private"

// ExternalOnly names the variable by which the container image forbids the private database.
const ExternalOnly = "PAYRECON_EXTERNAL_DATABASE_ONLY"

// Host is what the process brings, beside the settings.
type Host struct {
	DatabaseURL, DataDir string
	Getenv               func(string) string
	Now                  func() time.Time
	// SystemClock is that of [job.Env].
	SystemClock func() time.Time
	// AnyClock is for work that a wrong clock must not stop. It then goes by the database's.
	AnyClock bool
	Log      *slog.Logger
	// Listening, if set, is told the address of finance's pages once it is bound.
	Listening func(net.Addr)
}

// App is payrecon, ready to work.
type App struct {
	jobs.Jobs
	settings Settings
	host     Host
	server   *localpg.Server
}

// Open connects to the database. stages are those that may be run, whose services need secrets.
func Open(ctx context.Context, settings Settings, host Host, stages ...job.Stage) (*App, error) {
	url, err := host.chooseDatabase(settings)
	if err != nil {
		return nil, err
	}
	a := &App{Jobs: host.jobs(settings), settings: settings, host: host}
	if err := host.connect(&a.Config, stages); err != nil {
		return nil, err
	}
	if url == privateDatabase {
		if a.server, err = host.startPrivate(ctx); err != nil {
			return nil, err
		}
		url = a.server.URL(localpg.Database)
	}
	db, err := pg.Open(ctx, url, settings.Rules())
	if errors.Is(err, pg.ErrBadURL) || errors.Is(err, pg.ErrBadSetting) || errors.Is(err, pg.ErrOtherSpelling) {
		err = UsageError{err}
	}
	if err == nil {
		a.Use(db)
		err = a.agreeOnTime(ctx)
	}
	if err == nil {
		err = a.upgrade(ctx)
	}
	if err != nil {
		return nil, errors.Join(err, a.Close())
	}
	a.placeMark()
	return a, nil
}

// progressInterval is how often a long upgrade says how far it is.
const progressInterval = 5 * time.Second

func (a *App) upgrade(ctx context.Context) error {
	log := rate.Sometimes{Interval: progressInterval}
	err := a.Store.Upgrade(ctx, func(step string, done float64) {
		log.Do(func() {
			a.Log.Info("upgrading the stored facts: if this is stopped, the next command starts it again", "step", step, "done", fmt.Sprintf("%.0f%%", 100*done))
		})
	})
	if err != nil {
		return fmt.Errorf("upgrade the stored facts: %w", err)
	}
	return nil
}

func (h Host) jobs(settings Settings) jobs.Jobs {
	return jobs.Jobs{Env: job.Env{Clock: h.Now, SystemClock: h.SystemClock, Log: h.Log}, Config: settings.Config()}
}

func (a *App) agreeOnTime(ctx context.Context) error {
	err := a.CheckClock(ctx)
	if !errors.Is(err, job.ErrWrongClock) || !a.host.AnyClock {
		return err
	}
	offset, err := a.ClockOffset(ctx)
	a.Clock = func() time.Time { return a.host.Now().Add(-offset) }
	return err
}

// StageNames lists every stage, in the order in which they run.
func StageNames() []string { return job.Names(job.Stages()) }

// Run is [jobs.Jobs.Run] within run.stage_timeout.
func (a *App) Run(ctx context.Context, request jobs.RunRequest) (jobs.RunResult, error) {
	request.StageTimeout = a.settings.Run.StageTimeout.Duration
	return a.Jobs.Run(ctx, request)
}

// errNotChosen keeps a forgotten variable from starting an empty database, which knows of no payment and pauses nothing.
var errNotChosen = errors.New("the database must be chosen on purpose: set --database-url or PAYRECON_DATABASE_URL to a URL, or to the word " + privateDatabase)

// chooseDatabase gives a URL, or privateDatabase. The variable is a secret like any other.
func (h Host) chooseDatabase(settings Settings) (url string, err error) {
	if url = h.DatabaseURL; url == "" {
		if url, err = h.secret("PAYRECON_DATABASE_URL"); err != nil {
			return "", err
		}
	}
	switch key, remote := settings.remoteService(); {
	case url != "" && url != privateDatabase:
		return url, nil
	case h.Getenv(ExternalOnly) != "":
		return "", Usagef("an external database is required here (%s is set), because a private one would vanish with its container, "+
			"and with it the record of what was paid: set PAYRECON_DATABASE_URL to postgres://user:password@host:5432/name", ExternalOnly)
	case url == "" && remote:
		return "", Usagef("%s reaches beyond this machine, so %w", key, errNotChosen)
	}
	return privateDatabase, nil
}

func (h Host) startPrivate(ctx context.Context) (server *localpg.Server, err error) {
	dir := h.DataDir
	if dir == "" {
		if dir, err = localpg.DefaultDataDir(); err != nil {
			return nil, err
		}
	}
	return localpg.Start(ctx, dir, localpg.Options{Logger: h.Log})
}

// Close leaves the database. The last to leave a private one stops it.
func (a *App) Close() error {
	if a.DB != nil {
		// This fails only on an idle connection that the database has already dropped, which loses nothing.
		_ = a.DB.Close()
	}
	if a.server != nil {
		return a.server.Close()
	}
	return nil
}

// placeMark gives a host that may send its mark. One inside the private database's folder would be
// restored with it, and so is none.
func (a *App) placeMark() {
	if !a.PayCenter.Send {
		return
	}
	dir := cmp.Or(a.settings.PayCenter.MarkDir, a.settings.Report.Dir)
	if a.server != nil {
		usual, _ := localpg.DefaultDataDir() // if it was needed, the server has started from it
		if within, err := filepath.Rel(realPath(cmp.Or(a.host.DataDir, usual)), realPath(dir)); err == nil && filepath.IsLocal(within) {
			return
		}
	}
	a.Custody.KeepMarkIn(dir)
}

// realPath follows the links in as much of path as exists.
func realPath(path string) string {
	path, _ = filepath.Abs(path) // without a working folder, nothing relative opens anyway
	if resolved, err := filepath.EvalSymlinks(path); err == nil || path == filepath.Dir(path) {
		return resolved
	}
	return filepath.Join(realPath(filepath.Dir(path)), filepath.Base(path))
}
