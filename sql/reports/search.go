package reports

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/lib/pq"

	"payrecon/recon"
	"payrecon/sql/internal/dossier"
	"payrecon/sql/pg"
)

// Search asks for the latest payments that fit a filter. They are in order of time or, for a filter
// that picks only what was requested here, of admission.
type Search struct {
	recon.PaymentFilter
	// Before is zero, or where an earlier search stopped.
	Before Place
	// Limit is zero for all.
	Limit int
}

// Place is a payment's in a list.
type Place struct {
	ID recon.FactID
	At time.Time
}

// Search lists the places of the payments, latest first.
//
// A filter that many payments fit is soon answered from the latest. One that few of those fit is rare,
// and an index then finds all that do. The planner cannot tell the two apart once conditions are combined.
func (s *Store) Search(ctx context.Context, search Search) ([]Place, error) {
	if err := search.Check(); err != nil {
		return nil, err
	}
	return pg.View(ctx, s.db, func(t *pg.Tx) ([]Place, error) {
		q, err := newSearchQuery(ctx, t, search)
		if err != nil {
			return nil, err
		}
		for latest := latestSearched; 0 < search.Limit && search.Limit <= latest && latest <= mostSearched; {
			found, err := q.run(ctx, "search_latest", latest)
			if err != nil || len(found) == search.Limit {
				return found, err
			}
			// At the rate at which they came, this many hold enough.
			latest = 2 * latest * search.Limit / (len(found) + 1)
		}
		return q.run(ctx, "search_all", 0)
	})
}

// EachPayment calls visit with the present verdict of each of any number of payments that a search found.
func (s *Store) EachPayment(ctx context.Context, f recon.PaymentFilter, places []Place, now time.Time, visit func(*recon.Judge, *recon.Verdict)) error {
	for chunk := range slices.Chunk(places, pg.ChunkSize) {
		var judge recon.Judge
		verdicts, err := pg.View(ctx, s.db, func(t *pg.Tx) (verdicts []recon.Verdict, err error) {
			if judge, err = dossier.NewJudge(ctx, t, now); err != nil {
				return nil, err
			}
			items, err := dossier.Payments(ctx, t, pg.ArrayOf(chunk, func(p *Place) recon.FactID { return p.ID }))
			if err != nil {
				return nil, err
			}
			summaries := dossier.NewSummaries(t, t.Rules)
			if err := summaries.OpenFor(ctx, items); err != nil {
				return nil, err
			}
			judge.Summaries = summaries.SummaryBook
			return pg.ArrayOf(items, func(it **recon.Item) recon.Verdict { return judge.Verdict(*it) }), nil
		})
		if err != nil {
			return err
		}
		for i := range verdicts {
			// That a report listed nothing against a payment does not make it matched.
			if f.State != recon.Matched || verdicts[i].State == recon.Matched {
				visit(&judge, &verdicts[i])
			}
		}
	}
	return nil
}

// ReadUnderOtherRules reports that payments are counted and listed as other rules or settings had them.
func (s *Store) ReadUnderOtherRules(ctx context.Context) (bool, error) {
	version, err := s.db.Setpoint(ctx, dossier.ReadUnder)
	return version != "" && version != s.db.Rules.ReadingVersion(), err
}

const (
	// latestSearched is how many payments are read in order at first. A filter that would take over mostSearched is rare.
	latestSearched = 30_000
	mostSearched   = 200_000
	// commonShare is the part of the payments above which a term is slower to look up than to check.
	commonShare = 0.1
)

// searchQuery is a statement in parts. What a person typed is in args, or is a quoted term of letters and digits.
type searchQuery struct {
	*pg.Tx
	Search
	// checks are for payments that are read in turn, and lookups say the same in a way that an index can serve.
	bounds, checks, lookups []string
	args                    pg.Columns
}

func newSearchQuery(ctx context.Context, t *pg.Tx, s Search) (*searchQuery, error) {
	q := &searchQuery{Tx: t, Search: s, checks: []string{"true"}, lookups: []string{"true"}}
	q.bound(true, "scope_id = ?", t.Scope)
	q.bound(s.Days.From != 0, "at >= ?", s.Days.From.Start(t.Rules.Zone))
	q.bound(s.Days.To != 0, "at < ?", (s.Days.To + 1).Start(t.Rules.Zone))
	q.bound(s.Before.ID != 0 && s.Requested, "id < ?", s.Before.ID)
	q.bound(s.Before.ID != 0 && !s.Requested, "(at, id) < (?, ?)", s.Before.At, s.Before.ID)

	q.require(s.Amounts.Least != 0, "amount >= ?", int64(s.Amounts.Least))
	q.require(s.Amounts.Most != 0, "amount <= ?", int64(s.Amounts.Most))
	q.require(s.Direction != "", "inbound = ?", s.Direction == recon.Inbound)
	q.requireEnd()
	q.require(s.Requested, "requested")
	q.require(s.Submission != "", "id IN (SELECT transfer_id FROM transfer_state WHERE scope_id = $1 AND submission = ?)", s.Submission)
	q.require(s.Funds != "", "id IN (SELECT transfer_id FROM transfer_state WHERE scope_id = $1 AND funds = ?)", s.Funds)
	batch, err := dossier.BatchNamed(ctx, t.DB, s.BatchID)
	if err != nil {
		return nil, err
	}
	q.require(batch != "", "id IN (SELECT id FROM transfer WHERE batch_id = ? AND batch_id <> '')", batch)
	return q, pg.InTurn(func() error { return q.requireTerms(ctx) }, func() error { return q.requireState(ctx) })
}

func (q *searchQuery) bound(wanted bool, clause string, args ...any) {
	if wanted {
		q.bounds = append(q.bounds, q.bind(clause, args...))
	}
}

func (q *searchQuery) require(wanted bool, clause string, args ...any) {
	if wanted {
		clause = q.bind(clause, args...)
		q.checks, q.lookups = append(q.checks, clause), append(q.lookups, clause)
	}
}

// requireEnd asks for an outcome and a rail, which a transfer has in its state.
func (q *searchQuery) requireEnd() {
	if q.Outcome == "" && q.Rail == "" {
		return
	}
	// Naming every value of an index's first columns lets it skip to the one that is sought.
	outcomes := recon.Outcomes()
	if q.Outcome != "" {
		outcomes = []recon.Outcome{q.Outcome}
	}
	end := q.bind("outcome = ANY (?)", pg.Texts(outcomes))
	if q.Rail != "" {
		end += q.bind(" AND rail = ?", q.Rail)
	}
	if q.Direction == recon.Inbound {
		q.require(true, end)
		return
	}
	q.checks = append(q.checks, fmt.Sprintf("coalesce(%[1]s, (SELECT %[1]s FROM transfer_state WHERE transfer_id = p.id))", end))
	q.lookups = append(q.lookups, fmt.Sprintf(
		"id IN (SELECT id FROM payment WHERE inbound = ANY ('{f,t}') AND %[1]s UNION ALL SELECT transfer_id FROM transfer_state WHERE %[1]s)", end))
}

func (q *searchQuery) bind(clause string, args ...any) string {
	for _, arg := range args {
		q.args = append(q.args, arg)
		clause = strings.Replace(clause, "?", "$"+strconv.Itoa(len(q.args)), 1)
	}
	return clause
}

func (q *searchQuery) requireTerms(ctx context.Context) error {
	var indexed pq.StringArray
	for _, term := range q.Terms() {
		var forms, texts []string
		column := "words"
		if dossier.IsNumber(cmp.Or(term.Whole, term.Start)) {
			column = "numbers"
		}
		if term.Whole != "" {
			forms, texts = append(forms, dossier.Indexed(term.Whole)), append(texts, "% "+term.Whole+" %")
		}
		if term.Start != "" {
			forms, texts = append(forms, dossier.Indexed(term.Start)+":*"), append(texts, "% "+term.Start+"%")
		}
		indexed = append(indexed, strings.Join(forms, " | "))
		q.require(true, column+" LIKE ANY (?)", pg.Texts(texts))
	}
	if len(indexed) == 0 {
		return nil
	}
	shares, err := pg.List[float64](ctx, q.DB, "term_shares", q.Scope, indexed)
	for i, share := range shares {
		if share <= commonShare || share == slices.Min(shares) && !q.narrowedOtherwise() {
			q.lookups = append(q.lookups, "words::tsvector @@ "+pq.QuoteLiteral(indexed[i])+"::tsquery")
		}
	}
	return err
}

// narrowedOtherwise reports a condition besides the terms whose index is likely to leave few payments.
func (q *searchQuery) narrowedOtherwise() bool {
	return q.Amounts != recon.AmountRange{} || q.Days.From != 0 && q.Days.To != 0 || q.BatchID != "" ||
		q.Outcome != "" && q.Outcome != recon.Accepted || q.State != "" && q.State != recon.Matched
}

func (q *searchQuery) requireState(ctx context.Context) error {
	if q.State == "" {
		return nil
	}
	var reported int64
	if err := q.Get(ctx, &reported, "last_write_reported", q.Scope); err != nil {
		return err
	}
	// For matched, they are those in any other state.
	found, err := pg.List[int64](ctx, q.DB, "anchors_in_state", q.Scope, q.State)
	switch anchors := pg.Numbers(found); q.State {
	case recon.Matched:
		q.require(true, "id <= ? AND id <> ALL (?)", reported, anchors)
	case recon.Waiting:
		q.require(true, "(id > ? OR id = ANY (?))", reported, anchors)
	default:
		q.require(true, "id = ANY (?)", anchors)
	}
	return err
}

func (q *searchQuery) run(ctx context.Context, name pg.QueryName, latest int) (found []Place, err error) {
	order, limit := "at DESC, id DESC", "ALL"
	if q.Requested {
		order = "id DESC"
	}
	if q.Limit > 0 {
		limit = strconv.Itoa(q.Limit)
	}
	statement := strings.NewReplacer(
		"{bounds}", strings.Join(q.bounds, " AND "), "{checks}", strings.Join(q.checks, " AND "), "{lookups}", strings.Join(q.lookups, " AND "),
		"{order}", order, "{limit}", limit, "{latest}", strconv.Itoa(latest),
	).Replace(name.SQL())
	var place Place
	err = q.EachOfText(ctx, name, statement, q.args, pg.Columns{(*int64)(&place.ID), &place.At}, func() { found = append(found, place) })
	return found, err
}
