package soap

import (
	"encoding/xml"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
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

const (
	hidden        = "****"
	maxShownRunes = 200
)

// longNumber is five digits or more, which may be an account number, perhaps written in groups.
var longNumber = regexp.MustCompile(`\d([ -]?\d){4,}`)

// redact makes a server's text fit for a log: one short line, without the password or a long number.
func (r *Reader) redact(text string) string {
	// Text is trimmed as it is read, so the password may have lost its own outer spaces.
	if password := strings.TrimSpace(r.password); password != "" {
		var escaped strings.Builder // as in a fault that quotes the request
		_ = xml.EscapeText(&escaped, []byte(password))
		quoted := strconv.Quote(password)
		text = strings.NewReplacer(escaped.String(), hidden, quoted[1:len(quoted)-1], hidden, password, hidden).Replace(text)
	}
	words := strings.FieldsFunc(text, func(c rune) bool { return unicode.IsSpace(c) || !unicode.IsPrint(c) })
	shown := []rune(longNumber.ReplaceAllString(strings.Join(words, " "), hidden))
	if len(shown) > maxShownRunes {
		shown = append(shown[:maxShownRunes], '…')
	}
	return string(shown)
}
