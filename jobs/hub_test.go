package jobs

import (
	"testing"

	"payrecon/jobs/internal/job"
	"payrecon/recon"
)

func TestDispatchAndPollWaitForAnyInstitutionThatHasTheirCredentials(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.queue(1)
	calls := b.countCalls(&b.PayCenter.URL)
	ours := b.Jobs
	b.reopen(func(r *recon.Rules) { r.Institution.Environment, r.Reading.ProdEnv = "another", "UAT" })
	for _, stage := range []job.Stage{job.Dispatch, job.Poll} {
		ended := make(chan RunResult, 1)
		b.withCredentials(func() {
			go func() { ended <- must(ours.Run(t.Context(), RunRequest{Stages: []job.Stage{stage}})) }()
			b.awaitALockWaiter()
			equal(t, string(stage)+"'s calls meanwhile", calls.Load(), 0)
		})
		equal(t, "results", results(await(t, "its end", ended).Stages), string(stage)+":succeeded")
		equal(t, "has called", calls.Swap(0) > 0, true)
	}
}

// withCredentials does work as a stage that is using PayCenter's credentials would.
func (b *bench) withCredentials(work func()) {
	_, release, err := b.DB.LockShared(b.t.Context(), b.PayCenter.LockName(), func() {})
	check(b.t, err)
	defer release()
	work()
}
