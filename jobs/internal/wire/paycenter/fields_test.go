package paycenter

import (
	"encoding/json"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"

	"payrecon/jobs/internal/wire/soap"
	"payrecon/recon"
)

func TestOverridesChangeWhatIsSentAndRead(t *testing.T) {
	hub, _ := newHub(t, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		const ending = `"CreditTransferDescription":{"UserName":"ops"}},"Money":{"Value":50.13}}`
		if r.Method == http.MethodPost && (r.RequestURI != "/v3/123456780/pay" || !strings.HasSuffix(string(body), ending)) ||
			r.Method == http.MethodGet && r.URL.Path != transfers {
			t.Errorf("got %s %s %s", r.Method, r.RequestURI, body)
		}
		reply(200, `{"PmtHubTrakId":"T1","Status":"OK","Amount":{"Value":50.13},"Payment":{"State":"Accepted"}}`)(w, r)
	})
	client := newClient(t, Config{URL: hub.URL, Fields: map[string]string{
		"send_path": "/v3/{routing_number}/pay", "user_name": "ops", "request_amount": "Money.Value", "request_originator_type": "",
		"reply_status": "Payment.State", "reply_amount": "Amount.Value",
	}})
	want := recon.Details{TrackID: "T1", Status: "Accepted", Amount: 5013}
	if got := client.Send(t.Context(), transfer); got.Details != want {
		t.Errorf("got %+v", got)
	}
	if got, err := client.LookUp(t.Context(), byRequestID); got.Details != want {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestBadOverridesAreRefusedAndNothingLeaves(t *testing.T) {
	hub, _ := newHub(t, reply(200, pending))
	for _, c := range []struct {
		api              recon.API
		key, value, says string
	}{
		{"", "amount", "A", "paycenter.fields.amount is not a field of the pipa API: use send_path, user_name, request_debtor_name"},
		{recon.Legacy, "request_fee", "Fee", "request_fee is not a field of the legacy API"},
		{recon.Legacy, "request_reference", "", "names joined by dots"},
		{"", "request_amount", "A..B", "names joined by dots"},
		{"", "request_fee", "", "names joined by dots"},
		{"", "request_fee", inDescription + "amount", "collides with paycenter.fields.request_amount"},
		{"", "request_notes", "CreditTransfer.Debtor", "collides"},
		{"", "request_notes", inDescription + "Amount.Notes", "collides"},
		{"", "reply_amount", "Totals.TransferFee", "collides"},
		{"", "reply_debtor_account", "AccountNumber", "collides"},
		{"", "send_path", "pay", "no host or query"},
		{"", "send_path", "/pay?x=1", "no host or query"},
		{"", "send_path", "/{bank}/pay", "no host or query"},
		{"", "user_name", " ", "ASCII"},
		{"v3", "user_name", "ops", "paycenter.api"},
	} {
		config := Config{URL: hub.URL, API: c.api, Fields: map[string]string{c.key: c.value}}
		wantError(t, CheckFields(config), c.says)
		client := newClient(t, config)
		wantError(t, client.Send(t.Context(), transfer).Problem, c.says)
		_, err := client.LookUp(t.Context(), byRequestID)
		wantError(t, err, c.says)
	}
	if calls := hub.calls.Load(); calls != 0 {
		t.Errorf("%d requests left", calls)
	}
}

func TestAssumptionsShowTheValueInForce(t *testing.T) {
	got := Assumptions(Config{API: recon.Legacy, Table: "paycenter.legacy", Fields: map[string]string{"reply_status": "State"}})
	for _, want := range []soap.Assumption{
		{What: "where a reply has the status", Value: "State", Setting: "paycenter.legacy.fields.reply_status"},
		{What: "where a request has the amount", Value: inDescription + "Amount", Setting: "paycenter.legacy.fields.request_amount"},
	} {
		if !slices.Contains(got, want) {
			t.Errorf("%v is not in %v", want, got)
		}
	}
}

// Whatever override is accepted, the body is JSON that has each value in its own place.
func FuzzOverrides(f *testing.F) {
	f.Add("request_notes", "CreditTransfer.Memo")
	f.Add("request_fee", "CreditTransfer")
	f.Fuzz(func(t *testing.T, name, value string) {
		c, err := newContract(Config{Fields: map[string]string{name: value}})
		if err != nil {
			return
		}
		full := transfer
		full.Fee, full.Notes = 25, "note"
		body, _ := c.paymentBody(full)
		root, err := parseJSON(body)
		for k, want := range map[key]json.Token{requestAmount: json.Number("50.13"), requestFee: json.Number("0.25"), requestCreditorAccount: "778899"} {
			if found := root.at(c.path(k)...); err != nil || len(found) != 1 || found[0].value != want {
				t.Fatalf("%s lacks %s: %v", body, k, err)
			}
		}
	})
}
