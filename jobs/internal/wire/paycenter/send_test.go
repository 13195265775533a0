package paycenter

import (
	"context"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"payrecon/recon"
)

func TestSendWritesTheDocumentedRequest(t *testing.T) {
	const parties = `{"CreditTransfer":{"Debtor":{"Name":"Example \"Co\"","AccountNumber":"0012345678","AccountType":"Checking"},` +
		`"Creditor":{"Name":"Sample LLC","AccountNumber":"778899","RoutingNumber":"011000015"},"CreditTransferDescription":`
	full := transfer
	full.Amount, full.Fee, full.Notes = 1_000_000_000, 10, "Invoice 7"

	for want, transfer := range map[string]recon.Transfer{
		`{"Amount":50.13,"OriginatorType":"BUSINESS","UserName":"payrecon"}}}`:                                              transfer,
		`{"Amount":10000000.00,"TransferFee":0.10,"OriginatorType":"BUSINESS","UserName":"payrecon","Notes":"Invoice 7"}}}`: full,
	} {
		_, client := newHub(t, func(w http.ResponseWriter, r *http.Request) {
			if body, _ := io.ReadAll(r.Body); r.Method != http.MethodPost || r.RequestURI != transfers || string(body) != parties+want {
				t.Errorf("got %s %s %s", r.Method, r.RequestURI, body)
			}
			if r.Header.Get("X-Request-ID") != string(transfer.RequestID) || r.Header.Get("Authorization") != "Bearer token-1" ||
				r.Header.Get("Content-Type") != "application/json" || r.Header.Get("Idempotency-Key") != "" {
				t.Errorf("got the headers %v", r.Header)
			}
			reply(202, pending)(w, r)
		})
		if answer := client.Send(t.Context(), transfer); answer.Problem != nil || answer.TrackID != "T1" || string(answer.Raw) != pending {
			t.Errorf("got %+v", answer)
		}
	}
}

func TestSendPostsOnceWhateverTheAnswer(t *testing.T) {
	redirect := func(status int) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, "/elsewhere", status) }
	}
	for name, c := range map[string]struct {
		handler http.HandlerFunc
		want    recon.Disposition
		problem string
	}{
		"taken":          {reply(201, pending), recon.Taken, ""},
		"no track id":    {reply(200, `{"Status":"Failed"}`), recon.Doubtful, ""},
		"refused":        {reply(422, refusal("70027")), recon.Declined, ""},
		"unknown code":   {reply(422, refusal(`"79999"`)), recon.PerhapsDeclined, ""},
		"duplicate":      {reply(409, refusal("70080")), recon.SeenBefore, ""},
		"try later":      {reply(503, refusal("70715")), recon.NotTaken, ""},
		"dead token":     {reply(401, ""), recon.NotTaken, "paycenter.client_id"},
		"gateway":        {reply(504, private), recon.Doubtful, "not JSON"},
		"302":            {redirect(302), recon.Doubtful, "paycenter.url"},
		"307":            {redirect(307), recon.Doubtful, "paycenter.url"},
		"dropped":        {rawReply(""), recon.Doubtful, "no reply"},
		"not HTTP":       {rawReply(account + "\r\n\r\n"), recon.Doubtful, "no reply"},
		"cut success":    {rawReply("HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\n" + pending), recon.Doubtful, "broke off"},
		"cut refusal":    {rawReply("HTTP/1.1 422 No\r\nContent-Length: 999\r\n\r\n" + refusal("70027")), recon.Doubtful, "broke off"},
		"too large":      {reply(200, pending+strings.Repeat(" ", maxReplyBytes)), recon.Doubtful, "over the limit"},
		"inexact amount": {reply(200, `{"PmtHubTrakId":"T1","Amount":50.131}`), recon.Doubtful, "fraction of a cent"},
	} {
		t.Run(name, func(t *testing.T) {
			hub, client := newHub(t, c.handler)
			answer := client.Send(t.Context(), transfer) // on the token's connection: net/http replays only on reused ones
			if got := disposition(answer); got != c.want || answer.NeverLeft || hub.calls.Load() != 1 {
				t.Errorf("%d POSTs gave disposition %d (%s), want one and %d", hub.calls.Load(), got, answer.InWords(), c.want)
			}
			if c.problem == "" {
				if answer.Problem != nil {
					t.Error(answer.Problem)
				}
				return
			}
			wantError(t, answer.Problem, c.problem)
			if answer.Codes != nil || answer.Details != (recon.Details{}) || len(answer.Raw) > maxReplyBytes {
				t.Errorf("an unreadable reply gave %v, %+v and %d bytes", answer.Codes, answer.Details, len(answer.Raw))
			}
		})
	}
}

func TestSendKeepsWhatArrivedOfACutReply(t *testing.T) {
	_, client := newHub(t, rawReply("HTTP/1.1 202 OK\r\nContent-Length: 99\r\n\r\n"+pending[:20]))
	if answer := client.Send(t.Context(), transfer); answer.HTTPStatus != http.StatusAccepted || string(answer.Raw) != pending[:20] {
		t.Errorf("got %+v", answer)
	}
}

func TestSendCancelledInFlightIsDoubtful(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	_, client := newHub(t, func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		cancel()
		<-r.Context().Done()
	})
	if answer := client.Send(ctx, transfer); disposition(answer) != recon.Doubtful {
		t.Errorf("got %+v", answer)
	}
}

func TestSendThatTimesOutIsDoubtful(t *testing.T) {
	// The timeout grows until this machine gets the request to the hub within it.
	for timeout := 50 * time.Millisecond; timeout < 20*time.Second; timeout *= 4 {
		hub, _ := newHub(t, func(_ http.ResponseWriter, r *http.Request) {
			_, _ = io.Copy(io.Discard, r.Body)
			<-r.Context().Done()
		})
		answer := withToken(newClient(t, Config{URL: hub.URL, Timeout: timeout})).Send(t.Context(), transfer)
		if hub.calls.Load() == 0 {
			continue
		}
		if wantError(t, answer.Problem, "paycenter.timeout"); disposition(answer) != recon.Doubtful {
			t.Errorf("got %+v", answer)
		}
		return
	}
	t.Error("no request reached the hub")
}

func withToken(c *Client) *Client {
	c.tokens.current.Store(&token{value: "token-1"})
	return c
}

func TestSendKnowsWhenNothingLeft(t *testing.T) {
	live, _ := newHub(t, reply(200, pending))
	untrusted := httptest.NewUnstartedServer(live.Config.Handler)
	untrusted.Config.ErrorLog = log.New(io.Discard, "", 0)
	untrusted.StartTLS()
	defer untrusted.Close()
	closed := httptest.NewServer(nil)
	closed.Close()

	for says, client := range map[string]*Client{
		"for a token":    newClient(t, Config{URL: closed.URL}),
		"cannot connect": withToken(newClient(t, Config{URL: closed.URL})),
		"certificate":    withToken(newClient(t, Config{URL: untrusted.URL})),
		"valid URL":      newClient(t, Config{URL: "http://[" + secret}),
	} {
		answer := client.Send(t.Context(), transfer)
		wantError(t, answer.Problem, says)
		if !answer.NeverLeft || live.calls.Load() != 0 {
			t.Errorf("%s: got %+v after %d calls", says, answer, live.calls.Load())
		}
	}
}

func TestTheRateCapsLookupsAndPaymentsTogether(t *testing.T) {
	hub, _ := newHub(t, reply(200, pending))
	client := newClient(t, Config{URL: hub.URL, Rate: 1e-6})
	ctx, cancel := context.WithTimeout(t.Context(), time.Hour) // sooner than the rate allows another
	defer cancel()
	if _, err := client.LookUp(ctx, byRequestID); err != nil {
		t.Fatal(err)
	}
	answer := client.Send(ctx, transfer)
	wantError(t, answer.Problem, "stopped before")
	if !answer.NeverLeft || hub.calls.Load() != 1 {
		t.Errorf("got %+v after %d calls", answer, hub.calls.Load())
	}
}

func TestConnectionsAreKeptAlive(t *testing.T) {
	const workers = 8
	var everyone sync.WaitGroup
	var addresses sync.Map
	_, client := newHub(t, func(w http.ResponseWriter, r *http.Request) {
		addresses.Store(r.RemoteAddr, true)
		everyone.Done()
		everyone.Wait()
		reply(200, pending)(w, r)
	})
	for range 3 {
		everyone.Add(workers)
		var round sync.WaitGroup
		for range workers {
			round.Go(func() { client.Send(t.Context(), transfer) })
		}
		round.Wait()
	}
	connections := 0
	for range addresses.Range {
		connections++
	}
	if connections >= 2*workers {
		t.Errorf("%d workers used %d connections", workers, connections)
	}
}
