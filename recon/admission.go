package recon

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// AdmissionState is what became of a staged row.
type AdmissionState string

// The states that a row ends in.
const (
	Admitted    AdmissionState = "admitted"
	Duplicate   AdmissionState = "duplicate"
	Invalid     AdmissionState = "invalid"
	Conflicting AdmissionState = "conflict"
)

// Admission is the decision on one request.
type Admission struct {
	State AdmissionState
	// Faults say why it will not be paid. A duplicate has one when its id was probably reused.
	Faults []Fault
	// Transfer is the new transfer, or the known one with what this request adds. It is nil
	// when there is nothing to store.
	Transfer *Transfer
	// Barred says why a request that is admitted will never be sent.
	Barred string
}

// Reason gives the faults as one text.
func (a Admission) Reason() string {
	texts := make([]string, len(a.Faults))
	for i, fault := range a.Faults {
		texts[i] = fault.String()
	}
	return strings.Join(texts, "; ")
}

// Register admits requests one after another, each in the light of all before it.
type Register struct {
	rules Rules
	known map[BusinessID]*Item
	// owners has the transfer that each track id and request id belongs to.
	owners map[Link]BusinessID
	barred map[BusinessID]string
}

// NewRegister starts from the items that share a business id or a link with the requests to come.
func (r Rules) NewRegister(items []*Item) *Register {
	g := &Register{rules: r, known: map[BusinessID]*Item{}, owners: map[Link]BusinessID{}, barred: map[BusinessID]string{}}
	for _, it := range items {
		if it.Transfer != nil {
			g.remember(it)
		}
	}
	return g
}

// Bar keeps a request that is yet to come from being sent, for the given reason.
func (g *Register) Bar(id BusinessID, reason string) { g.barred[id] = reason }

func (g *Register) remember(it *Item) {
	g.known[it.BusinessID()] = it
	for _, link := range it.Transfer.Links() {
		g.owners[link] = it.BusinessID()
	}
}

// Links lists the identifiers that a history row claims.
func (r Request) Links() []Link {
	if r.Sent == nil {
		return nil
	}
	return appendLink(appendLink(nil, paymentLink, r.Sent.RequestID), paymentLink, r.Sent.TrackID)
}

// Admit decides on a canonical request. faults are those found while reading it.
func (g *Register) Admit(request Request, faults []Fault, stagedAt time.Time) Admission {
	faults = slices.Clip(faults)
	unread := len(faults)
	first := g.known[request.BusinessID]
	var found []Fault
	// A payment that is stored already, or that another system sent, must still be recognised.
	if first == nil && request.Sent == nil {
		found = append(request.faults(g.rules.MaxAmount, g.rules.MaxLengths), request.BusinessID.faults()...)
	} else {
		found = request.faults(g.rules.MaxAmount, LongestStored())
	}
	for _, fault := range found {
		if !slices.ContainsFunc(faults[:unread], func(f Fault) bool { return f.Column == fault.Column || f.Column == "" }) {
			faults = append(faults, fault)
		}
	}
	if len(faults) > 0 {
		return Admission{State: Invalid, Faults: faults}
	}
	if fault, found := g.conflict(request, first); found {
		return Admission{State: Conflicting, Faults: []Fault{fault}}
	}
	switch reason := g.barred[request.BusinessID]; {
	case first == nil && request.Sent == nil && reason != "":
		admission := g.admit(g.newTransfer(request, stagedAt).WithObservations(Observation{Kind: Barred, At: stagedAt, Note: reason}), nil)
		admission.Barred = reason
		return admission
	case first == nil:
		return g.admit(g.newTransfer(request, stagedAt), request.Sent)
	case request.Sent != nil && !recordsSend(first.Transfer, request):
		return g.admit(*first.Transfer, request.Sent)
	case request.Sent == nil && first.Status.Submission.mayHaveLeft() && stagedAt.Sub(first.since) > reuseWindow:
		return Admission{State: Duplicate, Faults: []Fault{{"business_id", fmt.Sprintf(
			"was already sent on %s, so it was probably reused: a new payment needs a new id", first.Date)}}}
	default:
		return Admission{State: Duplicate}
	}
}

func (g *Register) conflict(request Request, first *Item) (Fault, bool) {
	if first != nil && first.Transfer.Digest != request.digest() {
		partial := request.Sent != nil || first.Transfer.isHistory()
		if columns := first.Transfer.differences(request.Payment, partial); len(columns) > 0 {
			return Fault{"business_id", "is already in use with another " + strings.Join(columns, ", ") + ": the first request stands"}, true
		}
	}
	for _, link := range request.Links() {
		if owner, taken := g.owners[link]; taken && owner != request.BusinessID {
			column := "track_id"
			if link.Value == string(request.Sent.RequestID) {
				column = "request_id"
			}
			return Fault{column, fmt.Sprintf("already belongs to %s", owner)}, true
		}
	}
	return Fault{}, false
}

// recordsSend reports whether the transfer already has the send that a history row tells of.
func recordsSend(t *Transfer, request Request) bool {
	sent := slices.ContainsFunc(t.Observations, func(o Observation) bool {
		return o.Kind == SentElsewhere || o.describesPayment()
	})
	links := t.Links()
	return sent && !slices.ContainsFunc(request.Links(), func(link Link) bool { return !slices.Contains(links, link) })
}

func (g *Register) newTransfer(request Request, stagedAt time.Time) Transfer {
	t := Transfer{
		BusinessID: request.BusinessID, Payment: request.Payment, Digest: request.digest(),
		BatchID: request.BatchID, StagedAt: stagedAt, NotBefore: request.NotBefore, QueuedBy: request.By,
	}
	if request.Sent == nil {
		t.RequestID = g.rules.Institution.RequestID(request.BusinessID)
	}
	return t
}

func (g *Register) admit(t Transfer, sent *SentRecord) Admission {
	if sent != nil {
		record := Observation{Kind: SentElsewhere, At: sent.At, API: sent.API, RequestID: sent.RequestID}
		record.TrackID = sent.TrackID
		t = t.WithObservations(record)
	}
	g.remember(&Item{Transfer: &t})
	return Admission{State: Admitted, Transfer: &t}
}
