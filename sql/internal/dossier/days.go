package dossier

import (
	"context"
	"time"

	"payrecon/recon"
	"payrecon/sql/pg"
)

func Coverage(ctx context.Context, t *pg.Tx) (recon.Days, error) {
	covered := recon.Days{}
	var c Claim
	return covered, t.Each(ctx, "day_claims", pg.Columns{t.Scope}, c.Places(), func() {
		if c.Stands(t.Rules) {
			covered[c.Day] = true
		}
	})
}

// Claim is an import's word that it holds all of a day.
type Claim struct {
	Day      recon.Date
	Closed   bool
	LoadedAt time.Time
}

func (c *Claim) Places() pg.Columns { return pg.Columns{(*pg.Date)(&c.Day), &c.Closed, &c.LoadedAt} }

// Stands is false for a claim that was stored unchecked, before its day was even over.
func (c Claim) Stands(rules recon.Rules) bool { return c.Closed || c.Day < rules.DateOf(c.LoadedAt) }

func NewJudge(ctx context.Context, t *pg.Tx, now time.Time) (recon.Judge, error) {
	covered, err := Coverage(ctx, t)
	return recon.Judge{Rules: t.Rules, Now: now, Covered: covered}, err
}

// LongestWaitForPostings bounds, in days, how far back an item can rest on one day's ledger.
const LongestWaitForPostings = 60

func StatementColumns(l *recon.StatementLine) pg.Columns {
	return pg.Columns{(*pg.Date)(&l.Date), (*string)(&l.Rail), &l.Sent.Count, (*int64)(&l.Sent.Amount), &l.Received.Count, (*int64)(&l.Received.Amount)}
}

func Statement(ctx context.Context, t *pg.Tx, days recon.Range) (lines []recon.StatementLine, err error) {
	var line recon.StatementLine
	err = t.Each(ctx, "statement", pg.Columns{t.Scope, pg.Date(days.From), pg.Date(days.To)}, StatementColumns(&line), func() { lines = append(lines, line) })
	return lines, err
}
