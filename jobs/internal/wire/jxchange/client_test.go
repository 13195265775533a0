package jxchange

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"payrecon/fixtures/simulator"
	"payrecon/jobs/internal/wire/soap"
)

func TestFailuresCanBeToldApart(t *testing.T) {
	for name, c := range map[string]struct {
		page  string
		codes []string
		want  error
		says  string
	}{
		"the core's code": {fault("Client", "1", "Account "+account+" not found"), nil, ErrNoAccount, "code 1"},
		"the bank's code": {fault("Client", "8", "Nope"), []string{"8"}, ErrNoAccount, "code 8"},
		"in a header":     {reply(message("MsgRec", "1", "Warning", "Nope") + paging(0, "")), nil, ErrNoAccount, "code 1"},
		"overridden":      {fault("Client", "1", "Nope"), []string{"8"}, ErrRefused, "code 1"},
		"words alone":     {fault("Client", "30", "Account not found"), nil, ErrRefused, "code 30"},
		"another fault":   {fault("Server", "9", "Core is in end of day"), nil, ErrRefused, "end of day"},
		"error in header": {reply(message("MsgRec", "9", "Error", "Busy")+paging(1, ""), debit("a")), nil, ErrRefused, "Busy"},
		"password":        {fault("FailedAuthentication", "1", "Invalid account"), nil, soap.ErrUnauthorized, "PAYRECON_JXCHANGE_PASSWORD"},
	} {
		_, err := serve(t, Config{NoAccountCodes: c.codes}, replies(nil, c.page)).History(t.Context(), search)
		wantError(t, err, c.says)
		if !errors.Is(err, c.want) || errors.Is(err, ErrNoAccount) != errors.Is(c.want, ErrNoAccount) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestAFaultNeverQuotesAShortAccount(t *testing.T) {
	_, err := serve(t, Config{}, replies(nil, fault("Client", "8", "0ab12 is closed"))).History(t.Context(), Search{Account: "AB12", Days: search.Days})
	wantError(t, err, "8 **** is closed")
}

func TestBearerTokensAreReusedAndRenewed(t *testing.T) {
	issued, live := 0, ""
	handler := func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/token" {
			w.Header().Set("Content-Type", "application/json")
			if r.PostFormValue("client_assertion") == "" || r.PostFormValue("scope") != "history" {
				http.Error(w, password, http.StatusUnauthorized)
				return
			}
			issued++
			live = fmt.Sprint("token-", issued)
			fmt.Fprintf(w, `{"access_token":%q,"expires_in":3600}`, live)
			return
		}
		if body, _ := io.ReadAll(r.Body); r.Header.Get("Authorization") != "Bearer "+live || strings.Contains(string(body), "Security") {
			w.WriteHeader(http.StatusUnauthorized)
		}
		fmt.Fprint(w, reply(warning("49")))
	}
	client := serve(t, Config{ClientID: "id", Key: simulator.CoreKey(), Scope: "history"}, handler)
	for _, want := range []int{1, 1, 2} {
		if want == 2 {
			live = "revoked"
		}
		if _, err := client.History(t.Context(), search); err != nil || issued != want {
			t.Errorf("got %v after %d tokens, want %d", err, issued, want)
		}
	}
	_, err := serve(t, Config{ClientID: "id", Key: simulator.CoreKey()}, handler).History(t.Context(), search)
	wantError(t, err, "PAYRECON_JXCHANGE_KEY is registered")
}

func TestCheckAsksForOneRecord(t *testing.T) {
	var requests []string
	client := serve(t, Config{}, replies(&requests, reply(paging(9, "2"), debit("a")), fault("Client", "1", "Account not found")))
	if err := client.Check(t.Context(), search); err != nil || len(requests) != 1 || !strings.Contains(requests[0], "<MaxRec>1<") {
		t.Errorf("got %v from %q", err, requests)
	}
	if err := client.Check(t.Context(), Search{}); err != nil {
		t.Errorf("a made-up account gave %v", err)
	}
	wantError(t, client.Check(t.Context(), search), "no such account")
	wantError(t, serve(t, Config{}, http.NotFound).Check(t.Context(), Search{}), "ledger.jxchange.url")
}
