package store

import (
	"context"
	"slices"
	"strings"
	"time"

	"payrecon/recon"
)

// Transfers loads the items of the given transfers, in that order.
func (s *Store) Transfers(ctx context.Context, ids []recon.FactID) ([]*recon.Item, error) {
	return view(ctx, s, func(t *tx) ([]*recon.Item, error) {
		d := newDossiers()
		err := inTurn(
			func() error { return t.planByIndex(ctx) },
			func() error { return t.openFound(ctx, d, "dossiers_of_transfers", numbers(ids)) },
		)
		return transferItems(s.rules.Group(d.Facts), ids), err
	})
}

// Find returns the payments that have id as a business id, request id, track id or receipt id.
// A business id wins over the others.
func (s *Store) Find(ctx context.Context, id string) ([]*recon.Item, error) {
	return view(ctx, s, func(t *tx) ([]*recon.Item, error) {
		d, businessID := newDossiers(), recon.Request{BusinessID: recon.BusinessID(id)}.Canonical().BusinessID
		if err := t.openFound(ctx, d, "dossiers_of_business_ids", s.scope, texts([]recon.BusinessID{businessID})); err != nil {
			return nil, err
		}
		if _, err := t.openLinked(ctx, d, s.hashLinks(recon.LinksTo(string(businessID)))); err != nil {
			return nil, err
		}
		items := s.rules.Group(d.Facts)
		if at := slices.IndexFunc(items, func(it *recon.Item) bool { return it.BusinessID() == businessID }); at >= 0 {
			return items[at : at+1], nil
		}
		return slices.DeleteFunc(items, func(it *recon.Item) bool { return !it.IsPayment() || !isKnownAs(it, string(businessID)) }), nil
	})
}

func isKnownAs(it *recon.Item, id string) bool {
	known := slices.Concat(texts(it.RequestIDs), texts(it.TrackIDs), texts(it.ReceiptIDs))
	for _, p := range it.Postings {
		known = append(known, string(p.ReceiptID))
	}
	return slices.ContainsFunc(known, func(other string) bool { return strings.EqualFold(other, strings.Trim(id, "{}")) })
}

// Queue is the transfers whose turn has come.
type Queue struct {
	Due []recon.Due
	// SentToday is the total that may have left since the institution's midnight.
	SentToday recon.Cents
}

// Queue lists the queued transfers that are due, oldest first.
func (s *Store) Queue(ctx context.Context, now time.Time) (Queue, error) {
	return view(ctx, s, func(t *tx) (queue Queue, err error) {
		var d recon.Due
		into := columns{(*int64)(&d.Transfer), &d.BatchID, (*int64)(&d.Amount), &d.Attempts, &d.FirstDue, &d.DueSince, words[recon.HoldReason]{&d.Waived}}
		if err := t.each(ctx, "due_transfers", columns{s.scope, now}, into, func() { queue.Due = append(queue.Due, d) }); err != nil {
			return queue, err
		}
		err = t.get(ctx, &queue.SentToday, "sent_since", s.scope, s.rules.DateOf(now).Start(s.rules.Zone))
		return queue, err
	})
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
