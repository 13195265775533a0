package paycenter

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"payrecon/recon"
)

const (
	legacyTransfers = "/v1/institutions/123456780/environments/sandbox/products/paycenter/networks/rtp/credit-transfers"
	legacyPending   = `{"CreditTransfer":{"Debtor":{"Id":"D9"},"Id":"E1","Status":"Pending","CreditTransferDescription":{"Amount":50.13}}}`
	xmlRefusal      = `<fault><code>900901</code><message>` + private + `</message></fault>`
)

func legacyError(code string) string {
	return fmt.Sprintf(`{"CreditTransfer":{"Message":%q,"Error":{"Code":%s,"Description":%[1]q}}}`, private, code)
}

func newLegacyHub(t *testing.T, handler http.HandlerFunc) (*hub, *Client) {
	t.Helper()
	h := new(hub)
	h.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch id, password, _ := r.BasicAuth(); {
		case r.URL.Path != "/token":
			h.calls.Add(1)
			handler(w, r)
		case id != "id" || password != secret || r.PostFormValue("grant_type") != "client_credentials" || len(r.PostForm) != 1:
			reply(401, xmlRefusal)(w, r)
		default:
			h.tokens.Add(1)
			reply(200, `{"access_token":"token-1","expires_in":3600}`)(w, r)
		}
	}))
	t.Cleanup(h.Close)
	return h, newClient(t, Config{URL: h.URL, API: recon.Legacy})
}

func TestLegacySendWritesTheV1Request(t *testing.T) {
	want := `{"CreditTransfer":{"Debtor":{"AccountNumber":"0012345678"},` +
		`"Creditor":{"Name":"Sample LLC","AccountNumber":"778899","RoutingNumber":"011000015"},"CreditTransferDescription":` +
		`{"Amount":50.13,"OriginatorType":"BUSINESS","UserName":"payrecon","OriginatorReferenceId":"` + string(transfer.RequestID) + `"}}}`
	_, client := newLegacyHub(t, func(w http.ResponseWriter, r *http.Request) {
		if body, _ := io.ReadAll(r.Body); r.RequestURI != legacyTransfers || string(body) != want || r.Header.Get("Authorization") != "Bearer token-1" {
			t.Errorf("got %s %v %s", r.RequestURI, r.Header, body)
		}
		reply(201, legacyPending)(w, r)
	})
	got := client.Send(t.Context(), transfer)
	if got.Problem != nil || got.API != recon.Legacy || got.Details != (recon.Details{TrackID: "E1", Status: "Pending", Amount: 5013}) {
		t.Errorf("got %+v", got)
	}
}

func TestLegacySendPostsOnceWhateverTheAnswer(t *testing.T) {
	for name, c := range map[string]struct {
		handler http.HandlerFunc
		want    recon.Disposition
	}{
		"taken":         {reply(201, legacyPending), recon.Taken},
		"a party's id":  {reply(201, `{"CreditTransfer":{"Debtor":{"Id":"D9"},"Status":"Pending"}}`), recon.Doubtful},
		"refused":       {reply(422, legacyError(`"AC03"`)), recon.Declined},
		"odd code":      {reply(404, legacyError(account[2:])), recon.Declined},
		"gateway's 404": {reply(404, xmlRefusal), recon.Doubtful},
		"PIPA's code":   {reply(500, legacyError("70715")), recon.Doubtful},
		"dead token":    {reply(401, xmlRefusal), recon.NotTaken},
		"dropped":       {rawReply(""), recon.Doubtful},
		"redirect":      {http.RedirectHandler(legacyTransfers, http.StatusTemporaryRedirect).ServeHTTP, recon.Doubtful},
	} {
		hub, client := newLegacyHub(t, c.handler)
		answer := client.Send(t.Context(), transfer)
		if got := disposition(answer); got != c.want || hub.calls.Load() != 1 {
			t.Errorf("%s: %d POSTs gave disposition %d, want one and %d", name, hub.calls.Load(), got, c.want)
		}
		wantError(t, fmt.Errorf("%s: %w", answer.InWords(), errors.Join(answer.Problem, io.EOF)), "")
	}
}

func TestLegacySendNeverDropsAFee(t *testing.T) {
	hub, client := newLegacyHub(t, reply(201, legacyPending))
	withFee := transfer
	withFee.Fee = 25
	if got := client.Send(t.Context(), withFee); !got.NeverLeft || !errors.Is(got.Problem, errFeeNotCarried) || hub.calls.Load() != 0 {
		t.Errorf("got %+v after %d calls", got, hub.calls.Load())
	}
}

func TestLegacyLookUpByIDOrReference(t *testing.T) {
	for want, q := range map[string]Query{"?OriginatorReferenceId=" + string(transfer.RequestID): byRequestID, "/E1": {TrackID: "E1"}} {
		_, client := newLegacyHub(t, func(w http.ResponseWriter, r *http.Request) {
			if r.RequestURI != legacyTransfers+want {
				t.Errorf("got %s", r.RequestURI)
			}
			reply(200, legacyPending)(w, r)
		})
		if got, err := client.LookUp(t.Context(), q); err != nil || got.Kind != recon.Found || got.API != recon.Legacy || got.TrackID != "E1" {
			t.Errorf("got %+v, %v", got, err)
		}
	}
}

func TestLegacyLookUpAcceptsOnlyADefiniteAnswer(t *testing.T) {
	_, client := newLegacyHub(t, reply(404, legacyError(`"Not found"`)))
	if got, err := client.LookUp(t.Context(), byRequestID); err != nil || got.Kind != recon.NotFound || got.API != recon.Legacy {
		t.Errorf("got %+v, %v", got, err)
	}
	for _, c := range []struct {
		status     int
		body, says string
	}{
		{404, xmlRefusal, "paycenter.url"},
		{404, refusal("70761"), "HTTP 404"},
		{404, `{"CreditTransfer":{"Message":"no"}}`, "HTTP 404"},
		{404, `{"Error":{"Code":404}}`, "HTTP 404"},
		{500, legacyError("1"), "HTTP 500"},
		{200, legacyError("1"), "no payment"},
		{200, `[]`, "no payment"},
		{200, `[` + legacyPending + `,{"CreditTransfer":{"Id":"E2"}}]`, "twice"},
		{200, `{"CreditTransfer":{"Id":"E2","OriginatorReferenceId":"theirs"}}`, "another reference"},
		{401, xmlRefusal, "PAYRECON_PAYCENTER_SECRET"},
		{429, `{}`, "paycenter.rate"},
	} {
		_, client := newLegacyHub(t, reply(c.status, c.body))
		_, err := client.LookUp(t.Context(), byRequestID)
		wantError(t, err, c.says)
	}
}

func TestErrorsNameTheClientsOwnTable(t *testing.T) {
	hub, _ := newLegacyHub(t, nil)
	client := New(Config{URL: hub.URL, API: recon.Legacy, Table: "paycenter.legacy", ClientID: "id", Secret: "wrong"})
	defer client.Close()
	_, err := client.LookUp(t.Context(), byRequestID)
	wantError(t, err, "paycenter.legacy.client_id and PAYRECON_PAYCENTER_LEGACY_SECRET")
}
