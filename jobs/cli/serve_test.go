package cli

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"payrecon/fixtures/simulator"
	"payrecon/sql/storetest"
)

// served is `payrecon serve`, running in this process.
type served struct {
	t      *testing.T
	stderr string
	// stop is SIGTERM, and gives the exit status.
	stop func() int
}

func succeed(t *testing.T, errs ...error) {
	t.Helper()
	for _, err := range errs {
		if err != nil {
			t.Fatal(err)
		}
	}
}

func startServe(t *testing.T, clock fileClock, dir, settings string, env map[string]string) *served {
	t.Helper()
	config := filepath.Join(dir, "payrecon.toml")
	stderr, err := os.Create(filepath.Join(t.TempDir(), "stderr"))
	succeed(t, err, os.WriteFile(config, []byte(settings), 0o600))
	ctx, signal := context.WithCancel(t.Context())
	status := make(chan int)
	go func() {
		defer stderr.Close()
		status <- Main(ctx, Process{
			Args: []string{"serve", "--config", config}, Stdout: io.Discard, Stderr: stderr,
			Getenv: func(name string) string { return env[name] }, Now: clock.now,
		})
	}()
	s := &served{t, stderr.Name(), sync.OnceValue(func() int { signal(); return <-status })}
	t.Cleanup(func() { s.stop() })
	return s
}

func (s *served) log() string { return readPage(s.t, s.stderr) }

// await gives the pattern's last group, once read has it.
func (s *served) await(pattern string, read func() string) string {
	s.t.Helper()
	for began := time.Now(); ; time.Sleep(20 * time.Millisecond) {
		if found := regexp.MustCompile(pattern).FindStringSubmatch(read()); found != nil {
			return found[len(found)-1]
		}
		if time.Since(began) > time.Minute || strings.Contains(s.log(), "payrecon: ") {
			s.t.Fatalf("%s never came in:\n%s\nThe log:\n%s", pattern, read(), s.log())
		}
	}
}

func (s *served) get(path string) func() string {
	url := s.await(`on=serve.listen url=(\S+)\n`, s.log) + path
	client := http.Client{Transport: &http.Transport{DisableKeepAlives: true}}
	return func() string {
		reply, err := client.Get(url)
		succeed(s.t, err)
		defer reply.Body.Close()
		body, err := io.ReadAll(reply.Body)
		succeed(s.t, err)
		return reply.Status + " " + string(body)
	}
}

// writeCertificate saves the standard library's test certificate, which is good for 127.0.0.1.
func writeCertificate(t *testing.T, dir string) *x509.CertPool {
	server := httptest.NewTLSServer(nil)
	defer server.Close()
	key, err := x509.MarshalPKCS8PrivateKey(server.TLS.Certificates[0].PrivateKey)
	succeed(t, err,
		os.WriteFile(filepath.Join(dir, "ees.crt"), pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}), 0o600),
		os.WriteFile(filepath.Join(dir, "ees.key"), pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}), 0o600))
	roots := x509.NewCertPool()
	roots.AddCert(server.Certificate())
	return roots
}

func TestServeRunsItsScheduleAndTakesPushesOverTLS(t *testing.T) {
	t.Parallel()
	clock := newClock(t)
	bank, err := simulator.Start(simulator.Config{Seed: 1, Now: clock.now})
	succeed(t, err)
	defer bank.Close()
	dir, env := t.TempDir(), bank.Secrets()
	roots := writeCertificate(t, dir)
	env["PAYRECON_DATABASE_URL"] = storetest.URL(t)
	settings := strings.Replace(bank.Settings(""), "[ees]\n", "[ees]\nlisten = '127.0.0.1:0'\ntls_cert = 'ees.crt'\ntls_key = 'ees.key'\n", 1)
	s := startServe(t, clock, dir, settings+"\n[serve]\nlisten = '127.0.0.1:0'\n[[schedule]]\ncron = '@every 1s'\nstages = ['poll']\n", env)
	s.await("^200 OK", s.get("/healthz"))
	s.await("^200 OK", s.get("/readyz"))
	s.await(`payrecon_stage_last_result\{result="succeeded",stage="poll"\} 1`, s.get("/metrics"))

	address := s.await(`on=ees.listen url=https://(\S+)\n`, s.log)
	bank.Receive()
	succeed(t, clock.set("+1m")) // its event follows a moment later
	acknowledged, err := bank.Push(t.Context(), simulator.PushTarget{URL: "https://" + address + "/ees", Roots: roots})
	if succeed(t, err); acknowledged != 1 {
		t.Errorf("%d events were acknowledged, want 1", acknowledged)
	}
	s.await(`payrecon_push_backlog 0\n`, s.get("/metrics"))
	if _, err := tls.Dial("tcp", address, &tls.Config{RootCAs: roots, MinVersion: tls.VersionTLS10, MaxVersion: tls.VersionTLS11}); err == nil {
		t.Error("TLS 1.1 was accepted")
	}
	if status := s.stop(); status != 0 {
		t.Errorf("exit status %d:\n%s", status, s.log())
	}
}

func TestServeStartsAPrivateDatabaseThatDiedAgain(t *testing.T) {
	t.Parallel()
	dir := reachableDir(t)
	s := startServe(t, newClock(t), dir, "schedule = []\ninstitution.routing_number = '123456780'\nserve.listen = '127.0.0.1:0'\n",
		map[string]string{"PAYRECON_DATA_DIR": filepath.Join(dir, "data")})
	s.await("^200 OK", s.get("/readyz"))
	pidFile := filepath.Join(dir, "data/postgres/cluster/postmaster.pid")
	pid, err := strconv.Atoi(s.await(`^\d+`, func() string { return readPage(t, pidFile) }))
	succeed(t, err)
	succeed(t, syscall.Kill(pid, syscall.SIGQUIT))

	s.await(`^\d+`, func() string {
		file, _ := os.ReadFile(pidFile) // it is gone for a moment
		return strings.TrimPrefix(string(file), strconv.Itoa(pid)+"\n")
	})
	s.await("^200 OK", s.get("/readyz"))
	if status := s.stop(); status != 0 || exists(pidFile) {
		t.Errorf("exit status %d, and the server still runs: %t\n%s", status, exists(pidFile), s.log())
	}
}
