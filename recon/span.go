package recon

// Span runs from the first to the last day whose report the item bears on: its own date, those
// of its events, postings, settlements and explanation, the one on which the books take it up, and the days between, on which it is outstanding.
func (r Rules) Span(it *Item) Range {
	span := Range{it.Date, it.Date}
	for _, e := range it.Events {
		span = span.Including(r.DateOf(e.At))
	}
	for _, p := range it.Postings {
		span = span.Including(p.Date)
	}
	for _, settled := range r.settlements(it) {
		span = span.Including(settled.Date)
	}
	for _, c := range it.crosschecks {
		span = span.Including(c.Day)
	}
	if returns := it.Returns(); it.returning().excess > 0 {
		span = span.Including(returns[len(returns)-1].Date)
	}
	if it.Summary.Day != 0 {
		span = span.Including(it.Summary.Day)
	}
	if explained := r.ExplainedOn(it); explained != 0 {
		span = span.Including(explained)
	}
	if takenUp := it.statedTakeUp(); takenUp != 0 {
		span = span.Including(takenUp)
	}
	return span
}

// BearsOn reports whether a report of some days counts or lists the item.
func (r Rules) BearsOn(v *Verdict, days Range) bool {
	span := r.Span(v.Item)
	return span.From <= days.To && (days.From <= max(span.To, r.ClosedOn(v)) || v.State.Open())
}

// ExplainedOn is the day on which an explanation of the item was approved, or zero.
func (r Rules) ExplainedOn(it *Item) Date {
	if why := it.reviewed().explanation; why != nil {
		return r.DateOf(why.ApprovedAt)
	}
	return 0
}
