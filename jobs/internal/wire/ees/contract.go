package ees

import (
	"cmp"
	"encoding/xml"
	"strings"
	"time"

	"github.com/google/uuid"

	"payrecon/jobs/internal/wire/soap"
)

// This file holds what is believed about a search and a push. The search's fields are confirmed.
// Their order, their header's name, the action, the UsernameToken and the whole reply are assumed
// from jXchange, and are questions for the bank's onboarding contact.

const (
	searchAction = "http://jackhenry.com/ws/EESEventSrch"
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
	Header         searchHeader `xml:"JESSrchMsgRqHdr"`
	SubscriptionID string       `xml:"SubscrpId"`
}

type searchHeader struct {
	Caller   caller `xml:"JESHdr"`
	PageSize int    `xml:"MaxRec"`
	Cursor   string `xml:"Cursor,omitempty"`
}

type caller struct {
	User        string `xml:"AuditUsrId"`
	Workstation string `xml:"AuditWsId"`
	Product     string `xml:"ConsumerProd"`
	Time        string `xml:"ConsumerRqDtTime"`
	TrackingID  string `xml:"jXLogTrackingId"`
}

func newSearchRequest(subscriptionID string, pageSize int, cursor string, now time.Time) searchRequest {
	who := caller{
		User: consumerName, Workstation: consumerName, Product: consumerName,
		Time: soap.Timestamp(now), TrackingID: uuid.NewString(),
	}
	return searchRequest{
		Header:         searchHeader{Caller: who, PageSize: pageSize, Cursor: cursor},
		SubscriptionID: subscriptionID,
	}
}

// acknowledgement answers a push. That nothing follows its header is assumed.
type acknowledgement struct {
	XMLName xml.Name `xml:"http://jackhenry.com/jxchange/JES/2008 EESEventAddResponse"`
	Caller  element  `xml:"JESMsgRsHdr>JESHdr"`
}

// action takes the setting with or without the quotes that it has on the wire.
func (c Config) action() string { return cmp.Or(strings.Trim(c.SOAPAction, `" `), searchAction) }

// Assumptions lists what a client with this configuration, and a listener, take on trust.
func Assumptions(config Config) []soap.Assumption {
	return []soap.Assumption{
		{What: "a search's SOAPAction", Value: config.action(), Setting: "ees.soap_action"},
		{What: "a search's credentials", Value: "a UsernameToken with a plain password"},
		{What: "a search's layout, its reply and its faults", Value: "as in jXchange"},
		{What: "the audit user, workstation and product of a search", Value: consumerName},
		{What: "a reply without " + moreName, Value: "is the last page"},
		{What: "a fault in reply to a cursor", Value: "means that the cursor is stale"},
		{What: "what follows " + callerName + " in the acknowledgement of a push", Value: "nothing"},
		{What: "the time zone of EventTimeDt", Value: "UTC"},
		{What: "an inbound payment's event", Value: "is marked Inbound, or is CrPmt/Acpt and names no transfer of ours"},
		{What: "a reject's reason", Value: "PmtHubActStatDesc"},
		{What: "TranslatedCrAcctId and TranslatedDrAcctId", Value: "the account that the core posts to"},
	}
}
