package web

import (
	"html"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/oauth2-proxy/mockoidc"

	"payrecon/recon"
)

// withProvider starts a local provider, and a bank that trusts it.
func withProvider(t *testing.T, morePreparerGroups ...string) (*bank, *mockoidc.MockOIDC) {
	t.Helper()
	provider := must(mockoidc.Run())
	t.Cleanup(func() { _ = provider.Shutdown() })
	return newBank(t, func(c *Config) {
		c.OIDC = OIDC{
			Issuer: provider.Issuer(), ClientID: provider.ClientID, Secret: provider.ClientSecret, GroupsClaim: "groups",
			ViewerGroups: []string{"audit"}, PreparerGroups: append(morePreparerGroups, "finance"), ApproverGroups: []string{"controllers"},
		}
	}), provider
}

func (b *bank) signOn(provider *mockoidc.MockOIDC, subject, name string, groups ...string) (*browser, page) {
	provider.QueueUser(&mockoidc.MockUser{Subject: subject, PreferredUsername: name, Groups: groups})
	u := b.stranger()
	return u, u.get("/signin/oidc?next=/account")
}

func TestSingleSignOnGivesTheHighestRoleOfAPersonsGroups(t *testing.T) {
	t.Parallel()
	b, provider := withProvider(t)
	b.stranger().get("/").is(http.StatusOK, "Continue with single sign-on")
	for role, groups := range map[string][]string{"Viewer": {"audit"}, "Preparer": {"finance", "audit"}, "Approver": {"tellers", "controllers", "audit"}} {
		_, p := b.signOn(provider, role, role+"@bank.example", groups...)
		p.is(http.StatusOK, "Role"+role, role+" ("+role+"@bank.example on 127.0.0.1:").lacks("Change your password")
	}
	u, p := b.signOn(provider, "4", "teller", "tellers")
	p.is(http.StatusUnprocessableEntity, "None of your groups has a role")
	u.get("/").lacks("Sign out")
	b.stranger().signIn("Viewer", "").is(http.StatusUnprocessableEntity, "wrong")

	u, _ = b.signOn(provider, "Viewer", "Viewer", "audit")
	b.check(b.Users.SetDisabled(t.Context(), b.change("viewer"), true))
	u.get("/").lacks("Sign out")
	_, p = b.signOn(provider, "Viewer", "renamed", "audit")
	p.is(http.StatusUnprocessableEntity, "Your account is disabled")
}

func TestOnePersonCannotBeTwo(t *testing.T) {
	t.Parallel()
	b, provider := withProvider(t)
	local := b.loadWeek().report().user("Head Teller", recon.Approver)
	local.explain("PAY-0021").is(http.StatusOK)
	local.post("/reports/1/sign", "as", "preparer").is(http.StatusOK)
	for _, as := range [][2]string{{"1", "head  teller"}, {"1", "a new name"}, {"2", "HEAD.TELLER@bank.example"}, {"3", "Héad (Teller)"}} {
		u, _ := b.signOn(provider, as[0], as[1], "controllers")
		u.get("/").is(http.StatusOK, "Nothing awaits you")
		u.decide("PAY-0021", "approve").is(http.StatusUnprocessableEntity, "You proposed it")
		u.post("/reports/1/sign", "as", "reviewer").is(http.StatusUnprocessableEntity, "You prepared it")
	}
	other, _ := b.signOn(provider, "4", "controller", "controllers")
	other.decide("PAY-0021", "approve").is(http.StatusOK, "Approved by controller")
}

func TestSingleSignOnChecksItsStateNonceAndVerifier(t *testing.T) {
	t.Parallel()
	b, provider := withProvider(t)
	// begin goes to the provider with one parameter replaced, and returns the way back.
	begin := func(u *browser, parameter string) string {
		provider.QueueUser(&mockoidc.MockUser{Subject: "1", Email: "viewer@bank.example", Groups: []string{"audit"}})
		to := must(url.Parse(u.stayPut().get("/signin/oidc").header.Get("Location")))
		query := to.Query()
		if query.Get("code_challenge_method") != "S256" || !slices.Contains(strings.Fields(query.Get("scope")), "groups") {
			t.Error(to)
		}
		query.Set(parameter, "that-of-another-sign-in")
		to.RawQuery = query.Encode()
		return u.get(to.String()).is(http.StatusFound).header.Get("Location")
	}
	for parameter, status := range map[string]int{"state": http.StatusUnprocessableEntity, "nonce": http.StatusBadGateway, "code_challenge": http.StatusBadGateway} {
		u := b.stranger()
		u.get(begin(u, parameter)).is(status)
		u.get("/").is(http.StatusSeeOther)
	}
	u := b.stranger()
	back := begin(u, "unused")
	b.stranger().get(back).is(http.StatusUnprocessableEntity, "began in another browser")
	b.stranger().get(callbackPath).is(http.StatusUnprocessableEntity, "began in another browser")
	u.get(back).is(http.StatusSeeOther)
	u.get("/").is(http.StatusOK, "Sign out")
	u.get(back).is(http.StatusUnprocessableEntity)
}

func TestAnExpiredTokenIsRefused(t *testing.T) {
	t.Parallel()
	b, provider := withProvider(t)
	provider.FastForward(-time.Hour)
	_, p := b.signOn(provider, "1", "viewer", "audit")
	p.is(http.StatusBadGateway, "Single sign-on did not work")
}

func TestPasswordsWorkWhileTheProviderIsDown(t *testing.T) {
	t.Parallel()
	b, provider := withProvider(t)
	provider.QueueError(&mockoidc.ServerError{Code: http.StatusServiceUnavailable, Error: "down"})
	b.stranger().get("/signin/oidc").is(http.StatusBadGateway, "Single sign-on did not work")
	b.user("local", recon.Viewer)
	_, p := b.signOn(provider, "1", "viewer", "audit")
	p.is(http.StatusOK, "Sign out")
}

func TestAPublicURLMustBeAnOrigin(t *testing.T) {
	t.Parallel()
	for _, address := range []string{"https://payrecon.example/pages", "payrecon.example"} {
		if _, err := New(t.Context(), Config{PublicURL: address}); err == nil {
			t.Errorf("%s was taken", address)
		}
	}
}

func TestWhatWasTypedOutlastsASingleSignOnThatFailsAtFirst(t *testing.T) {
	t.Parallel()
	b, provider := withProvider(t)
	u, _ := b.loadWeek().report().signOn(provider, "1", "first", "finance")
	form := u.get(paymentURL("PAY-0021")).form("Explain", "note", "A long story", "code", "write_off")
	b.elapsed.Add(int64(DefaultSessionLifetime))
	p := u.sendForm(form).is(http.StatusForbidden)
	for _, group := range []string{"tellers", "finance"} {
		provider.QueueUser(&mockoidc.MockUser{Subject: "1", PreferredUsername: "first", Groups: []string{group}})
		p = u.get(html.UnescapeString(string(regexp.MustCompile(`/signin/oidc\?[^"]*`).Find(p.body))))
	}
	p.is(http.StatusOK, "PAY-0021", "Nothing has been saved yet").holds("Explain", "note", "A long story", "code", "write_off")
}
