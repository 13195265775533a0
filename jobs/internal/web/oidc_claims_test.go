package web

import (
	"encoding/json"
	"errors"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/golang-jwt/jwt/v5"
	"github.com/oauth2-proxy/mockoidc"
)

const (
	financeID = "0b5f3c1e-7a42-4d9b-8c60-2f1e9d4a7b35"
	tellersID = "9e2d6a80-13cf-4b57-a1d4-6c8b0f7e5a92"
)

// account is what a provider says of one person in the ID token, and at UserInfo, which fails if info is nil.
type account struct {
	subject     string
	token, info jwt.MapClaims
}

func (a account) ID() string { return a.subject }

func (a account) Claims(_ []string, base *mockoidc.IDTokenClaims) (jwt.Claims, error) {
	claims := jwt.MapClaims{}
	maps.Copy(claims, a.token)
	return claims, json.Unmarshal(must(json.Marshal(base)), &claims)
}

func (a account) Userinfo([]string) ([]byte, error) {
	if a.info == nil {
		return nil, errors.New("down")
	}
	claims := jwt.MapClaims{"sub": a.subject}
	maps.Copy(claims, a.info)
	return json.Marshal(claims)
}

func (b *bank) signOnAs(provider *mockoidc.MockOIDC, a account) (*browser, page) {
	provider.QueueUser(a)
	u := b.stranger()
	return u, u.get("/signin/oidc?next=/account")
}

// Okta's ID token is thin in the code flow, and leaves the rest to UserInfo.
func TestUserInfoGivesOnlyWhatTheIDTokenLacks(t *testing.T) {
	t.Parallel()
	b, provider := withProvider(t)
	info := jwt.MapClaims{"preferred_username": "informed", "groups": []string{"Everyone", "controllers"}}
	for _, c := range []struct {
		account
		role, name string
	}{
		{account{"1", jwt.MapClaims{"email": "thin@bank.example"}, info}, "Approver", "thin"},
		{account{"2", jwt.MapClaims{"groups": "audit"}, info}, "Viewer", "informed"},
		{account{"3", jwt.MapClaims{"email": "whole@bank.example", "upn": "other@bank.example", "groups": "audit"}, nil}, "Viewer", "whole"},
		{account{"4", jwt.MapClaims{"upn": "lone@bank.example"}, info}, "Approver", "lone"},
	} {
		_, p := b.signOnAs(provider, c.account)
		p.is(http.StatusOK, "Role"+c.role, c.name+" ("+c.name)
	}
}

func TestUserInfoThatCannotBeTrustedSignsNobodyIn(t *testing.T) {
	t.Parallel()
	b, provider := withProvider(t)
	for _, info := range []jwt.MapClaims{
		nil,
		{"sub": "2", "groups": "controllers"},
		{"sub": nil, "groups": "controllers"},
		{"groups": "controllers", "picture": strings.Repeat("x", 1<<20)},
	} {
		u, p := b.signOnAs(provider, account{"1", jwt.MapClaims{"email": "thin@bank.example"}, info})
		p.is(http.StatusBadGateway, "Single sign-on did not work")
		u.get("/").lacks("Sign out")
	}
}

func TestARefusedSignOnNamesItsCause(t *testing.T) {
	t.Parallel()
	b, provider := withProvider(t)
	const name = "teller@bank.example"
	for says, token := range map[string]jwt.MapClaims{
		"too many groups": {
			"upn": name, "_claim_names": map[string]string{"groups": "src1"},
			"_claim_sources": map[string]map[string]string{"src1": {"endpoint": provider.Issuer() + "/users/1/getMemberObjects"}},
		},
		"by object id":   {"upn": name, "groups": []string{financeID, tellersID}},
		"sent no groups": {"upn": name, "roles": []string{"finance"}},
		"sent no name":   {"groups": []string{"finance"}},
	} {
		u, p := b.signOnAs(provider, account{"1", token, jwt.MapClaims{}})
		p.is(http.StatusUnprocessableEntity, says).lacks("ask to be added")
		u.get("/").lacks("Sign out")
	}

	u := b.stranger()
	state := must(url.Parse(u.stayPut().get("/signin/oidc").header.Get("Location"))).Query().Get("state")
	answer := url.Values{"state": {state}, "error": {"access_denied"}, "error_description": {"User is not assigned to the client application."}}
	u.get(callbackPath+"?"+answer.Encode()).is(http.StatusUnprocessableEntity, "access_denied", "not assigned")
}

func TestAGroupsObjectIDMatchesInEitherCase(t *testing.T) {
	t.Parallel()
	b, provider := withProvider(t, strings.ToUpper(financeID))
	_, p := b.signOnAs(provider, account{"1", jwt.MapClaims{"upn": "clerk@bank.example", "groups": []string{tellersID, financeID}}, nil})
	p.is(http.StatusOK, "RolePreparer")
	for _, group := range []string{tellersID, "FINANCE"} {
		_, p = b.signOnAs(provider, account{"2", jwt.MapClaims{"upn": "teller@bank.example", "groups": []string{group}}, nil})
		p.is(http.StatusUnprocessableEntity, "None of your groups has a role")
	}
}

func TestNoSourceOfANameMakesOnePersonTwo(t *testing.T) {
	t.Parallel()
	b, provider := withProvider(t)
	first, _ := b.loadWeek().report().signOn(provider, "1", "head.teller", "controllers")
	first.explain("PAY-0021").is(http.StatusOK)
	for _, a := range []account{
		{"1", jwt.MapClaims{"upn": "e1042@bank.example", "groups": "controllers"}, nil},
		{"1", nil, jwt.MapClaims{"preferred_username": "renamed", "groups": "controllers"}},
		{"2", jwt.MapClaims{"upn": "Head.Teller@bank.example", "groups": "controllers"}, nil},
		{"3", jwt.MapClaims{"upn": "head_teller_bank.example#EXT#@tenant.example", "groups": "controllers"}, nil},
		{"4", jwt.MapClaims{"upn": "head_teller_bank.example_EXT_@tenant.example", "groups": "controllers"}, nil},
	} {
		u, p := b.signOnAs(provider, a)
		p.is(http.StatusOK, "RoleApprover")
		u.decide("PAY-0021", "approve").is(http.StatusUnprocessableEntity, "You proposed it")
	}
}
