package web

import (
	"fmt"
	"slices"

	"payrecon/recon"
)

// awaited is a proposal, other than an exception's, that this person could approve.
type awaited struct {
	Title, Detail, URL string
	By                 recon.Actor
}

// awaitedElsewhere lists the standing rules, withdrawals and links that await this person.
func (v *visit) awaitedElsewhere() (found []awaited, err error) {
	by := v.session.Person
	if !by.Role.Includes(recon.Approver) {
		return nil, nil
	}
	rules, err := v.config.Reports.StandingRules(v.ctx, v.now)
	if err != nil {
		return nil, err
	}
	for _, r := range rules {
		if r.Choices(by, v.today()).Approve {
			found = append(found, awaited{"Standing rule: " + r.Name, fmt.Sprintf("Up to %s a month", r.MonthCap.Dollars()), ruleURL(r.Name), r.ProposedBy})
		}
	}
	imports, err := v.config.Work.Desk().ProposedWithdrawals(v.ctx)
	if err != nil {
		return nil, err
	}
	for _, im := range imports {
		if im.Allows(recon.Approve, by) {
			found = append(found, awaited{"Withdraw " + im.Name, im.Withdrawal.Text, importURL(im), im.Withdrawal.By})
		}
	}
	links, err := v.config.Reports.ProposedLinks(v.ctx)
	links = slices.DeleteFunc(links, func(l recon.AwaitedLink) bool { return !l.Allows(recon.ApproveLink, by) })
	for i, l := range links {
		if i == proposalsOnHome {
			return append(found, awaited{Title: recon.Quantity(len(links)-i, "more link") + " between returns", URL: "/returns"}), err
		}
		found = append(found, awaited{fmt.Sprintf("Link %s as a return of %s", l.Return.Payment, l.Original.Payment), l.Evidence(), "/returns", l.Proposal.By})
	}
	return found, err
}
