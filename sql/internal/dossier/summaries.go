package dossier

import (
	"context"
	"slices"

	"payrecon/recon"
	"payrecon/sql/pg"
)

// None is the dossier of a day's summary, which has no fact of its own.
const None ID = 0

// Summaries adds up the summaries of the days that are asked for. It counts routine payments from
// their marks, and loads only the other dossiers that reach into the day.
type Summaries struct {
	*recon.SummaryBook
	t      *pg.Tx
	rules  recon.Rules
	opened recon.Days
	// bearsOn has, for each dossier that has been loaded, the days of the summaries that it is part of.
	bearsOn map[ID][]recon.Date
	// Few has the dossiers of the payments of each summary that has few enough to list.
	Few map[recon.SummaryKey][]ID
}

// NewSummaries has no day yet.
func NewSummaries(t *pg.Tx, rules recon.Rules) *Summaries {
	return &Summaries{rules.NewSummaryBook(), t, rules, recon.Days{}, map[ID][]recon.Date{}, map[recon.SummaryKey][]ID{}}
}

// daysSummedAtOnce bounds the payments that are held, while neighbouring days share one reading of the marks.
const daysSummedAtOnce = 5

// Open adds the summaries of some days.
func (s *Summaries) Open(ctx context.Context, days ...recon.Date) error {
	var runs []recon.Range
	for _, day := range days {
		if day == 0 || s.opened[day] || len(s.rules.Match.Summaries) == 0 {
			continue
		}
		s.opened[day] = true
		if last := len(runs) - 1; last >= 0 && day == runs[last].To+1 && day < runs[last].From+daysSummedAtOnce {
			runs[last].To = day
		} else {
			runs = append(runs, recon.Range{From: day, To: day})
		}
	}
	for _, run := range runs {
		if err := s.add(ctx, run); err != nil {
			return err
		}
	}
	return nil
}

// OpenFor adds the summaries that some items are part of.
func (s *Summaries) OpenFor(ctx context.Context, items []*recon.Item) error {
	for _, it := range items {
		if err := s.Open(ctx, it.Summary.Day); err != nil {
			return err
		}
	}
	return nil
}

// OpenDue adds those that a report of some days must judge: the days' own, the open ones, and any
// that a new fact may have changed, also by taking a payment out.
func (s *Summaries) OpenDue(ctx context.Context, days recon.Range, judge recon.Judge) error {
	if len(s.rules.Match.Summaries) == 0 {
		return nil
	}
	judgedUnder, err := s.t.Setpoint(ctx, JudgedUnder)
	if err != nil {
		return err
	}
	due := recon.Days{}
	include := func() {
		if days.From != 0 {
			for day := range s.rules.SummaryDays(days).Days() {
				due[day] = true
			}
		}
	}
	include()
	into := pg.Columns{(*pg.Date)(&days.From), (*pg.Date)(&days.To)}
	if err := s.t.Each(ctx, "days_to_sum", pg.Columns{s.t.Scope, judgedUnder != judge.Version()}, into, include); err != nil {
		return err
	}
	return s.Open(ctx, due.Sorted()...)
}

// summed is a payment in a summary.
type summed struct {
	dossier ID
	amount  recon.Cents
}

func (s *Summaries) add(ctx context.Context, run recon.Range) error {
	payments := map[recon.SummaryKey][]summed{}
	var others []ID
	args := pg.Columns{s.t.Scope, pg.Date(s.rules.SummedFrom(run).From), pg.Date(run.From), pg.Date(run.To)}
	err := newestMarks(ctx, s.t, s.rules, Bitmap{}, "marks_of_summary_days", args, func(row *markRow) {
		switch key := row.routine.Summary; {
		case run.Has(key.Day):
			list := payments[key]
			for i, id := range row.dossiers {
				list = append(list, summed{ID(id), recon.Cents(row.amounts[i])})
			}
			payments[key] = list
			s.AddRoutine(row.routine, row.total())
		case row.routine == recon.Routine{}:
			for _, id := range row.dossiers {
				if days, known := s.bearsOn[ID(id)]; !known || slices.ContainsFunc(days, run.Has) {
					others = append(others, ID(id))
				}
			}
		}
	})
	if err != nil {
		return err
	}
	err = s.eachItem(ctx, others, func(home ID, it *recon.Item) {
		if days := s.bearsOn[home]; it.Summary.Day == 0 || slices.Contains(days, it.Summary.Day) {
			s.bearsOn[home] = days
		} else {
			s.bearsOn[home] = append(days, it.Summary.Day)
		}
		if !run.Has(it.Summary.Day) {
			return
		}
		if s.Add(it); it.Summed() {
			payments[it.Summary] = append(payments[it.Summary], summed{home, s.rules.Share(it)})
		}
	})
	if err != nil {
		return err
	}
	return s.name(ctx, payments)
}

// name finds the payments that a report may name or list.
func (s *Summaries) name(ctx context.Context, payments map[recon.SummaryKey][]summed) error {
	for key, list := range payments {
		summary := s.Item(key)
		if len(list) <= recon.MostListed {
			s.Few[key] = pg.ArrayOf(list, func(p *summed) ID { return p.dossier })
		}
		var fitting []ID
		for _, p := range list {
			if summary.Fits(p.amount) && summary.NoteFit() {
				fitting = append(fitting, p.dossier)
			}
		}
		err := s.eachItem(ctx, fitting, func(_ ID, it *recon.Item) {
			if it.Summed() && it.Summary == key && summary.Fits(s.rules.Share(it)) {
				summary.NameFit(it)
			}
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *Summaries) eachItem(ctx context.Context, ids []ID, visit func(ID, *recon.Item)) error {
	return eachSet(ctx, s.t, ids, func(d *Set) {
		for _, it := range s.rules.Group(d.Facts) {
			visit(d.Home(it.Anchor), it)
		}
	})
}
