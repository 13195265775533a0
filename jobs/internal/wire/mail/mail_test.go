package mail

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"mime"
	"mime/quotedprintable"
	netmail "net/mail"
	"slices"
	"strings"
	"testing"
	"time"
)

var (
	message = Message{ID: "report-7", Date: time.Date(2026, 5, 22, 5, 30, 0, 0, time.UTC), Subject: "3 exceptions — sign?", Body: "é\n.\nQUIT\n"}
	login   = Config{Username: "user", Password: password}
)

// asRemote sends under the rules for a server on another machine.
func asRemote(ctx context.Context) func(*Client) error {
	return func(c *Client) error {
		c.local = false
		return c.Send(ctx, message)
	}
}

func TestAMailArrivesAsWritten(t *testing.T) {
	var r relay
	if err := r.send(t, Config{}, func(c *Client) error { return c.Send(t.Context(), message) }); err != nil {
		t.Fatal(err)
	}
	got, err := netmail.ReadMessage(strings.NewReader(r.received))
	if err != nil {
		t.Fatal(err)
	}
	body, _ := io.ReadAll(quotedprintable.NewReader(got.Body))
	subject, _ := new(mime.WordDecoder).DecodeHeader(got.Header.Get("Subject"))
	to, _ := got.Header.AddressList("To")
	if string(body) != message.Body || subject != message.Subject || len(to) != 2 || got.Header.Get("Message-ID") != "<report-7@bank.example>" ||
		!slices.Equal(r.commands[1:4], []string{"MAIL FROM:<payrecon@bank.example>", "RCPT TO:<finance@bank.example>", "RCPT TO:<audit@bank.example>"}) {
		t.Errorf("got %q\n%s", r.commands, r.received)
	}
}

func TestBothKindsOfTLSAndOfLogin(t *testing.T) {
	for _, r := range []relay{{startTLS: true, auth: "LOGIN PLAIN"}, {startTLS: true, auth: "XOAUTH2 LOGIN"}, {implicitTLS: true, auth: "PLAIN"}} {
		if err := r.send(t, login, asRemote(t.Context())); err != nil || !r.secure || r.login != "\x00user\x00"+password || r.received == "" {
			t.Errorf("got %v from %+v", err, r)
		}
	}
}

func TestARefusalSendsNothing(t *testing.T) {
	for says, r := range map[string]relay{
		"not support STARTTLS":               {auth: "PLAIN"},
		"code 550: ask":                      {startTLS: true, auth: "PLAIN", refuse: "AUTH"},
		"no login":                           {startTLS: true},
		"to was not accepted":                {startTLS: true, auth: "PLAIN", refuse: "RCPT TO:<audit"},
		"recipient(s): <audit@bank.example>": {startTLS: true, auth: "PLAIN", refuse: "RCPT TO:<audit"},
		"from was not accepted":              {startTLS: true, auth: "PLAIN", refuse: "MAIL"},
	} {
		err := r.send(t, login, asRemote(t.Context()))
		if err == nil || !strings.Contains(err.Error(), says) || strings.Contains(err.Error(), "AUTH") || r.received != "" || !r.secure && r.login != "" {
			t.Errorf("%s: got %v from %+v", says, err, r)
		}
	}
}

func TestOnlyAWrongPasswordIsBlamedOnThePassword(t *testing.T) {
	const unsuccessful = "535 5.7.139 Authentication unsuccessful, "
	for _, c := range []struct{ command, refusal, says string }{
		{"AUTH", "535 5.7.8 Authentication credentials invalid", "535 5.7.8: check notify.email.username and PAYRECON_NOTIFY_EMAIL_PASSWORD"},
		{"AUTH", unsuccessful + "the user credentials were incorrect.", "PAYRECON_NOTIFY_EMAIL_PASSWORD"},
		{"AUTH", unsuccessful + "SmtpClientAuthentication is disabled for the Tenant.", "SMTP AUTH is turned off"},
		{"AUTH", unsuccessful + "basic authentication is disabled.", "set notify.email.token_url"},
		{"AUTH", unsuccessful + "user is locked by your organization's security defaults policy.", "a policy"},
		{"AUTH", unsuccessful + "the request did not meet the criteria to be authenticated successfully.", "a policy"},
		{"AUTH", "550 5.7.30 Basic authentication is not supported for Client Submission.", "set notify.email.token_url"},
		{"MAIL", "550 5.7.30 Basic authentication is not supported for Client Submission.", "set notify.email.token_url"},
		{"MAIL", "530 5.7.57 Client not authenticated to send mail.", "wants a login"},
		{"AUTH", "454 4.7.0 Temporary authentication failure", "passing"},
		{"AUTH", "554 5.7.1 Access denied", "554 5.7.1: ask"},
		{"AUTH", "334 !", "did not follow"},
	} {
		r := relay{startTLS: true, auth: "PLAIN", refuse: c.command, refusal: c.refusal}
		got := fmt.Sprint(r.send(t, login, asRemote(t.Context())))
		if !strings.Contains(got, c.says) || strings.Contains(got, "PASSWORD") != strings.Contains(c.says, "PASSWORD") || strings.Contains(got, "AUTH PLAIN") || r.received != "" {
			t.Errorf("%s: got %s", c.refusal, got)
		}
	}
}

func TestLoopbackGetsTLSOnlyIfItsLoginNeedsIt(t *testing.T) {
	for _, needed := range []bool{false, true} {
		r := relay{startTLS: true, auth: "LOGIN", authNeedsTLS: needed}
		if err := r.send(t, login, func(c *Client) error { return c.Send(t.Context(), message) }); err != nil || r.secure != needed || r.login == "" {
			t.Errorf("got %v from %+v", err, r)
		}
	}
}

func TestAServerThatSaysTooMuchIsLeft(t *testing.T) {
	r := relay{startTLS: true, refuse: "MAIL", refusal: strings.Repeat("250-and\r\n", maxReplyBytes/8) + "250 ok"}
	if err := r.send(t, Config{}, asRemote(t.Context())); err == nil || r.received != "" {
		t.Errorf("got %v", err)
	}
}

func TestAnUntrustedCertificateGetsNoPassword(t *testing.T) {
	r := relay{startTLS: true, auth: "PLAIN"}
	err := r.send(t, login, func(c *Client) error {
		c.roots = nil
		return asRemote(t.Context())(c)
	})
	if err == nil || !strings.Contains(err.Error(), "certificate") || r.login != "" {
		t.Errorf("got %v from %+v", err, r)
	}
}

func TestAStalledServerIsLeft(t *testing.T) {
	err := (&relay{startTLS: true, stall: "DATA", stalled: func() {}}).send(t, Config{Timeout: 100 * time.Millisecond}, asRemote(t.Context()))
	if err == nil || !strings.Contains(err.Error(), "longer than 100ms") {
		t.Errorf("got %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	if err := (&relay{startTLS: true, stall: "DATA", stalled: cancel}).send(t, Config{}, asRemote(ctx)); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestNewNamesTheBadSetting(t *testing.T) {
	const host, good = "localhost", "a@bank.example"
	for says, config := range map[string]Config{
		"email.host":     {Host: "localhost:25", From: good, To: []string{good}},
		"email.port":     {Host: host, Port: -1, From: good, To: []string{good}},
		"email.from":     {Host: host, From: good + "\r\nBcc: b@bank.example", To: []string{good}},
		"go together":    {Host: host, From: good, To: []string{good}, OAuth: OAuth{ClientID: "app"}},
		"email.username": {Host: host, From: good, To: []string{good}, OAuth: OAuth{TokenURL: "http://localhost", ClientID: "app"}},
		"0 addresses":    {Host: host, From: good},
		"email.to has ":  {Host: host, From: good, To: []string{good + ", " + good}},
	} {
		if _, err := New(config); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("%s: got %v", says, err)
		}
	}
}

// No text adds a header, ends the headers early, or makes a line too long for SMTP.
func FuzzCompose(f *testing.F) {
	f.Add("a@bank.example", "id", "x\r\nBcc: b@bank.example", "body")
	f.Add("a@bank.example", "id>\r\nBcc: b", "x", "body")
	f.Add("=?utf-8?q?a=0D=0ABcc:_b?= <a@bank.example>", "id", strings.Repeat("é", maxSubjectRunes), strings.Repeat("Bcc: b ", 200))
	f.Add("a@bank.example", "id", strings.Repeat("x", 80)+"  "+strings.Repeat("y", 80)+" ", "body")
	f.Fuzz(func(t *testing.T, from, id, subject, body string) {
		client, err := New(Config{Host: "localhost", From: from, To: []string{from}})
		if err != nil {
			return
		}
		msg, err := client.compose(Message{ID: id, Subject: subject, Body: body})
		if err != nil {
			return
		}
		var written bytes.Buffer
		if _, err := msg.WriteTo(&written); err != nil {
			t.Fatal(err)
		}
		text := written.Bytes()
		if headers, _, _ := strings.Cut(written.String(), "\r\n\r\n"); strings.Contains(headers+"\r\n", "\n \r") {
			t.Fatalf("a blank line is among %q", headers)
		}
		got, err := netmail.ReadMessage(bytes.NewReader(text))
		if err != nil || len(got.Header) != 9 || got.Header.Get("Content-Transfer-Encoding") != "quoted-printable" {
			t.Fatalf("got %v from %q", err, text)
		}
		for line := range bytes.Lines(text) {
			if len(line) > 1000 {
				t.Fatalf("a line has %d bytes", len(line))
			}
		}
	})
}
