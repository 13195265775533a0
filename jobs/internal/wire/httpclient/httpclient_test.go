package httpclient

import (
	"net/http"
	"testing"
	"time"
)

var now = time.Date(2026, 5, 22, 12, 0, 0, 0, time.UTC)

func TestRetryAfter(t *testing.T) {
	for value, want := range map[string]time.Duration{
		"": 0, "soon": 0, "-5": 0, "7": 7 * time.Second, "99999999999999999999": time.Hour,
		"Fri, 22 May 2026 12:02:00 GMT": 2 * time.Minute, "Fri, 22 May 2026 11:00:00 GMT": 0,
	} {
		if got := RetryAfter(http.Header{"Retry-After": {value}}, now); got != want {
			t.Errorf("%q gave %s, want %s", value, got, want)
		}
	}
}

func FuzzRetryAfter(f *testing.F) {
	f.Add("7")
	f.Add("Fri, 22 May 2026 12:02:00 GMT")
	f.Fuzz(func(t *testing.T, value string) {
		if got := RetryAfter(http.Header{"Retry-After": {value}}, now); got < 0 || got > maxRetryAfter {
			t.Fatalf("got %s", got)
		}
	})
}
