package reports

import (
	"context"
	"fmt"
	"runtime/debug"
	"slices"

	"payrecon/recon"
	"payrecon/sql/internal/dossier"
	"payrecon/sql/pg"
)

func verdictsOn(judge recon.Judge, items []*recon.Item) []recon.Verdict {
	return pg.ArrayOf(items, func(it **recon.Item) recon.Verdict { return judge.Verdict(*it) })
}

// judgedAtOnce is smaller than a write's chunk, since each item also makes lines to hold.
const judgedAtOnce = pg.ChunkSize / 4

// visitor takes one chunk of verdicts, and the share of all that it brings the work to. The next chunk
// is being loaded meanwhile, so it must leave all use of the database to its follow-up.
type visitor func(chunk *dossier.Set, verdicts []recon.Verdict, done float64) followUp

// followUp has the transaction to itself, and ends before the next visit.
type followUp = func() error

func nothingMore() error { return nil }

// judgeEach judges some dossiers, a chunk at a time, and last the summaries. It only reads, so it needs no lock.
// One core waits on the database while the other works: a chunk is judged as the next is loaded, and
// followed up as that one is grouped.
func judgeEach(ctx context.Context, t *pg.Tx, judge recon.Judge, summaries *dossier.Summaries, ids []dossier.ID, visit visitor) error {
	slices.Sort(ids)
	ids = slices.Compact(ids)
	if err := t.PlanByIndex(ctx); err != nil {
		return err
	}
	d, done := dossier.NewSet(), 0
	var items []*recon.Item
	var follow followUp
	judgeLoaded := func() {
		if follow = nothingMore; len(items)+len(d.Sought()) > 0 {
			follow = visit(d, verdictsOn(judge, items), float64(done)/float64(max(len(ids), 1)))
		}
	}
	for chunk := range slices.Chunk(ids, judgedAtOnce) {
		var next *dossier.Set
		err := pg.InTurn(
			func() error {
				return alongside(judgeLoaded, func() (err error) { next, err = dossier.Load(ctx, t, chunk); return err })
			},
			func() error { return alongside(func() { items = next.Items(t.Rules) }, follow) },
			func() error { return summaries.OpenFor(ctx, items) },
		)
		if err != nil {
			return err
		}
		d, done = next, done+len(chunk)
	}
	finish := func() error { judgeLoaded(); return follow() }
	return pg.InTurn(
		finish,
		func() error { d, items = dossier.NewSet(), summaries.Items(); return summaries.OpenFor(ctx, items) },
		finish,
		func() error { return t.PlanFreely(ctx) },
	)
}

// alongside computes on another goroutine while work runs on this one. A panic there is raised
// again here, where the stage's guard can meet it.
func alongside(compute func(), work func() error) error {
	ended := make(chan string, 1)
	go func() {
		defer close(ended)
		defer func() {
			if cause := recover(); cause != nil {
				ended <- fmt.Sprintf("%v\n%s", cause, debug.Stack())
			}
		}()
		compute()
	}()
	err := work()
	if cause, panicked := <-ended; panicked {
		panic(cause)
	}
	return err
}

// copyRows writes rows that were made beforehand.
func copyRows(ctx context.Context, t *pg.Tx, name pg.QueryName, rows []pg.Columns) error {
	return pg.CopyIn(ctx, t, name, rows, func(row *pg.Columns) pg.Columns { return *row })
}
