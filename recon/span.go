package recon

// Span runs from the first to the last day whose report the item bears on: its own date, those
// of its events, postings and settlements, and the days between, on which it is outstanding.
func (r Rules) Span(it *Item) Range {
	span := Range{it.Date, it.Date}
	for _, e := range it.Events {
		span = span.Including(r.DateOf(e.At))
	}
	for _, p := range it.Postings {
		span = span.Including(p.Date)
	}
	for _, settled := range r.settlements(it) {
		span = span.Including(settled.date)
	}
	return span
}
