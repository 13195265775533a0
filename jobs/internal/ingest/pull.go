package ingest

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"payrecon/jobs/internal/job"
	"payrecon/jobs/internal/wire/ees"
	"payrecon/recon"
	"payrecon/sql/ops"
	"payrecon/sql/pg"
	"payrecon/sql/store"
)

const (
	// sightingsOfAStuckPage is how often one page may come in one pass.
	sightingsOfAStuckPage = 3
	// fruitlessRestarts is how often in a row a refused cursor may restart a pass that found nothing.
	fruitlessRestarts = 5
)

// Pull stores every event that was waiting when it began. Whether a search removes what it
// returns is not known, so it makes whole passes until one brings nothing new from before then.
func (j Jobs) Pull(ctx context.Context, run *ops.Run) (err error) {
	if j.EES.URL == "" {
		return job.Skipped("ees.url is not set")
	}
	cursor, err := j.DB.Setpoint(ctx, pg.EventCursor)
	if err != nil {
		return err
	}
	owed, err := j.DB.Setpoint(ctx, pg.PullOwed)
	if err != nil {
		return err
	}
	run.Counts["events"], run.Counts["held"], run.Counts["not_ours"] = 0, 0, 0
	config := j.EES
	config.Now = j.Now
	p := puller{Jobs: j, client: ees.New(config), began: run.StartedAt, counts: run.Counts}
	defer p.client.Close()
	defer func() {
		if err = cmp.Or(err, p.applying.Wait()); err == nil && owed != "" {
			err = j.DB.SetSetpoint(ctx, pg.PullOwed, "")
		}
		run.Counts["pages"] = p.pages
	}()
	var previous pass
	for restarts := 0; ; cursor = "" {
		current, err := p.pass(ctx, cursor, previous)
		if current.foundOld {
			restarts = 0
		}
		switch {
		case errors.Is(err, ees.ErrRefusedCursor) && restarts < fruitlessRestarts:
			j.Log.Info("EES refused the cursor: starting the pass again")
			restarts++
		case err != nil:
			return err
		case cursor == "" && current.provesDone():
			return nil
		}
		previous = current
	}
}

type puller struct {
	Jobs
	client *ees.Client
	began  time.Time
	pages  int
	// applying stores one page while the next is fetched. Only it touches counts.
	applying errgroup.Group
	counts   ops.Counts
}

// pageID stands for the events of one page.
type pageID [sha256.Size]byte

// pass is what one walk along the cursor brought.
type pass struct {
	pages int
	first pageID
	// foundOld is set if it brought a new event from before the run, and sawOld if it brought any.
	foundOld, sawOld bool
	// whole is set when it went from the start to the end.
	whole bool
	// repeats is set when it began just like the last pass, which was whole and brought nothing.
	repeats bool
}

// provesDone reports whether no event from before the run can still be waiting. If searches remove
// events and the cursor is a position, a pass steps over every other page, and the pages that it
// does read may hold only events that came by another road. So a long pass of known events proves
// nothing until the next one starts with the same page, which shows that searches remove nothing.
func (p pass) provesDone() bool {
	return !p.foundOld && (p.pages == 1 || !p.sawOld || p.repeats)
}

func (p *puller) pass(ctx context.Context, cursor string, previous pass) (pass, error) {
	var current pass
	fromStart, sightings := cursor == "", map[pageID]int{}
	for ctx.Err() == nil {
		// A search may remove what it returns, so a signal does not cut it short.
		page, err := p.client.Search(context.WithoutCancel(ctx), cursor)
		if err != nil && !errors.Is(err, ees.ErrUnreadable) {
			return current, err
		}
		unreadable := err
		if page.Damage != "" {
			err = nil // it is kept, and must not cut off the pages behind it
		}
		if cursor = ""; page.More && err == nil {
			cursor = page.Cursor
		}
		fresh, storeErr := p.keep(ctx, page, cursor, unreadable)
		if err = errors.Join(err, storeErr); err != nil {
			return current, err
		}
		current.foundOld = current.foundOld || slices.ContainsFunc(fresh, p.isOld)
		current.sawOld = current.sawOld || slices.ContainsFunc(page.Events, p.isOld)

		id := idOf(page)
		if current.pages++; current.pages == 1 {
			current.first, current.repeats = id, previous.whole && !previous.foundOld && id == previous.first
		}
		sightings[id]++
		switch {
		case !page.More:
			current.whole = fromStart
			return current, nil
		case current.repeats:
			return current, p.DB.SetSetpoint(ctx, pg.EventCursor, "")
		case sightings[id] == sightingsOfAStuckPage:
			stuck := fmt.Errorf("EES sent the same page %d times, so its cursor is stuck: the next run starts afresh", sightings[id])
			return current, errors.Join(stuck, p.DB.SetSetpoint(ctx, pg.EventCursor, ""))
		}
	}
	return current, context.Cause(ctx)
}

func (p *puller) isOld(e recon.Event) bool {
	at, believed := p.Rules().OccurredAt(&e)
	return !believed || !at.After(p.began)
}

func idOf(page ees.Page) pageID {
	hash := sha256.New()
	for i := range page.Events {
		hash.Write(page.Events[i].Digest[:])
	}
	return pageID(hash.Sum(nil))
}

// keep commits a page with the cursor that follows it, and returns the events that were new. They
// are applied behind the next search. After a crash, the next stage applies them.
func (p *puller) keep(ctx context.Context, page ees.Page, cursor string, unreadable error) (fresh []recon.Event, err error) {
	delivery := &store.Delivery{Name: "EES subscription " + p.EES.SubscriptionID, ReceivedAt: p.Now(), Raw: page.Raw}
	if unreadable != nil {
		delivery.Problem = unreadable.Error()
	}
	known := false
	err = p.Persist(ctx, func(ctx context.Context) (err error) {
		if fresh, err = p.Store.UnknownEvents(ctx, page.Events); err != nil {
			return err
		}
		if known = len(fresh) == 0 && unreadable == nil; len(fresh) == 0 && (page.Damage != "" || page.Foreign) {
			if known, err = p.Store.HasKept(ctx, delivery.Problem); err != nil {
				return err
			}
		}
		if known {
			return p.DB.SetSetpoint(ctx, pg.EventCursor, cursor)
		}
		return p.Store.KeepPage(ctx, delivery, cursor)
	})
	if p.pages++; err != nil || known {
		return nil, err
	}
	if err := p.applying.Wait(); err != nil {
		return nil, err
	}
	p.applying.Go(p.Guard(func() error { return p.applyKept(ctx, delivery, page.Events) }))
	return fresh, nil
}

// applyKept goes on after a signal, but then leaves the page to the next stage if another writer has the lock.
func (p *puller) applyKept(ctx context.Context, delivery *store.Delivery, events []recon.Event) error {
	apply := func(ctx context.Context) error {
		result, applied, err := p.apply(ctx, delivery, func(yield func(recon.Event, error) bool) {
			for _, e := range events {
				if !yield(e, nil) {
					return
				}
			}
		})
		if applied {
			p.counts["events"] += result.New
			p.counts["held"] += result.Held
			p.counts["not_ours"] += result.NotOurs
		}
		return err
	}
	if err := p.Insist(ctx, apply); err == nil || ctx.Err() == nil {
		return err
	}
	delivery.IfFree = true
	if err := apply(context.WithoutCancel(ctx)); !errors.Is(err, pg.ErrBusy) {
		return err
	}
	return context.Cause(ctx)
}
