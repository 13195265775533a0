package sheet

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

var errEmpty = errors.New("the file is empty: it needs at least a header")

// header is a record read as the names of columns.
type header struct {
	record
	schema  schema
	mapping map[string]string
	// index has each column's position among the cells, or -1.
	index []int
	// claimants has for each column the positions of all the cells with as good a claim.
	claimants [][]int
	// missing names the columns that keep this from being the table's header.
	missing []string
	found   int
	// above are the rows before it, and titles their wordings.
	above  []record
	titles []string
}

// headerFinder matches records against a schema and the bank's own headers.
type headerFinder struct {
	schema  schema
	mapping map[string]string
	// mapped has the keys of the headers that the settings have spoken for.
	mapped map[string]bool
}

func newHeaderFinder(s schema, mapping map[string]string) headerFinder {
	mapped := map[string]bool{}
	for _, title := range mapping {
		mapped[headerKey(title)] = true
	}
	return headerFinder{s, mapping, mapped}
}

// find reads up to and including the header, passing over titles.
func (f headerFinder) find(g grid) (*header, error) {
	var above []record
	var best *header
	for len(above) < maxHeaderDepth {
		r, err := g.next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		r.cells = slices.Clone(r.cells)
		h := f.match(r)
		if len(h.missing) == 0 {
			g.expect(r.cells)
			for _, title := range above {
				if wording := title.wording(); wording != "" {
					h.titles = append(h.titles, wording)
				}
			}
			h.above = above
			return h, h.check()
		}
		if best == nil || h.found > best.found || h.found == best.found && r.filled() > best.filled() {
			best = h
		}
		above = append(above, r)
	}
	holdsRows := len(above) == maxHeaderDepth || slices.ContainsFunc(above, mayHoldMoney) ||
		best != nil && f.schema.key() >= 0 && best.has(f.schema.key()) && best.line < above[len(above)-1].line
	return nil, &noHeaderError{best, holdsRows}
}

// resemblesEntry tells the rows of some table from the prose of a cover sheet or a read-me.
func resemblesEntry(r record) bool {
	numbers := 0
	for _, c := range r.cells {
		if hasDigit(c.text) {
			numbers++
		}
	}
	return numbers >= 2 && r.filled() >= 3
}

// mayHoldMoney also tells them from a report's parameters, whose names and values alternate, and have no cents.
func mayHoldMoney(r record) bool {
	var hasFigure, hasCents, isValue, misplaced bool
	for _, c := range r.cells {
		if c.isFilled() {
			a, err := parseAmount(c.text, 0)
			hasFigure, hasCents = hasFigure || err == nil, hasCents || err == nil && a.mark != 0
			misplaced, isValue = misplaced || !isValue && hasDigit(c.text), !isValue
		}
	}
	return resemblesEntry(r) && (hasCents || hasFigure && misplaced)
}

// isHeader reports whether r names every column. Entries, which have figures, leave at once.
func (f headerFinder) isHeader(r record) bool {
	return !resemblesEntry(r) && len(f.match(r).missing) == 0
}

// score counts the columns that cells would feed.
func (f headerFinder) score(cells []cell) int {
	return f.match(record{cells: cells[:min(len(cells), maxColumns)]}).found
}

func (f headerFinder) match(r record) *header {
	keys := make([]string, len(r.cells))
	for i, c := range r.cells {
		keys[i] = headerKey(c.text)
	}
	h := &header{record: r, schema: f.schema, mapping: f.mapping}
	var alternatives []string
	hasAlternative := false
	for _, c := range f.schema.columns {
		var claimants []int
		index, best := -1, byVagueAlias
		for i, key := range keys {
			if claim := f.claim(c, r.cells[i].text, key); claim > best || claim == best && index < 0 {
				index, claimants, best = i, []int{i}, claim
			} else if claim == best {
				claimants = append(claimants, i)
			}
		}
		h.index, h.claimants = append(h.index, index), append(h.claimants, claimants)
		switch title := f.mapping[c.name]; {
		case index >= 0:
			h.found++
			hasAlternative = hasAlternative || c.need == either
		case title != "" && (c.need == required || c.need == optional || c.need == onRequest):
			h.missing = append(h.missing, fmt.Sprintf("%s (mapped to %q)", c.name, title))
		case c.need == required:
			h.missing = append(h.missing, c.name)
		case c.need == either:
			alternatives = append(alternatives, c.name)
		}
	}
	if len(alternatives) > 0 && !hasAlternative {
		h.missing = append(h.missing, strings.Join(alternatives, " or "))
	}
	return h
}

// claim is how strongly a header asks for a column.
type claim uint8

const (
	noClaim claim = iota
	byVagueAlias
	byAlias
	byName
	byLooseMapping
	byMapping
)

func (f headerFinder) claim(c column, text, key string) claim {
	title, isMapped := f.mapping[c.name]
	named, aliased := key == headerKey(c.name), slices.Contains(c.aliases, key)
	switch {
	case title != "" && strings.EqualFold(text, title):
		return byMapping
	case key == "":
		return noClaim
	case key == headerKey(title):
		return byLooseMapping
	case c.need == forbidden && (named || aliased): // No mapping can hide it.
		return byName
	case f.mapped[key], isMapped && title == "", c.need == onRequest:
		return noClaim
	case named:
		return byName
	case aliased && !isMapped:
		return byAlias
	case key == c.vague && !isMapped:
		return byVagueAlias
	}
	return noClaim
}

// check refuses a header that has every column, but cannot be used.
func (h *header) check() error {
	if err := h.checkForbidden(); err != nil {
		return err
	}
	if h.damage != "" {
		return fmt.Errorf("line %d, the header, %s", h.line, h.damage)
	}
	for id, c := range h.schema.columns {
		if at := h.claimants[id]; len(at) > 1 {
			return fmt.Errorf("line %d: columns %d (%s) and %d (%s) could both be %s: remove one, or choose it in [%s.columns]",
				h.line, at[0]+1, quote(h.at(at[0]).text), at[1]+1, quote(h.at(at[1]).text), c.name, h.schema.section)
		}
	}
	if at := slices.IndexFunc(h.above, h.fits); at >= 0 {
		return fmt.Errorf("line %d looks like a row, but is above the header on line %d: move the header to the top",
			h.above[at].line, h.line)
	}
	return nil
}

func (h *header) checkForbidden() error {
	for id, c := range h.schema.columns {
		if c.need == forbidden && h.has(columnID(id)) {
			return fmt.Errorf("line %d has a %s column (%s), %s", h.line, c.name, quote(h.at(h.index[id]).text),
				cmp.Or(h.schema.forbids, "so these payments were already made and must not be queued: import them with --sent"))
		}
	}
	return nil
}

// fits reports whether r has what an entry under this header has.
func (h *header) fits(r record) bool {
	hasAmount := false
	for id, c := range h.schema.columns {
		text := r.at(h.index[id]).text
		if c.role == anchor && h.has(columnID(id)) && text == "" {
			return false
		}
		if c.role.isMoney() {
			_, err := parseAmount(text, '.')
			hasAmount = hasAmount || err == nil
		}
	}
	return hasAmount && resemblesEntry(r)
}

func (h *header) has(id columnID) bool { return h.index[id] >= 0 }

// ignored lists the headers that feed no column.
func (h *header) ignored() (titles []string) {
	for at, c := range h.cells {
		if c.isFilled() && !slices.Contains(h.index, at) {
			titles = append(titles, c.text)
		}
	}
	return titles
}

// noHeaderError says that no record of a part names all the columns.
type noHeaderError struct {
	// closest is nil when the part is blank.
	closest   *header
	holdsRows bool
}

func (e *noHeaderError) Error() string {
	h := e.closest
	if h == nil {
		return errEmpty.Error()
	}
	if err := h.checkForbidden(); err != nil {
		return err.Error()
	}
	if h.damage != "" {
		return fmt.Sprintf("no header was found, and line %d %s", h.line, h.damage)
	}
	const mostShown = 30
	titles := (&header{record: h.record}).ignored()
	hints := []string{h.schema.hint}
	for _, name := range h.missing {
		hints = append(hints, h.schema.lacking[name])
	}
	return fmt.Sprintf("no column for %s: line %d has the headers %s. Name the bank's own headers in [%s.columns]%s",
		strings.Join(h.missing, ", "), h.line, quoteAll(titles[:min(len(titles), mostShown)]), h.schema.section, strings.Join(hints, ""))
}
