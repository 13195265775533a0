// Package paycenter sends and looks up payments through Jack Henry's PayCenter Instant Payments
// API (PIPA v2). It reports what was said, and leaves what that proves to package recon.
//
// No error from this package quotes a reply, which may hold a token or an account number.
package paycenter

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"golang.org/x/time/rate"

	"payrecon/recon"
)

const (
	defaultTimeout = 30 * time.Second
	// lookupTries allows for a dead token, and then for a new one that another worker's renewal
	// revokes on the way.
	lookupTries = 3
)

// Config says where PayCenter is, and how hard it may be used.
type Config struct {
	URL, ClientID, Secret string
	Institution           recon.Institution
	// Timeout bounds one request, from dialing to the end of its reply.
	Timeout time.Duration
	// Concurrency is how many connections are kept alive.
	Concurrency int
	// Rate caps payments and lookups together, in requests a second. 0 is no cap.
	Rate float64
}

// Client speaks for one institution. It is safe for concurrent use.
type Client struct {
	transfersURL string
	http         *http.Client
	limiter      *rate.Limiter
	tokens       *tokenSource
}

// New returns a client. It makes no request.
func New(config Config) *Client {
	base := strings.TrimRight(config.URL, "/")
	httpClient := newHTTPClient(cmp.Or(config.Timeout, defaultTimeout), max(config.Concurrency, 1))
	limit := rate.Inf
	if config.Rate > 0 {
		limit = rate.Limit(config.Rate)
	}
	return &Client{
		transfersURL: transfersURL(base, config.Institution),
		http:         httpClient,
		limiter:      rate.NewLimiter(limit, 1),
		tokens:       newTokenSource(clientCredentials(httpClient, base+tokenPath, config.ClientID, config.Secret)),
	}
}

// Close forgets the token, which another process may now revoke, and closes idle connections.
// The client can be used again.
func (c *Client) Close() {
	c.tokens.forget()
	c.http.CloseIdleConnections()
}

// Answer is what came of a request.
type Answer struct {
	recon.Reply
	// RetryAfter is how long PayCenter asked to be left alone, if it did.
	RetryAfter time.Duration
	// Problem tells people why no readable reply came. It is nil if one did, even a refusal.
	Problem error
}

// Send posts the transfer at most once, whatever happens. After a 401 the next call gets a new
// token; whether to make one is the caller's decision.
func (c *Client) Send(ctx context.Context, t recon.Transfer) Answer {
	if t.RequestID == "" {
		return neverLeft(errors.New("the transfer has no request id"))
	}
	body, err := paymentBody(t.Payment)
	if err != nil {
		return neverLeft(fmt.Errorf("encode the payment: %w", err))
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.transfersURL, bytes.NewReader(body))
	if err != nil {
		return neverLeft(errBadURL)
	}
	request.GetBody = nil // net/http cannot replay a body that it cannot get again
	request.Header.Set("Content-Type", "application/json")
	request.Header[requestIDName] = []string{string(t.RequestID)} // Set would respell it
	return c.exchange(request)
}

// Query names a payment: by its track id if that is set, and else by its request id.
type Query struct {
	TrackID   recon.TrackID
	RequestID recon.RequestID
}

func (q Query) urlSuffix() string {
	if q.TrackID != "" {
		return "/" + url.PathEscape(string(q.TrackID))
	}
	return "?" + url.Values{requestIDName: {string(q.RequestID)}}.Encode()
}

// LookUp returns a Found or a NotFound observation, for the caller to date. Not-found lets a
// payment be sent, so any reply short of a definite one is a [*ServiceError].
func (c *Client) LookUp(ctx context.Context, q Query) (recon.Observation, error) {
	if q == (Query{}) {
		return recon.Observation{}, errors.New("a lookup needs a track id or a request id")
	}
	answer := c.get(ctx, c.transfersURL+q.urlSuffix())
	notFound := slices.Contains(answer.Codes, recon.CodeNotFound)

	problem := answer.Problem
	switch {
	case problem != nil:
	case answer.HTTPStatus == http.StatusNotFound && notFound:
		return recon.Observation{Kind: recon.NotFound, Asked: q.TrackID, Reply: answer.Reply}, nil
	case !succeeded(answer.HTTPStatus):
		problem = badReply(answer.Reply, nil)
	case notFound || !describesPayment(answer.Details):
		problem = badReply(answer.Reply, errNoPayment)
	default:
		return recon.Observation{Kind: recon.Found, Asked: q.TrackID, Reply: answer.Reply}, nil
	}
	return recon.Observation{}, &ServiceError{RetryAfter: answer.RetryAfter, cause: problem}
}

// get asks again at once when its token is refused.
func (c *Client) get(ctx context.Context, address string) Answer {
	for try := 1; ; try++ {
		request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
		if err != nil {
			return neverLeft(errBadURL)
		}
		if answer := c.exchange(request); answer.HTTPStatus != http.StatusUnauthorized || try == lookupTries {
			return answer
		}
	}
}
