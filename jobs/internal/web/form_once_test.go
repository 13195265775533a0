package web

import (
	"bytes"
	"context"
	"database/sql"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"payrecon/exporters"
	"payrecon/recon"
	"payrecon/sql/reports"
)

func (b *bank) timesAudited(action string) int {
	return strings.Count(strings.Join(b.audit(), "\n"), "|"+action+"|")
}

// on is the same browser, led to another process.
func (u *browser) on(other *bank) *browser { return &browser{other, u.client, u.header} }

func TestARepeatedPostGetsTheFirstAnswer(t *testing.T) {
	t.Parallel()
	b := newBank(t).loadWeek().report()
	u := b.user("first", recon.Approver)
	elsewhere := u.on(openBank(t, b.database, "123456780"))
	payment := paymentURL("PAY-0021")
	for _, post := range []struct {
		page, button, answer, audited string
		typed                         []string
	}{
		{payment, "Add the note", "Added the note", "note", []string{"note", "Called them"}},
		{payment, "Explain", "Proposed the explanation", "explain", []string{"note", "Posted", "code", "other"}},
		{payment, "Withdraw", "Turned down", "decline", nil},
		{"/reports/1", "Sign as preparer", "You signed version 1", "", nil},
	} {
		form := u.get(post.page).form(post.button, post.typed...)
		u.sendForm(form).is(http.StatusOK, post.answer)
		elsewhere.sendForm(form).is(http.StatusOK, post.answer)
		if n := b.timesAudited(post.audited); post.audited != "" && n != 1 {
			t.Errorf("%s was done %d times", post.button, n)
		}
	}

	shown := u.get(payment)
	u.submit(shown, "Add the note", "note", "Called them").is(http.StatusOK) // the same words, from a new page
	u.submit(shown, "Add the note", "note", "And again").is(http.StatusOK)   // other words, from the same page
	u.decide("PAY-0021", "note", "note", "From a program").is(http.StatusOK)
	u.decide("PAY-0021", "note", "note", "From a program").is(http.StatusOK)
	if n := b.timesAudited("note"); n != 5 {
		t.Errorf("%d notes are stored, want 5", n)
	}

	const next = "another long password"
	change := u.get("/account").form("Change it, and sign out everywhere", "password", password, "new", next, "again", next)
	signIn := u.sendForm(change).is(http.StatusOK, "with your new password").form("Sign in", "name", "first", "password", next)
	u.sendForm(change).is(http.StatusOK, "with your new password")
	before := b.timesAudited("sign in")
	for range 2 {
		b.stranger().sendForm(signIn).is(http.StatusOK, "Sign out")
	}
	if n := b.timesAudited("sign in") - before; n != 1 {
		t.Errorf("%d sessions were begun", n)
	}
}

// heldWork takes a decision only when the test lets it.
type heldWork struct {
	Work
	begun, proceed chan struct{}
	calls          *atomic.Int32
}

func (w heldWork) Decide(ctx context.Context, ruling reports.Ruling) (map[recon.ExceptionID]recon.Refusal, error) {
	if w.calls.Add(1) == 1 {
		close(w.begun)
	}
	<-w.proceed
	return w.Work.Decide(ctx, ruling)
}

func newHeldWork() (heldWork, func(*Config)) {
	held := heldWork{begun: make(chan struct{}), proceed: make(chan struct{}), calls: new(atomic.Int32)}
	return held, func(c *Config) { own := held; own.Work = c.Work; c.Work = own }
}

func TestASecondClickWaitsForTheFirstWhoseConnectionItDropped(t *testing.T) {
	t.Parallel()
	held, hold := newHeldWork()
	b := newBank(t, hold).loadWeek().report()
	u := b.user("first", recon.Preparer)
	elsewhere := u.on(openBank(t, b.database, "123456780", hold))
	form := u.get(paymentURL("PAY-0021")).form("Add the note", "note", "Called them")

	first, drop := context.WithCancel(t.Context())
	request := must(http.NewRequestWithContext(first, http.MethodPost, b.url+form.action, strings.NewReader(form.fields.Encode())))
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	go func() { <-held.begun; drop() }()
	if response, err := u.client.Do(request); err == nil {
		t.Fatal("the first click was answered", response.Body.Close())
	}
	time.AfterFunc(3*answerPollInterval, func() { close(held.proceed) })
	elsewhere.sendForm(form).is(http.StatusOK, "Added the note", "Called them")
	if calls, notes := held.calls.Load(), b.timesAudited("note"); calls != 1 || notes != 1 {
		t.Errorf("%d decisions stored %d notes", calls, notes)
	}
}

// dyingWork ends a request in the midst of its work, as a crash would.
type dyingWork struct{ Work }

func (dyingWork) Decide(context.Context, reports.Ruling) (map[recon.ExceptionID]recon.Refusal, error) {
	panic(http.ErrAbortHandler)
}

func TestAPostWhoseProcessDiedIsNotDoneAgainUnseen(t *testing.T) {
	t.Parallel()
	b := newBank(t).loadWeek().report()
	u := b.user("first", recon.Preparer)
	dying := openBank(t, b.database, "123456780", func(c *Config) { c.Work = dyingWork{c.Work} })
	form := u.get(paymentURL("PAY-0021")).form("Add the note", "note", "Called them")
	if response, err := u.client.PostForm(dying.url+form.action, form.fields); err == nil {
		t.Fatal("the first click was answered", response.Body.Close())
	}
	b.alter("UPDATE payrecon.parcel SET promised_until = promised_until - interval '1 minute'")
	u.sendForm(form).is(http.StatusConflict, "may or may not have been saved", "Called them")
	if n := b.timesAudited("note"); n != 0 {
		t.Errorf("%d notes are stored", n)
	}
}

// failingWork cannot decide until it is mended.
type failingWork struct {
	Work
	mended *atomic.Bool
}

func (w failingWork) Decide(ctx context.Context, ruling reports.Ruling) (map[recon.ExceptionID]recon.Refusal, error) {
	if !w.mended.Load() {
		return nil, io.ErrUnexpectedEOF
	}
	return w.Work.Decide(ctx, ruling)
}

func TestAPostThatFailedCanBeTriedAgain(t *testing.T) {
	t.Parallel()
	var mended atomic.Bool
	b := newBank(t, func(c *Config) { c.Work = failingWork{c.Work, &mended} }).loadWeek().report()
	u := b.user("first", recon.Preparer)
	form := u.get(paymentURL("PAY-0021")).form("Add the note", "note", "Called them")
	u.sendForm(form).is(http.StatusInternalServerError, "try again")
	mended.Store(true)
	b.elapsed.Add(int64(briefLifetime))
	u.sendForm(form).is(http.StatusOK, "Added the note")
}

func (b *bank) alter(statement string) {
	db := must(sql.Open("postgres", b.database))
	defer db.Close()
	must(db.ExecContext(b.Context(), statement))
}

// countedExports numbers its files.
type countedExports struct {
	Work
	calls *atomic.Int32
}

func (w countedExports) ExportCorrections(_ context.Context, _ recon.Actor, _ string, _ exporters.Format, to io.Writer) (fmt.Stringer, error) {
	_, err := fmt.Fprint(to, "export ", w.calls.Add(1))
	return bytes.NewBufferString("Exported."), err
}

func TestADoubleClickGetsTheSameDownloadAndALaterClickANewOne(t *testing.T) {
	t.Parallel()
	b := newBank(t, func(c *Config) { c.Work = countedExports{c.Work, new(atomic.Int32)} }).loadWeek().report()
	u := b.user("first", recon.Approver)
	form := u.get("/corrections").form("Export corrections")
	u.sendForm(form).is(http.StatusOK, "export 1")
	if p := u.sendForm(form).is(http.StatusOK, "export 1"); !strings.HasPrefix(p.header.Get("Content-Disposition"), "attachment") {
		t.Error(p.header)
	}
	b.elapsed.Add(int64(briefLifetime))
	u.sendForm(form).is(http.StatusOK, "export 2")
}

func TestWhatStrangersCanStoreIsBounded(t *testing.T) {
	t.Parallel()
	b := newBank(t)
	b.alter("INSERT INTO payrecon.parcel SELECT int4send(n), (SELECT id FROM payrecon.scope), '2026-05-29', true FROM generate_series(1, 600) AS n")
	stamped := stamp{Once: "once", Page: "/exceptions"}.String()
	b.stranger().post("/exceptions", stampField, stamped, "note", "Typed").is(http.StatusForbidden, "with what you typed")
	b.stranger().post("/exceptions", stampField, stamped, "note", strings.Repeat("x", maxStrangersFormBytes)).is(http.StatusForbidden).lacks("what you typed")
	b.alter("DO $$ BEGIN ASSERT (SELECT count(*) FROM payrecon.parcel) = 500; END $$")
}
