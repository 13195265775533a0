package web

import (
	"cmp"
	"net/netip"
	"net/url"
	"strings"

	"payrecon/sql/users"
)

func (v *visit) findSession() (err error) {
	if v.token = v.cookie(sessionCookie); v.token != "" {
		v.session, err = v.config.Users.Session(v.ctx, v.token, v.now)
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
	}{localPath(cmp.Or(v.r.Form.Get("next"), v.drafts().Get("page"))), v.provider != nil, v.query("changed") != ""})
}

func (v *visit) signIn() error {
	login, err := v.config.Users.Authenticate(v.ctx, v.posted("name"), v.r.PostForm.Get("password"), v.address(), v.now)
	if err != nil {
		v.config.Log.Warn("a sign-in failed", "address", v.address(), "error", err)
		return v.retry(err, v.signInPage)
	}
	return v.enter(login, v.r.Form.Get("next"))
}

func (v *visit) enter(login users.Login, next string) error {
	if err := v.config.Users.EndSession(v.ctx, v.cookie(sessionCookie)); err != nil {
		return err
	}
	token, err := v.config.Users.StartSession(v.ctx, login, v.now, v.config.SessionLifetime)
	if err != nil {
		return err
	}
	v.setCookie(sessionCookie, token, 0)
	return v.redirect(localPath(next))
}

func (v *visit) signOut() error {
	if err := v.config.Users.EndSession(v.ctx, v.token); err != nil {
		return err
	}
	v.setCookie(sessionCookie, "", 0)
	v.setCookie(draftCookie, "", 0)
	return v.redirect("/signin")
}

func (v *visit) account() error {
	return v.render("account", "Your account", struct {
		HasPassword bool
		MinLength   int
	}{string(v.session.Name) == v.session.User, users.MinPasswordLength})
}

// changePassword lets people replace the password that whoever added them knows.
func (v *visit) changePassword() error {
	form := v.r.PostForm
	if form.Get("new") != form.Get("again") {
		return v.retry(refusef("the two new passwords differ"), v.account)
	}
	_, err := v.config.Users.Authenticate(v.ctx, v.session.User, form.Get("password"), v.address(), v.now)
	if err == nil {
		err = v.config.Users.SetPassword(v.ctx, users.UserChange{Name: v.session.User, By: v.session.Name, At: v.now}, form.Get("new"))
	}
	if err != nil {
		return v.retry(err, v.account)
	}
	return v.redirect("/signin?changed=1")
}
