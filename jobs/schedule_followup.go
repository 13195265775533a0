package jobs

import (
	"context"
	"fmt"
	"slices"
	"time"

	"payrecon/recon"
	"payrecon/sql/ops"
	"payrecon/sql/reports"
)

// watch is what a keeper remembers about an incomplete report.
type watch struct {
	// inputs are those that were last found to close none of its gaps.
	inputs string
	// days are the report's, unless this keeper has issued it again.
	days     recon.Range
	failures int
	retryAt  time.Time
}

// followUp issues an incomplete nightly report again once one of its reasons is gone. Only a
// draft can tell which days it needs, so one is made whenever the inputs have changed.
func (k *keeper) followUp(ctx context.Context) error {
	report, err := k.Reports.LastNightlyReport(ctx)
	if err == nil && report.Complete && report.Range == k.watch.days {
		return k.announce(ctx)
	}
	if err != nil || report.Version == 0 || report.Complete || k.now().Before(k.watch.retryAt) {
		return err
	}
	inputs, err := k.describeInputs(ctx, report)
	if err != nil || inputs == k.watch.inputs {
		return err
	}
	return k.alone(ctx, func(ctx context.Context, slot ops.Slot) error {
		if slices.Contains(slot.Pending, string(Report)) {
			return nil // the slot's own report will cover these days
		}
		k.watch.failures++
		k.watch.retryAt = k.now().Add(retryPause(k.watch.failures))
		arrived, err := k.hasFewerGaps(ctx, report)
		if err != nil {
			return err
		}
		if arrived {
			request := k.request(string(Report))
			request.again, request.Finished = &report, func(run ops.Run) { k.note(ctx, run) }
			if result, err := k.Run(ctx, request); err != nil || slices.Contains(result.Failed(), string(Report)) {
				return err
			}
		}
		if k.watch = (watch{inputs: inputs}); !arrived {
			k.watch.days = report.Range
		}
		return nil
	})
}

// announce sends the morning mail of a rerun that took the incomplete report's place.
func (k *keeper) announce(ctx context.Context) error {
	k.watch = watch{}
	request := k.request(string(Notify))
	if len(request.Stages) == 0 {
		return nil
	}
	request.Finished = func(run ops.Run) { k.note(ctx, run) }
	_, err := k.Run(ctx, request)
	return err
}

// describeInputs changes whenever something arrives that the report may lack.
func (j Jobs) describeInputs(ctx context.Context, report recon.Report) (string, error) {
	covered, err := j.Store.Coverage(ctx)
	if err != nil {
		return "", err
	}
	stages, err := j.Ops.EndedStages(ctx, j.stagesThatFetch())
	var fresh []string
	for _, stage := range stages {
		if j.rules().DateOf(stage.LastSuccess) > report.To {
			fresh = append(fresh, stage.Last.Stage)
		}
	}
	return fmt.Sprint(report.Version, covered.Sorted(), fresh), err
}

func (k *keeper) hasFewerGaps(ctx context.Context, report recon.Report) (fewer bool, err error) {
	ctx, cancel := withStageTimeout(ctx, k.stageTimeout)
	defer cancel()
	err = k.asReport(ctx, func(ctx context.Context) error {
		if latest, err := k.Reports.LastNightlyReport(ctx); err != nil || latest.Version != report.Version {
			return err
		}
		draft, err := k.Reports.DraftReport(ctx, reports.Request{Days: report.Range, Nightly: true, Stages: k.stagesThatFetch()}, k.now())
		if err != nil {
			return err
		}
		defer draft.Close()
		fewer = len(draft.IncompleteBecause) < len(report.IncompleteBecause)
		return nil
	})
	return fewer, explainStop(ctx, err)
}

// reportAgain is the report stage for the days of an incomplete nightly report. It adds no day
// that has ended since, whose own inputs are not due before the next slot.
func (j Jobs) reportAgain(ctx context.Context, run *ops.Run, incomplete *recon.Report) (*IssuedReport, error) {
	latest, err := j.Reports.LastNightlyReport(ctx)
	if err != nil {
		return nil, err
	}
	if latest.Version != incomplete.Version {
		return nil, skipped(fmt.Sprintf("version %d has been issued meanwhile", latest.Version))
	}
	return j.issueInRun(ctx, run, incomplete.Range, true)
}

// isBehind reports whether the last nightly report leaves a day unproved that payrecon worked on.
func (j Jobs) isBehind(ctx context.Context, last recon.Report, due recon.Date) (bool, error) {
	if last.Version != 0 {
		return last.To < due || !last.Complete || !last.Balanced(), nil
	}
	began, err := j.firstRun(ctx)
	return began != 0 && began <= due, err
}
