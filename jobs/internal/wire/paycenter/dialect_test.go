package paycenter

import (
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"payrecon/fixtures/simulator"
	"payrecon/recon"
)

// legacyBank returns a maker of clients for one simulator, and a way to let its payments settle.
func legacyBank(t *testing.T, dialect simulator.Dialect) (clientWith func(fields map[string]string) *Client, settle func()) {
	t.Helper()
	var elapsed atomic.Int64
	start := time.Now()
	sim, err := simulator.Start(simulator.Config{Seed: 1, Dialect: dialect, Now: func() time.Time { return start.Add(time.Duration(elapsed.Load())) }})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(sim.Close)
	return func(fields map[string]string) *Client {
		client := New(Config{
			URL: sim.URLs().Legacy, ClientID: "payrecon-simulated", Secret: sim.Secrets()["PAYRECON_PAYCENTER_SECRET"],
			Institution: bank, API: recon.Legacy, Fields: fields,
		})
		t.Cleanup(client.Close)
		return client
	}, func() { elapsed.Add(int64(time.Minute)) }
}

func TestLegacyLookupsFollowTheSendPath(t *testing.T) {
	clientWith, _ := legacyBank(t, simulator.Dialect{})
	fedNow := clientWith(map[string]string{"send_path": strings.Replace(v1Path, "/rtp/", "/fednow/", 1)})
	sent := fedNow.Send(t.Context(), transfer)
	for _, q := range []Query{byRequestID, {TrackID: sent.TrackID}} {
		if got, err := fedNow.LookUp(t.Context(), q); got.Kind != recon.Found {
			t.Errorf("%+v on its own rail: %s, %v", q, got.Kind, err)
		}
		if got, err := clientWith(nil).LookUp(t.Context(), q); got.Kind != recon.NotFound {
			t.Errorf("%+v on the other rail: %s, %v", q, got.Kind, err)
		}
	}
}

func TestLegacyStatusesInTheAPIsOwnWords(t *testing.T) {
	clientWith, settle := legacyBank(t, simulator.Dialect{LegacyStatuses: map[simulator.Outcome]string{simulator.Pending: "Accepted", simulator.Accepted: "Delivered"}})
	whole := clientWith(map[string]string{"status_pending": "Accepted", "status_accepted": "delivered"})
	half := clientWith(map[string]string{"status_accepted": "Delivered"})
	want := func(client *Client, status string) {
		t.Helper()
		if got, err := client.LookUp(t.Context(), byRequestID); got.Status != status {
			t.Errorf("got %q (%v), want %q", got.Status, err, status)
		}
	}
	whole.Send(t.Context(), transfer)
	want(whole, "Pending")
	want(half, "Accepted (not Delivered)")
	settle()
	want(whole, "Accepted")
	want(clientWith(nil), "Delivered")
	wantError(t, CheckFields(Config{API: recon.Legacy, Fields: map[string]string{"status_failed": "rejected"}}), "a word of its own")
}

func TestOnlyTheNamedLegacyCodeMeansNotFound(t *testing.T) {
	clientWith, _ := legacyBank(t, simulator.Dialect{})
	if got, err := clientWith(map[string]string{"not_found_code": "E761"}).LookUp(t.Context(), byRequestID); got.Kind != recon.NotFound {
		t.Errorf("its own code: %s, %v", got.Kind, err)
	}
	if got, err := clientWith(map[string]string{"not_found_code": "E1"}).LookUp(t.Context(), byRequestID); err == nil {
		t.Errorf("another code passed for %s", got.Kind)
	}
}
