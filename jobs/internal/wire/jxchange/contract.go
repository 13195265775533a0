package jxchange

import (
	"cmp"
	"encoding/xml"
	"regexp"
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
	deletedStatus    = "D"
	// noRunningBalance is a warning of CIF 20/20, about a figure that is not read.
	noRunningBalance = "122"
)

// AuditName is the user and the workstation of a search, unless the bank names others.
const AuditName = "payrecon"

// AccountType is a kind of account. Each core has its own codes for them.
type AccountType string

// The types of the accounts that payments are made from, and the mark of a general ledger account.
const (
	Checking      AccountType = "checking"
	Savings       AccountType = "savings"
	GeneralLedger AccountType = "general ledger"
)

// TypeOf gives the kind of a debtor's account.
func TypeOf(t recon.AccountType) AccountType {
	if t == recon.Savings {
		return Savings
	}
	return Checking
}

var (
	// nothingMatched are the warnings that mean an empty result. The second is Core Director's.
	nothingMatched = []string{"49", "1063"}
	// withholding are the values of Rstr under which an element does not hold its true value.
	withholding = []string{"hid", "noaccess"}
	// cutLengths are the lengths at which a core cuts a description into lines.
	cutLengths = []int{26, 30}
	// wholeID fits a request id, and a track id of the usual form. See [describe].
	wholeID = regexp.MustCompile(`^(?i:[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|\d{8}[a-z0-9]{5}\d{9})$`)
)

// Assumptions lists what a client with this configuration takes on trust.
func Assumptions(config Config) []soap.Assumption {
	core := config.dialect()
	list := []soap.Assumption{
		{What: "the core", Value: string(cmp.Or(config.Core, SilverLake)), Setting: table + "core"},
		{What: "the AcctType of checking accounts", Value: core.checking, Setting: table + "checking_type"},
		{What: "the AcctType of savings accounts", Value: core.savings, Setting: table + "savings_type"},
		{What: "the error codes for an unknown account, or one of the other type", Value: strings.Join(core.noAccount, ", "), Setting: table + "no_account_codes"},
		{What: "the audit user of a search", Value: cmp.Or(config.AuditUser, AuditName), Setting: table + "audit_user"},
		{What: "the audit workstation of a search", Value: cmp.Or(config.AuditWorkstation, AuditName), Setting: table + "audit_workstation"},
		{What: "a general ledger record that names no cost centre or product", Value: "belongs to those that are listed"},
		{What: "what TotRec counts", Value: "every record of the search, deleted ones too"},
		{What: "what StartDt and EndDt select", Value: "PostDt, with both days included"},
		{What: "a HistRecId", Value: "never changes, and is unique within an account's day"},
		{What: "a cancelled memo", Value: "leaves no trace in history"},
		{What: "an event's TrnRcptId", Value: "is its posting's"},
	}
	if config.TokenURL != "" {
		list = append(list, soap.Assumption{What: "the unit of a signed assertion's exp", Value: "seconds"})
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
	CostCenter    string        `xml:"GLCostCtr,omitempty"`
	Product       string        `xml:"GLProdCode,omitempty"`
	From          recon.Date    `xml:"StartDt"`
	To            recon.Date    `xml:"EndDt"`
}

type accountID struct {
	Number recon.Account `xml:"AcctId"`
	Type   string        `xml:"AcctType"`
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
			User: cmp.Or(c.AuditUser, AuditName), Workstation: cmp.Or(c.AuditWorkstation, AuditName), TrackingID: uuid.NewString(),
			RoutingNumber: c.RoutingNumber, Environment: c.Environment,
			ConsumerName: c.ConsumerName, ConsumerProduct: c.ConsumerProduct,
		}},
		From: s.Days.From, To: s.Days.To,
	}
	switch core := c.dialect(); s.Type {
	case GeneralLedger:
		request.XMLName.Local, request.LedgerAccount, request.Branch = ledgerOperation, s.Account, s.Branch
		if core.narrows {
			request.CostCenter, request.Product = only(s.CostCenters), only(s.Products)
		}
	case Savings:
		request.Deposit = &accountID{s.Account, core.savings}
	default:
		request.Deposit = &accountID{s.Account, core.checking}
	}
	return request
}
