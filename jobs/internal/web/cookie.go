package web

import (
	"fmt"
	"net/http"
	"net/url"
	"time"
)

// The cookies.
const (
	sessionCookie = "session"
	flowCookie    = "signin"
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
