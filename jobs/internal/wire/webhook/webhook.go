// Package webhook delivers messages signed by the Standard Webhooks convention.
//
// No error from this package quotes the secret, the URL's path or query, or a reply.
package webhook

import (
	"bytes"
	"cmp"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"time"

	"payrecon/jobs/internal/wire/httpclient"
)

// Connections is how many deliveries can be made at once without dialing again.
const Connections = 8

const (
	secretPrefix   = "whsec_"
	minKeyBytes    = 24
	defaultTimeout = 15 * time.Second
	maxReplyBytes  = 64 << 10
)

// messageID has no dot, which parts the id from the time in what is signed.
var messageID = regexp.MustCompile(`^[!-\-/-~]{1,255}$`)

// Config says where messages go, and how they are signed.
type Config struct {
	URL string
	// Secret is whsec_ and then the key in base64.
	Secret string
	// Timeout bounds one delivery, from dialing to the end of its reply.
	Timeout time.Duration
}

// Client delivers to one URL. It is safe for concurrent use.
type Client struct {
	url  string
	key  []byte
	http *http.Client
}

// New checks the configuration, and makes no request.
func New(config Config) (*Client, error) {
	if u, err := url.Parse(config.URL); err != nil || u.Host == "" || u.Scheme != "https" && u.Scheme != "http" {
		return nil, errors.New("notify.url is not a URL such as https://hooks.example/payrecon")
	}
	key, err := base64.StdEncoding.DecodeString(strings.TrimPrefix(strings.TrimSpace(config.Secret), secretPrefix))
	if err != nil || len(key) < minKeyBytes {
		return nil, fmt.Errorf("PAYRECON_NOTIFY_SECRET must be %s and then at least %d random bytes in base64: "+
			"`openssl rand -base64 32` makes them", secretPrefix, minKeyBytes)
	}
	return &Client{url: config.URL, key: key, http: httpclient.New(cmp.Or(config.Timeout, defaultTimeout), Connections)}, nil
}

// Close closes idle connections. The client can be used again.
func (c *Client) Close() { c.http.CloseIdleConnections() }

// Message is one notification.
type Message struct {
	// ID is the same on every try, so that a receiver can drop repeats.
	ID string
	// Timestamp is the time of this try, not of the event: receivers refuse an old one.
	Timestamp time.Time
	// Body is JSON.
	Body []byte
}

// Result is how one try ended. What was not delivered is to be tried again.
type Result struct {
	Delivered bool
	// HTTPStatus is 0 when no reply came.
	HTTPStatus int
	// RetryAfter is how long the receiver asked to be left alone, if it did.
	RetryAfter time.Duration
	// Problem tells people why the message was not delivered.
	Problem error
}

// Deliver posts a message once. Any 2xx means that it was delivered.
func (c *Client) Deliver(ctx context.Context, m Message) Result {
	if !messageID.MatchString(m.ID) {
		return Result{Problem: errors.New("a message's id must be 1 to 255 ASCII characters, with no space or dot")}
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.url, bytes.NewReader(m.Body))
	if err != nil {
		return Result{Problem: httpclient.Cause(err, c.http.Timeout.String())}
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "payrecon")
	request.Header.Set("webhook-id", m.ID)
	request.Header.Set("webhook-timestamp", strconv.FormatInt(m.Timestamp.Unix(), 10))
	request.Header.Set("webhook-signature", c.sign(m))

	response, err := c.http.Do(request)
	if err != nil {
		return Result{Problem: fmt.Errorf("no reply from notify.url: %w", httpclient.Cause(err, c.http.Timeout.String()))}
	}
	defer response.Body.Close()
	_, _ = io.CopyN(io.Discard, response.Body, maxReplyBytes) // only so that the connection can be used again

	status := response.StatusCode
	if status/100 == 2 {
		return Result{Delivered: true, HTTPStatus: status}
	}
	return Result{
		HTTPStatus: status, RetryAfter: httpclient.RetryAfter(response.Header, m.Timestamp),
		Problem: fmt.Errorf("notify.url answered HTTP %d%s", status, advice(status)),
	}
}

func (c *Client) sign(m Message) string {
	mac := hmac.New(sha256.New, c.key)
	fmt.Fprintf(mac, "%s.%d.%s", m.ID, m.Timestamp.Unix(), m.Body)
	return "v1," + base64.StdEncoding.EncodeToString(mac.Sum(nil))
}

func advice(httpStatus int) string {
	switch {
	case httpStatus/100 == 3:
		return ": redirects are never followed, so give the final address"
	case httpStatus == http.StatusUnauthorized, httpStatus == http.StatusForbidden:
		return ": check that the receiver has the same secret, and the right time"
	default:
		return ""
	}
}
