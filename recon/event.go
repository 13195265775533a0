package recon

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
)

const (
	// consumerScope names the one flow that consumes events, by pull, push or import alike.
	consumerScope  = "payrecon/payments"
	paymentEvent   = "800"
	paymentRequest = "PmtRq"
	requestIDName  = "X-Request-ID"
)

// Rail is an instant payment network.
type Rail string

// The rails that payrecon reconciles.
const (
	RTP    Rail = "RTP"
	FedNow Rail = "FedNow"
)

// EventHeader is the part that every EES event has.
type EventHeader struct {
	Number, Product, InstID, ProdEnv, UniqueID, Time string
}

// EventDatum is one of an event's named values.
type EventDatum struct{ Name, Value string }

// compare orders by name and then by value. Most pairs are told apart by a first letter.
func (d EventDatum) compare(other EventDatum) int {
	switch {
	case d.Name != "" && other.Name != "" && d.Name[0] != other.Name[0]:
		return int(d.Name[0]) - int(other.Name[0])
	case d.Name != other.Name:
		return strings.Compare(d.Name, other.Name)
	default:
		return strings.Compare(d.Value, other.Value)
	}
}

// RequestID is empty for any other value.
func (d EventDatum) RequestID() RequestID {
	if d.Name != requestIDName {
		return ""
	}
	return ReadRequestID(d.Value)
}

// Event is an EES event, as text. It is read anew each time, under the settings of the day.
type Event struct {
	ID FactID
	// Digest covers the header and all the data, so it is the same for every delivery of one event.
	Digest     Digest
	ReceivedAt time.Time
	EventHeader
	ActType, ActStatus string
	TrackID            TrackID
	RequestID          RequestID
	ReceiptID          ReceiptID
	Rail, Direction    string
	Amount, Fee        string
	DebtorAccount      Account
	CreditorAccount    Account
	// Ambiguous names a value that the event gives twice, differently.
	Ambiguous string
	EventDetails
}

// usualEventValues is as many as are sorted and hashed on the stack.
const usualEventValues = 48

// NewEvent takes what payrecon needs from an event's data, which may come in any order.
func NewEvent(header EventHeader, data []EventDatum, receivedAt time.Time) Event {
	header.UniqueID = string(ReadRequestID(header.UniqueID))
	header.ProdEnv = strings.ToUpper(header.ProdEnv)
	e := Event{EventHeader: header, ReceivedAt: receivedAt}

	stated := make([]EventDatum, 0, usualEventValues)
	for _, datum := range data {
		if datum.Name == requestIDName {
			datum.Value = string(ReadRequestID(datum.Value))
		}
		if datum.Value != "" {
			stated = append(stated, datum)
		}
	}
	slices.SortFunc(stated, EventDatum.compare)

	content := append(make([]string, 0, 3+2*usualEventValues), e.key(), e.Number, e.Time)
	// The digest is stored, so no setting may change it.
	if at, ok := e.statedTime(time.UTC); ok {
		content[2] = at.UTC().Format(time.RFC3339Nano)
	}
	stated = slices.Compact(stated)
	for _, datum := range stated {
		content = append(content, datum.Name, datum.Value)
		switch field := e.field(datum.Name); {
		case field == nil:
		case *field != "":
			e.Ambiguous = datum.Name
		default:
			*field = datum.Value
		}
	}
	e.Digest = DigestOf(content...)
	e.readDetails(stated)
	return e
}

func (e *Event) field(name string) *string {
	switch name {
	case "PmtHubActType":
		return &e.ActType
	case "PmtHubActStat":
		return &e.ActStatus
	case "PmtHubTrakId":
		return (*string)(&e.TrackID)
	case requestIDName:
		return (*string)(&e.RequestID)
	case "TrnRcptId":
		return (*string)(&e.ReceiptID)
	case "PmtRailType":
		return &e.Rail
	case "OriginalTxnDirection":
		return &e.Direction
	case "XferAmt":
		return &e.Amount
	case "TransferFee":
		return &e.Fee
	case "DrAcctId":
		return (*string)(&e.DebtorAccount)
	case "CrAcctId":
		return (*string)(&e.CreditorAccount)
	default:
		return nil
	}
}

// key is what makes an event count once.
func (e *Event) key() string {
	return consumerScope + "\x00" + e.InstID + "\x00" + e.ProdEnv + "\x00" + e.Product + "\x00" + e.UniqueID
}

// statedTime reads EventTimeDt, which is in zone unless it has an offset.
func (e *Event) statedTime(zone *time.Location) (time.Time, bool) {
	at, err := time.ParseInLocation("2006-01-02T15:04:05", e.Time, zone)
	if err != nil {
		at, err = time.Parse(time.RFC3339, e.Time)
	}
	return at, err == nil && Plausible(at)
}

// OccurredAt is the time that the event states or, if that cannot be believed, when it arrived.
func (r Rules) OccurredAt(e *Event) (at time.Time, believed bool) {
	at, doubt := r.believedTime(e)
	return at, doubt == ""
}

// believedTime doubts a time far ahead, which would keep the event out of every report until then.
func (r Rules) believedTime(e *Event) (at time.Time, doubt string) {
	switch stated, readable := e.statedTime(cmp.Or(r.Reading.EventZone, time.UTC)); {
	case !readable:
		return e.ReceivedAt, "cannot be read"
	case stated.Sub(e.ReceivedAt) > maxDaysAhead*24*time.Hour:
		return e.ReceivedAt, fmt.Sprintf("is over %d days after it arrived", maxDaysAhead)
	default:
		return stated, ""
	}
}

// Code is the event's type and status, such as DrPmt/Acpt.
func (e *Event) Code() string { return e.ActType + "/" + e.ActStatus }

func (e *Event) rail() (rail Rail, reconciled bool) {
	switch rail = spelledAs(Rail(e.Rail), RTP, FedNow, "TCH"); rail {
	case "TCH":
		return RTP, true
	case RTP, FedNow, "":
		return rail, true
	default:
		return "", false
	}
}

// Owns reports whether the event is about one of this institution's instant payments, and counts.
func (r Rules) Owns(e *Event) bool {
	_, reconciled := e.rail()
	return r.isAddressee(e) && e.Number == paymentEvent && reconciled && e.ActType != paymentRequest && !r.Ignores(e)
}

func (r Rules) isAddressee(e *Event) bool {
	return e.InstID == r.Reading.InstID && strings.EqualFold(e.ProdEnv, r.Reading.ProdEnv)
}

// Unstated stands in the settings, and in messages, for an InstId or a ProdEnv that events leave out.
// It is a word, so that a setting left empty by accident does not take such events in.
const Unstated = "(none)"

// OwnerSetting is the setting's value that matches an event's InstId or ProdEnv.
func OwnerSetting(inEvent string) string { return cmp.Or(inEvent, Unstated) }

// OwnerInEvents undoes [OwnerSetting].
func OwnerInEvents(setting string) string {
	if strings.EqualFold(setting, Unstated) {
		return ""
	}
	return setting
}

// OtherOwner names whose a payment event is, unless it is this institution's.
func (r Rules) OtherOwner(e *Event) string {
	if e.Number != paymentEvent || r.isAddressee(e) {
		return ""
	}
	return e.owner()
}

func (e *Event) owner() string {
	return fmt.Sprintf("InstId %.40q and ProdEnv %.40q", OwnerSetting(e.InstID), OwnerSetting(e.ProdEnv))
}

// ReadEvent is an event of ours with its values read.
type ReadEvent struct {
	*Event
	// At is when it occurred or, if that cannot be believed, when it arrived.
	At time.Time
	// Held is why the event counts toward no status. It is empty for a usable one.
	Held string

	amount, fee Cents
	onRail      Rail
}

func (r Rules) read(e *Event) ReadEvent {
	e = e.withRealIDs()
	read := ReadEvent{Event: e}
	read.onRail, _ = e.rail()
	money := func(name, text string) Cents {
		amount, err := ParseCents(text)
		if text != "" && (err != nil || amount < 0) {
			read.Held = fmt.Sprintf("its %s, %.40q, is not an amount in whole cents", name, text)
			return 0
		}
		return amount
	}
	read.fee, read.amount = money("TransferFee", e.Fee), money("XferAmt", e.Amount)

	var doubt string
	switch read.At, doubt = r.believedTime(e); {
	case doubt != "":
		read.Held = fmt.Sprintf("its time, %.40q, %s", e.Time, doubt)
	case e.Ambiguous != "":
		read.Held = "it gives two values for " + e.Ambiguous
	case e.TrackID == "" && e.RequestID == "":
		read.Held = "it has neither a track id nor a request id"
	case e.UniqueID == "" && !r.Reading.KeyByContent:
		read.Held = "it has no EventUniqueId"
	}
	return read
}

// about is the same for the events of one payment, as far as they alone can tell.
func (e ReadEvent) about() string {
	return cmp.Or(string(e.TrackID), string(e.RequestID), e.Digest.String())
}

// lateFailure marks a late answer or a reversal alike, so only a lookup can say which.
var lateFailure = eventCode{"CrPmt", "Fail"}

type eventCode struct{ actType, status string }

func (e ReadEvent) code() eventCode { return eventCode{e.ActType, e.ActStatus} }

// eventOutcomes holds every code combination whose meaning is known.
var eventOutcomes = map[API]map[eventCode]Outcome{
	PIPA: {
		{"DrPmt", "Acpt"}: Accepted,
		{"DrPmt", "Rej"}:  Rejected,
	},
	Legacy: {
		{"DrPmt", "Acpt"}:  Pending, // only handed to the network
		{"CrPmt", "Retry"}: Pending,
		{"CrPmt", "Dlvr"}:  Accepted,
		{"CrPmt", "Rej"}:   Rejected,
		{"DrPmt", "Fail"}:  Failed,
		{"CrPmt", "Fail"}:  Failed,
	},
}

// unclaimedOutcome reads an event that no transfer claims. It is empty for unknown codes.
func (r Rules) unclaimedOutcome(e ReadEvent) Outcome {
	if e.MayBeInbound() {
		return r.Reading.InboundCodes.of(e.Event)
	}
	return cmp.Or(eventOutcomes[r.Reading.API][e.code()], eventOutcomes[PIPA][e.code()], eventOutcomes[Legacy][e.code()])
}
