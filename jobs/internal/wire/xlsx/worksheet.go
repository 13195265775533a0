package xlsx

import (
	"cmp"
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
	xml   elements
	line  int
	cells []Cell
	// merges are by their first line, and open are those that reach the current one.
	merges map[int][]merge
	open   []merge
}

type storedCell struct {
	Reference string   `xml:"r,attr"`
	Type      string   `xml:"t,attr"`
	Style     int      `xml:"s,attr"`
	Formula   *string  `xml:"f"`
	Value     *string  `xml:"v"`
	Inline    richText `xml:"is"`
}

// Next returns the next row that is not blank, or io.EOF. Its cells last until the next call.
func (w *Rows) Next() (Row, error) {
	for {
		var row struct {
			// Number is 0 where rows are not numbered.
			Number int          `xml:"r,attr"`
			Hidden bool         `xml:"hidden,attr"`
			Cells  []storedCell `xml:"c"`
		}
		if err := w.xml.next("row", &row); errors.Is(err, io.EOF) {
			return Row{}, io.EOF
		} else if err != nil {
			return Row{}, damagedWorkbook(err)
		}
		if w.line = max(w.line+1, row.Number); w.line > MaxRows {
			return Row{}, fmt.Errorf("there are more than the limit of %d rows: split the file", MaxRows)
		}
		if err := w.fill(row.Cells); err != nil {
			return Row{}, err
		}
		if len(w.cells) > 0 {
			w.fillMerged()
			return Row{Line: w.line, Cells: w.cells, Hidden: row.Hidden}, nil
		}
	}
}

// fill puts each cell that holds something in its place.
func (w *Rows) fill(row []storedCell) error {
	w.cells = w.cells[:0]
	position, size := -1, 0
	for _, stored := range row {
		c, err := w.book.cell(stored)
		position = columnOf(stored.Reference, position+1)
		switch size += len(c.Text); {
		case err != nil:
			return damagedWorkbook(fmt.Errorf("line %d: %w", w.line, err))
		case c.Text == "":
		case position >= MaxColumns:
			return fmt.Errorf("line %d has more than the limit of %d columns", w.line, MaxColumns)
		case size > MaxRowBytes:
			return fmt.Errorf("line %d is longer than the limit of %d KiB", w.line, MaxRowBytes>>10)
		default:
			w.put(position, c)
		}
	}
	return nil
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

func (b *workbook) cell(c storedCell) (Cell, error) {
	text := strings.TrimSpace(*cmp.Or(c.Value, new(string)))
	switch kind := c.Type; {
	case c.Inline.Plain != nil || c.Inline.Runs != nil:
		return Cell{Text: strings.TrimSpace(c.Inline.String())}, nil
	case kind == "e", c.Formula != nil && text == "" && (kind != "str" || c.Value == nil):
		return Cell{Text: "#ERROR", Kind: Error}, nil
	case text == "":
		return Cell{}, nil
	case kind == "s":
		index, err := strconv.Atoi(text)
		if err != nil || index < 0 || index >= len(b.stringEnds)-1 {
			return Cell{}, errors.New("a cell's text is missing")
		}
		return Cell{Text: strings.TrimSpace(b.strings[b.stringEnds[index]:b.stringEnds[index+1]])}, nil
	case kind == "d":
		return Cell{Text: text, Kind: Date}, nil
	case kind == "b":
		return Cell{Text: strconv.FormatBool(text != "0")}, nil
	case kind == "" || kind == "n":
		return b.numberCell(text, c.Style)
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
