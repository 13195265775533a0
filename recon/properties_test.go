package recon

import (
	"reflect"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"
)

func sameInWorld[T any](t *rapid.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("%s (-want +got):\n%s", what, cmp.Diff(want, got, cmp.Exporter(func(reflect.Type) bool { return true })))
	}
}

func itemsByKey(items []*Item) map[ItemKey]*Item {
	byKey := map[ItemKey]*Item{}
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
			if transfer, ok := fact.(Transfer); ok {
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
		var ours, placed []FactID
		for i, fact := range w.all {
			if e, isEvent := fact.(Event); !isEvent || e.InstID == w.Rules.Reading.InstID {
				ours = append(ours, FactID(i+1))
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
				placed = append(placed, p.ID)
			}
		}
		slices.Sort(placed)
		sameInWorld(t, "facts in items", placed, ours)
	})
}

func TestEveryCentIsExplainedAndListed(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w := drawWorld(t)
		report := w.report(w.all)
		for _, day := range report.Days {
			sameInWorld(t, "unexplained on "+day.Date.String(), day.Proof.Unexplained, 0)
		}
		var listed Cents
		for _, line := range report.Listed[SectionBridge] {
			listed += line.Bridge.Total()
		}
		sameInWorld(t, "differences listed", listed, report.Proof.NetworkNet-report.Proof.LedgerNet)
	})
}

func TestMatchedItemDiffersByItsFeeAtMost(t *testing.T) {
	const fee = 50
	rapid.Check(t, func(t *rapid.T) {
		w := drawWorld(t)
		// A whole world seldom matches, so this takes one payment and draws only its postings.
		facts := given{withFee(sentTransfer(), oneOf[Cents](t, fee, 0)), oneOf(t, acceptedEvent, rejectedEvent)}
		for range upTo(t, 4) {
			facts = append(facts, drawPosting(t).naming("rcpt-1", "").onAccount("1111"))
		}
		for _, it := range slices.Concat(w.Rules.Group(facts.facts()), w.group(w.all)) {
			if w.Verdict(it).State != Matched {
				continue
			}
			var difference Cents
			for _, settled := range w.Rules.settlements(it) {
				difference += settled.amount
			}
			for _, p := range it.Postings {
				difference -= p.Amount
			}
			feeAllowed := it.Status.Outcome == Accepted && slices.Contains(it.network.fees, fee)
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
		var apart []*Item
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
	return slices.ContainsFunc(linksOfFact(a), func(x Link) bool {
		return slices.ContainsFunc(theirs, func(y Link) bool {
			return x.Kind == y.Kind && x.Value == y.Value && (!x.Mention || !y.Mention)
		})
	})
}

func linksOfFact(fact any) []Link {
	switch fact := fact.(type) {
	case Transfer:
		return fact.Links()
	case Event:
		return fact.Links()
	case Posting:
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
			if status := (given{transfer(all...)}).item().Status; !status.Submission.mayHaveLeft() {
				t.Fatalf("after %d observations it is %s", len(all), status.Submission)
			}
			all = append(all, drawAftermath(t)...)
		}
	})
}
