package jobs

import (
	"context"
	"strings"
	"testing"
	"time"

	"payrecon/recon"
	"payrecon/sql/ops"
)

func TestDispatchAndPollWaitForAnyInstitutionThatHasTheirCredentials(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.queue(1)
	calls := b.countCalls(&b.PayCenter.URL)
	ours := b.Jobs
	b.reopen(func(r *recon.Rules) { r.Institution.Environment, r.Reading.ProdEnv = "another", "UAT" })
	for earlier, stage := range []Stage{Dispatch, Poll} {
		ended := make(chan RunResult, 1)
		check(t, b.withHub(t.Context(), ops.Counts{}, func(context.Context, *hubSession) error {
			go func() { ended <- must(ours.Run(t.Context(), RunRequest{Stages: []Stage{stage}})) }()
			for len(ended) == 0 && strings.Count(b.log.String(), "to finish with PayCenter") == earlier {
				time.Sleep(5 * time.Millisecond)
			}
			equal(t, string(stage)+"'s calls meanwhile", calls.Load(), 0)
			return nil
		}))
		equal(t, "results", results((<-ended).Stages), string(stage)+":succeeded")
		equal(t, "has called", calls.Swap(0) > 0, true)
	}
}
