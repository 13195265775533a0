package dossier

import (
	"context"
	"iter"
	"time"

	"payrecon/recon"
	"payrecon/sql/pg"
)

// outdate records the days of new facts, so that a version can tell at a glance that it is out of date.
func (w *Writer) outdate(ctx context.Context, news recon.News) error {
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
