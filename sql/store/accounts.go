package store

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/lib/pq"

	"payrecon/recon"
	"payrecon/sql/internal/dossier"
	"payrecon/sql/pg"
)

const (
	// RefusedAccounts lists the accounts that the core refused in the last run.
	RefusedAccounts pg.Setpoint = "refused_accounts"
	// accountsNoted is the settings by which accounts were last noted, and the last mark that was read.
	accountsNoted pg.Setpoint = "accounts_noted"
)

// NoteAccounts records which accounts the payments need, on which days from first on. It reads only
// what has changed since it last ran. A fetched day that lacks one of them is no longer covered.
func (s *Store) NoteAccounts(ctx context.Context, first recon.Date) error {
	version := fmt.Sprintf("%s %s ", s.db.Rules.MatchVersion(), first)
	changed, newest, err := s.markedSinceNoted(ctx, version, first)
	if err != nil || len(changed) == 0 {
		return err
	}
	for chunk := range slices.Chunk(changed, pg.ChunkSize) {
		if err := dossier.Write(ctx, s.db, func(w *dossier.Writer) error { return noteAccounts(ctx, w, chunk, first) }); err != nil {
			return err
		}
	}
	return s.db.SetSetpoint(ctx, accountsNoted, fmt.Sprintf("%s%d", version, newest))
}

func (s *Store) markedSinceNoted(ctx context.Context, version string, first recon.Date) (changed []dossier.ID, newest recon.FactID, err error) {
	t, err := dossier.BeginSnapshot(ctx, s.db)
	if err != nil {
		return nil, 0, err
	}
	defer t.Rollback()
	noted, err := t.Setpoint(ctx, accountsNoted)
	if err == nil {
		err = t.Get(ctx, &newest, "newest_mark", s.db.Scope)
	}
	if err == nil {
		since, _ := strconv.ParseInt(strings.TrimPrefix(noted, version), 10, 64) // zero under other settings
		changed, err = dossier.Gather(ctx, t, "dossiers_marked_since", s.db.Scope, since, pg.Date(first-recon.LongestWaitForPostings))
	}
	return changed, newest, err
}

func noteAccounts(ctx context.Context, w *dossier.Writer, ids []dossier.ID, first recon.Date) error {
	d, err := dossier.Load(ctx, w.Tx, ids)
	if err != nil {
		return err
	}
	var days, accounts, types pq.StringArray
	var unsettled []pg.Columns
	for _, it := range w.Rules.Group(d.Facts) {
		need, has := w.Rules.Need(it)
		if !has {
			continue
		}
		// A core may also post on the weekends and holidays before a day on which a posting is due.
		for _, day := range need.Days.Sorted() {
			for day--; day >= it.Date && !w.Rules.Match.Calendar.IsBusinessDay(day); day-- {
				need.Days[day] = true
			}
		}
		for _, account := range need.Accounts {
			for _, kind := range need.Types {
				for day := range need.Days {
					if day >= first {
						days, accounts, types = append(days, day.String()), append(accounts, string(account)), append(types, string(kind))
					}
				}
				if need.Unsettled && w.Rules.Span(it).To >= w.Rules.Match.StartDate {
					unsettled = append(unsettled, pg.Columns{int64(w.Scope), int64(it.Anchor), string(account), string(kind), pg.Date(need.Due.From), pg.Date(need.Due.To)})
				}
			}
		}
	}
	return pg.InTurn(
		func() error { return w.Exec(ctx, "need_account_days", w.Scope, days, accounts, types) },
		func() error {
			return w.Exec(ctx, "forget_unsettled", w.Scope, pg.Numbers(d.FactIDs()))
		},
		func() error {
			return pg.CopyIn(ctx, w.Tx, "copy_unsettled", unsettled, func(row *pg.Columns) pg.Columns { return *row })
		},
	)
}

// NoteOverdueAccounts makes day need the accounts of the payments whose postings were due before
// it, and are still wrong or missing. lacking are the earlier days that are not covered.
func (s *Store) NoteOverdueAccounts(ctx context.Context, day recon.Date, lacking recon.Days) error {
	return dossier.Write(ctx, s.db, func(w *dossier.Writer) error {
		return w.Exec(ctx, "need_overdue_accounts", s.db.Scope, pg.Date(day), recon.LongestWaitForPostings, pg.Dates(lacking.Sorted()))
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
	return pg.Rows(ctx, s.db, func(a *AccountSearch) pg.Columns {
		return pg.Columns{(*string)(&a.Account), &a.Listed, pg.Words(&a.Types), pg.Words(&a.Held)}
	}, "accounts_to_search", s.db.Scope, pg.Date(day), pg.Texts(listed), pg.Texts(recon.AccountTypes()))
}
