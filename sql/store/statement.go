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
	var line recon.StatementLine
	var version int
	var body []byte
	args := columns{t.scope, date(before - longestWaitForPostings), date(before - 1)}
	for err := range t.scan(ctx, "late_statements", args, append(statementColumns(&line), &version, &body)) {
		var day recon.Day
		if err == nil {
			err = json.Unmarshal(body, &day)
		}
		if err != nil {
			return nil, err
		}
		if problem := day.Contradicts(line, version); problem != "" {
			problems = append(problems, problem)
		}
	}
	return problems, nil
}
