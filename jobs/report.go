package jobs

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"iter"

	"payrecon/exporters"
	"payrecon/recon"
	"payrecon/sql/ops"
	"payrecon/sql/pg"
	"payrecon/sql/reports"
)

// MaxReportDays is the longest range of one report.
const MaxReportDays = 3660

// ReportRequest says what to report, and where to.
type ReportRequest struct {
	Days        recon.Range
	Format      exporters.Format
	ListMatched bool
	To          Destination

	// Progress is told the share of the items that have been judged, from 0 to 1.
	Progress func(float64)

	nightly bool
}

// IssuedReport is a report that has been stored.
type IssuedReport struct {
	recon.Report
	// Path is empty if the file went to a writer.
	Path string
}

// Report matches stored facts and issues a new version. It contacts no service. A proof that does
// not balance is an error, and its report is issued all the same, as the evidence.
func (j Jobs) Report(ctx context.Context, request ReportRequest) (issued *IssuedReport, err error) {
	err = j.asReport(ctx, func(ctx context.Context) (err error) {
		issued, err = j.issue(ctx, request)
		return err
	})
	return issued, err
}

// reportStage reports the days of a rerun, or else from the nightly position through yesterday.
func (j Jobs) reportStage(ctx context.Context, run *ops.Run, days recon.Range) (*IssuedReport, error) {
	nightly := days == recon.Range{}
	if nightly {
		from, err := j.nightlyStart(ctx)
		if err != nil {
			return nil, err
		}
		if days = (recon.Range{From: from, To: j.Today() - 1}); days.From > days.To {
			return nil, skipped(fmt.Sprintf("every day through %s has a complete report", days.To))
		}
	}
	return j.issueInRun(ctx, run, days, nightly)
}

func (j Jobs) issueInRun(ctx context.Context, run *ops.Run, days recon.Range, nightly bool) (*IssuedReport, error) {
	issued, err := j.issue(ctx, ReportRequest{Days: days, Format: exporters.XLSX, nightly: nightly})
	if issued == nil {
		return nil, err
	}
	summary := issued.Summary
	run.Counts["items"], run.Counts["matched"], run.Counts["waiting"] = summary.Items, summary.Matched, summary.Waiting
	run.Counts["open_exceptions"], run.Message = summary.OpenExceptions, issued.Path
	return issued, err
}

// nightlyStart is the first day of the next nightly report. The first ever starts at yesterday, or
// on the day that other stages began to work if that was earlier, so that no day of theirs is left out.
// None starts before match.start_date, for which no ledger is fetched.
func (j Jobs) nightlyStart(ctx context.Context) (recon.Date, error) {
	began, err := j.day(ctx, pg.FirstRun, j.Today())
	if err != nil {
		return 0, err
	}
	start, err := j.day(ctx, pg.NextReportStart, min(began, j.Today()-1))
	return max(start, j.rules().Match.StartDate), err
}

// firstRun is the day on which the stages began to work, or zero if they have not.
func (j Jobs) firstRun(ctx context.Context) (recon.Date, error) {
	text, err := j.DB.Setpoint(ctx, pg.FirstRun)
	if err != nil || text == "" {
		return 0, err
	}
	return recon.ParseDate(text)
}

// day reads a setpoint that holds a date, which it sets to initial if it was never set.
func (j Jobs) day(ctx context.Context, name pg.Setpoint, initial recon.Date) (recon.Date, error) {
	text, err := j.DB.InitSetpoint(ctx, name, initial.String())
	if err != nil {
		return 0, err
	}
	return recon.ParseDate(text)
}

func (j Jobs) issue(ctx context.Context, request ReportRequest) (*IssuedReport, error) {
	if err := j.noteAccounts(ctx); err != nil {
		return nil, err
	}
	if j.rules().Reading.AcceptUniquePairs {
		if err := j.Reports.TieUniquePairs(ctx, j.now()); err != nil {
			return nil, err
		}
	}
	draft, err := j.Reports.DraftReport(ctx, reports.Request{
		Days: request.Days, Nightly: request.nightly, Program: Version(), Progress: request.Progress, Stages: j.stagesThatFetch(), Settings: j.Reporting.Settings,
		Options: recon.ReportOptions{ListMatched: request.ListMatched, FullAccounts: j.Reporting.FullAccounts},
	}, j.now())
	if err != nil {
		return nil, err
	}
	defer draft.Close()

	out, err := j.openOutput(request.To, draft.Report, request.Format)
	if err != nil {
		return nil, fmt.Errorf("cannot write the report: %w", err)
	}
	defer out.discard()
	hash := sha256.New()
	err = exporters.Write(io.MultiWriter(out.file, hash), request.Format, draft.Report, func(section recon.Section) iter.Seq2[recon.Line, error] {
		return draft.Section(ctx, section)
	})
	if err != nil {
		return nil, fmt.Errorf("cannot write the report: %w", err)
	}
	file := reports.File{Format: string(request.Format), SHA256: hex.EncodeToString(hash.Sum(nil)), Content: fromStart(out.file)}
	if err := draft.Issue(ctx, file); err != nil {
		return nil, err
	}
	if err := out.publish(); err != nil {
		return nil, fmt.Errorf("version %d is stored, but its file could not be written: %w", draft.Version, err)
	}
	issued := &IssuedReport{draft.Report, out.path}
	if !issued.Balanced() {
		return issued, fmt.Errorf("the proof of version %d does not balance (%s unexplained): do not sign it, and report this as a defect",
			issued.Version, issued.Proof.Unexplained)
	}
	if draft.Nightly() && issued.Complete {
		// The position moves only now that the file is in place, so a crash leads to another version.
		err = j.DB.SetSetpoint(ctx, pg.NextReportStart, j.rules().Match.Calendar.NextReportStart(request.Days).String())
	}
	return issued, err
}

// stagesThatFetch are the configured stages without which a report may lack facts.
func (j Jobs) stagesThatFetch() (stages []string) {
	if j.EES.URL != "" {
		stages = append(stages, string(Pull))
	}
	if j.PayCenter.URL != "" {
		stages = append(stages, string(Poll))
	}
	return stages
}
