package jobs

import (
	"testing"

	"payrecon/jobs/internal/ingest"
	"payrecon/jobs/internal/job"
)

func TestHistoryThatTheSettingsLeaveOutIsNotFaultyButIsNeverSent(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.TransferFiles.SkipRows = map[string][]string{"State": {"Returned"}}
	r := b.queue(1)[0]
	result := must(b.Ingest().ImportTransfers(t.Context(), b.input("sent.csv", "business_id,amount,debtor_account,sent_at,track_id,State",
		"OLD-1,5.00,1111,2026-06-01,trk-1,Paid", "OLD-2,6.00,1111,2026-06-01,trk-2,Returned", r.BusinessID+",7.00,1111,,,Returned"), ingest.TransfersOptions{Sent: true}))
	equal(t, "recorded, faulty and left out", []int{result.Admitted.Count, result.Skipped.Rows, result.Layout.Skipped}, []int{1, 0, 2})
	b.stageAs(b.requests.Take(1)[0], "OLD-2")
	b.run(job.Dispatch)
	b.isHeld("OLD-2", "lists it as already sent")
	b.isHeld(r.BusinessID, "lists it as already sent")
	equal(t, "POSTs", b.traffic().Posts, 0)
}
