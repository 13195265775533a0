package reports

import (
	"context"

	"payrecon/recon"
	"payrecon/recon/report"
	"payrecon/sql/pg"
)

// ReportedBalance is a rail's day as the latest version to give it has it. Version is 0 if none does.
type ReportedBalance struct {
	report.BalanceDay
	Version   int
	OutOfDate bool
}

// ReportedBalances has each rail on each of some days, the newest day first.
func (s *Store) ReportedBalances(ctx context.Context, days recon.Range) ([]ReportedBalance, error) {
	return pg.View(ctx, s.db, func(t *pg.Tx) (balances []ReportedBalance, err error) {
		type dayVersion struct {
			day     recon.Date
			version int
		}
		latest, err := pg.Rows(ctx, t.DB, func(d *dayVersion) pg.Columns { return pg.Columns{(*pg.Date)(&d.day), &d.version} },
			"latest_version_of_days", t.Scope, pg.Date(days.From), pg.Date(days.To))
		if err != nil {
			return nil, err
		}
		versions := map[int]Record{0: {}}
		for _, d := range latest {
			r, read := versions[d.version]
			if !read {
				if r, err = findReport(ctx, t, d.version); err != nil {
					return nil, err
				}
				versions[d.version] = r
			}
			for _, rail := range recon.Rails() {
				balances = append(balances, ReportedBalance{r.BalanceOn(recon.RailDate{Date: d.day, Rail: rail}), d.version, r.SignOff.OutOfDate()})
			}
		}
		return balances, nil
	})
}

// ReportedDays run from the first that any version gives to the last. They are zero before the first report.
func (s *Store) ReportedDays(ctx context.Context) (days recon.Range, err error) {
	err = pg.InTurn(
		func() error { return s.db.Get(ctx, (*pg.Date)(&days.From), "first_reported_day", s.db.Scope) },
		func() error { return s.db.Get(ctx, (*pg.Date)(&days.To), "last_reported_day", s.db.Scope) },
	)
	return days, err
}
