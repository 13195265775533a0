package web

import (
	"fmt"
	"strings"

	"payrecon/recon"
	"payrecon/sql/store"
)

// refused is an exception on which a decision was not taken.
type refused struct {
	store.Target
	Why recon.Refusal
}

// outcomes say what each kind of decision did, to a count of exceptions.
var outcomes = map[recon.DecisionKind]string{
	recon.Assign:     "Assigned %s.",
	recon.AddNote:    "Added the note to %s.",
	recon.Explain:    "Proposed the explanation for %s. It takes effect when a second person approves it.",
	recon.ProposeTie: "Proposed a tie for %s. It takes effect when a second person approves it on the posting.",
	recon.Approve:    "Approved the proposal for %s.",
	recon.Decline:    "Turned down the proposal for %s.",
	recon.Reopen:     "Reopened %s.",
}

// targetOf names an exception in a form, with the basis on which the page showed it.
func targetOf(e store.Exception) string { return string(e.ID) + ":" + e.Basis }

func (v *visit) decideOnList() error    { return v.decide(v.showExceptions) }
func (v *visit) decideOnPayment() error { return v.decide(v.showPayment) }

// decide takes the posted decision. If any of it is refused, it shows the page again with why.
func (v *visit) decide(show func([]refused) error) error {
	ruling, err := v.ruling()
	var why map[recon.ExceptionID]recon.Refusal
	if err == nil {
		err = v.deciding.take(v, func() (err error) { why, err = v.config.Work.Decide(v.ctx, ruling); return err })
	}
	var refusals []refused
	for _, target := range ruling.Targets {
		if refusal := why[target.ID]; refusal != "" {
			refusals = append(refusals, refused{target, refusal})
		}
	}
	taken := len(ruling.Targets) - len(refusals)
	outcome := fmt.Sprintf(outcomes[ruling.Kind], plural(taken, "exception"))
	switch {
	case err != nil:
	case len(refusals) == 0:
		return v.done(outcome, v.r.URL.RequestURI())
	case taken == 0:
		err = refusef("nothing was changed")
	default:
		err = refusef("%s The other %s could not be changed", outcome, number(len(refusals)))
	}
	return v.retry(err, func() error { return show(refusals) })
}

func (v *visit) ruling() (store.Ruling, error) {
	ruling := store.Ruling{By: v.session.Person, Kind: recon.DecisionKind(v.posted("kind")), Note: v.posted("note")}
	// One form holds the fields of every kind, and only the kind's own go on the record.
	switch ruling.Kind {
	case recon.Explain:
		ruling.Code = recon.ReasonCode(v.posted("code"))
	case recon.Assign:
		ruling.Owner = v.posted("owner")
	case recon.ProposeTie:
		ruling.With = v.posted("with")
	}
	targets, seen := v.r.PostForm["target"], map[string]bool{}
	if v.posted("all") != "" {
		targets = v.r.PostForm["shown"]
	}
	for _, target := range targets {
		if id, basis, _ := strings.Cut(oneLine(target), ":"); !seen[id] {
			seen[id], ruling.Targets = true, append(ruling.Targets, store.Target{ID: recon.ExceptionID(id), Basis: basis})
		}
	}
	switch {
	case outcomes[ruling.Kind] == "":
		return ruling, refusef("choose what to do")
	case len(ruling.Targets) == 0:
		return ruling, refusef("select at least one exception")
	}
	return ruling, nil
}
