package paycenter

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptrace"
	"sync/atomic"
	"time"

	"payrecon/jobs/internal/wire/httpclient"
	"payrecon/recon"
)

const maxReplyBytes = 1 << 20

// exchange makes one authorized request, and reads its reply.
func (c *Client) exchange(request *http.Request) Answer {
	ctx := request.Context()
	if err := c.limiter.Wait(ctx); err != nil {
		return neverLeft(fmt.Errorf("stopped before the request was made: %w", err))
	}
	token, err := c.tokens.get(ctx)
	if err != nil {
		return neverLeft(err)
	}
	request.Header.Set("Authorization", "Bearer "+token.value)
	request.Header.Set("Accept", "application/json")

	// From the moment that the request has a connection, nothing proves that it did not arrive.
	var connected atomic.Bool
	trace := &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { connected.Store(true) }}
	response, err := c.http.Do(request.WithContext(httptrace.WithClientTrace(ctx, trace)))
	switch {
	case err != nil && !connected.Load():
		return neverLeft(fmt.Errorf("cannot connect to PayCenter: %w: check paycenter.url and the network", networkCause(err)))
	case err != nil:
		return Answer{Problem: fmt.Errorf("no reply from PayCenter: %w", networkCause(err))}
	}
	defer response.Body.Close()

	if response.StatusCode == http.StatusUnauthorized {
		c.tokens.drop(token)
	}
	return c.contract.readAnswer(response)
}

func neverLeft(problem error) Answer {
	return Answer{Reply: recon.Reply{NeverLeft: true}, RetryAfter: RetryAfter(problem), Problem: problem}
}

func (c contract) readAnswer(response *http.Response) Answer {
	answer := Answer{RetryAfter: httpclient.RetryAfter(response.Header, time.Now())}
	body, err := readBody(response.Body)
	if err == nil {
		answer.Reply, err = c.readReply(response.StatusCode, body)
	}
	answer.HTTPStatus, answer.Raw = response.StatusCode, body
	switch {
	case c.api == recon.Legacy && response.StatusCode == http.StatusUnauthorized: // its body is XML
		answer.Problem = fmt.Errorf("PayCenter answered %s: if this lasts, %s", answer.InWords(), checkCredentials)
	case err != nil:
		answer.Problem = badReply(answer.Reply, err)
	}
	return answer
}

// readBody returns what arrived, even with an error.
func readBody(r io.Reader) ([]byte, error) {
	body, err := io.ReadAll(io.LimitReader(r, maxReplyBytes+1))
	switch {
	case len(body) > maxReplyBytes:
		return body[:maxReplyBytes], fmt.Errorf("its reply is over the limit of %d MiB", maxReplyBytes>>20)
	case err != nil:
		return body, fmt.Errorf("its reply broke off: %w", networkCause(err))
	}
	return body, nil
}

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
