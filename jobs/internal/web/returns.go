package web

import (
	"payrecon/recon"
	"payrecon/sql/reports"
)

// returnCard shows a payment's links, and lets people decide whether it is a return.
type returnCard struct {
	*recon.ReturnStanding
	// Name finds the payment, which may never have been an exception.
	Name string
	// Acts is set if the person has anything to decide.
	Acts, ByPeople bool
}

// returnCard is nil when there is nothing to show or to do.
func (v *visit) returnCard(in reports.Inspection) *returnCard {
	if in.Returns == nil {
		return nil
	}
	card := returnCard{ReturnStanding: in.Returns, Name: in.Line.PaymentName()}
	card.Acts = v.session.Role.Includes(recon.Preparer) && (card.Proposal == nil || card.Proposal.Allows(recon.Decline, v.session.Person))
	card.ByPeople = card.ReturnOf != nil && card.ReturnOf.LinkedBy == recon.ReturnByPeople
	if !card.Acts && card.ReturnOf == nil && card.Proposal == nil && len(card.Returns) == 0 {
		return nil
	}
	return &card
}

// linkAnswer says which buttons answer a proposed link.
type linkAnswer struct{ MayApprove, Mine bool }

// LinkAnswer is for whoever is signed in.
func (f frame) LinkAnswer(p *recon.Proposal) linkAnswer {
	return linkAnswer{p.Allows(recon.Approve, f.Session.Person), p.By.Is(f.Session.Name)}
}
