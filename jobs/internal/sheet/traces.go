package sheet

import (
	"regexp"
	"slices"
)

// These match headers, as [headerKey] spells them, that feed no column but must not be passed over.
var (
	signOfHistory = regexp.MustCompile(`^(trn|payment|core)?(receipt|rcpt)(id|no|nbr|num|number|ref|reference)?$` +
		`|^(date|time|datetime|when)(paid|sent|settled)(utc)?$|^(paid|sent|settled)(on|at|dt|date|time|datetime|timestamp)(utc)?$`)
	signOfDelay = regexp.MustCompile(`^(do)?(not|no|nt)(send|pay)?b(ef|fo|fr|4)|notbefore|^(holduntil|earliest|scheduled?(on|at|for|date|time|$))` +
		`|^(send|pay|release|execute)(on|at|after|date|time)$|^(execution|effective|value)date$`)
)

// vetQueueHeader gives the reason why payments cannot be queued while this header is ignored, if any.
func vetQueueHeader(key string, mapping map[string]string) string {
	_, settled := mapping["not_before"]
	switch {
	case signOfHistory.MatchString(key):
		return "suggests that these payments were already made: import them with --sent, or remove the column if they were not"
	case signOfDelay.MatchString(key) && !settled:
		return `looks like not_before, but would be ignored and the payments sent at once: rename or remove it, ` +
			`or set not_before in [transfers.columns] to this header, or to "" to ignore it`
	}
	return ""
}

// witnesses are the positions of the cells in which a row would show that its payment was sent.
type witnesses []int

func (f headerFinder) witnesses(header record) (found witnesses) {
	for at, title := range header.cells {
		key := headerKey(title.text)
		feeds := func(c column) bool { return c.witness && f.claim(c, title.text, key) != noClaim }
		if slices.ContainsFunc(f.schema.columns, feeds) || signOfHistory.MatchString(key) && !f.mapped[key] {
			found = append(found, at)
		}
	}
	return found
}

// attest does not ask that the cell be readable. In a damaged row, it may be anywhere or cut off.
func (w witnesses) attest(r record) bool {
	return slices.ContainsFunc(w, func(at int) bool {
		return r.damage != "" || r.at(at).kind == errorCell || r.at(at).text != "" && !isNull(r.at(at).text)
	})
}
