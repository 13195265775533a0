package paycenter

import (
	"errors"
	"net/http"
	"testing"
	"time"

	"payrecon/recon"
)

func TestLookUpPrefersTheTrackID(t *testing.T) {
	for want, q := range map[string]Query{
		"?X-Request-ID=" + string(transfer.RequestID): byRequestID,
		"/a%2Fb%3Fc": {TrackID: "a/b?c", RequestID: transfer.RequestID},
	} {
		_, client := newHub(t, func(w http.ResponseWriter, r *http.Request) {
			if r.Method != http.MethodGet || r.RequestURI != transfers+want {
				t.Errorf("got %s %s", r.Method, r.RequestURI)
			}
			reply(200, pending)(w, r)
		})
		got, err := client.LookUp(t.Context(), q)
		if err != nil || got.Kind != recon.Found || got.Asked != q.TrackID || got.TrackID != "T1" || string(got.Raw) != pending {
			t.Errorf("got %+v, %v", got, err)
		}
	}
}

func TestLookUpAcceptsOnlyADefiniteAnswer(t *testing.T) {
	for name, c := range map[string]struct {
		handler http.HandlerFunc
		want    recon.ObservationKind
		says    string
	}{
		"status alone":       {handler: reply(200, `{"Status":"Failed"}`), want: recon.Found},
		"new status":         {handler: reply(200, `{"PmtHubTrakId":"T1","Status":"Held"}`), want: recon.Found},
		"not found":          {handler: reply(404, refusal("70761")), want: recon.NotFound},
		"wrong path":         {handler: reply(404, private), says: "paycenter.url"},
		"another code":       {handler: reply(404, refusal("70700")), says: "code 70700"},
		"another status":     {handler: reply(500, refusal("70761")), says: "HTTP 500"},
		"success in name":    {handler: reply(200, `{"Status":"Failed","Details":[{"Code":70761}]}`), says: "no payment"},
		"empty object":       {handler: reply(200, `{}`), says: "no payment"},
		"health check":       {handler: reply(200, `{"Status":"OK"}`), says: "no payment"},
		"error with details": {handler: reply(500, pending), says: "HTTP 500"},
		"inexact amount":     {handler: reply(200, `{"Status":"Accepted","Amount":"1,000"}`), says: "Amount is not an amount"},
		"dropped":            {handler: rawReply(""), says: "no reply"},
		"cut not-found":      {handler: rawReply("HTTP/1.1 404 No\r\nContent-Length: 999\r\n\r\n" + refusal("70761")), says: "broke off"},
	} {
		t.Run(name, func(t *testing.T) {
			_, client := newHub(t, c.handler)
			got, err := client.LookUp(t.Context(), byRequestID)
			if _, failed := errors.AsType[*ServiceError](err); got.Kind != c.want || failed != (c.want == "") {
				t.Fatalf("got %q and %v, want %q", got.Kind, err, c.want)
			}
			if c.want == "" {
				wantError(t, err, c.says)
			}
		})
	}
}

func TestLookUpOfNothingAsksNothing(t *testing.T) {
	hub, client := newHub(t, reply(404, refusal("70761")))
	if _, err := client.LookUp(t.Context(), Query{}); err == nil || hub.calls.Load() != 0 {
		t.Errorf("got %v after %d calls", err, hub.calls.Load())
	}
}

func TestRetryAfterReachesTheCaller(t *testing.T) {
	throttle := func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Retry-After", "7")
		reply(429, "{}")(w, r)
	}
	hub, onCalls := newHub(t, throttle)
	for _, client := range []*Client{onCalls, newClient(t, Config{URL: hub.URL + "/tokens-too"})} {
		_, err := client.LookUp(t.Context(), byRequestID)
		if failure, ok := errors.AsType[*ServiceError](err); !ok || failure.RetryAfter != 7*time.Second {
			t.Errorf("the lookup gave %#v", err)
		}
		if answer := client.Send(t.Context(), transfer); answer.RetryAfter != 7*time.Second || disposition(answer) != recon.NotTaken {
			t.Errorf("the POST gave %+v", answer)
		}
	}
}
