package dossier

import (
	"context"
	"slices"

	"payrecon/recon"
	"payrecon/sql/pg"
)

// TransferItems returns the items of the given transfers in that order.
func TransferItems(items []*recon.Item, ids []recon.FactID) []*recon.Item {
	byID := make(map[recon.FactID]*recon.Item, len(ids))
	for _, it := range items {
		if it.Transfer != nil {
			byID[it.Transfer.ID] = it
		}
	}
	return pg.ArrayOf(ids, func(id *recon.FactID) *recon.Item { return byID[*id] })
}

func Transfers(ctx context.Context, t *pg.Tx, ids []recon.FactID) ([]*recon.Item, error) {
	d := NewSet()
	err := pg.InTurn(
		func() error { return t.PlanByIndex(ctx) },
		func() error { return d.OpenTransfers(ctx, t, ids) },
	)
	return TransferItems(t.Rules.Group(d.Facts), ids), err
}

func (d *Set) Find(ctx context.Context, t *pg.Tx, id string) ([]*recon.Item, error) {
	businessID := recon.Request{BusinessID: recon.BusinessID(pg.Storable(id))}.Canonical().BusinessID
	if businessID == "" {
		return nil, nil
	}
	if err := d.OpenBusinessIDs(ctx, t, businessID); err != nil {
		return nil, err
	}
	if _, err := d.OpenLinked(ctx, t, HashLinks(t.DB, recon.LinksTo(string(businessID)))); err != nil {
		return nil, err
	}
	items := slices.DeleteFunc(t.Rules.Group(d.Facts), func(it *recon.Item) bool { return !it.IsPayment() })
	if at := slices.IndexFunc(items, func(it *recon.Item) bool { return it.BusinessID() == businessID }); at >= 0 {
		return items[at : at+1], nil
	}
	isKnownAs := t.Rules.KnownAs(d.Facts, string(businessID))
	return slices.DeleteFunc(items, func(it *recon.Item) bool { return !isKnownAs(it) }), nil
}

// OpenTransfers loads the dossiers of the given transfers.
func (d *Set) OpenTransfers(ctx context.Context, t *pg.Tx, ids []recon.FactID) error {
	return d.OpenFound(ctx, t, "dossiers_of_transfers", pg.Numbers(ids))
}

// OpenBusinessIDs loads the dossiers of the transfers that have these ids.
func (d *Set) OpenBusinessIDs(ctx context.Context, t *pg.Tx, ids ...recon.BusinessID) error {
	return d.OpenFound(ctx, t, "dossiers_of_business_ids", t.Scope, pg.Texts(ids))
}
