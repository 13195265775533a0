package pg

import (
	"context"
	"crypto/tls"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/lib/pq"
)

func TestADatabaseOnAnotherMachineIsVerifiedUnlessTheURLSaysOtherwise(t *testing.T) {
	for url, want := range map[string]pq.SSLMode{
		"postgres://u@db.invalid/name":                        pq.SSLModeVerifyFull,
		"postgres://u@192.0.2.1/name?sslrootcert=ca.pem":      pq.SSLModeVerifyFull,
		"postgres://u:sslmode=disable@localhost.invalid/name": pq.SSLModeVerifyFull,
		"postgres:///name?host=db.invalid":                    pq.SSLModeVerifyFull,
		"postgres://u@localhost,db.invalid/name":              pq.SSLModeVerifyFull,
		"host=db.invalid user=u":                              pq.SSLModeVerifyFull,
		"host=127.0.0.1,db.invalid port=1,2":                  pq.SSLModeVerifyFull,
		"host=localhost hostaddr=192.0.2.1":                   pq.SSLModeVerifyFull,
		"postgres://u@db.invalid/name?sslmode=require":        pq.SSLModeRequire,
		"host=db.invalid sslmode=disable":                     pq.SSLModeDisable,
		"host=/run/postgresql,db.invalid sslmode=disable":     pq.SSLModeDisable,
		"host=/run/postgresql":                                pq.SSLModeDisable,
		"postgres://u@[::1]:5432/name":                        "",
		"host=localhost,127.0.0.2":                            "",
		"host=db.invalid hostaddr=127.0.0.1":                  "",
	} {
		if config, err := connectionConfig(url); err != nil || config.SSLMode != want {
			t.Errorf("%s: sslmode is %q, want %q: %v", url, config.SSLMode, want, err)
		}
	}
	if _, err := connectionConfig("host=/run/postgresql,db.invalid"); !errors.Is(err, errSocketFirst) {
		t.Errorf("a socket, and then another machine: %v", err)
	}
	t.Setenv("PGHOST", "db.invalid")
	if config, _ := connectionConfig("dbname=name"); config.SSLMode != pq.SSLModeVerifyFull {
		t.Errorf("with PGHOST, sslmode is %q", config.SSLMode)
	}
	t.Setenv("PGSSLMODE", "require")
	if config, _ := connectionConfig("dbname=name"); config.SSLMode != pq.SSLModeRequire {
		t.Errorf("with PGSSLMODE, sslmode is %q", config.SSLMode)
	}
}

func TestARefusedSettingIsNamedAndNoPasswordIsShown(t *testing.T) {
	const good, format = "postgres://u:hunter2@127.0.0.1/name", "the database URL cannot be read"
	services := filepath.Join(t.TempDir(), ".pg_service.conf")
	if err := os.WriteFile(services, []byte("[bank]\npassword hunter2\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv("HOME", filepath.Dir(services))
	for _, c := range []struct{ url, variable, want string }{
		{good, "PGGSSENCMODE=disable", "$PGGSSENCMODE is not supported"},
		{good, "PGCHANNELBINDING=require", "$PGCHANNELBINDING is not supported"},
		{good, "PGPORT=hunter2", "wrong value for $PGPORT"},
		{good, "PGHOSTADDR=1.hunter2", "wrong value for $PGHOSTADDR"},
		{good, "PGCLIENTENCODING=LATIN1", `must be absent or "UTF8"`},
		{good, "PGDATESTYLE=German", "PGDATESTYLE"},
		{good + "?sslmode=require", "PGSSLROOTCERT=system", `(use "verify-full")`},
		{good + "?service=bank", "PGSERVICEFILE=" + services, "line 2"},
		{good + "?sslmode=require?password=hunter2", "", `wrong value for "sslmode"`},
		{good + "?sslsni=1?password=hunter2", "", `wrong value for "sslsni"`},
		{`sslmode='a" (use hunter2'`, "", "verify-full"},
		{"postgres://u:hunter2%zz@127.0.0.1/name", "PGTZ=UTC", format},
		{"password=my hunter2", "", format},
	} {
		t.Run(c.want, func(t *testing.T) {
			t.Setenv("PGPASSWORD", "hunter2")
			if name, value, set := strings.Cut(c.variable, "="); set {
				t.Setenv(name, value)
			}
			_, err := connectionConfig(c.url)
			if text := fmt.Sprint(err); errors.Is(err, ErrBadSetting) == (c.want == format) || !strings.Contains(text, c.want) || strings.Contains(text, "hunter2") {
				t.Errorf("%s with %q: %v", c.url, c.variable, err)
			}
		})
	}
}

// impostor is a dialer that answers for any address, on loopback. It counts the bytes that it is sent over TLS.
type impostor struct {
	tls   *tls.Config
	heard chan int
}

func (i impostor) DialTimeout(network, address string, _ time.Duration) (net.Conn, error) {
	return i.Dial(network, address)
}

func (i impostor) Dial(string, string) (net.Conn, error) {
	listener, err := new(net.ListenConfig).Listen(context.Background(), "tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	go func() {
		defer listener.Close()
		heard := 0
		if client, err := listener.Accept(); err == nil {
			// PostgreSQL accepts the eight bytes that ask for TLS with an S.
			_, _ = io.CopyN(io.Discard, client, 8)
			_, _ = io.WriteString(client, "S")
			heard, _ = tls.Server(client, i.tls).Read(make([]byte, 1024))
			client.Close()
		}
		i.heard <- heard
	}()
	return new(net.Dialer).DialContext(context.Background(), "tcp", listener.Addr().String())
}

func TestAServerWithAnUntrustedCertificateIsToldNothing(t *testing.T) {
	t.Parallel()
	certified := httptest.NewTLSServer(nil) // for its certificate, which has the name example.com
	defer certified.Close()
	authority := filepath.Join(t.TempDir(), "ca.pem")
	if err := os.WriteFile(authority, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certified.Certificate().Raw}), 0o600); err != nil {
		t.Fatal(err)
	}
	for url, trusted := range map[string]bool{
		"host=example.com":                          false,
		"host=example.com sslmode=verify-ca":        false,
		"host=db.invalid sslrootcert=" + authority:  false,
		"host=example.com sslrootcert=" + authority: true,
	} {
		config, err := connectionConfig(url)
		if err != nil {
			t.Fatal(err)
		}
		server := impostor{certified.TLS, make(chan int, 1)}
		connector, _ := pq.NewConnectorConfig(config)
		connector.Dialer(server)
		_, err = connector.Connect(t.Context())
		advised := strings.Contains(fmt.Sprint(unreachable(err)), "put sslrootcert=FILE in the URL")
		if heard := <-server.heard; heard > 0 != trusted || advised == trusted {
			t.Errorf("%s: the server heard %d bytes, and the error is: %v", url, heard, unreachable(err))
		}
	}
}
