package recon

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
)

// ErrorCode is one of PayCenter's error codes.
type ErrorCode string

// Codes with a rule of their own.
const (
	codeSchema      ErrorCode = "70049"
	codeDuplicate   ErrorCode = "70080"
	codeVerifyFirst ErrorCode = "70714"
	codeTryLater    ErrorCode = "70715"
	// CodeNotFound answers a lookup of a payment that does not exist, or is over 30 days old.
	CodeNotFound ErrorCode = "70761"
)

// paymentFaults refuse one payment.
var paymentFaults = map[ErrorCode]string{
	"70008": "the receiving bank is signed off",
	"70027": "the amount is over the network's limit",
	"70041": "the receiver may not receive this payment",
	"70700": "the routing number is not on the network",
	"70712": "the debtor's name is blank",
	"70728": "the creditor's name is blank",
	"70744": "the debtor's account is blank",
	"70746": "the creditor's routing number is blank",
	"70747": "the creditor's account is blank",
	"70764": "the receiving bank is unavailable on the preferred network",
	"70765": "the fee is not valid",
}

// senderFaults would refuse every payment alike, so they say nothing about this one.
var senderFaults = map[ErrorCode]string{
	"70007":    "the sending bank is signed off",
	codeSchema: "the request does not fit PayCenter's schema",
	"70706":    "the request id is malformed",
	"70707":    "the request id is missing",
	"70748":    "the user name is blank",
	"70759":    "the sending bank is unavailable on the preferred network",
}

var otherCodes = map[ErrorCode]string{
	codeDuplicate:   "the request id was seen before",
	codeVerifyFirst: "the status must be verified before any retry",
	codeTryLater:    "try again later",
	CodeNotFound:    "no such payment in the last 30 days",
}

// inWords gives the code with its meaning, where that is known.
func (c ErrorCode) inWords() string {
	if meaning := paymentFaults[c] + senderFaults[c] + otherCodes[c]; meaning != "" {
		return fmt.Sprintf("%s (%s)", c, meaning)
	}
	return string(c)
}

// Disposition is what an answer to a POST proves.
type Disposition int

// Whatever is not recognised is Doubtful.
const (
	// Doubtful means that the payment may have been made.
	Doubtful Disposition = iota
	// Taken means that PayCenter has the payment.
	Taken
	// SeenBefore means that PayCenter already knew the request id.
	SeenBefore
	// Declined means that PayCenter found fault with this payment, and did not make it.
	Declined
	// PerhapsDeclined is a refusal under a code that is not known. Only lookups can confirm it.
	PerhapsDeclined
	// NotTaken means that the payment was surely not made, through no fault of its own.
	NotTaken
)

// Disposition reads an answer. Only the API, the status and the codes decide, never a description.
func (o Observation) Disposition() Disposition {
	status := o.HTTPStatus
	hasAny := func(codes map[ErrorCode]string) bool {
		return status/100 == 4 && slices.ContainsFunc(o.Codes, func(c ErrorCode) bool { return codes[c] != "" })
	}
	switch {
	case o.NeverLeft:
		return NotTaken
	case status/100 == 2 && o.TrackID != "":
		return Taken
	case status < 400, status == http.StatusGatewayTimeout, slices.Contains(o.Codes, codeVerifyFirst):
		return Doubtful
	case slices.Contains(o.Codes, codeDuplicate):
		return SeenBefore
	// The legacy API has no known codes and detects no duplicates, so no code earns it a retry.
	case o.API == Legacy && status >= 500:
		return Doubtful
	case o.API == Legacy && len(o.Codes) > 0 && (status == http.StatusNotFound || status == http.StatusUnprocessableEntity):
		return Declined
	case status == http.StatusUnauthorized, status == http.StatusForbidden, status == http.StatusTooManyRequests,
		o.API != Legacy && (slices.Contains(o.Codes, codeTryLater) || hasAny(senderFaults)):
		return NotTaken
	case o.API != Legacy && hasAny(paymentFaults):
		return Declined
	case len(o.Codes) > 0 && slices.Contains([]int{http.StatusBadRequest, http.StatusNotFound, http.StatusUnprocessableEntity}, status):
		return PerhapsDeclined
	default:
		return Doubtful
	}
}

// FailsSchema reports whether the body was at fault, so that the same request would fail again.
func (r Reply) FailsSchema() bool { return slices.Contains(r.Codes, codeSchema) }

// InWords describes the reply by its status and codes. PayCenter's own text is left out,
// because it may quote an account number.
func (r Reply) InWords() string {
	switch {
	case r.NeverLeft:
		return "no connection"
	case r.HTTPStatus == 0:
		return "no reply"
	}
	words := []string{fmt.Sprintf("HTTP %d", r.HTTPStatus)}
	for _, code := range r.Codes {
		words = append(words, "code "+code.inWords())
	}
	return strings.Join(words, ", ")
}
