package mail

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

const clientSecret, token = "a~secret+value", "issued.token"

// withTokens starts a token endpoint that answers as Entra ID's does, and quotes what it refuses.
func withTokens(t *testing.T) Config {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		refuse := func(status int, code, number string) {
			w.WriteHeader(status)
			fmt.Fprintf(w, `{"error": %q, "error_description": "AADSTS%s: not %s"}`, code, number, r.PostFormValue("client_secret"))
		}
		switch {
		case r.URL.Path == "/token/moved":
			http.Redirect(w, r, "/token", http.StatusTemporaryRedirect)
		case r.URL.Path == "/token/down":
			refuse(http.StatusServiceUnavailable, "temporarily_unavailable", "90033")
		case r.PostFormValue("grant_type") != "client_credentials", r.PostFormValue("client_id") != "app", r.PostFormValue("client_secret") != clientSecret:
			refuse(http.StatusUnauthorized, "invalid_client", "7000215")
		case r.PostFormValue("scope") != "https://outlook.office365.com/.default":
			refuse(http.StatusBadRequest, "invalid_scope", "70011")
		default:
			fmt.Fprintf(w, `{"token_type": "Bearer", "expires_in": 3599, "access_token": %q}`, token)
		}
	}))
	t.Cleanup(server.Close)
	return Config{Username: "payrecon@bank.example", OAuth: OAuth{TokenURL: server.URL + "/token", ClientID: "app", Secret: clientSecret, Scope: DefaultScope}}
}

func microsoft365() relay { return relay{startTLS: true, authNeedsTLS: true, auth: "LOGIN XOAUTH2"} }

func TestAClientLogsInWithItsToken(t *testing.T) {
	r := microsoft365()
	err := r.send(t, withTokens(t), asRemote(t.Context()))
	if err != nil || !r.secure || r.received == "" || r.login != "user=payrecon@bank.example\x01auth=Bearer "+token+"\x01\x01" {
		t.Errorf("got %v from %+v", err, r)
	}
}

func TestARefusedClientIsToldWhyWithoutItsSecrets(t *testing.T) {
	for says, spoil := range map[string]func(*OAuth, *relay){
		"401 invalid_client AADSTS7000215: check notify.email.client_id": func(o *OAuth, _ *relay) { o.Secret += "x" },
		"AADSTS70011: check notify.email.scope":                          func(o *OAuth, _ *relay) { o.Scope = "SMTP.Send" },
		"the provider's":                                                 func(o *OAuth, _ *relay) { o.TokenURL += "/down" },
		"HTTP 307":                                                       func(o *OAuth, _ *relay) { o.TokenURL += "/moved" },
		"not support STARTTLS":                                           func(_ *OAuth, r *relay) { r.startTLS, r.authNeedsTLS = false, false },
		"no login by XOAUTH2":                                            func(_ *OAuth, r *relay) { r.auth = "LOGIN PLAIN" },
		"535 5.7.3: a token was issued":                                  func(_ *OAuth, r *relay) { r.refuse, r.refusal = "AUTH", "535 5.7.3 Authentication unsuccessful" },
		"set notify.email.token_url":                                     func(o *OAuth, r *relay) { *o, r.auth = OAuth{}, "XOAUTH2" },
	} {
		config, r := withTokens(t), microsoft365()
		spoil(&config.OAuth, &r)
		got := fmt.Sprint(r.send(t, config, asRemote(t.Context())))
		if !strings.Contains(got, says) || r.login != "" || r.received != "" {
			t.Errorf("%s: got %s from %+v", says, got, r)
		}
		for _, unwanted := range []string{clientSecret, token, "AUTH XOAUTH2", "PASSWORD"} {
			if strings.Contains(got, unwanted) {
				t.Errorf("%s is in %s", unwanted, got)
			}
		}
	}
}
