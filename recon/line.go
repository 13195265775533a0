package recon

import (
	"cmp"
	"strings"
)

// Section is one of a report's lists.
type Section string

// The sections.
const (
	SectionExceptions Section = "exceptions"
	SectionWaiting    Section = "waiting"
	// SectionBridge lists each item that differs between network and ledger within the range.
	SectionBridge  Section = "bridge"
	SectionMatched Section = "matched"
	// SectionExplained lists the explained items that are dated in the range, or were open in it.
	SectionExplained Section = "explained"
	// SectionPriorPeriod lists the items whose late facts change a day before the range.
	SectionPriorPeriod Section = "prior_period_changes"
	// SectionChanges lists the exceptions in which a rerun differs from the last version of its range.
	SectionChanges Section = "changes"
	// SectionRemoved lists the exceptions that a change of settings ended, as they last were.
	SectionRemoved Section = "removed_by_settings"
)

// ExceptionID names an item for life, whatever becomes of it.
type ExceptionID string

// ExceptionID derives the id of an item.
func (i Institution) ExceptionID(key ItemKey) ExceptionID {
	return ExceptionID("X" + strings.ToUpper(digestOf(string(i.RoutingNumber), i.Environment, string(key)).String()[:16]))
}

// Change is how an exception differs from the last version of a report.
type Change string

// The changes.
const (
	NewException     Change = "new"
	ClearedException Change = "cleared"
	ChangedException Change = "changed"
	RemovedException Change = "removed"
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
	// Suggestion names an open item with the same account, amount and direction.
	Suggestion string `json:"suggestion,omitempty"`

	// The three sides. One that knows nothing of the item is nil.
	Request *RequestSide `json:"request,omitempty"`
	Network *NetworkSide `json:"network,omitempty"`
	Ledger  *LedgerSide  `json:"ledger,omitempty"`
	// Difference is the network's net less the ledger's, over all dates.
	Difference Cents `json:"difference"`
	// Bridge is the part of the difference that arises within the range.
	Bridge Bridge `json:"bridge"`

	// AtRisk is the money that an open exception may cost someone.
	AtRisk Cents `json:"at_risk"`
	// New marks an open exception that the last report of an earlier day did not list.
	New   bool   `json:"new,omitempty"`
	Owner string `json:"owner,omitempty"`
	// Proposal awaits a second person or, on an explained line, has had one.
	Proposal *Proposal `json:"proposal,omitempty"`
	// Change is set in SectionChanges, and Restated in SectionPriorPeriod.
	Change   Change       `json:"change,omitempty"`
	Restated *Restatement `json:"restated,omitempty"`
	// RemovedBy names the settings that ended it.
	RemovedBy string `json:"removed_by,omitempty"`
	// Fingerprint is that of an exception's finding.
	Fingerprint string `json:"fingerprint,omitempty"`
}

// Line shows one item apart from any report: without its age, and with its account masked.
func (j Judge) Line(v *Verdict) Line {
	return j.line(v, j.Rules.movements(v, nil), ReportOptions{})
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
}

// Net is credits less debits.
func (l LedgerSide) Net() Cents { return l.Credits - l.Debits }

func (t *Tally) line(v *Verdict, moved movements, bridge Bridge) Line {
	line := t.judge.line(v, moved, t.options)
	line.CarriedForward, line.Age, line.Bridge = v.Date < t.report.From, t.age(v.Date), bridge
	return line
}

func (j Judge) line(v *Verdict, moved movements, options ReportOptions) Line {
	line := Line{
		ID: j.Rules.Institution.ExceptionID(v.Key), State: v.State, Type: v.Type,
		Also: append([]ExceptionType{}, v.also...), Reason: v.Reason, Date: v.Date,
		Amount: v.Amount(), BusinessID: v.BusinessID(), RequestID: v.RequestID(), TrackID: v.TrackID(),
		ReceiptID: v.ReceiptID(), Direction: v.direction(), Rail: v.rail(),
		Request: v.requestSide(), Network: v.networkSide(moved), Ledger: options.ledgerSide(v.Item),
		Account: options.show(v.customerAccount()), Difference: -v.ledger.net,
		AtRisk: v.atRisk(moved), Owner: v.reviewed().owner,
	}
	if line.Network != nil {
		line.Difference += line.Network.Net
	}
	if line.Ledger != nil {
		line.Account = cmp.Or(line.Account, line.Ledger.Account)
	}
	if v.Type != "" {
		line.Fingerprint = v.Fingerprint().String()
	}
	if proposal := v.proposal(); proposal != nil {
		shown := *proposal
		shown.At, shown.made = shown.At.In(j.Rules.Zone), Decision{}
		if shown.ApprovedBy != "" {
			shown.ApprovedAt = shown.ApprovedAt.In(j.Rules.Zone)
		}
		line.Proposal = &shown
	}
	return line
}

func (it *Item) direction() Direction {
	if it.network.inbound || it.Kind == PostingItem && it.Postings[0].Amount > 0 ||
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

func (it *Item) networkSide(moved movements) *NetworkSide {
	if len(it.Events) == 0 && !it.Status.Submission.mayHaveLeft() {
		return nil
	}
	side := NetworkSide{Outcome: it.Status.Outcome, Amount: cmp.Or(it.network.otherAmount(it.Amount()), firstOf(it.network.amounts))}
	if !it.IsPayment() {
		side.Amount = it.Amount()
	}
	side.Net = moved.sum(func(m movement) Cents { return m.on(onNetwork) })
	return &side
}

func (o ReportOptions) ledgerSide(it *Item) *LedgerSide {
	if len(it.Postings) == 0 {
		return nil
	}
	first := it.Postings[0]
	side := LedgerSide{Postings: len(it.Postings), PostDate: first.Date, Account: o.show(first.Account), TiedBy: []TieRule{}}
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
