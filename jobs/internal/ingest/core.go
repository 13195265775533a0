package ingest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"payrecon/jobs/internal/wire/jxchange"
	"payrecon/recon"
	"payrecon/sql/ops"
	"payrecon/sql/pg"
	"payrecon/sql/store"
)

// maxFailedDaysListed bounds the stage's message. The other days are counted.
const maxFailedDaysListed = 5

// fetcher is one run's work on the core's history.
type fetcher struct {
	Jobs
	client *jxchange.Client
	counts ops.Counts
	// lacking are the days that this run has failed to cover.
	lacking recon.Days
	// suspects are the accounts that the core refused in the last run, and refused those of this one.
	suspects []string
	refused  map[string]bool
}

// fetchHistory fetches what the closed days lack, oldest first. Some cores post on weekends and holidays too.
func (j Jobs) fetchHistory(ctx context.Context, run *ops.Run) error {
	if err := j.NoteAccounts(ctx); err != nil {
		return err
	}
	first, err := j.firstDayToFetch(ctx)
	if err != nil {
		return err
	}
	covered, err := j.Store.Coverage(ctx)
	if err != nil {
		return err
	}
	suspects, err := j.DB.Setpoint(ctx, store.RefusedAccounts)
	if err != nil {
		return err
	}
	config := j.Ledger.JXchange.Config
	config.RoutingNumber, config.Now = j.Rules().Institution.RoutingNumber, j.Clock
	f := fetcher{
		Jobs: j, client: jxchange.New(config), counts: run.Counts,
		lacking: recon.Days{}, suspects: strings.Split(suspects, "\n"), refused: map[string]bool{},
	}
	defer f.client.Close()
	err = f.fetchDays(ctx, recon.Range{From: first, To: j.lastClosedDay()}, covered)
	if refused := strings.Join(slices.Sorted(maps.Keys(f.refused)), "\n"); refused != suspects {
		err = errors.Join(err, j.DB.SetSetpoint(ctx, store.RefusedAccounts, refused))
	}
	return err
}

// NoteAccounts takes the cover from any fetched day on which a payment needs an account that was not searched.
func (j Jobs) NoteAccounts(ctx context.Context) error {
	if core := j.Ledger.JXchange; core.URL == "" || core.GLAccount != "" {
		return nil
	}
	first, err := j.firstDayToFetch(ctx)
	if err != nil {
		return err
	}
	return j.Store.NoteAccounts(ctx, first)
}

// firstDayToFetch is match.start_date, or else the day before the first run, where the first report starts.
func (j Jobs) firstDayToFetch(ctx context.Context) (recon.Date, error) {
	if start := j.Rules().Match.StartDate; start != 0 {
		return start, nil
	}
	began, err := j.DB.DaySetpoint(ctx, pg.FirstRun)
	return cmp.Or(began, j.Today()) - 1, err
}

// fetchDays goes on past a day that fails, unless the service or the database is at fault.
func (f *fetcher) fetchDays(ctx context.Context, days recon.Range, covered recon.Days) error {
	var failures []error
	// What one day's history leaves missing is sought on the next, even if that is covered.
	follow := false
	for day := range days.Days() {
		if covered[day] && !follow {
			continue
		}
		err := f.fetchDay(ctx, day)
		if follow = err == nil; follow {
			continue
		}
		f.lacking[day] = true
		f.counts["failed_days"]++
		_, ofThisDay := errors.AsType[dayError](err)
		if len(failures) < maxFailedDaysListed || !ofThisDay {
			failures = append(failures, fmt.Errorf("%s was not fetched: %w", day, err))
		}
		if !ofThisDay {
			break
		}
	}
	if len(f.lacking) > len(failures) {
		failures = append(failures, fmt.Errorf("in all, %s failed: %s", recon.Plural(len(f.lacking), "day"), f.lacking))
	}
	return errors.Join(failures...)
}

// dayError is a failure that says nothing about other days.
type dayError struct{ error }

// fetchDay stores all that day lacks, or nothing. The write lock is taken once all of it has arrived.
func (f *fetcher) fetchDay(ctx context.Context, day recon.Date) error {
	by, err := f.Store.CoveredBy(ctx, day, f.Ledger.side())
	if err != nil || by.File {
		return err
	}
	spool, err := newSpool()
	if err != nil {
		return err
	}
	defer spool.close()

	var name string
	var searches []store.AccountSearch
	if f.Ledger.JXchange.GLAccount != "" {
		if by.Fetched {
			return nil
		}
		name, err = fmt.Sprintf("jXchange GLHistSrch %s", day), f.searchGeneralLedger(ctx, day, spool)
	} else {
		if searches, err = f.accountsToSearch(ctx, day, by); err != nil || by.Fetched && len(searches) == 0 {
			return err
		}
		name = fmt.Sprintf("jXchange AcctHistSrch %s, %s", day, recon.Plural(len(searches), "account"))
		err = f.searchAccounts(ctx, day, searches, spool)
	}
	if err != nil {
		return err
	}

	im, err := f.Store.BeginImport(ctx, spool.source(name, f.Ledger.side()), f.Now())
	if err != nil {
		return err
	}
	defer im.Close()
	added, err := spool.load(ctx, f.Jobs, im)
	if err != nil {
		return err
	}
	stored, err := im.CommitFetch(ctx, day, !by.Fetched, searches)
	if stored {
		f.counts["fetches"]++
		f.counts["postings"] += added
	}
	if doubled, is := errors.AsType[store.DoubledDayError](err); is {
		return dayError{doubled}
	}
	return err
}

func (f *fetcher) accountsToSearch(ctx context.Context, day recon.Date, by store.CoveredBy) ([]store.AccountSearch, error) {
	// The day before has settled most of the payments that were waiting.
	if err := f.NoteAccounts(ctx); err != nil {
		return nil, err
	}
	if err := f.Store.NoteOverdueAccounts(ctx, day, f.lacking); err != nil {
		return nil, err
	}
	if by.Fetched {
		return f.Store.AccountsToSearch(ctx, day, nil)
	}
	return f.Store.AccountsToSearch(ctx, day, f.Ledger.JXchange.Accounts)
}
