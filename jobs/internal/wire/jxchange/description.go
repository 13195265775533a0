package jxchange

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

// maxIDLines is how many lines one id may span.
const maxIDLines = 3

// seam marks a cut while words are looked at. XML cannot hold it.
const seam = "\x00"

var idWord = regexp.MustCompile(`[0-9A-Za-z\x00-]+`)

// describe joins a description's lines. One that was cut runs on into the next, and a shorter one
// ends a word.
//
// A word may also end just at the cut, and nothing shows whether it did. So unless the joined word
// is plainly one id, its other readings that could be an id follow in brackets, to be matched too.
func describe(lines []string) string {
	var joined strings.Builder
	for _, line := range lines {
		joined.WriteString(line)
		if slices.Contains(cutLengths, utf8.RuneCountInString(line)) {
			joined.WriteString(seam)
		} else {
			joined.WriteString(" ")
		}
	}
	var readings []string
	for _, word := range idWord.FindAllString(joined.String(), -1) {
		readings = append(readings, otherReadings(strings.Split(strings.Trim(word, seam), seam))...)
	}
	text := strings.Join(strings.Fields(strings.ReplaceAll(joined.String(), seam, "")), " ")
	if len(readings) > 0 {
		text += " [" + strings.Join(readings, " ") + "]"
	}
	return text
}

// otherReadings lists the runs of a word's pieces, short of the whole, that hold a digit.
func otherReadings(pieces []string) []string {
	if len(pieces) == 1 || wholeID.MatchString(strings.Join(pieces, "")) {
		return nil
	}
	var readings []string
	for from := range pieces {
		for to := from + 1; to <= min(from+maxIDLines, len(pieces)) && to-from < len(pieces); to++ {
			if reading := strings.Join(pieces[from:to], ""); strings.ContainsAny(reading, "0123456789") {
				readings = append(readings, reading)
			}
		}
	}
	return readings
}
