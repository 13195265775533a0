package recon

import (
	"cmp"
	"maps"
	"slices"
)

// A core may post a return under its original's id alone. Such a posting is a stray on the original.

// The rules of postings that returns have a say in.
const (
	// ByReturn is for a posting that names a return's original.
	ByReturn TieRule = "return link"
	// ByInferredReturn gives a stray credit to the one inbound payment that it fits.
	ByInferredReturn TieRule = "inferred return"

	// These are recorded as ties, but move no posting. The ledger has yet to show whether an awaited
	// one holds, only people can tell of a possible one, and noReturn withdraws an earlier word.
	awaitedReturn  TieRule = "awaited return"
	possibleReturn TieRule = "possible return"
	noReturn       TieRule = "no return"
)

func (t Tie) aboutReturn() bool {
	return t.Rule == ByInferredReturn || t.Rule == awaitedReturn || t.Rule == possibleReturn || t.Rule == noReturn
}

// strays are the postings that run against an accepted payment on its account, and leave it short.
func (it *Item) strays() (postings []*Posting) {
	var paid Cents
	for _, p := range it.Postings {
		paid += p.Amount * it.sign()
		if p.Amount*it.sign() < 0 && p.Rule != ByTwoPeople && p.Rule != ByUniquePair && p.Rule != ByShare && it.isHome(p.Account) {
			postings = append(postings, p.Posting)
		}
	}
	if paid >= it.Amount() {
		return nil
	}
	return postings
}

func (it *Item) without(postings ...*Posting) []TiedPosting {
	return slices.DeleteFunc(slices.Clone(it.Postings), func(p TiedPosting) bool { return slices.Contains(postings, p.Posting) })
}

// isRightWithout reports whether the other postings come to what an accepted payment owes each account.
func (it *Item) isRightWithout(postings ...*Posting) bool {
	rest := *it
	rest.Postings = it.without(postings...)
	v := viewLedger(&rest)
	return it.isWhole(v.paid) && len(v.strays) == 0 && it.network.otherAmount(it.Amount()) == 0
}

func (it *Item) handOver(p *Posting, to *Item, rule TieRule) {
	it.Postings = it.without(p)
	to.tie(p, rule)
}

// lacksPosting is true of an accepted payment that has none at all.
func (it *Item) lacksPosting() bool { return it.Status.Outcome == Accepted && len(it.Postings) == 0 }

// handOverPostings gives each return that is linked already, and has no posting, its original's stray
// one for the same amount. Nothing is inferred there, so it waits for no ledger.
func (f *returnFinder) handOverPostings() {
	unposted := slices.DeleteFunc(slices.Clone(f.twoWay), func(it *Item) bool { return it.ReturnOf() == nil || !it.lacksPosting() })
	slices.SortFunc(unposted, compareByTime)
	for _, back := range unposted {
		original := f.byKey[back.returns.originalKey]
		strays, paid := original.strays(), viewLedger(original).paid
		at := slices.IndexFunc(strays, func(p *Posting) bool { return p.Amount.Abs() == back.Amount() && p.Date >= back.Date })
		if at < 0 && back.ReturnOf().LinkedBy == ReturnByPeople {
			at = slices.IndexFunc(strays, func(p *Posting) bool { return p.Amount.Abs() == back.Amount() })
		}
		if paid += back.Amount(); at >= 0 && (paid < original.Amount() || original.isWhole(paid)) {
			original.handOver(strays[at], back, ByReturn)
		}
	}
	for _, back := range unposted {
		if original := f.byKey[back.returns.originalKey]; back.lacksPosting() && len(original.strays()) > 0 {
			back.doubt(original)
		}
	}
}

// doubt records that one of the original's strays may be the item's posting.
func (it *Item) doubt(original *Item) {
	var rule ReturnRule
	if it.isReturnOf(original) {
		rule = it.ReturnOf().LinkedBy
	}
	it.takePart().doubt, original.takePart().doubt = original.asLink(rule), it.asLink(rule)
	it.returns.rejected, original.returns.rejected = it.rejects(original), it.rejects(original)
}

// noteStrayCredits finds the accepted outbound payments that may hold a return's credit.
func (g *grouping) noteStrayCredits() {
	for _, it := range g.items {
		if !it.IsPayment() || it.network.inbound {
			continue
		}
		if credits := it.strays(); len(credits) > 0 {
			if g.rules.fold(it); it.Status.Outcome == Accepted {
				it.takePart().credits = credits
			}
		}
	}
}

// StrayCredits lists the credits that name only the item, and may be those of inbound payments that
// return it. One that was inferred to be so is still listed.
func (it *Item) StrayCredits() []*Posting { return it.returning().credits }

// mayOwn reports whether the item is an inbound payment that one of original's stray credits could be for.
func (it *Item) mayOwn(credit *Posting, original *Item) bool {
	return it.lacksPosting() && it.Amount() == credit.Amount && it.mayReturn(original) && it.isHome(credit.Account) &&
		it.follows(original) && it.Date <= credit.Date && it.ReturnOf() == nil
}

// standingInferences gives the last word on each posting and payment, by posting and in order of payment.
func standingInferences(ties []Tie) map[ItemKey][]Tie {
	last := map[[2]ItemKey]Tie{}
	for _, t := range ties {
		pair := [2]ItemKey{t.Posting, t.Payment}
		if known, found := last[pair]; t.aboutReturn() && (!found || known.ID <= t.ID) {
			last[pair] = t
		}
	}
	standing := map[ItemKey][]Tie{}
	for _, t := range slices.SortedFunc(maps.Values(last), func(a, b Tie) int { return cmp.Compare(a.Payment, b.Payment) }) {
		if t.Rule != noReturn {
			standing[t.Posting] = append(standing[t.Posting], t)
		}
	}
	return standing
}

// followInferences applies what [Judge.InferReturns] recorded, for as long as the facts at hand bear it out.
func (g *grouping) followInferences(ties []Tie) {
	standing := standingInferences(ties)
	if len(standing) == 0 {
		return
	}
	originals := slices.DeleteFunc(slices.Clone(g.items), func(it *Item) bool { return len(it.StrayCredits()) == 0 })
	slices.SortFunc(originals, compareByTime)
	for _, original := range originals {
		var claimed []*Posting
		for _, credit := range original.StrayCredits() {
			if slices.ContainsFunc(standing[credit.Key()], func(t Tie) bool {
				back := g.owner(t, credit, original)
				return t.Rule != possibleReturn && back != nil && !back.rejects(original)
			}) {
				claimed = append(claimed, credit)
			}
		}
		right := original.isRightWithout(claimed...)
		for _, credit := range original.StrayCredits() {
			for _, t := range standing[credit.Key()] {
				back := g.owner(t, credit, original)
				if back == nil {
					continue
				}
				holds := right && !back.rejects(original)
				if holds && t.Rule == ByInferredReturn {
					original.handOver(credit, back, t.Rule)
					back.link(original, ReturnInferred)
					break
				}
				if back.doubt(original); holds && t.Rule == awaitedReturn {
					original.returns.awaitedFrom = max(original.returns.awaitedFrom, back.Date)
				}
			}
		}
	}
}

// owner is the tie's payment, if the credit could still be that one's.
func (g *grouping) owner(t Tie, credit *Posting, original *Item) *Item {
	if back := g.byKey[t.Payment]; back != nil && back.mayOwn(credit, original) {
		return back
	}
	return nil
}
