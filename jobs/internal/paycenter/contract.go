package paycenter

import (
	"encoding/json"
	"fmt"
	"net/url"
	"regexp"

	"payrecon/recon"
)

// This file is all that the client believes about the wire. What is marked as assumed was
// confirmed by no vendor text, and is a question for the bank's onboarding contact.

const (
	// The token's reply is assumed to be OAuth's usual one, as in the legacy API.
	tokenPath = "/token"
	// Lookups use this path. That payments are posted to it is assumed.
	transfersPath = "/v2/paycenter/institutions/%s/environments/%s/products/pipa/credit-transfers"
	// requestIDName is a header on a POST, and a query parameter on a lookup.
	requestIDName = "X-Request-ID"
	// PayCenter is assumed to take any user name that is not blank.
	userName = "payrecon"
)

// Names in replies. Their nesting is unknown, so each is read at the shallowest depth where it occurs.
const (
	trackIDName         = "PmtHubTrakId"
	receiptName         = "TransactionReceiptId"
	reversalReceiptName = "ReversalTransactionReceiptId"
	feeName             = "TransferFee"
	responseCodeName    = "ResponseCode"
	errorListName       = "Details"
	errorCodeName       = "Code"
	// The original of a duplicate is assumed to be described by trackIDName and statusName.
	originalName = "OriginalTransactionDetails"

	// These are all assumed.
	statusName   = "Status"
	amountName   = "Amount"
	debtorName   = "Debtor"
	creditorName = "Creditor"
	accountName  = "AccountNumber"
)

// paymentStatuses are the words by which a reply with no track id is known to be about a payment.
var paymentStatuses = []string{"Pending", "Accepted", "Rejected", "Failed"}

var (
	// payCenterCode is assumed to tell a ResponseCode of PayCenter's own from an HTTP status or a word.
	payCenterCode = regexp.MustCompile(`^\d{5}$`)
	// anyCode is assumed to fit every listed code. Codes are shown to people, so it must not fit
	// a sentence or a long number.
	anyCode = regexp.MustCompile(`^(\d{1,5}|[A-Za-z_.-]{1,32}\d{0,4})$`)
)

// succeeded assumes that any 2xx is success.
func succeeded(httpStatus int) bool { return httpStatus/100 == 2 }

func transfersURL(base string, bank recon.Institution) string {
	return base + fmt.Sprintf(transfersPath, url.PathEscape(string(bank.RoutingNumber)), url.PathEscape(bank.Environment))
}

type creditTransfer struct {
	Debtor   party
	Creditor party
	// The whole block is assumed from the legacy API, as is the fee's place in it.
	Description description `json:"CreditTransferDescription"`
}

type party struct {
	Name          string
	AccountNumber recon.Account
	AccountType   recon.AccountType   `json:",omitempty"`
	RoutingNumber recon.RoutingNumber `json:",omitempty"`
}

type description struct {
	Amount         json.Number
	TransferFee    json.Number `json:",omitempty"`
	OriginatorType recon.OriginatorType
	UserName       string
	Notes          string `json:",omitempty"`
}

func paymentBody(p recon.Payment) ([]byte, error) {
	transfer := creditTransfer{
		Debtor:   party{Name: p.DebtorName, AccountNumber: p.DebtorAccount, AccountType: p.DebtorAccountType},
		Creditor: party{Name: p.CreditorName, AccountNumber: p.CreditorAccount, RoutingNumber: p.CreditorRouting},
		Description: description{
			Amount:         json.Number(p.Amount.String()),
			OriginatorType: p.OriginatorType,
			UserName:       userName,
			Notes:          p.Notes,
		},
	}
	if p.Fee != 0 {
		transfer.Description.TransferFee = json.Number(p.Fee.String())
	}
	return json.Marshal(struct{ CreditTransfer creditTransfer }{transfer})
}
