package reports

import (
	"context"
	"slices"
	"strings"
	"time"

	"payrecon/recon"
	"payrecon/sql/internal/dossier"
	"payrecon/sql/pg"
)

// maxCandidates bounds the suggestions for one item.
const maxCandidates = 10

// Inspection is all that is known of one item, as it stands now.
type Inspection struct {
	// Line is its verdict now. It is nil for an exception whose item has become part of another.
	Line *recon.Line `json:"now"`
	// Record is nil unless a report has found it an exception.
	Record *Exception `json:"exception"`
	// Timeline has its facts, and History what became of its exception and what people decided.
	Timeline []recon.Moment `json:"timeline"`
	History  []recon.Moment `json:"history"`
	// Candidates are the open items with its account, amount and direction, as of the last report.
	Candidates []Candidate `json:"candidates"`
	// TiedByPeople are the exceptions of the postings that two people tied to it. Reopening one unties it.
	TiedByPeople []recon.ExceptionID `json:"tied_by_people"`
	// Tie is nil unless one awaits a second person, on either side.
	Tie *recon.TieReview `json:"tie,omitempty"`
	// CanBeTied is set for a payment, or a posting that has none.
	CanBeTied bool `json:"-"`
	// Related are the items that bear on it, the open exceptions first.
	Related []recon.Relative `json:"related"`
	// Parties are its payer and payee, as far as they are known.
	Parties recon.PaymentParties `json:"-"`
	// Returns is nil for what can neither be a return nor have one.
	Returns *recon.ReturnStanding `json:"returns,omitempty"`
	// Balance is what may be decided of its part in the balance proof, and Basis what such a decision quotes.
	Balance recon.BalanceStanding `json:"-"`
	Basis   string                `json:"-"`
}

// Candidate is an item that another might be tied to.
type Candidate struct {
	ID    recon.ExceptionID `json:"id"`
	Label string            `json:"label"`
}

// Inspect finds an item by its exception id, or the payments that have any other identifier.
func (s *Store) Inspect(ctx context.Context, id string, now time.Time) ([]Inspection, error) {
	return pg.View(ctx, s.db, func(t *pg.Tx) ([]Inspection, error) {
		judge, err := dossier.NewJudge(ctx, t, now)
		if err != nil {
			return nil, err
		}
		d, quoted := dossier.NewSet(), recon.SummaryQuoted(id)
		if strings.EqualFold(strings.TrimSpace(id), quoted.Reference()) && quoted.Day != 0 {
			id = string(t.Rules.Institution.ExceptionID(quoted.ItemKey()))
		}
		summary, err := summariesAmong(ctx, t, t.Rules, []recon.ExceptionID{exceptionNamed(id)}, quoted.Day)
		if err != nil {
			return nil, err
		} else if len(summary) > 0 {
			d.Decisions = summary[0].SummaryDecisions()
			found, err := inspect(ctx, t, judge, d, summary[0].Key, summary[0])
			return []Inspection{found}, err
		}
		keys, err := openNamed(ctx, t, d, id)
		if err != nil {
			return nil, err
		}
		items := itemsByKey(s.db.Rules.Group(d.Facts))
		found := make([]Inspection, len(keys))
		for i := 0; i < len(keys) && err == nil; i++ {
			found[i], err = inspect(ctx, t, judge, d, keys[i], items[keys[i]])
		}
		return found, err
	})
}

func exceptionNamed(name string) recon.ExceptionID {
	return recon.ExceptionID(strings.ToUpper(strings.TrimSpace(pg.Storable(name))))
}

func itemsByKey(items []*recon.Item) map[recon.ItemKey]*recon.Item {
	byKey := make(map[recon.ItemKey]*recon.Item, len(items))
	for _, it := range items {
		byKey[it.Key] = it
	}
	return byKey
}

// openNamed loads, and gives the keys of, the items that a person means by an identifier.
func openNamed(ctx context.Context, t *pg.Tx, d *dossier.Set, name string) ([]recon.ItemKey, error) {
	name = strings.TrimSpace(pg.Storable(name))
	id := exceptionNamed(name)
	keys, err := openItems(ctx, t, d, []recon.ExceptionID{id})
	if key, found := keys[id]; err != nil || found {
		return []recon.ItemKey{key}, err
	}
	payments, err := d.Find(ctx, t, name)
	return pg.ArrayOf(payments, func(it **recon.Item) recon.ItemKey { return (*it).Key }), err
}

// openItems loads the dossiers of exceptions and waiting items, and gives the key of each that it knows.
func openItems(ctx context.Context, t *pg.Tx, d *dossier.Set, ids []recon.ExceptionID) (map[recon.ExceptionID]recon.ItemKey, error) {
	keys := map[recon.ExceptionID]recon.ItemKey{}
	var id recon.ExceptionID
	var key recon.ItemKey
	var anchor recon.FactID
	var home dossier.ID
	var anchors []recon.FactID
	var homes []dossier.ID
	// A dossier may have merged since the last report, so it is also sought by one of its facts.
	err := pg.InTurn(
		func() error {
			return t.Each(ctx, "locate_items", pg.Columns{t.Scope, pg.Texts(ids)}, pg.Columns{&id, &key, &anchor, &home}, func() {
				if anchors, homes = append(anchors, anchor), append(homes, home); key != "" {
					keys[id] = key
				}
			})
		},
		func() error { return d.Open(ctx, t, homes) },
		func() error { return d.OpenAnchors(ctx, t, anchors) },
	)
	for _, it := range t.Rules.Group(d.Facts) {
		keys[t.Rules.Institution.ExceptionID(it.Key)] = it.Key
	}
	return keys, err
}

func inspect(ctx context.Context, t *pg.Tx, judge recon.Judge, d *dossier.Set, key recon.ItemKey, it *recon.Item) (Inspection, error) {
	id := t.Rules.Institution.ExceptionID(key)
	in := Inspection{Timeline: []recon.Moment{}, History: t.Rules.History(key, d.Facts), TiedByPeople: []recon.ExceptionID{}}
	if _, err := New(t.DB).Exceptions(ctx, ExceptionFilter{ID: id}, judge.Now, func(e Exception) { in.Record = &e }); err != nil {
		return in, err
	}
	summaries := dossier.NewSummaries(t, t.Rules)
	judge.Summaries = summaries.SummaryBook
	var err error
	if in.Related, err = relatives(ctx, t, judge, summaries, d, key, it); err != nil {
		return in, err
	}
	if it != nil {
		verdict := judge.Verdict(it)
		in.Tie, in.CanBeTied, in.Parties = judge.ReviewTie(&verdict, d.Facts), it.CanBeTied(), it.PaymentParties()
		in.Line, in.Timeline = new(judge.Line(&verdict)), t.Rules.Timeline(it)
		if in.Line.Age = t.Rules.Match.Calendar.Age(it.Date, t.Rules.DateOf(judge.Now)); in.Record != nil {
			in.Record.Basis = verdict.Basis()
		}
		in.Returns, in.Balance, in.Basis = it.ReturnStanding(), t.Rules.BalanceStanding(&verdict), verdict.Basis()
		for _, p := range it.Postings {
			if p.Rule == recon.ByTwoPeople {
				in.TiedByPeople = append(in.TiedByPeople, t.Rules.Institution.ExceptionID(p.Key()))
			}
		}
	}
	var change recon.Moment
	err = t.Each(ctx, "exception_changes", pg.Columns{t.Scope, id}, pg.Columns{&change.At, &change.Kind, &change.Text}, func() {
		change.At, change.Told = change.At.In(t.Rules.Zone), recon.TellStep(change.Kind, change.Text)
		in.History = append(in.History, change)
	})
	if err != nil {
		return in, err
	}
	// A change follows the decision that caused it, and the first sighting leads.
	slices.SortStableFunc(in.History, func(a, b recon.Moment) int {
		if order := a.At.Compare(b.At); order != 0 || a.Kind != recon.FirstSighting {
			return order
		}
		return -1
	})
	candidates, err := New(t.DB).Suggestions(ctx, []recon.ExceptionID{id})
	in.Candidates = append([]Candidate{}, candidates[id]...)
	return in, err
}

// Suggestions gives, for each exception that has any, the open items that it might be tied to.
func (s *Store) Suggestions(ctx context.Context, ids []recon.ExceptionID) (map[recon.ExceptionID][]Candidate, error) {
	found := map[recon.ExceptionID][]Candidate{}
	var id recon.ExceptionID
	var c Candidate
	return found, s.db.Each(ctx, "candidates", pg.Columns{s.db.Scope, pg.Texts(ids), maxCandidates}, pg.Columns{&id, &c.ID, &c.Label}, func() {
		found[id] = append(found[id], c)
	})
}

// maxStrays bounds the items given for an identifier that no payment has.
const maxStrays = 10

// InspectAny is [Store.Inspect] that also finds what has no payment, such as a posting by its receipt.
func (s *Store) InspectAny(ctx context.Context, name string, now time.Time) ([]Inspection, error) {
	if name == "" {
		return nil, nil
	}
	found, err := s.Inspect(ctx, name, now)
	if err != nil || len(found) > 0 {
		return found, err
	}
	return pg.View(ctx, s.db, func(t *pg.Tx) ([]Inspection, error) {
		d := dossier.NewSet()
		strays, err := d.FindAny(ctx, t, name)
		if err == nil && len(strays) == 0 {
			strays, err = findApart(ctx, t, d, name)
		}
		if err != nil || len(strays) == 0 {
			return nil, err
		}
		judge, err := dossier.NewJudge(ctx, t, now)
		found := make([]Inspection, min(len(strays), maxStrays))
		for i := 0; i < len(found) && err == nil; i++ {
			found[i], err = inspect(ctx, t, judge, d, strays[i].Key, strays[i])
		}
		return found, err
	})
}
