package ees

import (
	"encoding/xml"
	"time"

	"github.com/google/uuid"

	"payrecon/jobs/internal/soap"
)

// This file holds what is believed about a search. The request's fields are confirmed. Their
// order, their header's name, the action, the UsernameToken and the whole reply are assumed from
// jXchange, and are questions for the bank's onboarding contact.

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
