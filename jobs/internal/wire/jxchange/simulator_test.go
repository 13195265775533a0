package jxchange

import (
	"errors"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/pelletier/go-toml/v2"

	"payrecon/fixtures/simulator"
	"payrecon/recon"
)

func simulatedClient(t *testing.T, sim *simulator.Simulator, oauth bool, now func() time.Time) *Client {
	t.Helper()
	var settings struct {
		Ledger struct{ JXchange map[string]string }
	}
	if err := toml.Unmarshal([]byte(sim.SettingsFor(simulator.Options{History: simulator.GLHistSrch, OAuth: oauth})), &settings); err != nil {
		t.Fatal(err)
	}
	s := settings.Ledger.JXchange
	client := New(Config{
		URL: s["url"], Username: s["username"], Password: sim.Secrets()["PAYRECON_JXCHANGE_PASSWORD"],
		TokenURL: s["token_url"], ClientID: s["client_id"], Secret: sim.Secrets()["PAYRECON_JXCHANGE_SECRET"],
		RoutingNumber: simulator.RoutingNumber, Environment: s["environment"], ConsumerName: s["consumer_name"],
		ConsumerProduct: s["consumer_product"], PageSize: 3, Now: now,
	})
	t.Cleanup(client.Close)
	return client
}

func TestHistoryAgreesWithTheSimulatorsBooks(t *testing.T) {
	var elapsed atomic.Int64
	clock := func() time.Time { return friday.Start(time.UTC).Add(15*time.Hour + time.Duration(elapsed.Load())) }
	sim, err := simulator.Start(simulator.Config{Seed: 1, Now: clock, WrongTypeFaults: true})
	if err != nil {
		t.Fatal(err)
	}
	defer sim.Close()
	for range 20 {
		sim.Receive()
	}
	elapsed.Store(int64(48 * time.Hour))
	books := sim.Books().Postings
	if len(books) < 20 {
		t.Fatalf("the books have %d postings", len(books))
	}

	for _, oauth := range []bool{false, true} {
		client := simulatedClient(t, sim, oauth, clock)
		for _, want := range books {
			for sign, s := range map[recon.Cents]Search{
				1:  {Account: recon.Account(want.Account), Type: AccountType(want.AccountType), Days: search.Days},
				-1: {Account: simulator.ClearingAccount, Type: GeneralLedger, Days: search.Days},
			} {
				got, err := client.History(t.Context(), s)
				if !slices.ContainsFunc(got.Postings, func(p recon.Posting) bool {
					words := strings.Fields(strings.NewReplacer("[", "", "]", "").Replace(p.Reference + " " + p.Description))
					return p.Amount == sign*recon.Cents(want.Amount) && string(p.ReceiptID) == want.ReceiptID &&
						(want.Reference == "" || slices.Contains(words, want.Reference))
				}) {
					t.Fatalf("%+v is not in %+v: %v", want, got.Postings, err)
				}
			}
		}
		otherType := Search{Account: recon.Account(books[0].Account), Type: Savings, Days: search.Days}
		if AccountType(books[0].AccountType) == Savings {
			otherType.Type = Checking
		}
		if _, err := client.History(t.Context(), otherType); !errors.Is(err, ErrNoAccount) {
			t.Errorf("the wrong type of account gave %v", err)
		}
		if err := client.Check(t.Context(), Search{}); err != nil {
			t.Error(err)
		}
	}
}
