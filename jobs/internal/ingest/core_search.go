package ingest

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/gob"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"
	"os"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"payrecon/jobs/internal/job"
	"payrecon/jobs/internal/wire/jxchange"
	"payrecon/jobs/internal/wire/soap"
	"payrecon/recon"
	"payrecon/sql/pg"
	"payrecon/sql/store"
)

const (
	// searchesAtOnce is modest, because the core also serves the bank's tellers and customers.
	searchesAtOnce = soap.Connections
	// maxRefusals is how many refused accounts end the work on a day.
	maxRefusals        = 10
	defaultSearchPause = 250 * time.Millisecond
	orImportAFile      = "or import the day's ledger as a file"
)

// search tries again, because one passing fault among thousands of searches must not cost the day.
func (f *fetcher) search(ctx context.Context, s jxchange.Search) (jxchange.History, error) {
	pause := cmp.Or(f.Ledger.JXchange.RetryWait, defaultSearchPause)
	for try := 1; ; try, pause = try+1, 2*pause {
		history, err := f.client.History(ctx, s)
		if err == nil || try == job.TriesPerRun || errors.Is(err, jxchange.ErrNoAccount) || errors.Is(err, jxchange.ErrShared) || errors.Is(err, soap.ErrUnauthorized) {
			return history, err
		}
		if err := job.Sleep(ctx, pause); err != nil {
			return history, err
		}
	}
}

// isOfAccount tells a failure of one search from one of the service.
func isOfAccount(err error) bool {
	return errors.Is(err, jxchange.ErrRefused) || errors.Is(err, jxchange.ErrUnreadable)
}

// searchGeneralLedger turns the clearing account's entries round: a credit to it is a customer's debit.
func (f *fetcher) searchGeneralLedger(ctx context.Context, day recon.Date, into *spool) error {
	search := f.Ledger.JXchange.Clearing()
	search.Days = recon.Range{From: day, To: day}
	history, err := f.search(ctx, search)
	switch {
	case errors.Is(err, jxchange.ErrNoAccount):
		return fmt.Errorf("%w: check ledger.jxchange.gl_account and gl_branch", err)
	case isOfAccount(err), errors.Is(err, jxchange.ErrShared):
		return dayError{err}
	case err != nil:
		return err
	}
	for i := range history.Postings {
		p := &history.Postings[i]
		p.Account, p.Amount = "", -p.Amount
	}
	return into.add(history)
}

// searchAccounts starts with the accounts that were refused before, so that a day which still
// cannot be whole costs a few searches on each run, and not all of them.
func (f *fetcher) searchAccounts(ctx context.Context, day recon.Date, searches []store.AccountSearch, into *spool) error {
	var suspects, others []*store.AccountSearch
	for i := range searches {
		if account := string(searches[i].Account); f.refused[account] || slices.Contains(f.suspects, account) {
			suspects = append(suspects, &searches[i])
		} else {
			others = append(others, &searches[i])
		}
	}
	if err := f.searchTogether(ctx, day, suspects, into); err != nil {
		return err
	}
	return f.searchTogether(ctx, day, others, into)
}

var errManyRefusals = fmt.Errorf("the day was given up after %d accounts had failed", maxRefusals)

func (f *fetcher) searchTogether(ctx context.Context, day recon.Date, searches []*store.AccountSearch, into *spool) error {
	var mutex sync.Mutex
	var refusals []error
	workers, working := errgroup.WithContext(ctx)
	workers.SetLimit(searchesAtOnce)
	for _, search := range searches {
		if working.Err() != nil {
			break
		}
		workers.Go(f.Guard(func() error {
			err := f.searchAccount(working, day, search, into)
			if !isOfAccount(err) {
				return err
			}
			mutex.Lock()
			defer mutex.Unlock()
			if refusals, f.refused[string(search.Account)] = append(refusals, err), true; len(refusals) == maxRefusals {
				return errManyRefusals
			}
			return nil
		}))
	}
	switch err := cmp.Or(workers.Wait(), ctx.Err()); {
	case err != nil && !errors.Is(err, errManyRefusals):
		return err
	case len(refusals) > 0:
		return dayError{errors.Join(append(refusals, err)...)}
	default:
		return nil
	}
}

// searchAccount tries the other type if the core knows none of those wanted, and adds it to them.
func (f *fetcher) searchAccount(ctx context.Context, day recon.Date, a *store.AccountSearch, into *spool) error {
	exists, unknown := len(a.Held) > 0, error(nil)
	for i := 0; i < len(a.Types); i++ {
		history, err := f.search(ctx, jxchange.Search{Account: a.Account, Type: jxchange.TypeOf(a.Types[i]), Days: recon.Range{From: day, To: day}})
		switch {
		case err == nil:
			exists = true
		case errors.Is(err, jxchange.ErrNoAccount):
			if unknown = err; !exists {
				a.Types = append(a.Types, slices.DeleteFunc(recon.AccountTypes(), func(t recon.AccountType) bool { return slices.Contains(a.Types, t) })...)
			}
		case errors.Is(err, jxchange.ErrRefused):
			return fmt.Errorf("%w: if that means no such account, correct ledger.jxchange.core or list the code in ledger.jxchange.no_account_codes. "+
				"Otherwise have it put right in the core, %s", err, orImportAFile)
		case isOfAccount(err):
			return fmt.Errorf("%w: if this lasts, have it put right in the core, %s", err, orImportAFile)
		default:
			return err
		}
		if err := into.add(history); err != nil {
			return err
		}
	}
	switch {
	case exists:
		return nil
	case a.Listed:
		return fmt.Errorf("%w: correct ledger.jxchange.accounts", unknown)
	default:
		f.Log.Warn("a payment names an account that the core does not have", "account", a.Account.String(), "day", day.String())
		return nil
	}
}

// spool keeps a day's history on disk until all of it has arrived. add is safe for concurrent use.
type spool struct {
	mutex           sync.Mutex
	pages, postings *os.File
	hash            hash.Hash
	encoder         *gob.Encoder
}

func newSpool() (*spool, error) {
	pages, err := job.ScratchFile("")
	if err != nil {
		return nil, err
	}
	postings, err := job.ScratchFile("")
	if err != nil {
		return nil, errors.Join(err, pages.Close())
	}
	return &spool{pages: pages, postings: postings, hash: sha256.New(), encoder: gob.NewEncoder(postings)}, nil
}

// close loses nothing if it fails: the files are only scratch.
func (s *spool) close() { _, _ = s.pages.Close(), s.postings.Close() }

func (s *spool) add(history jxchange.History) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for _, page := range history.Pages {
		page = append(page, '\n')
		s.hash.Write(page)
		if _, err := s.pages.Write(pg.Packed(page)); err != nil {
			return err
		}
	}
	if len(history.Postings) == 0 {
		return nil
	}
	return s.encoder.Encode(history.Postings)
}

// source is the pages as they came, one after another.
func (s *spool) source(name string, side store.LedgerSide) store.Source {
	return store.Source{Kind: store.LedgerFile, Name: name, SHA256: hex.EncodeToString(s.hash.Sum(nil)), Side: side, Packed: job.FromStart(s.pages)}
}

func (s *spool) all(yield func(recon.Posting, error) bool) {
	for decoder := gob.NewDecoder(job.FromStart(s.postings)); ; {
		var postings []recon.Posting
		if err := decoder.Decode(&postings); err != nil {
			if !errors.Is(err, io.EOF) {
				yield(recon.Posting{}, err)
			}
			return
		}
		for _, p := range postings {
			if !yield(p, nil) {
				return
			}
		}
	}
}

// load gives the postings to an import, and counts those that are new.
func (s *spool) load(ctx context.Context, j Jobs, im *store.Import) (added int, err error) {
	unreadable, err := inChunks(j, s.all, func(postings []recon.Posting) error {
		results, err := im.Postings(ctx, postings)
		for i, result := range results {
			if clashes(result) {
				problem, err := describeClash(ctx, im, postings[i], result)
				if err != nil {
					return err
				}
				return dayError{fmt.Errorf("posting %q of account %s %s", postings[i].PostingID, postings[i].Account, problem)}
			}
			if result == store.NewPosting {
				added++
			}
		}
		return err
	})
	return added, errors.Join(err, unreadable)
}
