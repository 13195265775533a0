package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"payrecon/recon"
)

// scopeID numbers one institution in one environment.
type scopeID int64

// ErrOtherSpelling refuses a new environment whose name is a stored one's but for its case.
var ErrOtherSpelling = errors.New("a name that differs only by case would start a new history, and pay again")

// register finds this institution's scope, or adds it.
func (t *tx) register(ctx context.Context) error {
	who := t.rules.Institution
	find := func() error { return t.get(ctx, &t.scope, "find_scope", who.RoutingNumber, who.Environment) }
	if err := find(); !errors.Is(err, sql.ErrNoRows) {
		return err
	}
	if err := t.exec(ctx, "lock_transaction", lockKey("scopes")); err != nil {
		return err
	}
	switch stored, err := list[string](ctx, t, "other_spellings", who.RoutingNumber, who.Environment); {
	case err != nil:
		return err
	case len(stored) > 0:
		return fmt.Errorf("institution.environment is %q, but the database knows %s as %q: %w: use the stored spelling",
			who.Environment, who.RoutingNumber, stored[0], ErrOtherSpelling)
	}
	return inTurn(
		func() error { return t.exec(ctx, "add_scope", who.RoutingNumber, who.Environment) },
		func() error { return t.exec(ctx, "keep_scopes_apart") },
		find,
	)
}

// overlap is a scope that reads our events, or has our name but for its case. Ours is one too.
type overlap struct {
	recon.Institution
	id      scopeID
	retired bool
}

func nameOf(who recon.Institution) string {
	return who.Environment + " of " + string(who.RoutingNumber)
}

func (t *tx) overlaps(ctx context.Context) (found []overlap, err error) {
	var o overlap
	who, reading := t.rules.Institution, t.rules.Reading
	err = t.each(ctx, "overlapping_scopes", columns{t.scope, who.RoutingNumber, who.Environment, reading.InstID, reading.ProdEnv},
		columns{&o.id, &o.RoutingNumber, &o.Environment, &o.retired}, func() { found = append(found, o) })
	return found, err
}

// environmentProblems names, each with its way out, the environments in use that overlap with ours.
func (t *tx) environmentProblems(ctx context.Context) (problems []string, err error) {
	overlaps, err := t.overlaps(ctx)
	ours, reading := t.rules.Institution, t.rules.Reading
	for _, o := range overlaps {
		both := fmt.Sprintf("The environments %s and %s", nameOf(ours), nameOf(o.Institution))
		retire := fmt.Sprintf("If %s is not in use, run `payrecon database retire %s %[1]s --reason TEXT`.", o.Environment, o.RoutingNumber)
		switch {
		case o.id == t.scope || o.retired:
		case o.RoutingNumber == ours.RoutingNumber && strings.EqualFold(o.Environment, ours.Environment):
			problems = append(problems, both+" differ only by case, and neither knows what the other has paid. "+retire)
		default:
			problems = append(problems, fmt.Sprintf("%s read the same events (ees.inst_id %s, ees.prod_env %s), and neither knows what the other has paid. %s "+
				"If both are, give one its own ees.prod_env, and run `payrecon events retry` with its settings.", both, reading.InstID, reading.ProdEnv, retire))
		}
	}
	return problems, err
}

// EnvironmentRefusal says why sending could repeat another environment's payments, and what to do.
// It is empty if it could not. It looks at the queue, so staged rows are admitted first.
func (s *Store) EnvironmentRefusal(ctx context.Context) (string, error) {
	return view(ctx, s, func(t *tx) (string, error) {
		overlaps, err := t.overlaps(ctx)
		if err != nil {
			return "", err
		}
		if slices.ContainsFunc(overlaps, func(o overlap) bool { return o.id == s.scope && o.retired }) {
			who := s.rules.Institution
			return fmt.Sprintf("The environment %s is retired. Correct institution.environment, or run `payrecon database reinstate %s %s --reason TEXT`.",
				nameOf(who), who.RoutingNumber, who.Environment), nil
		}
		if problems, err := t.environmentProblems(ctx); err != nil || len(problems) > 0 {
			return strings.Join(problems, " "), err
		}
		return t.repeatsOfRetired(ctx, overlaps)
	})
}

// repeatsOfRetired names the queued payments that a retired environment has sent. It did so under
// other request ids, so no lookup would find them.
func (t *tx) repeatsOfRetired(ctx context.Context, overlaps []overlap) (string, error) {
	const mostNamed = 20
	for _, o := range overlaps {
		if !o.retired {
			continue
		}
		switch ids, err := list[string](ctx, t, "queued_and_sent_by", t.scope, o.id); {
		case err != nil:
			return "", err
		case len(ids) > 0:
			return fmt.Sprintf("The retired environment %s has sent %s whose business id is queued here too, beginning with %q. Cancel each with `payrecon transfers cancel`.",
				nameOf(o.Institution), recon.Plural(len(ids), "payment"), ids[:min(len(ids), mostNamed)]), nil
		}
	}
	return "", nil
}

// Retire takes an environment that overlaps with ours out of use. Its history stays.
func (s *Store) Retire(ctx context.Context, who recon.Institution, by recon.Actor, reason string, now time.Time) error {
	return s.setRetired(ctx, who, true, recon.ManualAction{At: now, Actor: by, Action: "retire", Reason: reason})
}

// Reinstate undoes Retire.
func (s *Store) Reinstate(ctx context.Context, who recon.Institution, by recon.Actor, reason string, now time.Time) error {
	return s.setRetired(ctx, who, false, recon.ManualAction{At: now, Actor: by, Action: "reinstate", Reason: reason})
}

func (s *Store) setRetired(ctx context.Context, who recon.Institution, retired bool, action recon.ManualAction) error {
	return s.transact(ctx, func(t *tx) error {
		overlaps, err := t.overlaps(ctx)
		at := slices.IndexFunc(overlaps, func(o overlap) bool { return o.Institution == who })
		switch {
		case err != nil:
			return err
		case at < 0:
			return recon.Refusal(fmt.Sprintf("%q is no environment that reads the events of %s, or shares its name: `payrecon doctor` lists those",
				nameOf(who), nameOf(s.rules.Institution)))
		case overlaps[at].retired == retired:
			return recon.Refusal(fmt.Sprintf("%s is %sd already", nameOf(who), action.Action))
		}
		action.Subject = "environment " + nameOf(who)
		return inTurn(func() error { return t.exec(ctx, "retire_scope", overlaps[at].id, retired) }, func() error { return t.audit(ctx, action) })
	})
}
