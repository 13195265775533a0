package paycenter

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

// revokingHub honours only its newest token.
func revokingHub(t *testing.T) (h *hub, client *Client) {
	t.Helper()
	h, client = newHub(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != fmt.Sprintf("Bearer token-%d", h.tokens.Load()) {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		reply(200, pending)(w, r)
	})
	return h, client
}

func TestWorkersRenewARevokedTokenOnce(t *testing.T) {
	hub, client := revokingHub(t)
	for round := range int32(5) {
		var workers sync.WaitGroup
		for range 32 {
			workers.Go(func() {
				if _, err := client.LookUp(t.Context(), byRequestID); err != nil {
					t.Error(err)
				}
			})
		}
		workers.Wait()
		if issued := hub.tokens.Add(1); issued != 2*(round+1) { // someone else takes a token
			t.Fatalf("%d tokens were issued by round %d", issued, round)
		}
	}
}

func TestSendLeavesTheRetryAfterA401ToItsCaller(t *testing.T) {
	hub, client := revokingHub(t)
	client.Send(t.Context(), transfer)
	hub.tokens.Add(1)
	first, second := client.Send(t.Context(), transfer), client.Send(t.Context(), transfer)
	if first.HTTPStatus != http.StatusUnauthorized || second.HTTPStatus != http.StatusOK || hub.calls.Load() != 3 {
		t.Errorf("got %d, then %d, in %d calls", first.HTTPStatus, second.HTTPStatus, hub.calls.Load())
	}
}

func TestLookUpGivesUpOnEndless401s(t *testing.T) {
	hub, client := newHub(t, reply(401, private))
	_, err := client.LookUp(t.Context(), byRequestID)
	wantError(t, err, "paycenter.client_id")
	if hub.calls.Load() != lookupTries {
		t.Errorf("asked %d times", hub.calls.Load())
	}
}

func TestCloseForgetsTheToken(t *testing.T) {
	hub, client := revokingHub(t)
	client.Send(t.Context(), transfer)
	client.Close()
	hub.tokens.Add(1)
	if answer := client.Send(t.Context(), transfer); answer.HTTPStatus != http.StatusOK {
		t.Errorf("got %s", answer.InWords())
	}
}

func TestATokenIsRenewedBeforeItsStatedLifeEnds(t *testing.T) {
	_, client := newHub(t, reply(200, pending))
	before := time.Now()
	client.Send(t.Context(), transfer)
	if at := client.tokens.current.Load().renewAt; at.Before(before.Add(54*time.Minute)) || time.Until(at) > 55*time.Minute {
		t.Errorf("an hour's token from %s is renewed at %s", before, at)
	}
}

func TestTokenFailuresSayWhatToCheck(t *testing.T) {
	for _, c := range []struct {
		handler http.HandlerFunc
		says    string
	}{
		{reply(401, private), "paycenter.client_id and PAYRECON_PAYCENTER_SECRET"},
		{reply(400, fmt.Sprintf(`{"error":"invalid_client","error_description":%q}`, private)), "PAYRECON_PAYCENTER_SECRET"},
		{reply(404, private), "paycenter.url"},
		{reply(503, private), "HTTP 503"},
		{reply(200, private), "no token"},
		{reply(200, `{"access_token":"token-1\n"}`), "no token"},
		{rawReply(account + "\r\n\r\n"), "paycenter.url"},
		{func(w http.ResponseWriter, r *http.Request) {
			http.Redirect(w, r, "/elsewhere", http.StatusTemporaryRedirect)
		}, "paycenter.url"},
	} {
		var requests atomic.Int32
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			requests.Add(1)
			c.handler(w, r)
		}))
		t.Cleanup(server.Close)
		answer := newClient(t, Config{URL: server.URL}).Send(t.Context(), transfer)
		wantError(t, answer.Problem, c.says)
		if !answer.NeverLeft || answer.HTTPStatus != 0 || requests.Load() != 1 {
			t.Errorf("%s: got %+v after %d requests", c.says, answer, requests.Load())
		}
	}
}

func TestWorkersShareAFailedFetchAndPauseAfterIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		down := errors.New("down")
		var fetches []time.Time
		source := newTokenSource(func(context.Context) (*token, error) {
			fetches = append(fetches, time.Now())
			time.Sleep(time.Second)
			return nil, down
		})
		for range 2 {
			var workers sync.WaitGroup
			for range 32 {
				workers.Go(func() {
					if _, err := source.get(t.Context()); !errors.Is(err, down) {
						t.Errorf("got %v", err)
					}
				})
			}
			workers.Wait()
		}
		if len(fetches) != 2 || fetches[1].Sub(fetches[0]) != time.Second+tokenPause {
			t.Errorf("fetched at %v", fetches)
		}
	})
}

func TestOneWorkerGivingUpFailsNoOther(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		source := newTokenSource(func(ctx context.Context) (*token, error) {
			time.Sleep(time.Minute)
			if ctx.Err() != nil {
				return nil, ctx.Err()
			}
			return &token{}, nil
		})
		impatient, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		go func() { _, _ = source.get(impatient) }()
		synctest.Wait()
		if _, err := source.get(t.Context()); err != nil {
			t.Error(err)
		}
	})
}

func TestATokenServesUntilItIsDue(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		source := newTokenSource(func(context.Context) (*token, error) {
			return &token{renewAt: time.Now().Add(time.Hour)}, nil
		})
		after := func(wait time.Duration) *token {
			time.Sleep(wait)
			current, _ := source.get(t.Context())
			return current
		}
		first, same, second := after(0), after(59*time.Minute), after(time.Minute)
		source.drop(first) // a late 401
		if same != first || second == first || after(0) != second {
			t.Error("want the first token for an hour, and then the second")
		}
	})
}
