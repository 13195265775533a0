// Package web serves finance's pages. They are rendered on the server, run no script and load
// nothing from elsewhere. All that they can do beyond the store is in [Work], which cannot send a payment.
package web

import (
	"bytes"
	"cmp"
	"context"
	"embed"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"strings"
	"time"

	"payrecon/exporters"
	"payrecon/recon"
	"payrecon/sql/ops"
	"payrecon/sql/pg"
	"payrecon/sql/reports"
	"payrecon/sql/users"
)

// The defaults of a [Config].
const (
	DefaultSessionLifetime = 10 * time.Hour
	defaultMaxUploadBytes  = 512 << 20
)

const (
	maxFormBytes = 1 << 20
	// slowRequestTime replaces the server's timeouts for a request that moves a file or waits for a report.
	slowRequestTime = 30 * time.Minute
)

const contentPolicy = "default-src 'none'; style-src 'self'; img-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

//go:embed templates static
var files embed.FS

// Work is what the pages need of the jobs. An error that is a [recon.Refusal] is shown to the person.
type Work interface {
	// Stages names the stages of a run, and MaxReportDays is the longest range of a report.
	Stages() []string
	MaxReportDays() int
	// Rerun issues a new version from stored facts. The version is 0 if none was issued.
	Rerun(ctx context.Context, days recon.Range, listMatched bool, progress func(float64)) (version int, err error)
	// Download writes nothing until it has checked the whole file.
	Download(ctx context.Context, version int, format exporters.Format, to io.Writer) error
	// ExportCorrections records and logs the entries before it writes any, and gives their counts. It
	// refuses if their basis is not the one shown.
	ExportCorrections(ctx context.Context, by recon.Actor, shown string, format exporters.Format, to io.Writer) (fmt.Stringer, error)
	Decide(ctx context.Context, ruling reports.Ruling) (refused map[recon.ExceptionID]recon.Refusal, err error)
	// Import says what the file brought, in the words of the command.
	Import(ctx context.Context, upload Upload) (message string, err error)
	Desk() Desk
}

// Config is what one institution's pages are made from.
type Config struct {
	DB      *pg.DB
	Reports *reports.Store
	Ops     *ops.Store
	Users   *users.Store
	Work    Work
	Now     func() time.Time
	Log     *slog.Logger
	// PublicURL is where browsers find the pages, with no path. Only OpenID Connect cannot do without it.
	PublicURL string
	// BehindProxy trusts X-Forwarded-Proto, and the last address in X-Forwarded-For.
	BehindProxy bool
	// SessionLifetime is DefaultSessionLifetime if it is zero.
	SessionLifetime time.Duration
	// OIDC is off without an issuer. With one it needs a client, and a group that has a role.
	OIDC OIDC

	// maxUploadBytes is lowered by tests.
	maxUploadBytes int64
}

// Site is the pages, as an [http.Handler] for the root of a host.
type Site struct {
	config   Config
	handler  http.Handler
	provider *provider
	reruns   *reruns
	// Each of these holds database connections while it waits for a lock or a browser, so only a
	// few may run at once.
	deciding, importing, downloading turns
}

// New contacts nobody. Call [Site.Drain] before closing the store.
func New(ctx context.Context, config Config) (*Site, error) {
	config.SessionLifetime = cmp.Or(config.SessionLifetime, DefaultSessionLifetime)
	config.maxUploadBytes = cmp.Or(config.maxUploadBytes, defaultMaxUploadBytes)
	config.PublicURL = strings.ToLower(strings.TrimSuffix(config.PublicURL, "/"))
	s := &Site{config: config, deciding: make(turns, 1), importing: make(turns, 1), downloading: make(turns, 3)}

	origins := http.NewCrossOriginProtection()
	origins.SetDenyHandler(s.handle(route{serve: func(*visit) error {
		return problem{http.StatusForbidden, "that request came from another site, so nothing was done"}
	}}))
	if config.PublicURL != "" {
		if err := origins.AddTrustedOrigin(config.PublicURL); err != nil {
			return nil, fmt.Errorf("the pages' public URL: %w", err)
		}
	}
	s.provider = newProvider(config.OIDC, config.PublicURL)
	mux := http.NewServeMux()
	for _, r := range routes() {
		mux.Handle(r.pattern, s.handle(r))
	}
	s.handler, s.reruns = origins.Handler(mux), newReruns(ctx)
	return s, nil
}

func (s *Site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	header := w.Header()
	header.Set("Content-Security-Policy", contentPolicy)
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Referrer-Policy", "same-origin")
	header.Set("Cross-Origin-Resource-Policy", "same-origin")
	header.Set("Cache-Control", "no-store")
	if s.overTLS(r) {
		header.Set("Strict-Transport-Security", "max-age=31536000")
	}
	s.handler.ServeHTTP(w, r)
}

func (s *Site) overTLS(r *http.Request) bool {
	return r.TLS != nil || strings.HasPrefix(s.config.PublicURL, "https:") ||
		s.config.BehindProxy && r.Header.Get("X-Forwarded-Proto") == "https"
}

// Drain refuses new reruns and waits for the one at work. If ctx ends first it stops that rerun,
// which then issues nothing.
func (s *Site) Drain(ctx context.Context) { s.reruns.drain(ctx) }

func (v *visit) static() error {
	content, err := files.ReadFile("static/" + v.r.PathValue("file"))
	if err != nil {
		return errNoSuchPage
	}
	v.w.Header().Set("Cache-Control", "max-age=300")
	http.ServeContent(v.w, v.r, v.r.PathValue("file"), time.Time{}, bytes.NewReader(content))
	return nil
}
