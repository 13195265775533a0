package soap

import (
	"encoding/xml"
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
