package web

import (
	"fmt"
	"net/url"
	"slices"

	"payrecon/recon"
	"payrecon/sql/pg"
)

const approvalsPerPage = 200

// approvalRow is a group of payments, with why this person may not decide on it, if they may not.
type approvalRow struct {
	recon.ApprovalGroup
	Forbidden recon.Refusal
}

// URL is that of the page with the payments, where the decision is posted too.
func (r approvalRow) URL() string {
	if r.BatchID != "" {
		return "/approvals?batch=" + url.QueryEscape(r.BatchID)
	}
	return "/approvals?payment=" + url.QueryEscape(string(r.BusinessID))
}

func (r approvalRow) Title() string { return capital(r.String()) }

// Awaited is false for a group that waits only for an operator.
func (r approvalRow) Awaited() bool { return r.State == recon.ApprovalAwaited }

type approvalsPage struct {
	Sheet leaf[approvalRow]
	Above recon.Cents
}

type approvalPage struct {
	approvalRow
	Sheet leaf[recon.ApprovalLine]
	Basis string
	// Changed is set if the payments are not those of the page that the person came from.
	Changed bool
}

// approvalKey keeps the spaces within an id, which are part of it.
func (v *visit) approvalKey() recon.ApprovalKey {
	query := v.r.URL.Query()
	if batch := query.Get("batch"); batch != "" {
		return recon.ApprovalKey{BatchID: pg.Storable(batch)}
	}
	return recon.ApprovalKey{BusinessID: recon.BusinessID(pg.Storable(query.Get("payment")))}
}

func (v *visit) approvalRows() ([]approvalRow, error) {
	groups, err := v.config.Reports.ApprovalGroups(v.ctx)
	return pg.ArrayOf(groups, func(g *recon.ApprovalGroup) approvalRow { return approvalRow{*g, g.Forbids(v.session.Person)} }), err
}

// paymentsAwaitingMe gives the first few groups that this person could approve, and counts them all.
func (v *visit) paymentsAwaitingMe(limit int) ([]approvalRow, int, error) {
	rows, err := v.approvalRows()
	rows = slices.DeleteFunc(rows, func(r approvalRow) bool { return r.Forbidden != "" })
	return rows[:min(limit, len(rows))], len(rows), err
}

func (v *visit) approvals() error {
	if key := v.approvalKey(); key != (recon.ApprovalKey{}) {
		return v.approval(key)
	}
	rows, err := v.approvalRows()
	if err != nil {
		return err
	}
	return v.render("approvals", "Approvals", approvalsPage{leafOf(v, rows), v.config.DB.Rules.ApprovalAbove})
}

func (v *visit) approval(key recon.ApprovalKey) error {
	request, err := v.config.Reports.ApprovalRequest(v.ctx, key)
	if err != nil {
		return err
	}
	page := approvalPage{approvalRow: approvalRow{request.ApprovalGroup, request.Forbids(v.session.Person)}, Basis: request.Basis()}
	number, seen := position(v.query("page")), v.query("seen")
	if page.Changed = seen != "" && seen != page.Basis; page.Changed {
		number = 1
	}
	page.Sheet = cutLeaf(request.Payments, number, approvalsPerPage, func(to string) string { return page.URL() + "&seen=" + page.Basis + "&page=" + to })
	return v.render("approval", page.Title(), page)
}

func (v *visit) answerApproval() error {
	ruling := recon.PaymentRuling{
		ApprovalKey: v.approvalKey(), Kind: recon.ObservationKind(v.posted("kind")), By: v.session.Person, Basis: v.posted("basis"), Note: v.posted("note"),
	}
	var total recon.Total
	err := v.deciding.take(v, func() (err error) {
		total, err = v.config.Reports.AnswerApproval(v.ctx, ruling, v.now)
		return err
	})
	if err != nil {
		return v.retry(err, v.approvals)
	}
	notice := "Approved %s: %s totalling %s. Nothing is sent until an operator releases it."
	if ruling.Kind == recon.DeclinePayment {
		notice = "Declined %s: %s totalling %s. Tell whoever asked for it."
	}
	return v.done(fmt.Sprintf(notice, ruling.ApprovalKey, recon.Quantity(total.Count, "payment"), total.Amount.Dollars()), "/approvals")
}
