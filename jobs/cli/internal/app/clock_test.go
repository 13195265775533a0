package app

import (
	"log/slog"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"payrecon/sql/storetest"
)

func TestThePagesChangeNothingOnceTheClockHasGoneWrong(t *testing.T) {
	t.Parallel()
	var drift time.Duration
	clock := func() time.Time { return time.Now().Add(drift) }
	a, err := Open(t.Context(), parse(t, minimal), Host{
		DatabaseURL: storetest.URL(t), Getenv: func(string) string { return "" }, Now: clock, SystemClock: clock, Log: slog.New(slog.DiscardHandler),
	})
	if err != nil {
		t.Fatal(err)
	}
	defer a.Close()
	routes := a.routes(t.Context(), http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	for _, c := range []struct {
		drift  time.Duration
		method string
		want   int
	}{{0, http.MethodPost, http.StatusOK}, {time.Hour, http.MethodGet, http.StatusOK}, {time.Hour, http.MethodPost, http.StatusServiceUnavailable}} {
		drift = c.drift
		reply := httptest.NewRecorder()
		if routes.ServeHTTP(reply, httptest.NewRequest(c.method, "/reports/1/sign", nil)); reply.Code != c.want {
			t.Errorf("%s with a drift of %s answers %d, want %d", c.method, c.drift, reply.Code, c.want)
		}
	}
}
