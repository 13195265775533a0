package jobs

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"payrecon/jobs/internal/job"
	"payrecon/recon"
	"payrecon/recon/report"
	"payrecon/sql/ops"
	"payrecon/sql/pg"
	"payrecon/sql/reports"
	"payrecon/sql/store"
)

const (
	// scrapeTimeout leaves time to answer within Prometheus's default of ten seconds.
	scrapeTimeout = 8 * time.Second
	// scrapesAtOnce keeps scrapes from using up the database connections.
	scrapesAtOnce = 4
)

// Metrics serves Prometheus. All of payrecon's own are read from the database at each scrape, so
// they hold for every process. The entries say when a nightly report is due.
func (j Jobs) Metrics(entries []Entry) http.Handler {
	registry := prometheus.NewRegistry()
	own := collector{Env: j.Env, store: j.Store, reports: j.Reports, isBehind: j.Publish().IsBehind, entries: entries}
	registry.MustRegister(own, collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	return promhttp.HandlerFor(registry, promhttp.HandlerOpts{MaxRequestsInFlight: scrapesAtOnce})
}

// collector only reads.
type collector struct {
	job.Env
	store    *store.Store
	reports  *reports.Store
	isBehind func(context.Context, report.Report, recon.Date) (bool, error)
	entries  []Entry
}

// Describe names nothing, so that registering does not need the database.
func (collector) Describe(chan<- *prometheus.Desc) {}

func (c collector) Collect(metrics chan<- prometheus.Metric) {
	ctx, cancel := context.WithTimeout(context.Background(), scrapeTimeout)
	defer cancel()
	s := scrape{c, metrics, c.LocalNow()}
	err := c.Guarded(func() error {
		return errors.Join(s.clock(ctx), s.stages(ctx), s.work(ctx), s.report(ctx), s.backlogs(ctx), s.liquidity(ctx))
	})
	if err != nil {
		c.Log.Warn("could not read the metrics", "cause", err)
	}
	s.gauge("database_up", "Whether this scrape could read the database.", oneIf(err == nil), nil)
}

type scrape struct {
	collector
	metrics chan<- prometheus.Metric
	at      time.Time
}

func (s scrape) gauge(name, help string, value float64, labels prometheus.Labels) {
	s.metrics <- prometheus.MustNewConstMetric(prometheus.NewDesc("payrecon_"+name, help, nil, labels), prometheus.GaugeValue, value)
}

func (s scrape) count(name, help string, value int) { s.gauge(name, help, float64(value), nil) }

// age is zero when nothing waits.
func (s scrape) age(name, help string, since time.Time) {
	s.gauge(name, help, oneIf(!since.IsZero())*max(s.at.Sub(since).Seconds(), 0), nil)
}

func oneIf(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}

func (s scrape) clock(ctx context.Context) error {
	offset, err := s.ClockOffset(ctx)
	if err == nil {
		s.gauge("clock_offset_seconds", "How far this host's clock is ahead of the database's.", offset.Seconds(), nil)
	}
	return err
}

func (s scrape) stages(ctx context.Context) error {
	stages, err := s.Ops.EndedStages(ctx, job.Names(job.Stages()), pg.Horizon(s.at))
	if err != nil {
		return err
	}
	for _, stage := range stages {
		last := stage.Last
		label := prometheus.Labels{"stage": last.Stage}
		s.gauge("stage_last_success_timestamp_seconds", "When the stage's last successful run began, or 0.", float64(max(stage.LastSuccess.Unix(), 0)), label)
		if !last.EndedAt.IsZero() {
			s.gauge("stage_last_duration_seconds", "How long the stage's last run took.", last.EndedAt.Sub(last.StartedAt).Seconds(), label)
		}
		for _, result := range []ops.RunResult{ops.Succeeded, ops.Failed, ops.Skipped, ops.Interrupted} {
			s.gauge("stage_last_result", "1 for the way that the stage's last run ended.", oneIf(last.Result == result),
				prometheus.Labels{"stage": last.Stage, "result": string(result)})
		}
	}
	return nil
}

func (s scrape) work(ctx context.Context) error {
	status, err := s.Ops.Status(ctx, nil, s.at)
	if err != nil {
		return err
	}
	s.count("transfers_staged", "Staged rows that dispatch has not read yet.", status.Staged)
	s.count("transfers_queued", "Transfers that wait to be sent.", status.Queued.Count)
	s.age("queue_age_seconds", "How long the oldest queued transfer has been due.", status.OldestDue)
	s.count("transfers_in_doubt", "Transfers that PayCenter may or may not have.", status.InDoubt.Count)
	s.count("transfers_held", "Transfers that wait for a person.", status.Held.Count)
	s.count("events_held", "Events that count toward no status.", status.HeldEvents)
	s.count("batches_unreadable", "Pushes and pages that could not be read in full, and are still open.", status.UnreadableBatches)
	s.count("exceptions_open", "Open exceptions, as the last report found them.", status.OpenExceptions)
	s.gauge("dispatch_paused", "Whether dispatch is paused, by a person or by itself.", oneIf(status.Paused != ""), nil)
	s.gauge("dispatch_paused_itself", "Whether the database may be a copy, or may have lost what was last done.", oneIf(status.PausedItself), nil)
	s.gauge("dispatch_stopped", "Whether PayCenter's failures have stopped dispatch.", oneIf(status.Stopped != ""), nil)
	return nil
}

func (s scrape) report(ctx context.Context) error {
	last, err := s.reports.LastNightlyReport(ctx)
	if err != nil {
		return err
	}
	behind, err := s.isBehind(ctx, last, s.dueThrough())
	if err == nil {
		behind = behind || last.IssuedAt.After(pg.Horizon(s.at))
		s.gauge("nightly_report_behind", "Whether a day that is due lacks a nightly report that is complete and adds up.", oneIf(behind), nil)
	}
	return err
}

// dueThrough is the day before the last nightly slot. Another scheduler's run gets a whole day.
func (s scrape) dueThrough() (due recon.Date) {
	for _, entry := range s.entries {
		if entry.nightly() {
			due = max(due, recon.DateOf(entry.latest(s.at))-1)
		}
	}
	if due == 0 {
		return s.Today() - 2
	}
	return due
}

func (s scrape) backlogs(ctx context.Context) error {
	waiting, oldest, err := s.store.DeliveryBacklog(ctx)
	if err != nil {
		return err
	}
	s.count("push_backlog", "Pushed deliveries that are acknowledged and not yet applied.", waiting)
	s.age("push_backlog_age_seconds", "How long the oldest of the pushed deliveries has waited.", oldest)

	outbox, err := s.Ops.OutboxBacklog(ctx)
	if err != nil {
		return err
	}
	s.count("outbox_backlog", "Notices that wait to be delivered.", outbox.Waiting)
	s.age("outbox_backlog_age_seconds", "How long the oldest of the notices has waited.", outbox.Oldest)
	s.count("outbox_dead_letters", "Notices that notify has given up on.", outbox.Dead)
	return nil
}
