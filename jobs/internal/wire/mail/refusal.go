package mail

import (
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/textproto"
	"regexp"
	"strings"

	gomail "github.com/wneessen/go-mail"
	"golang.org/x/oauth2"

	"payrecon/recon"
)

const (
	passwordsOff = "it takes no passwords: set " + table + "token_url and client_id, to log in by OAuth"
	// badCredentials is the one reply code that speaks of what was sent (RFC 4954).
	badCredentials = 535
)

// knownCauses go by a reply's words, because Microsoft 365 gives several of them one code, 535 5.7.139.
var knownCauses = []struct {
	reply *regexp.Regexp
	cause string
}{
	{regexp.MustCompile(`(?i)SmtpClientAuthentication is disabled`), "SMTP AUTH is turned off: have it turned on for the mailbox"},
	{regexp.MustCompile(`(?i)basic authentication is (disabled|not supported)`), passwordsOff},
	{regexp.MustCompile(`(?i)security defaults|did not meet the criteria`), "a policy of the organization blocks this login: ask the mail administrator"},
	{regexp.MustCompile(`\b5\.7\.57\b`), "it wants a login: check " + table + "username"},
}

func knownCause(reply string) (cause string, known bool) {
	for _, k := range knownCauses {
		if k.reply.MatchString(reply) {
			return k.cause, true
		}
	}
	return "", false
}

var (
	enhancedCode = regexp.MustCompile(`^[45]\.\d{1,3}\.\d{1,3}\b`)
	entraCode    = regexp.MustCompile(`^AADSTS\d{1,9}\b`)
)

// loginRefused gives a reply's codes and never its text, which may quote what was sent.
func (c *Client) loginRefused(err error) error {
	reply, isReply := errors.AsType[*textproto.Error](err)
	if _, broken := errors.AsType[net.Error](err); broken || errors.Is(err, io.EOF) {
		return fmt.Errorf("the connection ended during the login: %w", err)
	} else if !isReply {
		return errors.New("it did not follow the steps of the login")
	}
	cause, known := knownCause(reply.Msg)
	switch {
	case known:
	case reply.Code/100 == 4:
		cause = "the server calls the fault a passing one"
	case reply.Code != badCredentials:
		cause = "ask the mail administrator why"
	case c.usesOAuth():
		cause = "a token was issued, so check " + table + "scope, and that the client may send from the mailbox in " + table + "username"
	default:
		cause = "check " + table + "username and PAYRECON_NOTIFY_EMAIL_PASSWORD"
	}
	return fmt.Errorf("the login was refused with code %s: %s", strings.TrimSpace(fmt.Sprint(reply.Code, " ", enhancedCode.FindString(reply.Msg))), cause)
}

// tokenRefused leaves out the answer's description, which may quote the secret.
func tokenRefused(err error) error {
	refusal, is := errors.AsType[*oauth2.RetrieveError](err)
	if !is {
		return fmt.Errorf("%stoken_url gave no token: %w", table, err)
	}
	status, cause := refusal.Response.StatusCode, "check it, and "+table+"client_id"
	switch {
	case status >= http.StatusInternalServerError, status == http.StatusTooManyRequests:
		cause = "the fault is the provider's"
	case refusal.ErrorCode == "invalid_client":
		cause = "check " + table + "client_id, and that PAYRECON_NOTIFY_EMAIL_SECRET is right and has not expired"
	case refusal.ErrorCode == "invalid_scope":
		cause = "check " + table + "scope"
	}
	codes := fmt.Sprintf("%d %.40s %s", status, refusal.ErrorCode, entraCode.FindString(refusal.ErrorDescription))
	return fmt.Errorf("%stoken_url answered HTTP %s: %s", table, recon.OneLine(codes), cause)
}

func sendRefused(err error) error {
	if cause, known := knownCause(err.Error()); known {
		return fmt.Errorf("%w: %s", err, cause)
	}
	if failure, is := errors.AsType[*gomail.SendError](err); is && failure.ErrorCode() != 0 {
		if key, named := map[gomail.SendErrReason]string{gomail.ErrSMTPMailFrom: "from", gomail.ErrSMTPRcptTo: "to"}[failure.Reason]; named {
			return fmt.Errorf("%s%s was not accepted: %w", table, key, err)
		}
	}
	return err
}
