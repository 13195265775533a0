// Package httpclient is what payrecon's clients of outside services have in common.
package httpclient

import (
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"net/http"
	"strconv"
	"time"
)

const (
	maxHeaderBytes = 64 << 10
	maxRetryAfter  = time.Hour
	// idleTimeout is below the minute after which load balancers commonly hang up. A POST that
	// meets a closing connection is left in doubt.
	idleTimeout = 30 * time.Second
)

// New returns a client that keeps so many connections alive. It follows no redirect, which would
// hand a secret to whoever it names. It speaks only HTTP/1.1: HTTP/2 has rules of its own for
// sending a request again, and one broken connection would leave every request on it in doubt.
func New(timeout time.Duration, connections int) *http.Client {
	var protocols http.Protocols
	protocols.SetHTTP1(true)
	return &http.Client{
		Timeout:       timeout,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		Transport: &http.Transport{
			Proxy:                  http.ProxyFromEnvironment,
			Protocols:              &protocols,
			TLSHandshakeTimeout:    timeout,
			MaxIdleConnsPerHost:    connections,
			IdleConnTimeout:        idleTimeout,
			MaxResponseHeaderBytes: maxHeaderBytes,
		},
	}
}

// Cause keeps the part of an error from net/http that is safe to show: the rest may quote the URL,
// or whatever the server sent. limit names the timeout.
func Cause(err error, limit string) error {
	if errors.Is(err, context.Canceled) {
		return context.Canceled
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return errors.New("it took longer than " + limit)
	}
	if cause, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return cause
	}
	if cause, ok := errors.AsType[*net.OpError](err); ok {
		return cause
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errors.New("the connection was closed")
	}
	return errors.New("the connection failed, or did not carry the expected protocol")
}

// RetryAfter reads that header as seconds or as a date. It is capped, so that one wild value
// cannot park the work for days.
func RetryAfter(header http.Header, now time.Time) time.Duration {
	value := header.Get("Retry-After")
	seconds, _ := strconv.ParseUint(value, 10, 32) // 0 if it is no number, and the most if too large
	wait := time.Duration(seconds) * time.Second
	if at, err := http.ParseTime(value); err == nil {
		wait = at.Sub(now)
	}
	return min(max(wait, 0), maxRetryAfter)
}
