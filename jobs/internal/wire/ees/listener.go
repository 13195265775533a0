package ees

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"strings"
	"time"

	"payrecon/jobs/internal/wire/soap"
)

const (
	maxDeliveryBytes = 64 << 20
	// maxOpeningBytes is all that is read from a sender who has not yet been let in.
	maxOpeningBytes = 64 << 10
	deliveryTimeout = time.Minute
)

// Listener receives pushed events (EESEventAdd), at whatever path it is given. It bounds the time
// for a request's body. The server must bound that for its headers.
type Listener struct {
	// Username and Password are taken from a UsernameToken or from HTTP Basic. With no password,
	// nobody is let in.
	Username, Password string
	// Keep must store a delivery for good before it returns nil. The bytes are as they came, for
	// [Events] to read, except that the password is blanked and UTF-16 has become UTF-8. They
	// may not be readable: a refusal would only bring them again, and block those behind them.
	Keep func(ctx context.Context, raw []byte) error
	// Now is time.Now if nil, and Log is silent.
	Now func() time.Time
	Log *slog.Logger
}

func (l Listener) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	received := time.Now()
	_ = http.NewResponseController(w).SetReadDeadline(received.Add(deliveryTimeout)) // fails only where there is no connection
	if l.Now != nil {
		received = l.Now()
	}
	log := cmp.Or(l.Log, slog.New(slog.DiscardHandler)).With("sender", r.RemoteAddr)

	raw, caller, refused := l.receive(w, r)
	if refused != nil {
		log.Warn("refused a delivery of events", "reason", refused.reason)
		soap.Refuse(w, refused.httpStatus, refused.code, refused.reason)
		return
	}
	if err := l.Keep(r.Context(), raw); err != nil {
		log.Error("could not store a delivery of events, so did not acknowledge it", "cause", err)
		soap.Refuse(w, http.StatusInternalServerError, soap.ServerFault, "the delivery was not stored: send it again")
		return
	}
	caller.XMLName.Local = callerName
	if err := soap.Respond(w, acknowledgement{Caller: caller}, received); err != nil {
		log.Warn("stored a delivery of events, but could not acknowledge it", "cause", err)
	}
}

type refusal struct {
	httpStatus int
	code       soap.FaultCode
	reason     string
}

// receive returns a delivery that is fit to keep, and the header to echo.
func (l Listener) receive(w http.ResponseWriter, r *http.Request) ([]byte, element, *refusal) {
	if r.Method != http.MethodPost {
		w.Header().Set("Allow", http.MethodPost)
		return nil, element{}, &refusal{http.StatusMethodNotAllowed, soap.ClientFault, "events are delivered by POST"}
	}
	if coding := r.Header.Get("Content-Encoding"); coding != "" && !strings.EqualFold(coding, "identity") {
		return nil, element{}, &refusal{http.StatusUnsupportedMediaType, soap.ClientFault, "a delivery must not be compressed"}
	}
	body := http.MaxBytesReader(w, r.Body, maxDeliveryBytes)
	var raw bytes.Buffer
	if _, err := raw.ReadFrom(io.LimitReader(body, maxOpeningBytes)); err != nil {
		return nil, element{}, unreceived(err)
	}
	o := readOpening(asUTF8(raw.Bytes()))

	const wrong = "the user name or the password is wrong"
	switch username, password, _ := r.BasicAuth(); {
	case l.admits(credentials{username, password}), o.token != nil && l.admits(*o.token):
	case o.token != nil:
		return nil, element{}, &refusal{http.StatusInternalServerError, soap.FailedAuthentication, wrong}
	default: // some senders offer Basic only when challenged
		w.Header().Set("WWW-Authenticate", `Basic realm="payrecon"`)
		return nil, element{}, &refusal{http.StatusUnauthorized, soap.FailedAuthentication, wrong}
	}
	if _, err := raw.ReadFrom(body); err != nil {
		return nil, element{}, unreceived(err)
	}
	return withoutPassword(asUTF8(raw.Bytes())), o.caller, nil
}

func unreceived(err error) *refusal {
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return &refusal{http.StatusRequestEntityTooLarge, soap.ClientFault,
			fmt.Sprintf("the delivery is over the limit of %d MiB: send fewer events at once", maxDeliveryBytes>>20)}
	}
	return &refusal{http.StatusBadRequest, soap.ClientFault, fmt.Sprintf("the delivery broke off, or took over %s", deliveryTimeout)}
}

// admits compares hashes, so that the time it takes tells not even a length.
func (l Listener) admits(given credentials) bool {
	same := func(a, b string) int {
		x, y := sha256.Sum256([]byte(a)), sha256.Sum256([]byte(b))
		return subtle.ConstantTimeCompare(x[:], y[:])
	}
	return same(given.Username, l.Username)&same(given.Password, l.Password) == 1 && l.Password != ""
}
