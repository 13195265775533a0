// Package jobs runs the stages, on demand or on a schedule, and watches over them. The work itself
// is in the packages under internal, each of which is given only what it uses.
package jobs

import (
	"payrecon/jobs/internal/ingest"
	"payrecon/jobs/internal/job"
	"payrecon/jobs/internal/notify"
	"payrecon/jobs/internal/pay"
	"payrecon/jobs/internal/publish"
	"payrecon/jobs/internal/wire/ees"
	"payrecon/jobs/internal/wire/paycenter"
	"payrecon/sql/custody"
	"payrecon/sql/ops"
	"payrecon/sql/pg"
	"payrecon/sql/reports"
	"payrecon/sql/store"
	"payrecon/sql/users"
)

// Jobs holds everything for one institution, and hands each package its share.
type Jobs struct {
	job.Env
	Config
	Custody *custody.Store
	Store   *store.Store
	Reports *reports.Store
	Users   *users.Store
}

// Config is what the jobs need of the settings. A service without a URL is not configured.
type Config struct {
	ingest.Config
	PayCenter pay.Config
	Notify    notify.Config
	Reporting publish.Config
}

// Use has the jobs work in db. They send nothing until Custody is told where this host keeps its mark.
func (j *Jobs) Use(db *pg.DB) {
	j.DB, j.Custody = db, custody.New(db)
	j.Store = store.New(db, j.Custody, store.RawReaders{Events: ees.Stored, Reply: paycenter.StoredIDs})
	j.Reports, j.Ops, j.Users = reports.New(db), ops.New(db, j.Custody), users.New(db)
}

// Pay gives the jobs that can move money.
func (j Jobs) Pay() pay.Jobs {
	return pay.Jobs{Env: j.Env, Store: j.Store, Custody: j.Custody, PayCenter: j.PayCenter, PullsEvents: j.EES.URL != ""}
}

// Ingest gives the jobs that bring facts in.
func (j Jobs) Ingest() ingest.Jobs {
	return ingest.Jobs{Env: j.Env, Store: j.Store, Custody: j.Custody, Config: j.Config.Config}
}

// Publish gives the jobs that report.
func (j Jobs) Publish() publish.Jobs {
	p := publish.Jobs{Env: j.Env, Store: j.Store, Reports: j.Reports, Intake: j.Ingest(), Reporting: j.Reporting}
	if j.EES.URL != "" {
		p.FetchStages = append(p.FetchStages, string(job.Pull))
	}
	if j.PayCenter.URL != "" {
		p.FetchStages = append(p.FetchStages, string(job.Poll))
	}
	return p
}

// Notifier gives the jobs that deliver messages.
func (j Jobs) Notifier() notify.Jobs { return notify.Jobs{Env: j.Env, Notify: j.Notify} }
