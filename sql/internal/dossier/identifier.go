package dossier

import (
	"cmp"
	"context"
	"encoding/binary"
	"hash/fnv"
	"slices"

	"github.com/lib/pq"

	"payrecon/recon"
	"payrecon/sql/pg"
)

// linkHash stands for a link. All but its lowest byte is a hash of the value, and that has one bit, its role: the
// kind, owned or mentioned. A collision only puts unrelated facts in one dossier, where recon tells them apart.
//
// A row of the index has the bits of all the roles in which a dossier holds a value, so one probe finds them all.
type linkHash int64

const (
	roleBits     linkHash = 0xff
	mentionRoles linkHash = 0b10101010
	// eventRole has no rows in the index. The events' own table has it, for all institutions.
	eventRole linkHash = 1 << (2 * recon.EventLink)
)

func hashLink(db *pg.DB, link recon.Link) linkHash {
	var room [64]byte
	text := room[:0]
	if link.Kind != recon.EventLink {
		text = binary.AppendVarint(text, int64(db.Scope))
	}
	hash := fnv.New64a()
	hash.Write(append(text, link.Value...))
	// FNV's last byte reaches few of the high bits.
	owned := linkHash(hash.Sum64()*0x9e3779b97f4a7c15).value() | 1<<(2*link.Kind)
	if link.Mention {
		return owned.mentioned()
	}
	return owned
}

func hashLinks(db *pg.DB, links []recon.Link) []linkHash {
	return pg.ArrayOf(links, func(link *recon.Link) linkHash { return hashLink(db, *link) })
}

func (h linkHash) value() linkHash     { return h &^ roleBits }
func (h linkHash) role() linkHash      { return h & roleBits }
func (h linkHash) isMention() bool     { return h&mentionRoles != 0 }
func (h linkHash) mentioned() linkHash { return h.value() | h.owned().role()<<1 }

func (h linkHash) owned() linkHash {
	if h.isMention() {
		return h.value() | h.role()>>1
	}
	return h
}

// identifier is one role of a row of the index.
type identifier struct {
	hash    linkHash
	dossier ID
}

// bothSides lists the rows that facts with these links would join: owners and, for an owner, mentions too.
func bothSides(links []linkHash) []linkHash {
	wanted := make([]linkHash, 0, 2*len(links))
	for _, hash := range links {
		if wanted = append(wanted, hash.owned()); !hash.isMention() && hash.role() != eventRole {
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

// OpenLinkedAhead is [Set.OpenLinked] for the links of facts that the same writer will file in d next.
func (d *Set) OpenLinkedAhead(ctx context.Context, w *Writer, links []recon.Link) error {
	d.probed = make(map[linkHash][]identifier, len(links))
	return d.OpenLinked(ctx, w.Tx, links)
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

// sharersAtFirst is how many rows of one value are read before asking whether its identifier is common.
const sharersAtFirst = 128

// openSharers loads the dossiers that are indexed under some hashes, and returns their rows. Of those
// that mayStop allows, it loads only enough to show that an identifier is common.
func openSharers(ctx context.Context, t *pg.Tx, d *Set, wanted []linkHash, mayStop func(linkHash) bool) ([]identifier, error) {
	found, crowded, err := d.findByValue(ctx, t, wanted)
	open := func() error {
		return d.Open(ctx, t, pg.ArrayOf(found, func(row *identifier) ID { return row.dossier }))
	}
	for limit := sharersAtFirst; err == nil && len(crowded) > 0; limit *= 4 {
		counts := map[linkHash]int{}
		var row identifier
		err = t.Each(ctx, "find_by_role", pg.Columns{pg.Numbers(crowded), limit}, pg.Columns{&row.hash, &row.dossier}, func() {
			found = append(found, row)
			counts[row.hash]++
		})
		if crowded = slices.DeleteFunc(crowded, func(hash linkHash) bool { return counts[hash] < limit }); err == nil && len(crowded) > 0 {
			err = open()
			common := commonIn(t.DB, d)
			crowded = slices.DeleteFunc(crowded, func(hash linkHash) bool {
				_, isCommon := common[hash.owned()]
				return isCommon && mayStop(hash)
			})
		}
	}
	if err == nil {
		err = open()
	}
	return slices.DeleteFunc(found, func(row identifier) bool { return !d.opened[row.dossier] }), err
}

// findByValue gives the rows of the wanted hashes, but for the crowded ones, whose values have too many to read.
func (d *Set) findByValue(ctx context.Context, t *pg.Tx, wanted []linkHash) (found []identifier, crowded []linkHash, err error) {
	slices.Sort(wanted)
	// values has the roles that are wanted of each.
	var values, events []linkHash
	for _, hash := range slices.Compact(wanted) {
		switch last := len(values) - 1; {
		case hash.role() == eventRole:
			events = append(events, hash)
		case last >= 0 && values[last].value() == hash.value():
			values[last] |= hash
		default:
			values = append(values, hash)
		}
	}
	rows, err := d.probe(ctx, t, values)
	for _, value := range values {
		sharers := rows[value.value()]
		if len(sharers) == sharersAtFirst {
			crowded = slices.AppendSeq(crowded, value.eachRole)
			continue
		}
		for _, row := range sharers {
			for hash := range (value.value() | row.hash.role()&value).eachRole {
				found = append(found, identifier{hash, row.dossier})
			}
		}
	}
	if err != nil || len(events) == 0 {
		return found, crowded, err
	}
	var hash, dossier int64
	err = t.Each(ctx, "find_events", pg.Columns{t.Scope, pg.Numbers(events)}, pg.Columns{&hash, &dossier}, func() {
		found = append(found, identifier{linkHash(hash), ID(dossier)})
	})
	return found, crowded, err
}

// probe reads the first rows of some values, in any role, unless d has them.
func (d *Set) probe(ctx context.Context, t *pg.Tx, values []linkHash) (map[linkHash][]identifier, error) {
	rows := d.probed
	if rows == nil {
		rows = map[linkHash][]identifier{}
	}
	var unknown pq.Int64Array
	for _, hash := range values {
		if _, known := d.probed[hash.value()]; !known {
			if unknown = append(unknown, int64(hash.value())); d.probed != nil {
				d.probed[hash.value()] = nil
			}
		}
	}
	if len(unknown) == 0 {
		return rows, nil
	}
	var row identifier
	return rows, t.Each(ctx, "find_by_value", pg.Columns{unknown, sharersAtFirst}, pg.Columns{(*int64)(&row.hash), (*int64)(&row.dossier)}, func() {
		rows[row.hash.value()] = append(rows[row.hash.value()], row)
	})
}

func (h linkHash) eachRole(yield func(linkHash) bool) {
	for roles := h.role(); roles != 0 && yield(h.value()|roles&-roles); {
		roles &= roles - 1
	}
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

// missingRows has the roles that the surviving dossiers lack, in order of value, so that they meet the index a page
// at a time. A dossier that owns an identifier is found by it anyway, so a mention of it needs no role.
func missingRows(stored, links []identifier, m merges) (missing []identifier) {
	// A holding has the value alone in its hash.
	type holding struct {
		identifier
		had, has linkHash
	}
	holdings := make([]holding, 0, len(stored)+len(links))
	hold := func(h holding) {
		if last := len(holdings) - 1; last >= 0 && holdings[last].identifier == h.identifier {
			holdings[last].had, holdings[last].has = holdings[last].had|h.had, holdings[last].has|h.has
		} else {
			holdings = append(holdings, h)
		}
	}
	for _, row := range stored {
		hold(holding{identifier{row.hash.value(), row.dossier}, row.hash.role(), 0})
	}
	var from, survivor ID
	for _, row := range links {
		if row.dossier != from {
			from, survivor = row.dossier, m.survivor(row.dossier)
		}
		if row.hash.role() != eventRole {
			hold(holding{identifier{row.hash.value(), survivor}, 0, row.hash.role()})
		}
	}
	slices.SortFunc(holdings, func(a, b holding) int { return cmp.Or(cmp.Compare(a.hash, b.hash), cmp.Compare(a.dossier, b.dossier)) })
	sorted := holdings
	holdings = holdings[:0]
	for _, h := range sorted {
		hold(h)
	}
	for _, h := range holdings {
		owned := (h.had | h.has) &^ mentionRoles
		if lacks := h.has &^ h.had &^ (owned << 1); lacks != 0 {
			missing = append(missing, identifier{h.hash | lacks, h.dossier})
		}
	}
	return missing
}
