package app

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"golang.org/x/sync/errgroup"

	"payrecon/jobs/internal/job"
)

const (
	rerunGrace  = 20 * time.Second
	pingTimeout = 3 * time.Second
	// privateCheckInterval is how soon a private database that has died is started again.
	privateCheckInterval = 2 * time.Second
)

// Serve runs the schedule and the listeners until ctx ends or one of them fails, and returns once
// work in flight is finished. Both addresses are bound before any stage runs.
func (a *App) Serve(ctx context.Context) error {
	if err := a.admitPushes(); err != nil {
		return err
	}
	site, err := a.settings.Serve.bind("serve", a.Log)
	if err != nil {
		return err
	}
	defer site.Close()
	var push *listener
	if a.settings.EES.Listen != "" {
		if push, err = a.settings.EES.bind("ees", a.Log); err != nil {
			return err
		}
		defer push.Close()
	}
	pages, err := a.pages(ctx)
	if err != nil {
		return err
	}
	defer func() {
		// A rerun at work is given time to end before the database is closed.
		draining, stop := context.WithTimeout(context.WithoutCancel(ctx), rerunGrace)
		defer stop()
		pages.Drain(draining)
	}()
	if a.host.Listening != nil {
		a.host.Listening(site.Addr())
	}

	group, ctx := errgroup.WithContext(ctx)
	// The probes answer until the stages have ended, so that nothing kills a process that is draining.
	working, workEnded := context.WithCancel(context.WithoutCancel(ctx))
	group.Go(func() error {
		defer workEnded()
		a.RunSchedule(ctx, a.settings.entries(), a.settings.Run.StageTimeout.Duration)
		<-ctx.Done() // the schedule may be empty
		return nil
	})
	group.Go(func() error { return site.serve(working, a.routes(ctx, pages)) })

	// Deliveries may be waiting even if ees.listen has been taken out since.
	receiver, consume := a.Ingest().ReceivePushes()
	group.Go(func() error { consume(ctx); return nil })
	if push != nil {
		mux := http.NewServeMux()
		mux.Handle("/ees", receiver)
		group.Go(func() error { return push.serve(ctx, mux) })
	}
	if a.server != nil {
		group.Go(func() error { return a.keepPrivateAlive(ctx) })
	}
	group.Go(func() error {
		<-ctx.Done()
		a.Log.Info("stopping: work in flight is finished first")
		return nil
	})
	return group.Wait()
}

// routes are those of serve.listen. running ends when serve begins to stop.
func (a *App) routes(running context.Context, pages http.Handler) http.Handler {
	mux := http.NewServeMux()
	mux.Handle("/", a.onSoundClock(pages))
	mux.Handle("GET /metrics", a.Metrics(a.settings.entries()))
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "ok") })
	mux.HandleFunc("GET /readyz", func(w http.ResponseWriter, r *http.Request) {
		switch {
		case running.Err() != nil:
			http.Error(w, "stopping", http.StatusServiceUnavailable)
		case a.ping(r.Context()) != nil:
			http.Error(w, "the database does not answer", http.StatusServiceUnavailable)
		default:
			fmt.Fprintln(w, "ok")
		}
	})
	return mux
}

// onSoundClock lets people read under a wrong clock, but not do anything that would be dated.
func (a *App) onSoundClock(pages http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost && errors.Is(a.CheckClock(r.Context()), job.ErrWrongClock) {
			http.Error(w, "Nothing was done, because the server's clock and the database's disagree. Ask an operator to run `payrecon doctor`.",
				http.StatusServiceUnavailable)
			return
		}
		pages.ServeHTTP(w, r)
	})
}

func (a *App) ping(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, pingTimeout)
	defer cancel()
	return a.DB.Ping(ctx)
}

// admitPushes reads the password that a sender must give.
func (a *App) admitPushes() (err error) {
	if a.settings.EES.Listen != "" {
		a.EES.Password, err = a.host.requiredSecret("ees.listen", eesPassword)
	}
	return err
}

// keepPrivateAlive starts the private database again if it dies, since nothing else would.
func (a *App) keepPrivateAlive(ctx context.Context) error {
	for job.Sleep(ctx, privateCheckInterval) == nil {
		if a.ping(ctx) == nil || ctx.Err() != nil {
			continue
		}
		a.Log.Warn("the private database does not answer: starting it again if it has died")
		// Joining starts the server at the same address, and this process's first share then keeps it running.
		share, err := a.host.startPrivate(ctx)
		if err == nil {
			err = share.Close()
		}
		if err != nil && !errors.Is(err, context.Canceled) {
			return fmt.Errorf("the database died, and cannot be started again: %w", err)
		}
	}
	return nil
}
