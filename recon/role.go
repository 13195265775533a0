package recon

import "slices"

// Role is what a person in finance may do. Each includes those before it.
type Role string

// The roles.
const (
	// Viewer reads and downloads.
	Viewer Role = "viewer"
	// Preparer also reruns, uploads, proposes, and gives a report its first signature.
	Preparer Role = "preparer"
	// Approver also approves what another person proposed, and gives the second signature.
	Approver Role = "approver"
)

// Roles lists them from the least.
func Roles() []Role { return []Role{Viewer, Preparer, Approver} }

// Includes reports whether the role may do all that the other may. An unknown role may do nothing.
func (r Role) Includes(other Role) bool {
	rank := slices.Index(Roles(), r)
	return rank >= 0 && rank >= slices.Index(Roles(), other)
}

// Person is someone who has signed in.
type Person struct {
	Name Actor
	Role Role
}

// Refusal says why the rules do not allow what a person asked for.
type Refusal string

func (r Refusal) Error() string { return string(r) }

// Needs refuses a person who lacks the role, or a name.
func (p Person) Needs(role Role) Refusal {
	switch {
	case !p.Role.Includes(role):
		return Refusal("this needs the " + role + " role")
	case p.Name == "":
		return "the record needs a name: sign in first"
	default:
		return ""
	}
}
