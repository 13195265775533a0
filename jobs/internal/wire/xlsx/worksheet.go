package xlsx

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
	"time"
)

// Cell is one value, without the space around it.
type Cell struct {
	Text string
	Kind Kind
	// Merged is set when the value is that of the cell above.
	Merged bool
}

// Kind is how a workbook stores a cell.
type Kind uint8

// The kinds of cell.
const (
	Text   Kind = iota
	Number      // a binary float, in Go's syntax
	Date        // a number shown as a date, rewritten as ISO 8601
	Error       // #REF! and the like, or a formula whose value was not saved
)

// Row has the cells up to the last that holds something.
type Row struct {
	Line   int
	Cells  []Cell
	Hidden bool
}

// Rows streams from one sheet.
type Rows struct {
	book  *workbook
	xml   *xmlStream
	line  int
	cells []Cell
	value bytes.Buffer
	// merges are by their first line, and open are those that reach the current one.
	merges map[int][]merge
	open   []merge
}

// Next returns the next row that is not blank, or io.EOF. Its cells last until the next call.
func (w *Rows) Next() (Row, error) {
	for {
		row, err := w.xml.seek("row")
		if errors.Is(err, io.EOF) {
			return Row{}, io.EOF
		} else if err != nil {
			return Row{}, damagedWorkbook(err)
		}
		stated, _ := strconv.Atoi(attribute(row, "r")) // Rows need not be numbered.
		if w.line = max(w.line+1, stated); w.line > MaxRows {
			return Row{}, fmt.Errorf("there are more than the limit of %d rows: split the file", MaxRows)
		}
		hidden, _ := strconv.ParseBool(attribute(row, "hidden"))
		if err := w.readRow(); err != nil {
			return Row{}, err
		}
		if len(w.cells) > 0 {
			w.fillMerged()
			return Row{Line: w.line, Cells: w.cells, Hidden: hidden}, nil
		}
	}
}

// readRow fills w.cells, up to the last that holds something.
func (w *Rows) readRow() error {
	w.cells = w.cells[:0]
	position, size := -1, 0
	for {
		start, found, err := w.xml.child("c", "row")
		if err != nil {
			return damagedWorkbook(err)
		} else if !found {
			return nil
		}
		c, err := w.readCell(start)
		if err != nil {
			return damagedWorkbook(fmt.Errorf("line %d: %w", w.line, err))
		}
		position = columnOf(attribute(start, "r"), position+1)
		switch size += len(c.Text); {
		case c.Text == "":
			continue
		case position >= MaxColumns:
			return fmt.Errorf("line %d has more than the limit of %d columns", w.line, MaxColumns)
		case size > MaxRowBytes:
			return fmt.Errorf("line %d is longer than the limit of %d KiB", w.line, MaxRowBytes>>10)
		}
		w.put(position, c)
	}
}

func (w *Rows) put(position int, c Cell) {
	for len(w.cells) <= position {
		w.cells = append(w.cells, Cell{})
	}
	w.cells[position] = c
}

// columnOf gives the position of a reference such as C7, or the fallback when there is none.
func columnOf(reference string, fallback int) int {
	letters := strings.TrimRight(reference, "0123456789")
	if letters == "" {
		return fallback
	}
	position := 0
	for i := range len(letters) {
		position = min(position*26+int(letters[i]|0x20-'a')+1, MaxColumns+1)
	}
	return position - 1
}

func (w *Rows) readCell(start xml.StartElement) (Cell, error) {
	held, err := w.xml.readValue("c", &w.value)
	if err != nil {
		return Cell{}, err
	}
	text := strings.TrimSpace(w.value.String())
	switch kind := attribute(start, "t"); {
	case kind == "e", held.formula && text == "" && (kind != "str" || !held.value):
		return Cell{Text: "#ERROR", Kind: Error}, nil
	case text == "":
		return Cell{}, nil
	case kind == "s":
		index, err := strconv.Atoi(text)
		shared, found := w.book.sharedString(index)
		if err != nil || !found {
			return Cell{}, errors.New("a cell's text is missing")
		}
		return Cell{Text: strings.TrimSpace(shared)}, nil
	case kind == "d":
		return Cell{Text: text, Kind: Date}, nil
	case kind == "b":
		return Cell{Text: strconv.FormatBool(text != "0")}, nil
	case kind == "" || kind == "n":
		style, _ := strconv.Atoi(attribute(start, "s")) // No style is the first.
		return w.book.numberCell(text, style)
	default:
		return Cell{Text: strings.TrimSpace(unescape(text))}, nil
	}
}

func (b *workbook) numberCell(text string, style int) (Cell, error) {
	value, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsNaN(value) || math.IsInf(value, 0) {
		return Cell{}, errors.New("a number cell holds no number")
	}
	const lastDay = 2_958_465 // 9999-12-31
	if style < 0 || style >= len(b.dateStyles) || !b.dateStyles[style] || value < 0 || value > lastDay {
		return Cell{Text: strconv.FormatFloat(value, 'f', -1, 64), Kind: Number}, nil
	}
	epoch := time.Date(1899, time.December, 30, 0, 0, 0, 0, time.UTC)
	if b.from1904 {
		epoch = time.Date(1904, time.January, 1, 0, 0, 0, 0, time.UTC)
	}
	days, fraction := math.Modf(value)
	t := epoch.AddDate(0, 0, int(days)).Add(time.Duration(fraction * float64(24*time.Hour))).Round(time.Millisecond)
	return Cell{Text: strings.TrimSuffix(t.Format("2006-01-02 15:04:05.999"), " 00:00:00"), Kind: Date}, nil
}
