package store

import (
	"context"
	"encoding/json"

	"payrecon/recon"
)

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
