package recon

import (
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// Actor is who did something: a name, and after a command also "(account on host)".
type Actor string

// Is reports whether both may be one person. Anyone can give a command another's name, so the
// account that ran it counts too.
func (a Actor) Is(other Actor) bool {
	name, account := a.parts()
	otherName, otherAccount := other.parts()
	return name == otherName || name == otherAccount || account == otherName
}

func (a Actor) parts() (name, account string) {
	name, where, _ := strings.Cut(string(a), " (")
	account, _, _ = strings.Cut(where, " on ")
	return NameKey(name), NameKey(account)
}

// NameKey is the same for every spelling of one name: without case, accents, spacing, punctuation
// or a mail domain. Taking two people for one only refuses an approval, while taking one for two
// would defeat the two-person rule.
func NameKey(name string) string {
	name, _, _ = strings.Cut(norm.NFKD.String(name), "@")
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return -1
	}, cases.Fold().String(name))
}
