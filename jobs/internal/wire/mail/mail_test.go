package mail

import (
	"bytes"
	"context"
	"errors"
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
		"no STARTTLS":         {auth: "PLAIN"},
		"code 550: check":     {startTLS: true, auth: "PLAIN", refuse: "AUTH"},
		"no login":            {startTLS: true},
		"audit@bank.example ": {startTLS: true, auth: "PLAIN", refuse: "RCPT TO:<audit"},
	} {
		err := r.send(t, login, asRemote(t.Context()))
		if err == nil || !strings.Contains(err.Error(), says) || strings.Contains(err.Error(), "AUTH") || r.received != "" || !r.secure && r.login != "" {
			t.Errorf("%s: got %v from %+v", says, err, r)
		}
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
		"email.host":    {Host: "localhost:25", From: good, To: []string{good}},
		"email.port":    {Host: host, Port: -1, From: good, To: []string{good}},
		"email.from":    {Host: host, From: good + "\r\nBcc: b@bank.example", To: []string{good}},
		"0 addresses":   {Host: host, From: good},
		"email.to has ": {Host: host, From: good, To: []string{good + ", " + good}},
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
	f.Fuzz(func(t *testing.T, from, id, subject, body string) {
		client, err := New(Config{Host: "localhost", From: from, To: []string{from}})
		if err != nil {
			return
		}
		text, err := client.compose(Message{ID: id, Subject: subject, Body: body})
		if err != nil {
			return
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
