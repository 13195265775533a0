package reports

import (
	"context"
	"slices"
	"strings"

	"payrecon/recon"
	"payrecon/sql/internal/dossier"
	"payrecon/sql/pg"
)

// relatives gives the items that bear on one or, if it is nil, that the item of this key has become part of.
func relatives(ctx context.Context, t *pg.Tx, judge recon.Judge, summaries *dossier.Summaries, d *dossier.Set, key recon.ItemKey, it *recon.Item) (found []recon.Relative, err error) {
	if it != nil {
		if err := openRelatives(ctx, t, summaries, d, it); err != nil {
			return nil, err
		}
	}
	items := t.Rules.Group(d.Facts)
	if err := summaries.OpenFor(ctx, items); err != nil {
		return nil, err
	}
	if it == nil {
		found = judge.Successors(key, items)
	} else {
		found = judge.Relatives(it, items, d.Facts)
	}
	ids := pg.ArrayOf(found, func(r *recon.Relative) recon.ExceptionID { return r.ID })
	listed, err := pg.List[recon.ExceptionID](ctx, t.DB, "listed_items", t.Scope, pg.Texts(ids))
	for _, id := range listed {
		found[slices.Index(ids, id)].Name = string(id)
	}
	return found, err
}

// openRelatives loads those that are outside the item's dossier: a request that was turned away, a
// network's entry, the suspect of a balance's difference, and a daily entry's payments if they are few.
func openRelatives(ctx context.Context, t *pg.Tx, summaries *dossier.Summaries, d *dossier.Set, it *recon.Item) error {
	for _, name := range it.Pointers() {
		if _, err := openNamed(ctx, t, d, name); err != nil {
			return err
		}
	}
	if it.ListsPayments() {
		return pg.InTurn(
			func() error { return summaries.Open(ctx, it.Summary.Day) },
			func() error { return d.Open(ctx, t, summaries.Few[it.Summary]) },
		)
	}
	return pg.InTurn(
		func() error { return d.OpenBusinessIDs(ctx, t, it.BusinessID()) },
		func() error {
			return d.OpenFound(ctx, t, "dossiers_pointing_to", t.Scope, string(it.BusinessID()), pg.Texts(t.Rules.Names(it)))
		},
	)
}

// findApart loads the items that no identifier links: a request that was turned away, by its business
// id, and an entry that only the network has, by its reference.
func findApart(ctx context.Context, t *pg.Tx, d *dossier.Set, name string) ([]*recon.Item, error) {
	name = strings.TrimSpace(pg.Storable(name))
	err := d.OpenFound(ctx, t, "dossiers_pointing_to", t.Scope, name, pg.Texts([]string{strings.ToLower(name)}))
	isName := func(id string) bool { return strings.EqualFold(id, name) }
	return slices.DeleteFunc(t.Rules.Group(d.Facts), func(it *recon.Item) bool {
		return name == "" || string(it.BusinessID()) != name && !slices.ContainsFunc(it.Pointers(), isName)
	}), err
}
