package jxchange

import (
	"slices"
	"strings"
	"testing"
)

func TestDescribe(t *testing.T) {
	for want, lines := range map[string][]string{
		"":                                      nil,
		"RTP Sample LLC":                        {"RTP", "", "Sample LLC"},
		"RTP 20260522TTN6Z482637352":            {"RTP                       ", "20260522TTN6Z482637352"},
		"PAYMENT TO 20260522TTN6Z482637352":     {"PAYMENT TO 20260522TTN6Z482637", "352"},
		"RTP 20260522TTN6Z482637352 Sample":     {"RTP 20260522TTN6Z482637352", " Sample"},
		"Instant payment to Sample Holdings":    {"Instant payment to Sample Hold", "ings"},
		"Instant payment to TRK7001A [TRK7001]": {"Instant payment to TRK7001", "A"},
	} {
		if got := describe(lines); got != want {
			t.Errorf("%q gave %q, want %q", lines, got, want)
		}
	}
}

// The words beside the id touch it only across a cut, as when a core starts each field on a new line.
func TestAnIDIsAWordWhereverTheCutFalls(t *testing.T) {
	for _, id := range []string{"20260522TTN6Z482637352", "c2ce6f44-7ed4-457b-9e2f-eb89414c343c", "TRK70001", strings.Repeat("a1", 26)} {
		for _, width := range cutLengths {
			cut := func(text string) (lines []string) {
				for line := range slices.Chunk([]byte(text), width) {
					lines = append(lines, string(line))
				}
				return lines
			}
			for lead := range 2*width + 1 {
				before := strings.Repeat("x", lead)
				for _, lines := range [][]string{
					cut(before + " " + id + " Sample9"),
					append(cut(before+" "+id), "Sample9"),
					slices.Concat(cut(before), cut(id), []string{"Sample9"}),
				} {
					if got := describe(lines); !slices.Contains(strings.Fields(strings.NewReplacer("[", "", "]", "").Replace(got)), id) {
						t.Fatalf("%q gave %q", lines, got)
					}
				}
			}
		}
	}
}
