package web

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"

	"payrecon/recon"
	"payrecon/sql/reports"
)

type paymentPage struct {
	ID      string
	Items   []paymentItem
	Owners  []string
	Refused []refusalGroup
}

// paymentItem is a payment, or a posting or event that has none.
type paymentItem struct {
	recon.Line
	// Record is nil unless a report has found it an exception.
	Record *reports.Exception
	Target string
	// FoundBy is the id by which the page found an item that has no record.
	FoundBy string
	Balance recon.BalanceStanding
	// Merged is set for an exception whose item has become part of another.
	Merged       bool
	Moments      []recon.Moment
	Candidates   []reports.Candidate
	TiedByPeople []recon.ExceptionID
	Parties      recon.PaymentParties
	Related      []recon.Relative
	Tie          *recon.TieReview
	CanBeTied    bool
	// MayApprove and Mine are about the tie, or without one about its proposal.
	MayApprove, Mine bool
	Links            *returnCard
}

// itemView is what each part in templates/payment gets: one item, and the page's frame.
type itemView struct {
	paymentItem
	frame
}

// In joins the item with its page's frame.
func (it paymentItem) In(f frame) itemView { return itemView{it, f} }

// Acts reports whether the person can work on its exception.
func (it itemView) Acts() bool { return it.May(recon.Preparer) && it.Record != nil }

// Here is the address to which its forms are posted.
func (it paymentItem) Here() string { return paymentURL(cmp.Or(it.FoundBy, string(it.ID))) }

func (v *visit) payment() error { return v.showPayment(nil) }

func (v *visit) showPayment(refusals []refused) error {
	page := paymentPage{ID: v.query("id")}
	found, err := v.config.Reports.InspectAny(v.ctx, page.ID, v.now)
	if err != nil {
		return err
	}
	shown := map[recon.ExceptionID]recon.Line{}
	for _, in := range found {
		if in.Line != nil || in.Record != nil {
			it := v.paymentItem(in)
			page.Items, shown[it.ID] = append(page.Items, it), it.Line
		}
	}
	page.Refused = groupRefusals(refusals, shown)
	if len(page.Items) == 0 {
		if page.ID != "" && v.trouble == nil {
			v.trouble = &problem{http.StatusNotFound, fmt.Sprintf("nothing has the id %.80q", page.ID)}
		}
		return v.render("payment", "Find a payment", page)
	}
	if page.Owners, err = v.owners(); err != nil {
		return err
	}
	return v.render("payment", page.Items[0].Heading(), page)
}

func (v *visit) paymentItem(in reports.Inspection) paymentItem {
	it := paymentItem{Record: in.Record, Merged: in.Line == nil, TiedByPeople: in.TiedByPeople, Balance: in.Balance}
	it.Parties, it.Related, it.Tie, it.CanBeTied = in.Parties, in.Related, in.Tie, in.CanBeTied
	if it.Merged {
		it.Line = in.Record.Line
	} else {
		it.Line = *in.Line
	}
	// Suggestions are as old as the last report.
	if !it.Merged && it.State.Open() && it.Tie == nil {
		it.Candidates = in.Candidates
	}
	if in.Record != nil {
		it.Target = targetOf(*in.Record)
	} else {
		it.Target, it.FoundBy = string(it.ID)+":"+in.Basis, v.query("id")
	}
	pending := it.Proposal
	if it.Tie != nil {
		pending = &it.Tie.Proposal
	}
	it.MayApprove, it.Mine = v.mayApprove(pending), pending != nil && pending.By.Is(v.session.Name)
	it.Links = v.returnCard(in)
	it.Moments = slices.Concat(in.Timeline, in.History)
	slices.SortStableFunc(it.Moments, func(a, b recon.Moment) int { return a.At.Compare(b.At) })
	return it
}

// Heading names the item.
func (it paymentItem) Heading() string {
	if it.Direction == "" {
		return recon.PhraseWith(" ", string(it.Rail), "record of", it.Date.String())
	}
	if it.Type == recon.HeldEvent || it.Type == recon.IDConflict {
		return "Event " + cmp.Or(string(it.TrackID), string(it.RequestID), string(it.ID))
	}
	if it.SumReference != "" && it.Request == nil && it.Network == nil {
		return "Entry " + it.SumReference
	}
	if it.Request == nil && it.Network == nil {
		return "Posting " + cmp.Or(string(it.ReceiptID), string(it.ID))
	}
	return "Payment " + cmp.Or(it.PaymentName(), string(it.ID))
}

// Open reports whether it is an exception now.
func (it paymentItem) Open() bool { return !it.Merged && it.State == recon.Exception }

// OpenRelatives are the related items that are exceptions now.
func (it paymentItem) OpenRelatives() []recon.Relative {
	return slices.DeleteFunc(slices.Clone(it.Related), func(r recon.Relative) bool { return r.State != recon.Exception })
}

// MayPropose reports whether an explanation or a rail may be proposed. One's own can be reworded, but a tie is never replaced.
func (it paymentItem) MayPropose() bool { return it.Tie == nil && (it.Proposal == nil || it.Mine) }

// MayReopen reports whether two people may have approved something about it: an explanation, a tie
// that merged it, or an outcome that was recorded by hand.
func (it paymentItem) MayReopen() bool {
	approved, aboutRail := false, false
	for _, m := range it.Moments {
		switch kind := recon.DecisionKind(m.Kind); kind {
		case recon.Explain, recon.ProposeTie, recon.Confirm, recon.GiveRail:
			aboutRail = kind == recon.GiveRail
		case recon.Approve:
			approved = approved || !aboutRail
		case recon.Reopen:
			approved = false
		}
	}
	return it.State == recon.Explained || approved && !it.Open() && len(it.TiedByPeople) == 0
}

// OtherRails are those that people could give it in place of the one that it has. The empty one takes that back.
func (it paymentItem) OtherRails() []recon.Rail {
	rails := recon.Rails()
	return slices.DeleteFunc(append(rails[:], ""), func(rail recon.Rail) bool { return rail == it.Rail })
}
