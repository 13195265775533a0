package jobs

import (
	"context"
	"maps"

	"payrecon/recon"
	"payrecon/sql/store"
)

// DispatchPreview is what dispatch would do now.
type DispatchPreview struct {
	// Staged counts the new rows of the staging table, by what would become of them.
	Staged store.AdmissionCounts
	Due    []recon.Due
	// Holds has the hold for each of those due that a limit or an event would stop.
	Holds map[recon.FactID]recon.Observation
	// WhyNot is set when dispatch would send none of them.
	WhyNot string
}

// PreviewDispatch changes nothing, and contacts no service.
func (j Jobs) PreviewDispatch(ctx context.Context) (DispatchPreview, error) {
	now, heldByEvent := j.now(), map[recon.FactID]recon.Observation{}
	queue, staged, err := j.Store.PreviewQueue(ctx, now, func(it *recon.Item) {
		for _, hold := range it.HoldForEvent(now) {
			heldByEvent[it.Transfer.ID] = hold
		}
	})
	if err != nil {
		return DispatchPreview{}, err
	}
	holds := j.PayCenter.Limits.Screen(queue.Due, queue.SentToday, now)
	maps.Copy(holds, heldByEvent)
	whyNot, err := j.whyNotSend(ctx)
	return DispatchPreview{staged, queue.Due, holds, string(whyNot)}, err
}
