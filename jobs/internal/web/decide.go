package web

import (
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"payrecon/recon"
	"payrecon/sql/reports"
)

// refused is an exception on which a decision was not taken.
type refused struct {
	reports.Target
	Why recon.Refusal
}

// maxNamedRefusals is how many exceptions the top of a page names for one reason.
const maxNamedRefusals = 12

// refusalGroup is the exceptions that were refused for one reason: some by name, and More.
type refusalGroup struct {
	Why   recon.Refusal
	Named []recon.Line
	More  int
}

// groupRefusals knows an exception that is not among those shown only by its id.
func groupRefusals(refusals []refused, shown map[recon.ExceptionID]recon.Line) (groups []refusalGroup) {
	for _, r := range refusals {
		at := slices.IndexFunc(groups, func(g refusalGroup) bool { return g.Why == r.Why })
		if at < 0 {
			at, groups = len(groups), append(groups, refusalGroup{Why: r.Why})
		}
		line := shown[r.ID]
		if line.ID = r.ID; len(groups[at].Named) < maxNamedRefusals {
			groups[at].Named = append(groups[at].Named, line)
		} else {
			groups[at].More++
		}
	}
	return groups
}

// outcomes say what each kind of decision did, to a count of exceptions.
var outcomes = map[recon.DecisionKind]string{
	recon.Assign:     "Assigned %s.",
	recon.AddNote:    "Added the note to %s.",
	recon.Explain:    "Proposed the explanation for %s. It takes effect when a second person approves it.",
	recon.ProposeTie: "Proposed a tie for %s. It takes effect when a second person approves it.",
	recon.Confirm:    "Confirmed the outcome of %s. It is settled when a second person approves it.",
	recon.Check:      "Recorded your check of %s. Its correction can now be exported.",
	recon.Approve:    "Approved the proposal for %s.",
	recon.Decline:    "Turned down the proposal for %s.",
	recon.Reopen:     "Reopened %s.",
	recon.GiveRail:   "Proposed the rail for %s. It takes effect when a second person approves it.",

	recon.ProposeLink: "Proposed the link for %s. It takes effect when a second person approves it.",
	recon.ApproveLink: "Approved the link for %s.",
	recon.DeclineLink: "Turned down the link for %s.",
	recon.Unlink:      "Undid the link for %s.",
}

// targetOf names an exception in a form, with the basis and the owner that the page showed.
func targetOf(e reports.Exception) string {
	return string(e.ID) + ":" + e.Basis + "." + hex.EncodeToString([]byte(e.Owner))
}

func parseTarget(text string) reports.Target {
	// A return is named by its track id, which may hold a colon.
	id, basis := oneLine(text), ""
	if at := strings.LastIndex(id, ":"); at >= 0 {
		id, basis = id[:at], id[at+1:]
	}
	basis, shown, hasOwner := strings.Cut(basis, ".")
	target := reports.Target{ID: recon.ExceptionID(id), Basis: basis}
	if owner, err := hex.DecodeString(shown); hasOwner && err == nil {
		target.Owner = new(string(owner))
	}
	return target
}

// picked are the form's targets.
func (v *visit) picked() []string {
	if v.posted("all") != "" {
		return slices.Clone(v.r.PostForm["shown"])
	}
	return slices.Clone(v.r.PostForm["target"])
}

// pick says which rows are selected when the form is shown again. One that has changed meanwhile has
// another target, and so is not: the person must look at it first.
func (v *visit) pick(targets []string) {
	v.r.PostForm["target"] = targets
	v.r.PostForm.Del("all")
}

// decideOnList also serves the buttons that select rows, which no script is there to do.
func (v *visit) decideOnList() error {
	switch v.posted("select") {
	case "all":
		v.pick(v.r.PostForm["shown"])
	case "none":
		v.pick(nil)
	case "same":
	default:
		return v.decide(v.showExceptions)
	}
	return v.exceptions()
}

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
	noun := "exception"
	if ruling.Kind.AboutLink() {
		noun = "return"
	} else if ruling.FoundBy != "" {
		noun = "item"
	}
	outcome := fmt.Sprintf(outcomes[ruling.Kind], recon.Quantity(taken, noun))
	switch {
	case err != nil:
	case len(refusals) == 0:
		return v.done(outcome, v.r.URL.RequestURI())
	case taken == 0:
		err = refusef("nothing was changed")
	default:
		err = refusef("%s The other %s could not be changed", outcome, recon.Number(len(refusals)))
	}
	if len(refusals) > 0 {
		v.pick(slices.DeleteFunc(v.picked(), func(target string) bool { return why[parseTarget(target).ID] == "" }))
	}
	return v.retry(err, func() error { return show(refusals) })
}

func (v *visit) ruling() (ruling reports.Ruling, err error) {
	ruling = reports.Ruling{By: v.session.Person, Kind: recon.DecisionKind(v.posted("kind")), Note: v.posted("note"), FoundBy: v.posted("found_by")}
	// One form holds the fields of every kind, and only the kind's own go on the record.
	switch ruling.Kind {
	case recon.Explain:
		ruling.Code = recon.ReasonCode(v.posted("code"))
		if err := ruling.TakenUp.UnmarshalText([]byte(v.posted("taken_up"))); err != nil {
			return ruling, recon.Refusal(err.Error())
		}
	case recon.GiveRail:
		ruling.Rail = recon.Rail(v.posted("rail"))
	case recon.Assign:
		ruling.Owner = v.posted("owner")
	case recon.ProposeLink:
		ruling.With = v.posted("with")
	case recon.ProposeTie:
		if ruling.With, err = v.otherSide(v.posted("with")); err != nil {
			return ruling, err
		}
	}
	seen := map[recon.ExceptionID]bool{}
	for _, picked := range v.picked() {
		if target := parseTarget(picked); !seen[target.ID] {
			seen[target.ID], ruling.Targets = true, append(ruling.Targets, target)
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

// otherSide lets a posting be named by its receipt, and says so when a name is nobody's.
func (v *visit) otherSide(name string) (string, error) {
	switch found, err := v.config.Reports.InspectAny(v.ctx, name, v.now); {
	case err != nil || name == "":
		return name, err
	case len(found) == 0:
		return name, refusef("nothing has the id %.80q", name)
	case len(found) == 1 && found[0].Record != nil:
		return string(found[0].Record.ID), nil
	default:
		return name, nil
	}
}
