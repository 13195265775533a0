package pay

import (
	"context"
	"errors"
	"fmt"

	"payrecon/recon"
	"payrecon/sql/ops"
	"payrecon/sql/store"
)

// resend goes one payment at a time, and stops at PayCenter's first failure.
func (j Jobs) resend(ctx context.Context, action Action, ids []recon.FactID) (effect Effect, err error) {
	if err := j.vouch(ctx); err != nil {
		return effect, fmt.Errorf("nothing can be sent: %w", err)
	}
	err = j.withHub(ctx, ops.Counts{}, func(ctx context.Context, session *hubSession) error {
		return session.withSender(ctx, func(ctx context.Context, s *sender) error {
			for _, id := range ids {
				items, err := j.Store.Transfers(ctx, []recon.FactID{id})
				if err != nil {
					return err
				}
				if err := s.whenFree(ctx, func() error { return s.resend(ctx, items[0], j.observation(action), &effect) }); err != nil {
					return fmt.Errorf("resend %s: %w", items[0].BusinessID(), err)
				}
			}
			return nil
		})
	})
	return effect, err
}

// resend repeats the same request, only when a lookup has just missed it once more.
func (s *sender) resend(ctx context.Context, it *recon.Item, order recon.Observation, effect *Effect) error {
	allowed := func(current *recon.Item) bool { return s.Rules().Forbids(order, current) == "" }
	if !allowed(it) {
		effect.count(it, s.Rules().Forbids(order, it))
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
