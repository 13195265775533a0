package web

import (
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"time"

	"payrecon/sql/store"
)

// The cookies.
const (
	sessionCookie = "session"
	flowCookie    = "signin"
)

// cookieName names the institution, because browsers share cookies among the ports of one host.
func (v *visit) cookieName(kind string) string {
	who := v.store.Rules().Institution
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

func (v *visit) findSession() (err error) {
	if v.token = v.cookie(sessionCookie); v.token != "" {
		v.session, err = v.store.Session(v.ctx, v.token, v.now)
	}
	return err
}

// address is where the request came from. One IPv6 network counts as one address.
func (v *visit) address() string {
	peer, _ := netip.ParseAddrPort(v.r.RemoteAddr) // every peer that is not TCP counts as one
	address := peer.Addr()
	if v.config.BehindProxy {
		hops := strings.Join(v.r.Header.Values("X-Forwarded-For"), ",")
		last := strings.TrimSpace(hops[strings.LastIndex(hops, ",")+1:])
		if forwarded, err := netip.ParseAddr(last); err == nil {
			address = forwarded
		} else if withPort, err := netip.ParseAddrPort(last); err == nil {
			address = withPort.Addr()
		}
	}
	if address = address.Unmap(); address.Is6() {
		return netip.PrefixFrom(address, 64).Masked().String()
	}
	return address.String()
}

// localPath keeps a link to the sign-in page from leading on to another site.
func localPath(next string) string {
	if _, err := url.Parse(next); err != nil || !strings.HasPrefix(next, "/") || strings.HasPrefix(next, "//") || strings.Contains(next, `\`) {
		return "/"
	}
	return next
}

func (v *visit) signInPage() error {
	return v.render("signin", "Sign in", struct {
		Next                  string
		SingleSignOn, Changed bool
	}{localPath(v.r.Form.Get("next")), v.provider != nil, v.query("changed") != ""})
}

func (v *visit) signIn() error {
	login, err := v.store.Authenticate(v.ctx, v.posted("name"), v.r.PostForm.Get("password"), v.address(), v.now)
	if err != nil {
		v.config.Log.Warn("a sign-in failed", "address", v.address(), "error", err)
		return v.retry(err, v.signInPage)
	}
	return v.enter(login, v.r.Form.Get("next"))
}

func (v *visit) enter(login store.Login, next string) error {
	if err := v.store.EndSession(v.ctx, v.cookie(sessionCookie)); err != nil {
		return err
	}
	token, err := v.store.StartSession(v.ctx, login, v.now, v.config.SessionLifetime)
	if err != nil {
		return err
	}
	v.setCookie(sessionCookie, token, 0)
	return v.redirect(localPath(next))
}

func (v *visit) signOut() error {
	if err := v.store.EndSession(v.ctx, v.token); err != nil {
		return err
	}
	v.setCookie(sessionCookie, "", 0)
	return v.redirect("/signin")
}

func (v *visit) account() error {
	return v.render("account", "Your account", struct {
		HasPassword bool
		MinLength   int
	}{string(v.session.Name) == v.session.User, store.MinPasswordLength})
}

// changePassword lets people replace the password that whoever added them knows.
func (v *visit) changePassword() error {
	form := v.r.PostForm
	if form.Get("new") != form.Get("again") {
		return v.retry(refusef("the two new passwords differ"), v.account)
	}
	_, err := v.store.Authenticate(v.ctx, v.session.User, form.Get("password"), v.address(), v.now)
	if err == nil {
		err = v.store.SetPassword(v.ctx, store.UserChange{Name: v.session.User, By: v.session.Name, At: v.now}, form.Get("new"))
	}
	if err != nil {
		return v.retry(err, v.account)
	}
	return v.redirect("/signin?changed=1")
}
