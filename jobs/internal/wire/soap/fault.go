package soap

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// FaultName is the element that [Reader.Fault] reads.
const FaultName = "Fault"

// maxFaultMessages is how many of a fault's messages are shown.
const maxFaultMessages = 3

// securityFaults are the codes of WS-Security, all of which mean that the caller was not let in.
var securityFaults = []string{
	"FailedAuthentication", "FailedCheck", "InvalidSecurity", "InvalidSecurityToken",
	"MessageExpired", "SecurityTokenUnavailable", "UnsupportedAlgorithm", "UnsupportedSecurityToken",
}

// Fault is a service's refusal of a request. Its text is safe to show.
type Fault struct {
	// Code is the fault code, without its prefix.
	Code     string
	Reason   string
	Messages []Message
}

func (f *Fault) Error() string {
	var text strings.Builder
	text.WriteString(strings.TrimSpace("SOAP fault " + f.Code))
	if f.Reason != "" {
		fmt.Fprintf(&text, ": %s", f.Reason)
	}
	for _, message := range f.Messages {
		fmt.Fprintf(&text, " (code %s)", strings.TrimSpace(message.Code+" "+message.Description))
	}
	return text.String()
}

// Is makes a fault of authentication match [ErrUnauthorized].
func (f *Fault) Is(target error) bool {
	return target == ErrUnauthorized && slices.Contains(securityFaults, f.Code)
}

// Message is one of Jack Henry's own errors or warnings, from a fault or from a reply's header.
type Message struct{ Code, Category, Description string }

// IsError is false for a warning.
func (m Message) IsError() bool {
	return strings.EqualFold(m.Category, "Error") || strings.EqualFold(m.Category, "Fault")
}

// Fault reads the current element as a fault.
func (r *Reader) Fault() *Fault {
	var fault Fault
	for name := range r.Descendants() {
		switch name {
		case "faultcode":
			code := r.Text()
			fault.Code = r.redact(code[strings.LastIndexByte(code, ':')+1:])
		case "faultstring":
			fault.Reason = r.redact(r.Text())
		case "FaultMsgRec":
			if len(fault.Messages) < maxFaultMessages {
				fault.Messages = append(fault.Messages, r.Message())
			}
		}
	}
	return &fault
}

// errorNumber fits the vendor's codes, which would otherwise be hidden as long numbers.
var errorNumber = regexp.MustCompile(`^\d{1,6}$`)

// Message reads the current element as a message.
func (r *Reader) Message() Message {
	var message Message
	for name := range r.Children() {
		switch name {
		case "ErrCode":
			if message.Code = r.Text(); !errorNumber.MatchString(message.Code) || message.Code == r.password {
				message.Code = r.redact(message.Code)
			}
		case "ErrCat":
			message.Category = r.redact(r.Text())
		case "ErrDesc":
			message.Description = r.redact(r.Text())
		}
	}
	return message
}
