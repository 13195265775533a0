package recon_test

import (
	"reflect"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"payrecon/recon"
	"payrecon/recon/report"
)

func sameInWorld[T any](t *rapid.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("%s (-want +got):\n%s", what, cmp.Diff(want, got, cmp.Exporter(func(reflect.Type) bool { return true })))
	}
}

func itemsByKey(items []*recon.Item) map[recon.ItemKey]*recon.Item {
	byKey := map[recon.ItemKey]*recon.Item{}
	for _, it := range items {
		byKey[it.Key] = it
	}
	return byKey
}

// shuffled returns the list in another order, with some of it repeated.
func shuffled[T any](t *rapid.T, list []T) []T {
	if len(list) == 0 {
		return list
	}
	repeats := rapid.SliceOfN(rapid.SampledFrom(list), 0, 4).Draw(t, "repeats")
	return rapid.Permutation(slices.Concat(list, repeats)).Draw(t, "order")
}

func TestOrderAndRepeatsChangeNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w := drawWorld(t)
		again := shuffled(t, w.all)
		for i, fact := range again {
			if transfer, ok := fact.(recon.Transfer); ok {
				transfer.Observations = shuffled(t, transfer.Observations)
				again[i] = transfer
			}
		}
		sameInWorld(t, "items", itemsByKey(w.group(again)), itemsByKey(w.group(w.all)))
		sameInWorld(t, "report", w.report(again), w.report(w.all))
	})
}

func TestEveryFactOfOursIsInExactlyOneItem(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w := drawWorld(t)
		var ours, placed []recon.FactID
		shared := map[recon.FactID]bool{}
		for i, fact := range w.all {
			if e, isEvent := fact.(recon.Event); !isEvent || e.InstID == w.Rules.Reading.InstID {
				ours = append(ours, recon.FactID(i+1))
			}
		}
		for _, it := range w.group(w.all) {
			if it.Transfer != nil {
				placed = append(placed, it.Transfer.ID)
			}
			if it.Rejection != nil {
				placed = append(placed, it.Rejection.ID)
			}
			for _, e := range it.Events {
				placed = append(placed, e.ID)
			}
			for _, p := range it.Postings {
				// One that is shared out is in several, and the proof shows that its shares add up.
				if !shared[p.ID] {
					placed = append(placed, p.ID)
				}
				shared[p.ID] = p.Rule == recon.ByShare
			}
		}
		slices.Sort(placed)
		sameInWorld(t, "facts in items", placed, ours)
	})
}

func TestEveryCentIsExplainedAndListed(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w := drawWorld(t)
		rep := w.report(w.all)
		for _, day := range rep.Days {
			sameInWorld(t, "unexplained on "+day.Date.String(), day.Proof.Unexplained, 0)
		}
		var listed recon.Cents
		for _, line := range rep.Listed[report.SectionBridge] {
			listed += line.Bridge.Total()
		}
		sameInWorld(t, "differences listed", listed, rep.Proof.NetworkNet-rep.Proof.LedgerNet)
	})
}

func TestMatchedItemDiffersByItsFeeAtMost(t *testing.T) {
	const fee = 50
	rapid.Check(t, func(t *rapid.T) {
		w := drawWorld(t)
		// A whole world seldom matches, so this takes one payment and draws only its postings.
		facts := given{withFee(sentTransfer(), oneOf[recon.Cents](t, fee, 0)), oneOf(t, acceptedEvent, rejectedEvent)}
		for range upTo(t, 4) {
			facts = append(facts, onAccount(naming(drawPosting(t), "rcpt-1", ""), "1111"))
		}
		for _, it := range slices.Concat(w.Rules.Group(facts.facts()), w.group(w.all)) {
			if w.Verdict(it).State != recon.Matched {
				continue
			}
			var difference recon.Cents
			for _, settled := range w.Rules.Settlements(it) {
				difference += settled.Amount
			}
			for _, p := range it.Postings {
				difference -= p.Amount
			}
			feeAllowed := it.Status.Outcome == recon.Accepted && slices.Contains(it.StatedFees(), fee)
			if difference != 0 && (difference != fee || !feeAllowed) {
				t.Fatalf("%s is %s and matched, with a difference of %s", it.Key, it.Status.Outcome, difference)
			}
		}
	})
}

// A store loads only the facts that are linked to new ones, and relies on this.
func TestLinkedFactsCanBeGroupedApart(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w := drawWorld(t)
		var apart []*recon.Item
		for _, set := range linkedSets(w.all) {
			apart = append(apart, w.group(set)...)
		}
		together := w.group(w.all)
		sameInWorld(t, "number of items", len(apart), len(together))
		sameInWorld(t, "items", itemsByKey(apart), itemsByKey(together))
	})
}

func linkedSets(facts []any) (sets [][]any) {
	for _, fact := range facts {
		merged := []any{fact}
		sets = slices.DeleteFunc(sets, func(set []any) bool {
			joins := slices.ContainsFunc(set, func(other any) bool { return areLinked(fact, other) })
			if joins {
				merged = append(merged, set...)
			}
			return joins
		})
		sets = append(sets, merged)
	}
	return sets
}

func areLinked(a, b any) bool {
	theirs := linksOfFact(b)
	return slices.ContainsFunc(linksOfFact(a), func(x recon.Link) bool {
		return slices.ContainsFunc(theirs, func(y recon.Link) bool {
			return x.Kind == y.Kind && x.Value == y.Value && (!x.Mention || !y.Mention)
		})
	})
}

func linksOfFact(fact any) []recon.Link {
	switch fact := fact.(type) {
	case recon.Transfer:
		return fact.Links()
	case recon.Event:
		return fact.Links()
	case recon.Posting:
		return fact.Links()
	default:
		return nil
	}
}

func TestDoubtNeverReturnsToTheQueue(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var all history
		for range upTo(t, 3) {
			all = append(all, drawAftermath(t)...)
		}
		doubt := oneOf(t, timedOut, processDied, answered(200), answered(504), answered(400, "70714"), answered(409, "70080"))
		all = append(all, oneOf(t, posted, postedLegacy), doubt)
		for range 8 {
			if status := (given{transfer(all...)}).item().Status; !status.Submission.MayHaveLeft() {
				t.Fatalf("after %d observations it is %s", len(all), status.Submission)
			}
			all = append(all, drawAftermath(t)...)
		}
	})
}
