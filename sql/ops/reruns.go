package ops

import (
	"context"
	"time"

	"payrecon/recon"
	"payrecon/sql/pg"
)

// rerunSilence is how long a rerun may go without an update before its process counts as gone.
const rerunSilence = time.Minute

// Rerun is one that a person began on the pages.
type Rerun struct {
	ID      int
	Days    recon.Range
	By      string
	Running bool
	Percent int
	// Version is the one that it issued, and Error what went wrong. It can have both.
	Version int
	Error   string
}

// BeginRerun records one as running. Call [Store.UpdateRerun] every few seconds until it ends.
func (s *Store) BeginRerun(ctx context.Context, days recon.Range, by string) (Rerun, error) {
	r := Rerun{Days: days, By: by, Running: true}
	err := s.db.Get(ctx, &r.ID, "begin_rerun", s.db.Scope, pg.Date(days.From), pg.Date(days.To), by)
	return r, err
}

// UpdateRerun stores its progress, or how it ended.
func (s *Store) UpdateRerun(ctx context.Context, r Rerun) error {
	return s.db.Exec(ctx, "update_rerun", s.db.Scope, r.ID, r.Percent, r.Version, pg.Storable(r.Error), r.Running)
}

// LatestRerun is the last with that id and by that person, of which a zero picks all. Its ID is 0 if there is none.
func (s *Store) LatestRerun(ctx context.Context, id int, by string) (r Rerun, err error) {
	var silent bool
	err = s.db.Row(ctx, "latest_rerun", pg.Columns{s.db.Scope, id, by, rerunSilence.Seconds()}, pg.Columns{
		&r.ID, (*pg.Date)(&r.Days.From), (*pg.Date)(&r.Days.To), &r.By, &r.Percent, &r.Version, &r.Error, &r.Running, &silent,
	})
	if silent {
		r.Running, r.Error = false, "payrecon stopped while it was at work: if the reports have no new version, rerun the days"
	}
	return r, err
}
