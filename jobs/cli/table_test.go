package cli

import (
	"strings"
	"testing"
)

func TestTableLinesUpAcrossEmptyCells(t *testing.T) {
	var text strings.Builder
	out := newTable(&text)
	out.row("RESULT", "COUNTS", "MESSAGE")
	out.row("succeeded", "", "")
	out.row("failed", "requeued=2", "two\nlines")
	const want = "RESULT     COUNTS      MESSAGE\nsucceeded\nfailed     requeued=2  two lines\n"
	if err := out.Flush(); err != nil || text.String() != want {
		t.Errorf("got, with error %v:\n%s\nwant:\n%s", err, &text, want)
	}
}
