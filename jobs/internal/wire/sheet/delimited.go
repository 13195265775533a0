package sheet

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

// delimited is a grid of CSV text. encoding/csv would hold a line of any length, and lets one
// stray quote swallow the payments after it; here that quote spoils only its own line.
type delimited struct {
	scanner   *bufio.Scanner
	lineCount int
	// lineEnded is whether the line last scanned had a line break.
	lineEnded bool
	// ahead has the lines that were looked at but not yet used.
	ahead []textLine

	delimiter byte
	// headed is the header's width, named leaves out the empty cells at its end, and width is that of an entry.
	headed, named, width int
	// widthSettled is set once an entry has shown whether the lines end in a delimiter.
	widthSettled bool
	cells        []cell
	// undecodable is the damage of a line that does not fit the encoding.
	undecodable string
}

type textLine struct {
	number int
	text   string
	ended  bool
}

// newDelimited takes decoded text. Its delimiter is the one under which some line scores best as a
// header, so that neither titles nor the commas in amounts can mislead the choice.
func newDelimited(text io.Reader, undecodable string, score func([]cell) int) (*delimited, error) {
	d := &delimited{scanner: bufio.NewScanner(text), undecodable: undecodable}
	d.scanner.Buffer(make([]byte, maxLineBytes), maxLineBytes)
	d.scanner.Split(d.scanLine)

	chosen, bestScore, bestWidth := byte(','), 0, 0
	for len(d.ahead) < maxHeaderDepth {
		line, err := d.scan()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		if len(d.ahead) == 0 && line.text == "" {
			continue
		}
		d.ahead = append(d.ahead, line)
		for _, d.delimiter = range []byte(",;\t|") {
			d.split(line.text)
			if points := score(d.cells); points > bestScore || points == bestScore && len(d.cells) > bestWidth {
				chosen, bestScore, bestWidth = d.delimiter, points, len(d.cells)
			}
		}
	}
	d.delimiter = chosen
	return d, nil
}

func (d *delimited) expect(header []cell) {
	d.headed, d.named, d.width, d.widthSettled = len(header), len(header), len(header), false
	for d.named > 0 && !header[d.named-1].isFilled() {
		d.named--
	}
}

// splitThousands is what 1,234.00 leaves where it is not quoted.
var splitThousands = regexp.MustCompile(`(^|,)[-($ ]*\d{1,3},\d{3}(\.\d+)?\)?(,|$)`)

// settleWidth lets the entries have a delimiter at their end that the header lacks, or the reverse.
// All must then agree, since an odd one has its values out of place.
func (d *delimited) settleWidth(line string) {
	r := record{cells: d.cells}
	if d.widthSettled || d.width == 0 || !resemblesEntry(r) {
		return
	}
	d.widthSettled = true
	if extra := len(d.cells) == d.width+1 && d.width == d.named && !r.at(d.width).isFilled(); len(d.cells) == d.named || extra && !splitThousands.MatchString(line) {
		d.width = len(d.cells)
	}
}

func (d *delimited) next() (record, error) {
	for {
		line, err := d.take()
		if err != nil {
			return record{}, err
		}
		state := d.split(line.text)
		if state == unclosed {
			if line, state, err = d.closeQuote(line); err != nil {
				return record{}, err
			}
		}
		if state == unclosed || state == misplaced {
			if loose := d.splitWith(line.text, cutLoosely); loose != unclosed && len(d.cells) >= max(d.named, 1) && len(d.cells) <= d.named+1 {
				state = loose
			}
		}
		if state != unclosed && state != misplaced {
			d.settleWidth(line.text)
		}
		if len(d.cells) > maxColumns {
			return record{}, fmt.Errorf("line %d has more than the limit of %d columns", line.number, maxColumns)
		}
		if slices.ContainsFunc(d.cells, cell.isFilled) {
			return record{
				line: line.number, cells: d.cells, damage: d.damage(line, state),
				openEnded: !line.ended && state == endsBare,
			}, nil
		}
	}
}

func (d *delimited) damage(line textLine, state quoting) string {
	switch {
	case !isText(line.text):
		return d.undecodable
	case state == unclosed:
		return "has a quote that is never closed: close it, or check that the file was not cut off"
	case state == misplaced:
		return `has text after a closing quote: write a quote inside a quoted value as ""`
	case d.width == 0 || len(d.cells) == d.width && (d.width <= d.headed || !d.cells[d.headed].isFilled()):
		return ""
	case len(d.cells) >= d.width:
		return fmt.Sprintf("has %d fields where the header has %d: put quotes around a value that holds %q",
			len(d.cells), min(d.headed, d.width), d.delimiter)
	default:
		return fmt.Sprintf("has only %d of the header's %d fields: add the empty ones, or check that the file was not cut off",
			len(d.cells), d.width)
	}
}

// isText is false for what a wrong encoding leaves: NULs come from UTF-16 that is read by the byte.
func isText(line string) bool {
	return utf8.ValidString(line) && !strings.Contains(line, "\uFFFD") && strings.IndexByte(line, 0) < 0
}

// closeQuote joins to first the lines that its open quote spans. If they do not make one sound
// record, it leaves them to be read on their own.
func (d *delimited) closeQuote(first textLine) (textLine, quoting, error) {
	joined := first
	for i := 0; i < maxQuotedLines-1 && len(joined.text) < maxLineBytes; i++ {
		if i == len(d.ahead) {
			line, err := d.scan()
			if errors.Is(err, io.EOF) {
				break
			} else if err != nil {
				return first, unclosed, err
			}
			d.ahead = append(d.ahead, line)
		}
		line := d.ahead[i]
		if d.isFullWidth(first) && d.isFullWidth(line) {
			break
		}
		joined.text, joined.ended = joined.text+"\n"+line.text, line.ended
		if state := d.split(joined.text); state == misplaced {
			break
		} else if state != unclosed {
			d.ahead = d.ahead[i+1:]
			return joined, state, nil
		}
	}
	return first, d.split(first.text), nil
}

func (d *delimited) isFullWidth(line textLine) bool {
	return d.width > 0 && strings.Count(line.text, string(rune(d.delimiter))) >= d.width-1
}

// quoting is how the quotes of a line turned out.
type quoting uint8

const (
	endsBare quoting = iota
	endsQuoted
	unclosed
	misplaced
)

// split fills d.cells from text. A quote inside a bare value is an ordinary character.
func (d *delimited) split(text string) quoting { return d.splitWith(text, cutQuoted) }

func (d *delimited) splitWith(text string, cut func(text string, delimiter byte) (value, rest string, closed bool)) quoting {
	d.cells = d.cells[:0]
	sound := true
	for {
		value, state := "", endsBare
		if opened := strings.TrimLeft(text, " "); opened != "" && opened[0] == '"' {
			var closed bool
			if value, text, closed = cut(opened[1:], d.delimiter); !closed {
				d.cells = append(d.cells, cell{text: trim(value)})
				return unclosed
			}
			state = endsQuoted
		}
		end := strings.IndexByte(text, d.delimiter)
		last := end < 0
		if last {
			end = len(text)
		}
		if state == endsBare {
			value = text[:end]
		} else if trim(text[:end]) != "" {
			sound = false
		}
		d.cells = append(d.cells, cell{text: trim(value)})
		switch {
		case last && sound:
			return state
		case last:
			return misplaced
		}
		text = text[end+1:]
	}
}

// cutQuoted splits text at the quote that closes a value.
func cutQuoted(text string, _ byte) (value, rest string, closed bool) {
	for end := 0; ; end += 2 {
		at := strings.IndexByte(text[end:], '"')
		if at < 0 {
			return text, "", false
		}
		if end += at; !strings.HasPrefix(text[end+1:], `"`) {
			return strings.ReplaceAll(text[:end], `""`, `"`), text[end+1:], true
		}
	}
}

// cutLoosely is for a value whose own quotes were not doubled. It closes at a quote that ends a field,
// and if it can, at one that leaves the others in pairs.
func cutLoosely(text string, delimiter byte) (value, rest string, closed bool) {
	for at, inner := 0, 0; at < len(text); at++ {
		if text[at] != '"' {
			continue
		}
		if after := strings.TrimLeft(text[at+1:], " "); after == "" || after[0] == delimiter {
			if !closed || inner%2 == 0 {
				value, rest, closed = text[:at], after, true
			}
			if inner%2 == 0 || len(after) > 1 && after[1] == '"' {
				break
			}
		}
		inner++
	}
	return value, rest, closed
}

func (d *delimited) take() (textLine, error) {
	if len(d.ahead) == 0 {
		return d.scan()
	}
	line := d.ahead[0]
	d.ahead = d.ahead[1:]
	return line, nil
}

func (d *delimited) scan() (textLine, error) {
	more := d.scanner.Scan()
	switch err := d.scanner.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return textLine{}, fmt.Errorf("line %d is longer than the limit of %d KiB: check that this is a CSV file",
			d.lineCount+1, maxLineBytes>>10)
	case err != nil:
		return textLine{}, fmt.Errorf("cannot read past line %d: %w", d.lineCount, err)
	case !more:
		return textLine{}, io.EOF
	case d.lineCount == maxLines:
		return textLine{}, fmt.Errorf("there are more than the limit of %d lines: split the file", maxLines)
	}
	d.lineCount++
	return textLine{d.lineCount, d.scanner.Text(), d.lineEnded}, nil
}

// scanLine is a [bufio.SplitFunc] for lines that end in LF, CRLF or CR.
func (d *delimited) scanLine(data []byte, atEOF bool) (int, []byte, error) {
	end := bytes.IndexByte(data, '\n')
	if end < 0 {
		end = len(data)
	}
	if at := bytes.IndexByte(data[:end], '\r'); at >= 0 {
		end = at
	}
	rest := data[end:]
	d.lineEnded = len(rest) > 0
	switch {
	case len(data) == 0, !atEOF && (len(rest) == 0 || string(rest) == "\r"):
		return 0, nil, nil
	case bytes.HasPrefix(rest, []byte("\r\n")):
		return end + 2, data[:end], nil
	default:
		return min(end+1, len(data)), data[:end], nil
	}
}
