package soap

import (
	"encoding/xml"
	"net/http"
	"strconv"
	"time"
)

const envelopeNamespace = "http://schemas.xmlsoap.org/soap/envelope/"

const passwordText = "http://docs.oasis-open.org/wss/2004/01/oasis-200401-wss-username-token-profile-1.0#PasswordText"

type envelope struct {
	XMLName xml.Name `xml:"s:Envelope"`
	// The prefix is spelled out because encoding/xml would make up its own for the attribute below.
	Namespace string                  `xml:"xmlns:s,attr"`
	Header    *header                 `xml:"s:Header"`
	Body      struct{ Operation any } `xml:"s:Body"`
}

type header struct {
	Security security `xml:"http://docs.oasis-open.org/wss/2004/01/oasis-200401-wss-wssecurity-secext-1.0.xsd Security"`
}

type security struct {
	MustUnderstand int `xml:"s:mustUnderstand,attr"`
	UsernameToken  *usernameToken
	Timestamp      *timestamp
}

type usernameToken struct {
	Username string
	Password typedText
	Created  string `xml:"http://docs.oasis-open.org/wss/2004/01/oasis-200401-wss-wssecurity-utility-1.0.xsd Created"`
}

type typedText struct {
	Type string `xml:",attr"`
	Text string `xml:",chardata"`
}

// Timestamp writes a time as the services do.
func Timestamp(t time.Time) string { return t.UTC().Format("2006-01-02T15:04:05.000Z") }

// seal puts an operation in an envelope. Without security, that has no header.
func seal(operation any, s *security) ([]byte, error) {
	e := envelope{Namespace: envelopeNamespace}
	if s != nil {
		e.Header = &header{*s}
		e.Header.Security.MustUnderstand = 1
	}
	e.Body.Operation = operation
	message, err := xml.Marshal(e)
	return append([]byte(xml.Header), message...), err
}

const (
	securityNamespace = "http://docs.oasis-open.org/wss/2004/01/oasis-200401-wss-wssecurity-secext-1.0.xsd"
	utilityNamespace  = "http://docs.oasis-open.org/wss/2004/01/oasis-200401-wss-wssecurity-utility-1.0.xsd"
	responseLife      = 5 * time.Minute
)

// FaultCode says whose fault a refusal is.
type FaultCode string

// The codes that a service of ours gives.
const (
	ClientFault          FaultCode = "s:Client"
	ServerFault          FaultCode = "s:Server"
	FailedAuthentication FaultCode = "wsse:FailedAuthentication"
)

type timestamp struct {
	XMLName   xml.Name `xml:"u:Timestamp"`
	Namespace string   `xml:"xmlns:u,attr"`
	ID        string   `xml:"u:Id,attr"`
	Created   string   `xml:"u:Created"`
	Expires   string   `xml:"u:Expires"`
}

type faultBody struct {
	XMLName   xml.Name  `xml:"s:Fault"`
	Namespace string    `xml:"xmlns:wsse,attr"`
	Code      FaultCode `xml:"faultcode"`
	Reason    string    `xml:"faultstring"`
}

// Respond answers a request that was received at a time, under the Timestamp that Jack Henry's
// senders require.
func Respond(w http.ResponseWriter, operation any, received time.Time) error {
	return write(w, http.StatusOK, operation, &security{Timestamp: &timestamp{
		Namespace: utilityNamespace, ID: "_0", Created: Timestamp(received), Expires: Timestamp(received.Add(responseLife)),
	}})
}

// Refuse answers a request with a fault.
func Refuse(w http.ResponseWriter, httpStatus int, code FaultCode, reason string) {
	// A sender that does not get the fault has been refused just the same.
	_ = write(w, httpStatus, faultBody{Namespace: securityNamespace, Code: code, Reason: reason}, nil)
}

func write(w http.ResponseWriter, httpStatus int, operation any, s *security) error {
	message, err := seal(operation, s)
	if err != nil {
		w.WriteHeader(http.StatusInternalServerError)
		return err
	}
	w.Header().Set("Content-Type", contentType)
	w.Header().Set("Content-Length", strconv.Itoa(len(message)))
	w.WriteHeader(httpStatus)
	_, err = w.Write(message)
	return err
}
