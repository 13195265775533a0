package sheet

import (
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
	if mayHoldAccount(text) {
		text = strings.Map(func(r rune) rune {
			if unicode.IsDigit(r) {
				return '#'
			}
			return r
		}, text)
	}
	return strconv.Quote(text)
}

func mayHoldAccount(text string) bool {
	digits, run, longestRun := 0, 0, 0
	for i := range len(text) {
		if isDigit(text[i]) {
			digits, run = digits+1, run+1
			longestRun = max(longestRun, run)
		} else {
			run = 0
		}
	}
	isISODate := len(text) == 10 && strings.HasPrefix(text, "20") && text[4] == '-' && text[7] == '-'
	return longestRun >= 6 || digits >= 4 && !isISODate && !strings.ContainsAny(text, ".,/:$")
}
