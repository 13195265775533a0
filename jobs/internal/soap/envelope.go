package soap

import (
	"encoding/xml"
	"time"
)

const passwordText = "http://docs.oasis-open.org/wss/2004/01/oasis-200401-wss-username-token-profile-1.0#PasswordText"

type envelope struct {
	XMLName xml.Name `xml:"s:Envelope"`
	// The prefix is spelled out because encoding/xml would make up its own for the attribute below.
	Namespace string `xml:"xmlns:s,attr"`
	Header    struct {
		Security security `xml:"http://docs.oasis-open.org/wss/2004/01/oasis-200401-wss-wssecurity-secext-1.0.xsd Security"`
	} `xml:"s:Header"`
	Body struct{ Operation any } `xml:"s:Body"`
}

type security struct {
	MustUnderstand int `xml:"s:mustUnderstand,attr"`
	UsernameToken  usernameToken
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

// seal puts an operation in an envelope, with the credentials.
func seal(operation any, username, password string, now time.Time) ([]byte, error) {
	e := envelope{Namespace: "http://schemas.xmlsoap.org/soap/envelope/"}
	e.Header.Security = security{
		MustUnderstand: 1,
		UsernameToken:  usernameToken{username, typedText{passwordText, password}, Timestamp(now)},
	}
	e.Body.Operation = operation
	message, err := xml.Marshal(e)
	return append([]byte(xml.Header), message...), err
}
