package dossier

import (
	"context"
	"iter"
	"time"

	"payrecon/recon"
	"payrecon/sql/pg"
)

// What is said of whole days is in no dossier: coverage and news.

// Claims lists what ledger imports, standing or not, have said of one day or, if that is zero, of all.
func Claims(ctx context.Context, db *pg.DB, day recon.Date) ([]recon.Claim, error) {
	return pg.Rows(ctx, db, func(c *recon.Claim) pg.Columns {
		return pg.Columns{(*pg.Date)(&c.Day), &c.Number, &c.Import, &c.Retraction, &c.LoadedAt, &c.Closed, &c.Fetched, &c.Settlement, &c.LacksAccount}
	}, "day_claims", db.Scope, pg.Date(day))
}

// Coverage lists the days of which the ledger is whole.
func Coverage(ctx context.Context, db *pg.DB) (recon.Days, error) {
	claims, err := Claims(ctx, db, 0)
	return db.Rules.Covered(claims), err
}

// NewJudge judges by the ledger that t sees, and by the standing rules' hits as they were last derived.
func NewJudge(ctx context.Context, t *pg.Tx, now time.Time) (recon.Judge, error) {
	covered, err := Coverage(ctx, t.DB)
	if err != nil {
		return recon.Judge{}, err
	}
	hits, err := HitsAsOf(ctx, t, LatestWrite)
	return recon.Judge{Rules: t.Rules, Now: now, Covered: covered, Hits: hits}, err
}

// outdate records the days of new facts, so that a version can tell at a glance that it is out of date.
func (w *Writer) outdate(ctx context.Context, news recon.News) error {
	if w.yielding != nil {
		for kind, dated := range news {
			for day := range dated {
				w.yielding.news.Add(kind, day)
			}
		}
		return nil
	}
	var kinds []recon.NewsKind
	var days []recon.Date
	for kind, dated := range news {
		for day := range dated {
			kinds, days = append(kinds, kind), append(days, day)
		}
	}
	if len(days) == 0 {
		return nil
	}
	return w.Exec(ctx, "add_news", w.Scope, pg.Texts(kinds), pg.Dates(days))
}

// OutdateDays is for the facts that are in no dossier.
func (w *Writer) OutdateDays(ctx context.Context, kind recon.NewsKind, days iter.Seq[recon.Date]) error {
	news := recon.News{}
	for day := range days {
		news.Add(kind, day)
	}
	return w.outdate(ctx, news)
}

// maxOutdatedDays keeps a wild date from costing a row for each day since. No report is longer.
const maxOutdatedDays = 3660

// OutdateSince is for what every report from some day on carries forward.
func (w *Writer) OutdateSince(ctx context.Context, kind recon.NewsKind, first recon.Date, now time.Time) error {
	today := w.Rules.DateOf(now)
	return w.OutdateDays(ctx, kind, recon.Range{From: max(first, today-maxOutdatedDays), To: today}.Days())
}
