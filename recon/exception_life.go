package recon

// ExceptionStatus says whether an exception has ended, and how.
type ExceptionStatus string

// The statuses. One that is cleared ended by itself, or by an approved tie or settlement.
// One that is removed would be open still, but for a change of settings.
const (
	StatusOpen      ExceptionStatus = "open"
	StatusExplained ExceptionStatus = "explained"
	StatusCleared   ExceptionStatus = "cleared"
	StatusRemoved   ExceptionStatus = "removed"
)

// Gone reports whether the item is an exception no more.
func (s ExceptionStatus) Gone() bool { return s == StatusCleared || s == StatusRemoved }

// ExceptionState is what an exception's history follows. It is zero for one that was never seen.
type ExceptionState struct {
	Status      ExceptionStatus
	Fingerprint string
}

// FirstSighting is the kind of the moment at which an exception's history begins.
const FirstSighting = "opened"

const changedStep = "changed"

// Changes reports whether an exception that was seen before has become another finding.
func (s ExceptionState) Changes(now ExceptionState) bool {
	return s.Status != "" && s.Fingerprint != now.Fingerprint
}

// ExceptionStatus is for a verdict that has a type.
func (v *Verdict) ExceptionStatus() ExceptionStatus {
	if v.Closed() {
		return StatusExplained
	}
	return StatusOpen
}

// Then names the step from one state to the next in an exception's history. It is empty if there is none.
func (s ExceptionState) Then(now ExceptionState) string {
	switch {
	case s == now:
		return ""
	case s.Status == "":
		return FirstSighting
	case now.Status != StatusOpen:
		return string(now.Status)
	case s.Status != StatusOpen:
		return "reopened"
	default:
		return changedStep
	}
}

// Ending says how an item ceased to be an exception: by the setting that removed it, or else by itself.
func Ending(setting string) (status ExceptionStatus, text string) {
	if setting == "" {
		return StatusCleared, "it is no longer an exception"
	}
	return StatusRemoved, "by a change of " + setting
}
