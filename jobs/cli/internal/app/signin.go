package app

import (
	"context"
	"time"

	"payrecon/jobs/internal/web"
)

// oidcSettings are [serve.oidc].
type oidcSettings struct {
	Issuer         string   `toml:"issuer"`
	ClientID       string   `toml:"client_id"`
	GroupsClaim    string   `toml:"groups_claim"`
	ViewerGroups   []string `toml:"viewer_groups"`
	PreparerGroups []string `toml:"preparer_groups"`
	ApproverGroups []string `toml:"approver_groups"`
}

func (s serveSettings) checkSignIn(p *problems) {
	o := s.OIDC
	p.lasting("serve.session_lifetime", s.SessionLifetime, time.Minute, 7*day)
	p.address("serve.oidc.issuer", o.Issuer)
	if o.Issuer != "" {
		p.unless(o.ClientID != "", "serve.oidc.client_id is not set: serve.oidc.issuer needs it")
		p.unless(s.PublicURL != "", "serve.public_url is not set: serve.oidc.issuer needs it, to send people back")
		p.unless(len(o.ViewerGroups)+len(o.PreparerGroups)+len(o.ApproverGroups) > 0,
			"serve.oidc gives no group a role, so nobody could sign in: set viewer_groups, preparer_groups or approver_groups")
	}
}

// pages are finance's, with the ways to sign in that the settings give.
func (a *App) pages(ctx context.Context) (*web.Site, error) {
	s, o := a.settings.Serve, a.settings.Serve.OIDC
	var secret string
	if o.Issuer != "" {
		var err error
		if secret, err = a.host.requiredSecret("serve.oidc.issuer", oidcSecret); err != nil {
			return nil, err
		}
	}
	return web.New(ctx, web.Config{
		DB: a.DB, Reports: a.Reports, Ops: a.Ops, Users: a.Users, Work: pageWork{a.Ingest(), a.Publish()}, Now: a.Clock, Log: a.Log,
		PublicURL: s.PublicURL, BehindProxy: s.BehindProxy, SessionLifetime: s.SessionLifetime.Duration,
		OIDC: web.OIDC{
			Issuer: o.Issuer, ClientID: o.ClientID, Secret: secret, GroupsClaim: o.GroupsClaim,
			ViewerGroups: o.ViewerGroups, PreparerGroups: o.PreparerGroups, ApproverGroups: o.ApproverGroups,
		},
	})
}
