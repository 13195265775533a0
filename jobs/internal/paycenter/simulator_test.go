package paycenter

import (
	"testing"

	"github.com/pelletier/go-toml/v2"

	"payrecon/fixtures/simulator"
	"payrecon/recon"
)

func TestAPaymentThroughTheSimulator(t *testing.T) {
	sim, err := simulator.Start(simulator.Config{Seed: 1})
	if err != nil {
		t.Fatal(err)
	}
	defer sim.Close()
	var settings struct {
		PayCenter struct {
			ClientID string `toml:"client_id"`
		}
	}
	if err := toml.Unmarshal([]byte(sim.Settings("")), &settings); err != nil {
		t.Fatal(err)
	}
	client := New(Config{
		URL: sim.URLs().PayCenter, ClientID: settings.PayCenter.ClientID,
		Secret: sim.Secrets()["PAYRECON_PAYCENTER_SECRET"], Institution: bank,
	})
	defer client.Close()
	payment := transfer
	payment.Fee, payment.Notes = 25, "PAY-1"

	if got, err := client.LookUp(t.Context(), byRequestID); got.Kind != recon.NotFound {
		t.Fatalf("before sending: %+v, %v", got, err)
	}
	sent := client.Send(t.Context(), payment)
	if disposition(sent) != recon.Taken {
		t.Fatalf("sending: %s, %v", sent.InWords(), sent.Problem)
	}
	if again := client.Send(t.Context(), payment); disposition(again) != recon.SeenBefore || again.TrackID != sent.TrackID {
		t.Errorf("sending again: %s %s", again.InWords(), again.Raw)
	}
	made := sim.Books().Payments[0]
	for _, q := range []Query{byRequestID, {TrackID: sent.TrackID}} {
		got, err := client.LookUp(t.Context(), q)
		if err != nil || string(got.TrackID) != made.TrackIDs[0] || string(got.ReceiptID) != made.ReceiptID ||
			got.Amount != payment.Amount || got.Fee != payment.Fee ||
			got.DebtorAccount != payment.DebtorAccount || got.CreditorAccount != payment.CreditorAccount {
			t.Errorf("%+v: read %+v from %s, %v", q, got.Details, got.Raw, err)
		}
	}
}
