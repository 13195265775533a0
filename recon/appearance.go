package recon

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// isInvisible reports a character that prints as nothing, or as a blank that is not the plain space.
func isInvisible(r rune) bool {
	const blankBraille = '\u2800'
	return r > unicode.MaxASCII && (r == blankBraille ||
		unicode.In(r, unicode.Cf, unicode.Z, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point))
}

// appearance is the same for texts that a person would take for one: whatever their case, width,
// spacing, kind of dash or invisible characters.
func appearance(text string) string {
	if isASCII(text) {
		text = strings.ToLower(text)
	} else {
		text = cases.Fold().String(norm.NFKC.String(text))
	}
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r), isInvisible(r):
			return -1
		case r > unicode.MaxASCII && unicode.Is(unicode.Dash, r):
			return '-'
		default:
			return r
		}
	}, text)
}

func isASCII(text string) bool {
	for i := range len(text) {
		if text[i] > unicode.MaxASCII {
			return false
		}
	}
	return true
}

var scientific = regexp.MustCompile(`^([\d.,]+[eE]\+|\d*[.,][\d.,]*[eE])\d+$`)

// IsScientific recognises a spreadsheet's 6.93217E+12, but not 693E12, which could be someone's identifier.
func IsScientific(text string) bool {
	return strings.ContainsAny(text, "eE") && scientific.MatchString(text)
}

// faults says why the id may be another one in disguise.
func (id BusinessID) faults() []Fault {
	var check faultList
	if at := strings.IndexFunc(string(id), isInvisible); at >= 0 {
		check.that(false, "business_id", fmt.Sprintf("holds the invisible character %U: remove it", []rune(id[at:])[0]))
	}
	check.that(!IsScientific(string(id)), "business_id", "was turned into scientific notation by a spreadsheet, which lost its digits")
	return check
}
