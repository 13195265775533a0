package pg

import (
	"context"

	"payrecon/recon"
)

// Audit logs what people did, in the transaction that does it.
func (t *Tx) Audit(ctx context.Context, actions ...recon.ManualAction) error {
	return CopyIn(ctx, t, "copy_audit", actions, func(a *recon.ManualAction) Columns {
		return append(Columns{int64(t.Scope)}, AuditColumns(a)...)
	})
}

// Log adds to the audit log something that a person did, and that leaves no other record.
func (db *DB) Log(ctx context.Context, action recon.ManualAction) error {
	return db.Transact(ctx, func(t *Tx) error { return t.Audit(ctx, action) })
}

// AuditColumns are for reading and for writing alike.
func AuditColumns(a *recon.ManualAction) Columns {
	return Columns{&a.At, (*string)(&a.Actor), &a.Action, &a.Subject, &a.Reason}
}

// Audit calls visit with each entry of the audit log in the given days, or in all if they are zero.
func (db *DB) Audit(ctx context.Context, days recon.Range, visit func(recon.ManualAction)) error {
	var a recon.ManualAction
	from, until := db.Bounds(days)
	return db.Each(ctx, "audit_log", Columns{db.Scope, from, until}, AuditColumns(&a), func() {
		a.At = a.At.In(db.Rules.Zone)
		visit(a)
	})
}

// Bounds gives the moments at which days begin and end. Both are NULL for the zero range.
func (db *DB) Bounds(days recon.Range) (from, until OptionalTime) {
	if days == (recon.Range{}) {
		return from, until
	}
	return OptionalTime(days.From.Start(db.Rules.Zone)), OptionalTime((days.To + 1).Start(db.Rules.Zone))
}

// LogAccess adds a download or the like to the audit log. It changed nothing, so no report lists it
// among the manual actions.
func (db *DB) LogAccess(ctx context.Context, a recon.ManualAction) error {
	return db.Exec(ctx, "add_access", db.Scope, a.At, a.Actor, a.Action, Storable(a.Subject), Storable(a.Reason))
}
