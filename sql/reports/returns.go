package reports

import (
	"context"
	"maps"
	"slices"
	"time"

	"payrecon/recon"
	"payrecon/sql/internal/dossier"
	"payrecon/sql/pg"
)

// inference is what a look at the stray credits found.
type inference struct {
	ties []recon.Tie
	// gone are the recorded credits that are stray no more.
	gone []recon.FactID
	// dossiers hold both of those.
	dossiers []dossier.ID
}

// InferReturns records which inbound payment each stray credit belongs to, and withdraws what no longer
// holds. It searches without the lock on writes, and takes that only if something has changed.
func (s *Store) InferReturns(ctx context.Context, now time.Time) error {
	found, err := pg.View(ctx, s.db, func(t *pg.Tx) (inference, error) { return infer(ctx, t, now) })
	if err != nil || len(found.ties)+len(found.gone) == 0 {
		return err
	}
	return dossier.Write(ctx, s.db, func(w *dossier.Writer) error { return found.record(ctx, w) })
}

func infer(ctx context.Context, t *pg.Tx, now time.Time) (found inference, err error) {
	credits, err := pg.List[recon.FactID](ctx, t.DB, "stray_credits", t.Scope)
	if err != nil || len(credits) == 0 {
		return found, err
	}
	judge, err := dossier.NewJudge(ctx, t, now)
	if err != nil {
		return found, err
	}
	d := dossier.NewSet()
	if err := pg.InTurn(func() error { return t.PlanByIndex(ctx) }, func() error { return openPostings(ctx, t, d, credits) }); err != nil {
		return found, err
	}
	items := t.Rules.Group(d.Facts)
	found.gone = notStray(credits, items)
	if err := openOwners(ctx, t, d, recon.SearchFor(items)); err != nil {
		return found, err
	}
	found.ties = judge.InferReturns(d.Facts)
	homes := homesByKey(t, d)
	for _, tie := range found.ties {
		found.dossiers = append(found.dossiers, homes[tie.Posting], homes[tie.Payment])
	}
	return found, nil
}

func openPostings(ctx context.Context, t *pg.Tx, d *dossier.Set, ids []recon.FactID) error {
	return d.OpenFound(ctx, t, "dossiers_of_anchors", pg.Numbers(ids))
}

func notStray(credits []recon.FactID, items []*recon.Item) []recon.FactID {
	stray := map[recon.FactID]bool{}
	for _, it := range items {
		for _, credit := range it.StrayCredits() {
			stray[credit.ID] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(credits), func(id recon.FactID) bool { return stray[id] })
}

// openOwners adds to d the payments that the search finds. One without a posting was open at the last
// report, or has been marked since.
func openOwners(ctx context.Context, t *pg.Tx, d *dossier.Set, search recon.ReturnSearch) error {
	var amounts []recon.Cents
	var first, last []recon.Date
	for _, amount := range slices.Sorted(maps.Keys(search)) {
		for _, days := range search[amount] {
			amounts, first, last = append(amounts, amount), append(first, days.From), append(last, days.To)
		}
	}
	if err := t.PlanFreely(ctx); err != nil {
		return err
	}
	ids, err := dossier.Gather(ctx, t, "possible_returns", t.Scope, pg.Numbers(amounts), pg.Dates(first), pg.Dates(last))
	if err != nil {
		return err
	}
	if err := t.PlanByIndex(ctx); err != nil {
		return err
	}
	var owners []dossier.ID
	for chunk := range slices.Chunk(ids, pg.ChunkSize) {
		seen, err := dossier.Load(ctx, t, chunk)
		if err != nil {
			return err
		}
		for _, it := range t.Rules.Group(seen.Facts) {
			if search.Finds(it) {
				owners = append(owners, seen.Home(it.Anchor))
			}
		}
	}
	return d.Open(ctx, t, owners)
}

// homesByKey gives the dossier of each of d's items and postings.
func homesByKey(t *pg.Tx, d *dossier.Set) map[recon.ItemKey]dossier.ID {
	homes := map[recon.ItemKey]dossier.ID{}
	for _, it := range t.Rules.Group(d.Facts) {
		homes[it.Key] = d.Home(it.Anchor)
	}
	for i := range d.Postings {
		homes[d.Postings[i].Key()] = d.Home(d.Postings[i].ID)
	}
	return homes
}

// record leaves a tie to the next report if a write has merged one of its dossiers away meanwhile.
func (found inference) record(ctx context.Context, w *dossier.Writer) error {
	d := dossier.NewSet()
	if err := pg.InTurn(func() error { return d.Open(ctx, w.Tx, found.dossiers) }, func() error { return openPostings(ctx, w.Tx, d, found.gone) }); err != nil {
		return err
	}
	var added dossier.Addition
	homes := homesByKey(w.Tx, d)
	for _, tie := range found.ties {
		if pair := [2]dossier.ID{homes[tie.Posting], homes[tie.Payment]}; pair[0] != 0 && pair[1] != 0 {
			added.Ties, added.Joins = append(added.Ties, tie), append(added.Joins, pair)
		}
	}
	items, err := w.File(ctx, d, added)
	if err != nil {
		return err
	}
	return w.Exec(ctx, "forget_stray_credits", w.Scope, pg.Numbers(notStray(found.gone, items)))
}
