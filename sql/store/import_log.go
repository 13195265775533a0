package store

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"payrecon/recon"
	"payrecon/sql/internal/dossier"
	"payrecon/sql/pg"
)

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
