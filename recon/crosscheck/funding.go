package crosscheck

import (
	"maps"
	"slices"

	"payrecon/recon"
)

// funding is the bank's own money, which adds to its balance on a rail or, if negative, draws on it.
type funding struct {
	record    *record
	amount    recon.Cents
	reference string
	// implied is the entry that totals imply, where that is funding only if a posting says so.
	implied place
	tied    bool
}

// funded adds up the day's funding, as received, and drawdowns, as sent.
func (r *record) funded() (sum totals) {
	for _, f := range r.funding {
		sum.add(&side{amount: f.amount.Abs(), inbound: f.amount > 0})
	}
	return sum
}

// takeStatedFunding prefers the totals' funding to items that do not add up to it.
func (r *record) takeStatedFunding() {
	if r.Totals == nil || r.Totals.WithFunding {
		return
	}
	listed := r.funded()
	for _, inbound := range [...]bool{false, true} {
		stated := [...]recon.Stated{r.Totals.Drawdown, r.Totals.Funding}[way(inbound)]
		if !stated.Given || stated.Amount == listed[way(inbound)].Amount {
			continue
		}
		r.funding = slices.DeleteFunc(r.funding, func(f *funding) bool { return f.amount > 0 == inbound })
		if stated.Amount != 0 {
			r.funding = append(r.funding, &funding{record: r, amount: (&side{amount: stated.Amount, inbound: inbound}).signed(), implied: untied})
		}
	}
}

// givesFunding reports whether the record would show the day's funding if there were any.
func (r *record) givesFunding() bool {
	switch {
	case r == nil:
		return false
	case len(r.funding) > 0, r.Totals == nil:
		return len(r.funding) > 0
	default:
		return r.Totals.Funding.Given || r.Totals.Drawdown.Given || r.Totals.WithFunding && r.HasItems()
	}
}

// fundingTies ties funding to its postings. It goes by the unsigned amount, since the side depends on which account the ledger shows.
type fundingTies struct {
	*Window
	open  []*funding
	found []Finding
}

// tieFunding returns the findings of the funding postings.
func (w *Window) tieFunding() []Finding {
	t := fundingTies{Window: w}
	for _, r := range w.inOrder() {
		t.open = append(t.open, r.funding...)
	}
	for at := range w.entries {
		if e := &w.entries[at]; e.implied && e.other == untied {
			if r := w.records[railDay{e.day, e.rail}]; r.Totals.WithFunding {
				t.open = append(t.open, &funding{record: r, amount: e.signed(), implied: place(at)})
			}
		}
	}
	slices.SortStableFunc(t.open, func(a, b *funding) int { return int(a.record.Date - b.record.Date) })
	sortPostings(w.fundings)
	// Its own business day comes first, so that one missing among equal daily amounts is found on the right day.
	t.tieEach(func(day recon.Date) recon.Range { return recon.Range{}.Including(t.postedOn(day)) })
	t.tieEach(w.rules.Match.Calendar.FundingDays)
	t.tieSums()
	on := w.fundedRail()
	for _, p := range w.fundings {
		if w.wouldShow(on, p.day) {
			t.found = append(t.found, Finding{t.offRecord(p, on), p.owner})
		}
	}
	return t.found
}

// offRecord names the rail only where the posting's side is known to be that of the rail's own account.
func (t *fundingTies) offRecord(p posting, on rail) recon.Crosscheck {
	c := recon.Crosscheck{Item: p.key, Kind: recon.OffRecord, Day: p.day, Amount: p.amount}
	if t.rules.Match.ClearingLedger {
		c.Rail = on.name()
	}
	return c
}

// postedOn is the first business day on or after day.
func (t *fundingTies) postedOn(day recon.Date) recon.Date {
	return t.rules.Match.Calendar.FundingDays(day - 1).To
}

func (t *fundingTies) tieEach(days func(recon.Date) recon.Range) {
	found := pairPostings(len(t.open), func(i int) (recon.Cents, recon.Range) { return t.open[i].amount.Abs(), days(t.open[i].record.Date) },
		t.fundings, func(p posting) recon.Cents { return p.amount.Abs() })
	for i, at := range found {
		if at != untied {
			t.share(t.open[i:i+1], []*posting{&t.fundings[at]})
		}
	}
	t.dropTied()
}

// tieSums ties all that is left of one side on one business day, where it comes to the same: a day's total may be
// posted in parts, and a weekend's funding as one.
func (t *fundingTies) tieSums() {
	type daySide struct {
		day      recon.Date
		positive bool
	}
	funded, posted, sums := map[daySide][]*funding{}, map[daySide][]*posting{}, map[daySide]recon.Cents{}
	for _, f := range t.open {
		of := daySide{t.postedOn(f.record.Date), f.amount > 0}
		funded[of] = append(funded[of], f)
	}
	for i, p := range t.fundings {
		of := daySide{p.day, p.amount > 0}
		posted[of], sums[of] = append(posted[of], &t.fundings[i]), sums[of]+p.amount.Abs()
	}
	for _, of := range slices.SortedFunc(maps.Keys(funded), func(a, b daySide) int { return 2*int(a.day-b.day) + way(a.positive) - way(b.positive) }) {
		var sum recon.Cents
		for _, f := range funded[of] {
			sum += f.amount.Abs()
		}
		next := t.postedOn(of.day + 1)
		for _, other := range [...]daySide{of, {of.day, !of.positive}, {next, of.positive}, {next, !of.positive}} {
			if sums[other] == sum {
				t.share(funded[of], posted[other])
				delete(sums, other)
				break
			}
		}
	}
	t.dropTied()
}

// share gives each posting its parts of some funding, which comes to the same. A posting that is tied is left with no amount.
func (t *fundingTies) share(all []*funding, postings []*posting) {
	part := 0
	for _, f := range all {
		if f.tied = true; f.implied != untied {
			f.record.funding = append(f.record.funding, f)
		}
		for left := f.amount.Abs(); left > 0; {
			p := postings[0]
			taken := min(left, p.amount.Abs())
			t.found = append(t.found, Finding{recon.Crosscheck{
				Item: p.key, Part: part, Kind: recon.OnRecord, Day: f.record.Date, Rail: f.record.Rail,
				Amount: (&side{amount: taken, inbound: f.amount > 0}).signed(), Reference: f.reference,
			}, p.owner})
			if left, p.amount, part = left-taken, p.amount.Abs()-taken, part+1; p.amount == 0 {
				postings, part = postings[1:], 0
			}
		}
	}
}

func (t *fundingTies) dropTied() {
	t.open = slices.DeleteFunc(t.open, func(f *funding) bool { return f.tied })
	t.fundings = slices.DeleteFunc(t.fundings, func(p posting) bool { return p.amount == 0 })
}

// fundedRail is the one whose record must have a funding posting. RTP is prefunded, so it is that wherever it is in use.
func (w *Window) fundedRail() rail {
	rtp := railOf(recon.RTP)
	if slices.ContainsFunc(w.inOrder(), func(r *record) bool { return r.Rail == recon.RTP }) ||
		slices.ContainsFunc(w.payments, func(p payment) bool { return p.rail == rtp }) {
		return rtp
	}
	return railOf(recon.FedNow)
}

// wouldShow reports whether a rail's record gives funding from a post date through the next business day.
func (w *Window) wouldShow(on rail, posted recon.Date) bool {
	for day := range (recon.Range{From: posted, To: w.rules.Match.Calendar.FundingDays(posted).To}).Days() {
		if !w.records[railDay{day, on}].givesFunding() {
			return false
		}
	}
	return true
}
