package reports

import (
	"context"
	"encoding/json"
	"iter"
	"sync"

	"payrecon/recon"
	"payrecon/recon/report"
	"payrecon/sql/pg"
)

// linesDecodedTogether is how many lines are decoded on another core while the last are being written out.
const linesDecodedTogether = 256

// lineSource says where a report's lines are.
type lineSource struct {
	// id is the report's own, and has its changes. lines has the rest: a rerun of the first
	// release may share an earlier version's. since has those beside which an exception is new.
	id, lines, since recon.FactID
}

type storedLine struct {
	recon.Line
	body       []byte
	candidates int
	label      string
	err        error
}

// lineBatch is lines whose decoding has begun.
type lineBatch struct {
	lines   []storedLine
	decoded sync.WaitGroup
}

func (b *lineBatch) decode() {
	for i := range b.lines {
		line := &b.lines[i]
		if line.err == nil {
			line.err = json.Unmarshal(line.body, &line.Line)
		}
		line.Suggest(line.label, line.candidates)
	}
}

func (b *lineBatch) yield(yield func(recon.Line, error) bool) bool {
	b.decoded.Wait()
	for i := range b.lines {
		if line := &b.lines[i]; !yield(line.Line, line.err) || line.err != nil {
			return false
		}
	}
	return true
}

func readSection(ctx context.Context, t *pg.Tx, from lineSource, section report.Section) iter.Seq2[recon.Line, error] {
	owner := from.lines
	if section == report.SectionChanges {
		owner = from.id
	}
	return func(yield func(recon.Line, error) bool) {
		var line storedLine
		last, next := &lineBatch{}, &lineBatch{}
		advance := func() bool {
			next.decoded.Go(next.decode)
			done := last
			last, next = next, &lineBatch{}
			return done.yield(yield)
		}
		into := pg.Columns{&line.body, &line.candidates, &line.label, &line.New, (*string)(&line.Change)}
		for line.err = range t.Scan(ctx, "report_lines", pg.Columns{owner, section, from.since}, into) {
			if next.lines = append(next.lines, line); len(next.lines) == linesDecodedTogether && !advance() {
				return
			}
		}
		if advance() {
			last.yield(yield)
		}
	}
}
