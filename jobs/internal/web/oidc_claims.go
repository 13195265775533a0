package web

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"

	"payrecon/recon"
)

var (
	objectID = regexp.MustCompile(`^[[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}$`)
	// guestUPN is how Entra ID writes a guest's own address: name_home.example#EXT#@tenant.example, or with _EXT_.
	guestUPN = regexp.MustCompile(`(?i)^(.+)_([^_]+)[#_]EXT[#_]@.*$`)
)

// claims are what the ID token, or UserInfo, says of a person.
type claims map[string]json.RawMessage

func (c claims) name() string {
	upn := guestUPN.ReplaceAllString(cmp.Or(textsOf(c["upn"])...), "$1@$2")
	return cmp.Or(slices.Concat(textsOf(c["preferred_username"]), textsOf(c["email"]), []string{upn})...)
}

// keptElsewhere says whether an address stands in for a claim, as in Entra ID for over 200 groups.
func (c claims) keptElsewhere(claim string) bool {
	var sources map[string]string
	return json.Unmarshal(c["_claim_names"], &sources) == nil && sources[claim] != ""
}

// textsOf reads a claim that is one text or a list of them. Any other is none.
func textsOf(claim json.RawMessage) []string {
	var one string
	if json.Unmarshal(claim, &one) == nil {
		return []string{one}
	}
	var many []string
	if json.Unmarshal(claim, &many) != nil {
		return nil
	}
	return many
}

// describe believes the ID token first, and asks UserInfo only for what it lacks.
func (p *provider) describe(ctx context.Context, token *oidc.IDToken, access *oauth2.Token) (name string, groups []string, err error) {
	var signed claims
	if err := token.Claims(&signed); err != nil {
		return "", nil, err
	}
	name, groups = signed.name(), textsOf(signed[p.GroupsClaim])
	if len(groups) == 0 && signed.keptElsewhere(p.GroupsClaim) {
		return "", nil, refusef("you are in too many groups for the provider to list them: ask its administrator to send only the groups assigned to payrecon")
	}
	if name != "" && len(groups) > 0 || p.discovered.Load().UserInfoEndpoint() == "" {
		return name, groups, nil
	}
	info, err := p.userInfo(ctx, token.Subject, access)
	if err != nil {
		return "", nil, fmt.Errorf("the ID token lacks a name or the claim %q, and UserInfo failed: %w", p.GroupsClaim, err)
	}
	if len(groups) == 0 {
		groups = textsOf(info[p.GroupsClaim])
	}
	return cmp.Or(name, info.name()), groups, nil
}

func (p *provider) userInfo(ctx context.Context, subject string, access *oauth2.Token) (found claims, err error) {
	info, err := p.discovered.Load().UserInfo(ctx, oauth2.StaticTokenSource(access))
	if err != nil { // it holds the whole answer, which may quote the token
		return nil, fmt.Errorf("%.200s", strings.ReplaceAll(err.Error(), access.AccessToken, "[token]"))
	}
	if info.Subject != subject {
		return nil, fmt.Errorf("it speaks of the subject %.100q, not %.100q", info.Subject, subject)
	}
	err = info.Claims(&found)
	return found, err
}

// roleOf gives the highest role that any of the groups has, or says why none has one.
func (p *provider) roleOf(groups []string) (recon.Role, error) {
	given := map[recon.Role][]string{recon.Viewer: p.ViewerGroups, recon.Preparer: p.PreparerGroups, recon.Approver: p.ApproverGroups}
	for _, role := range slices.Backward(recon.Roles()) {
		for _, group := range groups {
			if slices.ContainsFunc(given[role], func(named string) bool { return sameGroup(named, group) }) {
				return role, nil
			}
		}
	}
	switch {
	case len(groups) == 0:
		return "", refusef("the provider sent no groups for you in the claim %q: either it is not set up to send them, or you are in none that it sends", p.GroupsClaim)
	case !slices.ContainsFunc(groups, func(group string) bool { return !objectID.MatchString(group) }) &&
		!slices.ContainsFunc(slices.Concat(p.ViewerGroups, p.PreparerGroups, p.ApproverGroups), objectID.MatchString):
		return "", refusef("the provider lists your groups by object id, but payrecon's settings list names: ask an operator to put the ids in serve.oidc")
	}
	return "", refusef("none of your groups has a role here: ask to be added to one (they are read from the claim %q)", p.GroupsClaim)
}

// sameGroup ignores case in an object id only. Two names that differ in case may be two groups.
func sameGroup(a, b string) bool {
	return a != "" && a == b || strings.EqualFold(a, b) && objectID.MatchString(a)
}
