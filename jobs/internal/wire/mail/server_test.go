package mail

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"net"
	"net/http/httptest"
	"net/textproto"
	"strings"
	"testing"
)

const password = "hunter-two"

// relay is an SMTP server for one session.
type relay struct {
	implicitTLS, startTLS bool
	auth                  string
	// authNeedsTLS offers a login only after STARTTLS, as Microsoft 365 does.
	authNeedsTLS bool
	// refuse is the start of a command that it answers with refusal, or else 550, and then quotes.
	refuse, refusal string
	// stall is a command that it never answers.
	stall   string
	stalled func()

	secure          bool
	login, received string
	commands        []string
}

// send runs one session against the relay, which can be read afterwards.
func (r *relay) send(t *testing.T, config Config, act func(*Client) error) error {
	t.Helper()
	certified := httptest.NewTLSServer(nil)
	certified.Close()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	done := make(chan struct{})
	defer func() { listener.Close(); <-done }()
	go func() {
		defer close(done)
		if conn, err := listener.Accept(); err == nil {
			defer conn.Close()
			r.serve(conn, &tls.Config{Certificates: certified.TLS.Certificates})
		}
	}()
	config.Host, config.Port, config.ImplicitTLS = "127.0.0.1", listener.Addr().(*net.TCPAddr).Port, r.implicitTLS
	config.From, config.To = "Payrécon <payrecon@bank.example>", []string{"finance@bank.example", "Audit <audit@bank.example>"}
	client, err := New(config)
	if err != nil {
		t.Fatal(err)
	}
	client.roots = x509.NewCertPool()
	client.roots.AddCert(certified.Certificate())
	return act(client)
}

func (r *relay) serve(conn net.Conn, secure *tls.Config) {
	if r.implicitTLS {
		conn, r.secure = tls.Server(conn, secure), true
	}
	text := textproto.NewConn(conn)
	say := func(reply string) { _ = text.PrintfLine("%s", reply) }
	decode := func(line string) string {
		decoded, _ := base64.StdEncoding.DecodeString(line)
		return string(decoded)
	}
	say("220 ready")
	for {
		line, err := text.ReadLine()
		if err != nil {
			return
		}
		r.commands = append(r.commands, line)
		switch {
		case line == r.stall:
			r.stalled()
		case r.refuse != "" && strings.HasPrefix(line, r.refuse):
			say(cmp.Or(r.refusal, "550 not") + " " + line)
		case strings.HasPrefix(line, "EHLO"):
			say("250-relay")
			if r.startTLS {
				say("250-STARTTLS")
			}
			if r.secure || !r.authNeedsTLS {
				say("250-AUTH " + r.auth)
			}
			say("250 ENHANCEDSTATUSCODES")
		case line == "STARTTLS":
			say("220 go on")
			text, r.secure = textproto.NewConn(tls.Server(conn, secure)), true
		case strings.HasPrefix(line, "AUTH PLAIN "), strings.HasPrefix(line, "AUTH XOAUTH2 "):
			r.login = decode(strings.Fields(line)[2])
			say("235 in")
		case line == "AUTH LOGIN":
			for range 2 {
				say("334 Pw==")
				answer, _ := text.ReadLine()
				r.login += "\x00" + decode(answer)
			}
			say("235 in")
		case line == "DATA":
			say("354 go on")
			data, _ := text.ReadDotBytes()
			r.received = string(data)
			say("250 taken")
			return // without waiting for QUIT, as some servers do
		case line == "QUIT":
			return
		default:
			say("250 ok")
		}
	}
}
