package jxchange

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// ErrShared marks a general ledger account whose entries are in several cost centres or products,
// when the search did not say which are wanted.
var ErrShared = errors.New("the account is shared")

// division is one way in which a general ledger account is divided. It only selects records, and
// is no part of a posting, so a posting has the same identity whichever parts are asked for.
type division struct {
	what, setting string
	wanted        []string
	// first is the first part met.
	first string
}

// excludes reports whether other parts than this are wanted. A record that names none is kept.
func (d *division) excludes(part string) bool {
	return part != "" && len(d.wanted) > 0 && !slices.ContainsFunc(d.wanted, func(wanted string) bool { return samePart(wanted, part) })
}

// meet refuses a second part, unless the bank has said which it wants.
func (d *division) meet(part string) error {
	if d.first = cmp.Or(d.first, part); part == "" || len(d.wanted) > 0 || samePart(d.first, part) {
		return nil
	}
	return fmt.Errorf("%w by the %s %q and %q: list those that clear instant payments in %s", ErrShared, d.what, d.first, part, table+d.setting)
}

func samePart(a, b string) bool {
	return strings.EqualFold(strings.TrimLeft(a, "0"), strings.TrimLeft(b, "0"))
}

// only is the part that a request can ask for: it has room for one.
func only(parts []string) string {
	if len(parts) != 1 {
		return ""
	}
	return parts[0]
}
