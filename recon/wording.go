package recon

import (
	"slices"
	"strconv"
	"strings"
)

// Plural counts something whose plural ends in s.
func Plural(n int, noun string) string { return strconv.Itoa(n) + " " + pluralOf(n, noun) }

// Quantity is Plural for a reader and not a script: "1,200 items".
func Quantity(n int, noun string) string { return Number(n) + " " + pluralOf(n, noun) }

// Number puts commas between the thousands of a count.
func Number(n int) string { return withCommas(strconv.Itoa(n), "") }

// withCommas groups the digits of a number that ends in so long a fraction.
func withCommas(number, fraction string) string {
	for at := len(number) - len(fraction) - 3; at > 0; at -= 3 {
		number = number[:at] + "," + number[at:]
	}
	return number
}

func pluralOf(n int, noun string) string {
	if n == 1 {
		return noun
	}
	return noun + "s"
}

// Phrase joins the parts that are not empty, with commas.
func Phrase(parts ...string) string { return PhraseWith(", ", parts...) }

// PhraseWith is [Phrase] with another separator.
func PhraseWith(separator string, parts ...string) string {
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

func joinWords[T ~string](words []T) string { return Join(words, " and ") }

// Join is [strings.Join] for any kind of text.
func Join[T ~string](words []T, separator string) string {
	texts := make([]string, len(words))
	for i, word := range words {
		texts[i] = string(word)
	}
	return strings.Join(texts, separator)
}
