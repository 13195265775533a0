package xlsx

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
)

// merge is a cell that is shown down several rows, and stored only in the first.
type merge struct {
	column, lastLine int
	value            Cell
}

var mergeElement = regexp.MustCompile(`^(?:\w+:)?mergeCell\s+ref=.([A-Z]+)(\d+):[A-Z]+(\d+)`)

// readMerges lists a sheet's merges by their first line. They stand after its rows, so this is a pass of its own.
func readMerges(sheet io.Reader) (map[int][]merge, error) {
	merges, count := map[int][]merge{}, 0
	for tags := bufio.NewReader(sheet); count <= maxMerges; {
		tag, err := tags.ReadSlice('<')
		if errors.Is(err, io.EOF) {
			return merges, nil
		} else if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return nil, err
		}
		if !bytes.Contains(tag, []byte("mergeCell")) {
			continue
		}
		if ref := mergeElement.FindSubmatch(tag); ref != nil && !bytes.Equal(ref[2], ref[3]) {
			first, _ := strconv.Atoi(string(ref[2])) // a line out of range is never reached
			last, _ := strconv.Atoi(string(ref[3]))
			merges[first], count = append(merges[first], merge{column: columnOf(string(ref[1]), 0), lastLine: last}), count+1
		}
	}
	return nil, fmt.Errorf("it has more than the limit of %d merged cells", maxMerges)
}

// fillMerged gives the row the cells that are merged down into it.
func (w *Rows) fillMerged() {
	w.open = slices.DeleteFunc(w.open, func(m merge) bool { return m.lastLine < w.line })
	for _, m := range w.open {
		w.put(m.column, m.value)
	}
	for _, m := range w.merges[w.line] {
		if m.column < len(w.cells) && w.cells[m.column].Text != "" && len(w.open) < MaxColumns {
			m.value = w.cells[m.column]
			m.value.Merged = true
			w.open = append(w.open, m)
		}
	}
}
