package reports

import (
	"cmp"
	"context"
	"slices"
	"time"

	"payrecon/recon"
	"payrecon/sql/internal/dossier"
	"payrecon/sql/pg"
)

// RuleUse is an exception that a standing rule explains, and what it takes of the caps.
type RuleUse struct {
	// Line has only an id and a date until a report has found the exception.
	recon.Line
	Counted recon.Cents
}

// RuleUses lists a rule's hits, newest first. For one that awaits approval, they are those that it would have now.
func (s *Store) RuleUses(ctx context.Context, name string, now time.Time) ([]RuleUse, error) {
	return pg.View(ctx, s.db, func(t *pg.Tx) ([]RuleUse, error) {
		rules, err := dossier.StandingRules(ctx, t)
		rule := recon.RuleNamed(rules, name)
		if err != nil || rule == nil {
			return nil, err
		}
		hits, err := hitsWith(ctx, t, rules, rule, now)
		if err != nil {
			return nil, err
		}
		var uses []RuleUse
		place := map[recon.ExceptionID]int{}
		for key, hit := range hits {
			if hit.Rule == rule {
				id := t.Rules.Institution.ExceptionID(key)
				place[id], uses = len(uses), append(uses, RuleUse{recon.Line{ID: id, Date: hit.Days.From}, hit.Amount})
			}
		}
		var e Exception
		ids := pg.ArrayOf(uses, func(u *RuleUse) recon.ExceptionID { return u.ID })
		err = t.Each(ctx, "exceptions_by_id", pg.Columns{t.Scope, pg.Texts(ids)}, pg.Columns{&e.Status, pg.JSON(&e.Line)}, func() { uses[place[e.ID]].Line = e.Line })
		slices.SortFunc(uses, func(a, b RuleUse) int { return cmp.Or(cmp.Compare(b.Date, a.Date), cmp.Compare(a.ID, b.ID)) })
		return uses, err
	})
}

func hitsWith(ctx context.Context, t *pg.Tx, rules []*recon.StandingRule, rule *recon.StandingRule, now time.Time) (recon.RuleHits, error) {
	if rule.Status(t.Rules.DateOf(now)) != recon.RuleProposed {
		return dossier.StoredHits(ctx, t, rules, dossier.LatestWrite)
	}
	judge, err := dossier.NewJudge(ctx, t, now)
	if err != nil {
		return nil, err
	}
	rule.AsIfApproved(now)
	change, err := deriveHits(ctx, t, judge, rules)
	return change.after, err
}
