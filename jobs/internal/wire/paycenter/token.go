package paycenter

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"sync/atomic"
	"time"

	"golang.org/x/net/http/httpguts"
	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"
	"golang.org/x/sync/semaphore"

	"payrecon/jobs/internal/wire/httpclient"
	"payrecon/recon"
)

// tokenPause is the least time from a failed fetch to the next.
const tokenPause = 200 * time.Millisecond

var errNoToken = errors.New("PayCenter's reply to a token request holds no token: check paycenter.url")

type token struct {
	value string
	// renewAt is zero when no lifetime was stated: the token then serves until it is refused.
	renewAt time.Time
}

func (t *token) usable() bool {
	return t != nil && (t.renewAt.IsZero() || time.Now().Before(t.renewAt))
}

type tokenFailure struct {
	err error
	at  time.Time
}

// tokenSource shares one token among all workers. Each new token revokes the last, so they take
// turns to fetch, and those who waited share the result, good or bad.
type tokenSource struct {
	fetch       func(context.Context) (*token, error)
	turn        *semaphore.Weighted
	current     atomic.Pointer[token]
	lastFailure atomic.Pointer[tokenFailure]
}

func newTokenSource(fetch func(context.Context) (*token, error)) *tokenSource {
	return &tokenSource{fetch: fetch, turn: semaphore.NewWeighted(1)}
}

func (s *tokenSource) get(ctx context.Context) (*token, error) {
	if t := s.current.Load(); t.usable() {
		return t, nil
	}
	earlier := s.lastFailure.Load()
	if err := s.turn.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer s.turn.Release(1)

	if t := s.current.Load(); t.usable() {
		return t, nil
	}
	if failure := s.lastFailure.Load(); failure != earlier {
		return nil, failure.err
	}
	if earlier != nil {
		select {
		case <-time.After(tokenPause - time.Since(earlier.at)):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}

	t, err := s.fetch(ctx)
	s.current.Store(t)
	if err != nil && ctx.Err() == nil { // one worker giving up is no failure for the others
		s.lastFailure.Store(&tokenFailure{err, time.Now()})
	}
	return t, err
}

// drop forgets a refused token, unless another worker has already replaced it.
func (s *tokenSource) drop(refused *token) { s.current.CompareAndSwap(refused, nil) }

func (s *tokenSource) forget() { s.current.Store(nil) }

// clientCredentials returns a function that asks PayCenter for a new token.
func clientCredentials(client http.Client, config Config) func(context.Context) (*token, error) {
	grant := clientcredentials.Config{
		TokenURL: address(config, tokenPath), ClientID: config.ClientID, ClientSecret: config.Secret,
		AuthStyle: oauth2.AuthStyleInParams, // or the library would try the secret in two ways
	}
	if config.api() == recon.Legacy {
		grant.AuthStyle, client.Transport = oauth2.AuthStyleInHeader, basicAuth{config.ClientID, config.Secret, client.Transport}
	}
	return func(ctx context.Context) (*token, error) {
		issued, err := grant.Token(context.WithValue(ctx, oauth2.HTTPClient, &client))
		if err != nil {
			return nil, tokenError(err)
		}
		if !httpguts.ValidHeaderFieldValue(issued.AccessToken) {
			return nil, errNoToken
		}
		t := &token{value: issued.AccessToken}
		if life := time.Until(issued.Expiry); life > 0 {
			t.renewAt = issued.Expiry.Add(-life / 10)
		}
		return t, nil
	}
}

// tokenError replaces the library's error, which quotes the reply.
func tokenError(err error) error {
	if refusal, ok := errors.AsType[*oauth2.RetrieveError](err); ok {
		status := refusal.Response.StatusCode
		remedy := "check paycenter.url"
		switch {
		case status == http.StatusTooManyRequests, status >= http.StatusInternalServerError:
			remedy = "try again later"
		case status == http.StatusBadRequest, status == http.StatusUnauthorized, status == http.StatusForbidden, succeeded(status):
			remedy = checkCredentials
		}
		return &ServiceError{
			RetryAfter: httpclient.RetryAfter(refusal.Response.Header, time.Now()),
			cause:      fmt.Errorf("PayCenter refused a token with HTTP %d: %s", status, remedy),
		}
	}
	switch failure, ok := errors.AsType[*url.Error](err); {
	case !ok:
		return errNoToken
	case failure.Op == "parse":
		return errBadURL
	default:
		return fmt.Errorf("cannot reach PayCenter for a token: %w: check paycenter.url and the network", networkCause(err))
	}
}
