package recon

import (
	"cmp"
	"strings"
)

// ExceptionID names an item for life, whatever becomes of it.
type ExceptionID string

// ExceptionID derives the id of an item.
func (i Institution) ExceptionID(key ItemKey) ExceptionID {
	return ExceptionID("X" + strings.ToUpper(DigestOf(string(i.RoutingNumber), i.Environment, string(key)).String()[:16]))
}

// Change is how an exception differs from the last version of a report.
type Change string

// The changes.
const (
	NewException     Change = "new"
	ClearedException Change = "cleared"
	// ExplainedException is also one that waits for a promised correction.
	ExplainedException Change = "explained"
	ChangedException   Change = "changed"
	RemovedException   Change = "removed"
)

// Direction says which way a payment moves money.
type Direction string

// The directions, seen from the bank.
const (
	Outbound Direction = "outbound"
	Inbound  Direction = "inbound"
)

// Line is an item as a report shows it.
type Line struct {
	ID             ExceptionID     `json:"id"`
	State          State           `json:"state"`
	Type           ExceptionType   `json:"type,omitempty"`
	Also           []ExceptionType `json:"also"`
	Date           Date            `json:"date"`
	CarriedForward bool            `json:"carried_forward"`
	// Age counts the business days from Date to the end of the range.
	Age        int        `json:"age"`
	Amount     Cents      `json:"amount"`
	BusinessID BusinessID `json:"business_id"`
	RequestID  RequestID  `json:"request_id"`
	TrackID    TrackID    `json:"track_id"`
	ReceiptID  ReceiptID  `json:"receipt_id"`
	Direction  Direction  `json:"direction"`
	Rail       Rail       `json:"rail"`
	// Account is the customer's, masked unless the settings say otherwise.
	Account string `json:"account"`
	// Reason says what is wrong or awaited.
	Reason string `json:"reason"`
	// Advice is the entry that remains, where that is known. NeedsCheck is set while a person must first record a check.
	Advice     string `json:"advice,omitempty"`
	NeedsCheck bool   `json:"needs_check,omitempty"`
	// Suggestion names an open item with the same account, amount and direction.
	Suggestion string `json:"suggestion,omitempty"`

	// Customer is the bank's own, and Counterparty the other side, where a request or an event names them.
	Customer     string `json:"customer,omitempty"`
	Counterparty string `json:"counterparty,omitempty"`
	// RejectReason is the network's, for a payment that was not made.
	RejectReason string `json:"reject_reason,omitempty"`
	// ReturnOf is the payment that it returns, and Returned what has come back of it.
	ReturnOf *ReturnLink `json:"return_of,omitempty"`
	Returned Cents       `json:"returned_amount,omitempty"`

	// SumReference names the posting for many payments that the line is, or has a share of. Payments counts them, on the first.
	SumReference string `json:"sum_reference,omitempty"`
	Payments     int    `json:"payments,omitempty"`

	// The three sides. One that knows nothing of the item is nil.
	Request *RequestSide `json:"request,omitempty"`
	Network *NetworkSide `json:"network,omitempty"`
	Ledger  *LedgerSide  `json:"ledger,omitempty"`
	// Difference is the network's net less the ledger's, over all dates.
	Difference Cents `json:"difference"`
	// Bridge is the part of the difference that arises within the range.
	Bridge Bridge `json:"bridge"`

	// Late marks a waiting payment whose posting should be in the ledger already.
	Late bool `json:"late,omitempty"`
	// AtRisk is the money that an open exception may cost someone.
	AtRisk Cents `json:"at_risk"`
	// New marks an open exception that the last report of an earlier day did not list.
	New   bool   `json:"new,omitempty"`
	Owner string `json:"owner,omitempty"`
	// Proposal awaits a second person or, on an explained line, has had one.
	Proposal *Proposal `json:"proposal,omitempty"`
	// StandingRule names the one that explains it.
	StandingRule string `json:"standing_rule,omitempty"`
	// Change is set in SectionChanges, and Restated in SectionPriorPeriod.
	Change   Change       `json:"change,omitempty"`
	Restated *Restatement `json:"restated,omitempty"`
	// RemovedBy names the settings that ended it.
	RemovedBy string `json:"removed_by,omitempty"`
	// Fingerprint is that of an exception's finding.
	Fingerprint string `json:"fingerprint,omitempty"`
	// Resolved is how a recorded exception has ended, if it has.
	Resolved ExceptionStatus `json:"-"`
}

// Resolve marks the line of an exception that has ended: nothing is at risk, or left to do.
func (l *Line) Resolve(status ExceptionStatus) {
	l.Resolved, l.AtRisk, l.Advice, l.NeedsCheck, l.Suggestion = status, 0, "", false, ""
	if status.Gone() {
		l.Proposal = nil
	}
}

// NextStep says what a person should do about the line.
func (l Line) NextStep() string {
	if l.Resolved != "" {
		return ""
	}
	return cmp.Or(l.Advice, l.Type.Action())
}

// Line shows one item apart from any report: without its age, and with its account masked.
func (j Judge) Line(v *Verdict) Line {
	return j.LineWith(v, j.Rules.Movements(v, nil), ReportOptions{})
}

// RequestSide is what was asked for.
type RequestSide struct {
	Amount Cents `json:"amount"`
	// Submission is empty for a row that was not admitted.
	Submission Submission `json:"submission"`
	Payee      string     `json:"payee"`
}

// NetworkSide is what PayCenter says.
type NetworkSide struct {
	// Amount is unsigned, as stated. Net is what settled, with money out negative.
	Amount Cents `json:"amount"`
	Net    Cents `json:"net"`
	// Outcome is empty for an event that counts toward no status.
	Outcome Outcome `json:"outcome"`
}

// LedgerSide is what the core posted.
type LedgerSide struct {
	// Debits and Credits are unsigned sums.
	Debits   Cents     `json:"debits"`
	Credits  Cents     `json:"credits"`
	Postings int       `json:"postings"`
	PostDate Date      `json:"post_date"`
	Account  string    `json:"account"`
	TiedBy   []TieRule `json:"tied_by"`
	PostingText
}

// Posting is empty unless the line is an untied posting.
func (l Line) Posting() PostingText {
	if l.Ledger == nil {
		return PostingText{}
	}
	return l.Ledger.PostingText
}

// Net is credits less debits.
func (l LedgerSide) Net() Cents { return l.Credits - l.Debits }

// LineWith is [Judge.Line] for a report, which has the movements already.
func (j Judge) LineWith(v *Verdict, moved Movements, options ReportOptions) Line {
	line := Line{
		ID: j.Rules.Institution.ExceptionID(v.Key), State: v.State, Type: v.Type,
		Also: append([]ExceptionType{}, v.also...), Reason: v.Reason, Date: v.Date,
		Amount: v.Amount(), BusinessID: v.BusinessID(), RequestID: v.RequestID(), TrackID: v.TrackID(),
		ReceiptID: v.ReceiptID(), Direction: v.Direction(), Rail: v.Rail(),
		Request: v.requestSide(), Network: v.networkSide(moved), Ledger: options.ledgerSide(v.Item),
		Account: options.show(v.customerAccount()), Difference: -v.ledger.net,
		Late: v.Late, AtRisk: v.AtRisk(moved), Owner: v.reviewed().owner,
	}
	line.Customer, line.Counterparty = v.Parties()
	line.RejectReason = v.RejectReason()
	line.ReturnOf = v.ReturnOf()
	line.Returned, _ = v.Returned()
	if line.Network != nil {
		line.Difference += line.Network.Net
	}
	v.showSum(&line, moved)
	if line.Ledger != nil {
		line.Account = cmp.Or(line.Account, line.Ledger.Account)
	}
	if v.Type != "" {
		line.Fingerprint, line.Advice, line.NeedsCheck = v.Fingerprint().String(), cmp.Or(v.tieAdvice(), v.recordAdvice(), v.inboundAdvice(), v.advice(options)), v.NeedsCheck()
	}
	if v.Hit != nil {
		line.StandingRule = v.Hit.Rule.Name
	}
	if proposal := v.proposal(); proposal != nil {
		line.Proposal = j.shown(proposal)
	}
	return line
}

// shown is a proposal as it leaves the package.
func (j Judge) shown(proposal *Proposal) *Proposal {
	shown := *proposal
	shown.At, shown.made, shown.inherited, shown.factsUnchanged = shown.At.In(j.Rules.Zone), Decision{}, false, false
	if shown.ApprovedBy != "" {
		shown.ApprovedAt = shown.ApprovedAt.In(j.Rules.Zone)
	}
	if shown.Kind == ProposeTie {
		shown.Posting = j.Rules.Institution.ExceptionID(proposal.made.Item)
	}
	return &shown
}

// Direction is that of the payment, the entry or the untied posting. A difference of totals or balances has none.
func (it *Item) Direction() Direction {
	if it.sum != nil {
		return it.sumDirection()
	}
	if it.Kind == RecordItem && (it.Crosscheck(DayDiffers) != nil || it.Crosscheck(BalanceDiffers) != nil) {
		return ""
	}
	if it.network.inbound || it.Kind == RecordItem && it.crosschecks[0].Amount > 0 || it.Kind == PostingItem && it.Postings[0].Amount > 0 ||
		it.Kind == HeldEventItem && it.Events[0].markedInbound() {
		return Inbound
	}
	return Outbound
}

func (it *Item) requestSide() *RequestSide {
	switch {
	case it.Transfer != nil:
		return &RequestSide{Amount: it.Amount(), Submission: it.Status.Submission, Payee: it.Transfer.CreditorName}
	case it.Rejection != nil:
		return &RequestSide{Amount: it.Amount()}
	default:
		return nil
	}
}

func (it *Item) networkSide(moved Movements) *NetworkSide {
	if c := cmp.Or(it.Crosscheck(LoneEntry), it.Crosscheck(LoneFunding)); c != nil && !it.IsPayment() {
		return &NetworkSide{Amount: c.Amount.Abs(), Net: c.Amount}
	}
	if len(it.Events) == 0 && !it.Status.Submission.mayHaveLeft() {
		return nil
	}
	side := NetworkSide{Outcome: it.Status.Outcome, Amount: cmp.Or(it.network.otherAmount(it.Amount()), FirstOf(it.network.amounts))}
	if !it.IsPayment() {
		side.Amount = it.Amount()
	} else if c := it.recordedOtherwise(); c != nil {
		side.Amount = c.Amount.Abs()
	}
	side.Net = moved.Sum(func(m Movement) Cents { return m.On(OnNetwork) })
	return &side
}

func (o ReportOptions) ledgerSide(it *Item) *LedgerSide {
	if len(it.Postings) == 0 {
		return nil
	}
	first := it.Postings[0]
	side := LedgerSide{Postings: len(it.Postings), PostDate: first.Date, Account: o.show(first.Account), TiedBy: []TieRule{}, PostingText: o.postingText(it)}
	for _, p := range it.Postings {
		side.Debits, side.Credits = side.Debits+max(-p.Amount, 0), side.Credits+max(p.Amount, 0)
		side.TiedBy = appendNew(side.TiedBy, p.Rule)
		if p.Account.differsFrom(it.customerAccount()) {
			side.Account = o.show(p.Account)
		}
	}
	return &side
}

func (o ReportOptions) show(account Account) string {
	if o.FullAccounts {
		return string(account)
	}
	return account.String()
}

// Bridge says where a difference between network and ledger comes from.
type Bridge struct {
	Fees       Cents `json:"fees"`
	Timing     Cents `json:"timing"`
	Exceptions Cents `json:"exceptions"`
	Explained  Cents `json:"explained"`
}

// Total is the whole difference.
func (b Bridge) Total() Cents { return b.Fees + b.Timing + b.Exceptions + b.Explained }

// Add adds each part.
func (b *Bridge) Add(other Bridge) {
	b.Fees += other.Fees
	b.Timing += other.Timing
	b.Exceptions += other.Exceptions
	b.Explained += other.Explained
}

// Restatement is how late facts changed an item's money on days before the range.
type Restatement struct {
	// Days are those that had been reported.
	Days []RestatedDay `json:"days"`
	// Opening is the change in what it has outstanding as the range begins.
	Opening Cents `json:"opening"`
}

// RestatedDay is the change in one day's network net and ledger net.
type RestatedDay struct {
	Date    Date  `json:"date"`
	Network Cents `json:"network"`
	Ledger  Cents `json:"ledger"`
}

// ReportOptions choose what a report shows.
type ReportOptions struct {
	ListMatched  bool
	FullAccounts bool
}
