package dossier

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"payrecon/recon"
	"payrecon/sql/pg"
)

// maxPostingsNamed bounds the postings found by one id, which a core may use anew each day. The latest are kept.
const maxPostingsNamed = 20

// Find loads the payments that have id, in any case, as one of their identifiers. A business id that is
// spelled just so wins over the others, and a posting's own id counts only where nothing else has it.
func (d *Set) Find(ctx context.Context, t *pg.Tx, id string) ([]*recon.Item, error) {
	items, err := d.FindAny(ctx, t, id)
	return slices.DeleteFunc(items, func(it *recon.Item) bool { return !it.IsPayment() }), err
}

// FindAny is [Set.Find] that also gives the items which are no payment.
func (d *Set) FindAny(ctx context.Context, t *pg.Tx, id string) ([]*recon.Item, error) {
	businessID := recon.Request{BusinessID: recon.BusinessID(pg.Storable(id))}.Canonical().BusinessID
	if id = string(businessID); id == "" {
		return nil, nil
	}
	alike, err := pg.List[recon.BusinessID](ctx, t.DB, "business_ids_alike", t.Scope, id)
	if err != nil {
		return nil, err
	}
	alike = slices.DeleteFunc(alike, func(other recon.BusinessID) bool { return !strings.EqualFold(string(other), id) })
	if err := d.OpenBusinessIDs(ctx, t, alike...); err != nil {
		return nil, err
	}
	if err := d.OpenLinked(ctx, t, recon.LinksTo(id)); err != nil {
		return nil, err
	}
	items := t.Rules.Group(d.Facts)
	if at := slices.IndexFunc(items, func(it *recon.Item) bool { return it.IsPayment() && it.BusinessID() == businessID }); at >= 0 {
		return items[at : at+1], nil
	}
	isKnownAs := t.Rules.KnownAs(d.Facts, id)
	items = slices.DeleteFunc(items, func(it *recon.Item) bool { return !isKnownAs(it) && !slices.Contains(alike, it.BusinessID()) })
	if len(items) > 0 || recon.RealID(id) == "" {
		return items, nil
	}
	err = d.OpenFound(ctx, t, "dossiers_of_posting_id", t.Scope, id, maxPostingsNamed)
	return slices.DeleteFunc(t.Rules.Group(d.Facts), func(it *recon.Item) bool { return !it.HasPosting(id) }), err
}

// BatchNamed gives the stored spelling of a batch id that was typed in any case.
func BatchNamed(ctx context.Context, db *pg.DB, id string) (string, error) {
	if id == "" {
		return "", nil
	}
	switch spellings, err := pg.List[string](ctx, db, "batch_spellings", db.Scope, pg.Storable(id)); {
	case err != nil || len(spellings) == 0:
		return pg.Storable(id), err
	case len(spellings) > 1:
		return "", recon.Refusal(fmt.Sprintf("%q names more than one batch: %s", id, strings.Join(spellings, ", ")))
	default:
		return spellings[0], nil
	}
}
