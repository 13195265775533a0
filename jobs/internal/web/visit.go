package web

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"payrecon/recon"
	"payrecon/sql/users"
)

// visit is one request.
type visit struct {
	*Site
	ctx context.Context
	w   http.ResponseWriter
	r   *http.Request
	now time.Time
	// session is nil for a stranger.
	session *users.Session
	token   string
	// trouble is why what the person asked for was not done. The page shows it.
	trouble *problem
	// files came with the form, by their fields.
	files map[string]*postedFile
	// notice is what this request has left for the next page to show.
	notice string
}

// problem is an error that is the person's to put right.
type problem struct {
	status int
	text   string
}

func (p problem) Error() string { return p.text }

var errNoSuchPage = problem{http.StatusNotFound, "there is no such page"}

func refusef(format string, args ...any) error { return recon.Refusal(fmt.Sprintf(format, args...)) }

// problemOf is nil for an error that is not the person's.
func problemOf(err error) *problem {
	if p, is := errors.AsType[problem](err); is {
		return &p
	}
	if errors.Is(err, users.ErrThrottled) {
		return &problem{http.StatusTooManyRequests, err.Error()}
	}
	if _, is := errors.AsType[recon.Refusal](err); is {
		return &problem{http.StatusUnprocessableEntity, err.Error()}
	}
	return nil
}

func (s *Site) handle(route route) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		v := &visit{Site: s, ctx: r.Context(), w: w, r: r, now: s.config.Now().Truncate(time.Microsecond)}
		defer v.removeFiles()
		v.conclude(v.follow(route))
	})
}

// conclude gives an error its page.
func (v *visit) conclude(err error) {
	if err == nil || errors.Is(v.ctx.Err(), context.Canceled) {
		return
	}
	if v.trouble = problemOf(err); v.trouble == nil {
		// The query may hold a sign-in's code, or whatever was typed into the search.
		v.config.Log.Error("a page failed", "route", v.r.Pattern, "error", err)
		v.trouble = &problem{http.StatusInternalServerError, "that did not work, and the server's log says why: try again, or tell whoever runs payrecon"}
	}
	if err := v.render("problem", v.trouble.title(), nil); err != nil {
		http.Error(v.w, v.trouble.text, v.trouble.status)
	}
}

// follow lets in only those whom the route is for. A stranger's form is read only to be kept for them.
func (v *visit) follow(route route) error {
	posted, serve := v.r.Method == http.MethodPost, route.serve
	if route.role != "" {
		switch err := v.findSession(); {
		case err != nil:
			return err
		case v.session == nil && !posted:
			return v.redirect("/signin?" + url.Values{"next": {v.r.URL.RequestURI()}}.Encode())
		case v.session == nil:
			serve = (*visit).signInAgain
		case !v.session.Role.Includes(route.role):
			return problem{http.StatusForbidden, fmt.Sprintf("this needs the %s role, and yours is %s", route.role, v.session.Role)}
		}
	}
	if err := v.readForm(); err != nil {
		return err
	}
	if !posted {
		return serve(v)
	}
	if err := v.dropDraft(); err != nil {
		return err
	}
	return v.once(func() error { return serve(v) })
}

// retry shows a form's page again, with what was typed and why it was refused.
func (v *visit) retry(err error, page func() error) error {
	if v.trouble = problemOf(err); v.trouble == nil {
		return err
	}
	return page()
}

func (v *visit) redirect(to string) error {
	http.Redirect(v.w, v.r, to, http.StatusSeeOther)
	return nil
}

// done ends a post, so that reloading the page does not repeat it.
func (v *visit) done(notice, to string) error {
	if err := v.tell(notice); err != nil {
		return err
	}
	return v.redirect(to)
}

// tell leaves a notice for the next page to show.
func (v *visit) tell(notice string) error {
	v.notice = notice
	return v.config.Users.SetNotice(v.ctx, v.token, notice)
}

func (v *visit) allowTime() {
	// Only a connection that is gone can fail here, and the next read or write says so.
	control, deadline := http.NewResponseController(v.w), time.Now().Add(slowRequestTime)
	_, _ = control.SetReadDeadline(deadline), control.SetWriteDeadline(deadline)
}

func (v *visit) today() recon.Date { return v.config.DB.Rules.DateOf(v.now) }

func (v *visit) action(action, subject, reason string) recon.ManualAction {
	return recon.ManualAction{At: v.now, Actor: v.session.Name, Action: action, Subject: subject, Reason: reason}
}

// The cookies.
const (
	sessionCookie = "session"
	flowCookie    = "signin"
	draftCookie   = "draft"
)

// cookieName names the institution, because browsers share cookies among the ports of one host.
func (v *visit) cookieName(kind string) string {
	who := v.config.DB.Rules.Institution
	name := fmt.Sprintf("payrecon-%s-%s-%s", who.RoutingNumber, url.QueryEscape(who.Environment), kind)
	if v.overTLS(v.r) {
		return "__Host-" + name
	}
	return name
}

func (v *visit) cookie(kind string) string {
	cookie, err := v.r.Cookie(v.cookieName(kind))
	if err != nil {
		return ""
	}
	return cookie.Value
}

// setCookie removes a cookie that is given no value. One with no lifetime ends with the browser.
func (v *visit) setCookie(kind, value string, lifetime time.Duration) {
	cookie := &http.Cookie{
		Name: v.cookieName(kind), Value: value, Path: "/", MaxAge: int(lifetime.Seconds()),
		HttpOnly: true, Secure: v.overTLS(v.r), SameSite: http.SameSiteLaxMode,
	}
	if value == "" {
		cookie.MaxAge = -1
	}
	http.SetCookie(v.w, cookie)
}

// turns lets as many run at once as it has room for.
type turns chan struct{}

func (t turns) take(v *visit, work func() error) error {
	v.allowTime()
	select {
	case t <- struct{}{}:
		defer func() { <-t }()
		return work()
	case <-v.ctx.Done():
		return v.ctx.Err()
	}
}
