package ees

import (
	"context"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/pelletier/go-toml/v2"

	"payrecon/fixtures/simulator"
)

func TestTheSimulatorAcceptsTheAcknowledgement(t *testing.T) {
	var elapsed, kept atomic.Int64
	clock := func() time.Time { return now.Add(time.Duration(elapsed.Load())) }
	sim, err := simulator.Start(simulator.Config{Seed: 1, Now: clock})
	if err != nil {
		t.Fatal(err)
	}
	defer sim.Close()
	var settings struct{ EES struct{ Username string } }
	if err := toml.Unmarshal([]byte(sim.Settings("")), &settings); err != nil {
		t.Fatal(err)
	}
	secret := sim.Secrets()["PAYRECON_EES_PASSWORD"]
	server := httptest.NewServer(Listener{Username: settings.EES.Username, Password: secret, Now: clock, Keep: func(_ context.Context, raw []byte) error {
		if strings.Contains(string(raw), secret) {
			t.Error("the password was kept")
		}
		events, err := readAll(string(raw))
		kept.Add(int64(len(events)))
		return err
	}})
	defer server.Close()

	for _, basic := range []bool{false, true} {
		sim.Receive()
		elapsed.Add(int64(time.Minute))
		if n, err := sim.Push(t.Context(), simulator.PushTarget{URL: server.URL, Basic: basic, Password: "wrong"}); n != 0 || err == nil {
			t.Errorf("a wrong password had %d events acknowledged", n)
		}
		n, err := sim.Push(t.Context(), simulator.PushTarget{URL: server.URL, Basic: basic})
		if stored := kept.Swap(0); err != nil || n == 0 || int64(n) != stored {
			t.Errorf("Basic %t: %d acknowledged and %d kept: %v", basic, n, stored, err)
		}
	}
}
