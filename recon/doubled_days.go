package recon

import (
	"fmt"
	"strings"
)

// Imports are the numbers of ledger imports.
type Imports []ImportNumber

func (numbers Imports) String() string {
	names := make([]string, len(numbers))
	for i, number := range numbers {
		names[i] = fmt.Sprint("import ", int64(number))
	}
	return strings.Join(names, " and ")
}

// Doubling is a way in which an import gives a day's postings again, under other identities.
type Doubling int

// The ways, in order of precedence.
const (
	// Reread is a file that gives new postings the second time that it is read.
	Reread Doubling = iota + 1
	// FileAndFetch is a posting like one that came the other way.
	FileAndFetch
	// OtherColumns is a day that is exported again with other columns.
	OtherColumns
	// OtherText is a posting that comes again with other text, in a file that lacks its earlier form.
	OtherText
)

// DoubledDay says why an import would count postings twice. Its zero value is no doubling.
type DoubledDay struct {
	Day Date
	How Doubling
	// Earlier are the imports that have the postings, when both they and this one are files.
	Earlier Imports
	// Amount and Repeats are, for OtherText, those of the posting and the identity of its earlier form.
	Amount  Cents
	Repeats Digest
}

func (d DoubledDay) Error() string {
	switch d.How {
	case Reread:
		return fmt.Sprintf("it was loaded before under other settings, so its postings of %s would count twice: "+
			"first retract that import (`payrecon ledger list` shows it)", d.Day)
	case OtherText:
		return fmt.Sprintf("its posting of %s on %s may repeat one in %s, which differs in no id, so they would count twice: "+
			"export it as it was before, or retract the earlier import. If it is a further posting, give the whole day in one file", d.Amount.Abs().Dollars(), d.Day, d.Earlier)
	case OtherColumns:
		return fmt.Sprintf("most of its new postings of %s have the account and amount of ones in %s, but differ in another column, so they would count twice: "+
			"export the same columns as before, or retract the earlier import. If they are further postings, give the whole day in one file", d.Day, d.Earlier)
	default:
		return fmt.Sprintf("a file and jXchange both give postings of %s, with no posting_id in common, so they would count twice: "+
			"keep to the day's earlier import, or retract it (`payrecon ledger list` shows it)", d.Day)
	}
}

// Alike is a posting that an import adds, or a stored one that it passes over, where the two meet in
// day, account and amount. They come group by group in order of day, with a group's added ones last.
type Alike struct {
	Posting
	Added, StartsGroup bool
	// Fetched is set if it first came by a fetch, and DayFetched if a fetch of its day stands.
	Fetched, DayFetched bool
}

// fewestLookAlikes lets a later file bring a debit or two that have ids of their own.
const fewestLookAlikes = 3

// DoubleCheck finds the day that an import doubles. It holds one group of postings at a time.
type DoubleCheck struct {
	// Fetch is set for a fetch from the core, and Added counts the import's new postings by day.
	Fetch bool
	Added map[Date]int
	// A day may come in parts while it is Today or later, and is not Covered.
	Today   Date
	Covered Days
	// Found is the first case of the way that takes precedence. It lacks the earlier imports.
	Found DoubledDay

	// pairs counts the added postings of day that pair off with one passed over.
	day   Date
	pairs int
	// These are of the postings that the present group passes over.
	passedOver PostingIndex[Digest]
	unpaired   int
	otherWay   bool
}

// See takes the next posting.
func (c *DoubleCheck) See(p *Alike) {
	if p.Date != c.day {
		c.day, c.pairs = p.Date, 0
	}
	if p.StartsGroup {
		c.passedOver, c.unpaired, c.otherWay = PostingIndex[Digest]{}, 0, false
	}
	if !p.Added {
		c.passedOver.Add(&p.Posting, p.Digest)
		c.unpaired, c.otherWay = c.unpaired+1, c.otherWay || p.DayFetched && p.Fetched != c.Fetch
		return
	}
	if c.otherWay {
		c.note(DoubledDay{Day: p.Date, How: FileAndFetch})
	}
	if c.Fetch {
		return
	}
	if c.unpaired > 0 && (p.Date < c.Today || c.Covered[p.Date]) {
		c.unpaired, c.pairs = c.unpaired-1, c.pairs+1
	}
	if c.pairs >= fewestLookAlikes && 2*c.pairs > c.Added[p.Date] {
		c.note(DoubledDay{Day: p.Date, How: OtherColumns})
	}
	if earlier := c.passedOver.Repeated(&p.Posting); len(earlier) > 0 {
		c.note(DoubledDay{Day: p.Date, How: OtherText, Amount: p.Amount, Repeats: earlier[0]})
	}
}

func (c *DoubleCheck) note(d DoubledDay) {
	if c.Found.How == 0 || d.How < c.Found.How {
		c.Found = d
	}
}
