package publish

import (
	"context"
	"fmt"
	"time"

	"payrecon/exporters"
	"payrecon/jobs/internal/job"
	"payrecon/recon"
	"payrecon/recon/report"
	"payrecon/sql/ops"
	"payrecon/sql/pg"
	"payrecon/sql/reports"
)

// RunStage reports the days of a rerun or else, if they are zero, those of the nightly report.
// again, if set, is the incomplete nightly report that is to be replaced.
func (j Jobs) RunStage(ctx context.Context, run *ops.Run, days recon.Range, again *report.Report) (*Issued, error) {
	err, nightly := j.Intake.ApplyDeliveries(ctx, run.Counts), days == recon.Range{}
	if err == nil && nightly {
		days, err = j.nightlyDays(ctx, again)
	}
	if err != nil {
		return nil, err
	}
	issued, err := j.issue(ctx, Request{Days: days, Format: exporters.XLSX, nightly: nightly})
	if issued == nil {
		return nil, err
	}
	summary := issued.Summary
	run.Counts["items"], run.Counts["matched"], run.Counts["waiting"] = summary.Items, summary.Matched, summary.Waiting
	run.Counts["open_exceptions"], run.Message = summary.OpenExceptions, issued.Path
	return issued, err
}

// nightlyDays run from the nightly position through yesterday. An incomplete report that is issued
// again gains no day that has ended since, whose own inputs are not due before the next slot.
func (j Jobs) nightlyDays(ctx context.Context, again *report.Report) (recon.Range, error) {
	if again != nil {
		latest, err := j.Reports.LastNightlyReport(ctx)
		if err == nil && latest.Version != again.Version {
			err = job.Skipped(fmt.Sprintf("version %d has been issued meanwhile", latest.Version))
		}
		return again.Range, err
	}
	from, err := j.nightlyStart(ctx)
	days := recon.Range{From: from, To: j.Today() - 1}
	if err == nil && days.From > days.To {
		err = job.Skipped(fmt.Sprintf("every day through %s has a complete report", days.To))
	}
	return days, err
}

// nightlyStart is the first day of the next nightly report. The first ever starts at yesterday, or
// on the day that other stages began to work if that was earlier, so that no day of theirs is left out.
// None starts before match.start_date, for which no ledger is fetched.
func (j Jobs) nightlyStart(ctx context.Context) (recon.Date, error) {
	began, err := j.DB.InitDay(ctx, pg.FirstRun, j.Today())
	if err != nil {
		return 0, err
	}
	start, err := j.DB.InitDay(ctx, pg.NextReportStart, min(began, j.Today()-1))
	return max(start, j.Rules().Match.StartDate), err
}

// DescribeInputs changes whenever something arrives that the report may lack.
func (j Jobs) DescribeInputs(ctx context.Context, report report.Report) (string, error) {
	covered, err := j.Store.Coverage(ctx)
	if err != nil {
		return "", err
	}
	records, err := j.Store.RecordDays(ctx, report.Range)
	if err != nil {
		return "", err
	}
	stages, err := j.Ops.EndedStages(ctx, j.FetchStages, time.Time{})
	var fresh []string
	for _, stage := range stages {
		if j.Rules().DateOf(stage.LastSuccess) > report.To {
			fresh = append(fresh, stage.Last.Stage)
		}
	}
	return fmt.Sprint(report.Version, covered.Sorted(), pg.ArrayOf(records, (*recon.RecordDay).RailDate), fresh), err
}

// HasFewerGaps reports whether a new version of an incomplete nightly report would lack less.
func (j Jobs) HasFewerGaps(ctx context.Context, report report.Report, timeout time.Duration) (fewer bool, err error) {
	ctx, cancel := job.WithStageTimeout(ctx, timeout)
	defer cancel()
	err = j.asReport(ctx, func(ctx context.Context) error {
		if latest, err := j.Reports.LastNightlyReport(ctx); err != nil || latest.Version != report.Version {
			return err
		}
		draft, err := j.Reports.DraftReport(ctx, reports.Request{Days: report.Range, Nightly: true, Stages: j.FetchStages}, j.Now())
		if err != nil {
			return err
		}
		defer draft.Close()
		fewer = len(draft.IncompleteBecause) < len(report.IncompleteBecause)
		return nil
	})
	return fewer, job.ExplainStop(ctx, err)
}

// IsBehind reports whether the last nightly report leaves a day unproved that payrecon worked on.
func (j Jobs) IsBehind(ctx context.Context, last report.Report, due recon.Date) (bool, error) {
	if last.Version != 0 {
		return last.To < due || !last.Complete || !last.Balanced(), nil
	}
	began, err := j.DB.DaySetpoint(ctx, pg.FirstRun)
	return began != 0 && began <= due, err
}
