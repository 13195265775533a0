package bai2

import (
	"cmp"
	"slices"

	"payrecon/jobs/internal/wire/bankfile"
	"payrecon/recon"
)

// joinSplit makes one statement of an account that a group gives several times, where its balances hold only for all
// the parts together.
func joinSplit(group []*bankfile.Statement) (statements []*bankfile.Statement) {
	type key struct {
		account  recon.Account
		currency bankfile.Currency
	}
	parts := map[key][]*bankfile.Statement{}
	for _, s := range group {
		parts[key{s.Account, s.Currency}] = append(parts[key{s.Account, s.Currency}], s)
	}
	wholes := map[key]*bankfile.Statement{}
	for k, some := range parts {
		wholes[k] = join(some)
	}
	for _, s := range group {
		if whole := wholes[key{s.Account, s.Currency}]; whole == nil {
			statements = append(statements, s)
		} else if whole.Line == s.Line {
			statements = append(statements, whole)
		}
	}
	return statements
}

// join gives nil for parts that are sound alone, or no sounder together.
func join(parts []*bankfile.Statement) *bankfile.Statement {
	if len(parts) == 1 || !slices.ContainsFunc(parts, func(s *bankfile.Statement) bool { return s.Unlisted || !s.Rolls() }) {
		return nil
	}
	differ := func(a, b *bankfile.Amount) bool { return a != nil && b != nil && *a != *b }
	whole := *parts[0]
	for _, part := range parts[1:] {
		if differ(whole.Opening, part.Opening) || differ(whole.Closing, part.Closing) || whole.Booked.Merge(part.Booked) != nil {
			return nil
		}
		if part.Closing != nil {
			whole.Scope = part.Scope
		}
		whole.Opening, whole.Closing, whole.Stated = cmp.Or(whole.Opening, part.Opening), cmp.Or(whole.Closing, part.Closing), cmp.Or(whole.Stated, part.Stated)
		whole.Sections, whole.NotBooked = append(whole.Sections, part.Sections...), whole.NotBooked+part.NotBooked
	}
	whole.Unlisted = whole.Stated != nil && (whole.Stated.Credits.Amount > whole.Booked.Credits.Amount || whole.Stated.Debits.Amount > whole.Booked.Debits.Amount)
	if !whole.Rolls() {
		return nil
	}
	return &whole
}
