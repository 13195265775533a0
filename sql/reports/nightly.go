package reports

import (
	"context"
	"encoding/json"

	"payrecon/recon"
	"payrecon/recon/report"
	"payrecon/sql/pg"
)

// LastNightlyReport gives the newest nightly report, whose version is 0 if there has been none.
func (s *Store) LastNightlyReport(ctx context.Context) (report.Report, error) {
	return pg.View(ctx, s.db, func(t *pg.Tx) (report.Report, error) { return lastNightly(ctx, t) })
}

func lastNightly(ctx context.Context, t *pg.Tx) (report report.Report, err error) {
	bodies, err := pg.List[[]byte](ctx, t.DB, "last_nightly_report", t.Scope)
	if err == nil && len(bodies) > 0 {
		err = json.Unmarshal(bodies[0], &report)
	}
	return report, err
}

// supersededActions are those of the last nightly report, if its days are to be reported again.
// It can then no longer be signed, so nobody would sign for them.
func supersededActions(ctx context.Context, t *pg.Tx) ([]recon.ManualAction, error) {
	last, err := lastNightly(ctx, t)
	if err != nil {
		return nil, err
	}
	if start, err := t.Setpoint(ctx, pg.NextReportStart); err != nil || start != last.From.String() {
		return nil, err
	}
	return last.Actions, nil
}

// standInForNightly makes a complete rerun the nightly report that its days were waiting for.
// Otherwise another version would follow, and supersede it while it is being signed.
func (d *Draft) standInForNightly(ctx context.Context) error {
	if d.nightly || !d.Complete {
		return nil
	}
	last, err := lastNightly(ctx, d.t)
	d.nightly = last.Range == d.Range && !last.Complete
	return err
}

// Nightly reports whether the draft was asked for as a nightly report, or stands in for one.
func (d *Draft) Nightly() bool { return d.nightly }
