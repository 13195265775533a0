package cli

import (
	"context"
	"errors"

	"payrecon/jobs/cli/internal/app"
	"payrecon/jobs/internal/job"
	"payrecon/recon"
)

// withApp loads the settings, opens the database and does work. Opening changes no fact and no
// status: whatever stores or judges catches up by itself.
func (p *program) withApp(ctx context.Context, work func(*app.App) error) error {
	settings, err := p.settings()
	if err != nil {
		return err
	}
	return p.open(ctx, settings, nil, work)
}

// open is withApp for a command that has read the settings itself, or that runs stages.
func (p *program) open(ctx context.Context, settings app.Settings, stages []job.Stage, work func(*app.App) error) (err error) {
	a, err := app.Open(ctx, settings, p.host(), stages...)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, a.Close()) }()
	a.WorkAs(p.actor(""))
	return work(a)
}

// as has work done under a person's name.
func as(by recon.Actor, work func(*app.App) error) func(*app.App) error {
	return func(a *app.App) error {
		a.WorkAs(by)
		return work(a)
	}
}
