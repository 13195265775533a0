package store

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/lib/pq"

	"payrecon/recon"
)

const (
	// RefusedAccounts lists the accounts that the core refused in the last run.
	RefusedAccounts Setpoint = "refused_accounts"
	// accountsNoted is the settings by which accounts were last noted, and the last mark that was read.
	accountsNoted Setpoint = "accounts_noted"
)

// NoteAccounts records which accounts the payments need, on which days from first on. It reads only
// what has changed since it last ran. A fetched day that lacks one of them is no longer covered.
func (s *Store) NoteAccounts(ctx context.Context, first recon.Date) error {
	version := fmt.Sprintf("%s %s ", s.rules.MatchVersion(), first)
	var newest recon.FactID
	changed, err := view(ctx, s, func(t *tx) ([]dossierID, error) {
		noted, err := t.setpoint(ctx, accountsNoted)
		if err == nil {
			err = t.get(ctx, &newest, "newest_mark", s.scope)
		}
		if err != nil {
			return nil, err
		}
		since, _ := strconv.ParseInt(strings.TrimPrefix(noted, version), 10, 64) // zero under other settings
		return t.listDossiers(ctx, "dossiers_marked_since", s.scope, since, date(first-longestWaitForPostings))
	})
	if err != nil || len(changed) == 0 {
		return err
	}
	for chunk := range slices.Chunk(changed, ChunkSize) {
		if err := s.write(ctx, func(w *writer) error { return w.noteAccounts(ctx, chunk, first) }); err != nil {
			return err
		}
	}
	return s.SetSetpoint(ctx, accountsNoted, fmt.Sprintf("%s%d", version, newest))
}

func (w *writer) noteAccounts(ctx context.Context, ids []dossierID, first recon.Date) error {
	d := newDossiers()
	if err := w.open(ctx, d, ids); err != nil {
		return err
	}
	var days, accounts, types pq.StringArray
	var unsettled []columns
	for _, it := range w.rules.Group(d.Facts) {
		need, has := w.rules.Need(it)
		if !has {
			continue
		}
		// A core may also post on the weekends and holidays before a day on which a posting is due.
		for _, day := range need.Days.Sorted() {
			for day--; day >= it.Date && !w.rules.Match.Calendar.IsBusinessDay(day); day-- {
				need.Days[day] = true
			}
		}
		for _, kind := range need.Types {
			for day := range need.Days {
				if day >= first {
					days, accounts, types = append(days, day.String()), append(accounts, string(need.Account)), append(types, string(kind))
				}
			}
			if need.Unsettled && w.rules.Span(it).To >= w.rules.Match.StartDate {
				unsettled = append(unsettled, columns{int64(w.scope), int64(it.Anchor), string(need.Account), string(kind), date(need.Due.From), date(need.Due.To)})
			}
		}
	}
	return inTurn(
		func() error { return w.exec(ctx, "need_account_days", w.scope, days, accounts, types) },
		func() error {
			return w.exec(ctx, "forget_unsettled", w.scope, numbers(slices.Collect(maps.Keys(d.home))))
		},
		func() error {
			return copyIn(ctx, w.tx, "copy_unsettled", unsettled, func(row *columns) columns { return *row })
		},
	)
}

// NoteOverdueAccounts makes day need the accounts of the payments whose postings were due before
// it, and are still wrong or missing. lacking are the earlier days that are not covered.
func (s *Store) NoteOverdueAccounts(ctx context.Context, day recon.Date, lacking recon.Days) error {
	return s.write(ctx, func(w *writer) error {
		return w.exec(ctx, "need_overdue_accounts", s.scope, date(day), longestWaitForPostings, dates(lacking.Sorted()))
	})
}

// AccountSearch is what one day lacks of one account.
type AccountSearch struct {
	Account recon.Account
	// Listed is set for an account that the settings name.
	Listed bool
	// Types are those to search under, and Held those that a standing fetch has searched under.
	Types, Held []recon.AccountType
}

// AccountsToSearch lists the accounts, noted or listed, that no standing fetch of day holds.
func (s *Store) AccountsToSearch(ctx context.Context, day recon.Date, listed []recon.Account) ([]AccountSearch, error) {
	return view(ctx, s, func(t *tx) (searches []AccountSearch, err error) {
		var a AccountSearch
		into := columns{(*string)(&a.Account), &a.Listed, words[recon.AccountType]{&a.Types}, words[recon.AccountType]{&a.Held}}
		args := columns{s.scope, date(day), texts(listed), texts(recon.AccountTypes())}
		err = t.each(ctx, "accounts_to_search", args, into, func() { searches = append(searches, a) })
		return searches, err
	})
}
