package ingest

import (
	"context"
	"crypto/sha256"
	"encoding/gob"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"
	"os"
	"sync"

	"payrecon/jobs/internal/job"
	"payrecon/jobs/internal/wire/jxchange"
	"payrecon/recon"
	"payrecon/sql/store"
)

// spool keeps a day's history on disk until all of it has arrived. add is safe for concurrent use.
type spool struct {
	mutex           sync.Mutex
	pages, postings *os.File
	hash            hash.Hash
	encoder         *gob.Encoder
}

func newSpool() (*spool, error) {
	pages, err := job.ScratchFile()
	if err != nil {
		return nil, err
	}
	postings, err := job.ScratchFile()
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
		if _, err := io.MultiWriter(s.pages, s.hash).Write(append(page, '\n')); err != nil {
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
	return store.Source{Kind: store.LedgerFile, Name: name, SHA256: hex.EncodeToString(s.hash.Sum(nil)), Side: side, Content: job.FromStart(s.pages)}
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
