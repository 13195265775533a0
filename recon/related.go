package recon

import (
	"cmp"
	"maps"
	"slices"
)

// Relative is an item that bears on another, and how.
type Relative struct {
	ID    ExceptionID `json:"id"`
	Label string      `json:"label"`
	How   string      `json:"how"`
	// Name is an id that finds it. It is empty for what only a report makes findable, until one has listed it.
	Name   string        `json:"name"`
	State  State         `json:"state"`
	Type   ExceptionType `json:"type,omitempty"`
	Amount Cents         `json:"amount"`
}

// Relatives are those among items that bear on one of them, with its daily entry: the open exceptions first.
func (j Judge) Relatives(it *Item, items []*Item, facts Facts) []Relative {
	census := j.Rules.Census(facts)
	isCommon := func(receipt ReceiptID) bool {
		return facts.Common[receiptNamed(receipt)] || census.IsCommon(receiptNamed(receipt))
	}
	if summary := j.Summaries.Item(it.Summary); summary != nil {
		items = append(slices.Clip(items), summary)
	}
	own, relatives := j.Rules.namesOf(it, isCommon), []Relative{}
	for _, other := range items {
		if other.Key == it.Key || other.Kind == SummaryPartItem {
			continue
		}
		if how := cmp.Or(it.tiedUpWith(other), sharedName(own, j.Rules.namesOf(other, isCommon))); how != "" {
			relatives = append(relatives, j.relative(other, how))
		}
	}
	rank := map[State]int{Exception: -2, Waiting: -1}
	slices.SortFunc(relatives, func(a, b Relative) int { return cmp.Or(rank[a.State]-rank[b.State], cmp.Compare(a.Label, b.Label)) })
	return relatives
}

// Successors are the items that an exception's item has become part of.
func (j Judge) Successors(key ItemKey, items []*Item) []Relative {
	successors := []Relative{}
	for _, it := range items {
		if slices.ContainsFunc(it.Postings, func(p TiedPosting) bool { return p.Key() == key }) || slices.ContainsFunc(it.Events, func(e ReadEvent) bool {
			return key == ItemKey("event:"+e.Digest.String()) || key == ItemKey("track:"+e.TrackID) || key == ItemKey("track:"+e.RequestID)
		}) {
			if summary := j.Summaries.Item(it.Summary); it.Kind == SummaryPartItem && summary != nil {
				it = summary
			}
			successors = append(successors, j.relative(it, "This has become part of it"))
		}
	}
	return successors
}

func (j Judge) relative(it *Item, how string) Relative {
	v := j.Verdict(it)
	return Relative{j.Rules.Institution.ExceptionID(it.Key), capitalized(it.Label()), how, it.findableAs(), v.State, v.Type, it.Amount()}
}

// findableAs is empty for an item that is found only by its exception id.
func (it *Item) findableAs() string {
	switch {
	case it.IsPayment():
		return it.PaymentName()
	case it.IsSummary():
		return it.sum.reference
	default:
		return ""
	}
}

// tiedUpWith says what other is to the item, where the match itself has joined them.
func (it *Item) tiedUpWith(other *Item) string {
	switch {
	case it.returning().originalKey == other.Key:
		return "It is the payment that this returns"
	case other.returning().originalKey == it.Key:
		return "It returns this payment"
	case it.namedBy != nil && it.namedBy.Key == other.Key:
		return "It names this payment among others"
	case other.namedBy != nil && other.namedBy.Key == it.Key:
		return "This posting names it among others"
	case other.IsSummary() && other.Summary == it.Summary:
		return "This is part of it"
	case it.IsSummary() && other.Summary == it.Summary:
		return "It is part of this entry"
	default:
		return ""
	}
}

// names are an item's own ids with what each is, and the words by which it may point to others. All are in lower case.
type names struct {
	own    map[string]string
	quoted []string
}

func (r Rules) namesOf(it *Item, isCommon func(ReceiptID) bool) names {
	n := names{own: map[string]string{}, quoted: it.Pointers()}
	add := func(what, id string) {
		if RealID(id) != "" && (what != "receipt" || !isCommon(ReceiptID(id))) {
			n.own[lower(id)] = what
		}
	}
	for _, p := range it.Postings {
		if add("receipt", string(p.ReceiptID)); it.namesSeveral {
			n.quoted = append(n.quoted, p.mentions()...)
		}
	}
	for _, id := range it.ReceiptIDs {
		add("receipt", string(id))
	}
	for _, e := range it.Events {
		add("network reference", e.NetworkID)
		add("network reference", e.InstructionID)
	}
	if it.Transfer != nil {
		for _, o := range it.Transfer.Observations {
			add("network reference", o.NetworkID)
			add("network reference", o.InstructionID)
		}
	}
	for _, id := range it.RequestIDs {
		add("request id", string(id))
	}
	for _, id := range it.TrackIDs {
		add("track id", string(id))
	}
	add("business id", string(it.BusinessID()))
	add("exception id", string(r.Institution.ExceptionID(it.Key)))
	return n
}

// Names are the ids by which a network's entry or a balance's difference may point to the item, in lower case.
func (r Rules) Names(it *Item) []string {
	return slices.Sorted(maps.Keys(r.namesOf(it, func(ReceiptID) bool { return true }).own))
}

// Pointers are the ids by which a network's entry, or a balance's difference, points to other items.
func (it *Item) Pointers() (ids []string) {
	for _, c := range it.crosschecks {
		if (c.Kind == LoneEntry || c.Kind == BalanceDiffers) && RealID(c.Reference) != "" {
			ids = append(ids, c.Reference)
		}
	}
	return ids
}

// sharedName says which id two items have in common, or which of them quotes the other.
func sharedName(own, others names) string {
	for _, id := range slices.Sorted(maps.Keys(others.own)) {
		// A business id is the requester's own, and may be spelt like any other kind.
		if what := own.own[id]; what == others.own[id] {
			return "It has the same " + what
		}
	}
	for _, word := range others.quoted {
		if what := own.own[lower(word)]; what != "" {
			return "It quotes this one's " + what
		}
	}
	for _, word := range own.quoted {
		if what := others.own[lower(word)]; what != "" {
			return "This quotes its " + what
		}
	}
	return ""
}
