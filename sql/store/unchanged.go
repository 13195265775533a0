package store

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"slices"

	"payrecon/recon"
)

// grounds are all that a report's figures and lines follow from, apart from the clock.
type grounds struct {
	Program, Settings, JudgedUnder string
	Options                        recon.ReportOptions
	// KnownThrough stands for the facts, and Prior and Since are the reports that it is compared with.
	KnownThrough, Prior, Since recon.FactID
	FirstReported              recon.Date
	Covered, Unloaded          recon.Days
	Statement                  []recon.StatementLine
	Posted                     map[recon.Date]recon.Total
	Inputs                     recon.Inputs
	// Over is set once the range has ended, and Fetched for each stage that has succeeded since.
	Over    bool
	Fetched []bool
}

func (t *tx) grounds(ctx context.Context, request ReportRequest, judge recon.Judge, earlier earlierReports) (grounds, error) {
	g := grounds{
		Program: request.Program, Settings: judge.Version(), Options: request.Options,
		Prior: earlier.prior.id, Since: earlier.since.id, Covered: judge.Covered, Over: request.Days.To < t.rules.DateOf(judge.Now),
	}
	err := inTurn(
		func() error { return t.get(ctx, &g.KnownThrough, "newest_write", t.scope) },
		func() (err error) { g.JudgedUnder, err = t.setpoint(ctx, matchVersion); return err },
		func() (err error) { g.Statement, err = t.statement(ctx, request.Days); return err },
		func() (err error) { g.Posted, err = t.postedByDay(ctx, request.Days); return err },
		func() (err error) { g.Inputs, err = t.inputs(ctx, request); return err },
	)
	if err == nil && g.Prior != 0 {
		err = t.each(ctx, "first_reported_day", columns{t.scope}, columns{(*date)(&g.FirstReported)}, func() {})
	}
	g.Unloaded = g.Inputs.Unloaded // which a report's JSON leaves out
	for _, stage := range g.Inputs.Stages {
		g.Fetched = append(g.Fetched, !stage.LastSuccess.Before((request.Days.To + 1).Start(t.rules.Zone)))
	}
	return g, err
}

// digest is the same for two reports of one range that would come out the same.
func (g grounds) digest() []byte {
	g.JudgedUnder, g.Inputs.Stages = "", slices.Clone(g.Inputs.Stages)
	for i, stage := range g.Inputs.Stages {
		g.Inputs.Stages[i] = recon.StageInput{Stage: stage.Stage}
	}
	text, _ := json.Marshal(g) // they hold nothing that can fail to encode
	sum := sha256.Sum256(text)
	return sum[:]
}

// repeats reports whether judging again would give the last version of the range once more, and
// would change no finding.
func (g grounds) repeats(last earlierReport, judge recon.Judge) bool {
	inTime := !judge.Now.Before(last.IssuedAt) && (last.holdsUntil.IsZero() || judge.Now.Before(last.holdsUntil))
	return last.id != 0 && inTime && g.JudgedUnder == g.Settings && slices.Equal(last.grounds, g.digest())
}

// repeat makes the draft a new version with the last one's figures and lines, if it would have
// those anyway and they are as they were issued.
func (d *Draft) repeat(ctx context.Context, last earlierReport, judge recon.Judge) (repeated bool, err error) {
	if !d.grounds.repeats(last, judge) {
		return false, nil
	}
	if d.linesDigest, err = d.t.digestLines(ctx, last.lines, false); err != nil {
		return false, err
	}
	if digest, err := d.t.recordDigest(ctx, last.id, d.linesDigest, last.body); err != nil || digest != last.digest {
		return false, err
	}
	d.Report, d.lines, d.holdsUntil = last.Report, last.lines, last.holdsUntil
	d.IssuedAt, d.Inputs.Stages, d.Inputs.Sources = judge.IssuedAt(), d.grounds.Inputs.Stages, d.grounds.Inputs.Sources
	d.Revises, d.Lines[recon.SectionChanges] = &recon.Revision{Version: last.Version, Proof: last.Proof}, 0
	return true, d.number(ctx)
}
