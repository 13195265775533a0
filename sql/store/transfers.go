package store

import (
	"context"
	"slices"
	"time"

	"payrecon/recon"
)

// Transfers loads the items of the given transfers, in that order.
func (s *Store) Transfers(ctx context.Context, ids []recon.FactID) ([]*recon.Item, error) {
	return view(ctx, s, func(t *tx) ([]*recon.Item, error) { return t.transfers(ctx, ids) })
}

func (t *tx) transfers(ctx context.Context, ids []recon.FactID) ([]*recon.Item, error) {
	d := newDossiers()
	err := inTurn(
		func() error { return t.planByIndex(ctx) },
		func() error { return t.openFound(ctx, d, "dossiers_of_transfers", numbers(ids)) },
	)
	return transferItems(t.rules.Group(d.Facts), ids), err
}

// Find returns the payments that have id as a business id, request id, track id or receipt id.
// A business id wins over the others.
func (s *Store) Find(ctx context.Context, id string) ([]*recon.Item, error) {
	return view(ctx, s, func(t *tx) ([]*recon.Item, error) { return t.find(ctx, newDossiers(), id) })
}

func (t *tx) find(ctx context.Context, d *dossiers, id string) ([]*recon.Item, error) {
	businessID := recon.Request{BusinessID: recon.BusinessID(storable(id))}.Canonical().BusinessID
	if businessID == "" {
		return nil, nil
	}
	if err := t.openFound(ctx, d, "dossiers_of_business_ids", t.scope, texts([]recon.BusinessID{businessID})); err != nil {
		return nil, err
	}
	if _, err := t.openLinked(ctx, d, t.hashLinks(recon.LinksTo(string(businessID)))); err != nil {
		return nil, err
	}
	items := slices.DeleteFunc(t.rules.Group(d.Facts), func(it *recon.Item) bool { return !it.IsPayment() })
	if at := slices.IndexFunc(items, func(it *recon.Item) bool { return it.BusinessID() == businessID }); at >= 0 {
		return items[at : at+1], nil
	}
	isKnownAs := t.rules.KnownAs(d.Facts, string(businessID))
	return slices.DeleteFunc(items, func(it *recon.Item) bool { return !isKnownAs(it) }), nil
}

// TransferFilter picks transfers. A field that is zero picks all.
type TransferFilter struct {
	BatchID    string
	Submission recon.Submission
	Outcome    recon.Outcome
	Funds      recon.Funds
	// Days are those on which it was sent or, if it was not, staged.
	Days recon.Range
}

// Select lists the transfers that fit, oldest first.
func (s *Store) Select(ctx context.Context, f TransferFilter) ([]recon.FactID, error) {
	return view(ctx, s, func(t *tx) ([]recon.FactID, error) {
		from, until := s.bounds(f.Days)
		return list[recon.FactID](ctx, t, "select_transfers", s.scope, f.BatchID, f.Submission, f.Outcome, f.Funds, from, until)
	})
}

// EachTransfer calls visit with the item of each of any number of transfers.
func (s *Store) EachTransfer(ctx context.Context, ids []recon.FactID, visit func(*recon.Item)) error {
	return eachTransfer(ctx, ids, s.Transfers, visit)
}

func eachTransfer(ctx context.Context, ids []recon.FactID, load func(context.Context, []recon.FactID) ([]*recon.Item, error), visit func(*recon.Item)) error {
	for chunk := range slices.Chunk(ids, ChunkSize) {
		items, err := load(ctx, chunk)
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
	return view(ctx, s, func(t *tx) ([]recon.FactID, error) { return list[recon.FactID](ctx, t, "sending_transfers", s.scope) })
}

// ToLookUp lists the transfers that want a lookup, and that PayCenter can still answer for.
func (s *Store) ToLookUp(ctx context.Context, now time.Time) ([]recon.FactID, error) {
	return view(ctx, s, func(t *tx) ([]recon.FactID, error) {
		return list[recon.FactID](ctx, t, "transfers_to_look_up", s.scope, now)
	})
}
