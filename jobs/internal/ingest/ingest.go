// Package ingest brings facts in: pulled and pushed events, files, the inbox, and the core's history.
package ingest

import (
	"iter"

	"payrecon/jobs/internal/job"
	"payrecon/jobs/internal/wire/bankfile"
	"payrecon/jobs/internal/wire/ees"
	"payrecon/jobs/internal/wire/sheet"
	"payrecon/sql/custody"
	"payrecon/sql/pg"
	"payrecon/sql/store"
)

// Jobs pulls, receives and imports.
type Jobs struct {
	job.Env
	Store   *store.Store
	Custody *custody.Store
	Config
}

// Config says where facts come from. A service without a URL is not configured.
type Config struct {
	EES    ees.Config
	Ledger LedgerConfig
	// TransferFiles says how transfers and history files are read, StatementFiles the networks' tables, and BalanceFiles the books' balances.
	TransferFiles, StatementFiles, BalanceFiles sheet.Options
	StatementInbox, BalancesInbox               string
	// StatementAccounts say which of a camt or BAI2 file's entries are which rail's.
	StatementAccounts bankfile.Accounts
}

// inChunks reads rows while work stores the chunk before them. unreadable is what ended the rows
// early; those before it have been given to work.
func inChunks[T any](j Jobs, rows iter.Seq2[T, error], work func([]T) error) (unreadable, err error) {
	chunks, stop := make(chan []T), make(chan struct{})
	read := func() error {
		var chunk []T
		defer func() {
			if len(chunk) > 0 {
				chunks <- chunk
			}
		}()
		for row, err := range rows {
			if err != nil {
				return err
			}
			if chunk = append(chunk, row); len(chunk) == pg.ChunkSize {
				select {
				case chunks <- chunk:
					chunk = make([]T, 0, pg.ChunkSize)
				case <-stop:
					return nil
				}
			}
		}
		return nil
	}
	go func() {
		defer close(chunks)
		unreadable = j.Guarded(read)
	}()
	for chunk := range chunks {
		if err != nil {
			continue
		}
		if err = work(chunk); err != nil {
			close(stop)
		}
	}
	return unreadable, err
}
