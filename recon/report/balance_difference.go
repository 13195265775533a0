package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"payrecon/recon"
)

const (
	// daysProvedAgain is how many days of a run that has its exception already are proved each time. That exception
	// keeps an earlier date on trust, so that a difference which nobody resolves costs no more as it ages.
	daysProvedAgain = 21
	// mostDaysAtOnce bounds the days that are proved in vain, before the one on which a run began.
	mostDaysAtOnce = 16
)

// BalanceWatch finds each rail's balance_difference. It goes by the latest day that can be proved, and
// never by a report's range, so that a rerun of old days cannot disturb it.
type BalanceWatch struct {
	// Closings are those of all days.
	Closings Closings
	// Standing are the verdicts on the differences that stand, agreed or not.
	Standing []recon.Verdict
	// Prove gives a proof of some days that has all its items.
	Prove func(recon.Range) (*BalanceProof, error)
}

// Differences are those that should stand: each that is agreed, as it is, and at most one more for each rail.
func (w BalanceWatch) Differences() (wanted []recon.Crosscheck, err error) {
	for _, rail := range recon.Rails() {
		var agreed []recon.Crosscheck
		var open recon.Crosscheck
		for i := range w.Standing {
			switch c := w.Standing[i].Crosscheck(recon.BalanceDiffers); {
			case c == nil || c.Rail != rail:
			case w.Standing[i].State == recon.Explained:
				agreed = append(agreed, *c)
			case open.Day == 0 || cmp.Or(cmp.Compare(c.Day, open.Day), cmp.Compare(c.Item, open.Item)) < 0:
				open = *c
			}
		}
		found, err := w.follow(rail, open.Day)
		if err != nil {
			return nil, err
		}
		switch wanted = append(wanted, agreed...); {
		case open.Day != 0 && found.latest.Date < open.Day && open.Day <= found.lastLoaded:
			// Its days lack their ledger now, which shows nothing to be right.
			wanted = append(wanted, open)
		case !found.latest.Proved():
			wanted = append(wanted, found.crosscheck(open, agreed))
		}
	}
	return wanted, nil
}

// run is the trailing days on which a rail's balance differs. Days that cannot be proved do not break it.
type run struct {
	// latest is the last day that can be proved, whether or not it differs. lastLoaded has both balances.
	latest     Balance
	lastLoaded recon.Date
	first      recon.Date
	days       int
	// agreedOn is the proved day before the run, or zero. varies is set if the difference has not always been the latest.
	agreedOn recon.Date
	varies   bool
	// trusted is set if first was taken from the exception.
	trusted bool
}

// follow proves the latest day, and then ever more days before it until one agrees.
func (w BalanceWatch) follow(rail recon.Rail, openSince recon.Date) (r run, err error) {
	days := w.Closings.daysWithBoth(rail)
	if len(days) > 0 {
		r.lastLoaded = days[len(days)-1]
	}
	for count := 1; len(days) > 0; count = min(4*count, mostDaysAtOnce) {
		if r.days >= daysProvedAgain && openSince != 0 && openSince < r.first {
			r.first, r.trusted = openSince, true
			return r, nil
		}
		batch := days[max(len(days)-count, 0):]
		proof, err := w.Prove(recon.Range{From: batch[0], To: batch[len(batch)-1]})
		if err != nil {
			return r, err
		}
		for _, b := range slices.Backward(proof.Balances()) {
			if b.Rail == rail && !r.extend(b) {
				return r, nil
			}
		}
		days = slices.DeleteFunc(days[:len(days)-len(batch)], func(day recon.Date) bool { return proof.lacksLedger(rail, day) })
	}
	return r, nil
}

// extend takes the day before those that it has, and reports whether the run goes on.
func (r *run) extend(b Balance) bool {
	if r.latest.Date == 0 {
		r.latest = b
	}
	if b.Proved() {
		r.agreedOn = b.Date
		return false
	}
	r.first, r.days, r.varies = b.Date, r.days+1, r.varies || b.Difference != r.latest.Difference
	return true
}

func (c Closings) daysWithBoth(rail recon.Rail) (days []recon.Date) {
	records, books := c.sides()
	for at := range books {
		if at.Rail == rail && hasClosing(records[at]) {
			days = append(days, at.Date)
		}
	}
	slices.Sort(days)
	return days
}

// crosscheck keeps the open exception's id while its first day is still in the run. After a day that agrees, it is another.
func (r run) crosscheck(open recon.Crosscheck, agreed []recon.Crosscheck) recon.Crosscheck {
	c := recon.Crosscheck{Item: open.Item, Kind: recon.BalanceDiffers, Day: r.first, Rail: r.latest.Rail, Amount: r.latest.Difference}
	hint, suspect := r.latest.hint()
	c.Text, c.Reference = r.reason(hint, len(agreed) > 0), string(suspect)
	if open.Day >= r.first {
		return c
	}
	for ordinal := 1; ; ordinal++ {
		c.Item = recon.RecordKey("balance", string(c.Rail), c.Day.String(), strconv.Itoa(ordinal))
		if !slices.ContainsFunc(agreed, func(other recon.Crosscheck) bool { return other.Item == c.Item }) {
			return c
		}
	}
}

func (r run) reason(hint string, anyAgreed bool) string {
	b, way := r.latest, "less"
	if b.Difference < 0 {
		way = "more"
	}
	what := fmt.Sprintf("On %s the books have %s %s than they should: %s closed at %s and the books at %s, and reconciling items account for %s.",
		b.Date, b.Difference.Abs().Dollars(), way, b.Rail, b.Network.Dollars(), b.Books.Dollars(), b.Reconciling.Dollars())
	var since string
	switch {
	case r.agreedOn != 0 && r.varies:
		since = fmt.Sprintf("They last agreed on %s, and the difference has changed since.", r.agreedOn)
	case r.agreedOn != 0:
		since = fmt.Sprintf("They last agreed on %s.", r.agreedOn)
	case !r.trusted && !anyAgreed && hint == "":
		since = "They have not agreed on any day. If the difference is older than payrecon's records, explain it: it then reconciles as a fixed amount."
	}
	return recon.PhraseWith(" ", what, since, hint)
}

// hint names what is of just the difference, and says what to do about it. An entry in the core would then be wrong.
func (b Balance) hint() (text string, suspect recon.ExceptionID) {
	var noRail recon.Cents
	for _, item := range b.NoRail {
		if noRail += item.Amount; item.Amount == b.Difference && item.Count == 1 {
			return fmt.Sprintf("An item with no rail is of just that amount (%s). If it is %s's, give it that rail.", item.What, b.Rail), item.ID
		}
	}
	if noRail == b.Difference {
		return fmt.Sprintf("The items with no rail come to just that amount. If they are %s's, give them that rail.", b.Rail), b.NoRail[0].ID
	}
	for _, item := range slices.Backward(b.Items) {
		switch {
		case item.Amount != -b.Difference || item.Count != 1:
		case item.Kind == recon.AgreedDifference:
			return fmt.Sprintf("That undoes the difference agreed for %s. If the books have taken it up, reopen it and explain it again with that date.", item.Date), item.ID
		case item.Kind == recon.OpenException:
			return fmt.Sprintf("The open exception %s is of just that amount. If the books have taken it up, explain it with that date.", item.ID), item.ID
		}
	}
	return "", ""
}
