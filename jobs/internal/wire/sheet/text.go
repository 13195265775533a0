package sheet

import (
	"strings"
	"unicode"
)

// trim removes space, and the invisible marks that pasting and joining files leave behind.
func trim(text string) string {
	if text == "" || isGraphicASCII(text[0]) && isGraphicASCII(text[len(text)-1]) {
		return text
	}
	return strings.TrimFunc(text, func(r rune) bool {
		const dosEndOfFile = 0x1a
		return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) || r == dosEndOfFile
	})
}

func isGraphicASCII(b byte) bool { return ' ' < b && b <= '~' }

func isDigit(b byte) bool { return '0' <= b && b <= '9' }

func isLetter(b byte) bool { return 'a' <= b|0x20 && b|0x20 <= 'z' }

const digits = "0123456789"

func hasDigit(text string) bool { return strings.ContainsAny(text, digits) }

func allDigits(text string) bool { return text != "" && leadingDigits(text) == len(text) }

func leadingDigits(text string) (count int) {
	for count < len(text) && isDigit(text[count]) {
		count++
	}
	return count
}

// only drops the characters that are not wanted.
func only(text string, wanted func(rune) bool) string {
	return strings.Map(func(r rune) rune {
		if wanted(r) {
			return r
		}
		return -1
	}, text)
}

// isAnyOf reports whether text is one of the ASCII words, in any case.
func isAnyOf(text string, words ...string) bool {
	for _, word := range words {
		if len(text) == len(word) && strings.EqualFold(text, word) {
			return true
		}
	}
	return false
}
