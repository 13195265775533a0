package web

import (
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"payrecon/recon"
)

// holds checks what a page's form would send for some fields, each name followed by its value.
func (p page) holds(button string, fields ...string) page {
	p.t.Helper()
	form := p.form(button)
	for i := 0; i < len(fields); i += 2 {
		if got := strings.Join(form.fields[fields[i]], " "); got != fields[i+1] {
			p.t.Errorf("%s: %q would send %s=%q, want %q", p.url, button, fields[i], got, fields[i+1])
		}
	}
	return p
}

func TestEveryKindOfControlIsFilledInAndOnlyInItsOwnForm(t *testing.T) {
	t.Parallel()
	form := func(id string) string {
		return `<form method="post" action="/x?a=1"><input type="hidden" name="target" value="` + id + `:new"><input name="text" value="old">
<textarea name="area">old</textarea><input type="password" name="secret"><input type="checkbox" name="off" checked><input type="checkbox" name="on">
<input type="radio" name="radio" value="a" checked><input type="radio" name="radio" value="b">
<details><select name="list"><option selected>A</option><option>B &amp; C</option></select></details><button name="kind" value="k">` + id + `</button></form>`
	}
	const markup = `"></textarea><img src=x> &amp;`
	typed := &unsaved{Action: "/x", Fields: map[string][]string{
		"target": {"two:old"}, "text": {markup}, "area": {markup}, "secret": {"hush"}, "on": {"on"}, "radio": {"b"}, "list": {"B & C"}, "kind": {"k"},
	}}
	p := page{t: t, body: must(finishForms([]byte("<main>"+form("one")+form("two")+"</main>"), "/x", typed))}
	p.holds("one", "text", "old", "area", "old", "off", "on", "on", "", "radio", "a", "list", "A")
	p.holds("two", "target", "two:new", "text", markup, "area", markup, "secret", "", "off", "", "on", "on", "radio", "b", "list", "B & C")
	if body := string(p.body); strings.Contains(body, "<img") || strings.Count(body, "<details open") != 1 {
		t.Error(body)
	}
}

func TestARefusalKeepsTheTextEvenIfItsFormIsGone(t *testing.T) {
	t.Parallel()
	b := newBank(t).loadWeek().report()
	first, second := b.user("first", recon.Preparer), b.user("second", recon.Approver)
	payment := paymentURL("PAY-0021")
	first.submit(first.get(payment), "Explain", "note", "Half done").is(http.StatusUnprocessableEntity, "needs a reason code").
		holds("Explain", "note", "Half done").holds("Add the note", "note", "").lacks("You had typed")

	first.explain("PAY-0021")
	approval := second.get(payment).form("Approve", "note", "Saw the <ticket>")
	first.decide("PAY-0021", "decline")
	second.sendForm(approval).is(http.StatusUnprocessableEntity, "You had typed:Saw the <ticket>")
}

func TestAnExpiredSignInLeadsBackToThePageWithWhatWasTyped(t *testing.T) {
	t.Parallel()
	b := newBank(t).loadWeek().report()
	u := b.user("first", recon.Preparer)
	const list = "/exceptions?sort=amount&view=all"
	target := targetOf(b.exception("PAY-0021"))
	explanation := u.get(list).form("Explain", "note", "A long story", "code", "write_off", "target", target)
	note := u.get(paymentURL("PAY-0022")).form("Add the note", "note", "From another tab")
	b.elapsed.Add(int64(DefaultSessionLifetime + time.Minute))

	u.sendForm(note).is(http.StatusForbidden)
	signIn := u.sendForm(explanation).is(http.StatusForbidden, "not signed in any more", "with what you typed").lacks("A long story")
	signIn = u.submit(signIn, "Sign in", "name", "first", "password", "a slip").is(http.StatusUnprocessableEntity).holds("Sign in", "name", "first", "password", "")
	b.user("second", recon.Preparer).get(list).holds("Explain", "note", "")
	back := u.submit(signIn, "Sign in", "password", password).is(http.StatusOK, "Nothing has been saved yet").
		holds("Explain", "note", "A long story", "code", "write_off", "target", target)
	if back.url.RequestURI() != list || b.timesAudited("explain") != 0 {
		t.Errorf("it led to %s, and the audit log has %q", back.url, b.audit())
	}
	u.get(list).holds("Explain", "note", "A long story")
	u.submit(back, "Explain").is(http.StatusOK, "Proposed the explanation for 1 exception").lacks("Nothing has been saved").holds("Explain", "note", "")
	u.get(paymentURL("PAY-0022")).holds("Add the note", "note", "From another tab")
	b.elapsed.Add(int64(shownDraftLifetime))
	u.get(paymentURL("PAY-0022")).lacks("Nothing has been saved")
}

func TestAnAssignmentThatWasNotSeenIsNotReplaced(t *testing.T) {
	t.Parallel()
	b := newBank(t).loadWeek().report()
	first, second := b.user("first", recon.Preparer), b.user("second", recon.Preparer)
	payment, other := paymentURL("PAY-0021"), targetOf(b.exception("PAY-0022"))
	stale := second.get(payment)
	onList := second.get("/exceptions").form("Assign", "target", targetOf(b.exception("PAY-0021")), "target", other)
	first.submit(first.get(payment), "Assign").is(http.StatusOK, "Assigned 1")

	second.sendForm(onList).is(http.StatusUnprocessableEntity, "Assigned 1 exception. The other 1", "assigned to first after you saw it").holds("Assign", "target", "")
	second.submit(stale, "Assign", "owner", "first").is(http.StatusOK, "Assigned 1")
	refused := second.submit(stale, "Assign").is(http.StatusUnprocessableEntity, "assigned to first after you saw it")
	if owner := b.exception("PAY-0021").Owner; owner != "first" {
		t.Errorf("it is %s's", owner)
	}
	second.submit(refused, "Assign").is(http.StatusOK, "Assigned 1")
	second.get("/exceptions?owner=second").is(http.StatusOK, "1 to 2 of 2")
	second.get("/exceptions?unassigned=on").is(http.StatusOK, "1 to 13 of 13").lacks("PAY-0021", "PAY-0022")
	second.get("/exceptions/download?format=csv&unassigned=on").is(http.StatusOK, "PAY-0023").lacks("PAY-0021")
	second.get("/exceptions?unassigned=on&owner=second").is(http.StatusUnprocessableEntity, "empty the owner", "Apply")
}

func TestAllButOneCanBeSelected(t *testing.T) {
	t.Parallel()
	b := newBank(t).loadWeek().report()
	u := b.user("first", recon.Preparer)
	selected := u.submit(u.get("/exceptions"), "Select every row", "note", "Typed before").is(http.StatusOK)
	form := selected.form("Add the note")
	if difference := cmp.Diff(form.fields["shown"], form.fields["target"]); difference != "" || len(form.fields["target"]) != 15 {
		t.Fatal(difference, form.fields)
	}
	u.submit(selected, "Select none").holds("Add the note", "target", "", "note", "Typed before")
	form.fields["target"] = slices.Delete(form.fields["target"], 3, 4)
	u.sendForm(form).is(http.StatusOK, "Added the note to 14 exceptions")
}

func TestAReversedFilterOffersToSwapItsDays(t *testing.T) {
	t.Parallel()
	u := newBank(t).user("viewer", recon.Viewer)
	p := u.get("/exceptions?view=all&from=2026-05-27&to=2026-05-22").is(http.StatusUnprocessableEntity, "is after the last", "Swap the two days")
	if !strings.Contains(string(p.body), `href="/exceptions?from=2026-05-22&amp;to=2026-05-27&amp;view=all"`) || p.values("from")[0] != "2026-05-27" {
		t.Errorf("%s", p.body)
	}
	u.get("/exceptions?from=May").is(http.StatusUnprocessableEntity, "Apply").lacks("Swap")
}
