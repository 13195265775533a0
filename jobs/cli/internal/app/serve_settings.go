package app

import (
	"fmt"
	"net"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"payrecon/jobs"
	"payrecon/jobs/internal/job"
	"payrecon/jobs/internal/web"
)

// maxEntries bounds the schedule, because each entry may need two database connections.
const maxEntries = 16

// endpoint is an address that serve listens on.
type endpoint struct {
	Listen  string `toml:"listen"`
	TLSCert string `toml:"tls_cert"`
	TLSKey  string `toml:"tls_key"`
}

func (e endpoint) isLoopback() bool { return isLoopback("//" + e.Listen) }

type serveSettings struct {
	endpoint
	BehindProxy     bool         `toml:"behind_proxy"`
	PublicURL       string       `toml:"public_url"`
	SessionLifetime duration     `toml:"session_lifetime"`
	OIDC            oidcSettings `toml:"oidc"`
}

func defaultServe() serveSettings {
	return serveSettings{
		endpoint:        endpoint{Listen: "127.0.0.1:8080"},
		SessionLifetime: duration{web.DefaultSessionLifetime}, OIDC: oidcSettings{GroupsClaim: "groups"},
	}
}

type entrySettings struct {
	Cron   string      `toml:"cron"`
	Stages []job.Stage `toml:"stages"`
}

// schedule is the default one unless the file has entries, or says `schedule = []`.
func (s Settings) schedule() []entrySettings {
	if s.Schedule != nil {
		return s.Schedule
	}
	return []entrySettings{
		{"30 5 * * *", job.Stages()},
		{"*/5 * * * *", []job.Stage{job.Pull, job.Dispatch, job.Poll, job.Ledger, job.Notify}},
	}
}

func (s Settings) entries() (entries []jobs.Entry) {
	for _, written := range s.schedule() {
		entry, _ := jobs.NewEntry(written.Cron, written.Stages) // it has been checked
		entries = append(entries, entry)
	}
	return entries
}

// ScheduledStages are those that serve may run.
func (s Settings) ScheduledStages() []job.Stage {
	return slices.DeleteFunc(job.Stages(), func(stage job.Stage) bool {
		return !slices.ContainsFunc(s.entries(), func(e jobs.Entry) bool { return slices.Contains(e.Stages(), stage) })
	})
}

func (s *Settings) checkServe(p *problems) {
	p.endpoint("serve", s.Serve.endpoint, s.Serve.BehindProxy)
	p.address("serve.public_url", s.Serve.PublicURL)
	if site, err := url.Parse(s.Serve.PublicURL); err == nil && site.Host != "" {
		p.unless(strings.TrimSuffix(site.Path, "/")+site.RawQuery+site.Fragment == "",
			"serve.public_url goes on after its host, but the pages need a host of their own: use a form such as https://payrecon.example")
	}
	s.Serve.checkSignIn(p)
	if s.EES.endpoint != (endpoint{}) {
		p.endpoint("ees", s.EES.endpoint, s.Serve.BehindProxy)
		p.unless(s.EES.Username != "", "ees.username is not set: ees.listen needs it")
		p.unless(s.EES.Listen != s.Serve.Listen || strings.HasSuffix(s.EES.Listen, ":0"), "ees.listen is the same as serve.listen: give it a port of its own")
	}

	p.unless(len(s.Schedule) <= maxEntries, "schedule has %d entries: use at most %d", len(s.Schedule), maxEntries)
	for i, entry := range s.Schedule {
		place := fmt.Sprintf("schedule entry %d", i+1)
		_, err := jobs.NewEntry(entry.Cron, entry.Stages)
		p.unless(err == nil, `%s: cron is %q: %w: use minute, hour, day, month and weekday, as in "30 5 * * *"`, place, entry.Cron, err)
		p.unless(entry.Stages == nil || len(entry.Stages) > 0, "%s: stages is empty: name some, or leave it out to run all", place)
		for _, stage := range entry.Stages {
			p.oneOf(place+": a stage", string(stage), StageNames()...)
		}
	}
}

func (p *problems) endpoint(table string, e endpoint, behindProxy bool) {
	_, port, err := net.SplitHostPort(e.Listen)
	if err == nil {
		_, err = strconv.ParseUint(port, 10, 16)
	}
	p.unless(err == nil, `%s.listen is %q: use an address and a port, such as "127.0.0.1:8080"`, table, e.Listen)
	p.unless((e.TLSCert == "") == (e.TLSKey == ""), "%s.tls_cert and %[1]s.tls_key go together: set both", table)
	p.unless(err != nil || e.TLSCert != "" || behindProxy || e.isLoopback(),
		"%s.listen is %q, and plain http is allowed on loopback only: set %[1]s.tls_cert and %[1]s.tls_key, or serve.behind_proxy = true", table, e.Listen)
	p.folder(table+".tls_cert", e.TLSCert)
	p.folder(table+".tls_key", e.TLSKey)
}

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
