package dossier

import (
	"context"
	"time"

	"payrecon/recon"
	"payrecon/sql/pg"
)

// Claims lists what ledger imports, standing or not, have said of one day or, if that is zero, of all.
func Claims(ctx context.Context, db *pg.DB, day recon.Date) ([]recon.Claim, error) {
	return pg.Rows(ctx, db, func(c *recon.Claim) pg.Columns {
		return pg.Columns{(*pg.Date)(&c.Day), &c.Import, &c.Retraction, &c.LoadedAt, &c.Closed, &c.Fetched, &c.Settlement, &c.LacksAccount}
	}, "day_claims", db.Scope, pg.Date(day))
}

// Coverage lists the days of which the ledger is whole.
func Coverage(ctx context.Context, db *pg.DB) (recon.Days, error) {
	claims, err := Claims(ctx, db, 0)
	return db.Rules.Covered(claims), err
}

// NewJudge judges by the ledger that t sees.
func NewJudge(ctx context.Context, t *pg.Tx, now time.Time) (recon.Judge, error) {
	covered, err := Coverage(ctx, t.DB)
	return recon.Judge{Rules: t.Rules, Now: now, Covered: covered}, err
}

// StatementColumns are those of the network's totals for a day and rail.
func StatementColumns(l *recon.StatementLine) pg.Columns {
	return pg.Columns{(*pg.Date)(&l.Date), (*string)(&l.Rail), &l.Sent.Count, (*int64)(&l.Sent.Amount), &l.Received.Count, (*int64)(&l.Received.Amount)}
}

// Statement lists the network's totals for some days.
func Statement(ctx context.Context, t *pg.Tx, days recon.Range) ([]recon.StatementLine, error) {
	return pg.Rows(ctx, t.DB, StatementColumns, "statement", t.Scope, pg.Date(days.From), pg.Date(days.To))
}
