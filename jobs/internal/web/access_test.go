package web

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"payrecon/jobs"
	"payrecon/jobs/internal/ingest"
	"payrecon/jobs/internal/job"
	"payrecon/recon"
)

// needs is written apart from the routes, so that a route that is added or loosened fails the test.
var needs = map[string]recon.Role{
	"GET /static/{file}": "", "GET /signin": "", "POST /signin": "", "GET /signin/oidc": "", "GET /signin/oidc/callback": "",

	"GET /{$}": recon.Viewer, "/": recon.Viewer, "POST /signout": recon.Viewer, "GET /account": recon.Viewer, "POST /account": recon.Viewer,
	"GET /reports": recon.Viewer, "GET /reports/{version}": recon.Viewer, "GET /reports/{version}/download": recon.Viewer,
	"GET /reports/rerun": recon.Viewer, "GET /exceptions": recon.Viewer, "GET /exceptions/download": recon.Viewer,
	"GET /reports/{version}/signoff": recon.Viewer, "GET /payments": recon.Viewer, "GET /runs": recon.Viewer,
	"GET /balances": recon.Viewer, "GET /returns": recon.Viewer, "GET /corrections": recon.Viewer, "GET /rules": recon.Viewer,
	"GET /imports": recon.Viewer, "GET /audit": recon.Viewer, "GET /audit/download": recon.Viewer, "GET /evidence/{id}": recon.Viewer,

	"POST /reports/rerun": recon.Preparer, "POST /reports/upload": recon.Preparer, "POST /reports/{version}/sign": recon.Preparer,
	"POST /exceptions": recon.Preparer, "POST /payments": recon.Preparer,
	"POST /payments/evidence": recon.Preparer, "POST /returns": recon.Preparer, "POST /rules": recon.Preparer, "POST /imports": recon.Preparer,

	"POST /corrections": recon.Approver,

	"GET /approvals": recon.Viewer, "POST /approvals": recon.Approver,
}

// try asks for a route, with a form that would work for someone who is allowed.
func (u *browser) try(pattern string) page {
	method, path, found := strings.Cut(pattern, " ")
	if !found {
		method, path = http.MethodGet, "/elsewhere"
	}
	path = strings.NewReplacer("{$}", "", "{version}", "1").Replace(path) + "?id=PAY-0021"
	if method == http.MethodGet {
		return u.get(path)
	}
	return u.post(path, "from", week.From.String(), "to", week.To.String(), "as", "preparer", "name", "approver", "password", password,
		"new", password, "again", password, "kind", "explain", "code", "other", "note", "why", "target", targetOf(u.exception("PAY-0021")))
}

func TestEveryRouteRefusesAStrangerALesserRoleAndAnotherSite(t *testing.T) {
	t.Parallel()
	b := newBank(t).loadWeek().report()
	got := map[string]recon.Role{}
	for _, r := range routes() {
		got[r.pattern] = r.role
	}
	if difference := cmp.Diff(needs, got); difference != "" {
		t.Fatal(difference)
	}
	stranger, viewer, approver := b.stranger(), b.user("viewer", recon.Viewer), b.user("approver", recon.Approver)
	before := b.audit()
	for pattern, role := range needs {
		if strings.HasPrefix(pattern, "POST") {
			for name, value := range map[string]string{"Sec-Fetch-Site": "same-site", "Origin": "https://elsewhere.example"} {
				approver.header = http.Header{name: {value}}
				approver.try(pattern).is(http.StatusForbidden, "came from another site")
			}
		}
		if role != "" {
			if p := stranger.try(pattern).lacks("PAY-0021", "Sign out"); strings.HasPrefix(pattern, "POST") {
				p.is(http.StatusForbidden, "You are not signed in")
			} else if p.url.Path != "/signin" {
				t.Errorf("%s led a stranger to %s", pattern, p.url)
			}
		}
		if role == recon.Preparer {
			viewer.try(pattern).is(http.StatusForbidden, "needs the preparer role")
		}
	}
	b.site.Drain(t.Context())
	if difference := cmp.Diff(before, b.audit()); difference != "" {
		t.Errorf("something was done:\n%s", difference)
	}
	approver.header = http.Header{}
	approver.post("/reports/1/sign", "as", "preparer").is(http.StatusOK) // which gives it a sign-off sheet
	approver.explain("PAY-0021").is(http.StatusOK)
	approver.attach("PAY-0021", "letter.pdf", "A letter").is(http.StatusOK)
	evidence := fmt.Sprint(b.exception("PAY-0021").Proposal.Evidence[0].ID)
	for pattern, role := range needs {
		if role == recon.Viewer && strings.HasPrefix(pattern, "GET") {
			p := viewer.try(strings.Replace(pattern, "{id}", evidence, 1)).is(http.StatusOK)
			if p.header.Get("Content-Security-Policy") != contentPolicy || p.header.Get("Cache-Control") != "no-store" {
				t.Errorf("%s: %v", pattern, p.header)
			}
		}
	}
}

func TestAPreparerCannotApproveOrReview(t *testing.T) {
	t.Parallel()
	b := newBank(t).loadWeek().report()
	first, second := b.user("first", recon.Preparer), b.user("second", recon.Preparer)
	first.explain("PAY-0021").is(http.StatusOK)
	second.decide("PAY-0021", "approve").is(http.StatusUnprocessableEntity, "needs the approver role")
	second.decide("PAY-0021", "decline").is(http.StatusUnprocessableEntity, "needs the approver role")
	first.post("/reports/1/sign", "as", "preparer").is(http.StatusOK, "You signed version 1 as its preparer")
	second.post("/reports/1/sign", "as", "reviewer").is(http.StatusUnprocessableEntity, "needs the approver role")
}

func TestASessionEnds(t *testing.T) {
	t.Parallel()
	b := newBank(t, func(c *Config) { c.SessionLifetime = time.Hour })
	for name, end := range map[string]func(u *browser, name string){
		"when it expires":     func(*browser, string) { b.elapsed.Add(int64(time.Hour)) },
		"with a new password": func(_ *browser, name string) { b.check(b.Users.SetPassword(t.Context(), b.change(name), password)) },
		"with a new role":     func(_ *browser, name string) { b.check(b.Users.SetRole(t.Context(), b.change(name), recon.Viewer)) },
		"for good when disabled": func(_ *browser, name string) {
			b.check(b.Users.SetDisabled(t.Context(), b.change(name), true))
			b.stranger().signIn(name, password).is(http.StatusUnprocessableEntity, "The name or the password is wrong")
			b.check(b.Users.SetDisabled(t.Context(), b.change(name), false))
		},
		"on the server at sign-out": func(u *browser, _ string) {
			site := must(url.Parse(b.url))
			kept := u.client.Jar.Cookies(site)
			u.post("/signout")
			u.client.Jar.SetCookies(site, kept)
		},
		"when its user changes the password": func(u *browser, name string) {
			const next = "another long password"
			u.post("/account", "password", "a guess", "new", next, "again", next).is(http.StatusUnprocessableEntity, "wrong")
			u.post("/account", "password", password, "new", next, "again", "a slip").is(http.StatusUnprocessableEntity, "differ")
			u.post("/account", "password", password, "new", next, "again", next).is(http.StatusOK, "Sign in with your new password")
			b.stranger().signIn(name, next).is(http.StatusOK, "Sign out")
		},
	} {
		u := b.user(name, recon.Approver)
		if end(u, name); u.get("/").url.Path != "/signin" {
			t.Errorf("a session does not end %s", name)
		}
	}
}

func TestWrongPasswordsAreThrottledAlikeForEveryNameAndAcrossARestart(t *testing.T) {
	t.Parallel()
	b := newBank(t)
	b.user("known", recon.Viewer)
	for range 10 {
		known, unknown := b.stranger().signIn("known", "a guess"), b.stranger().signIn("other", "a guess")
		if known.is(http.StatusUnprocessableEntity).text() != unknown.is(http.StatusUnprocessableEntity).text() {
			t.Errorf("the pages differ:\n%s\n%s", known.text(), unknown.text())
		}
	}
	restarted := openBank(t, b.database, "123456780")
	for _, name := range []string{"known", " KNO wn", "other"} {
		restarted.stranger().signIn(name, password).is(http.StatusTooManyRequests, "try again in 15 minutes")
	}
	restarted.elapsed.Add(int64(16 * time.Minute))
	restarted.stranger().signIn("Known", password).is(http.StatusOK, "Sign out")
}

func TestAProxysHeadersCountOnlyBehindOne(t *testing.T) {
	t.Parallel()
	for behind, want := range map[bool]string{false: "127.0.0.1, secure false", true: "2001:db8::/64, secure true"} {
		b := newBank(t, func(c *Config) { c.BehindProxy = behind })
		b.check(b.Users.AddUser(t.Context(), b.change("viewer"), recon.Viewer, password))
		u := b.stranger().stayPut()
		u.header = http.Header{"X-Forwarded-For": {"192.0.2.1", "192.0.2.2, 2001:db8::7"}, "X-Forwarded-Proto": {"https"}}
		cookie := must(http.ParseSetCookie(u.signIn("viewer", password).is(http.StatusSeeOther).header.Get("Set-Cookie")))
		var last recon.ManualAction
		b.check(b.DB.Audit(t.Context(), recon.Range{}, func(a recon.ManualAction) { last = a }))
		if got := fmt.Sprint(last.Reason, ", secure ", cookie.Secure); got != "with a password, from "+want {
			t.Errorf("got %s, want %s", got, want)
		}
		if !cookie.HttpOnly || cookie.SameSite != http.SameSiteLaxMode || strings.HasPrefix(cookie.Name, "__Host-") != behind {
			t.Error(cookie)
		}
	}
}

func TestASignInLeadsOnlyToThisSite(t *testing.T) {
	t.Parallel()
	for next, want := range map[string]string{
		"/exceptions?view=all": "/exceptions?view=all", "": "/", "https://elsewhere.example": "/",
		"//elsewhere.example": "/", `/\elsewhere.example`: "/", "/\t/elsewhere.example": "/",
	} {
		if got := localPath(next); got != want {
			t.Errorf("%q leads to %q", next, got)
		}
	}
	b := newBank(t)
	b.user("viewer", recon.Viewer)
	u := b.stranger()
	next := u.get("/runs?failed=1").values("next")
	u.post("/signin", "name", "viewer", "password", password, "next", next[0]).is(http.StatusOK, "No stage has failed")
}

func TestAUserOfOneInstitutionSeesNothingOfAnother(t *testing.T) {
	t.Parallel()
	one := newBank(t).loadWeek().report()
	must(one.Jobs.Run(t.Context(), jobs.RunRequest{Stages: []job.Stage{job.Ledger}}))
	other := openBank(t, one.database, "011000015")
	ours, theirs := one.user("ours", recon.Approver), other.user("theirs", recon.Approver)
	ours.explain("PAY-0021").is(http.StatusOK)
	ours.post("/reports/1/sign", "as", "preparer").is(http.StatusOK)

	one.stranger().signIn("theirs", password).is(http.StatusUnprocessableEntity)
	site := must(url.Parse(one.url))
	ourCookie, theirCookie := ours.client.Jar.Cookies(site)[0], theirs.client.Jar.Cookies(site)[0]
	if ourCookie.Name == theirCookie.Name {
		t.Errorf("both use the cookie %s", ourCookie.Name)
	}
	carried := one.stranger()
	carried.client.Jar.SetCookies(site, []*http.Cookie{{Name: ourCookie.Name, Value: theirCookie.Value}})
	carried.get("/").lacks("Sign out")

	e := one.exception("PAY-0021")
	for _, path := range []string{"/reports/1", "/reports/1/download", "/payments?id=PAY-0021", "/payments?id=J78DVPDKHZ", paymentURL(e.ID)} {
		ours.get(path).is(http.StatusOK)
		theirs.get(path).is(http.StatusNotFound)
	}
	theirs.get("/").is(http.StatusOK, "No report yet", "Nothing awaits you").lacks("open now")
	theirs.get("/reports").is(http.StatusOK, "No report has been issued")
	theirs.get("/runs").is(http.StatusOK, "No stage has run")
	theirs.get("/exceptions?view=all").is(http.StatusOK, "This list is empty")
	theirs.get("/exceptions/download?format=csv").is(http.StatusOK).lacks("PAY-")
	theirs.post("/exceptions", "kind", "approve", "target", targetOf(e)).is(http.StatusUnprocessableEntity, "no such exception")
	theirs.post("/reports/1/sign", "as", "reviewer").is(http.StatusNotFound)
}

func TestMarkupStaysText(t *testing.T) {
	t.Parallel()
	const markup = `<img src=x onerror="alert">`
	b := newBank(t)
	must(b.Ingest().ImportTransfers(t.Context(), b.input("<img>.csv", "business_id,amount,debtor_account,sent_at,track_id,creditor_name\n"+
		`PAY-1,10.00,00856589,2026-05-22T10:36:00-04:00,20260522TTN6Z482637352,"<img src=x onerror=""alert"">"`+"\n"), ingest.TransfersOptions{Sent: true}))
	b.report()
	u := b.user("<img>", recon.Preparer)
	u.decide("PAY-1", "explain", "code", "other", "note", markup).is(http.StatusOK)
	b.report()
	for _, p := range []page{
		u.get("/exceptions").is(http.StatusOK, "PAY-1"+markup, "Other: "+markup),
		u.get("/payments?id=PAY-1").is(http.StatusOK, "Payee"+markup),
		u.get("/payments?id=" + url.QueryEscape(`">`+markup)).is(http.StatusNotFound),
		u.get("/exceptions?owner=" + url.QueryEscape(`">`+markup)).is(http.StatusOK),
		u.get("/reports/2").is(http.StatusOK, markup),
		b.user("approver", recon.Approver).get("/").is(http.StatusOK, markup),
	} {
		if images := strings.Count(string(p.body), "<img"); images != 1 {
			t.Errorf("%s has %d images, and not only the logo", p.url, images)
		}
	}
}
