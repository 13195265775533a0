package store

import (
	"context"

	"payrecon/recon"
)

// audit logs what people did, in the transaction that does it.
func (t *tx) audit(ctx context.Context, actions ...recon.ManualAction) error {
	return copyIn(ctx, t, "copy_audit", actions, func(a *recon.ManualAction) columns {
		return append(columns{int64(t.scope)}, auditColumns(a)...)
	})
}

// Log adds to the audit log something that a person did, and that leaves no other record.
func (s *Store) Log(ctx context.Context, action recon.ManualAction) error {
	return s.transact(ctx, func(t *tx) error { return t.audit(ctx, action) })
}

func auditColumns(a *recon.ManualAction) columns {
	return columns{&a.At, (*string)(&a.Actor), &a.Action, &a.Subject, &a.Reason}
}

// Audit calls visit with each entry of the audit log in the given days, or in all if they are zero.
func (s *Store) Audit(ctx context.Context, days recon.Range, visit func(recon.ManualAction)) error {
	return s.transact(ctx, func(t *tx) error {
		var a recon.ManualAction
		from, until := s.bounds(days)
		return t.each(ctx, "audit_log", columns{s.scope, from, until}, auditColumns(&a), func() {
			a.At = a.At.In(s.rules.Zone)
			visit(a)
		})
	})
}

// bounds gives the moments at which days begin and end. Both are NULL for the zero range.
func (s *Store) bounds(days recon.Range) (from, until optionalTime) {
	if days == (recon.Range{}) {
		return from, until
	}
	return optionalTime(days.From.Start(s.rules.Zone)), optionalTime((days.To + 1).Start(s.rules.Zone))
}

// LogAccess adds a download or the like to the audit log. It changed nothing, so no report lists it
// among the manual actions.
func (s *Store) LogAccess(ctx context.Context, action recon.ManualAction) error {
	return s.transact(ctx, func(t *tx) error { return t.logAccess(ctx, action) })
}

func (t *tx) logAccess(ctx context.Context, a recon.ManualAction) error {
	return t.exec(ctx, "add_access", t.scope, a.At, a.Actor, a.Action, storable(a.Subject), storable(a.Reason))
}
