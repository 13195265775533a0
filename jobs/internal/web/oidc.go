package web

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"

	"payrecon/sql/users"
)

const (
	callbackPath = "/signin/oidc/callback"
	// flowLifetime is how long a person may take at the provider.
	flowLifetime     = 10 * time.Minute
	providerTimeout  = 15 * time.Second
	maxProviderBytes = 1 << 20
)

// OIDC is an OpenID Connect provider, and the roles that its groups have.
type OIDC struct {
	Issuer, ClientID, Secret, GroupsClaim        string
	ViewerGroups, PreparerGroups, ApproverGroups []string
}

type provider struct {
	OIDC
	redirectURL string
	client      *http.Client
	// discovered is set by the first sign-in, so that a provider which is down stops nothing else.
	discovered atomic.Pointer[oidc.Provider]
}

func newProvider(config OIDC, publicURL string) *provider {
	if config.Issuer == "" {
		return nil
	}
	return &provider{OIDC: config, redirectURL: publicURL + callbackPath, client: &http.Client{Timeout: providerTimeout, Transport: boundedTransport{}}}
}

func (p *provider) oauth(ctx context.Context) (*oauth2.Config, error) {
	found := p.discovered.Load()
	if found == nil {
		var err error
		if found, err = oidc.NewProvider(oidc.ClientContext(ctx, p.client), p.Issuer); err != nil {
			return nil, err
		}
		p.discovered.Store(found)
	}
	var offers struct {
		Scopes []string `json:"scopes_supported"`
	}
	scopes, err := []string{oidc.ScopeOpenID, "profile", "email"}, found.Claims(&offers)
	// Some providers give groups only when asked, and others refuse a scope that they do not know.
	if slices.Contains(offers.Scopes, "groups") {
		scopes = append(scopes, "groups")
	}
	return &oauth2.Config{ClientID: p.ClientID, ClientSecret: p.Secret, Endpoint: found.Endpoint(), RedirectURL: p.redirectURL, Scopes: scopes}, err
}

func (v *visit) beginSingleSignOn() error {
	if v.provider == nil {
		return errNoSuchPage
	}
	config, err := v.provider.oauth(v.ctx)
	if err != nil {
		return v.singleSignOnFailed(err)
	}
	state, nonce, verifier := rand.Text(), rand.Text(), oauth2.GenerateVerifier()
	flow := url.Values{"state": {state}, "nonce": {nonce}, "verifier": {verifier}, "next": {v.query("next")}}
	v.setCookie(flowCookie, flow.Encode(), flowLifetime)
	return v.redirect(config.AuthCodeURL(state, oidc.Nonce(nonce), oauth2.S256ChallengeOption(verifier)))
}

func (v *visit) finishSingleSignOn() error {
	if v.provider == nil {
		return errNoSuchPage
	}
	flow, err := url.ParseQuery(v.cookie(flowCookie))
	if err != nil || !sameSecret(flow.Get("state"), v.query("state")) {
		return v.singleSignOnFailed(refusef("that sign-in took too long, or began in another browser: start again"))
	}
	v.setCookie(flowCookie, "", 0)
	v.r.Form.Set("next", flow.Get("next")) // for another try
	if refusal := v.query("error"); refusal != "" {
		return v.singleSignOnFailed(refusef("the provider refused the sign-in: %.300s", strings.TrimSuffix(refusal+": "+v.query("error_description"), ": ")))
	}
	identity, err := v.provider.identify(v.ctx, v.r.Form.Get("code"), flow)
	if err != nil {
		return v.singleSignOnFailed(err)
	}
	login, err := v.config.Users.Identify(v.ctx, identity)
	if err != nil {
		return v.singleSignOnFailed(err)
	}
	return v.enter(login, flow.Get("next"))
}

func (v *visit) singleSignOnFailed(err error) error {
	v.config.Log.Warn("a single sign-on failed", "address", v.address(), "error", err)
	if problemOf(err) == nil {
		err = problem{http.StatusBadGateway, "single sign-on did not work, and the server's log says why"}
	}
	return v.retry(err, v.signInPage)
}

func sameSecret(ours, theirs string) bool {
	return ours != "" && subtle.ConstantTimeCompare([]byte(ours), []byte(theirs)) == 1
}

// identify knows a person by the ID token's issuer and subject alone, wherever their name and groups come from.
func (p *provider) identify(ctx context.Context, code string, flow url.Values) (users.Identity, error) {
	ctx = oidc.ClientContext(ctx, p.client)
	token, access, err := p.redeem(ctx, code, flow)
	if err != nil {
		return users.Identity{}, err
	}
	name, groups, err := p.describe(ctx, token, access)
	if err != nil {
		return users.Identity{}, err
	}
	role, err := p.roleOf(groups)
	if err == nil && name == "" {
		err = refusef("the provider sent no name for you: ask its administrator to send preferred_username, email or upn")
	}
	return users.Identity{Issuer: token.Issuer, Subject: token.Subject, Name: name, Role: role}, err
}

func (p *provider) redeem(ctx context.Context, code string, flow url.Values) (*oidc.IDToken, *oauth2.Token, error) {
	config, err := p.oauth(ctx)
	if err != nil {
		return nil, nil, err
	}
	tokens, err := config.Exchange(ctx, code, oauth2.VerifierOption(flow.Get("verifier")))
	if refusal, is := errors.AsType[*oauth2.RetrieveError](err); is {
		// Its description may quote the secret that it was sent.
		return nil, nil, fmt.Errorf("the provider answered %s %s to the code", refusal.Response.Status, refusal.ErrorCode)
	} else if err != nil {
		return nil, nil, err
	}
	signed, _ := tokens.Extra("id_token").(string)
	token, err := p.discovered.Load().Verifier(&oidc.Config{ClientID: p.ClientID}).Verify(ctx, signed)
	if err == nil && !sameSecret(flow.Get("nonce"), token.Nonce) {
		err = errors.New("the ID token has another sign-in's nonce")
	}
	return token, tokens, err
}

// boundedTransport ends what go-oidc would read without limit.
type boundedTransport struct{}

func (boundedTransport) RoundTrip(r *http.Request) (*http.Response, error) {
	response, err := http.DefaultTransport.RoundTrip(r)
	if err == nil {
		response.Body = http.MaxBytesReader(nil, response.Body, maxProviderBytes)
	}
	return response, err
}
