package paycenter

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"payrecon/jobs/internal/wire/httpclient"
	"payrecon/recon"
)

const checkCredentials = "check paycenter.client_id and PAYRECON_PAYCENTER_SECRET"

var (
	errBadURL    = errors.New("paycenter.url is not a valid URL")
	errNoPayment = errors.New("its reply describes no payment")
)

// ServiceError means that PayCenter could not be asked, or gave no definite answer.
type ServiceError struct {
	// RetryAfter is how long PayCenter asked to be left alone, if it did.
	RetryAfter time.Duration

	cause error
}

func (e *ServiceError) Error() string { return fmt.Sprint(e.cause) }

func (e *ServiceError) Unwrap() error { return e.cause }

// RetryAfter is that of the [ServiceError] in err, or zero.
func RetryAfter(err error) time.Duration {
	if failure, ok := errors.AsType[*ServiceError](err); ok {
		return failure.RetryAfter
	}
	return 0
}

// inTable makes an error name the settings of a client that has a table of its own.
func inTable(table string, err error) error {
	if err == nil || table == defaultTable {
		return err
	}
	text := strings.NewReplacer(
		"paycenter.url", table+".url",
		"paycenter.client_id", table+".client_id",
		"PAYRECON_PAYCENTER_", "PAYRECON_"+strings.ToUpper(strings.ReplaceAll(table, ".", "_"))+"_",
	).Replace(err.Error())
	return fmt.Errorf("%s%.0w", text, err) // wraps err, and prints none of it
}

// badReply describes a reply by its status and codes, and by its flaw if it has one.
func badReply(reply recon.Reply, flaw error) error {
	if flaw == nil {
		return fmt.Errorf("PayCenter answered %s%s", reply.InWords(), advice(reply.HTTPStatus))
	}
	return fmt.Errorf("PayCenter answered %s, and %w%s", reply.InWords(), flaw, advice(reply.HTTPStatus))
}

func advice(httpStatus int) string {
	switch {
	case httpStatus == http.StatusUnauthorized:
		return ": check that nothing else uses paycenter.client_id, because each new token revokes the last"
	case httpStatus == http.StatusForbidden:
		return ": check that paycenter.client_id may act for institution.routing_number in institution.environment"
	case httpStatus == http.StatusNotFound:
		return ": check paycenter.url, institution.routing_number and institution.environment"
	case httpStatus == http.StatusTooManyRequests:
		return ": if this lasts, lower paycenter.concurrency or set a lower paycenter.rate"
	case httpStatus/100 == 3:
		return ": redirects are never followed, so check paycenter.url"
	default:
		return ""
	}
}

func networkCause(err error) error { return httpclient.Cause(err, "paycenter.timeout") }
