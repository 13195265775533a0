package store

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"hash"
	"maps"
	"slices"

	"payrecon/recon"
	"payrecon/sql/internal/dossier"
	"payrecon/sql/pg"
)

// sectionDay is one rail's day in one section of a file.
type sectionDay struct {
	section int
	recon.RailDate
}

// entriesSoFar is what an import has stored for a sectionDay.
type entriesSoFar struct {
	sums recon.EntrySums
	hash hash.Hash
	runs int
}

func (s *entriesSoFar) add(e *recon.Entry, scratch []byte) []byte {
	s.sums.Add(e)
	scratch = append(binary.AppendVarint(scratch[:0], int64(e.Amount)), e.Kind...)
	for _, id := range e.IDs {
		scratch = append(binary.AppendUvarint(scratch, uint64(len(id))), id...)
	}
	s.hash.Write(scratch)
	return scratch
}

// Entries stores the next chunk of a section's entries, of any days and rails. They count only
// once [Import.Record] is given a page for their section, day and rail.
func (im *Import) Entries(ctx context.Context, section int, entries []recon.Entry) error {
	if im.entries == nil {
		im.entries = map[sectionDay]*entriesSoFar{}
	}
	runs := map[recon.RailDate]*dossier.EntryRun{}
	var scratch []byte
	for i := range entries {
		e := &entries[i]
		key := sectionDay{section, recon.RailDate{Date: e.Date, Rail: e.Rail}}
		if runs[key.RailDate] == nil {
			runs[key.RailDate] = &dossier.EntryRun{}
			if im.entries[key] == nil {
				im.entries[key] = &entriesSoFar{hash: sha256.New()}
			}
		}
		runs[key.RailDate].Append(e)
		scratch = im.entries[key].add(e, scratch)
	}
	return pg.CopyIn(ctx, im.w.Tx, "copy_entry_runs", slices.Collect(maps.Keys(runs)), func(key *recon.RailDate) pg.Columns {
		stored := im.entries[sectionDay{section, *key}]
		stored.runs++
		return append(pg.Columns{int64(im.w.Batch), section, pg.Date(key.Date), string(key.Rail), stored.runs - 1}, runs[*key].Columns()...)
	})
}

// Recorded is what a file changed of the networks' records.
type Recorded struct {
	// Fresh counts the claims that were not known, or that correct what was.
	Fresh int
	// Sums are those of the entries that it claimed.
	Sums recon.EntrySums
	// Waiting are the days for which its pages do not stand yet.
	Waiting recon.WaitingPages
}

// Record stores all that a file says, after its entries. It takes one claim for each section, day and rail.
func (im *Import) Record(ctx context.Context, claims []recon.RecordClaim) (Recorded, error) {
	result := Recorded{Waiting: recon.WaitingPages{}}
	if len(claims) == 0 {
		return result, nil
	}
	rows := make([]dossier.ClaimRow, len(claims))
	for i, c := range claims {
		if stored := im.entries[sectionDay{c.Section, c.RailDate}]; stored != nil && c.Page > 0 {
			c.Sums, c.Digest = stored.sums, recon.Digest(stored.hash.Sum(nil))
		}
		c.Import = im.w.Batch
		if rows[i].RecordClaim = c; c.Totals != nil {
			rows[i].HasTotals, rows[i].Line = true, *c.Totals
		}
		im.cover(c.Date, max(c.Sums.Count(), 1))
		result.Sums = result.Sums.Plus(c.Sums)
	}
	slices.SortStableFunc(rows, func(a, b dossier.ClaimRow) int { return cmp.Compare(a.Section, b.Section) })
	records, err := dossier.Records(ctx, im.w.Tx, im.dates)
	if err != nil {
		return result, err
	}
	before := records.Days()
	for _, row := range rows {
		if records.Add(row.RecordClaim) {
			result.Fresh++
			im.added += max(row.Sums.Count(), 1)
		}
	}
	waiting := records.Waiting()
	for _, row := range rows {
		if state, waits := waiting[row.RailDate]; waits {
			result.Waiting[row.RailDate] = state
		}
	}
	changed, revised := recon.ChangedRecords(before, records.Days())
	im.revises = revised
	if err := im.w.OutdateDays(ctx, recon.StatementNews, maps.Keys(changed)); err != nil {
		return result, err
	}
	return result, pg.CopyIn(ctx, im.w.Tx, "copy_claims", rows, func(row *dossier.ClaimRow) pg.Columns {
		sums, _ := json.Marshal(row.Sums) // counts and amounts cannot fail
		return append(append(pg.Columns{int64(im.w.Scope)}, row.Columns()...), string(sums))
	})
}

// Statement is [Import.Record] for a file of daily totals, and returns how many were new or corrected.
func (im *Import) Statement(ctx context.Context, lines []recon.StatementLine) (int, error) {
	result, err := im.Record(ctx, pg.ArrayOf(lines, func(line *recon.StatementLine) recon.RecordClaim { return recon.TotalsClaim(*line) }))
	return result.Fresh, err
}

// Balances stores the books' balances, one for each day and rail, and returns how many were new or corrected.
func (im *Import) Balances(ctx context.Context, balances []recon.BookBalance) (int, error) {
	if len(balances) == 0 {
		return 0, nil
	}
	for _, b := range balances {
		im.cover(b.Date, 1)
	}
	before, err := dossier.BookBalances(ctx, im.w.Tx, im.dates)
	if err != nil {
		return 0, err
	}
	after := recon.StandingBalances(slices.Concat(before, balances))
	changed, revised := recon.ChangedBalances(before, after)
	im.revises = revised
	for _, rails := range changed {
		im.added += rails
	}
	if err := im.w.OutdateDays(ctx, recon.BalanceNews, maps.Keys(changed)); err != nil {
		return 0, err
	}
	return im.added, pg.CopyIn(ctx, im.w.Tx, "copy_book_balances", balances, func(b *recon.BookBalance) pg.Columns {
		return append(pg.Columns{int64(im.w.Scope), int64(im.w.Batch)}, dossier.BalanceColumns(b)...)
	})
}

func (im *Import) cover(day recon.Date, rows int) {
	im.covers[day], im.dates, im.rows = true, im.dates.Including(day), im.rows+rows
}

// commitRecord keeps a statement or the books' balances even if they say nothing new, since they
// stand once the earlier import is retracted. The same file again is only logged.
func (im *Import) commitRecord(ctx context.Context) error {
	settle := func() error { return im.keep(ctx) }
	if im.repeat && im.added == 0 {
		settle = func() error { return im.w.Undo(ctx) }
	}
	// Anyone who can write to the inbox can change a day that stood.
	routine := im.added == 0 || im.source.Route == ByStage && !im.revises
	return pg.InTurn(settle, func() error { return im.commit(ctx, im.broughtAndCovered(im.covers), routine) })
}

// Records folds what the standing statements say of some days or, for a zero range, of all.
func (s *Store) Records(ctx context.Context, days recon.Range) (recon.Records, error) {
	return pg.View(ctx, s.db, func(t *pg.Tx) (recon.Records, error) { return dossier.Records(ctx, t, days) })
}

// RecordDays lists what stands of the networks' records, by date and then rail. A zero range is all days.
func (s *Store) RecordDays(ctx context.Context, days recon.Range) ([]recon.RecordDay, error) {
	return pg.View(ctx, s.db, func(t *pg.Tx) ([]recon.RecordDay, error) { return dossier.RecordDays(ctx, t, days) })
}

// EachEntry streams a day's entries in the file's order. The entry is reused.
func (s *Store) EachEntry(ctx context.Context, day recon.RecordDay, visit func(*recon.Entry) error) error {
	return s.db.Transact(ctx, func(t *pg.Tx) error { return dossier.EachEntry(ctx, t, day, visit) })
}

// BookBalances lists those that stand, by date and then rail. A zero range is all days.
func (s *Store) BookBalances(ctx context.Context, days recon.Range) ([]recon.BookBalance, error) {
	return pg.View(ctx, s.db, func(t *pg.Tx) ([]recon.BookBalance, error) { return dossier.BookBalances(ctx, t, days) })
}
