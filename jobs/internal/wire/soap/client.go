// Package soap is the part of SOAP 1.1 that Jack Henry's services share: the envelope with its
// UsernameToken, a bounded exchange, faults, and a streaming reader of XML.
//
// The reader leaves every judgement to encoding/xml, and for speed takes by itself only plain ASCII
// text and the tags that encoding/xml has already accepted. The faster tokenizers check no names,
// characters or nesting, count no lines and bound no token, all of which would have to be written here.
package soap

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"

	"payrecon/jobs/internal/wire/httpclient"
)

// Connections is how many calls can be made at once without dialing again.
const Connections = 4

const (
	contentType   = "text/xml; charset=utf-8"
	maxReplyBytes = 64 << 20
)

var (
	// ErrUnauthorized marks a refusal of the credentials, by a fault or by an HTTP status.
	ErrUnauthorized = errors.New("the credentials were refused")
	// ErrIncomplete marks a 200 reply that broke off or passed the limit on size.
	ErrIncomplete = errors.New("the reply is incomplete")
)

// Config says where a service is, and who calls it.
type Config struct {
	URL, Username, Password string
	// Timeout bounds one call, from dialing to the end of its reply.
	Timeout time.Duration
}

// Client calls one service. It is safe for concurrent use.
type Client struct {
	config Config
	http   *http.Client
	// bearer makes the password a token for the Authorization header.
	bearer bool
}

// New returns a client. It makes no request.
func New(config Config) *Client {
	return &Client{config: config, http: httpclient.New(config.Timeout, Connections)}
}

// WithToken returns a client on the same connections, which sends a bearer token and no UsernameToken.
func (c *Client) WithToken(token string) *Client {
	config := c.config
	config.Password = token
	return &Client{config: config, http: c.http, bearer: true}
}

// HTTP returns the underlying client, for fetching tokens under the same limits.
func (c *Client) HTTP() *http.Client { return c.http }

// Close closes idle connections. The client can be used again.
func (c *Client) Close() { c.http.CloseIdleConnections() }

// Call posts an operation, which encoding/xml must be able to marshal, and returns the body of a
// 200 reply. With [ErrIncomplete] it returns as much as arrived. Any other status is an error,
// and a [*Fault] if the reply holds one.
func (c *Client) Call(ctx context.Context, action string, operation any, now time.Time) ([]byte, error) {
	var credentials *security
	if !c.bearer {
		credentials = &security{UsernameToken: &usernameToken{c.config.Username, typedText{passwordText, c.config.Password}, Timestamp(now)}}
	}
	message, err := seal(operation, credentials)
	if err != nil {
		return nil, fmt.Errorf("encode the request: %w", err)
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.config.URL, bytes.NewReader(message))
	if err != nil {
		return nil, errors.New("the URL is not valid")
	}
	request.Header.Set("Content-Type", contentType)
	if c.bearer {
		request.Header.Set("Authorization", "Bearer "+c.config.Password)
	}
	request.Header["SOAPAction"] = []string{`"` + action + `"`} // Set would respell it

	response, err := c.http.Do(request)
	if err != nil {
		return nil, fmt.Errorf("no reply: %w", c.NetworkCause(err))
	}
	defer response.Body.Close()

	body, err := io.ReadAll(io.LimitReader(response.Body, maxReplyBytes+1))
	switch {
	case response.StatusCode != http.StatusOK:
		return nil, c.refusal(response.StatusCode, body)
	case len(body) > maxReplyBytes:
		return body[:maxReplyBytes], fmt.Errorf("%w: it is over the limit of %d MiB", ErrIncomplete, maxReplyBytes>>20)
	case err != nil:
		return body, fmt.Errorf("%w: %w", ErrIncomplete, c.NetworkCause(err))
	}
	return body, nil
}

// Reader reads a reply, and keeps the client's password out of its errors and faults.
func (c *Client) Reader(reply []byte) *Reader {
	r := NewReader(bytes.NewReader(reply))
	r.password = c.config.Password
	return r
}

func (c *Client) refusal(httpStatus int, body []byte) error {
	switch {
	case httpStatus == http.StatusUnauthorized, httpStatus == http.StatusForbidden:
		return fmt.Errorf("HTTP %d: %w", httpStatus, ErrUnauthorized)
	case httpStatus/100 == 3:
		return fmt.Errorf("HTTP %d, a redirect, which is never followed", httpStatus)
	}
	r := c.Reader(body)
	for range r.Documents() {
		for name := range r.Descendants() {
			if name == FaultName {
				return r.Fault()
			}
		}
	}
	return fmt.Errorf("HTTP %d", httpStatus)
}

// NetworkCause is the part of an error from [Client.HTTP] that is safe to show.
func (c *Client) NetworkCause(err error) error {
	return httpclient.Cause(err, c.config.Timeout.String())
}

// Assumption is something that a client believes about a Jack Henry service, and that no vendor
// text confirmed.
type Assumption struct {
	// What is assumed, and Value is the form of it that is in force.
	What, Value string
	// Setting overrides it. It is empty where only a new build can.
	Setting string
}
