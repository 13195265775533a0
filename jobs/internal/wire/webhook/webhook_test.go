package webhook

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

// The convention's published test vector.
const (
	secret    = secretPrefix + "MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw"
	signature = "v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE="
)

var message = Message{ID: "msg_p5jXN8AQM9LWM0D4loKWxJek", Timestamp: time.Unix(1614265330, 0), Body: []byte(`{"test": 2432232314}`)}

func deliver(t *testing.T, m Message, timeout time.Duration, handler http.HandlerFunc) (Result, int32) {
	t.Helper()
	var calls atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		calls.Add(1)
		handler(w, r)
	}))
	defer server.Close()
	client, err := New(Config{URL: server.URL + "/private", Secret: secret, Timeout: timeout})
	if err != nil {
		t.Fatal(err)
	}
	defer client.Close()
	result := client.Deliver(t.Context(), m)
	if result.Delivered != (result.Problem == nil) || !result.Delivered && strings.Contains(result.Problem.Error(), "private") {
		t.Errorf("got %+v", result)
	}
	return result, calls.Load()
}

func TestADeliveryMatchesThePublishedVector(t *testing.T) {
	got, _ := deliver(t, message, 0, func(w http.ResponseWriter, r *http.Request) {
		if body, _ := io.ReadAll(r.Body); string(body) != string(message.Body) || r.Header.Get("webhook-id") != message.ID ||
			r.Header.Get("webhook-timestamp") != "1614265330" || r.Header.Get("webhook-signature") != signature {
			t.Errorf("got %v %s", r.Header, body)
		}
		for err := error(nil); err == nil; { // a reply without end must not hold the client
			_, err = w.Write(make([]byte, 4096))
		}
	})
	if !got.Delivered {
		t.Errorf("got %+v", got)
	}
}

func TestAnythingButSuccessIsToBeRetried(t *testing.T) {
	for _, c := range []struct {
		status int
		header string
		wait   time.Duration
	}{
		{307, "", 0}, {302, "", 0}, {401, "soon", 0}, {429, "7", 7 * time.Second}, {500, "99999999999", time.Hour},
		{503, message.Timestamp.Add(time.Minute).UTC().Format(http.TimeFormat), time.Minute},
	} {
		got, calls := deliver(t, message, 0, func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Retry-After", c.header)
			http.Redirect(w, r, "/private", c.status)
		})
		if got.Delivered || got.HTTPStatus != c.status || got.RetryAfter != c.wait || calls != 1 {
			t.Errorf("%+v: got %+v after %d calls", c, got, calls)
		}
	}
}

func TestASilentReceiverTimesOut(t *testing.T) {
	got, _ := deliver(t, message, 50*time.Millisecond, func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		<-r.Context().Done()
	})
	if got.Delivered || got.HTTPStatus != 0 {
		t.Errorf("got %+v", got)
	}
}

func TestBadInputIsRefused(t *testing.T) {
	for _, id := range []string{"", "a.b", "a\r\nb"} {
		if got, calls := deliver(t, Message{ID: id}, 0, func(http.ResponseWriter, *http.Request) {}); got.Delivered || calls != 0 {
			t.Errorf("%q: got %+v", id, got)
		}
	}
	const address = "http://127.0.0.1/"
	for _, config := range []Config{{URL: address}, {URL: address, Secret: "whsec_private!"}, {URL: address, Secret: "whsec_c2hvcnQ="}, {URL: "private", Secret: secret}} {
		if _, err := New(config); err == nil || strings.Contains(err.Error(), "private") {
			t.Errorf("%+v: got %v", config, err)
		}
	}
}
