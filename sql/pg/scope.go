package pg

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
)

// ScopeID numbers one institution in one environment.
type ScopeID int64

// ErrOtherSpelling refuses a new environment whose name is a stored one's but for its case.
var ErrOtherSpelling = errors.New("a name that differs only by case would start a new history, and pay again")

// register finds this institution's scope, or adds it.
func (t *Tx) register(ctx context.Context, scope *ScopeID) error {
	who := t.Rules.Institution
	find := func() error { return t.Get(ctx, scope, "find_scope", who.RoutingNumber, who.Environment) }
	if err := find(); !errors.Is(err, sql.ErrNoRows) {
		return err
	}
	if err := t.Hold(ctx, LockKey("scopes")); err != nil {
		return err
	}
	switch stored, err := List[string](ctx, t.DB, "other_spellings", who.RoutingNumber, who.Environment); {
	case err != nil:
		return err
	case len(stored) > 0:
		return fmt.Errorf("institution.environment is %q, but the database knows %s as %q: %w: use the stored spelling",
			who.Environment, who.RoutingNumber, stored[0], ErrOtherSpelling)
	}
	return InTurn(
		func() error { return t.Exec(ctx, "add_scope", who.RoutingNumber, who.Environment) },
		func() error { return t.Exec(ctx, "keep_scopes_apart") },
		find,
	)
}
