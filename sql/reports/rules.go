package reports

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"slices"
	"time"

	"payrecon/recon"
	"payrecon/sql/internal/dossier"
	"payrecon/sql/pg"
)

// ListedRule is a standing rule as people may see it: its account is masked.
type ListedRule struct {
	recon.StandingRule
	Status recon.RuleStatus `json:"status"`
	// Hits are all that it explains, as of the last report or decision on a rule.
	Hits recon.Total `json:"hits"`
}

// StandingRules lists every rule that was ever proposed, oldest first.
func (s *Store) StandingRules(ctx context.Context, now time.Time) ([]ListedRule, error) {
	return pg.View(ctx, s.db, func(t *pg.Tx) ([]ListedRule, error) {
		rules, err := dossier.StandingRules(ctx, t)
		if err != nil {
			return nil, err
		}
		hits, err := dossier.StoredHits(ctx, t, rules, dossier.LatestWrite)
		totals := map[*recon.StandingRule]recon.Total{}
		for _, hit := range hits {
			totals[hit.Rule] = totals[hit.Rule].Plus(recon.Total{Count: 1, Amount: hit.Amount})
		}
		return pg.ArrayOf(rules, func(rule **recon.StandingRule) ListedRule {
			listed := ListedRule{**rule, (*rule).Status(t.Rules.DateOf(now)), totals[*rule]}
			listed.Condition.Account = recon.Account(listed.Condition.Account.String())
			return listed
		}), err
	})
}

// ProposeRule records a standing rule, which explains nothing until a second person approves it.
func (s *Store) ProposeRule(ctx context.Context, by recon.Person, terms recon.RuleTerms, now time.Time) error {
	rule := recon.StandingRule{RuleTerms: terms.Tidy(), ProposedBy: by.Name, ProposedAt: now}
	return dossier.Write(ctx, s.db, func(w *dossier.Writer) error {
		others, err := dossier.StandingRules(ctx, w.Tx)
		if err != nil {
			return err
		}
		if refusal := rule.RuleTerms.Forbids(by, others, w.Rules.DateOf(now)); refusal != "" {
			return refusal
		}
		ids, err := w.ReserveIDs(ctx, 1)
		if err != nil {
			return err
		}
		rule.ID = ids[0]
		if err := w.Exec(ctx, "add_standing_rule", append(pg.Columns{w.Scope}, dossier.RuleColumns(&rule)...)...); err != nil {
			return err
		}
		return w.Audit(ctx, recon.ManualAction{At: now, Actor: by.Name, Action: "propose rule", Subject: rule.Subject(), Reason: rule.Story()})
	})
}

// ApproveRule puts another person's rule in force. The caller holds the report's lock.
func (s *Store) ApproveRule(ctx context.Context, by recon.Person, name, note string, now time.Time) error {
	return s.decideRule(ctx, by, name, recon.RuleDecision{Kind: recon.ApproveRule, At: now, Note: note})
}

// EndRule stops a rule from covering the items dated on or after from, which is today if it is zero.
// An earlier day reopens what it has explained since. The caller holds the report's lock.
func (s *Store) EndRule(ctx context.Context, by recon.Person, name string, from recon.Date, note string, now time.Time) error {
	return s.decideRule(ctx, by, name, recon.RuleDecision{Kind: recon.EndRule, At: now, Note: note, From: cmp.Or(from, s.db.Rules.DateOf(now))})
}

// DeclineRule turns down, or withdraws, a rule that nobody has approved. The caller holds the report's lock.
func (s *Store) DeclineRule(ctx context.Context, by recon.Person, name, note string, now time.Time) error {
	return s.decideRule(ctx, by, name, recon.RuleDecision{Kind: recon.EndRule, At: now, Note: note, From: s.db.Rules.DateOf(now), Declines: true})
}

func (s *Store) decideRule(ctx context.Context, by recon.Person, name string, d recon.RuleDecision) error {
	d.Actor, d.Note = by.Name, recon.OneLine(d.Note)
	var rule *recon.StandingRule
	var judge recon.Judge
	var change hitChange
	// Every exception is judged, so that is done before the write, for which payments would wait.
	err := s.db.TransactAt(ctx, sql.LevelRepeatableRead, func(t *pg.Tx) error {
		rules, err := dossier.StandingRules(ctx, t)
		if err != nil {
			return err
		}
		if rule = recon.RuleNamed(rules, name); rule == nil {
			return recon.Refusal(fmt.Sprintf("there is no standing rule named %.60q", name))
		}
		if refusal := rule.Forbids(d, by, t.Rules.DateOf(d.At)); refusal != "" {
			return refusal
		}
		rule.Apply(d)
		if judge, err = dossier.NewJudge(ctx, t, d.At); err == nil {
			change, err = deriveHits(ctx, t, judge, rules)
		}
		return err
	})
	if err != nil {
		return err
	}
	judge.Hits = change.after
	return dossier.Write(ctx, s.db, func(w *dossier.Writer) error {
		ids, err := w.ReserveIDs(ctx, 1)
		if err != nil {
			return err
		}
		return pg.InTurn(
			func() error {
				return w.Exec(ctx, "add_standing_rule_decision", append(pg.Columns{ids[0], rule.ID}, dossier.RuleDecisionColumns(&d)...)...)
			},
			func() error {
				return w.Audit(ctx, recon.ManualAction{At: d.At, Actor: d.Actor, Action: d.Action(), Subject: rule.Subject(), Reason: d.Story()})
			},
			func() error { return change.store(ctx, w.Tx, ids[0]) },
			func() error {
				if first := change.firstDay(rule); first != 0 {
					return w.OutdateSince(ctx, recon.StandingRuleNews, first, d.At)
				}
				return nil
			},
			func() error { return rejudge(ctx, w.Tx, judge, change.exceptionIDs(w.Rules.Institution)) },
		)
	})
}

// rejudge brings the records of some exceptions up to date. One that no report has found yet is left to the next.
func rejudge(ctx context.Context, t *pg.Tx, judge recon.Judge, ids []recon.ExceptionID) error {
	log, err := beginExceptionLog(ctx, t, judge)
	if err != nil {
		return err
	}
	log.lookedAt = slices.Clone(ids)
	// Two chunks may load one dossier, and an exception is recorded once.
	done := map[recon.ItemKey]bool{}
	for chunk := range slices.Chunk(ids, judgedAtOnce) {
		d := dossier.NewSet()
		if _, err := openItems(ctx, t, d, chunk); err != nil {
			return err
		}
		summaries, err := summariesAmong(ctx, t, t.Rules, chunk)
		if err != nil {
			return err
		}
		items := slices.DeleteFunc(append(t.Rules.Group(d.Facts), summaries...), func(it *recon.Item) bool {
			again := done[it.Key]
			done[it.Key] = true
			return again
		})
		if err := log.add(ctx, d, verdictsOn(judge, items)); err != nil {
			return err
		}
	}
	return log.finish(ctx, false)
}
