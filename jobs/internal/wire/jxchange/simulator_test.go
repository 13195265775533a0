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
		TokenURL: s["token_url"], ClientID: s["client_id"], Key: simulator.CoreKey(), Core: Core(s["core"]),
		RoutingNumber: simulator.RoutingNumber, Environment: s["environment"], ConsumerName: s["consumer_name"],
		ConsumerProduct: s["consumer_product"], PageSize: 3, Now: now,
	})
	t.Cleanup(client.Close)
	return client
}

// playFriday gives a simulator whose Friday has closed with twenty payments, and its clock.
func playFriday(t *testing.T, core simulator.Core) (*simulator.Simulator, func() time.Time) {
	t.Helper()
	var elapsed atomic.Int64
	clock := func() time.Time { return friday.Start(time.UTC).Add(15*time.Hour + time.Duration(elapsed.Load())) }
	sim, err := simulator.Start(simulator.Config{Seed: 1, Now: clock, WrongTypeFaults: true, Core: core})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(sim.Close)
	for range 20 {
		sim.Receive()
	}
	elapsed.Store(int64(48 * time.Hour))
	if n := len(sim.Books().Postings); n < 20 {
		t.Fatalf("the books have %d postings", n)
	}
	return sim, clock
}

func onEachCore(t *testing.T, test func(*testing.T, *simulator.Simulator, func() time.Time)) {
	for _, core := range []simulator.Core{simulator.SilverLake, simulator.CIF2020, simulator.CoreDirector} {
		t.Run(string(core), func(t *testing.T) {
			t.Parallel()
			sim, clock := playFriday(t, core)
			test(t, sim, clock)
		})
	}
}

var (
	kinds    = map[simulator.AccountType]AccountType{simulator.Checking: Checking, simulator.Savings: Savings}
	clearing = Search{Account: simulator.ClearingAccount, Type: GeneralLedger, Days: search.Days}
)

func TestHistoryAgreesWithTheSimulatorsBooks(t *testing.T) { onEachCore(t, agreesWithTheBooks) }

func agreesWithTheBooks(t *testing.T, sim *simulator.Simulator, clock func() time.Time) {
	books := sim.Books().Postings
	for _, oauth := range []bool{false, true} {
		client := simulatedClient(t, sim, oauth, clock)
		for _, want := range books {
			for sign, s := range map[recon.Cents]Search{
				1:  {Account: recon.Account(want.Account), Type: kinds[want.AccountType], Days: search.Days},
				-1: clearing,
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
		if books[0].AccountType == simulator.Savings {
			otherType.Type = Checking
		}
		if _, err := client.History(t.Context(), otherType); !errors.Is(err, ErrNoAccount) {
			t.Errorf("the wrong type of account gave %v", err)
		}
		quiet := clearing
		quiet.Days = recon.Range{From: friday - 1, To: friday - 1}
		if got, err := client.History(t.Context(), quiet); err != nil || got.Postings != nil {
			t.Errorf("an empty day gave %v, %v", got.Postings, err)
		}
		if err := client.Check(t.Context(), Search{}); err != nil {
			t.Error(err)
		}
	}
}

func TestEachTokenHasAnAssertionOfItsOwn(t *testing.T) {
	sim, clock := playFriday(t, "")
	client := simulatedClient(t, sim, true, clock)
	for range 2 {
		client.token.Store(nil)
		if err := client.Check(t.Context(), clearing); err != nil {
			t.Error(err)
		}
	}
	late := simulatedClient(t, sim, true, func() time.Time { return clock().Add(-time.Minute) })
	wantError(t, late.Check(t.Context(), clearing), "this host's clock")
}

func TestAWithheldAmountIsNotZero(t *testing.T) {
	sim, clock := playFriday(t, "")
	client, first := simulatedClient(t, sim, false, clock), sim.Books().Postings[0]
	for _, restriction := range []string{"Hid", "NoAccess"} {
		sim.WithholdAmounts(restriction)
		for _, s := range []Search{clearing, {Account: recon.Account(first.Account), Type: kinds[first.AccountType], Days: search.Days}} {
			_, err := client.History(t.Context(), s)
			wantError(t, err, "its Amt is withheld")
		}
	}
}

func TestCostCentresAreToldApart(t *testing.T) {
	onEachCore(t, func(t *testing.T, sim *simulator.Simulator, clock func() time.Time) {
		client := simulatedClient(t, sim, false, clock)
		alone, err := client.History(t.Context(), clearing)
		if err != nil {
			t.Fatal(err)
		}
		sim.ShareClearingAccount()
		if _, err = client.History(t.Context(), clearing); !errors.Is(err, ErrShared) {
			t.Errorf("two cost centres gave %v", err)
		}
		wantError(t, err, `"10" and "20": list those that clear instant payments in ledger.jxchange.gl_cost_centers`)

		s := clearing
		s.CostCenters, s.Products = []string{simulator.CostCenter}, []string{simulator.Product}
		if got, err := client.History(t.Context(), s); err != nil || !slices.Equal(got.Postings, alone.Postings) {
			t.Errorf("one cost centre gave %v, %v", got.Postings, err)
		}
		searches := sim.Books().Searches
		if last := searches[len(searches)-1]; (last.CostCenter+last.Product == "107") != (client.config.Core == SilverLake) {
			t.Errorf("asked %+v", last)
		}
		s.CostCenters = []string{"0" + simulator.CostCenter, simulator.OtherCostCenter}
		if got, err := client.History(t.Context(), s); err != nil || len(got.Postings) != 2*len(alone.Postings) {
			t.Errorf("both gave %d postings, %v", len(got.Postings), err)
		}
	})
}
