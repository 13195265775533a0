package store_test

import (
	"testing"
	"time"

	"payrecon/sql/store"
)

func TestTheBacklogCountsOnlyChannelsInUse(t *testing.T) {
	t.Parallel()
	b := newBank(t)
	b.exec(`INSERT INTO payrecon.outbox (id, at, queued_at, scope_id, channel, state, subject, type, data)
		SELECT gen_random_uuid(), now(), to_timestamp(second), scope.id, channel, state, '', '', '{}'
		FROM payrecon.scope, (VALUES (1, 'email', 'waiting'), (2, 'webhook', 'delivered'), (3, 'webhook', 'dead'),
			(4, 'webhook', 'waiting'), (5, 'webhook', 'waiting')) AS m (second, channel, state)`)
	equal(t, "with no channel", must(b.OutboxBacklog(t.Context())), store.Backlog{})
	b.exec("INSERT INTO payrecon.outbox_channel SELECT id, 'webhook' FROM payrecon.scope")
	equal(t, "with the webhook", must(b.OutboxBacklog(t.Context())), store.Backlog{Waiting: 2, Dead: 1, Oldest: time.Unix(4, 0)})
}
