package custody

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"payrecon/recon"
	"payrecon/sql/pg"
)

// overlap is a scope that reads our events, or has our name but for its case. Ours is one too.
type overlap struct {
	recon.Institution
	id      pg.ScopeID
	retired bool
}

func nameOf(who recon.Institution) string {
	return who.Environment + " of " + string(who.RoutingNumber)
}

func findOverlaps(ctx context.Context, t *pg.Tx) ([]overlap, error) {
	who, reading := t.Rules.Institution, t.Rules.Reading
	return pg.Rows(ctx, t.DB, func(o *overlap) pg.Columns { return pg.Columns{&o.id, &o.RoutingNumber, &o.Environment, &o.retired} },
		"overlapping_scopes", t.Scope, who.RoutingNumber, who.Environment, reading.InstID, reading.ProdEnv)
}

// EnvironmentProblems names, each with its way out, the environments in use that overlap with ours.
func EnvironmentProblems(ctx context.Context, t *pg.Tx) (problems []string, err error) {
	overlaps, err := findOverlaps(ctx, t)
	ours, reading := t.Rules.Institution, t.Rules.Reading
	for _, o := range overlaps {
		both := fmt.Sprintf("The environments %s and %s", nameOf(ours), nameOf(o.Institution))
		retire := fmt.Sprintf("If %s is not in use, run `payrecon database retire %s %[1]s --reason TEXT`.", o.Environment, o.RoutingNumber)
		switch {
		case o.id == t.Scope || o.retired:
		case o.RoutingNumber == ours.RoutingNumber && strings.EqualFold(o.Environment, ours.Environment):
			problems = append(problems, both+" differ only by case, and neither knows what the other has paid. "+retire)
		default:
			problems = append(problems, fmt.Sprintf("%s read the same events (ees.inst_id %s, ees.prod_env %s), and neither knows what the other has paid. %s "+
				"If both are, give one its own ees.prod_env, and run `payrecon events retry` with its settings.", both, recon.OwnerSetting(reading.InstID), recon.OwnerSetting(reading.ProdEnv), retire))
		}
	}
	return problems, err
}

// EnvironmentRefusal says why sending could repeat another environment's payments, and what to do.
// It is empty if it could not. It looks at the queue, so staged rows are admitted first.
func (s *Store) EnvironmentRefusal(ctx context.Context) (string, error) {
	return pg.View(ctx, s.db, func(t *pg.Tx) (string, error) {
		overlaps, err := findOverlaps(ctx, t)
		if err != nil {
			return "", err
		}
		if slices.ContainsFunc(overlaps, func(o overlap) bool { return o.id == s.db.Scope && o.retired }) {
			who := s.db.Rules.Institution
			return fmt.Sprintf("The environment %s is retired. Correct institution.environment, or run `payrecon database reinstate %s %s --reason TEXT`.",
				nameOf(who), who.RoutingNumber, who.Environment), nil
		}
		if problems, err := EnvironmentProblems(ctx, t); err != nil || len(problems) > 0 {
			return strings.Join(problems, " "), err
		}
		return repeatsOfRetired(ctx, t, overlaps)
	})
}

// repeatsOfRetired names the queued payments that a retired environment has sent. It did so under
// other request ids, so no lookup would find them.
func repeatsOfRetired(ctx context.Context, t *pg.Tx, overlaps []overlap) (string, error) {
	const mostNamed = 20
	for _, o := range overlaps {
		if !o.retired {
			continue
		}
		switch ids, err := pg.List[string](ctx, t.DB, "queued_and_sent_by", t.Scope, o.id); {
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
	return s.db.Transact(ctx, func(t *pg.Tx) error {
		overlaps, err := findOverlaps(ctx, t)
		at := slices.IndexFunc(overlaps, func(o overlap) bool { return o.Institution == who })
		switch {
		case err != nil:
			return err
		case at < 0:
			return recon.Refusal(fmt.Sprintf("%q is no environment that reads the events of %s, or shares its name: `payrecon doctor` lists those",
				nameOf(who), nameOf(s.db.Rules.Institution)))
		case overlaps[at].retired == retired:
			return recon.Refusal(fmt.Sprintf("%s is %sd already", nameOf(who), action.Action))
		}
		action.Subject = "environment " + nameOf(who)
		return pg.InTurn(func() error { return t.Exec(ctx, "retire_scope", overlaps[at].id, retired) }, func() error { return t.Audit(ctx, action) })
	})
}
