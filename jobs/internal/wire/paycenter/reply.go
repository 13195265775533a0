package paycenter

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math/big"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"payrecon/recon"
)

const (
	maxTextBytes = 256
	maxCodes     = 32
)

// readReply gives all of a body's codes and details, or none: half a reply could prove the wrong thing.
func (c contract) readReply(httpStatus int, body []byte) (recon.Reply, error) {
	root, err := parseJSON(body)
	if err != nil {
		return recon.Reply{}, err
	}
	r := replyReader{contract: c, root: root}
	reply := recon.Reply{Codes: r.codes()}
	switch {
	case succeeded(httpStatus):
		reply.Details, reply.NetworkIDs = r.details(), networkIDs(root)
	case httpStatus == http.StatusConflict:
		// The two requests were not necessarily compared, so no more than this is about ours.
		reply.TrackID = recon.TrackID(r.text(duplicateTrackID))
		reply.Status = r.text(duplicateStatus)
	}
	if r.err != nil {
		return recon.Reply{}, r.err
	}
	return reply, nil
}

// StoredIDs reads the network's ids from the body of a successful reply that was kept.
func StoredIDs(body []byte) recon.NetworkIDs {
	root, _ := parseJSON(body) // what is not JSON has none
	return networkIDs(root)
}

// networkIDs leaves out one that cannot be read. They prove nothing of a payment, so they must not put it in doubt.
func networkIDs(root node) recon.NetworkIDs {
	read := func(name string) string {
		var r replyReader
		if id := r.only(root.find(name)); r.err == nil {
			return id
		}
		return ""
	}
	return recon.NetworkIDs{NetworkID: read(networkIDName), InstructionID: read(instructionIDName), EndToEndID: read(endToEndIDName)}
}

// describesPayment is false for the likes of a gateway's {"Status": "OK"}.
func describesPayment(d recon.Details) bool {
	return recon.RealID(d.TrackID) != "" || slices.ContainsFunc(paymentStatuses, func(s string) bool { return strings.EqualFold(s, d.Status) })
}

// replyReader reads values by name, and remembers the first that it could not.
type replyReader struct {
	contract
	root node
	err  error
}

func (r *replyReader) fail(name, flaw string) {
	r.err = cmp.Or(r.err, fmt.Errorf("its reply's %s %s", name, flaw))
}

func (r *replyReader) details() recon.Details {
	d := recon.Details{
		TrackID:           recon.TrackID(r.text(replyTrackID)),
		Status:            r.text(replyStatus),
		Amount:            r.money(replyAmount),
		Fee:               r.money(replyFee),
		DebtorAccount:     recon.Account(r.text(replyDebtorAccount)),
		CreditorAccount:   recon.Account(r.text(replyCreditorAccount)),
		ReceiptID:         recon.ReceiptID(r.text(replyReceipt)),
		ReversalReceiptID: recon.ReceiptID(r.text(replyReversalReceipt)),
	}
	if r.api == recon.Legacy {
		d.TrackID, d.Status = recon.TrackID(r.only(r.transfers(legacyIDName))), r.legacyStatus(d.Status)
	}
	if d.Amount == 0 && r.text(replyAmount) != "" {
		r.fail(r.values[replyAmount], "is zero") // which would pass for an amount that was not stated
	}
	return d
}

func (r *replyReader) codes() []recon.ErrorCode {
	if r.api == recon.Legacy {
		return r.legacyCodes()
	}
	var codes []recon.ErrorCode
	add := func(code recon.ErrorCode) {
		switch {
		case slices.Contains(codes, code):
		case len(codes) == maxCodes:
			r.fail(errorListName, fmt.Sprintf("hold over %d codes", maxCodes))
		default:
			codes = append(codes, code)
		}
	}
	for _, n := range r.root.find(errorListName, errorCodeName) {
		switch code := r.scalar(n); {
		case anyCode.MatchString(code):
			add(recon.ErrorCode(code))
		case code != "":
			r.fail(errorCodeName, "is not a code")
		}
	}
	for _, n := range r.root.find(responseCodeName) {
		if code := strings.TrimSpace(fmt.Sprint(n.value)); payCenterCode.MatchString(code) {
			add(recon.ErrorCode(code))
		}
	}
	return codes
}

// text is a field's value, or empty if there is none.
func (r *replyReader) text(k key) string {
	if r.values[k] == "" {
		return ""
	}
	return r.only(r.root.find(r.path(k)...))
}

// only is the one value that some nodes have.
func (r *replyReader) only(nodes []node) string {
	var text string
	for _, n := range nodes {
		value := r.scalar(n)
		if text != "" && value != "" && value != text {
			r.fail(n.name, "is given twice, differently")
		}
		text = cmp.Or(text, value)
	}
	return text
}

// scalar gives a string or a number as text that is fit to store. It refuses to cut or mend a
// value, since a mended identifier names another payment.
func (r *replyReader) scalar(n node) string {
	var text string
	switch value := n.value.(type) {
	case nil:
	case string:
		text = strings.TrimSpace(value)
	case json.Number:
		text = value.String()
	default:
		r.fail(n.name, "is neither text nor a number")
	}
	switch {
	case len(text) > maxTextBytes:
		r.fail(n.name, fmt.Sprintf("is over %d bytes long", maxTextBytes))
	case strings.ContainsFunc(text, func(c rune) bool { return unicode.IsControl(c) || c == utf8.RuneError }):
		r.fail(n.name, "holds a control character or is not UTF-8")
	default:
		return text
	}
	return ""
}

func (r *replyReader) money(k key) recon.Cents {
	name, text := r.values[k], r.text(k)
	if text == "" {
		return 0
	}
	amount, err := recon.ParseCents(withoutExponent(text))
	switch {
	case err != nil:
		r.fail(name, err.Error())
	case amount < 0:
		r.fail(name, "is negative")
	}
	return amount
}

var scientific = regexp.MustCompile(`^\d+(\.\d+)?[eE][+-]?\d{1,2}$`)

// withoutExponent spells out, exactly, a number such as 1.0E7, which is how Java writes ten million.
func withoutExponent(number string) string {
	if !scientific.MatchString(number) {
		return number
	}
	exact, _ := new(big.Rat).SetString(number)
	decimals, _ := exact.FloatPrec()
	return exact.FloatString(decimals)
}
