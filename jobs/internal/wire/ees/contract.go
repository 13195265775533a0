package ees

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/google/uuid"

	"payrecon/jobs/internal/wire/soap"
)

// This file holds what is believed about a search and a push. The search's fields are confirmed.
// Their order, their header's name, the action, the UsernameToken and the whole reply are assumed
// from jXchange, and are questions for the bank's onboarding contact.

const (
	searchAction     = "http://jackhenry.com/ws/EESEventSrch"
	searchHeaderName = "JESSrchMsgRqHdr"
	// consumerName is assumed to do as the audit user, the workstation and the product.
	consumerName = "payrecon"
)

// Names in a reply. Each is read wherever it occurs outside an event.
const (
	searchReplyName = "EESEventSrchResponse"
	sentName        = "SentRec"
	// A reply without moreName is assumed to be the last page.
	moreName    = "MoreRec"
	cursorName  = "Cursor"
	messageName = "MsgRec"
)

type searchRequest struct {
	XMLName        xml.Name     `xml:"http://jackhenry.com/jxchange/JES/2008 EESEventSrch"`
	Header         searchHeader // which names itself
	SubscriptionID string       `xml:"SubscrpId"`
}

type searchHeader struct {
	name     string
	Caller   caller `xml:"JESHdr"`
	PageSize int    `xml:"MaxRec"`
	Cursor   string `xml:"Cursor,omitempty"`
}

// MarshalXML keeps the header in its parent's namespace, which an XMLName field would leave.
func (h searchHeader) MarshalXML(e *xml.Encoder, _ xml.StartElement) error {
	type fields searchHeader
	return e.EncodeElement(fields(h), xml.StartElement{Name: xml.Name{Local: h.name}})
}

type caller struct {
	User        string `xml:"AuditUsrId"`
	Workstation string `xml:"AuditWsId"`
	Product     string `xml:"ConsumerProd"`
	Time        string `xml:"ConsumerRqDtTime"`
	TrackingID  string `xml:"jXLogTrackingId"`
}

func (c Config) caller() caller {
	return caller{User: cmp.Or(c.AuditUser, consumerName), Workstation: cmp.Or(c.AuditWorkstation, consumerName), Product: cmp.Or(c.ConsumerProduct, consumerName)}
}

func (c Config) header() string { return cmp.Or(c.SearchHeader, searchHeaderName) }

func (c Config) searchRequest(cursor string, now time.Time) searchRequest {
	who := c.caller()
	who.Time, who.TrackingID = soap.Timestamp(now), uuid.NewString()
	return searchRequest{
		Header:         searchHeader{name: c.header(), Caller: who, PageSize: c.PageSize, Cursor: cursor},
		SubscriptionID: c.SubscriptionID,
	}
}

// acknowledgement answers a push. That nothing follows its header is assumed.
type acknowledgement struct {
	XMLName xml.Name `xml:"http://jackhenry.com/jxchange/JES/2008 EESEventAddResponse"`
	Caller  element  `xml:"JESMsgRsHdr>JESHdr"`
}

// action takes the setting with or without the quotes that it has on the wire.
func (c Config) action() string { return cmp.Or(strings.Trim(c.SOAPAction, `" `), searchAction) }

var (
	elementName = regexp.MustCompile(`^[A-Za-z_][\w.-]{0,63}$`)
	callerText  = regexp.MustCompile(`^[!-~][ -~]{0,63}$`)
)

// Check names the first override that a search cannot carry.
func (c Config) Check() error {
	if !elementName.MatchString(c.header()) {
		return fmt.Errorf("ees.search_header is %q: use an element's name with no prefix, such as %s", c.SearchHeader, searchHeaderName)
	}
	who := c.caller()
	for _, setting := range [][2]string{{"audit_user", who.User}, {"audit_workstation", who.Workstation}, {"consumer_product", who.Product}} {
		if !callerText.MatchString(setting[1]) {
			return fmt.Errorf("ees.%s is %q: use 1 to 64 ASCII characters", setting[0], setting[1])
		}
	}
	return nil
}

// Assumptions lists what a client with this configuration, and a listener, take on trust.
func Assumptions(config Config) []soap.Assumption {
	who := config.caller()
	return []soap.Assumption{
		{What: "a search's SOAPAction", Value: config.action(), Setting: "ees.soap_action"},
		{What: "a search's credentials", Value: "a UsernameToken with a plain password"},
		{What: "a search's layout, its reply and its faults", Value: "as in jXchange"},
		{What: "the name of a search's header", Value: config.header(), Setting: "ees.search_header"},
		{What: "a search's AuditUsrId", Value: who.User, Setting: "ees.audit_user"},
		{What: "a search's AuditWsId", Value: who.Workstation, Setting: "ees.audit_workstation"},
		{What: "a search's ConsumerProd", Value: who.Product, Setting: "ees.consumer_product"},
		{What: "a reply without " + moreName, Value: "is the last page"},
		{What: "a fault in reply to a cursor", Value: "means that the cursor is stale"},
		{What: "what follows " + callerName + " in the acknowledgement of a push", Value: "nothing"},
		{What: "an inbound payment's event", Value: "is marked Inbound, or is CrPmt/Acpt and names no transfer of ours"},
		{What: "a reject's reason", Value: "PmtHubActStatDesc"},
		{What: "TranslatedCrAcctId and TranslatedDrAcctId", Value: "the account that the core posts to"},
	}
}
