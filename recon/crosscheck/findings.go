package crosscheck

import (
	"fmt"
	"slices"
	"strconv"

	"payrecon/recon"
)

// Finding is a crosscheck with the owner of its item, which is zero for an item of its own.
type Finding struct {
	recon.Crosscheck
	Owner Owner
}

// Result is what a window found.
type Result struct {
	// Findings also has those of the days around the window, which may lack a fact that bears on them.
	Findings []Finding
	Days     []Day
}

// Day is what came of one record of the window's own days.
type Day struct {
	recon.CheckedDay
	Proven Proven
}

// Kinds are those of the findings that a window makes.
func Kinds() []recon.CrosscheckKind {
	return []recon.CrosscheckKind{recon.OnRecord, recon.AwaitsRecord, recon.OffRecord, recon.LoneEntry, recon.LoneFunding, recon.DayDiffers}
}

// Compare ties what it can. proven has, by the order of [recon.Rails], what ids have tied on all other days.
// It reads again the entries of the days that have any to describe.
func (w *Window) Compare(proven [2]Proven, entries Entries) (result Result, err error) {
	w.proven = proven
	for _, r := range w.records {
		r.takeStatedFunding()
	}
	w.tieByID()
	sure := func(p *payment) bool { return p.surety == recon.Sure }
	w.pairLeft(0, func(p *payment) bool {
		return sure(p) && p.rail != anyRail && w.records[railDay{p.day, p.rail}].hasItems()
	})
	w.pairLeft(0, func(p *payment) bool { return sure(p) && p.rail == anyRail })
	w.implyEntries()
	w.pairLeft(0, func(p *payment) bool { return sure(p) && p.rail == anyRail || p.surety == recon.Disputed })
	w.pairLeft(1, w.mayHaveCrossed)
	w.pairLeft(-1, w.mayHaveCrossed)
	result.Findings = w.tieFunding()
	surplus := w.placeRailless()
	told, err := w.describe(entries)
	if err != nil {
		return result, err
	}
	// Entries come first, since one may account for what its day's totals are over by.
	result.Findings = slices.Concat(result.Findings, w.entryFindings(told), w.paymentFindings(told), w.dayFindings(surplus))
	// Nobody was asked to load our side of the days before the start.
	result.Findings = slices.DeleteFunc(result.Findings, func(f Finding) bool { return f.Day < w.rules.Match.StartDate && f.Kind != recon.OnRecord })
	for _, r := range w.inOrder() {
		if w.days.Has(r.Date) {
			result.Days = append(result.Days, w.day(r))
		}
	}
	return result, nil
}

func (r *record) hasItems() bool { return r != nil && r.HasItems() }

// mayHaveCrossed reports a payment that its own day's record lacks.
func (w *Window) mayHaveCrossed(p *payment) bool {
	return p.missed || p.surety != recon.NotKnownMade && slices.ContainsFunc(w.recordsOf(p, p.day), func(r *record) bool {
		return r.hasItems() || r != nil && p.rail == anyRail
	})
}

// recordsOf has, for each rail that the payment may be on, its record of a day or nil.
func (w *Window) recordsOf(p *payment, day recon.Date) []*record {
	if p.rail != anyRail {
		return []*record{w.records[railDay{day, p.rail}]}
	}
	return []*record{w.records[railDay{day, 0}], w.records[railDay{day, 1}]}
}

// differs reports a tie that tells us something that our facts do not.
func (p *payment) differs(e *entry) bool {
	return p.day != e.day || p.amount != e.amount || p.rail != e.rail || p.surety != recon.Sure
}

// told is what an entry says in words. Its identity is the same for entries that nothing tells apart.
type told struct {
	reference string
	identity  recon.Digest
}

func (w *Window) describe(entries Entries) (map[place]told, error) {
	described := map[place]told{}
	wanted := func(e entry) bool { return e.other == untied || w.payments[e.other].differs(&e) }
	for _, r := range w.inOrder() {
		if !slices.ContainsFunc(w.entries[r.first:r.end], wanted) {
			continue
		}
		at := r.first
		err := entries(r.RecordDay, func(e *recon.Entry) error {
			if e.Kind == recon.FundingEntry {
				return nil
			}
			if wanted(w.entries[at]) {
				described[at] = told{referenceOf(e), recon.DigestOf(e.Amount.String(), referenceOf(e))}
			}
			at++
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return described, nil
}

func (w *Window) paymentFindings(described map[place]told) (found []Finding) {
	for at := range w.payments {
		p := &w.payments[at]
		c := recon.Crosscheck{Item: w.subjects[p.subject].Item, Part: w.subjects[p.subject].Part}
		switch {
		case p.other != untied && p.differs(&w.entries[p.other]):
			e := &w.entries[p.other]
			c.Kind, c.Day, c.Rail, c.Amount, c.Reference = recon.OnRecord, e.day, e.rail.name(), e.signed(), described[p.other].reference
		case p.other == untied && p.surety == recon.Sure && w.lacks(p):
			c.Kind, c.Day, c.Rail, c.Amount = recon.AwaitsRecord, p.day, p.rail.name(), p.signed()
			if allRuleOut(w.recordsOf(p, p.day+1)) {
				c.Kind = recon.OffRecord
			}
			if alike := w.alike[place(at)]; alike > 0 {
				c.Text = fmt.Sprintf("It is one of %s of that amount on that day, and no id shows which of them the network lacks.", recon.Quantity(alike, "payment"))
			}
		default:
			continue
		}
		found = append(found, Finding{c, p.owner})
	}
	return found
}

// lacks reports that the day's items would have had the payment.
func (w *Window) lacks(p *payment) bool {
	records := w.recordsOf(p, p.day)
	return slices.ContainsFunc(records, (*record).whole) && allRuleOut(records)
}

func allRuleOut(records []*record) bool {
	return !slices.ContainsFunc(records, func(r *record) bool { return !r.rulesOut() })
}

// occurrences numbers the items of their own that nothing tells apart.
type occurrences map[recon.ItemKey]int

func (seen occurrences) key(kind string, r *record, identity recon.Digest) recon.ItemKey {
	parts := []string{kind, string(r.Rail), r.Date.String(), identity.String()[:16]}
	seen[recon.RecordKey(parts...)]++
	return recon.RecordKey(append(parts, strconv.Itoa(seen[recon.RecordKey(parts...)]))...)
}

// entryFindings are those of the entries and the funding that nothing of ours accounts for.
func (w *Window) entryFindings(described map[place]told) (found []Finding) {
	var lone []place
	seen, implied := occurrences{}, w.impliedAlone()
	for _, r := range w.inOrder() {
		first := len(lone)
		for at := r.first; at < r.end; at++ {
			if w.entries[at].other == untied {
				lone = append(lone, at)
			}
		}
		lone = append(lone, implied[r]...)
		slices.SortStableFunc(lone[first:], func(a, b place) int { return int(w.entries[a].order) - int(w.entries[b].order) })
		for _, f := range r.funding {
			// Without the codes, the ledger cannot show funding.
			if !f.tied && len(w.rules.Match.FundingCodes) > 0 {
				found = append(found, Finding{Crosscheck: recon.Crosscheck{
					Item: seen.key("funding", r, recon.DigestOf(f.amount.String())), Kind: recon.LoneFunding, Day: r.Date, Rail: r.Rail, Amount: f.amount, Reference: f.reference,
				}})
			}
		}
	}
	// A lost event leaves both its entry and its posting alone, and is one cause.
	sortPostings(w.postings)
	posted := pairPostings(len(lone), func(i int) (recon.Cents, recon.Range) {
		e := &w.entries[lone[i]]
		days := w.rules.PostingDays(e.day)
		return e.signed(), recon.Range{From: days.From, To: min(days.To, e.day+Reach)}
	}, w.postings, func(p posting) recon.Cents { return p.amount })
	doubled := w.overposted()
	for i, at := range lone {
		e := &w.entries[at]
		f, r := Finding{Crosscheck: e.alone(described[at])}, w.records[railDay{e.day, e.rail}]
		if posted[i] != untied {
			f.Item, f.Owner = w.postings[posted[i]].key, w.postings[posted[i]].owner
		} else if p := w.takeOverposted(doubled, e); p != nil {
			f.Item, f.Part, f.Owner = w.subjects[p.subject].Item, recon.SecondEntryPart, p.owner
		} else if e.implied {
			continue // with no posting to bear it out, it is only a difference in the totals
		} else {
			f.Item = seen.key("entry", r, described[at].identity)
		}
		if e.implied {
			r.ours.add(&e.side)
		}
		found = append(found, f)
	}
	return found
}

// alone is the finding of an entry that no payment has, less its item.
func (e *entry) alone(t told) recon.Crosscheck {
	c := recon.Crosscheck{Kind: recon.LoneEntry, Day: e.day, Rail: e.rail.name(), Amount: e.signed(), Reference: t.reference}
	switch {
	case e.repeat:
		c.Text = "Its id is that of a payment which has another entry."
	case e.implied:
		c.Text = "Only the day's totals are loaded, and they have just that one payment more than ours."
	}
	return c
}

func (w *Window) dayFindings(surplus map[recon.Date]totals) (found []Finding) {
	for _, r := range w.inOrder() {
		if c := w.difference(r); c.Text != "" {
			found = append(found, Finding{Crosscheck: c})
		}
	}
	for day := range w.days.Days() {
		if ours, differs := surplus[day]; differs {
			found = append(found, Finding{Crosscheck: recon.Crosscheck{
				Item: recon.RecordKey("totals", day.String()), Kind: recon.DayDiffers, Day: day, Amount: ours.size(),
				Text: fmt.Sprintf("Both rails' totals of %s agree with ours, but we also have %s whose rail no event has named.", day, ours),
			}})
		}
	}
	return found
}

func (w *Window) day(r *record) Day {
	funded := r.funded()
	day := Day{recon.CheckedDay{Date: r.Date, Rail: r.Rail, Differs: w.difference(r).Text != "", FundingIn: funded[1], FundingOut: funded[0]}, r.proven}
	if !r.HasItems() {
		return day
	}
	day.Ties = &recon.RecordTies{Entries: int(r.end - r.first), ByID: map[recon.PaymentIDKind]int{}}
	for _, e := range w.entries[r.first:r.end] {
		switch {
		case e.other == untied:
		case e.by == byAmount:
			day.Ties.ByAmount++
		default:
			day.Ties.ByID[recon.PaymentIDKinds()[e.by]]++
		}
	}
	return day
}
