package pay

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"payrecon/jobs/internal/job"
	"payrecon/recon"
	"payrecon/sql/ops"
	"payrecon/sql/store"
)

// Action is what a person wants done to some transfers.
type Action struct {
	// Kind is Cancel, Release, Resend or Settle. Only the last has an Outcome.
	Kind    recon.ObservationKind
	Outcome recon.Outcome
	By      recon.Actor
	Reason  string
	// Uncancel lets a release take cancelled payments too.
	Uncancel bool
}

func (j Jobs) forbids(action Action, it *recon.Item) string {
	if action.Kind == recon.Release && it.Status.Submission == recon.Cancelled && !action.Uncancel {
		return "it was cancelled: name it, or use --submission cancelled"
	}
	return j.Rules().Forbids(j.observation(action), it)
}

func (j Jobs) observation(action Action) recon.Observation {
	return recon.Observation{Kind: action.Kind, At: j.Now(), Outcome: action.Outcome, Actor: action.By, Note: action.Reason}
}

// Effect is what an action would do, or did.
type Effect struct {
	// Transfers are those that it applies to, and Total is their sum.
	Transfers []recon.BusinessID
	Total     recon.Total
	// Refused says why it does not apply to the others.
	Refused job.Faults
}

func (e *Effect) count(it *recon.Item, forbidden string) {
	if forbidden != "" {
		e.Refused.Add(string(it.BusinessID()), recon.Fault{Problem: forbidden})
		return
	}
	e.Transfers = append(e.Transfers, it.BusinessID())
	e.Total.Add(it.Amount())
}

// AdmitStaged decides on the new rows of the staging table, as dispatch would.
func (j Jobs) AdmitStaged(ctx context.Context) (store.AdmissionCounts, error) {
	if err := j.Store.CatchUp(ctx); err != nil {
		return nil, err
	}
	return j.Store.AdmitStaged(ctx, j.Now())
}

// Foresee says what an action would do, and changes nothing.
func (j Jobs) Foresee(ctx context.Context, action Action, ids []recon.FactID) (effect Effect, err error) {
	var toApprove map[recon.FactID]recon.Observation
	if action.Kind == recon.Resend {
		if err := j.checkSending(ctx); err != nil {
			return effect, err
		}
		if toApprove, err = j.Store.ApprovalHolds(ctx, j.Now()); err != nil {
			return effect, err
		}
	}
	err = j.Store.EachTransfer(ctx, ids, func(it *recon.Item) {
		effect.count(it, cmp.Or(j.forbids(action, it), recon.ForbidsResendAbove(it, toApprove)))
	})
	return effect, err
}

func (j Jobs) checkSending(ctx context.Context) error {
	reason, err := j.whyNotSend(ctx)
	if reason != "" {
		return fmt.Errorf("nothing can be sent: %w", reason)
	}
	return err
}

// Act takes an action on those of the transfers that allow it as they stand now.
func (j Jobs) Act(ctx context.Context, action Action, ids []recon.FactID) (Effect, error) {
	if action.Kind == recon.Resend {
		return j.resend(ctx, action, ids)
	}
	var effect Effect
	record := j.observation(action)
	err := j.Store.ObserveAll(ctx, ids, func() store.Decide {
		effect = Effect{}
		return func(it *recon.Item) []recon.Observation {
			forbidden := j.forbids(action, it)
			if effect.count(it, forbidden); forbidden != "" {
				return nil
			}
			return []recon.Observation{record}
		}
	})
	if err != nil {
		return Effect{}, err
	}
	j.Custody.LeaveMark(ctx, j.Log)
	return effect, nil
}

// resend goes one payment at a time, and stops at PayCenter's first failure.
func (j Jobs) resend(ctx context.Context, action Action, ids []recon.FactID) (effect Effect, err error) {
	if err := j.vouch(ctx); err != nil {
		return effect, fmt.Errorf("nothing can be sent: %w", err)
	}
	// A payment that PayCenter cannot find may yet be on the network's record.
	if err := j.Store.CheckRecords(ctx); err != nil {
		return effect, err
	}
	toApprove, err := j.Store.ApprovalHolds(ctx, j.Now())
	if err != nil {
		return effect, err
	}
	err = j.withHub(ctx, ops.Counts{}, func(ctx context.Context, session *hubSession) error {
		return session.withSender(ctx, func(ctx context.Context, s *sender) error {
			for _, id := range ids {
				items, err := j.Store.Transfers(ctx, []recon.FactID{id})
				if err != nil {
					return err
				}
				if err := s.whenFree(ctx, func() error { return s.resend(ctx, items[0], j.observation(action), toApprove, &effect) }); err != nil {
					return fmt.Errorf("resend %s: %w", items[0].BusinessID(), err)
				}
			}
			return nil
		})
	})
	return effect, err
}

// resend repeats the same request, only when a lookup has just missed it once more.
func (s *sender) resend(ctx context.Context, it *recon.Item, order recon.Observation, toApprove map[recon.FactID]recon.Observation, effect *Effect) error {
	allowed := func(current *recon.Item) bool { return s.Rules().Forbids(order, current) == "" }
	if forbidden := cmp.Or(s.Rules().Forbids(order, it), recon.ForbidsResendAbove(it, toApprove)); forbidden != "" {
		effect.count(it, forbidden)
		return nil
	}
	lookup, err := s.askFirst(ctx, it)
	if err != nil {
		return err
	}
	if lookup.Kind == recon.Found {
		effect.count(it, "PayCenter has it after all, so it was not sent again")
		_, err := s.recorder.record(store.Update{Transfer: it.Transfer.ID, Decide: ifNews(lookup)})
		return err
	}
	result, err := s.send(ctx, it, allowed, lookup, order)
	switch {
	case result.posted:
		effect.count(it, "")
	case result.repeats != "":
		effect.count(it, result.repeats)
	case err == nil:
		effect.count(it, "something was learnt about it a moment ago: look at it again")
	}
	return errors.Join(err, result.failure)
}
