package app

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"time"

	"golang.org/x/net/netutil"
)

// What a client may take. Between them they keep slow ones from using up the process.
const (
	headerTimeout  = 10 * time.Second
	readTimeout    = time.Minute
	writeTimeout   = 10 * time.Minute
	idleTimeout    = 2 * time.Minute
	maxHeaderBytes = 64 << 10
	maxClients     = 1024
	// drainTimeout is how long requests in flight have after a signal.
	drainTimeout = 25 * time.Second
)

// listener is an address that is bound, and not yet served.
type listener struct {
	net.Listener
	key, url string
	log      *slog.Logger
}

// bind takes the name of the settings' table that e is from.
func (e endpoint) bind(table string, log *slog.Logger) (*listener, error) {
	pair := &keyPair{endpoint: e, log: log}
	if e.TLSCert != "" {
		if err := pair.load(); err != nil {
			return nil, Usagef("%s.tls_cert and %[1]s.tls_key: %w", table, err)
		}
	}
	bound, err := net.Listen("tcp", e.Listen)
	if err != nil {
		return nil, fmt.Errorf("%s.listen: %w", table, err)
	}
	l := &listener{netutil.LimitListener(bound, maxClients), table + ".listen", "http://" + bound.Addr().String(), log}
	if e.TLSCert != "" {
		l.Listener = tls.NewListener(l.Listener, &tls.Config{MinVersion: tls.VersionTLS12, GetCertificate: pair.current})
		l.url = "https://" + bound.Addr().String()
	}
	return l, nil
}

// serve answers requests until ctx ends, and then lets those in flight finish.
func (l *listener) serve(ctx context.Context, handler http.Handler) error {
	server := &http.Server{
		Handler: handler, ErrorLog: slog.NewLogLogger(l.log.Handler(), slog.LevelWarn), MaxHeaderBytes: maxHeaderBytes,
		ReadHeaderTimeout: headerTimeout, ReadTimeout: readTimeout, WriteTimeout: writeTimeout, IdleTimeout: idleTimeout,
	}
	defer server.Close()
	l.log.Info("listening", "on", l.key, "url", l.url)
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(l) }()
	select {
	case err := <-failed:
		return fmt.Errorf("%s: %w", l.key, err)
	case <-ctx.Done():
	}
	patience, cancel := context.WithTimeout(context.WithoutCancel(ctx), drainTimeout)
	defer cancel()
	if err := server.Shutdown(patience); errors.Is(err, context.DeadlineExceeded) {
		l.log.Warn("cut off requests that were still going on", "on", l.key)
	}
	return nil
}

// rereadInterval is how soon a renewed certificate is in use.
const rereadInterval = time.Minute

// keyPair is a certificate that follows its files.
type keyPair struct {
	endpoint
	log *slog.Logger

	mutex  sync.Mutex
	loaded *tls.Certificate
	readAt time.Time
}

func (k *keyPair) load() error {
	k.readAt = time.Now()
	pair, err := tls.LoadX509KeyPair(k.TLSCert, k.TLSKey)
	if err == nil {
		k.loaded = &pair
	}
	return err
}

func (k *keyPair) current(*tls.ClientHelloInfo) (*tls.Certificate, error) {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	if time.Since(k.readAt) > rereadInterval {
		if err := k.load(); err != nil {
			k.log.Warn("cannot read a certificate again, so the last one stays in use", "file", k.TLSCert, "cause", err)
		}
	}
	return k.loaded, nil
}
