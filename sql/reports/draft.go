package reports

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"time"

	"payrecon/recon"
	"payrecon/recon/notice"
	"payrecon/recon/report"
	"payrecon/sql/internal/dossier"
	"payrecon/sql/pg"
)

// Request says what to report on.
type Request struct {
	Days    recon.Range
	Options recon.ReportOptions
	// Nightly is set for the report that moves the nightly position.
	Nightly bool
	// Stages must have succeeded since the range ended for the report to be complete.
	Stages   []string
	Settings []recon.Setting
	// Program is payrecon's version.
	Program string
	// Progress, if set, is told the share of the items that have been judged.
	Progress func(float64)
}

// Draft is a report that is not yet issued. It is made from one snapshot of the facts.
type Draft struct {
	report.Report
	lineSource
	t       *pg.Tx
	nightly bool
	// knownThrough is the number of the last write that it sees.
	knownThrough recon.FactID
	// subjects are the names of its items in the audit log.
	subjects []string
	// changedHits are the exceptions that standing rules have begun or ceased to explain.
	changedHits []recon.ExceptionID
}

// DraftReport matches the facts. The caller holds the report's lock, and must Close the draft.
func (s *Store) DraftReport(ctx context.Context, request Request, now time.Time) (*Draft, error) {
	if err := s.InferReturns(ctx, now); err != nil {
		return nil, err
	}
	t, err := s.beginChecked(ctx, now)
	if err != nil {
		return nil, err
	}
	draft := &Draft{t: t, nightly: request.Nightly}
	if err := draft.match(ctx, request, now); err != nil {
		draft.Close()
		return nil, err
	}
	return draft, nil
}

// mostChecks bounds how often a report starts again because a record was loaded as it began.
const mostChecks = 5

// beginChecked takes a snapshot in which each record has been checked. The report would otherwise pass for having seen it.
func (s *Store) beginChecked(ctx context.Context, now time.Time) (*pg.Tx, error) {
	for range mostChecks {
		if err := pg.InTurn(func() error { return dossier.CheckRecords(ctx, s.db) }, func() error { return s.watchBalances(ctx, now) }); err != nil {
			return nil, err
		}
		t, err := dossier.BeginSnapshot(ctx, s.db)
		if err != nil {
			return nil, err
		}
		checked, err := dossier.RecordsChecked(ctx, t)
		if checked && err == nil {
			return t, nil
		}
		if t.Rollback(); err != nil {
			return nil, err
		}
	}
	return nil, errors.New("statements are still being loaded: try again when that is done")
}

func (d *Draft) match(ctx context.Context, request Request, now time.Time) error {
	t := d.t
	var earlier earlierReports
	var judge recon.Judge
	ids, err := t.ReserveIDs(ctx, 1)
	if err != nil {
		return err
	}
	return pg.InTurn(
		func() (err error) { judge, err = dossier.NewJudge(ctx, t, now); return err },
		func() error { return d.applyStandingRules(ctx, &judge, ids[0]) },
		func() (err error) { earlier, err = findEarlier(ctx, t, request.Days); return err },
		func() error { return t.Get(ctx, &d.knownThrough, "newest_write", t.Scope) },
		func() error {
			d.lineSource = lineSource{id: ids[0], lines: ids[0], since: earlier.since.lines}
			return d.count(ctx, request, judge, earlier)
		},
		func() error { return d.proveBalances(ctx, judge) },
		func() error { return t.Get(ctx, &d.Version, "next_report_version", t.Scope) },
		func() error { return d.listRemoved(ctx, earlier) },
		func() error { return d.compare(ctx, earlier) },
		func() error { return t.Exec(ctx, "pack_lines", d.id) },
		func() error { return d.standInForNightly(ctx) },
		func() error { return d.listActions(ctx, earlier.revised) },
	)
}

// count gives the draft its figures.
func (d *Draft) count(ctx context.Context, request Request, judge recon.Judge, earlier earlierReports) error {
	var tally *report.Tally
	var statement []recon.StatementLine
	var checked []recon.CheckedDay
	var posted map[recon.Date]recon.Total
	var inputs report.Inputs
	err := pg.InTurn(
		func() (err error) { statement, err = dossier.Statement(ctx, d.t, request.Days); return err },
		func() (err error) { checked, err = dossier.CheckedDays(ctx, d.t, request.Days); return err },
		// The postings are summed apart from the match, so that the proof checks it.
		func() (err error) { posted, err = totalsByDay(ctx, d.t.DB, "posted_by_day", request.Days); return err },
		func() (err error) { inputs, err = readInputs(ctx, d.t, request); return err },
		func() (err error) { tally, err = d.tally(ctx, request, judge, earlier); return err },
	)
	if err != nil {
		return err
	}
	tally.Compare(statement, checked)
	d.Report = tally.Finish(posted, inputs)
	d.Program = request.Program
	return nil
}

// tally judges all that bears on the report, and stores its lines and the exceptions' records.
func (d *Draft) tally(ctx context.Context, request Request, judge recon.Judge, earlier earlierReports) (*report.Tally, error) {
	t := d.t
	summaries, err := dueSummaries(ctx, t, &judge, request.Days)
	if err != nil {
		return nil, err
	}
	restater, err := newRestater(ctx, t, judge, summaries, earlier.prior, request.Days.From)
	if err != nil {
		return nil, err
	}
	log, err := beginExceptionLog(ctx, t, judge)
	if err != nil {
		return nil, err
	}
	log.lookedAt = d.changedHits
	lines, err := beginLines(ctx, t, earlier)
	if err != nil {
		return nil, err
	}
	tally := report.NewTally(judge, request.Days, request.Options, lines.add)
	todo, err := dossier.NewDocket(ctx, t, request.Days, !request.Options.ListMatched)
	if err != nil {
		return nil, err
	}
	for shape := range todo.Routines {
		if err := summaries.Open(ctx, shape.Summary.Day); err != nil {
			return nil, err
		}
	}
	for _, id := range countRoutines(tally, judge, todo.Routines, summaries) {
		todo.Counted.Remove(id)
		todo.Dossiers = append(todo.Dossiers, id)
	}
	err = judgeAll(ctx, t, judge, summaries, append(todo.Dossiers, restater.late...), func(chunk *dossier.Set, verdicts []recon.Verdict, done float64) followUp {
		d.noteSubjects(request.Days, chunk, verdicts)
		for i := range verdicts {
			if !todo.Counted.Has(chunk.Home(verdicts[i].Anchor)) {
				tally.Add(&verdicts[i])
			}
		}
		record := log.prepare(ctx, chunk, verdicts)
		return func() error {
			if request.Progress != nil {
				defer request.Progress(done)
			}
			return pg.InTurn(func() error { return restater.restate(ctx, tally, chunk, verdicts) }, func() error { return lines.flush(ctx) }, record)
		}
	})
	if err != nil {
		return nil, err
	}
	restater.restateSummaries(tally, judge)
	return tally, pg.InTurn(
		func() error { return lines.flush(ctx) },
		func() error { return log.finish(ctx, true) },
	)
}

// Section streams one of the report's lists, in order. Only one can be open at a time.
func (d *Draft) Section(ctx context.Context, section report.Section) iter.Seq2[recon.Line, error] {
	return readSection(ctx, d.t, d.lineSource, section)
}

// File is the file that a report was issued as.
type File struct {
	Format  string
	SHA256  string
	Content io.Reader
}

// Issue stores the report and its file, for good.
func (d *Draft) Issue(ctx context.Context, file File) error {
	body, err := json.Marshal(d.Report)
	if err != nil {
		return err
	}
	digest, err := recordDigest(ctx, d.t, d.lineSource, body)
	if err != nil {
		return err
	}
	return pg.InTurn(
		func() error {
			return d.t.Exec(ctx, "add_report", d.id, d.t.Scope, d.Version, pg.Date(d.From), pg.Date(d.To), d.IssuedAt, string(body), file.Format, file.SHA256,
				digest, d.nightly, d.knownThrough, d.since, d.lines)
		},
		func() error { return d.t.KeepRaw(ctx, d.id, file.Content) },
		func() error { return tellReport(ctx, d.t, d.Report, d.nightly) },
		d.t.Commit,
	)
}

// Close drops a draft that was not issued.
func (d *Draft) Close() { d.t.Rollback() }

func tellReport(ctx context.Context, t *pg.Tx, issued report.Report, nightly bool) error {
	n := pg.News{Notices: []notice.Notice{notice.OfReport(issued, nightly)}}
	if err := t.Tell(ctx, pg.Webhook, n); err != nil || !nightly {
		return err
	}
	// A mail is dated, so it needs no order, and a dead one must not hold back every later morning's.
	n.Notices[0].Subject = fmt.Sprint("report ", issued.Version)
	return t.Tell(ctx, pg.Email, n)
}
