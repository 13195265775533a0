package reports

import (
	"context"
	"slices"

	"payrecon/recon"
	"payrecon/sql/internal/dossier"
	"payrecon/sql/pg"
)

// hitChange is what the standing rules explain now, beside what is stored.
type hitChange struct {
	before, after recon.RuleHits
	homes         map[recon.ItemKey]dossier.ID
	// changed are the items whose hit is new, different or gone.
	changed []recon.ItemKey
}

// deriveHits shares the rules' caps out among all exceptions. Each is a finding, as every hit stays
// one, or is in a dossier that has been marked since the last report.
func deriveHits(ctx context.Context, t *pg.Tx, judge recon.Judge, rules []*recon.StandingRule) (c hitChange, err error) {
	claims := t.Rules.NewRuleClaims(rules)
	if claims == nil {
		return c, nil
	}
	summaries, ids, err := openWork(ctx, t, &judge)
	if err != nil {
		return c, err
	}
	judge.Hits, c.homes = nil, map[recon.ItemKey]dossier.ID{}
	err = judgeEach(ctx, t, judge, summaries, ids, func(d *dossier.Set, verdicts []recon.Verdict, _ float64) followUp {
		for _, v := range verdicts {
			if claims.Add(&v) {
				c.homes[v.Key] = d.Home(v.Anchor)
			}
		}
		return nothingMore
	})
	if err != nil {
		return c, err
	}
	c.after = claims.Hits()
	if c.before, err = dossier.StoredHits(ctx, t, rules, dossier.LatestWrite); err != nil {
		return c, err
	}
	for key, hit := range c.after {
		if c.before[key] != hit {
			c.changed = append(c.changed, key)
		}
	}
	for key := range c.before {
		if c.after[key].Rule == nil {
			c.changed = append(c.changed, key)
		}
	}
	return c, nil
}

// store records the change under the number of its write.
func (c hitChange) store(ctx context.Context, t *pg.Tx, write recon.FactID) error {
	if len(c.changed) == 0 {
		return nil
	}
	if err := t.Exec(ctx, "end_standing_rule_hits", t.Scope, write, pg.Texts(c.changed)); err != nil {
		return err
	}
	begun := slices.DeleteFunc(slices.Clone(c.changed), func(key recon.ItemKey) bool { return c.after[key].Rule == nil })
	return pg.CopyIn(ctx, t, "copy_standing_rule_hits", begun, func(key *recon.ItemKey) pg.Columns {
		hit := c.after[*key]
		return pg.Columns{
			int64(t.Scope), string(*key), int64(c.homes[*key]), int64(hit.Rule.ID), pg.Digest(hit.Fingerprint), int64(hit.Amount),
			pg.Date(hit.Days.From), pg.Date(hit.Days.To), int64(write),
		}
	})
}

func (c hitChange) exceptionIDs(i recon.Institution) []recon.ExceptionID {
	return pg.ArrayOf(c.changed, func(key *recon.ItemKey) recon.ExceptionID { return i.ExceptionID(*key) })
}

// firstDay is the first on which one rule's changed hits bear, or zero if it has none.
func (c hitChange) firstDay(rule *recon.StandingRule) recon.Date {
	var days recon.Range
	for _, key := range c.changed {
		for _, hit := range [...]recon.RuleHit{c.before[key], c.after[key]} {
			if hit.Rule == rule {
				days = days.Including(hit.Days.From)
			}
		}
	}
	return days.From
}

// applyStandingRules derives and stores the hits by which the draft's judge goes.
func (d *Draft) applyStandingRules(ctx context.Context, judge *recon.Judge, write recon.FactID) error {
	rules, err := dossier.StandingRules(ctx, d.t)
	if err != nil {
		return err
	}
	change, err := deriveHits(ctx, d.t, *judge, rules)
	if err != nil {
		return err
	}
	judge.Hits, d.changedHits = change.after, change.exceptionIDs(d.t.Rules.Institution)
	return change.store(ctx, d.t, write)
}

// recallHits gives the restater's judge the hits that the prior report had, and adds those that have changed to its work.
func (r *restater) recallHits(ctx context.Context, prior recon.FactID, from recon.Date) error {
	changed, err := dossier.Gather(ctx, r.Tx, "dossiers_of_changed_hits", r.Scope, prior, pg.Date(from))
	if err != nil {
		return err
	}
	r.late = append(r.late, changed...)
	slices.Sort(r.late)
	r.late = slices.Compact(r.late)
	r.judge.Hits, err = dossier.HitsAsOf(ctx, r.Tx, prior)
	return err
}
