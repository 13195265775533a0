package reports

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"reflect"

	"payrecon/recon"
	"payrecon/recon/report"
	"payrecon/sql/pg"
)

// lineNumber names a stored line, which many reports may show.
type lineNumber int64

// lineHash is the start of the SHA-256 of a stored line.
type lineHash [16]byte

// lineContent is what is stored of a line: all but its age, which grows each night.
type lineContent struct {
	recon.Line
	body   []byte
	number lineNumber
}

// hash agrees with the query shareable_lines.
func (c *lineContent) hash() lineHash {
	sum := sha256.Sum256(fmt.Appendf(nil, "%s %d %d %s %s", c.ID, c.Date, c.Amount, c.Fingerprint, c.body))
	return lineHash(sum[:])
}

// listing is a line's place in a draft.
type listing struct {
	*lineContent
	section report.Section
	age     int
}

// rank puts the exception with the most money at risk first, and late payments in order of their amount.
func (l *listing) rank() recon.Cents {
	switch {
	case l.section == report.SectionExceptions:
		return -l.AtRisk
	case l.section == report.SectionWaiting && l.Late:
		return -1 - l.Amount
	default:
		return 0
	}
}

// lineWriter lists a draft's lines, and stores those that the reports before it do not have.
type lineWriter struct {
	*pg.Tx
	stored map[lineHash]lineNumber
	// listed and fresh are those since the last flush.
	listed []listing
	fresh  []*lineContent
}

func beginLines(ctx context.Context, t *pg.Tx, earlier earlierReports) (*lineWriter, error) {
	w := &lineWriter{Tx: t, stored: map[lineHash]lineNumber{}}
	if err := t.Exec(ctx, "begin_lines"); err != nil {
		return nil, err
	}
	var number lineNumber
	var sum []byte
	return w, t.Each(ctx, "shareable_lines", pg.Columns{earlier.since.lines, earlier.revised.lines}, pg.Columns{(*int64)(&number), &sum}, func() {
		w.stored[lineHash(sum)] = number
	})
}

func (w *lineWriter) add(section report.Section, line recon.Line) {
	age := line.Age
	line.Age = 0
	w.listed = append(w.listed, listing{w.contentOf(line), section, age})
}

func (w *lineWriter) contentOf(line recon.Line) *lineContent {
	// An item that is in several sections is listed in one after the other.
	if n := len(w.listed); n > 0 && w.listed[n-1].ID == line.ID && reflect.DeepEqual(w.listed[n-1].Line, line) {
		return w.listed[n-1].lineContent
	}
	c := &lineContent{Line: line}
	c.body, _ = json.Marshal(&c.Line) // a line holds nothing that can fail to encode
	if len(w.stored) > 0 {
		c.number = w.stored[c.hash()]
	}
	if c.number == 0 {
		w.fresh = append(w.fresh, c)
	}
	return c
}

func (w *lineWriter) flush(ctx context.Context) error {
	listed, fresh := w.listed, w.fresh
	w.listed, w.fresh = nil, nil
	if err := w.store(ctx, fresh); err != nil {
		return err
	}
	return pg.CopyIn(ctx, w.Tx, "copy_draft_lines", listed, func(l *listing) pg.Columns {
		return pg.Columns{string(l.section), int64(l.number), int64(l.rank()), int64(l.age), string(l.ID), l.Fingerprint}
	})
}

func (w *lineWriter) store(ctx context.Context, fresh []*lineContent) error {
	if len(fresh) == 0 {
		return nil
	}
	numbers, err := pg.List[int64](ctx, w.DB, "reserve_line_numbers", len(fresh))
	if err != nil {
		return err
	}
	for i, number := range numbers {
		fresh[i].number = lineNumber(number)
	}
	return pg.CopyIn(ctx, w.Tx, "copy_stored_lines", fresh, func(line **lineContent) pg.Columns {
		c := *line
		return pg.Columns{int64(c.number), int64(c.Amount), pg.Date(c.Date), string(c.ID), c.Fingerprint, string(c.body)}
	})
}
