package store

import (
	"cmp"
	"context"
	"database/sql"
	"hash/maphash"
	"strings"

	"github.com/lib/pq"

	"payrecon/recon"
	"payrecon/sql/internal/dossier"
	"payrecon/sql/pg"
)

// PostingResult says what became of one row of a ledger file.
type PostingResult int

// The results.
const (
	NewPosting PostingResult = iota
	KnownPosting
	// ChangedPosting has the core's id of a stored posting, but another amount. It is not stored.
	ChangedPosting
	// ChangedReceipt has the core's id of a stored posting, and a receipt id which that lacks. It is not stored.
	ChangedReceipt
	// ReusedPostingID has the core's id of an earlier row of this import, but other content. It is not stored.
	ReusedPostingID
)

// storedPosting is one occurrence of a posting's identity.
type storedPosting struct {
	id         recon.FactID
	occurrence int
	amount     recon.Cents
	receipt    recon.ReceiptID
	// content is that of the row of this import that has been taken for it.
	content int64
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
	return inTurn(ctx, im, im.postings, postings)
}

func (im *Import) postings(ctx context.Context, postings []recon.Posting) ([]PostingResult, error) {
	for i := range postings {
		postings[i].Digest = postings[i].Identity()
		im.dates = im.dates.Including(postings[i].Date)
	}
	known, err := knownPostings(ctx, im.w, postings)
	if err != nil {
		return nil, err
	}
	results := make([]PostingResult, len(postings))
	fresh := make([]recon.Posting, 0, len(postings))
	var copies []*storedPosting
	for i, p := range postings {
		same := known[p.Digest]
		switch {
		case p.HasCoreID() && same.taken != nil:
			if results[i] = KnownPosting; contentOf(&p) != same.taken.content {
				results[i] = ReusedPostingID
			}
		case len(same.free) > 0:
			same.taken, same.free = &same.free[0], same.free[1:]
			same.taken.content = contentOf(&p)
			results[i], copies = resultOf(p, *same.taken), append(copies, same.taken)
		default:
			same.last++
			p.Occurrence, same.taken = same.last, &storedPosting{content: contentOf(&p)}
			fresh, im.addedOn[p.Date] = append(fresh, p), im.addedOn[p.Date]+1
		}
		known[p.Digest] = same
	}
	im.rows, im.added = im.rows+len(postings), im.added+len(fresh)
	err = pg.CopyIn(ctx, im.w.Tx, "copy_posting_copies", copies, func(held **storedPosting) pg.Columns {
		return pg.Columns{int64(im.w.Batch), int64((*held).id), (*held).content}
	})
	if err == nil {
		_, err = im.w.File(ctx, dossier.NewSet(), dossier.Addition{Facts: recon.Facts{Postings: fresh}})
	}
	return results, err
}

func resultOf(p recon.Posting, stored storedPosting) PostingResult {
	switch {
	case p.Amount != stored.amount:
		return ChangedPosting
	case recon.RealID(p.ReceiptID) != "" && !strings.EqualFold(string(p.ReceiptID), string(stored.receipt)):
		return ChangedReceipt
	default:
		return KnownPosting
	}
}

// contentSeed can differ between processes, since a hash is compared only within its own import.
var contentSeed = maphash.MakeSeed()

// contentOf hashes what the core's id leaves out of a posting's identity.
func contentOf(p *recon.Posting) int64 {
	content := recon.Posting{Amount: p.Amount, ReceiptID: p.ReceiptID, Reference: p.Reference, Description: p.Description, Code: p.Code}
	return int64(maphash.Comparable(contentSeed, content) >> 1)
}

// Holding lists the other standing imports that hold a posting which has the core's id.
func (im *Import) Holding(ctx context.Context, p recon.Posting) (recon.Imports, error) {
	return im.holding(ctx, p.Identity())
}

func (im *Import) holding(ctx context.Context, identity recon.Digest) (recon.Imports, error) {
	return pg.List[recon.ImportNumber](ctx, im.w.DB, "imports_holding", im.w.Scope, im.w.Batch, identity.String())
}

func knownPostings(ctx context.Context, w *dossier.Writer, postings []recon.Posting) (map[recon.Digest]occurrences, error) {
	known := make(map[recon.Digest]occurrences, len(postings))
	storedAs, err := storedByPlaceholder(ctx, w, postings)
	if err != nil {
		return nil, err
	}
	digests := pq.StringArray(pg.ArrayOf(postings, func(p *recon.Posting) string { return p.Digest.String() }))
	for stored := range storedAs {
		digests = append(digests, stored.String())
	}
	var identity recon.Digest
	var p storedPosting
	// A posting that this import holds has own if it added it, and else copied.
	var own pq.StringArray
	var copied sql.NullInt64
	into := pg.Columns{(*int64)(&p.id), (*pg.Digest)(&identity), &p.occurrence, (*int64)(&p.amount), (*string)(&p.receipt), &own, &copied}
	err = w.Each(ctx, "known_postings", pg.Columns{w.Scope, w.Batch, digests}, into, func() {
		identity := cmp.Or(storedAs[identity], identity)
		same := known[identity]
		if p.content = copied.Int64; own != nil {
			p.content = contentOf(&recon.Posting{Amount: p.amount, ReceiptID: p.receipt, Reference: own[0], Description: own[1], Code: own[2]})
		}
		if same.last = max(same.last, p.occurrence); own != nil || copied.Valid {
			same.taken = new(p)
		} else {
			same.free = append(same.free, p)
		}
		known[identity] = same
	})
	return known, err
}

// storedByPlaceholder finds the stored postings whose identity rests on the placeholder that one of
// these has for an id. It gives the identity by content of each, under which a file would add it again.
func storedByPlaceholder(ctx context.Context, w *dossier.Writer, postings []recon.Posting) (map[recon.Digest]recon.Digest, error) {
	var digests []string
	for i := range postings {
		if p := &postings[i]; p.PostingID != "" && !p.HasCoreID() {
			digests = append(digests, p.IdentityByID().String())
		}
	}
	if len(digests) == 0 {
		return nil, nil
	}
	identities := map[recon.Digest]recon.Digest{}
	var p recon.Posting
	return identities, w.Each(ctx, "postings_by_digest", pg.Columns{w.Scope, pg.Texts(digests)}, dossier.PostingColumns(&p), func() {
		identities[p.Digest] = p.Identity()
	})
}
