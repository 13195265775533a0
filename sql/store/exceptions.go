package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"time"

	"payrecon/recon"
)

// ExceptionStatus says whether an exception has ended, and how.
type ExceptionStatus string

// The statuses. One that is Cleared ended by itself, or by an approved tie or settlement.
const (
	OpenException      ExceptionStatus = "open"
	ExplainedException ExceptionStatus = "explained"
	ClearedException   ExceptionStatus = "cleared"
)

// Exception is the record of one exception, as the last report or decision left it.
type Exception struct {
	// Line is what was wrong when it was last an exception, with its age as of today.
	recon.Line
	Status ExceptionStatus `json:"status"`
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
	Status ExceptionStatus
	Type   recon.ExceptionType
	Owner  string
	// Proposed picks those with a proposal that awaits a second person.
	Proposed      bool
	Days          recon.Range
	Order         ExceptionOrder
	Offset, Limit int
}

// Exceptions calls visit with each exception on one page of a list, and returns how many the whole
// list has, or 0 if the page is past its end.
func (s *Store) Exceptions(ctx context.Context, f ExceptionFilter, now time.Time, visit func(Exception)) (int, error) {
	return view(ctx, s, func(t *tx) (int, error) { return t.exceptions(ctx, f, now, visit) })
}

func (t *tx) exceptions(ctx context.Context, f ExceptionFilter, now time.Time, visit func(Exception)) (total int, err error) {
	var e Exception
	var line sql.RawBytes
	ages := map[recon.Range]int{}
	args := columns{
		t.scope, storable(string(f.Status)), storable(string(f.Type)), recon.OneLine(storable(f.Owner)), f.Proposed,
		date(f.Days.From), date(f.Days.To), storable(string(f.ID)), storable(string(f.Order)), max(f.Limit, 0), max(f.Offset, 0),
	}
	for err := range t.scan(ctx, "list_exceptions", args, columns{&total, &e.Status, &e.Basis, &e.FirstSeen, (*optionalTime)(&e.EndedAt), &line}) {
		if e.Line = (recon.Line{}); err == nil {
			err = json.Unmarshal(line, &e.Line)
		}
		if err != nil {
			return 0, err
		}
		open := recon.Range{From: e.Date, To: t.rules.DateOf(now)}
		if e.FirstSeen = e.FirstSeen.In(t.rules.Zone); e.Status != OpenException {
			e.EndedAt, e.AtRisk = e.EndedAt.In(t.rules.Zone), 0
			open.To = recon.DateOf(e.EndedAt)
		}
		if e.Status == ClearedException {
			e.Proposal = nil
		}
		if _, known := ages[open]; !known {
			ages[open] = t.rules.Match.Calendar.Age(open.From, open.To)
		}
		e.Age = ages[open]
		visit(e)
	}
	return total, nil
}

// exceptionLog brings the records of exceptions up to date with new verdicts. Whoever uses one
// holds the report's lock.
type exceptionLog struct {
	*tx
	judge recon.Judge
	// lookedAt are the items, beside the open ones, whose records may have to end.
	lookedAt []recon.ExceptionID
}

func (t *tx) beginExceptionLog(ctx context.Context, judge recon.Judge) (*exceptionLog, error) {
	return &exceptionLog{tx: t, judge: judge}, t.exec(ctx, "begin_exceptions")
}

func (l *exceptionLog) add(ctx context.Context, d *dossiers, verdicts []recon.Verdict) error {
	for i := range d.Decisions {
		l.lookedAt = append(l.lookedAt, l.rules.Institution.ExceptionID(d.Decisions[i].Item))
	}
	var exceptions []*recon.Verdict
	for i := range verdicts {
		if verdicts[i].Type != "" {
			exceptions = append(exceptions, &verdicts[i])
		}
	}
	return copyIn(ctx, l.tx, "copy_exceptions", exceptions, func(v **recon.Verdict) columns { return l.row(d, *v) })
}

func (l *exceptionLog) row(d *dossiers, v *recon.Verdict) columns {
	line := l.judge.Line(v)
	body, _ := json.Marshal(&line) // a line holds nothing that can fail to encode
	status, proposer, ended := OpenException, recon.Actor(""), time.Time{}
	if v.State == recon.Explained {
		status, ended = ExplainedException, line.Proposal.ApprovedAt
	} else if line.Proposal != nil {
		proposer = line.Proposal.By
	}
	return columns{
		int64(l.scope), string(line.ID), string(v.Key), int64(v.Anchor), int64(d.home[v.Anchor]), string(status), string(v.Type),
		date(v.Date), int64(line.Amount), int64(line.AtRisk), line.Owner, string(proposer),
		line.Fingerprint, v.Basis(), v.Reason, string(body), l.judge.Now, optionalTime(ended),
	}
}

// finish stores the records and their history. allOpen says that every open exception was judged.
func (l *exceptionLog) finish(ctx context.Context, allOpen bool) error {
	return inTurn(
		func() error { return l.planFreely(ctx) },
		func() error { return l.exec(ctx, "analyze_exceptions") },
		func() error {
			return l.exec(ctx, "record_exceptions", l.scope, l.judge.Now, allOpen, texts(l.lookedAt))
		},
	)
}
