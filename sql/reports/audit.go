package reports

import (
	"context"

	"payrecon/recon"
	"payrecon/sql/pg"
)

// AuditFilter picks entries of the audit log. A field that is zero picks all.
type AuditFilter struct {
	Days recon.Range
	// Actor is any part of who acted, and Text of the subject or the reason. Neither minds case.
	Actor, Text string
	Action      string
	// Without are the actions to leave out.
	Without []string
	// Before is for paging: it picks the entries that were logged before that one.
	Before int64
	Limit  int
}

// AuditEntry is an entry with its place in the log.
type AuditEntry struct {
	ID int64
	recon.ManualAction
}

// AuditLog calls visit with each entry, the last logged first.
func (s *Store) AuditLog(ctx context.Context, f AuditFilter, visit func(AuditEntry)) error {
	var e AuditEntry
	from, until := s.db.Bounds(f.Days)
	args := pg.Columns{s.db.Scope, from, until, pg.Storable(f.Actor), pg.Storable(f.Action), pg.Texts(f.Without), pg.Storable(f.Text), f.Before, f.Limit}
	return s.db.Each(ctx, "audit_page", args, append(pg.Columns{&e.ID}, pg.AuditColumns(&e.ManualAction)...), func() {
		e.At = e.At.In(s.db.Rules.Zone)
		visit(e)
	})
}

// AuditActions lists the actions that the log has.
func (s *Store) AuditActions(ctx context.Context) ([]string, error) {
	return pg.List[string](ctx, s.db, "audit_actions", s.db.Scope)
}
