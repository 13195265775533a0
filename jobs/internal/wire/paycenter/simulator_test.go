package paycenter

import (
	"testing"

	"github.com/pelletier/go-toml/v2"

	"payrecon/fixtures/simulator"
	"payrecon/recon"
)

func TestAPaymentThroughTheSimulator(t *testing.T) {
	for _, api := range []recon.API{recon.PIPA, recon.Legacy} {
		t.Run(string(api), func(t *testing.T) { payThroughTheSimulator(t, api) })
	}
}

func payThroughTheSimulator(t *testing.T, api recon.API) {
	sim, err := simulator.Start(simulator.Config{Seed: 1})
	if err != nil {
		t.Fatal(err)
	}
	defer sim.Close()
	var settings struct {
		PayCenter struct {
			URL      string
			ClientID string `toml:"client_id"`
		}
	}
	if err := toml.Unmarshal([]byte(sim.SettingsFor(simulator.Options{API: simulator.API(api)})), &settings); err != nil {
		t.Fatal(err)
	}
	client := New(Config{
		URL: settings.PayCenter.URL, ClientID: settings.PayCenter.ClientID,
		Secret: sim.Secrets()["PAYRECON_PAYCENTER_SECRET"], Institution: bank, API: api,
	})
	defer client.Close()
	payment := transfer
	payment.Fee, payment.Notes = 25, "PAY-1"
	if api == recon.Legacy {
		payment.Fee = 0
	}

	if got, err := client.LookUp(t.Context(), byRequestID); got.Kind != recon.NotFound {
		t.Fatalf("before sending: %+v, %v", got, err)
	}
	sent := client.Send(t.Context(), payment)
	if disposition(sent) != recon.Taken {
		t.Fatalf("sending: %s, %v", sent.InWords(), sent.Problem)
	}
	if api == recon.PIPA {
		if again := client.Send(t.Context(), payment); disposition(again) != recon.SeenBefore || again.TrackID != sent.TrackID {
			t.Errorf("sending again: %s %s", again.InWords(), again.Raw)
		}
	}
	made := sim.Books().Payments[0]
	if api == recon.Legacy {
		made.ReceiptID = "" // its replies have no receipt
	}
	for _, q := range []Query{byRequestID, {TrackID: sent.TrackID}} {
		got, err := client.LookUp(t.Context(), q)
		if err != nil || string(got.TrackID) != made.TrackIDs[0] || string(got.ReceiptID) != made.ReceiptID ||
			got.Amount != payment.Amount || got.Fee != payment.Fee ||
			got.DebtorAccount != payment.DebtorAccount || got.CreditorAccount != payment.CreditorAccount {
			t.Errorf("%+v: read %+v from %s, %v", q, got.Details, got.Raw, err)
		}
	}
}
