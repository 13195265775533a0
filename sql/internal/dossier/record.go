package dossier

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"fmt"

	"github.com/lib/pq"

	"payrecon/recon"
	"payrecon/sql/pg"
)

// stated is NULL when it is not given.
type stated recon.Stated

func (s stated) Value() (driver.Value, error) {
	return sql.NullInt64{Int64: int64(s.Amount), Valid: s.Given}.Value()
}

func (s *stated) Scan(src any) error {
	var amount sql.NullInt64
	err := amount.Scan(src)
	*s = stated{Amount: recon.Cents(amount.Int64), Given: amount.Valid}
	return err
}

// ClaimRow is a claim as the table statement holds it, but for the sums of its entries.
type ClaimRow struct {
	recon.RecordClaim
	HasTotals bool
	Line      recon.StatementLine
}

// Columns are for reading and writing alike.
func (r *ClaimRow) Columns() pg.Columns {
	l := &r.Line
	return pg.Columns{
		(*pg.Date)(&r.Date), (*string)(&r.Rail), (*int64)(&r.Import), &r.Section, &r.HasTotals,
		&l.Sent.Count, (*int64)(&l.Sent.Amount), &l.Received.Count, (*int64)(&l.Received.Amount), &l.WithFunding,
		(*stated)(&l.Opening), (*stated)(&l.Closing), (*stated)(&l.Funding), (*stated)(&l.Drawdown), (*int64)(&l.Fees),
		&r.Page, &r.LastPage, (*pg.Digest)(&r.Digest), &r.Deletes,
	}
}

// Records folds what the standing imports say of some days or, for a zero range, of all.
func Records(ctx context.Context, t *pg.Tx, days recon.Range) (recon.Records, error) {
	records := recon.Records{}
	var row ClaimRow
	return records, t.Each(ctx, "record_claims", pg.Columns{t.Scope, pg.Date(days.From), pg.Date(days.To)}, append(row.Columns(), pg.JSON(&row.Sums)), func() {
		claim := row.RecordClaim
		if row.Line.Date, row.Line.Rail = row.Date, row.Rail; row.HasTotals {
			claim.Totals = new(row.Line)
		}
		records.Add(claim)
	})
}

// RecordDays lists what stands of the networks' records, by date and then rail. A zero range is all days.
func RecordDays(ctx context.Context, t *pg.Tx, days recon.Range) ([]recon.RecordDay, error) {
	records, err := Records(ctx, t, days)
	return records.Days(), err
}

// Statement lists the network's totals for some days.
func Statement(ctx context.Context, t *pg.Tx, days recon.Range) (lines []recon.StatementLine, err error) {
	standing, err := RecordDays(ctx, t, days)
	for _, day := range standing {
		if day.Totals != nil {
			lines = append(lines, *day.Totals)
		}
	}
	return lines, err
}

// EntryRun is some entries of one claim, as the table entry_run holds them.
type EntryRun struct {
	Amounts pq.Int64Array
	Kinds   pq.StringArray
	// IDs end at the last entry that fills that field.
	IDs [len(recon.Entry{}.IDs)]pq.StringArray
}

// Append adds an entry.
func (r *EntryRun) Append(e *recon.Entry) {
	for field, id := range e.IDs {
		if id != "" {
			r.IDs[field] = append(append(r.IDs[field], make([]string, len(r.Amounts)-len(r.IDs[field]))...), pg.Storable(id))
		}
	}
	r.Amounts, r.Kinds = append(r.Amounts, int64(e.Amount)), append(r.Kinds, string(e.Kind))
}

// Columns are for reading and writing alike.
func (r *EntryRun) Columns() pg.Columns {
	columns := pg.Columns{&r.Amounts, &r.Kinds}
	for field := range r.IDs {
		if r.IDs[field] == nil {
			r.IDs[field] = pq.StringArray{}
		}
		columns = append(columns, &r.IDs[field])
	}
	return columns
}

// EachEntry streams a day's entries in the file's order. The entry is reused, and visit may use t.
func EachEntry(ctx context.Context, t *pg.Tx, day recon.RecordDay, visit func(*recon.Entry) error) error {
	var entry recon.Entry
	for _, page := range day.Pages {
		for number, left := 0, page.Sums.Count(); left > 0; number++ {
			var run EntryRun
			if err := t.Row(ctx, "entry_run", pg.Columns{page.Import, page.Section, pg.Date(day.Date), day.Rail, number}, run.Columns()); err != nil {
				return err
			}
			if len(run.Amounts) == 0 {
				return fmt.Errorf("the database lacks entries of %s's record of %s", day.Rail, day.Date)
			}
			left -= len(run.Amounts)
			for i, amount := range run.Amounts {
				entry = recon.Entry{Date: day.Date, Rail: day.Rail, Kind: recon.EntryKind(run.Kinds[i]), Amount: recon.Cents(amount)}
				for field, ids := range run.IDs {
					if i < len(ids) {
						entry.IDs[field] = ids[i]
					}
				}
				if err := visit(&entry); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// BalanceColumns are for reading and writing alike.
func BalanceColumns(b *recon.BookBalance) pg.Columns {
	return pg.Columns{(*pg.Date)(&b.Date), (*string)(&b.Rail), (*int64)(&b.Closing)}
}

// BookBalances lists those that stand, by date and then rail. A zero range is all days.
func BookBalances(ctx context.Context, t *pg.Tx, days recon.Range) ([]recon.BookBalance, error) {
	loaded, err := pg.Rows(ctx, t.DB, BalanceColumns, "book_balances", t.Scope, pg.Date(days.From), pg.Date(days.To))
	return recon.StandingBalances(loaded), err
}
