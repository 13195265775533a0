package paycenter

import (
	"errors"
	"net/http"
	"slices"
	"strings"

	"payrecon/recon"
)

// unshownCode stands for a legacy code that is not fit to show. No legacy code has a known
// meaning, so nothing is lost, and the raw reply has it.
const unshownCode recon.ErrorCode = "other"

var errOtherPayment = errors.New("its reply describes a payment with another reference")

func (r *replyReader) legacyCodes() []recon.ErrorCode {
	switch code := r.only(r.transfers(legacyErrorName, errorCodeName)); {
	case code == "":
		return nil
	case anyCode.MatchString(code):
		return []recon.ErrorCode{recon.ErrorCode(code)}
	default:
		return []recon.ErrorCode{unshownCode}
	}
}

func (c contract) meansNotFound(codes []recon.ErrorCode) bool {
	only := recon.ErrorCode(c.values[notFoundCode])
	return len(codes) > 0 && (only == "" || codes[0] == only)
}

// legacyStatus puts a status in PIPA's words, which are recon's. One of those that the settings have
// replaced may mean something else here, so it is made unknown.
func (c contract) legacyStatus(word string) string {
	status := word
	for _, f := range c.fields {
		switch given := c.values[f.key]; {
		case !f.key.isStatus() || given == f.value:
		case strings.EqualFold(word, given):
			return f.value
		case strings.EqualFold(word, f.value):
			status = word + " (not " + given + ")"
		}
	}
	return status
}

// transfers finds a path directly inside the payment: deeper down, a name as common as Id would
// be something else's.
func (r *replyReader) transfers(path ...string) []node {
	var found []node
	for _, transfer := range r.root.find(transferName) {
		found = append(found, transfer.at(path...)...)
	}
	return found
}

// echoesAnother guards against a server that ignores the query, and answers with some other payment.
func (c contract) echoesAnother(body []byte, q Query) bool {
	if q.TrackID != "" || c.values[replyReference] == "" {
		return false
	}
	root, _ := parseJSON(body) // it has been read once already
	r := replyReader{contract: c, root: root}
	return slices.ContainsFunc(root.find(c.path(replyReference)...), func(n node) bool {
		echoed := recon.ReadRequestID(r.scalar(n))
		return echoed != "" && echoed != recon.ReadRequestID(string(q.RequestID))
	})
}

// basicAuth sends credentials as they are. The oauth2 package would URL-encode them first, which
// plain HTTP Basic does not undo.
type basicAuth struct {
	id, secret string
	next       http.RoundTripper
}

func (b basicAuth) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.SetBasicAuth(b.id, b.secret)
	return b.next.RoundTrip(request)
}
