package dossier

import (
	"context"
	"maps"
	"slices"

	"payrecon/recon"
	"payrecon/sql/pg"
)

// An identifier that too many facts share is common. Until it is recorded here, all the facts that it
// links are in one dossier, where recon can count them. Once it is, it joins no more dossiers, and
// recon is told of it instead. Its facts are still indexed, so that they can be counted again.

// loadCommon tells d which of some links are recorded as common. It calls links only if any is.
func loadCommon(ctx context.Context, t *pg.Tx, d *Set, links func() []linkHash) error {
	if d.anyCommon == nil {
		d.anyCommon = new(bool)
		if err := t.Get(ctx, d.anyCommon, "has_common_identifiers", t.Scope); err != nil {
			return err
		}
	}
	if !*d.anyCommon {
		return nil
	}
	hashes := pg.ArrayOf(links(), func(hash *linkHash) linkHash { return hash.owned() })
	slices.Sort(hashes)
	var id recon.Link
	return t.Each(ctx, "common_identifiers", pg.Columns{t.Scope, pg.Numbers(slices.Compact(hashes)), d.asOf}, pg.Columns{&id.Kind, &id.Value}, func() {
		d.Common[id] = true
	})
}

// severedBy are the hashes through which d's common identifiers would have linked facts.
func severedBy(db *pg.DB, d *Set) map[linkHash]bool {
	hashes := map[linkHash]bool{}
	for id := range d.Common {
		hash := hashLink(db, id)
		if hashes[hash.mentioned()] = true; !id.OwnersLink() {
			hashes[hash] = true
		}
	}
	return hashes
}

// linking leaves out the rows that link nothing.
func linking(db *pg.DB, d *Set, rows []identifier) []identifier {
	if len(d.Common) == 0 {
		return rows
	}
	severed := severedBy(db, d)
	return slices.DeleteFunc(slices.Clone(rows), func(row identifier) bool { return severed[row.hash] })
}

// commonIn gives, by their owners' hashes, the identifiers that d's own facts show to be common.
func commonIn(db *pg.DB, d *Set) map[linkHash]recon.Link {
	common, census := map[linkHash]recon.Link{}, db.Rules.Census(d.Facts)
	for id := range census {
		if census.IsCommon(id) {
			common[hashLink(db, id)] = id
		}
	}
	return common
}

// recordCommon finds the identifiers that the new facts make common, before they join anything.
func (f *filing) recordCommon(ctx context.Context, rows []identifier) error {
	d, common := f.into, commonIn(f.DB, f.into)
	found := map[recon.Link]bool{}
	for _, row := range rows {
		// Only an owner's row matches: an identifier without one joins nothing.
		if id, isCommon := common[row.hash]; isCommon && !d.Common[id] {
			found[id], f.touched, f.commonChanged = true, append(f.touched, row.dossier), true
		}
	}
	maps.Copy(d.Common, found)
	d.anyCommon = nil
	return pg.CopyIn(ctx, f.Tx, "copy_common_identifiers", slices.Collect(maps.Keys(found)), func(id *recon.Link) pg.Columns {
		return pg.Columns{int64(f.Scope), int64(hashLink(f.DB, *id)), int64(id.Kind), id.Value}
	})
}

// fallen lists the common identifiers that the new facts leave with fewer bearers.
func (f *filing) fallen() (ids []recon.Link) {
	d := f.into
	if len(d.Common) == 0 || len(f.Transfers)+len(f.Events) == 0 {
		return nil
	}
	var stored recon.Facts
	for _, t := range d.Transfers {
		if before, replaced := f.replaced[t.ID]; replaced {
			t = before
		}
		if d.opened[d.home[t.ID]] {
			stored.Transfers = append(stored.Transfers, t)
		}
	}
	stored.Events = slices.DeleteFunc(slices.Clone(d.Events), func(e recon.Event) bool { return !d.opened[d.home[e.ID]] })
	before, now := f.Rules.Census(stored), f.Rules.Census(recon.Facts{Transfers: d.Transfers, Events: d.Events})
	for id := range d.Common {
		if now.Fell(id, before) {
			ids = append(ids, id)
		}
	}
	return ids
}

// countAgain ends the record of each identifier that has too few bearers left, and returns their rows.
func (f *filing) countAgain(ctx context.Context, ids []recon.Link) ([]identifier, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	rows, err := openSharers(ctx, f.Tx, f.into, bothSides(hashLinks(f.DB, ids)), func(linkHash) bool { return true })
	if err != nil {
		return nil, err
	}
	census, ended := f.Rules.Census(f.into.Facts), map[linkHash]bool{}
	for _, id := range ids {
		if census.IsCommon(id) {
			continue
		}
		if err := f.Exec(ctx, "end_common_identifier", f.Scope, int64(hashLink(f.DB, id)), int64(id.Kind), id.Value); err != nil {
			return nil, err
		}
		delete(f.into.Common, id)
		ended[hashLink(f.DB, id)], f.commonChanged = true, true
	}
	rows = slices.DeleteFunc(rows, func(row identifier) bool { return !ended[row.hash.owned()] })
	for _, row := range rows {
		f.touched = append(f.touched, row.dossier)
	}
	return rows, nil
}

// recountCommon is for when facts have been withdrawn, or have come to mean something else.
func (w *Writer) recountCommon(ctx context.Context) error {
	all, err := pg.Rows(ctx, w.DB, func(id *recon.Link) pg.Columns { return pg.Columns{&id.Kind, &id.Value} }, "all_common_identifiers", w.Scope)
	if err != nil {
		return err
	}
	for ids := range slices.Chunk(all, pg.ChunkSize/sharersAtFirst) {
		if _, err := w.File(ctx, NewSet(), Addition{recount: ids}); err != nil {
			return err
		}
	}
	return nil
}
