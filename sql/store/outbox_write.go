package store

import (
	"context"
	"fmt"
	"strings"
	"time"

	"payrecon/recon"
)

// notifyStage delivers the messages. Its own failure is never one of them.
const notifyStage = "notify"

// news is what one transaction has to tell.
type news struct {
	notices []recon.Notice
	// told has, for each of transfers, all that will then have been told of it.
	transfers []recon.FactID
	told      []string
}

func (n *news) consider(who recon.Institution, it *recon.Item, told recon.Told) {
	if notices, told := who.TransferNotices(it, told); len(notices) > 0 {
		n.notices = append(n.notices, notices...)
		n.transfers, n.told = append(n.transfers, it.Transfer.ID), append(n.told, strings.Join(told, ","))
	}
}

// tell writes messages whatever this process's settings are, since another's may deliver them.
// It takes one statement, or none if there is no news.
func (t *tx) tell(ctx context.Context, channel Channel, n news) error {
	if len(n.notices) == 0 {
		return nil
	}
	column := func(of func(*recon.Notice) string) any { return texts(arrayOf(n.notices, of)) }
	return t.exec(ctx, "add_messages", t.scope, channel,
		column(func(m *recon.Notice) string { return m.ID.String() }),
		column(func(m *recon.Notice) string { return m.At.UTC().Format(time.RFC3339Nano) }),
		column(func(m *recon.Notice) string { return m.Subject }),
		column(func(m *recon.Notice) string { return string(m.Type) }),
		column(func(m *recon.Notice) string { return string(m.Data) }),
		numbers(n.transfers), texts(n.told))
}

func (t *tx) tellReport(ctx context.Context, report recon.Report, nightly bool) error {
	n := news{notices: []recon.Notice{report.Notice(nightly)}}
	if err := t.tell(ctx, Webhook, n); err != nil || !nightly {
		return err
	}
	// A mail is dated, so it needs no order, and a dead one must not hold back every later morning's.
	n.notices[0].Subject = fmt.Sprint("report ", report.Version)
	return t.tell(ctx, Email, n)
}

// tellRun compares a run with the last of its stage that succeeded or failed.
func (t *tx) tellRun(ctx context.Context, run Run) error {
	if run.Stage == notifyStage || run.Result != Succeeded && run.Result != Failed {
		return nil
	}
	var failedBefore bool
	if err := t.get(ctx, &failedBefore, "failed_before", t.scope, run.Stage, run.id); err != nil || failedBefore == (run.Result == Failed) {
		return err
	}
	kind := recon.StageFailed
	if failedBefore {
		kind = recon.StageRecovered
	}
	return t.tell(ctx, Webhook, news{notices: []recon.Notice{t.rules.Institution.StageNotice(kind, run.Stage, run.RunID, run.EndedAt)}})
}
