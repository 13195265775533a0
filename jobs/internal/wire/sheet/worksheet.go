package sheet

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

// worksheet is a grid that streams from one sheet of a workbook.
type worksheet struct {
	book  *workbook
	xml   *xmlStream
	line  int
	cells []cell
	value bytes.Buffer
	// merges are by their first line, and open are those that reach the current one.
	merges map[int][]merge
	open   []merge
}

// expect has nothing to do: a sheet's cells carry their own positions.
func (*worksheet) expect([]cell) {}

func (w *worksheet) next() (record, error) {
	for {
		row, err := w.xml.seek("row")
		if errors.Is(err, io.EOF) {
			return record{}, io.EOF
		} else if err != nil {
			return record{}, damagedWorkbook(err)
		}
		stated, _ := strconv.Atoi(attribute(row, "r")) // Rows need not be numbered.
		if w.line = max(w.line+1, stated); w.line > maxLines {
			return record{}, fmt.Errorf("there are more than the limit of %d rows: split the file", maxLines)
		}
		hidden, _ := strconv.ParseBool(attribute(row, "hidden"))
		if err := w.readRow(); err != nil {
			return record{}, err
		}
		if len(w.cells) > 0 {
			w.fillMerged()
			return record{line: w.line, cells: w.cells, hidden: hidden}, nil
		}
	}
}

// readRow fills w.cells, up to the last that holds something.
func (w *worksheet) readRow() error {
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
		switch size += len(c.text); {
		case c.text == "":
			continue
		case position >= maxColumns:
			return tooManyColumns(w.line)
		case size > maxLineBytes:
			return fmt.Errorf("line %d is longer than the limit of %d KiB", w.line, maxLineBytes>>10)
		}
		w.put(position, c)
	}
}

func (w *worksheet) put(position int, c cell) {
	for len(w.cells) <= position {
		w.cells = append(w.cells, cell{})
	}
	w.cells[position] = c
}

// columnOf gives the position of a reference such as C7, or the fallback when there is none.
func columnOf(reference string, fallback int) int {
	letters, _ := cutWhile(reference, isLetter)
	if letters == "" {
		return fallback
	}
	position := 0
	for i := range len(letters) {
		position = min(position*26+int(letters[i]|0x20-'a')+1, maxColumns+1)
	}
	return position - 1
}

func (w *worksheet) readCell(start xml.StartElement) (cell, error) {
	held, err := w.xml.readValue("c", &w.value)
	if err != nil {
		return cell{}, err
	}
	text := trim(w.value.String())
	switch kind := attribute(start, "t"); {
	case kind == "e", held.formula && text == "" && (kind != "str" || !held.value):
		return cell{text: "#ERROR", kind: errorCell}, nil
	case text == "":
		return cell{}, nil
	case kind == "s":
		index, err := strconv.Atoi(text)
		shared, found := w.book.sharedString(index)
		if err != nil || !found {
			return cell{}, errors.New("a cell's text is missing")
		}
		return cell{text: trim(shared)}, nil
	case kind == "d":
		return cell{text: text, kind: dateCell}, nil
	case kind == "b":
		return cell{text: strconv.FormatBool(text != "0")}, nil
	case kind == "" || kind == "n":
		style, _ := strconv.Atoi(attribute(start, "s")) // No style is the first.
		return w.book.numberCell(text, style)
	default:
		return cell{text: trim(unescape(text))}, nil
	}
}

func (b *workbook) numberCell(text string, style int) (cell, error) {
	value, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsNaN(value) || math.IsInf(value, 0) {
		return cell{}, errors.New("a number cell holds no number")
	}
	const lastDay = 2_958_465 // 9999-12-31
	if style < 0 || style >= len(b.dateStyles) || !b.dateStyles[style] || value < 0 || value > lastDay {
		return cell{text: strconv.FormatFloat(value, 'f', -1, 64), kind: numberCell}, nil
	}
	epoch := time.Date(1899, time.December, 30, 0, 0, 0, 0, time.UTC)
	if b.from1904 {
		epoch = time.Date(1904, time.January, 1, 0, 0, 0, 0, time.UTC)
	}
	days, fraction := math.Modf(value)
	t := epoch.AddDate(0, 0, int(days)).Add(time.Duration(fraction * float64(24*time.Hour))).Round(time.Millisecond)
	return cell{text: strings.TrimSuffix(t.Format("2006-01-02 15:04:05.999"), " 00:00:00"), kind: dateCell}, nil
}
