package recon

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"
)

// Understanding says what the rules make of something that events hold.
type Understanding string

// Only NotUnderstood calls for a change of the settings, or a question to the vendor.
const (
	Understood    Understanding = "understood"
	NotUsed       Understanding = "not_used"
	NotUnderstood Understanding = "not_understood"
)

// Topic is the part of an event that a [Sighting] is about.
type Topic string

var topics = []Topic{"number", "owner", "rail", "code", "id", "name", "held"}

// maxSightings bounds each topic's different values. The rest are counted together.
const maxSightings = 200

// Sighting is one thing that some events hold.
type Sighting struct {
	Topic   Topic         `json:"topic"`
	Value   string        `json:"value"`
	Result  Understanding `json:"result"`
	Meaning string        `json:"meaning"`
}

// Sighted is a sighting, and how many events had it.
type Sighted struct {
	Sighting
	Events int `json:"events"`
}

// EventSurvey tells how the rules read events, each on its own. It keeps no customer's name, id or account.
type EventSurvey struct {
	// Usable counts the events that are ours, are not held, and have a known code.
	Events, Ours, Usable int
	// First and Last span the times of ours.
	First, Last time.Time

	rules  Rules
	counts map[Sighting]int
	kinds  map[Topic]int
}

// SurveyEvents starts a survey.
func (r Rules) SurveyEvents() *EventSurvey {
	return &EventSurvey{rules: r, counts: map[Sighting]int{}, kinds: map[Topic]int{}}
}

// Add takes an event with the data that it was made from.
func (s *EventSurvey) Add(e *Event, data []EventDatum) {
	s.Events++
	if e.Number != paymentEvent {
		s.note("number", e.shown(e.Number), NotUsed, "not a payment's event")
		return
	}
	s.note("number", e.Number, Understood, "a payment's event")
	if !s.rules.isAddressee(e) {
		s.note("owner", e.owner(), NotUsed, fmt.Sprintf("not ours: if they should be, set ees.inst_id = %.40q and ees.prod_env = %.40q",
			OwnerSetting(e.InstID), OwnerSetting(e.ProdEnv)))
		return
	}
	s.note("owner", e.owner(), Understood, "ours")
	rail, reconciled := e.rail()
	if !reconciled {
		s.note("rail", e.shown(e.Rail), NotUsed, "not RTP or FedNow, so not reconciled")
		return
	}
	s.note("rail", e.shown(e.Rail), Understood, cmp.Or(string(rail), "settles on no known rail"))
	code := e.shown(e.Code())
	if e.MayBeInbound() {
		code += " inbound"
	}
	if !s.rules.Owns(e) {
		s.note("code", code, NotUsed, "a request for payment, or ignored by "+InboundCodesSetting)
		return
	}
	s.Ours++
	read := s.rules.read(e)
	known := s.noteCode(read, code)
	s.noteIDs(e)
	s.noteNames(e, data)
	if at, believed := s.rules.OccurredAt(e); believed {
		if s.First.IsZero() || at.Before(s.First) {
			s.First = at
		}
		if at.After(s.Last) {
			s.Last = at
		}
	}
	if read.Held != "" {
		s.note("held", e.shown(read.Held), NotUnderstood, "counts toward no status")
	} else if known {
		s.Usable++
	}
}

func (s *EventSurvey) noteCode(e ReadEvent, code string) (known bool) {
	switch outcome, api := s.rules.unclaimedOutcome(e), s.rules.Reading.API; {
	case outcome == "" && e.MayBeInbound():
		s.note("code", code, NotUnderstood, "ask the vendor what it means, and add it to "+InboundCodesSetting)
		return false
	case outcome == "":
		s.note("code", code, NotUnderstood, "would be unknown_status: ask the vendor what it means")
		return false
	case !e.MayBeInbound() && eventOutcomes[api][e.code()] == "":
		s.note("code", code, Understood, fmt.Sprintf("%s, but unknown_status for a payment sent by %s: check paycenter.api", outcome, api))
	default:
		s.note("code", code, Understood, string(outcome))
	}
	return true
}

func (s *EventSurvey) noteIDs(e *Event) {
	for _, id := range []EventDatum{
		{"EventUniqueId", e.UniqueID}, {"PmtHubTrakId", string(e.TrackID)}, {"X-Request-ID", string(e.RequestID)},
		{"TrnRcptId", string(e.ReceiptID)}, {"NetworkPrimaryReferenceId", e.NetworkID},
	} {
		switch {
		case id.Value == "":
			s.note("id", id.Name, NotUsed, "missing")
		case RealID(id.Value) == "":
			s.note("id", id.Name, NotUsed, "a placeholder, which links nothing")
		default:
			s.note("id", id.Name, Understood, "given")
		}
	}
}

func (s *EventSurvey) noteNames(e *Event, data []EventDatum) {
	seen := make(map[string]bool, len(data))
	for _, datum := range data {
		name := datum.Name
		switch {
		case datum.Value == "" || seen[name]:
			continue
		case e.field(name) != nil || e.detail(name) != nil:
			s.note("name", name, Understood, "read")
		case mayQuoteAnID(name):
			s.note("name", e.shown(name), NotUsed, "only searched for the id of a returned payment")
		default:
			s.note("name", e.shown(name), NotUsed, "not read")
		}
		seen[name] = true
	}
}

func (s *EventSurvey) note(topic Topic, value string, result Understanding, meaning string) {
	seen := Sighting{topic, value, result, meaning}
	if s.counts[seen] == 0 {
		if s.kinds[topic]++; s.kinds[topic] > maxSightings {
			seen = Sighting{topic, "(others)", result, fmt.Sprintf("beyond the first %d", maxSightings)}
		}
	}
	s.counts[seen]++
}

// Sightings are in the order of their topics and values.
func (s *EventSurvey) Sightings() []Sighted {
	all := make([]Sighted, 0, len(s.counts))
	for seen, events := range s.counts {
		all = append(all, Sighted{seen, events})
	}
	slices.SortFunc(all, func(a, b Sighted) int {
		return cmp.Or(slices.Index(topics, a.Topic)-slices.Index(topics, b.Topic),
			strings.Compare(a.Value, b.Value), strings.Compare(string(a.Result), string(b.Result)), strings.Compare(a.Meaning, b.Meaning))
	})
	return all
}

// longNumber is longer than any event number.
var longNumber = regexp.MustCompile(`\d{6,}`)

// shown masks what may be an account, in text that should hold none.
func (e *Event) shown(text string) string {
	for _, account := range []Account{e.DebtorAccount, e.CreditorAccount, e.TranslatedDebtor, e.TranslatedCreditor} {
		if len(account) > 4 {
			text = strings.ReplaceAll(text, string(account), account.String())
		}
	}
	return cmp.Or(longNumber.ReplaceAllStringFunc(text, func(digits string) string { return Account(digits).String() }), Unstated)
}
