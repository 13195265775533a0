package pay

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
func (j Jobs) PreviewDispatch(ctx context.Context) (preview DispatchPreview, err error) {
	err = j.DB.Rehearse(ctx, func(ctx context.Context) (err error) {
		preview, err = j.rehearseDispatch(ctx)
		return err
	})
	if err != nil {
		return preview, err
	}
	whyNot, err := j.whyNotSend(ctx)
	preview.WhyNot = string(whyNot)
	return preview, err
}

func (j Jobs) rehearseDispatch(ctx context.Context) (preview DispatchPreview, err error) {
	if preview.Staged, err = j.AdmitStaged(ctx); err != nil {
		return preview, err
	}
	now := j.Now()
	queue, err := j.Store.Queue(ctx, now, true)
	if err != nil {
		return preview, err
	}
	preview.Due, preview.Holds = queue.Due, map[recon.FactID]recon.Observation{}
	maps.Copy(preview.Holds, j.PayCenter.Limits.Screen(queue.Due, queue.SentToday, now))
	return preview, j.Store.EachTransfer(ctx, transfersOf(queue.Due), func(it *recon.Item) {
		for _, hold := range it.HoldForEvent(now) {
			preview.Holds[it.Transfer.ID] = hold
		}
	})
}
