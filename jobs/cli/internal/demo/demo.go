// Package demo plays a week of nightly runs against the simulator, through the real stages.
package demo

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"sync/atomic"
	"time"

	"payrecon/exporters"
	"payrecon/fixtures/simulator"
	"payrecon/jobs"
	"payrecon/jobs/cli/internal/app"
	"payrecon/jobs/internal/ingest"
	"payrecon/jobs/internal/job"
	"payrecon/jobs/internal/publish"
	"payrecon/recon"
	"payrecon/recon/report"
	"payrecon/sql/localpg"
	"payrecon/sql/ops"
	"payrecon/sql/users"
)

const (
	// Nights is how many nightly runs the demo makes.
	Nights = 7
	// firstDay is a Wednesday, so that the weekend falls in the middle.
	firstDay = "2026-05-13"
)

// sendingHours are when the upstream system hands over its payments. The last is after FedNow's cutoff.
var sendingHours = [...]int{9, 14, 20}

// Options shape the week.
type Options struct {
	Transfers int
	Seed      uint64
	// OutDir gets the week's workbook.
	OutDir string
	// NightDone is told of each nightly report.
	NightDone func(report.Report)
	// WeekDone is given the report on the whole week.
	WeekDone func(*publish.Issued) error
	// Listen, if set, is where finance's pages are then served, and Serving is told how to reach them.
	Listen  string
	Serving func(url string, signIns []SignIn)
}

// week is the demo's world.
type week struct {
	Options
	app                *app.App
	bank               *simulator.Simulator
	requests           *simulator.Generator
	clock, servedSince atomic.Pointer[time.Time]
	signIns            []SignIn
	first              recon.Date
	scratch            string
	folders            simulator.Options
	delivered          int
}

// Play runs the week on a throw-away database.
func Play(ctx context.Context, options Options, log *slog.Logger) (err error) {
	scratch, err := os.MkdirTemp("", "payrecon-demo-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()
	server, err := localpg.StartTemp(ctx, localpg.Options{Logger: log})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, server.Close()) }()

	w := &week{Options: options, requests: simulator.NewGenerator(options.Seed), scratch: scratch}
	w.folders = simulator.Options{
		Inbox: filepath.Join(scratch, "ledger"), Statements: filepath.Join(scratch, "statements"), Balances: filepath.Join(scratch, "balances"),
	}
	if w.first, err = recon.ParseDate(firstDay); err != nil {
		return err
	}
	w.clock.Store(new(w.first.Start(time.UTC).Add(12 * time.Hour)))
	if w.bank, err = simulator.Start(options.story(w.now)); err != nil {
		return err
	}
	defer w.bank.Close()
	if err := w.bank.Deliver(w.folders); err != nil {
		return err
	}
	if w.app, err = w.open(ctx, server.URL(localpg.Database)); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, w.app.Close()) }()
	report, err := w.play(ctx)
	if err == nil {
		err = w.WeekDone(report)
	}
	if err != nil || w.Listen == "" {
		return err
	}
	return w.serve(ctx)
}

// now stands still while the week is played, and runs on from there once it is served.
func (w *week) now() time.Time {
	if since := w.servedSince.Load(); since != nil {
		return w.clock.Load().Add(time.Since(*since))
	}
	return *w.clock.Load()
}

func (w *week) open(ctx context.Context, databaseURL string) (*app.App, error) {
	settings, err := app.Parse(fmt.Appendf(nil, "schedule = []\nserve.listen = %q\n%s", cmp.Or(w.Listen, DefaultListen), w.bank.SettingsFor(w.folders)))
	if err != nil {
		return nil, app.Usagef(`--listen is %q: use a loopback address and a port, such as "127.0.0.1:8080"`, w.Listen)
	}
	settings.Report.Dir, settings.Ledger.QuietTime.Duration = filepath.Join(w.scratch, "reports"), 0
	secrets := w.bank.Secrets()
	return app.Open(ctx, settings, app.Host{
		DatabaseURL: databaseURL, Now: w.now, Log: slog.New(slog.DiscardHandler),
		Listening: func(address net.Addr) { w.Serving("http://"+address.String(), w.signIns) },
		Getenv:    func(name string) string { return secrets[name] },
	}, job.Stages()...)
}

func (w *week) play(ctx context.Context) (*publish.Issued, error) {
	days := recon.Range{From: w.first, To: w.first + Nights - 1}
	zone := w.app.DB.Rules.Zone
	setClock := func(day recon.Date, sinceMidnight time.Duration) {
		w.clock.Store(new(day.Start(zone).Add(sinceMidnight)))
	}
	for day := range days.Days() {
		for _, hour := range sendingHours {
			setClock(day, time.Duration(hour)*time.Hour)
			if err := w.trade(ctx); err != nil {
				return nil, err
			}
		}
		setClock(day+1, 5*time.Hour+30*time.Minute)
		if err := w.bank.Deliver(w.folders); err != nil {
			return nil, err
		}
		night, err := w.run(ctx)
		if err != nil {
			return nil, err
		}
		w.NightDone(night.Report.Report)
	}
	return w.app.Publish().Report(ctx, publish.Request{Days: days, Format: exporters.XLSX, To: publish.Destination{Path: filepath.Join(w.OutDir, "demo-week.xlsx")}})
}

// trade queues and sends one delivery of payments, and has other banks send theirs.
func (w *week) trade(ctx context.Context) error {
	const deliveries = Nights * len(sendingHours)
	share := func(total int) int { return total*(w.delivered+1)/deliveries - total*w.delivered/deliveries }
	count, inbound := share(w.Transfers), share(w.Inbound())
	w.delivered++
	for range inbound {
		w.bank.Receive()
	}
	if count == 0 {
		return nil
	}
	var file bytes.Buffer
	if err := simulator.WriteRequests(&file, w.requests.Take(count)); err != nil {
		return err
	}
	in, err := ingest.ReadInput(w.now().Format("payments-2006-01-02-1504.csv"), &file)
	if err != nil {
		return err
	}
	defer in.Close()
	if _, err := w.app.Ingest().ImportTransfers(ctx, in, ingest.TransfersOptions{}); err != nil {
		return err
	}
	_, err = w.run(ctx, job.Dispatch)
	return err
}

func (w *week) run(ctx context.Context, stages ...job.Stage) (jobs.RunResult, error) {
	result, err := w.app.Run(ctx, jobs.RunRequest{Stages: stages})
	for _, run := range result.Stages {
		if err == nil && run.Result == ops.Failed {
			err = fmt.Errorf("the demo's %s stage failed: %s", run.Stage, run.Message)
		}
	}
	return result, err
}

// DefaultListen is where the demo's pages are served, unless another place is asked for.
const DefaultListen = "127.0.0.1:8080"

// SignIn is an account that lasts as long as the demo.
type SignIn struct{ Name, Password string }

// serve opens the pages to two people, since one cannot approve their own work.
func (w *week) serve(ctx context.Context) error {
	for _, role := range []recon.Role{recon.Preparer, recon.Approver} {
		account := SignIn{string(role), rand.Text()}
		change := users.UserChange{Name: account.Name, By: "demo", At: w.now()}
		if err := w.app.Users.AddUser(ctx, change, role, account.Password); err != nil {
			return err
		}
		w.signIns = append(w.signIns, account)
	}
	w.servedSince.Store(new(time.Now()))
	return w.app.Serve(ctx)
}
