// Package paycenter sends and looks up payments through Jack Henry's PayCenter Instant Payments
// API (PIPA v2), or its legacy RTP API (v1). It reports what was said, and leaves what that proves
// to package recon.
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
	"time"

	"golang.org/x/time/rate"

	"payrecon/jobs/internal/wire/httpclient"
	"payrecon/recon"
)

const (
	defaultTable   = "paycenter"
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
	// API is the interface to speak. Empty means PIPA.
	API recon.API
	// Fields overrides what is assumed of that API. See [CheckFields] and [Assumptions].
	Fields map[string]string
	// EarlierPaths are those by which the legacy API may have sent before. Lookups ask them too.
	EarlierPaths []string
	// Table is where the settings have all this, for messages. Empty means "paycenter".
	Table string
}

// Client speaks for one institution. It is safe for concurrent use.
type Client struct {
	contract contract
	// misconfigured refuses every request.
	misconfigured error
	config        Config
	lookupPaths   []string
	http          *http.Client
	limiter       *rate.Limiter
	tokens        *tokenSource
}

// New returns a client. It makes no request.
func New(config Config) *Client {
	contract, err := newContract(config)
	httpClient := httpclient.New(cmp.Or(config.Timeout, defaultTimeout), max(config.Concurrency, 1))
	return &Client{
		contract:      contract,
		misconfigured: err,
		config:        config,
		lookupPaths:   contract.lookupPaths(config),
		http:          httpClient,
		limiter:       rate.NewLimiter(cmp.Or(rate.Limit(max(config.Rate, 0)), rate.Inf), 1),
		tokens:        newTokenSource(clientCredentials(*httpClient, config)),
	}
}

// Close forgets the token, which another process may now revoke, and closes idle connections.
// The client can be used again.
func (c *Client) Close() {
	c.tokens.forget()
	c.http.CloseIdleConnections()
}

// SendPath is the path to which payments are posted.
func (c *Client) SendPath() string { return c.contract.values[sendPath] }

// Answer is what came of a request.
type Answer struct {
	recon.Reply
	// API is the one that was spoken. What a reply proves depends on it.
	API recon.API
	// RetryAfter is how long PayCenter asked to be left alone, if it did.
	RetryAfter time.Duration
	// Problem tells people why no readable reply came. It is nil if one did, even a refusal.
	Problem error
}

// Send posts the transfer at most once, whatever happens. After a 401 the next call gets a new
// token; whether to make one is the caller's decision. A fee that the API cannot carry is never
// dropped: nothing leaves.
func (c *Client) Send(ctx context.Context, t recon.Transfer) Answer {
	answer := c.post(ctx, t)
	answer.API, answer.Problem = c.contract.api, inTable(c.config.table(), answer.Problem)
	return answer
}

func (c *Client) post(ctx context.Context, t recon.Transfer) Answer {
	if c.misconfigured != nil {
		return neverLeft(c.misconfigured)
	}
	if t.RequestID == "" {
		return neverLeft(errors.New("the transfer has no request id"))
	}
	body, err := c.contract.paymentBody(t)
	if err != nil {
		return neverLeft(err)
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address(c.config, c.SendPath()), bytes.NewReader(body))
	if err != nil {
		return neverLeft(errBadURL)
	}
	request.GetBody = nil // net/http cannot replay a body that it cannot get again
	request.Header.Set("Content-Type", "application/json")
	if c.contract.api == recon.PIPA {
		request.Header[requestIDName] = []string{string(t.RequestID)} // Set would respell it
	}
	return c.exchange(request)
}

// Query names a payment: by its track id if that is set, and else by its request id.
type Query struct {
	TrackID   recon.TrackID
	RequestID recon.RequestID
}

func (q Query) urlSuffix(api recon.API) string {
	if q.TrackID != "" {
		return "/" + url.PathEscape(string(q.TrackID))
	}
	name := requestIDName
	if api == recon.Legacy {
		name = referenceName
	}
	return "?" + url.Values{name: {string(q.RequestID)}}.Encode()
}

// LookUp returns a Found or a NotFound observation, for the caller to date. Not-found lets a
// payment be sent, so any reply short of a definite one, at any path, is a [*ServiceError].
func (c *Client) LookUp(ctx context.Context, q Query) (recon.Observation, error) {
	if q == (Query{}) {
		return recon.Observation{}, errors.New("a lookup needs a track id or a request id")
	}
	if c.misconfigured != nil {
		return recon.Observation{}, &ServiceError{cause: c.misconfigured}
	}
	var miss recon.Observation
	var failure error
	for i, path := range c.lookupPaths {
		switch lookup, err := c.lookUpAt(ctx, path, q); {
		case lookup.Kind == recon.Found, err != nil && i == 0:
			return lookup, err
		case err != nil:
			failure = fmt.Errorf("%w. That was at %s, by which payments may have been sent: if it answers no more, set %s to it", err, path, c.config.setting(retiredPath))
		case i == 0:
			miss = lookup
		}
	}
	if failure != nil {
		return recon.Observation{}, failure
	}
	return miss, nil
}

func (c *Client) lookUpAt(ctx context.Context, path string, q Query) (recon.Observation, error) {
	api := c.contract.api
	answer := c.get(ctx, address(c.config, path)+q.urlSuffix(api))
	notFound := slices.Contains(answer.Codes, recon.CodeNotFound)
	if api == recon.Legacy {
		notFound = c.contract.meansNotFound(answer.Codes) && answer.TrackID == ""
	}

	problem := answer.Problem
	switch {
	case problem != nil:
	case answer.HTTPStatus == http.StatusNotFound && notFound:
		return recon.Observation{Kind: recon.NotFound, API: api, Asked: q.TrackID, Reply: answer.Reply}, nil
	case !succeeded(answer.HTTPStatus):
		problem = badReply(answer.Reply, nil)
	case notFound || !describesPayment(answer.Details):
		problem = badReply(answer.Reply, errNoPayment)
	case c.contract.echoesAnother(answer.Raw, q):
		problem = badReply(answer.Reply, errOtherPayment)
	default:
		return recon.Observation{Kind: recon.Found, API: api, Asked: q.TrackID, Reply: answer.Reply}, nil
	}
	return recon.Observation{}, &ServiceError{RetryAfter: answer.RetryAfter, cause: inTable(c.config.table(), problem)}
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
