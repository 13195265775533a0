package reports

import (
	"context"
	"database/sql"
	"slices"
	"time"

	"payrecon/recon"
	"payrecon/sql/internal/dossier"
	"payrecon/sql/pg"
)

// ApprovalGroups lists the payments that wait for an approver, and those approved that wait for an operator.
func (s *Store) ApprovalGroups(ctx context.Context) ([]recon.ApprovalGroup, error) {
	return approvalGroups(ctx, s.db, sql.NullString{}, "")
}

func approvalGroups(ctx context.Context, db *pg.DB, batch sql.NullString, payment recon.BusinessID) ([]recon.ApprovalGroup, error) {
	groups, err := pg.Rows(ctx, db, func(g *recon.ApprovalGroup) pg.Columns {
		return pg.Columns{&g.BatchID, &g.BusinessID, &g.State, &g.Total.Count, &g.Total.Amount, &g.Since, pg.JSON(&g.QueuedBy)}
	}, "approval_groups", db.Scope, batch, payment)
	for i := range groups {
		groups[i].Since = groups[i].Since.In(db.Rules.Zone)
	}
	return groups, err
}

// ApprovalRequest gives what awaits approval under a key, the largest payment first. It may have none.
func (s *Store) ApprovalRequest(ctx context.Context, key recon.ApprovalKey) (*recon.ApprovalRequest, error) {
	return pg.View(ctx, s.db, func(t *pg.Tx) (*recon.ApprovalRequest, error) { return approvalRequest(ctx, t, key) })
}

func approvalRequest(ctx context.Context, t *pg.Tx, key recon.ApprovalKey) (*recon.ApprovalRequest, error) {
	request := &recon.ApprovalRequest{ApprovalGroup: recon.ApprovalGroup{ApprovalKey: key}}
	groups, err := approvalGroups(ctx, t.DB, sql.NullString{String: key.BatchID, Valid: true}, key.BusinessID)
	at := slices.IndexFunc(groups, func(g recon.ApprovalGroup) bool { return g.ApprovalKey == key && g.State == recon.ApprovalAwaited })
	if err != nil || at < 0 {
		return request, err
	}
	request.ApprovalGroup = groups[at]
	ids, err := pg.List[recon.FactID](ctx, t.DB, "awaiting_approval", t.Scope, key.BatchID, key.BusinessID)
	if err != nil {
		return nil, err
	}
	for chunk := range slices.Chunk(ids, pg.ChunkSize) {
		items, err := dossier.Transfers(ctx, t, chunk)
		if err != nil {
			return nil, err
		}
		for _, it := range items {
			request.Add(it)
		}
	}
	return request, nil
}

// AnswerApproval approves or declines all the payments that the person saw, or none. It puts none in the queue.
func (s *Store) AnswerApproval(ctx context.Context, ruling recon.PaymentRuling, now time.Time) (total recon.Total, err error) {
	err = dossier.Write(ctx, s.db, func(w *dossier.Writer) error {
		request, err := approvalRequest(ctx, w.Tx, ruling.ApprovalKey)
		if err != nil {
			return err
		}
		answer, err := request.Answer(ruling, now)
		if err != nil {
			return err
		}
		total = request.Total
		for lines := range slices.Chunk(request.Payments, pg.ChunkSize) {
			if err := recordAnswer(ctx, w, lines, answer); err != nil {
				return err
			}
		}
		return nil
	})
	return total, err
}

func recordAnswer(ctx context.Context, w *dossier.Writer, lines []recon.ApprovalLine, answer recon.Observation) error {
	d, ids := dossier.NewSet(), pg.ArrayOf(lines, func(l *recon.ApprovalLine) recon.FactID { return l.Transfer })
	if err := d.OpenTransfers(ctx, w.Tx, ids); err != nil {
		return err
	}
	var added dossier.Addition
	for _, it := range dossier.TransferItems(w.Rules.Group(d.Facts), ids) {
		added.Transfers = append(added.Transfers, it.Transfer.WithObservations(answer))
	}
	_, err := w.File(ctx, d, added)
	return err
}
