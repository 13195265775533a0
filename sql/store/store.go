// Package store takes facts in, by import, staging or observation, and finds transfers and events.
package store

import (
	"context"
	"embed"
	"slices"
	"time"

	"payrecon/recon"
	"payrecon/sql/custody"
	"payrecon/sql/internal/dossier"
	"payrecon/sql/pg"
)

//go:embed queries
var queries embed.FS

func init() { pg.AddQueries(queries) }

// Store is one institution's facts.
type Store struct {
	db       *pg.DB
	custody  *custody.Store
	raw      RawReaders
	progress Progress
}

// New keeps them in db.
func New(db *pg.DB, custody *custody.Store, raw RawReaders) *Store {
	return &Store{db, custody, raw, func(string, float64) {}}
}

// Transfers loads the items of the given transfers, in that order.
func (s *Store) Transfers(ctx context.Context, ids []recon.FactID) ([]*recon.Item, error) {
	return pg.View(ctx, s.db, func(t *pg.Tx) ([]*recon.Item, error) { return dossier.Transfers(ctx, t, ids) })
}

// Find returns the payments that have id as a business id, request id, track id, receipt id or
// posting's own id, in any case. A business id wins over the others.
func (s *Store) Find(ctx context.Context, id string) ([]*recon.Item, error) {
	return pg.View(ctx, s.db, func(t *pg.Tx) ([]*recon.Item, error) { return dossier.NewSet().Find(ctx, t, id) })
}

// TransferFilter picks transfers. A field that is zero picks all.
type TransferFilter struct {
	BatchID    string
	Submission recon.Submission
	// Days are those on which it was sent or, if it was not, staged.
	Days recon.Range
}

// Select lists the transfers that fit, oldest first.
func (s *Store) Select(ctx context.Context, f TransferFilter) ([]recon.FactID, error) {
	batch, err := dossier.BatchNamed(ctx, s.db, f.BatchID)
	if err != nil {
		return nil, err
	}
	from, until := s.db.Bounds(f.Days)
	return pg.List[recon.FactID](ctx, s.db, "select_transfers", s.db.Scope, batch, f.Submission, from, until)
}

// EachTransfer calls visit with the item of each of any number of transfers.
func (s *Store) EachTransfer(ctx context.Context, ids []recon.FactID, visit func(*recon.Item)) error {
	for chunk := range slices.Chunk(ids, pg.ChunkSize) {
		items, err := s.Transfers(ctx, chunk)
		if err != nil {
			return err
		}
		for _, it := range items {
			visit(it)
		}
	}
	return nil
}

// Sending lists the transfers with an attempt that has no answer.
func (s *Store) Sending(ctx context.Context) ([]recon.FactID, error) {
	return pg.List[recon.FactID](ctx, s.db, "sending_transfers", s.db.Scope)
}

// ToLookUp lists the transfers that want a lookup, and that PayCenter can still answer for.
func (s *Store) ToLookUp(ctx context.Context, now time.Time) ([]recon.FactID, error) {
	return pg.List[recon.FactID](ctx, s.db, "transfers_to_look_up", s.db.Scope, now)
}

// TransfersNamed finds again what a rehearsal picked: the numbers that it gave to staged rows did not last.
func (s *Store) TransfersNamed(ctx context.Context, ids []recon.BusinessID) ([]recon.FactID, error) {
	return pg.List[recon.FactID](ctx, s.db, "transfers_named", s.db.Scope, pg.Texts(ids))
}
