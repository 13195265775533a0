package recon

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"strings"

	"github.com/google/uuid"
)

type (
	// BusinessID is the upstream system's own name for a payment.
	BusinessID string
	// RequestID is the X-Request-ID of a payment, in lower case.
	RequestID string
	// TrackID is PayCenter's PmtHubTrakId. It is opaque, may be absent and may change.
	TrackID string
	// ReceiptID is the core's receipt for a debit, a credit or a reversal.
	ReceiptID string
	// FactID is where a fact is stored. No rule depends on its value.
	FactID int64
)

// Institution is one bank in one PayCenter environment.
type Institution struct {
	RoutingNumber RoutingNumber `json:"routing_number"`
	Environment   string        `json:"environment"`
}

// requestNamespace must never change: every request id ever sent was derived from it.
var requestNamespace = uuid.MustParse("6f1d5c0e-8a4b-4e57-9c63-2b7f0d9a41e8")

// RequestID derives the id under which a payment is sent. A restored backup or a second
// installation arrives at the same id, and so finds the first payment.
func (i Institution) RequestID(id BusinessID) RequestID {
	name := string(i.RoutingNumber) + "\x00" + i.Environment + "\x00" + string(id)
	return RequestID(uuid.NewHash(sha256.New(), requestNamespace, []byte(name), 4).String())
}

// ReadRequestID accepts a GUID in either case, with or without braces. The nil GUID is no id.
func ReadRequestID(text string) RequestID {
	id := RequestID(strings.ToLower(strings.Trim(text, "{}")))
	if id == "00000000-0000-0000-0000-000000000000" {
		return ""
	}
	return id
}

// RoutingNumber is a nine-digit ABA number.
type RoutingNumber string

// Valid reports whether the number passes the ABA check.
func (r RoutingNumber) Valid() bool {
	if len(r) != 9 || !allDigits(string(r)) || r == "000000000" {
		return false
	}
	sum := 0
	for i, digit := range r {
		sum += int(digit-'0') * [3]int{3, 7, 1}[i%3]
	}
	return sum%10 == 0
}

// Account is an account number. It prints masked, so that it cannot reach a log by accident.
type Account string

// String shows the last four characters, or fewer where four would be the whole number.
func (a Account) String() string {
	if a == "" {
		return ""
	}
	number := []rune(a.significant())
	shown := min(shownDigits, max(len(number)-1, 0))
	return "****" + string(number[len(number)-shown:])
}

func (a Account) significant() string { return strings.TrimLeft(string(a), "0") }

// differsFrom reports whether both numbers are known, and are not one account.
func (a Account) differsFrom(other Account) bool {
	return a != "" && other != "" && a.significant() != other.significant()
}

// Digest identifies some content by the first half of its SHA-256.
type Digest [16]byte

// DigestOf hashes each part with its length, so that no two lists of parts collide.
func DigestOf(parts ...string) Digest {
	text := make([]byte, 0, 2048) // enough for an event, on the stack
	for _, part := range parts {
		text = append(binary.AppendUvarint(text, uint64(len(part))), part...)
	}
	sum := sha256.Sum256(text)
	return Digest(sum[:16])
}

func (d Digest) String() string { return hex.EncodeToString(d[:]) }
