package pay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"payrecon/jobs/internal/job"
	"payrecon/recon"
	"payrecon/sql/custody"
	"payrecon/sql/ops"
	"payrecon/sql/pg"
	"payrecon/sql/store"
)

// Dispatch admits the staged rows, holds what the limits stop, and sends the rest of the queue.
func (j Jobs) Dispatch(ctx context.Context, run *ops.Run) error {
	admitted, err := j.Store.AdmitStaged(ctx, j.Now())
	if err != nil {
		return err
	}
	for state, count := range admitted {
		run.Counts[string(state)] = count
	}
	if reason := j.vouch(ctx); reason != nil {
		due, err := j.screen(ctx, false, run.Counts)
		if run.Counts["queued"] = len(due); err != nil {
			return err
		}
		return reason
	}
	return j.withHub(ctx, run.Counts, func(ctx context.Context, session *hubSession) error {
		due, err := j.screen(ctx, true, run.Counts)
		if err != nil {
			return err
		}
		if len(due) > 0 {
			if err := session.proveLegacyLookup(ctx); err != nil {
				return err
			}
		}
		return session.withSender(ctx, func(ctx context.Context, s *sender) error { return s.sendQueue(ctx, due) })
	})
}

func (c Config) whyNotSend() job.Skipped {
	switch {
	case c.URL == "":
		return noPayCenter
	case !c.Send:
		return "paycenter.send is false"
	default:
		return ""
	}
}

// vouch returns an error unless payments may leave. It is a [job.Skipped] if that is by choice, or by a pause.
func (j Jobs) vouch(ctx context.Context) error {
	if reason := j.PayCenter.whyNotSend(); reason != "" {
		return reason
	}
	pause, err := j.Custody.Vouch(ctx, j.Now())
	if err == nil && pause != (custody.Pause{}) {
		return job.Skipped(pause.String())
	}
	if err != nil {
		return err
	}
	refusal, err := j.Custody.EnvironmentRefusal(ctx)
	settled := false
	if refusal == "" && err == nil {
		refusal, settled, err = j.whyLegacyIsNeeded(ctx)
	}
	if refusal != "" {
		return errors.New(refusal)
	}
	if settled {
		err = j.DB.SetSetpoint(ctx, pg.LegacyCheck, noLegacyPayments)
	}
	if err != nil {
		return err
	}
	wait, err := j.whyAwaitPull(ctx)
	if wait != "" {
		return wait
	}
	return err
}

// whyNotSend is vouch for a caller that changes nothing.
func (j Jobs) whyNotSend(ctx context.Context) (job.Skipped, error) {
	pause, err := j.Custody.Paused(ctx)
	if reason := cmp.Or(j.PayCenter.whyNotSend(), job.Skipped(pause.String())); reason != "" || err != nil {
		return reason, err
	}
	refusal, err := j.Custody.EnvironmentRefusal(ctx)
	if refusal == "" && err == nil {
		refusal, _, err = j.whyLegacyIsNeeded(ctx)
	}
	if refusal == "" && err == nil {
		return j.whyAwaitPull(ctx)
	}
	return job.Skipped(refusal), err
}

// holdsIn leaves out of the limits what waits for approval, which spends nothing today.
func holdsIn(queue store.Queue, limits recon.Limits, now time.Time) map[recon.FactID]recon.Observation {
	holds := limits.Screen(without(slices.Clone(queue.Due), queue.ToApprove), queue.SentToday, now)
	maps.Copy(holds, queue.ToApprove)
	return holds
}

func without(due []recon.Due, holds map[recon.FactID]recon.Observation) []recon.Due {
	return slices.DeleteFunc(due, func(d recon.Due) bool {
		_, held := holds[d.Transfer]
		return held
	})
}

// screen holds the transfers that need approval, that a limit stops or that are look-alikes, and returns the others that are due.
func (j Jobs) screen(ctx context.Context, toSend bool, counts ops.Counts) ([]recon.Due, error) {
	now, limits := j.Now(), j.PayCenter.Limits
	if !toSend {
		// Waiting too long becomes an exception even while nothing is being sent.
		limits = recon.Limits{MaxQueueAge: limits.MaxQueueAge}
	}
	queue, err := j.Store.Queue(ctx, now, toSend)
	if err != nil {
		return nil, err
	}
	holds := holdsIn(queue, limits, now)
	if len(holds) == 0 {
		return queue.Due, nil
	}
	err = j.Store.ObserveAll(ctx, slices.Sorted(maps.Keys(holds)), func() store.Decide {
		delete(counts, "held")
		return func(it *recon.Item) []recon.Observation {
			if !j.Rules().CanHold(it, holds[it.Transfer.ID]) {
				return nil
			}
			counts["held"]++
			return []recon.Observation{holds[it.Transfer.ID]}
		}
	})
	if err != nil {
		return nil, err
	}
	return without(queue.Due, holds), nil
}

func (s *sender) sendQueue(ctx context.Context, due []recon.Due) error {
	due, err := s.probe(ctx, due)
	if err != nil {
		return err
	}
	err = s.forEach(ctx, transfersOf(due), s.deliver)
	switch left := s.counts["requeued"]; {
	case errors.Is(err, errServiceDown):
		return errors.Join(err, s.Persist(ctx, func(ctx context.Context) error {
			return s.DB.SetSetpoint(ctx, pg.DispatchStop, err.Error())
		}))
	case err == nil && left > 0:
		return fmt.Errorf("%d left in the queue for the next run: %w", left, s.streak.last)
	default:
		return err
	}
}

func transfersOf(due []recon.Due) []recon.FactID {
	return pg.ArrayOf(due, func(d *recon.Due) recon.FactID { return d.Transfer })
}

// probe follows a stored stop: it tries one payment alone, and returns the rest of the queue only
// if that is answered properly.
func (s *sender) probe(ctx context.Context, due []recon.Due) ([]recon.Due, error) {
	stop, err := s.DB.Setpoint(ctx, pg.DispatchStop)
	if err != nil || stop == "" {
		return due, err
	}
	// The least tried goes first, so that a payment which always fails cannot keep the stop in place.
	slices.SortStableFunc(due, func(a, b recon.Due) int { return a.Attempts - b.Attempts })
	for i, d := range due {
		items, err := s.Store.Transfers(ctx, []recon.FactID{d.Transfer})
		if err != nil {
			return nil, err
		}
		switch result, err := s.try(ctx, items[0], 1); {
		case err != nil:
			return nil, err
		case result.longNotes:
			s.leave(items[0], result.failure)
		case result.failure != nil:
			return nil, fmt.Errorf("dispatch stays stopped, because one payment tried alone failed too: %w", result.failure)
		case result.posted:
			s.Log.Info("PayCenter answers again: dispatch goes on")
			return due[i+1:], s.DB.SetSetpoint(ctx, pg.DispatchStop, "")
		}
	}
	return nil, nil
}

// DispatchPreview is what dispatch would do now.
type DispatchPreview struct {
	// Staged counts the new rows of the staging table, by what would become of them.
	Staged store.AdmissionCounts
	// Due also has those that would be held for approval before they are due.
	Due []recon.Due
	// Holds has the hold for each of them that would be stopped.
	Holds map[recon.FactID]recon.Observation
	// WhyNot is set when dispatch would send none of them.
	WhyNot string
}

// PreviewDispatch changes nothing, and contacts no service.
func (j Jobs) PreviewDispatch(ctx context.Context) (preview DispatchPreview, err error) {
	if err := j.DB.Rehearse(ctx, func(ctx context.Context) error { return j.rehearseDispatch(ctx, &preview) }); err != nil {
		return preview, err
	}
	whyNot, err := j.whyNotSend(ctx)
	preview.WhyNot = string(whyNot)
	return preview, err
}

func (j Jobs) rehearseDispatch(ctx context.Context, preview *DispatchPreview) (err error) {
	if preview.Staged, err = j.AdmitStaged(ctx); err != nil {
		return err
	}
	now := j.Now()
	queue, err := j.Store.Queue(ctx, now, true)
	if err != nil {
		return err
	}
	preview.Due, preview.Holds = queue.Due, holdsIn(queue, j.PayCenter.Limits, now)
	notDue := maps.Clone(queue.ToApprove)
	err = j.Store.EachTransfer(ctx, transfersOf(queue.Due), func(it *recon.Item) {
		delete(notDue, it.Transfer.ID)
		for _, hold := range it.HoldForEvent(now) {
			preview.Holds[it.Transfer.ID] = hold
		}
	})
	if err != nil {
		return err
	}
	return j.Store.EachTransfer(ctx, slices.Sorted(maps.Keys(notDue)), func(it *recon.Item) {
		if t := it.Transfer; j.Rules().CanHold(it, notDue[t.ID]) {
			preview.Due = append(preview.Due, recon.Due{Transfer: t.ID, BusinessID: t.BusinessID, BatchID: t.BatchID, Amount: t.Amount})
		}
	})
}
