package recon

import (
	"fmt"
	"slices"
	"strings"
)

// Plural counts something whose plural ends in s.
func Plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

func phrase(parts ...string) string { return phraseWith(", ", parts...) }

func phraseWith(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}

func labelled[T ~string](label string, value T) string {
	if value == "" {
		return ""
	}
	return label + " " + string(value)
}

func dollarsIfStated(amount Cents) string {
	if amount == 0 {
		return ""
	}
	return amount.Dollars()
}

func sideOf(amount Cents) string {
	if amount < 0 {
		return "debit"
	}
	return "credit"
}

func joinWords[T ~string](words []T) string {
	texts := make([]string, len(words))
	for i, word := range words {
		texts[i] = string(word)
	}
	return strings.Join(texts, " and ")
}
