package jxchange

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/google/uuid"

	"payrecon/jobs/internal/wire/soap"
	"payrecon/recon"
)

// This file holds what is believed about a search. [Assumptions] lists the part of it that the
// vendor's schema does not confirm.

const (
	namespace        = "http://jackhenry.com/jxchange/TPG/2008"
	actionPrefix     = "http://jackhenry.com/ws/"
	depositOperation = "AcctHistSrch"
	ledgerOperation  = "GLHistSrch"
	auditName        = "payrecon"
	deletedStatus    = "D"
)

// AccountType is the core's code for a kind of account.
type AccountType string

// The types of the accounts that payments are made from, and the mark of a general ledger account.
const (
	Checking      AccountType = "D"
	Savings       AccountType = "S"
	GeneralLedger AccountType = "GL"
)

// TypeOf gives the core's code for a debtor's account type.
func TypeOf(t recon.AccountType) AccountType {
	if t == recon.Savings {
		return Savings
	}
	return Checking
}

var (
	// nothingMatched are the warnings that mean an empty result. The second is Core Director's.
	nothingMatched = []string{"49", "1063"}
	// cutLengths are the lengths at which a core cuts a description into lines.
	cutLengths = []int{26, 30}
	// wholeID fits a request id, and a track id of the usual form. See [describe].
	wholeID = regexp.MustCompile(`^(?i:[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|\d{8}[a-z0-9]{5}\d{9})$`)
	// noAccountWords stand in for a code, since the vendor's for an unknown account is not known.
	noAccountWords = regexp.MustCompile(`(?i)\b(account|acct)\w*( [\w*]+){0,3} (not found|not on file|does not exist|invalid)\b|` +
		`\b(invalid|no such|unknown) (account|acct)`)
)

// saysNoAccount goes by codes alone once a bank has given them.
func (c Config) saysNoAccount(m soap.Message) bool {
	if len(c.NoAccountCodes) > 0 {
		return slices.Contains(c.NoAccountCodes, m.Code)
	}
	return !slices.Contains(nothingMatched, m.Code) && noAccountWords.MatchString(m.Description)
}

// Assumptions lists what a client with this configuration takes on trust.
func Assumptions(config Config) []soap.Assumption {
	list := []soap.Assumption{
		{
			What: "the error codes for an account that does not exist", Setting: table + "no_account_codes",
			Value: cmp.Or(strings.Join(config.NoAccountCodes, ", "), "unknown, so the error's words decide"),
		},
		{What: "the AcctType of checking and of savings accounts", Value: fmt.Sprintf("%s and %s", Checking, Savings)},
		{What: "the audit user and workstation of a search", Value: auditName},
		{What: "what TotRec counts", Value: "every record of the search, deleted ones too"},
		{What: "what StartDt and EndDt select", Value: "PostDt, with both days included"},
		{What: "a HistRecId", Value: "never changes, and is unique within an account's day"},
		{What: "a cancelled memo", Value: "leaves no trace in history"},
		{What: "an event's TrnRcptId", Value: "is its posting's"},
	}
	if config.TokenURL != "" {
		list = append(list, soap.Assumption{What: "how a token is granted", Value: "client credentials, in the form's fields"})
	}
	return list
}

// The order of these fields matters, and so does each empty Ver marker.

type searchRequest struct {
	XMLName       xml.Name
	Header        searchHeader  `xml:"SrchMsgRqHdr"`
	Deposit       *accountID    `xml:"InAcctId"`
	LedgerAccount recon.Account `xml:"AcctId,omitempty"`
	Branch        string        `xml:"BrCode,omitempty"`
	From          recon.Date    `xml:"StartDt"`
	To            recon.Date    `xml:"EndDt"`
}

type accountID struct {
	Number recon.Account `xml:"AcctId"`
	Type   AccountType   `xml:"AcctType"`
}

type searchHeader struct {
	Caller   caller `xml:"jXchangeHdr"`
	PageSize int    `xml:"MaxRec"`
	Cursor   string `xml:"Cursor,omitempty"`
}

type caller struct {
	User            string              `xml:"AuditUsrId"`
	Workstation     string              `xml:"AuditWsId"`
	Ver1            struct{}            `xml:"Ver_1"`
	TrackingID      string              `xml:"jXLogTrackingId"`
	Ver2            struct{}            `xml:"Ver_2"`
	RoutingNumber   recon.RoutingNumber `xml:"InstRtId,omitempty"`
	Environment     string              `xml:"InstEnv,omitempty"`
	Ver3            struct{}            `xml:"Ver_3"`
	Ver4            struct{}            `xml:"Ver_4"`
	Ver5            struct{}            `xml:"Ver_5"`
	ConsumerName    string              `xml:"ValidConsmName,omitempty"`
	ConsumerProduct string              `xml:"ValidConsmProd,omitempty"`
	Ver6            struct{}            `xml:"Ver_6"`
}

func (c Config) request(s Search, pageSize int, cursor string) searchRequest {
	request := searchRequest{
		XMLName: xml.Name{Space: namespace, Local: depositOperation},
		Header: searchHeader{PageSize: pageSize, Cursor: cursor, Caller: caller{
			User: auditName, Workstation: auditName, TrackingID: uuid.NewString(),
			RoutingNumber: c.RoutingNumber, Environment: c.Environment,
			ConsumerName: c.ConsumerName, ConsumerProduct: c.ConsumerProduct,
		}},
		From: s.Days.From, To: s.Days.To,
	}
	if s.Type == GeneralLedger {
		request.XMLName.Local, request.LedgerAccount, request.Branch = ledgerOperation, s.Account, s.Branch
	} else {
		request.Deposit = &accountID{s.Account, cmp.Or(s.Type, Checking)}
	}
	return request
}
