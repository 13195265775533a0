package reports

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"slices"
	"time"

	"payrecon/recon"
	"payrecon/recon/report"
	"payrecon/sql/internal/dossier"
	"payrecon/sql/pg"
)

// exceptionLog brings the records of exceptions up to date with new verdicts. Whoever uses one
// holds the report's lock.
type exceptionLog struct {
	*pg.Tx
	judge recon.Judge
	// lookedAt are the items, beside the open ones, whose records may have to end.
	lookedAt []recon.ExceptionID
}

func beginExceptionLog(ctx context.Context, t *pg.Tx, judge recon.Judge) (*exceptionLog, error) {
	return &exceptionLog{Tx: t, judge: judge}, t.Exec(ctx, "begin_exceptions")
}

func (l *exceptionLog) add(ctx context.Context, d *dossier.Set, verdicts []recon.Verdict) error {
	return l.prepare(ctx, d, verdicts)()
}

// prepare does the part of add that needs no database.
func (l *exceptionLog) prepare(ctx context.Context, d *dossier.Set, verdicts []recon.Verdict) followUp {
	for i := range d.Decisions {
		l.lookedAt = append(l.lookedAt, l.Rules.Institution.ExceptionID(d.Decisions[i].Item))
	}
	var exceptions []judgedException
	for i := range verdicts {
		if v := &verdicts[i]; v.Type != "" {
			exceptions = append(exceptions, judgedException{v, l.judge.Line(v)})
		}
	}
	if len(exceptions) == 0 {
		return nothingMore
	}
	rows := pg.ArrayOf(exceptions, func(e *judgedException) pg.Columns { return l.row(d, e.Verdict, &e.line) })
	return func() error {
		return pg.InTurn(func() error { return l.addHistory(ctx, exceptions) }, func() error { return copyRows(ctx, l.Tx, "copy_exceptions", rows) })
	}
}

// addHistory records how the exceptions differ from their records.
func (l *exceptionLog) addHistory(ctx context.Context, exceptions []judgedException) error {
	before := map[recon.ExceptionID]recon.ExceptionState{}
	var id recon.ExceptionID
	var state recon.ExceptionState
	ids := pg.Texts(pg.ArrayOf(exceptions, func(e *judgedException) recon.ExceptionID { return e.line.ID }))
	if err := l.Each(ctx, "exception_states", pg.Columns{l.Scope, ids}, pg.Columns{&id, &state.Status, &state.Fingerprint}, func() { before[id] = state }); err != nil {
		return err
	}
	var steps []exceptionStep
	changed := map[recon.ExceptionID]changedException{}
	for i := range exceptions {
		e := &exceptions[i]
		was, now := before[e.line.ID], recon.ExceptionState{Status: e.ExceptionStatus(), Fingerprint: e.line.Fingerprint}
		if was.Changes(now) {
			changed[e.line.ID] = changedException{&e.line, len(steps)}
		}
		if kind := was.Then(now); kind != "" {
			steps = append(steps, exceptionStep{e.line.ID, kind, string(e.Type) + ": " + e.Reason})
		}
	}
	return pg.InTurn(func() error { return l.sayWhatChanged(ctx, changed, steps) }, func() error { return l.addSteps(ctx, steps) })
}

// changedException is one whose finding has changed, with the place of its step.
type changedException struct {
	now  *recon.Line
	step int
}

func (l *exceptionLog) sayWhatChanged(ctx context.Context, changed map[recon.ExceptionID]changedException, steps []exceptionStep) error {
	if len(changed) == 0 {
		return nil
	}
	var was recon.Line
	return l.Each(ctx, "exception_lines", pg.Columns{l.Scope, pg.Texts(slices.Collect(maps.Keys(changed)))}, pg.Columns{pg.JSON(&was)}, func() {
		e := changed[was.ID]
		steps[e.step].text += " " + e.now.ChangeSince(was)
	})
}

type judgedException struct {
	*recon.Verdict
	line recon.Line
}

// exceptionStep is one entry in an exception's history.
type exceptionStep struct {
	id         recon.ExceptionID
	kind, text string
}

func (l *exceptionLog) addSteps(ctx context.Context, steps []exceptionStep) error {
	return pg.CopyIn(ctx, l.Tx, "copy_exception_changes", steps, func(s *exceptionStep) pg.Columns {
		return pg.Columns{int64(l.Scope), string(s.id), l.judge.Now, s.kind, s.text}
	})
}

func (l *exceptionLog) row(d *dossier.Set, v *recon.Verdict, line *recon.Line) pg.Columns {
	body, _ := json.Marshal(line) // a line holds nothing that can fail to encode
	proposer, ended := recon.Actor(""), time.Time{}
	if v.Closed() {
		ended = recon.Latest(line.Proposal.ApprovedAt, l.Rules.ClosedOn(v).Start(l.Rules.Zone))
	} else if line.Proposal != nil {
		proposer = line.Proposal.By
	}
	return pg.Columns{
		int64(l.Scope), string(line.ID), string(v.Key), int64(v.Anchor), int64(d.Home(v.Anchor)), string(v.ExceptionStatus()), string(v.Type),
		pg.Date(v.Date), int64(line.Amount), int64(line.AtRisk), line.Owner, string(proposer),
		line.Fingerprint, v.Basis(), v.Reason, string(body), l.judge.Now, pg.OptionalTime(ended),
	}
}

// finish stores the records and their history. allOpen says that every open exception was judged.
func (l *exceptionLog) finish(ctx context.Context, allOpen bool) error {
	return pg.InTurn(
		func() error { return l.PlanFreely(ctx) },
		func() error { return l.addEnded(ctx, allOpen) },
		func() error { return l.Exec(ctx, "drop_unchanged_exceptions") },
		func() error { return l.Exec(ctx, "record_exceptions") },
	)
}

// addEnded adds those that were looked at and are exceptions no more, as cleared or as removed by a setting.
func (l *exceptionLog) addEnded(ctx context.Context, allOpen bool) error {
	var ended, wereOpen []recon.ExceptionID
	var id recon.ExceptionID
	var open bool
	err := l.Each(ctx, "ended_exceptions", pg.Columns{l.Scope, allOpen, pg.Texts(l.lookedAt)}, pg.Columns{&id, &open}, func() {
		if ended = append(ended, id); open {
			wereOpen = append(wereOpen, id)
		}
	})
	if err != nil || len(ended) == 0 {
		return err
	}
	newest, change, err := lastSettings(ctx, l.Tx)
	if err != nil {
		return err
	}
	removed, err := l.removed(ctx, change, wereOpen)
	if err != nil {
		return err
	}
	settings := pg.ArrayOf(ended, func(id *recon.ExceptionID) string { return removed[*id] })
	steps := pg.ArrayOf(ended, func(id *recon.ExceptionID) exceptionStep {
		status, text := recon.Ending(removed[*id])
		return exceptionStep{*id, string(status), text}
	})
	if err := l.addSteps(ctx, steps); err != nil {
		return err
	}
	statuses := pg.ArrayOf(steps, func(s *exceptionStep) string { return s.kind })
	return l.Exec(ctx, "end_exceptions", l.Scope, l.judge.Now, pg.Texts(ended), pg.Texts(statuses), pg.Texts(settings), newest)
}

// lastSettings gives the newest version, by whose settings the open exceptions were judged, with what has changed since.
func lastSettings(ctx context.Context, t *pg.Tx) (version int, change recon.SettingsChange, err error) {
	var recorded []recon.Setting
	if err = t.Row(ctx, "last_settings", pg.Columns{t.Scope}, pg.Columns{&version, pg.JSON(&recorded)}); err == nil {
		change, err = t.Rules.ChangeSince(recorded)
	}
	return version, change, err
}

// removed names the setting behind each of the ended exceptions that facts alone would have left open.
func (l *exceptionLog) removed(ctx context.Context, change recon.SettingsChange, ended []recon.ExceptionID) (map[recon.ExceptionID]string, error) {
	removed := map[recon.ExceptionID]string{}
	if change.None() {
		return removed, nil
	}
	if err := l.PlanByIndex(ctx); err != nil {
		return nil, err
	}
	for chunk := range slices.Chunk(ended, judgedAtOnce) {
		d := dossier.NewSet()
		if _, err := openItems(ctx, l.Tx, d, chunk); err != nil {
			return nil, err
		}
		var failed error
		maps.Copy(removed, change.Removed(l.judge, chunk, func(rules recon.Rules) []*recon.Item {
			summaries, err := summariesAmong(ctx, l.Tx, rules, chunk)
			failed = cmp.Or(failed, err)
			return append(rules.Group(d.Facts), summaries...)
		}))
		if failed != nil {
			return nil, failed
		}
	}
	return removed, l.PlanFreely(ctx)
}

// listRemoved adds the exceptions that settings have removed to the draft.
func (d *Draft) listRemoved(ctx context.Context, earlier earlierReports) error {
	reports := []recon.FactID{earlier.since.lines, earlier.revised.lines, earlier.revised.lines}
	sections := []report.Section{report.SectionExceptions, report.SectionExceptions, report.SectionRemoved}
	newest := d.Version - 1
	oldest := min(cmp.Or(earlier.since.Version, newest), cmp.Or(earlier.revised.Version, newest))
	if earlier.revised.Summary.Removed > 0 {
		oldest = 0
	}
	var r recon.Removal
	return d.t.Each(ctx, "add_removed_lines", pg.Columns{d.t.Scope, newest, pg.Numbers(reports), pg.Texts(sections), oldest}, pg.Columns{&r.Setting, &r.Count, &r.Amount}, func() {
		d.Removed = append(d.Removed, r)
		d.Summary.Removed += r.Count
		d.Lines[report.SectionRemoved] += r.Count
	})
}
