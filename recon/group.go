package recon

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"strings"
)

// Group sorts facts into items and folds each item's status. Events that are not ours are left
// out. The items point into facts, which must not change while they are in use.
func (r Rules) Group(facts Facts) []*Item {
	g := r.groupPayments(facts)
	isCommon := g.dropCommon(facts.Common)
	for _, it := range g.items {
		it.network = r.viewNetwork(it)
	}
	g.reviews = foldReviews(facts.Decisions, func(key ItemKey) Actor {
		if settled := settlementOf(g.byKey[key]); settled != nil {
			return settled.By
		}
		return ""
	})
	inherit(g.reviews, facts.Inherited)
	returns := g.findReturns(facts.Decisions, isCommon)
	g.addPostings(facts.Ties, isCommon)
	returns.finish(facts.Ties)
	g.addSummaryDecisions(facts.Decisions)
	g.addRecordItems()
	for i := range facts.Rejections {
		rejection := &facts.Rejections[i]
		g.item(ItemKey("staged:"+rejection.Origin), RejectionItem, rejection.ID).Rejection = rejection
	}
	for _, it := range g.items {
		it.review = g.reviews[it.Key]
		r.fold(it)
		if it.IsPayment() {
			it.Summary = r.summaryOf(it)
		}
	}
	g.offerTies()
	return g.items
}

// groupPayments makes the items of the transfers and events, which no receipt has a say in.
func (r Rules) groupPayments(facts Facts) *grouping {
	g := &grouping{
		rules:     r,
		postings:  readPostings(facts.Postings),
		byKey:     make(map[ItemKey]*Item, len(facts.Transfers)),
		byRequest: make(index[RequestID], len(facts.Transfers)),
		byTrack:   make(index[TrackID], len(facts.Transfers)),

		crosschecks: standingCrosschecks(facts.Crosschecks),
	}
	for i := range facts.Transfers {
		g.addTransfer(&facts.Transfers[i])
	}
	g.markSharedIDs()
	g.addEvents(r.readEvents(facts.Events))
	return g
}

type grouping struct {
	rules    Rules
	postings []*Posting
	items    []*Item
	byKey    map[ItemKey]*Item
	// byRequest and byTrack hold transfers only.
	byRequest   index[RequestID]
	byTrack     index[TrackID]
	reviews     map[ItemKey]*review
	crosschecks map[ItemKey][]*Crosscheck
}

// index finds the items that an identifier names.
type index[ID ~string] map[ID][]*Item

func (x index[ID]) add(id ID, it *Item) {
	if id != "" {
		x[id] = appendNew(x[id], it)
	}
}

// item returns the item with this key, which it makes if it is new.
func (g *grouping) item(key ItemKey, kind ItemKind, anchor FactID) *Item {
	it := g.byKey[key]
	if it == nil {
		it = &Item{Key: key, Kind: kind, Anchor: anchor, crosschecks: g.crosschecks[key]}
		g.byKey[key] = it
		g.items = append(g.items, it)
	}
	return it
}

func (g *grouping) addTransfer(t *Transfer) {
	it := g.item(transferKey(t.BusinessID), TransferItem, t.ID)
	it.Transfer = inSequence(t)
	for i := range it.Transfer.Observations {
		o := &it.Transfer.Observations[i]
		d := o.realDetails()
		it.RequestIDs = appendNew(it.RequestIDs, RealID(o.RequestID))
		it.TrackIDs = appendNew(it.TrackIDs, d.TrackID)
		it.ReceiptIDs = appendNew(appendNew(it.ReceiptIDs, d.ReceiptID), d.ReversalReceiptID)
	}
	it.RequestIDs = appendNew(it.RequestIDs, t.RequestID)
	for _, id := range it.RequestIDs {
		g.byRequest.add(id, it)
	}
	for _, id := range it.TrackIDs {
		g.byTrack.add(id, it)
	}
}

// inSequence returns the transfer with each observation once, in order.
func inSequence(t *Transfer) *Transfer {
	for i := range t.Observations {
		if t.Observations[i].Seq != i+1 {
			sorted := *t
			sorted.Observations = slices.CompactFunc(
				slices.SortedFunc(slices.Values(t.Observations), func(a, b Observation) int { return a.Seq - b.Seq }),
				func(a, b Observation) bool { return a.Seq == b.Seq })
			return &sorted
		}
	}
	return t
}

// markSharedIDs finds transfers that claim one payment between them. At most one is right.
func (g *grouping) markSharedIDs() {
	for _, it := range g.items {
		mark := func(claimants []*Item) {
			for _, other := range claimants {
				if other != it && (it.sharesID == "" || other.BusinessID() < it.sharesID) {
					it.sharesID = other.BusinessID()
				}
			}
		}
		for _, id := range it.RequestIDs {
			mark(g.byRequest[id])
		}
		for _, id := range it.TrackIDs {
			mark(g.byTrack[id])
		}
	}
}

// readEvents returns each event of ours once, in order of time, and holds those that share an id.
func (r Rules) readEvents(events []Event) []ReadEvent {
	type eventKey struct{ product, uniqueID string }
	read := make([]ReadEvent, 0, len(events))
	for i := range events {
		if r.Owns(&events[i]) {
			read = append(read, r.read(&events[i]))
		}
	}
	slices.SortFunc(read, func(a, b ReadEvent) int {
		return cmp.Or(a.At.Compare(b.At), bytes.Compare(a.Digest[:], b.Digest[:]))
	})
	read = slices.CompactFunc(read, func(a, b ReadEvent) bool { return a.Digest == b.Digest })
	// An event whose time cannot be read is placed by its arrival, so its repeats lie apart.
	held := map[Digest]bool{}
	read = slices.DeleteFunc(read, func(e ReadEvent) bool {
		if e.Held == "" {
			return false
		}
		repeat := held[e.Digest]
		held[e.Digest] = true
		return repeat
	})

	versions := make(map[eventKey]int, len(read))
	for _, e := range read {
		versions[eventKey{e.Product, e.UniqueID}]++
	}
	for i, e := range read {
		if e.UniqueID != "" && versions[eventKey{e.Product, e.UniqueID}] > 1 {
			read[i].Held = "another event has the same EventUniqueId with a different time or data"
		}
	}
	return read
}

func (g *grouping) addEvents(events []ReadEvent) {
	g.learnTrackIDs(events)
	trackOf := g.unclaimedTrackIDs(events)
	for _, e := range events {
		byTrack, byRequest := g.byTrack[e.TrackID], g.byRequest[e.RequestID]
		if e.markedInbound() {
			byTrack, byRequest = nil, nil
		}
		named := byTrack
		for _, it := range byRequest {
			named = appendNew(slices.Clip(named), it)
		}
		switch {
		case e.Held != "":
			g.item(ItemKey("event:"+e.Digest.String()), HeldEventItem, e.ID).addEvent(e)
			for _, it := range named {
				it.unusableEvents = append(it.unusableEvents, e)
			}
		case len(named) == 0:
			id := cmp.Or(string(e.TrackID), string(trackOf[e.RequestID]), string(e.RequestID))
			g.item(ItemKey("track:"+id), UnclaimedEventsItem, e.ID).addEvent(e)
		case len(named) == 1:
			named[0].addEvent(e)
		default:
			conflict := g.item(ItemKey("event:"+e.Digest.String()), IDConflictItem, e.ID)
			conflict.addEvent(e)
			for _, it := range named {
				conflict.named = append(conflict.named, it.BusinessID())
				it.unusableEvents = append(it.unusableEvents, e)
			}
			slices.Sort(conflict.named)
		}
	}
}

// learnTrackIDs gives a transfer each track id that an event pairs with its request id. All are
// learnt before any event is placed, so that the order of events cannot matter.
func (g *grouping) learnTrackIDs(events []ReadEvent) {
	learnt := index[TrackID]{}
	for _, e := range events {
		if e.Held == "" && !e.markedInbound() && len(g.byTrack[e.TrackID]) == 0 {
			for _, it := range g.byRequest[e.RequestID] {
				learnt.add(e.TrackID, it)
			}
		}
	}
	maps.Copy(g.byTrack, learnt)
}

// unclaimedTrackIDs gives the track id that goes with each request id that no transfer has, so
// that an event without one joins its payment and is not counted as another. The entry is empty
// for a request id that goes with several.
func (g *grouping) unclaimedTrackIDs(events []ReadEvent) map[RequestID]TrackID {
	trackOf := map[RequestID]TrackID{}
	for _, e := range events {
		if e.Held != "" || e.TrackID == "" || e.RequestID == "" || len(g.byTrack[e.TrackID])+len(g.byRequest[e.RequestID]) > 0 {
			continue
		}
		if known, seen := trackOf[e.RequestID]; !seen {
			trackOf[e.RequestID] = e.TrackID
		} else if known != e.TrackID {
			trackOf[e.RequestID] = ""
		}
	}
	return trackOf
}

func lower[T ~string](id T) string { return strings.ToLower(string(id)) }
