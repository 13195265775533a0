package store

import (
	"context"
	"slices"
	"strings"
	"time"

	"payrecon/recon"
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
}

// Candidate is an item that another might be tied to.
type Candidate struct {
	ID    recon.ExceptionID `json:"id"`
	Label string            `json:"label"`
}

// Inspect finds an item by its exception id, or the payments that have any other identifier.
func (s *Store) Inspect(ctx context.Context, id string, now time.Time) ([]Inspection, error) {
	return view(ctx, s, func(t *tx) ([]Inspection, error) {
		judge, err := t.judge(ctx, now)
		if err != nil {
			return nil, err
		}
		d := newDossiers()
		keys, err := t.openNamed(ctx, d, id)
		if err != nil {
			return nil, err
		}
		items := itemsByKey(s.rules.Group(d.Facts))
		found := make([]Inspection, len(keys))
		for i := 0; i < len(keys) && err == nil; i++ {
			found[i], err = t.inspect(ctx, judge, d, keys[i], items[keys[i]])
		}
		return found, err
	})
}

func itemsByKey(items []*recon.Item) map[recon.ItemKey]*recon.Item {
	byKey := make(map[recon.ItemKey]*recon.Item, len(items))
	for _, it := range items {
		byKey[it.Key] = it
	}
	return byKey
}

// openNamed loads, and gives the keys of, the items that a person means by an identifier.
func (t *tx) openNamed(ctx context.Context, d *dossiers, name string) ([]recon.ItemKey, error) {
	name = strings.TrimSpace(storable(name))
	id := recon.ExceptionID(strings.ToUpper(name))
	keys, err := t.openItems(ctx, d, []recon.ExceptionID{id})
	if key, found := keys[id]; err != nil || found {
		return []recon.ItemKey{key}, err
	}
	payments, err := t.find(ctx, d, name)
	return arrayOf(payments, func(it **recon.Item) recon.ItemKey { return (*it).Key }), err
}

// openItems loads the dossiers of exceptions and waiting items, and gives the key of each that it knows.
func (t *tx) openItems(ctx context.Context, d *dossiers, ids []recon.ExceptionID) (map[recon.ExceptionID]recon.ItemKey, error) {
	keys := map[recon.ExceptionID]recon.ItemKey{}
	var id recon.ExceptionID
	var key recon.ItemKey
	var anchor recon.FactID
	var dossier dossierID
	var anchors []recon.FactID
	var homes []dossierID
	var links []linkHash
	var e recon.Event
	// A dossier may have merged since the last report, so it is also sought by one of its facts.
	err := inTurn(
		func() error {
			return t.each(ctx, "locate_items", columns{t.scope, texts(ids)}, columns{&id, &key, &anchor, &dossier}, func() {
				if anchors, homes = append(anchors, anchor), append(homes, dossier); key != "" {
					keys[id] = key
				}
			})
		},
		func() error { return t.open(ctx, d, homes) },
		func() error { return t.openFound(ctx, d, "dossiers_of_anchors", numbers(anchors)) },
		func() error {
			return t.each(ctx, "events_by_id", columns{numbers(anchors)}, eventColumns(&e), func() { links = append(links, t.hashLinks(e.Links())...) })
		},
		func() error { _, err := t.openLinked(ctx, d, links); return err },
	)
	for _, it := range t.rules.Group(d.Facts) {
		keys[t.rules.Institution.ExceptionID(it.Key)] = it.Key
	}
	return keys, err
}

func (t *tx) inspect(ctx context.Context, judge recon.Judge, d *dossiers, key recon.ItemKey, it *recon.Item) (Inspection, error) {
	id := t.rules.Institution.ExceptionID(key)
	in := Inspection{Timeline: []recon.Moment{}, History: t.rules.History(key, d.Decisions), TiedByPeople: []recon.ExceptionID{}}
	if _, err := t.exceptions(ctx, ExceptionFilter{ID: id}, judge.Now, func(e Exception) { in.Record = &e }); err != nil {
		return in, err
	}
	if it != nil {
		verdict := judge.Verdict(it)
		in.Line, in.Timeline = new(judge.Line(&verdict)), t.rules.Timeline(it)
		if in.Line.Age = t.rules.Match.Calendar.Age(it.Date, t.rules.DateOf(judge.Now)); in.Record != nil {
			in.Record.Basis = verdict.Basis()
		}
		for _, p := range it.Postings {
			if p.Rule == recon.ByTwoPeople {
				in.TiedByPeople = append(in.TiedByPeople, t.rules.Institution.ExceptionID(p.Key()))
			}
		}
	}
	var change recon.Moment
	err := t.each(ctx, "exception_changes", columns{t.scope, id}, columns{&change.At, &change.Kind, &change.Text}, func() {
		change.At = change.At.In(t.rules.Zone)
		in.History = append(in.History, change)
	})
	if err != nil {
		return in, err
	}
	// A change follows the decision that caused it, and the first sighting leads.
	slices.SortStableFunc(in.History, func(a, b recon.Moment) int {
		if order := a.At.Compare(b.At); order != 0 || a.Kind != "opened" {
			return order
		}
		return -1
	})
	candidates, err := t.candidates(ctx, []recon.ExceptionID{id})
	in.Candidates = append([]Candidate{}, candidates[id]...)
	return in, err
}

func (t *tx) candidates(ctx context.Context, ids []recon.ExceptionID) (map[recon.ExceptionID][]Candidate, error) {
	found := map[recon.ExceptionID][]Candidate{}
	var id recon.ExceptionID
	var c Candidate
	return found, t.each(ctx, "candidates", columns{t.scope, texts(ids), maxCandidates}, columns{&id, &c.ID, &c.Label}, func() {
		found[id] = append(found[id], c)
	})
}

// Suggestions gives, for each exception that has any, the open items that it might be tied to.
func (s *Store) Suggestions(ctx context.Context, ids []recon.ExceptionID) (map[recon.ExceptionID][]Candidate, error) {
	return view(ctx, s, func(t *tx) (map[recon.ExceptionID][]Candidate, error) { return t.candidates(ctx, ids) })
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
	strays, err := s.straysNamed(ctx, name)
	for i := 0; i < min(len(strays), maxStrays) && err == nil; i++ {
		var stray []Inspection
		stray, err = s.Inspect(ctx, string(strays[i]), now)
		found = append(found, stray...)
	}
	return found, err
}

func (s *Store) straysNamed(ctx context.Context, name string) ([]recon.ExceptionID, error) {
	return view(ctx, s, func(t *tx) (ids []recon.ExceptionID, err error) {
		d := newDossiers()
		if _, err := t.find(ctx, d, name); err != nil {
			return nil, err
		}
		isKnownAs := t.rules.KnownAs(d.Facts, name)
		for _, it := range t.rules.Group(d.Facts) {
			if !it.IsPayment() && isKnownAs(it) {
				ids = append(ids, t.rules.Institution.ExceptionID(it.Key))
			}
		}
		return ids, nil
	})
}
