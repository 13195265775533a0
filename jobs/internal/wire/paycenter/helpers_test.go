package paycenter

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"payrecon/recon"
)

const (
	secret    = "s3cret&="
	account   = "0012345678"
	transfers = "/v2/paycenter/institutions/123456780/environments/sandbox/products/pipa/credit-transfers"
	pending   = `{"PmtHubTrakId":"T1","Status":"Pending"}`
	// private is everything that a server might echo, and that no error may.
	private = "vendor-words " + secret + " token-1 " + account
)

var (
	bank     = recon.Institution{RoutingNumber: "123456780", Environment: "sandbox"}
	transfer = recon.Transfer{
		RequestID: bank.RequestID("PAY-1"),
		Payment: recon.Payment{
			Amount: 5013, OriginatorType: recon.Business,
			DebtorName: `Example "Co"`, DebtorAccount: account, DebtorAccountType: recon.Checking,
			CreditorName: "Sample LLC", CreditorAccount: "778899", CreditorRouting: "011000015",
		},
	}
	byRequestID = Query{RequestID: transfer.RequestID}
)

// hub issues the tokens token-1, token-2 and so on, and gives every other request to a handler.
type hub struct {
	*httptest.Server
	tokens, calls atomic.Int32
}

func newHub(t *testing.T, handler http.HandlerFunc) (*hub, *Client) {
	t.Helper()
	h := new(hub)
	h.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/token" {
			h.calls.Add(1)
			handler(w, r)
			return
		}
		if r.PostFormValue("grant_type") != "client_credentials" || r.PostFormValue("client_id") != "id" || r.PostFormValue("client_secret") != secret {
			t.Errorf("token request has the form %v", r.PostForm)
		}
		reply(200, fmt.Sprintf(`{"access_token":"token-%d","token_type":"bearer","expires_in":3600}`, h.tokens.Add(1)))(w, r)
	}))
	t.Cleanup(h.Close)
	return h, newClient(t, Config{URL: h.URL + "/"})
}

func newClient(t *testing.T, config Config) *Client {
	t.Helper()
	config.ClientID, config.Secret, config.Institution, config.Concurrency = "id", secret, bank, 8
	client := New(config)
	t.Cleanup(client.Close)
	return client
}

func reply(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

// rawReply writes bytes to the connection, and hangs up.
func rawReply(text string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		conn, _, _ := http.NewResponseController(w).Hijack()
		defer conn.Close()
		_, _ = io.WriteString(conn, text)
	}
}

func refusal(code string) string {
	return fmt.Sprintf(`{"ResponseCode":"Error","Description":%q,"Details":[{"Code":%s,"Description":%[1]q}]}`, private, code)
}

func disposition(a Answer) recon.Disposition {
	return recon.Observation{Kind: recon.Answered, API: a.API, Reply: a.Reply}.Disposition()
}

// wantError checks that err says a thing, and gives nothing away.
func wantError(t *testing.T, err error, says string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), says) {
		t.Fatalf("error is %v, want one that says %q", err, says)
	}
	for word := range strings.FieldsSeq(private) {
		if strings.Contains(err.Error(), word) {
			t.Errorf("error gives away %q: %v", word, err)
		}
	}
}
