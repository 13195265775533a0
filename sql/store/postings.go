package store

import (
	"context"
	"slices"

	"github.com/lib/pq"

	"payrecon/recon"
)

// PostingResult says what became of one row of a ledger file.
type PostingResult int

// The results.
const (
	NewPosting PostingResult = iota
	KnownPosting
	// ChangedPosting has the core's id of a stored posting, but another amount. It is not stored.
	ChangedPosting
)

// storedPosting is one occurrence of a posting's identity.
type storedPosting struct {
	id         recon.FactID
	occurrence int
	amount     recon.Cents
	// held is set once a row of this import has been taken for it.
	held bool
}

// occurrences are the stored postings of one identity.
type occurrences struct {
	// free are those that no row of this import has been taken for, and taken is one that has.
	free  []storedPosting
	taken *storedPosting
	last  int
}

// Postings stores the postings that are new. Identical rows in one batch are separate postings,
// so the nth such row is new only if no batch has held that many.
func (im *Import) Postings(ctx context.Context, postings []recon.Posting) ([]PostingResult, error) {
	for i := range postings {
		postings[i].Digest = postings[i].Identity()
		im.dates = im.dates.Including(postings[i].Date)
	}
	known, err := im.w.knownPostings(ctx, postings)
	if err != nil {
		return nil, err
	}
	results := make([]PostingResult, len(postings))
	var fresh []recon.Posting
	var copies []recon.FactID
	for i, p := range postings {
		same := known[p.Digest]
		switch {
		case p.PostingID != "" && same.taken != nil:
			results[i] = resultOf(p, *same.taken)
		case len(same.free) > 0:
			same.taken, same.free = &same.free[0], same.free[1:]
			results[i], copies = resultOf(p, *same.taken), append(copies, same.taken.id)
		default:
			same.last++
			p.Occurrence, same.taken = same.last, &storedPosting{amount: p.Amount}
			fresh = append(fresh, p)
		}
		known[p.Digest] = same
	}
	im.rows, im.added = im.rows+len(postings), im.added+len(fresh)
	err = copyIn(ctx, im.w.tx, "copy_posting_copies", copies, func(id *recon.FactID) columns {
		return columns{int64(im.w.batch), int64(*id)}
	})
	if err == nil {
		_, err = im.w.file(ctx, newDossiers(), addition{Facts: recon.Facts{Postings: fresh}})
	}
	return results, err
}

func resultOf(p recon.Posting, stored storedPosting) PostingResult {
	if p.Amount != stored.amount {
		return ChangedPosting
	}
	return KnownPosting
}

func (w *writer) knownPostings(ctx context.Context, postings []recon.Posting) (map[recon.Digest]occurrences, error) {
	known := make(map[recon.Digest]occurrences, len(postings))
	digests := pq.StringArray(arrayOf(postings, func(p *recon.Posting) string { return p.Digest.String() }))
	var identity recon.Digest
	var p storedPosting
	into := columns{(*int64)(&p.id), (*digest)(&identity), &p.occurrence, (*int64)(&p.amount), &p.held}
	err := w.each(ctx, "known_postings", columns{w.scope, w.batch, digests}, into, func() {
		same := known[identity]
		if same.last = p.occurrence; p.held {
			same.taken = new(p)
		} else {
			same.free = append(same.free, p)
		}
		known[identity] = same
	})
	return known, err
}

// CommitLedger stores a ledger batch with the days that it covers. The same file again leaves no
// record, unless it now covers more.
func (im *Import) CommitLedger(ctx context.Context, covers recon.Days) error {
	covered, err := im.w.coverage(ctx)
	if err != nil {
		return err
	}
	days := covers.Sorted()
	if im.repeat && im.added == 0 && !slices.ContainsFunc(days, func(day recon.Date) bool { return !covered[day] }) {
		im.Close()
		return nil
	}
	for _, day := range days {
		im.dates = im.dates.Including(day)
	}
	return inTurn(
		func() error { return im.refuseDoubles(ctx) },
		func() error { return im.keep(ctx) },
		func() error { return im.w.exec(ctx, "add_coverage", im.w.scope, im.w.batch, dates(days)) },
		im.w.commit,
	)
}

// Coverage lists the days of which the ledger is whole.
func (s *Store) Coverage(ctx context.Context) (recon.Days, error) {
	return view(ctx, s, func(t *tx) (recon.Days, error) { return t.coverage(ctx) })
}

func (t *tx) coverage(ctx context.Context) (recon.Days, error) {
	covered := recon.Days{}
	var day recon.Date
	return covered, t.each(ctx, "whole_days", columns{t.scope}, columns{(*date)(&day)}, func() { covered[day] = true })
}
