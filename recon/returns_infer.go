package recon

import (
	"cmp"
	"slices"
)

// maxRivals bounds the payments that are recorded as possible owners of one credit.
const maxRivals = 10

// ReturnSearch says which inbound payments could own some stray credits: by amount, the days they would be of.
type ReturnSearch map[Cents][]Range

// SearchFor covers the stray credits of the items.
func SearchFor(items []*Item) ReturnSearch {
	search := ReturnSearch{}
	for _, it := range items {
		for _, credit := range it.StrayCredits() {
			search[credit.Amount] = appendNew(search[credit.Amount], Range{it.firstDay, credit.Date})
		}
	}
	return search
}

// Finds reports whether the item could own one of the credits, accounts aside. A summary entry is a payment's posting too.
func (s ReturnSearch) Finds(it *Item) bool {
	return it.network.inbound && it.lacksPosting() && !it.Summed() && slices.ContainsFunc(s[it.Amount()], func(days Range) bool { return days.Has(it.Date) })
}

// claim is a stray credit, with the payments that could own it, the latest first.
type claim struct {
	credit *Posting
	rivals []*Item
	// likely is set when it is dated by a rival's due day, and its original is right without it.
	likely bool
}

// InferReturns gives the ties that bring the record up to date. The facts must hold every stray
// credit's original, and all that [ReturnSearch] finds for them.
//
// A stray credit is a later inbound payment's if its original is right without it, no other payment or
// credit fits, it is dated from that payment's date to its due day, and the ledger covers those days.
func (j Judge) InferReturns(facts Facts) (changes []Tie) {
	recorded := standingInferences(facts.Ties)
	facts.Ties = slices.DeleteFunc(slices.Clone(facts.Ties), Tie.aboutReturn)
	claims := j.claims(j.Rules.Group(facts))
	claimants := map[*Item]int{}
	for _, c := range claims {
		for _, rival := range c.rivals {
			if c.likely && c.credit.Date <= j.postingDays(rival).To {
				claimants[rival]++
			}
		}
	}
	for _, c := range claims {
		rule := possibleReturn
		switch {
		case !c.likely:
		case slices.ContainsFunc(c.rivals, j.awaitsLedger):
			rule = awaitedReturn
		case len(c.rivals) == 1 && claimants[c.rivals[0]] == 1:
			rule = ByInferredReturn
		}
		key := c.credit.Key()
		for _, rival := range c.rivals[:min(len(c.rivals), maxRivals)] {
			at := slices.IndexFunc(recorded[key], func(t Tie) bool { return t.Payment == rival.Key })
			if at < 0 || recorded[key][at].Rule != rule {
				changes = append(changes, Tie{Posting: key, Payment: rival.Key, Rule: rule})
			}
			if at >= 0 {
				recorded[key] = slices.Delete(recorded[key], at, at+1)
			}
		}
	}
	for _, outdated := range recorded {
		for _, t := range outdated {
			changes = append(changes, Tie{Posting: t.Posting, Payment: t.Payment, Rule: noReturn})
		}
	}
	slices.SortFunc(changes, func(a, b Tie) int {
		return cmp.Or(cmp.Compare(a.Posting, b.Posting), cmp.Compare(a.Payment, b.Payment))
	})
	return changes
}

// postingDays run from a payment's date to its due day.
func (j Judge) postingDays(it *Item) Range {
	return Range{it.Date, j.Rules.Match.Calendar.due(it.Date, j.Rules.Match.PostingLagDays)}
}

func (j Judge) awaitsLedger(it *Item) bool {
	return len(j.Rules.Match.Calendar.Uncovered(j.postingDays(it), j.Covered)) > 0
}

// claims leaves out a payment whose lack of a posting is closed, as by an explanation.
func (j Judge) claims(items []*Item) (claims []claim) {
	search, unposted := SearchFor(items), map[Cents][]*Item{}
	for _, it := range items {
		if search.Finds(it) && j.Verdict(it).State.Open() {
			unposted[it.Amount()] = append(unposted[it.Amount()], it)
		}
	}
	for _, original := range items {
		var timely []*Posting
		first := len(claims)
		for _, credit := range original.StrayCredits() {
			c := claim{credit: credit}
			for _, it := range unposted[credit.Amount] {
				if it.mayOwn(credit, original) {
					c.rivals = append(c.rivals, it)
				}
			}
			slices.SortFunc(c.rivals, func(a, b *Item) int { return compareByTime(b, a) })
			if claims = append(claims, c); len(c.rivals) > 0 && credit.Date <= j.postingDays(c.rivals[0]).To {
				timely = append(timely, credit)
			}
		}
		spare := original.spare(timely)
		for i := first; i < len(claims); i++ {
			claims[i].likely = slices.Contains(spare, claims[i].credit)
		}
	}
	return claims
}

// spare gives those of some credits that the payment is right without: all, or else the last that will do alone.
func (it *Item) spare(credits []*Posting) []*Posting {
	if len(credits) == 0 || it.isRightWithout(credits...) {
		return credits
	}
	for _, credit := range slices.Backward(credits) {
		if it.isRightWithout(credit) {
			return []*Posting{credit}
		}
	}
	return nil
}
