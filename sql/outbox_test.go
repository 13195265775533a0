package sql_test

import (
	"slices"
	"testing"
	"time"

	"payrecon/recon"
	"payrecon/recon/notice"
	"payrecon/sql/ops"
)

func TestTheBacklogCountsOnlyChannelsInUse(t *testing.T) {
	t.Parallel()
	b := newBank(t)
	b.exec(`INSERT INTO payrecon.outbox (id, at, queued_at, scope_id, channel, state, subject, type, data)
		SELECT gen_random_uuid(), now(), to_timestamp(second), scope.id, channel, state, '', '', '{}'
		FROM payrecon.scope, (VALUES (1, 'email', 'waiting'), (2, 'webhook', 'delivered'), (3, 'webhook', 'dead'),
			(4, 'webhook', 'waiting'), (5, 'webhook', 'waiting')) AS m (second, channel, state)`)
	equal(t, "with no channel", must(b.Ops.OutboxBacklog(t.Context())), ops.Backlog{})
	b.exec("INSERT INTO payrecon.outbox_channel SELECT id, 'webhook' FROM payrecon.scope")
	equal(t, "with the webhook", must(b.Ops.OutboxBacklog(t.Context())), ops.Backlog{Waiting: 2, Dead: 1, Oldest: time.Unix(4, 0)})
}

// told lists the webhook's messages, in order.
func (b *bank) told() []string {
	return b.column("SELECT subject || ': ' || type FROM payrecon.outbox WHERE channel = 'webhook' ORDER BY seq")
}

func TestEachOutcomeIsToldOnce(t *testing.T) {
	t.Parallel()
	b := newBank(t)
	b.send(1)
	b.send(2)
	equal(t, "while pending", b.told(), nil)
	b.hear(accepted(1))
	b.hear(accepted(2, "PmtHubActStat=Rej"))
	refund := debit(2)
	refund.Amount = -refund.Amount
	b.post(debit(1), debit(2), refund)
	b.hear(accepted(1, "PmtHubActStat=Rej"))
	equal(t, "told", b.told(), []string{
		"transfer PAY-1: transfer.accepted", "transfer PAY-2: transfer.rejected",
		"transfer PAY-2: transfer.funds_returned", "transfer PAY-1: transfer.conflict",
	})

	b.exec("DELETE FROM payrecon.outbox")
	b.exec("UPDATE payrecon.transfer_state SET due_since = now()")
	check(t, b.Reread(t.Context()))
	equal(t, "told again, after the messages were pruned", b.told(), nil)
}

func TestAHoldAfterAReleaseIsNewsAndAPersonsNoteIsLeftOut(t *testing.T) {
	t.Parallel()
	b := newBank(t)
	b.admit(request(1))
	hold := recon.Observation{Kind: recon.PutOnHold, At: noon, Hold: "late", Note: "it is late"}
	for _, o := range []recon.Observation{hold, {Kind: recon.Release, At: noon}, hold, {Kind: recon.Cancel, At: noon, Note: "account 4400112233 is closed"}} {
		b.observe(1, o)
	}
	equal(t, "told", b.column("SELECT type || ': ' || coalesce(data::json ->> 'reason', '') FROM payrecon.outbox ORDER BY seq"),
		[]string{"transfer.held: it is late", "transfer.held: it is late", "transfer.cancelled: "})
}

func TestHistoryIsNeverTold(t *testing.T) {
	t.Parallel()
	b := newBank(t)
	old := request(1)
	old.Sent = &recon.SentRecord{At: noon, TrackID: "trk-1", API: recon.PIPA}
	b.admit(old)
	b.hear(accepted(1, "PmtHubActStat=Rej"))
	refund := debit(1)
	refund.Amount = -refund.Amount
	b.post(debit(1), refund)
	equal(t, "funds", b.item(1).Status.Funds, recon.Returned)
	equal(t, "told", b.told(), nil)
}

func TestAStageIsToldOfWhenItBeginsAndStopsFailing(t *testing.T) {
	t.Parallel()
	b := newBank(t)
	results := []ops.RunResult{ops.Succeeded, ops.Failed, ops.Failed, ops.Skipped, ops.Failed, ops.Succeeded, ops.Succeeded, ops.Failed}
	for _, stage := range []string{"pull", "notify"} {
		for i, result := range results {
			run := must(b.Ops.BeginRun(t.Context(), "run", stage, noon))
			run.Result, run.EndedAt = result, noon.Add(time.Duration(i)*time.Minute)
			for range 2 { // as after a commit whose answer was lost
				check(t, b.Ops.EndRun(t.Context(), run))
			}
		}
	}
	equal(t, "told", b.told(), []string{"stage pull: stage.failed", "stage pull: stage.recovered", "stage pull: stage.failed"})
}

func TestAReturnToAnEarlierStateHasAnIDOfItsOwn(t *testing.T) {
	t.Parallel()
	it := &recon.Item{Transfer: &recon.Transfer{BusinessID: "PAY-1"}}
	var told notice.Told
	var ids []string
	for _, outcome := range []recon.Outcome{recon.Accepted, recon.Pending, recon.Accepted, recon.Conflict, recon.Accepted} {
		var notices []notice.Notice
		it.Status = recon.Status{Submission: recon.Submitted, Outcome: outcome}
		notices, told = notice.OfTransfer(testRules().Institution, it, told)
		for _, notice := range notices {
			ids = append(ids, notice.ID.String())
		}
	}
	slices.Sort(ids)
	equal(t, "told", told, notice.Told{"accepted", "conflict", "accepted"})
	equal(t, "different ids", len(slices.Compact(ids)), 3)
}
