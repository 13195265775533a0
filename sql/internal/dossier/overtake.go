package dossier

import (
	"context"
	"database/sql"
	"encoding/binary"
	"iter"
	"maps"
	"slices"

	"payrecon/recon"
	"payrecon/sql/pg"
)

// An import is one transaction, and payments cannot wait for it. So it takes the write lock a chunk at a
// time, and between chunks a write of transfers and observations may overtake it. That write sees none of
// the import. It gives way if the import has changed one of its rows or claims a transfer that it admits or attempts, or if it
// would move stored facts. Last, the import files the overtaking transfers again, which joins the two.

// yielding is an import that does not hold the write lock.
type yielding struct {
	// news waits for the end, since a day's row would keep others out.
	news recon.News
}

// BeginImport starts a writer that must [Writer.File] only within [Writer.Turn], or after [Writer.Settle].
// No transfer that has one of the claimed traits is admitted or sent meanwhile.
func BeginImport(ctx context.Context, db *pg.DB, rawEvents bool, claims iter.Seq[recon.Trait]) (*Writer, error) {
	if pg.Rehearsing(ctx) {
		// An earlier step may hold the lock until the rehearsal ends.
		return BeginWrite(ctx, db, rawEvents)
	}
	return begin(ctx, db, func(w *Writer) error {
		w.yielding = &yielding{news: recon.News{}}
		locks := []int64{importLock(db)}
		if rawEvents {
			locks = []int64{eventsImportLock(), rawEventsLock(), importLock(db)}
		}
		for _, lock := range locks {
			if err := w.Hold(ctx, lock); err != nil {
				return err
			}
		}
		return db.Apart().Locked(ctx, writeLock(db), func(t *pg.Tx) error { return claim(ctx, t, claims) })
	})
}

// Turn does work under the write lock. Another transaction holds that, so that it can end.
func (w *Writer) Turn(ctx context.Context, work func() error) error {
	if w.yielding == nil {
		return work()
	}
	return w.Apart().Locked(ctx, writeLock(w.DB), func(*pg.Tx) error { return work() })
}

// Undo drops all that an import has written since its savepoint. It comes before [Writer.Settle].
func (w *Writer) Undo(ctx context.Context) error {
	if w.yielding != nil {
		clear(w.yielding.news)
	}
	return w.Exec(ctx, "undo_import")
}

// Settle takes the write lock for good, and takes in the writes that have overtaken the import.
func (w *Writer) Settle(ctx context.Context) error {
	if w.yielding == nil {
		return nil
	}
	news := w.yielding.news
	w.yielding = nil
	// If it waited itself for a write that waits for one of its rows, the server would end the import as a deadlock.
	if err := w.Apart().Locked(ctx, overtakingLock(w.DB), func(*pg.Tx) error { return w.Hold(ctx, writeLock(w.DB)) }); err != nil {
		return err
	}
	transfers, err := pg.List[recon.FactID](ctx, w.DB, "take_overtakings", w.Scope)
	for chunk := range slices.Chunk(transfers, pg.ChunkSize) {
		d := NewSet()
		if err == nil {
			err = d.OpenTransfers(ctx, w.Tx, chunk)
		}
		if err == nil {
			_, err = w.File(ctx, d, Addition{relink: true})
		}
	}
	if err != nil {
		return err
	}
	return pg.InTurn(func() error { return w.outdate(ctx, news) }, func() error { return w.Exec(ctx, "forget_claims", w.Scope) })
}

// Overtake is [Write] for work that only admits requests or observes transfers. It goes ahead of an import,
// or else gives [pg.ErrImporting].
func Overtake(ctx context.Context, db *pg.DB, work func(*Writer) error) error {
	return overtake(ctx, db, func(*Writer) error { return nil }, work)
}

// OvertakeIfFree gives [pg.ErrBusy] rather than wait out any other long writer.
func OvertakeIfFree(ctx context.Context, db *pg.DB, work func(*Writer) error) error {
	return overtake(ctx, db, func(w *Writer) error { return w.WaitBriefly(ctx) }, work)
}

func overtake(ctx context.Context, db *pg.DB, prepare, work func(*Writer) error) error {
	w, err := begin(ctx, db, func(w *Writer) error {
		var alone bool
		err := pg.InTurn(func() error { return prepare(w) }, func() error {
			return w.Get(ctx, &alone, "lock_to_overtake", overtakingLock(db), writeLock(db), importLock(db))
		})
		if err != nil || alone {
			return w.busy(err)
		}
		// The import keeps its rows until it ends, and cannot end before this does.
		w.overtakes = true
		return w.WaitBriefly(ctx)
	})
	if err != nil {
		return err
	}
	return w.busy(w.Finish(func() error { return work(w) }))
}

// Overtakes reports that w cannot see an import that is under way.
func (w *Writer) Overtakes() bool { return w.overtakes }

// noteOvertaking leaves word for the import, unless this write has to wait for it.
func (f *filing) noteOvertaking(ctx context.Context, m merges) error {
	if !f.overtakes || len(f.touched) == 0 {
		return nil
	}
	var buckets []int64
	var hashes [][]byte
	transfers := slices.Collect(maps.Keys(f.replaced))
	for i := range f.fresh.Transfers {
		transfers = append(transfers, f.fresh.Transfers[i].ID)
	}
	attempted := map[recon.FactID]bool{}
	for _, o := range f.observations {
		attempted[o.transfer] = attempted[o.transfer] || o.Kind == recon.Attempted
	}
	for i := range f.Transfers {
		if id := f.Transfers[i].ID; id != 0 && !attempted[id] {
			continue
		}
		for _, trait := range f.Transfers[i].Traits() {
			buckets, hashes = append(buckets, bucketOf(trait)), append(hashes, trait[:claimBytes])
		}
	}
	var claimed bool
	if err := f.Get(ctx, &claimed, "is_claimed", f.Scope, pg.Numbers(buckets), pg.Blobs(hashes)); err != nil {
		return err
	}
	if claimed || f.commonChanged || slices.ContainsFunc(slices.Collect(maps.Keys(m)), func(id ID) bool { return f.into.opened[id] }) {
		return pg.ErrImporting
	}
	return f.Exec(ctx, "add_overtaking", f.Scope, pg.Numbers(transfers))
}

// A claim is a bucket and a few bytes of a trait. One that matches by chance only makes a payment wait.
const (
	claimBuckets = 4096
	claimBytes   = 4
	// claimsAtOnce bounds the memory that they take.
	claimsAtOnce = 4_000_000
)

func bucketOf(trait recon.Trait) int64 {
	return int64(binary.BigEndian.Uint16(trait[claimBytes:]) % claimBuckets)
}

// claim also drops the claims of an import that did not end.
func claim(ctx context.Context, t *pg.Tx, traits iter.Seq[recon.Trait]) error {
	if err := t.Exec(ctx, "forget_claims", t.Scope); err != nil || traits == nil {
		return err
	}
	hashes, held := map[int64][]byte{}, 0
	flush := func() error {
		defer clear(hashes)
		return pg.CopyIn(ctx, t, "copy_claims_of_import", slices.Collect(maps.Keys(hashes)), func(bucket *int64) pg.Columns {
			return pg.Columns{int64(t.Scope), *bucket, hashes[*bucket]}
		})
	}
	for trait := range traits {
		bucket := bucketOf(trait)
		hashes[bucket] = append(hashes[bucket], trait[:claimBytes]...)
		if held++; held%claimsAtOnce == 0 {
			if err := flush(); err != nil {
				return err
			}
		}
	}
	return flush()
}

// Importing reports whether an import of ours is under way, or one of events, which holds up every institution's.
func Importing(ctx context.Context, db *pg.DB) (bool, error) {
	var free bool
	err := db.Get(ctx, &free, "try_to_share", eventsImportLock(), importLock(db))
	return !free, err
}

// BeginSnapshot starts a view that lacks no write numbered below one that it has. So it waits for an
// import that has been overtaken. A rehearsal keeps no number, and does not wait.
func BeginSnapshot(ctx context.Context, db *pg.DB) (*pg.Tx, error) {
	for {
		t, err := db.Begin(ctx, sql.LevelRepeatableRead)
		if err != nil {
			return nil, err
		}
		var overtaken bool
		if err = t.Get(ctx, &overtaken, "has_overtakings", t.Scope); err == nil && (!overtaken || pg.Rehearsing(ctx)) {
			return t, nil
		}
		if t.Rollback(); err != nil {
			return nil, err
		}
		// An import that failed has left them.
		if err := Write(ctx, db, func(w *Writer) error { return w.Exec(ctx, "take_overtakings", w.Scope) }); err != nil {
			return nil, err
		}
	}
}
