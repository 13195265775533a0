package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"io"
	"iter"
	"time"

	"payrecon/recon"
)

// ReportRequest says what to report on.
type ReportRequest struct {
	Days    recon.Range
	Options recon.ReportOptions
	// Nightly is set for the report that moves the nightly position.
	Nightly bool
	// Stages must have succeeded since the range ended for the report to be complete.
	Stages   []string
	Settings []recon.Setting
}

// Draft is a report that is not yet issued. It is made from one snapshot of the facts.
type Draft struct {
	recon.Report
	t  *tx
	id recon.FactID
}

type draftLine struct {
	section recon.Section
	recon.Line
}

// DraftReport matches the facts. The caller holds the report's lock, and must Close the draft.
func (s *Store) DraftReport(ctx context.Context, request ReportRequest, now time.Time) (*Draft, error) {
	t, err := s.begin(ctx, sql.LevelRepeatableRead)
	if err != nil {
		return nil, err
	}
	draft := &Draft{t: t}
	if err := draft.match(ctx, request, now); err != nil {
		draft.Close()
		return nil, err
	}
	return draft, nil
}

func (d *Draft) match(ctx context.Context, request ReportRequest, now time.Time) error {
	t := d.t
	ids, err := t.reserveIDs(ctx, 1)
	if err != nil {
		return err
	}
	d.id = ids[0]
	covered, err := t.coverage(ctx)
	if err != nil {
		return err
	}
	judge := recon.Judge{Rules: t.rules, Now: now, Covered: covered}
	var lines []draftLine
	tally := judge.NewTally(request.Days, request.Options, func(section recon.Section, line recon.Line) {
		lines = append(lines, draftLine{section, line})
	})
	err = t.judgeAll(ctx, judge, request.Days, func(verdicts []recon.Verdict) error {
		lines = lines[:0]
		for i := range verdicts {
			tally.Add(&verdicts[i])
		}
		return copyIn(ctx, t, "copy_report_lines", lines, d.lineColumns)
	})
	if err != nil {
		return err
	}
	posted, err := t.postedByDay(ctx, request.Days)
	if err != nil {
		return err
	}
	inputs, err := t.inputs(ctx, request)
	if err != nil {
		return err
	}
	d.Report = tally.Finish(posted, inputs)
	return inTurn(
		func() (err error) { d.Actions, err = t.unlistedActions(ctx, request.Nightly); return err },
		func() error { return t.exec(ctx, "add_suggestions", d.id) },
		func() error { return t.get(ctx, &d.Version, "next_report_version", t.scope) },
	)
}

func (d *Draft) lineColumns(line *draftLine) columns {
	body, _ := json.Marshal(&line.Line) // a line holds nothing that can fail to encode
	rank := 0
	if line.section == recon.SectionExceptions {
		rank = line.Type.Rank()
	}
	return columns{int64(d.id), string(line.section), int64(rank), date(line.Date), int64(line.Amount), string(line.ID), string(body)}
}

// postedByDay sums the postings themselves, apart from the match, so that the proof checks it.
func (t *tx) postedByDay(ctx context.Context, days recon.Range) (map[recon.Date]recon.Total, error) {
	posted := map[recon.Date]recon.Total{}
	var day recon.Date
	var total recon.Total
	return posted, t.each(ctx, "posted_by_day", columns{t.scope, date(days.From), date(days.To)},
		columns{(*date)(&day), &total.Count, &total.Amount}, func() { posted[day] = total })
}

func (t *tx) inputs(ctx context.Context, request ReportRequest) (recon.Inputs, error) {
	inputs := recon.Inputs{Sources: []recon.Source{}, Stages: []recon.StageInput{}, Settings: request.Settings}
	from, to := date(request.Days.From), date(request.Days.To)
	var source recon.Source
	var notOurs int
	into := columns{&source.Kind, &source.Name, &source.SHA256, &source.LoadedAt, &source.Rows, &notOurs,
		(*date)(&source.Dates.From), (*date)(&source.Dates.To)}
	err := t.each(ctx, "report_sources", columns{t.scope, from, to}, into, func() {
		source.LoadedAt = source.LoadedAt.In(t.rules.Zone).Truncate(time.Second)
		inputs.Sources, inputs.ForeignEvents = append(inputs.Sources, source), inputs.ForeignEvents+notOurs
	})
	if err != nil {
		return inputs, err
	}
	for _, stage := range request.Stages {
		at, err := t.lastSuccess(ctx, stage)
		if err != nil {
			return inputs, err
		}
		inputs.Stages = append(inputs.Stages, recon.StageInput{Stage: stage, LastSuccess: at})
	}
	problems, err := list[string](ctx, t, "report_problems", t.scope, from, to, (request.Days.To + 1).Start(t.rules.Zone))
	inputs.Problems = append([]string{}, problems...)
	return inputs, err
}

// Section streams one of the report's lists, in order. Only one can be open at a time.
func (d *Draft) Section(ctx context.Context, section recon.Section) iter.Seq2[recon.Line, error] {
	return func(yield func(recon.Line, error) bool) {
		var body sql.RawBytes
		var candidates int
		var label string
		for err := range d.t.scan(ctx, "report_lines", columns{d.id, section}, columns{&body, &candidates, &label}) {
			var line recon.Line
			if err == nil {
				err = json.Unmarshal(body, &line)
			}
			line.Suggest(label, candidates)
			if !yield(line, err) || err != nil {
				return
			}
		}
	}
}

// ReportFile is the file that a report was issued as.
type ReportFile struct {
	Format  string
	SHA256  string
	Content io.Reader
}

// Issue stores the report and its file, for good.
func (d *Draft) Issue(ctx context.Context, file ReportFile) error {
	body, err := json.Marshal(d.Report)
	if err != nil {
		return err
	}
	return inTurn(
		func() error {
			return d.t.exec(ctx, "add_report", d.id, d.t.scope, d.Version, date(d.From), date(d.To), d.IssuedAt, string(body), file.Format, file.SHA256)
		},
		func() error { return d.t.keepRaw(ctx, d.id, file.Content) },
		d.t.commit,
	)
}

// Close drops a draft that was not issued.
func (d *Draft) Close() { d.t.rollback() }
