package sheet

import (
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"

	"payrecon/jobs/internal/wire/xlsx"
	"payrecon/recon"
)

// salvage goes through a refused file again, and yields the keys of the rows that the first reading
// did not reach. It asks nothing of a part but a key column. It reports whether the caller wants more.
func (t *Table[T]) salvage(yield func(Row[T], error) bool) bool {
	headers := newHeaderFinder(t.schema, t.options.Columns)
	parts := 0
	opener := opener{options: t.options, section: t.schema.section, score: headers.score, persists: true}
	opener.visit = func(p part) error {
		if parts++; parts < t.reached.parts {
			return nil
		}
		return headers.eachKey(p.grid, func(line int, key string, showsSend bool) bool {
			if parts == t.reached.parts && line <= t.reached.line {
				return true
			}
			faults := []recon.Fault{{Problem: "was not read, because the file is refused"}}
			return yield(Row[T]{Place: Place{p.name, line}, Value: t.named(key), Faults: faults, ShowsSend: showsSend}, nil)
		})
	}
	// Any other error adds nothing to the one that refused the file.
	return !errors.Is(opener.open(io.NewSectionReader(t.file, 0, t.file.Size())), errStopped)
}

// eachKey visits what stands under any header for the key column, and above the first such header.
func (f headerFinder) eachKey(g grid, visit func(line int, key string, showsSend bool) bool) error {
	var positions []int
	var witnesses witnesses
	var waiting []record
	for len(waiting) < maxHeaderDepth {
		r, err := g.next()
		if err != nil {
			return err
		}
		var found []int
		if positions == nil || !resemblesEntry(r) {
			found = f.match(r).claimants[f.schema.key()]
		}
		if found != nil {
			positions, witnesses = found, f.witnesses(r)
			waiting = slices.DeleteFunc(waiting, func(r record) bool { return !resemblesEntry(r) })
			g.expect(r.cells)
		} else {
			r.cells = slices.Clone(r.cells)
			waiting = append(waiting, r)
		}
		if positions == nil {
			continue
		}
		for _, r := range waiting {
			for _, at := range positions {
				if key := keyText(r.at(at)); key != "" && !visit(r.line, key, witnesses.attest(r)) {
					return errStopped
				}
			}
		}
		waiting = waiting[:0]
	}
	return nil
}

// keyText is the cell as a database can compare it.
func keyText(c cell) string {
	return strings.ToValidUTF8(strings.ReplaceAll(unguard(c.text), "\x00", ""), "\uFFFD")
}

// signOfSend matches headers, as [headerKey] spells them, that feed no column but show a payment as made.
var signOfSend = regexp.MustCompile(`^(trn|payment|core)?(receipt|rcpt)(id|no|nbr|num|number|ref|reference)?$` +
	`|^(date|time|datetime|when)(paid|sent|settled)(utc)?$|^(paid|sent|settled)(on|at|dt|date|time|datetime|timestamp)(utc)?$`)

// witnesses are the positions of the cells in which a row would show that its payment was sent.
type witnesses []int

func (f headerFinder) witnesses(header record) (found witnesses) {
	for at, title := range header.cells {
		key := headerKey(title.text)
		feeds := func(c column) bool { return c.witness && f.claim(c, title.text, key) != noClaim }
		if slices.ContainsFunc(f.schema.columns, feeds) || signOfSend.MatchString(key) && !f.mapped[key] {
			found = append(found, at)
		}
	}
	return found
}

// attest does not ask that the cell be readable. In a damaged row, it may be anywhere or cut off.
func (w witnesses) attest(r record) bool {
	return slices.ContainsFunc(w, func(at int) bool {
		return r.damage != "" || r.at(at).kind == xlsx.Error || r.at(at).text != "" && !isNull(r.at(at).text)
	})
}
