package paycenter

import (
	"encoding/json"
	"errors"

	"payrecon/recon"
)

// errFeeNotCarried is the problem with a transfer whose fee the API has no place for. It is not sent.
var errFeeNotCarried = errors.New("the legacy API cannot carry a fee: cancel the transfer, or send it by PIPA")

func (c contract) paymentBody(t recon.Transfer) ([]byte, error) {
	values := map[key]json.Token{
		requestDebtorName:      t.DebtorName,
		requestDebtorAccount:   string(t.DebtorAccount),
		requestDebtorType:      string(t.DebtorAccountType),
		requestCreditorName:    t.CreditorName,
		requestCreditorAccount: string(t.CreditorAccount),
		requestCreditorRouting: string(t.CreditorRouting),
		requestAmount:          json.Number(t.Amount.String()),
		requestOriginatorType:  string(t.OriginatorType),
		requestUserName:        c.values[userName],
		requestNotes:           t.Notes,
		requestReference:       string(t.RequestID),
	}
	if t.Fee != 0 {
		if c.values[requestFee] == "" {
			return nil, errFeeNotCarried
		}
		values[requestFee] = json.Number(t.Fee.String())
	}
	var body node
	for _, f := range c.fields {
		if value, path := values[f.key], c.path(f.key); value != nil && value != "" && len(path) > 0 {
			body.put(path, value)
		}
	}
	return json.Marshal(body)
}
