package publish

import (
	"context"
	"fmt"

	"payrecon/jobs/internal/job"
)

// Preview writes the report that [Jobs.Report] would, marked as a preview. It stores nothing, so it
// has no version, supersedes none and sends no notice.
func (j Jobs) Preview(ctx context.Context, request Request) (shown *Issued, err error) {
	err = j.WithStageLock(ctx, job.Report, false, func(ctx context.Context) error {
		return job.ExplainStop(ctx, j.DB.RehearseOnSnapshot(ctx, func(ctx context.Context) (err error) {
			if err = j.takeIn(ctx); err == nil {
				shown, err = j.preview(ctx, request)
			}
			return err
		}))
	})
	return shown, err
}

func (j Jobs) preview(ctx context.Context, request Request) (*Issued, error) {
	draft, err := j.draft(ctx, request)
	if err != nil {
		return nil, err
	}
	defer draft.Close()
	draft.Preview, draft.Version = true, 0
	out, _, err := j.write(ctx, request, draft)
	if err != nil {
		return nil, err
	}
	defer out.discard()
	if err := out.publish(); err != nil {
		return nil, fmt.Errorf("cannot write the preview: %w", err)
	}
	if !draft.Balanced() {
		err = fmt.Errorf("the proof does not balance (%s unexplained): report this as a defect", draft.Proof.Unexplained)
	}
	return &Issued{draft.Report, out.path}, err
}
