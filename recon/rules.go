package recon

import (
	"fmt"
	"time"
)

const (
	// LookupWindow is how long PayCenter answers lookups. After it, not-found proves nothing.
	LookupWindow = 30 * 24 * time.Hour
	// reuseWindow is how long after a send the same request again still counts as a repeat.
	reuseWindow = 72 * time.Hour
	// notFoundsToBeAbsent is how many lookups must miss a payment before it is absent.
	notFoundsToBeAbsent = 3
)

// rulesRevision must change whenever this package comes to read or judge stored facts otherwise.
// Every stored status and verdict is then derived again.
const rulesRevision = "5"

// API is the PayCenter interface through which a payment was sent.
type API string

// The two interfaces.
const (
	PIPA   API = "pipa"
	Legacy API = "legacy"
)

// Rules are the settings that the rules depend on.
type Rules struct {
	Institution Institution
	// Zone gives each item its date.
	Zone *time.Location
	// MaxAmount is the network's cap on one payment.
	MaxAmount  Cents
	MaxLengths MaxLengths
	// LookAlikeWindow is how long a payment that was sent holds back one like it. Zero turns that off.
	LookAlikeWindow time.Duration
	// ApprovalAbove is the amount over which a payment or a batch needs approval. Zero turns that off.
	ApprovalAbove Cents
	// Floors are the positions under which a rail's liquidity is warned of.
	Floors  map[Rail]Cents
	Reading ReadingRules
	Match   MatchRules
	Cutoffs Cutoffs
	// RecordRails are those whose record a report needs for each of its days. They change no verdict.
	RecordRails []Rail
}

// ReadingRules decide a transfer's status. When they change, every status is folded again.
type ReadingRules struct {
	// InstID and ProdEnv say which events are ours. An empty one matches only events that leave it out.
	InstID, ProdEnv string
	// EventZone is that of an event's time which has no offset. Nil is UTC.
	EventZone *time.Location
	// KeyByContent accepts events that have no unique id, instead of holding them.
	KeyByContent bool
	// InboundCodes has only what the settings add to the assumed ones.
	InboundCodes InboundCodes
	// API reads the events that no transfer claims.
	API           API
	NotFoundAfter time.Duration
	// AcceptUniquePairs ties a posting to a payment on account, amount and direction alone.
	AcceptUniquePairs bool
}

// MatchRules decide an item's verdict. When they change, every item is judged again.
type MatchRules struct {
	OutcomeGrace, EventGrace time.Duration
	PostingLagDays           int
	OtherChannels            bool
	StartDate, EventsSince   Date
	Calendar                 Calendar
	// TransactionCodes, when set, are the only ones under which an untied posting is ours.
	TransactionCodes []string
	// An untied posting with one of FeeCodes is a fee, up to MaxFee. One with one of FundingCodes is funding.
	FeeCodes, FundingCodes []string
	MaxFee                 Cents
	// LedgerCutoff is the time of day, in Zone, at which the core's day ends. Zero is unset.
	LedgerCutoff time.Duration
	Summaries    SummaryRules
	// ClearingLedger is set where the ledger is the settlement account's, whose sides are the reverse of the customers'.
	ClearingLedger bool
}

// Cutoffs are the times of day, in Zone, at which each rail's date rolls over. Both zero
// and 24 hours mean the midnight that ends the day.
type Cutoffs struct {
	Zone        *time.Location
	RTP, FedNow time.Duration
}

// ReadingVersion changes whenever a stored status or date may no longer hold.
func (r Rules) ReadingVersion() string {
	parts := []string{rulesRevision, fmt.Sprint(r.Reading), r.Zone.String(), r.Cutoffs.RTP.String(), r.Cutoffs.FedNow.String()}
	if len(r.Match.Summaries) > 0 {
		// A summary is found and added up from its facts' stored spans and shapes.
		parts = append(parts, fmt.Sprint(r.Match))
	}
	return DigestOf(parts...).String()
}

// MatchVersion changes whenever a stored verdict may no longer hold.
func (r Rules) MatchVersion() string {
	return DigestOf(r.ReadingVersion(), fmt.Sprint(r.Match)).String()
}

// DateOf returns the institution's calendar date at t.
func (r Rules) DateOf(t time.Time) Date { return DateOf(t.In(r.Zone)) }

// railDate is the day on which the rail settles a payment accepted at t.
func (r Rules) railDate(rail Rail, t time.Time) Date {
	var cutoff time.Duration
	switch rail {
	case RTP:
		cutoff = r.Cutoffs.RTP
	case FedNow:
		cutoff = r.Cutoffs.FedNow
	default:
		return r.DateOf(t)
	}
	return dayEndingAt(t.In(r.Cutoffs.Zone), cutoff)
}
