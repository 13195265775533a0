package dossier

import (
	"context"
	"encoding/binary"
	"hash/fnv"
	"slices"

	"payrecon/recon"
	"payrecon/sql/pg"
)

// linkHash stands for a link in the index. Its lowest bit is set for a mention. A collision only
// puts unrelated facts in one dossier, where recon tells them apart.
type linkHash int64

func hashLink(db *pg.DB, link recon.Link) linkHash {
	hash := fnv.New64a()
	hash.Write(append(append(binary.AppendVarint(make([]byte, 0, 64), int64(db.Scope)), byte(link.Kind)), link.Value...))
	if link.Mention {
		return linkHash(hash.Sum64()).mentioned()
	}
	return linkHash(hash.Sum64()).owned()
}

func hashLinks(db *pg.DB, links []recon.Link) []linkHash {
	return pg.ArrayOf(links, func(link *recon.Link) linkHash { return hashLink(db, *link) })
}

func (h linkHash) owned() linkHash     { return h &^ 1 }
func (h linkHash) mentioned() linkHash { return h | 1 }
func (h linkHash) isMention() bool     { return h&1 == 1 }

// identifier is one row of the index.
type identifier struct {
	hash    linkHash
	dossier ID
}

// bothSides lists the rows that facts with these links would join: owners and, for an owner, mentions too.
func bothSides(links []linkHash) []linkHash {
	wanted := make([]linkHash, 0, 2*len(links))
	for _, hash := range links {
		if wanted = append(wanted, hash.owned()); !hash.isMention() {
			wanted = append(wanted, hash.mentioned())
		}
	}
	return wanted
}

// OpenLinked loads the dossiers that are indexed under these very links, unless they are common.
func (d *Set) OpenLinked(ctx context.Context, t *pg.Tx, links []recon.Link) error {
	_, err := d.openHashed(ctx, t, hashLinks(t.DB, links))
	return err
}

// openHashed also returns the rows of the index that led to them.
func (d *Set) openHashed(ctx context.Context, t *pg.Tx, links []linkHash) ([]identifier, error) {
	if len(links) == 0 {
		return nil, nil
	}
	if err := loadCommon(ctx, t, d, func() []linkHash { return links }); err != nil {
		return nil, err
	}
	severed := severedBy(t.DB, d)
	// The owners are read to the end: they are in one dossier, which must not be missed.
	return openSharers(ctx, t, d, slices.DeleteFunc(links, func(hash linkHash) bool { return severed[hash] }), linkHash.isMention)
}

// sharersAtFirst is how many rows of one hash are read before asking whether its identifier is common.
const sharersAtFirst = 128

// openSharers loads the dossiers that are indexed under some hashes, and returns their rows. Of those
// that mayStop allows, it loads only enough to show that an identifier is common.
func openSharers(ctx context.Context, t *pg.Tx, d *Set, wanted []linkHash, mayStop func(linkHash) bool) ([]identifier, error) {
	slices.Sort(wanted)
	wanted = slices.Compact(wanted)
	var found []identifier
	for limit := sharersAtFirst; len(wanted) > 0; limit *= 4 {
		var cutShort []linkHash
		var hash, dossier, last int64
		run := 0
		err := t.Each(ctx, "find_identifiers", pg.Columns{pg.Numbers(wanted), limit}, pg.Columns{&hash, &dossier}, func() {
			if hash != last {
				last, run = hash, 0
			}
			run++
			if found = append(found, identifier{linkHash(hash), ID(dossier)}); run == limit {
				cutShort = append(cutShort, linkHash(hash))
			}
		})
		if err != nil {
			return nil, err
		}
		if err := d.Open(ctx, t, pg.ArrayOf(found, func(row *identifier) ID { return row.dossier })); err != nil {
			return nil, err
		}
		if wanted = cutShort; len(wanted) > 0 {
			common := commonIn(t.DB, d)
			wanted = slices.DeleteFunc(wanted, func(hash linkHash) bool {
				_, isCommon := common[hash.owned()]
				return isCommon && mayStop(hash)
			})
		}
	}
	return slices.DeleteFunc(found, func(row identifier) bool { return !d.opened[row.dossier] }), nil
}

// merges is a union-find over dossiers: it maps one that has merged to the one it merged into.
type merges map[ID]ID

func (m merges) survivor(id ID) ID {
	root := id
	for next, merged := m[root]; merged; next, merged = m[root] {
		root = next
	}
	for id != root {
		id, m[id] = m[id], root
	}
	return root
}

// join keeps the older dossier, so that a new fact usually moves nothing that is stored.
func (m merges) join(a, b ID) {
	if a, b = m.survivor(a), m.survivor(b); a != b {
		m[max(a, b)] = min(a, b)
	}
}

// joinLinked merges the dossiers that share an identifier which at least one of them owns.
func joinLinked(rows []identifier) merges {
	m, owners := merges{}, make(map[linkHash]ID, len(rows))
	for _, row := range rows {
		if !row.hash.isMention() {
			owners[row.hash] = row.dossier
		}
	}
	for _, row := range rows {
		if owner, owned := owners[row.hash.owned()]; owned {
			m.join(owner, row.dossier)
		}
	}
	return m
}

// largest counts the facts in the fullest of d's dossiers, once they have merged.
func (m merges) largest(d *Set) (most int) {
	sizes := make(map[ID]int, len(d.home))
	for _, dossier := range d.home {
		dossier = m.survivor(dossier)
		sizes[dossier]++
		most = max(most, sizes[dossier])
	}
	return most
}

// storeIndex stores the rows that the surviving dossiers lack. A dossier that owns an identifier is
// found by it anyway, so a mention of it needs no row.
func storeIndex(ctx context.Context, t *pg.Tx, stored, rows []identifier, m merges) error {
	has := make(map[identifier]bool, len(stored)+len(rows))
	for _, row := range stored {
		has[row] = true
	}
	var missing []identifier
	for _, mentions := range [...]bool{false, true} {
		for _, row := range rows {
			row.dossier = m.survivor(row.dossier)
			if row.hash.isMention() == mentions && !has[row] && !has[identifier{row.hash.owned(), row.dossier}] {
				has[row], missing = true, append(missing, row)
			}
		}
	}
	return pg.CopyIn(ctx, t, "copy_identifiers", missing, func(row *identifier) pg.Columns {
		return pg.Columns{int64(row.hash), int64(row.dossier)}
	})
}
