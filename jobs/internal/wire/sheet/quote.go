package sheet

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"
)

// quote gives a value for a message. With columns mixed up, any cell could hold an account number,
// so the digits are masked in whatever looks like one.
func quote(text string) string {
	const longest = 40
	if runes := []rune(text); len(runes) > longest {
		text = string(runes[:longest]) + "…"
	}
	if longNumber.MatchString(text) || anyNumber.MatchString(text) && !dashedDate.MatchString(text) {
		text = strings.Map(func(r rune) rune {
			if unicode.IsDigit(r) {
				return '#'
			}
			return r
		}, text)
	}
	return strconv.Quote(text)
}

var (
	longNumber = regexp.MustCompile(`(^|[^.\d])\d{6}`)
	// anyNumber is four digits or more, with none of the marks of an amount or a date.
	anyNumber  = regexp.MustCompile(`^([^.,/:$\d]*\d){4}[^.,/:$]*$`)
	dashedDate = regexp.MustCompile(`^(20\d\d-\w{1,3}-\d\d?|\d\d?-\w{1,3}-(20)?\d\d)$`)
)

func quoteAll(texts []string) string { return joinWith(texts, quote) }

func joinWith(texts []string, spell func(string) string) string {
	spelled := make([]string, len(texts))
	for i, text := range texts {
		spelled[i] = spell(text)
	}
	return strings.Join(spelled, ", ")
}
