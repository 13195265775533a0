package recon

// ForbidsAssigning keeps one person from undoing an assignment of which they knew nothing. seen is the
// owner that they were shown.
func (v *Verdict) ForbidsAssigning(owner, seen string) Refusal {
	switch now := v.reviewed().owner; now {
	case seen, owner:
		return ""
	case "":
		return "it was unassigned after you saw it: look at it again"
	default:
		return Refusal("it was assigned to " + now + " after you saw it: assign it again if you mean to replace them")
	}
}
