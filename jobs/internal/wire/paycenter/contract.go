package paycenter

import (
	"cmp"
	"fmt"
	"regexp"

	"payrecon/jobs/internal/wire/soap"
	"payrecon/recon"
)

// This file is all that the client believes about the wire. What is not marked as confirmed was
// in no vendor text, and is a question for the bank's onboarding contact.

const (
	tokenPath = "/token"
	pipaPath  = "/v2/paycenter/institutions/{routing_number}/environments/{environment}/products/pipa/credit-transfers"
	v1Path    = "/v1/institutions/{routing_number}/environments/{environment}/products/paycenter/networks/rtp/credit-transfers"
	// requestIDName is PIPA's header on a POST, and its query parameter on a lookup.
	requestIDName = "X-Request-ID"
	// referenceName is the legacy API's query parameter on a lookup.
	referenceName = "OriginatorReferenceId"
)

// Confirmed names in replies.
const (
	responseCodeName = "ResponseCode"
	errorListName    = "Details"
	errorCodeName    = "Code"
	transferName     = "CreditTransfer"
	legacyIDName     = "Id"
	legacyErrorName  = "Error"
	networkIDName    = "NetworkPrimaryReferenceId"
	endToEndIDName   = "EndtoEndId"
)

// instructionIDName is an event's. A reply is not known to have it, and is read for it all the same.
const instructionIDName = "TCHInstrId"

// The keys of [Config.Fields].
const (
	sendPath     key = "send_path"
	retiredPath  key = "retired_path"
	userName     key = "user_name"
	notFoundCode key = "not_found_code"

	statusPending  key = "status_pending"
	statusAccepted key = "status_accepted"
	statusRejected key = "status_rejected"
	statusFailed   key = "status_failed"

	requestDebtorName      key = "request_debtor_name"
	requestDebtorAccount   key = "request_debtor_account"
	requestDebtorType      key = "request_debtor_account_type"
	requestCreditorName    key = "request_creditor_name"
	requestCreditorAccount key = "request_creditor_account"
	requestCreditorRouting key = "request_creditor_routing"
	requestAmount          key = "request_amount"
	requestFee             key = "request_fee"
	requestOriginatorType  key = "request_originator_type"
	requestUserName        key = "request_user_name"
	requestNotes           key = "request_notes"
	requestReference       key = "request_reference"

	replyTrackID         key = "reply_track_id"
	replyStatus          key = "reply_status"
	replyAmount          key = "reply_amount"
	replyFee             key = "reply_fee"
	replyDebtorAccount   key = "reply_debtor_account"
	replyCreditorAccount key = "reply_creditor_account"
	replyReceipt         key = "reply_receipt_id"
	replyReversalReceipt key = "reply_reversal_receipt_id"
	replyReference       key = "reply_reference"

	duplicateTrackID key = "duplicate_track_id"
	duplicateStatus  key = "duplicate_status"
)

const (
	inDebtor      = transferName + ".Debtor."
	inCreditor    = transferName + ".Creditor."
	inDescription = transferName + ".CreditTransferDescription."
	inOriginal    = "OriginalTransactionDetails."
)

// fields are in the order of a request's body. A request's path starts at the root. The nesting
// of replies is unknown, so each name of their paths is read at the shallowest depth where it occurs.
var fields = []field{
	{key: sendPath, only: recon.PIPA, value: pipaPath, what: "the path to which payments are posted"},
	{key: sendPath, only: recon.Legacy, value: v1Path, what: "the path at which payments are posted and looked up", confirmedIn: recon.Legacy},
	{key: retiredPath, only: recon.Legacy, what: "an earlier path that is no longer asked", optional: true, confirmedIn: recon.Legacy},
	{key: userName, value: "payrecon", what: "the user name sent with a payment"},
	{key: notFoundCode, only: recon.Legacy, what: "the one code that means not-found, if not any", optional: true},

	{key: statusPending, only: recon.Legacy, value: "Pending", what: "the status of a pending payment", confirmedIn: recon.Legacy},
	{key: statusAccepted, only: recon.Legacy, value: "Accepted", what: "the status of an accepted payment"},
	{key: statusRejected, only: recon.Legacy, value: "Rejected", what: "the status of a rejected payment"},
	{key: statusFailed, only: recon.Legacy, value: "Failed", what: "the status of a failed payment"},

	{key: requestDebtorName, only: recon.PIPA, value: inDebtor + "Name", what: "the debtor's name", confirmedIn: recon.PIPA},
	{key: requestDebtorAccount, value: inDebtor + "AccountNumber", what: "the debtor's account", confirmedIn: recon.PIPA},
	{key: requestDebtorType, only: recon.PIPA, value: inDebtor + "AccountType", what: "the debtor's account type", confirmedIn: recon.PIPA},
	{key: requestCreditorName, value: inCreditor + "Name", what: "the creditor's name", confirmedIn: recon.PIPA},
	{key: requestCreditorAccount, value: inCreditor + "AccountNumber", what: "the creditor's account", confirmedIn: recon.PIPA},
	{key: requestCreditorRouting, value: inCreditor + "RoutingNumber", what: "the creditor's routing number", confirmedIn: recon.PIPA},
	{key: requestAmount, value: inDescription + "Amount", what: "the amount"},
	{key: requestFee, only: recon.PIPA, value: inDescription + "TransferFee", what: "the fee"},
	{key: requestOriginatorType, value: inDescription + "OriginatorType", what: "the originator type", optional: true},
	{key: requestUserName, value: inDescription + "UserName", what: "the user name", optional: true},
	{key: requestNotes, value: inDescription + "Notes", what: "the notes", optional: true},
	{key: requestReference, only: recon.Legacy, value: inDescription + referenceName, what: "our request id"},

	{key: replyTrackID, only: recon.PIPA, value: "PmtHubTrakId", what: "the track id"},
	{key: replyStatus, value: "Status", what: "the status"},
	{key: replyAmount, value: "Amount", what: "the amount", optional: true},
	{key: replyFee, only: recon.PIPA, value: "TransferFee", what: "the fee", optional: true},
	{key: replyDebtorAccount, value: "Debtor.AccountNumber", what: "the debtor's account", optional: true},
	{key: replyCreditorAccount, value: "Creditor.AccountNumber", what: "the creditor's account", optional: true},
	{key: replyReceipt, value: "TransactionReceiptId", what: "the debit's receipt", optional: true},
	{key: replyReversalReceipt, value: "ReversalTransactionReceiptId", what: "the refund's receipt", optional: true},
	{key: replyReference, only: recon.Legacy, value: referenceName, what: "our request id", optional: true},

	{key: duplicateTrackID, only: recon.PIPA, value: inOriginal + "PmtHubTrakId", what: "the first payment's track id", optional: true},
	{key: duplicateStatus, only: recon.PIPA, value: inOriginal + "Status", what: "the first payment's status", optional: true},
}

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

// Assumptions lists what a client with this configuration takes on trust, with any overrides.
func Assumptions(config Config) []soap.Assumption {
	var list []soap.Assumption
	for _, f := range fieldsOf(config.api()) {
		value, overridden := config.Fields[string(f.key)]
		if !overridden {
			value = f.value
		}
		if overridden || f.confirmedIn != config.api() {
			list = append(list, soap.Assumption{What: f.inWords(), Value: cmp.Or(value, "(left out)"), Setting: config.setting(f.key)})
		}
	}
	list = append(list, soap.Assumption{What: "the HTTP status of success", Value: "any 2xx"})
	if config.api() == recon.Legacy {
		return append(list,
			soap.Assumption{What: "a dead token, and Basic credentials", Value: "gives 401; are not URL-encoded"},
			soap.Assumption{What: "a lookup's not-found", Value: fmt.Sprintf("404 with %s.%s.%s", transferName, legacyErrorName, errorCodeName)},
			soap.Assumption{What: "the track id that events carry", Value: transferName + "." + legacyIDName},
		)
	}
	return append(list,
		soap.Assumption{What: "the reply to a token request", Value: "access_token, token_type, expires_in"},
		soap.Assumption{What: "a " + responseCodeName + " that is an error code", Value: payCenterCode.String()},
	)
}
