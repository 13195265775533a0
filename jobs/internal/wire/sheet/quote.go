package sheet

import (
	"regexp"
	"strconv"
	"strings"
)

// quote gives a value for a message. With columns mixed up, any cell could hold an account number,
// so the digits are masked in whatever looks like one.
func quote(text string) string {
	const longest = 40
	if runes := []rune(text); len(runes) > longest {
		text = string(runes[:longest]) + "…"
	}
	if longNumber.MatchString(text) || anyNumber.MatchString(text) && !dashedDate.MatchString(text) {
		text = anyDigit.ReplaceAllString(text, "#")
	}
	return strconv.Quote(text)
}

var (
	anyDigit   = regexp.MustCompile(`\p{Nd}`)
	longNumber = regexp.MustCompile(`(^|[^.\d])\d{6}`)
	// anyNumber is four digits or more, with none of the marks of an amount or a date.
	anyNumber  = regexp.MustCompile(`^([^.,/:$\d]*\d){4}[^.,/:$]*$`)
	dashedDate = regexp.MustCompile(`^(20\d\d-\w{1,3}-\d\d?|\d\d?-\w{1,3}-(20)?\d\d)$`)
)

func quoteAll(texts []string) string {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = quote(text)
	}
	return strings.Join(quoted, ", ")
}
