package store

import (
	"context"
	"encoding/json"
	"slices"

	"payrecon/recon"
)

// Statement stores those of the network's totals that are new or differ from the last for their
// day and rail, and returns how many.
func (im *Import) Statement(ctx context.Context, lines []recon.StatementLine) (int, error) {
	for _, line := range lines {
		im.dates = im.dates.Including(line.Date)
	}
	stored, err := im.w.statement(ctx, im.dates)
	if err != nil {
		return 0, err
	}
	known := map[recon.StatementLine]bool{}
	for _, line := range stored {
		known[line] = true
	}
	fresh := slices.DeleteFunc(slices.Clone(lines), func(line recon.StatementLine) bool { return known[line] })
	im.rows, im.added = im.rows+len(lines), im.added+len(fresh)
	days := arrayOf(fresh, func(line *recon.StatementLine) recon.Date { return line.Date })
	if err := im.w.outdateDays(ctx, recon.StatementNews, slices.Values(days)); err != nil {
		return 0, err
	}
	return len(fresh), copyIn(ctx, im.w.tx, "copy_statement", fresh, func(line *recon.StatementLine) columns {
		return append(columns{int64(im.w.scope), int64(im.w.batch)}, statementColumns(line)...)
	})
}

func statementColumns(l *recon.StatementLine) columns {
	return columns{(*date)(&l.Date), (*string)(&l.Rail), &l.Sent.Count, (*int64)(&l.Sent.Amount), &l.Received.Count, (*int64)(&l.Received.Amount)}
}

func (t *tx) statement(ctx context.Context, days recon.Range) (lines []recon.StatementLine, err error) {
	var line recon.StatementLine
	err = t.each(ctx, "statement", columns{t.scope, date(days.From), date(days.To)}, statementColumns(&line), func() { lines = append(lines, line) })
	return lines, err
}

// lateStatements says where a statement differs from a day before the range that was last
// reported without it. Statements usually come after the night's report, and would otherwise be
// compared only by a rerun that nobody knew to ask for.
func (t *tx) lateStatements(ctx context.Context, before recon.Date) (problems []string, err error) {
	statement, err := t.statement(ctx, recon.Range{From: before - longestWaitForPostings, To: before - 1})
	if err != nil || len(statement) == 0 {
		return nil, err
	}
	var version int
	var body []byte
	stated := dates(slices.Compact(arrayOf(statement, func(line *recon.StatementLine) recon.Date { return line.Date })))
	for err := range t.scan(ctx, "days_as_reported", columns{t.scope, stated}, columns{&version, &body}) {
		var day recon.Day
		if err == nil {
			err = json.Unmarshal(body, &day)
		}
		if err != nil {
			return nil, err
		}
		problems = append(problems, day.Contradictions(statement, version)...)
	}
	return problems, nil
}
