package reports

import (
	"context"
	"time"

	"payrecon/recon"
	"payrecon/sql/pg"
)

// Exception is the record of one exception, as the last report or decision left it.
type Exception struct {
	// Line is what was wrong when it was last an exception, with its age as of today.
	recon.Line
	Status recon.ExceptionStatus `json:"status"`
	// Basis is what a decision on it must quote.
	Basis     string    `json:"-"`
	FirstSeen time.Time `json:"first_seen"`
	EndedAt   time.Time `json:"ended_at,omitzero"`
}

// ExceptionOrder is a way to sort exceptions.
type ExceptionOrder string

// The orders. The worst are those with the most money at risk, and then the oldest.
const (
	WorstFirst   ExceptionOrder = "worst"
	OldestFirst  ExceptionOrder = "oldest"
	NewestFirst  ExceptionOrder = "newest"
	LargestFirst ExceptionOrder = "amount"
	ByType       ExceptionOrder = "type"
)

// ExceptionFilter picks exceptions. A field that is zero picks all.
type ExceptionFilter struct {
	ID     recon.ExceptionID
	Status recon.ExceptionStatus
	Type   recon.ExceptionType
	Owner  string
	// Unassigned picks those with no owner.
	Unassigned bool
	// Proposed picks those with a proposal that awaits a second person.
	Proposed      bool
	Days          recon.Range
	Order         ExceptionOrder
	Offset, Limit int
}

// Exceptions calls visit with each exception on one page of a list, and returns how many the whole
// list has, or 0 if the page is past its end.
func (s *Store) Exceptions(ctx context.Context, f ExceptionFilter, now time.Time, visit func(Exception)) (total int, err error) {
	var e Exception
	ages := map[recon.Range]int{}
	args := pg.Columns{
		s.db.Scope, pg.Storable(string(f.Status)), pg.Storable(string(f.Type)), recon.OneLine(pg.Storable(f.Owner)), f.Proposed,
		pg.Date(f.Days.From), pg.Date(f.Days.To), pg.Storable(string(f.ID)), pg.Storable(string(f.Order)), max(f.Limit, 0), max(f.Offset, 0), f.Unassigned,
	}
	err = s.db.Each(ctx, "list_exceptions", args, pg.Columns{&total, &e.Status, &e.Basis, &e.FirstSeen, (*pg.OptionalTime)(&e.EndedAt), pg.JSON(&e.Line)}, func() {
		open := recon.Range{From: e.Date, To: s.db.Rules.DateOf(now)}
		if e.FirstSeen = e.FirstSeen.In(s.db.Rules.Zone); e.Status != recon.StatusOpen {
			e.EndedAt = e.EndedAt.In(s.db.Rules.Zone)
			e.Resolve(e.Status)
			open.To = recon.DateOf(e.EndedAt)
		}
		if _, known := ages[open]; !known {
			ages[open] = s.db.Rules.Match.Calendar.Age(open.From, open.To)
		}
		e.Age = ages[open]
		visit(e)
	})
	return total, err
}

// OpenByDay counts the open exceptions of each day, with their money at risk. Older ones count
// toward the day before the range, and newer ones toward its last.
func (s *Store) OpenByDay(ctx context.Context, days recon.Range) (map[recon.Date]recon.Total, error) {
	return totalsByDay(ctx, s.db, "open_exceptions_by_day", days)
}
