package jobs

import (
	"fmt"
	"testing"

	"payrecon/jobs/internal/job"
	"payrecon/recon"
)

// networkIDs lists the ids of a payment that are not PayCenter's or ours.
func (b *bench) networkIDs(id string) (ids []string) {
	for _, id := range b.item(id).PaymentIDs(nil) {
		if id.Kind != recon.TrackIDKind && id.Kind != recon.RequestIDKind {
			ids = append(ids, fmt.Sprint(id.Kind, "=", id.Value))
		}
	}
	return ids
}

func TestAnAnswersNetworkIDsAreStored(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	id := b.queue(1)[0].BusinessID
	b.run(job.Dispatch)
	equal(t, "ids", b.networkIDs(id), b.column(`SELECT name || '=' || (convert_from(raw, 'UTF8')::json -> 'CreditTransfer' ->> name)
		FROM payrecon.observation, unnest(ARRAY['NetworkPrimaryReferenceId', 'EndtoEndId']) name WHERE kind = 'answer'`))
	equal(t, "how many", len(b.networkIDs(id)), 2)
}
