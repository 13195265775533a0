package app

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"io"
	"log/slog"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

func TestARenewedCertificateIsUsedAndABrokenOneIsNot(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dir, roots := t.TempDir(), x509.NewCertPool()
		e := endpoint{Listen: "127.0.0.1:0", TLSCert: filepath.Join(dir, "cert.pem"), TLSKey: filepath.Join(dir, "key.pem")}
		roots.AddCert(issue(t, "first", e.TLSCert, e.TLSKey))
		var log strings.Builder
		l, err := e.bind("serve", slog.New(slog.NewTextHandler(&log, nil)))
		if err != nil {
			t.Fatal(err)
		}
		defer l.Close()
		expect := func(when, want string) {
			t.Helper()
			time.Sleep(rereadInterval + time.Second)
			if got := presentedName(t, l, roots); got != want {
				t.Errorf("%s, the %s certificate is served, want the %s", when, got, want)
			}
		}

		newKey := filepath.Join(dir, "new-key.pem")
		roots.AddCert(issue(t, "second", e.TLSCert, newKey))
		expect("before the new key is in place", "first")
		if !strings.Contains(log.String(), "level=WARN") || !strings.Contains(log.String(), e.TLSCert) {
			t.Errorf("the log does not warn of it: %s", &log)
		}
		if err := os.Rename(newKey, e.TLSKey); err != nil {
			t.Fatal(err)
		}
		expect("after the renewal", "second")
	})
}

// issue writes a self-signed certificate for loopback, and its key.
func issue(t *testing.T, name, certFile, keyFile string) *x509.Certificate {
	t.Helper()
	public, private, keyErr := ed25519.GenerateKey(rand.Reader)
	wanted := &x509.Certificate{Subject: pkix.Name{CommonName: name}, IPAddresses: []net.IP{{127, 0, 0, 1}}, NotAfter: time.Now().Add(time.Hour)}
	signed, signErr := x509.CreateCertificate(rand.Reader, wanted, wanted, public, private)
	certificate, parseErr := x509.ParseCertificate(signed)
	key, marshalErr := x509.MarshalPKCS8PrivateKey(private)
	if err := errors.Join(keyErr, signErr, parseErr, marshalErr,
		os.WriteFile(certFile, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: signed}), 0o600),
		os.WriteFile(keyFile, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}), 0o600),
	); err != nil {
		t.Fatal(err)
	}
	return certificate
}

// presentedName shakes hands with l once, and returns the name on its certificate.
func presentedName(t *testing.T, l *listener, roots *x509.CertPool) string {
	t.Helper()
	go func() {
		if accepted, err := l.Accept(); err == nil {
			defer accepted.Close()
			_, _ = io.Copy(io.Discard, accepted)
		}
	}()
	client, err := tls.Dial("tcp", l.Addr().String(), &tls.Config{RootCAs: roots})
	if err != nil {
		t.Fatal(err)
	}
	defer client.Close()
	return client.ConnectionState().PeerCertificates[0].Subject.CommonName
}

func TestSlowClientsAreCutOff(t *testing.T) {
	const get = "GET / HTTP/1.1\r\nHost: payrecon\r\n"
	for name, c := range map[string]struct {
		sends        string
		neverReads   bool
		cutOffWithin time.Duration
	}{
		"silent":             {"", false, 10 * time.Second},
		"unfinished headers": {get, false, 10 * time.Second},
		"unfinished body":    {get + "Content-Length: 9\r\n\r\nhalf", false, time.Minute},
		"idle":               {get + "\r\n", false, 2 * time.Minute},
		"unread reply":       {get + "\r\n", true, 10 * time.Minute},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				client, accepted := newOneCall()
				defer client.Close()
				l := &listener{Listener: accepted, log: slog.New(slog.DiscardHandler)}
				go func() { _ = l.serve(t.Context(), http.NotFoundHandler()) }()
				if _, err := io.WriteString(client, c.sends); err != nil {
					t.Fatal(err)
				}
				if !c.neverReads {
					go func() { _, _ = io.Copy(io.Discard, client) }()
				}
				// A pipe refuses a deadline once either end is closed.
				open := func() bool { return client.SetDeadline(time.Time{}) == nil }
				if time.Sleep(c.cutOffWithin - time.Second); !open() {
					t.Errorf("cut off before %s", c.cutOffWithin)
				}
				if time.Sleep(2 * time.Second); open() {
					t.Errorf("still connected after %s", c.cutOffWithin)
				}
			})
		})
	}
}

// oneCall is a listener with one client, over a pipe: a socket would stop synctest's clock.
type oneCall struct {
	calls chan net.Conn
	close func()
}

func newOneCall() (client net.Conn, l oneCall) {
	client, server := net.Pipe()
	calls := make(chan net.Conn, 1)
	calls <- server
	return client, oneCall{calls, sync.OnceFunc(func() { close(calls) })}
}

func (l oneCall) Accept() (net.Conn, error) {
	if call, open := <-l.calls; open {
		return call, nil
	}
	return nil, net.ErrClosed
}

func (l oneCall) Close() error { l.close(); return nil }
func (oneCall) Addr() net.Addr { return &net.TCPAddr{} }
