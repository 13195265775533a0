package store

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"iter"
	"time"

	"payrecon/recon"
	"payrecon/sql/internal/dossier"
	"payrecon/sql/pg"
)

// BatchKind says what an import holds.
type BatchKind string

// The kinds of import.
const (
	TransfersFile BatchKind = "transfers"
	HistoryFile   BatchKind = "history"
	EventsFile    BatchKind = "events"
	EventsPage    BatchKind = "page"
	LedgerFile    BatchKind = "ledger"
	StatementFile BatchKind = "statement"
	BalancesFile  BatchKind = "balances"
)

// isRecord is true of the kinds that a later file replaces, a rail's day at a time.
func (k BatchKind) isRecord() bool { return k == StatementFile || k == BalancesFile }

// LedgerSide says whose accounts a ledger shows.
type LedgerSide string

// The sides. A clearing account mirrors the customers', so the two together would post everything twice.
const (
	CustomerSide   LedgerSide = "customer"
	SettlementSide LedgerSide = "settlement"
)

// ImportRefusal is an error that says, in words for a person, why a batch cannot be stored.
type ImportRefusal interface {
	error
	refusesImport()
}

func (MixedSidesError) refusesImport() {}
func (DoubledDayError) refusesImport() {}

// MixedSidesError refuses a ledger of one side while an import of the other stands.
type MixedSidesError struct {
	side  LedgerSide
	other recon.ImportNumber
}

func (e MixedSidesError) Error() string {
	return fmt.Sprintf("ledger.side is %q, but import %d is of the other side, and the two are never mixed: correct the setting, or retract that import", e.side, e.other)
}

func refuseOtherSide(ctx context.Context, t *pg.Tx, side LedgerSide) error {
	var other recon.ImportNumber
	if err := t.Get(ctx, &other, "import_of_other_side", t.Scope, side); err != nil || other == 0 {
		return err
	}
	return MixedSidesError{side, other}
}

// Source is where a batch came from.
type Source struct {
	Kind   BatchKind
	Name   string
	SHA256 string
	Route  Route
	// By is the person who brought it, if one did.
	By recon.Actor
	// Side is set for a ledger.
	Side LedgerSide
	// Packed is the content as it was received, which is kept. See [pg.Pack].
	Packed io.Reader
	// Claims are the traits of what a file shows as sent.
	Claims iter.Seq[recon.Trait]
	// ifFree is that of a [Delivery].
	ifFree bool
}

// Import stores one batch, whole or not at all. Until it ends, only payments are written beside it.
type Import struct {
	w      *dossier.Writer
	source Source
	now    time.Time
	// repeat is set when the same bytes were loaded before.
	repeat bool

	rows, added, notOurs int
	admitted             recon.Total
	dates                recon.Range
	problem, otherOwner  string
	// unsent are the transfers that a history file named before they had left.
	unsent []recon.FactID
	// stopped counts those of them that it has barred.
	stopped int
	// loaded and skipped are the business ids, new to us, that a history file showed as sent.
	loaded, skipped []recon.BusinessID
	// addedOn counts a ledger's new postings by day.
	addedOn map[recon.Date]int
	// entries and covers are a statement's. revises is set when it changes a day that stood.
	entries map[sectionDay]*entriesSoFar
	covers  recon.Days
	revises bool
}

// BeginImport starts a batch. The caller must end it with Commit, Refuse or Close.
func (s *Store) BeginImport(ctx context.Context, source Source, now time.Time) (*Import, error) {
	w, err := s.beginImport(ctx, source, now)
	if err != nil {
		return nil, err
	}
	im := &Import{w: w, source: source, now: now, addedOn: map[recon.Date]int{}, covers: recon.Days{}}
	ids, err := w.ReserveIDs(ctx, 1)
	if err == nil {
		w.Batch = ids[0]
		err = w.Get(ctx, &im.repeat, "has_batch", s.db.Scope, source.Kind, source.SHA256)
	}
	if err == nil && source.Kind == LedgerFile {
		err = refuseOtherSide(ctx, w.Tx, source.Side)
	}
	if err == nil && (source.Kind == HistoryFile || source.Kind.isRecord() || source.Kind == LedgerFile && im.repeat) {
		// These may undo their rows, and still commit the rest.
		err = w.Exec(ctx, "save_import")
	}
	if err != nil {
		w.Rollback()
		return nil, err
	}
	return im, nil
}

func (s *Store) beginImport(ctx context.Context, source Source, now time.Time) (*dossier.Writer, error) {
	switch {
	case source.ifFree:
		return dossier.BeginWriteIfFree(ctx, s.db, true)
	case source.Kind == EventsPage:
		// Two hosts whose settings differ must not read everything again for each page in turn.
		return dossier.BeginWrite(ctx, s.db, true)
	}
	behind, err := pg.View(ctx, s.db, func(t *pg.Tx) (lag, error) { return measureLag(ctx, t) })
	if err != nil {
		return nil, err
	}
	rawEvents := source.Kind == EventsFile
	// Staged rows come in first, so that the history can stop them from being paid.
	admit := func(w *dossier.Writer) (err error) {
		if source.Kind == HistoryFile {
			_, err = admitAllStaged(ctx, w, now)
		}
		return err
	}
	if behind.changesSettings() {
		// They may be wrong, and a refused import must leave none of them. So it is one write, which nothing overtakes.
		w, err := s.beginCaughtUp(ctx, rawEvents)
		if err == nil {
			if err = admit(w); err != nil {
				w.Rollback()
			}
		}
		return w, err
	}
	if err := s.writeCaughtUp(ctx, admit); err != nil {
		return nil, err
	}
	return dossier.BeginImport(ctx, s.db, rawEvents, source.Claims)
}

// Close drops whatever was not committed.
func (im *Import) Close() { im.w.Rollback() }

// inTurn stores a chunk under the write lock.
func inTurn[Row, Result any](ctx context.Context, im *Import, store func(context.Context, []Row) (Result, error), chunk []Row) (result Result, err error) {
	err = im.w.Turn(ctx, func() error {
		result, err = store(ctx, chunk)
		return err
	})
	return result, err
}

// Unreadable records why the batch could not be read in full. Commit then keeps its bytes.
func (im *Import) Unreadable(problem string) {
	im.problem, im.dates = pg.Storable(problem), im.dates.Including(im.w.Rules.DateOf(im.now))
}

// Commit stores the batch. One that brings nothing new leaves only its entry in the audit log, and
// a page of events not even that.
func (im *Import) Commit(ctx context.Context) error {
	if im.source.Kind.isRecord() {
		return im.commitRecord(ctx)
	}
	if im.added > 0 || im.problem != "" && !im.repeat {
		if err := im.keep(ctx); err != nil {
			return err
		}
	}
	if im.source.Kind == EventsPage {
		return im.w.Commit()
	}
	if err := im.barUnsent(ctx); err != nil {
		return err
	}
	return im.commit(ctx, im.brought(), im.added+im.stopped+len(im.skipped) == 0)
}

func (im *Import) keep(ctx context.Context) error {
	w, source := im.w, im.source
	err := w.Exec(ctx, "add_batch", w.Batch, w.Scope, source.Kind, source.Name, source.SHA256, im.now,
		im.rows, im.added, im.notOurs, pg.Date(im.dates.From), pg.Date(im.dates.To), im.problem, im.otherOwner, source.Side)
	if err != nil {
		return err
	}
	if im.problem != "" {
		// These are the reports that would name it as an input problem.
		if err := w.OutdateSince(ctx, recon.UnreadableNews, im.dates.From-1, im.now); err != nil {
			return err
		}
	}
	return w.KeepPacked(ctx, w.Batch, source.Packed)
}

// Route says how a batch came.
type Route int

// The routes.
const (
	ByCommand Route = iota
	ByUpload
	// ByStage is for a file in the inbox.
	ByStage
)

// commit logs what the import brought, in its own transaction. A routine one is in the audit log,
// but is not among a report's manual actions.
func (im *Import) commit(ctx context.Context, brought string, routine bool) error {
	w, source := im.w, im.source
	if err := w.Settle(ctx); err != nil {
		return err
	}
	verb := "import "
	if source.Route == ByUpload {
		verb = "upload "
	}
	entry := recon.ManualAction{
		At: im.now, Actor: w.Actor(source.By), Action: verb + string(source.Kind), Subject: pg.Storable(source.Name),
		Reason: fmt.Sprintf("%s; SHA-256 %s", brought, source.SHA256),
	}
	if routine {
		entry.Action, entry.Reason = recon.RoutineImport, fmt.Sprintf("%s: %s", source.Kind, entry.Reason)
		return pg.InTurn(func() error { return w.LogAccess(ctx, entry) }, w.Commit)
	}
	return pg.InTurn(func() error { return w.Audit(ctx, entry) }, w.Commit)
}

// CommitRequests is [Import.Commit] for a file of transfers or of history, whose total goes on the record.
func (im *Import) CommitRequests(ctx context.Context, admitted recon.Total) error {
	im.admitted = admitted
	return im.Commit(ctx)
}

func (im *Import) brought() string {
	rows := recon.Plural(im.rows, "row")
	switch im.source.Kind {
	case TransfersFile:
		return fmt.Sprintf("%s, %s", rows, admitted(im.admitted, "queued"))
	case HistoryFile:
		return fmt.Sprintf("%s, %s, %s", rows, admitted(im.admitted, "recorded as sent"), im.barred())
	case EventsFile:
		return fmt.Sprintf("%s, %d new", recon.Plural(im.rows, "event"), im.added)
	default:
		return fmt.Sprintf("%s, %d new", rows, im.added)
	}
}

func (im *Import) broughtAndCovered(covers recon.Days) string {
	return fmt.Sprintf("%s, covering %s", im.brought(), cmp.Or(covers.String(), "no day"))
}

func (im *Import) barred() string {
	return fmt.Sprintf("%s stopped and %s barred", recon.Plural(im.stopped, "transfer"), recon.Plural(len(im.skipped), "id"))
}

func admitted(total recon.Total, how string) string {
	return fmt.Sprintf("%s %s, totalling %s", recon.Plural(total.Count, "payment"), how, total.Amount.Dollars())
}

// logStaged logs the staged rows that were decided on, if there were any.
func logStaged(ctx context.Context, w *dossier.Writer, rows int, queued recon.Total, now time.Time) error {
	if rows == 0 {
		return nil
	}
	return w.LogAccess(ctx, recon.ManualAction{
		At: now, Actor: w.Actor(""), Action: recon.RoutineImport, Subject: "transfer_staging",
		Reason: fmt.Sprintf("%s, %s", recon.Plural(rows, "row"), admitted(queued, "queued")),
	})
}
