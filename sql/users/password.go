package users

import (
	"crypto/rand"
	"crypto/subtle"
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/crypto/argon2"
	"golang.org/x/text/unicode/norm"

	"payrecon/recon"
)

// The limits of a password's length, in characters.
const (
	MinPasswordLength = 12
	MaxPasswordLength = 256
)

const (
	hashBytes  = 32
	costFormat = "argon2id,m=%d,t=%d"
)

// hashCost is the cost of one Argon2id hash. Each stored hash names its own.
type hashCost struct{ memoryKiB, passes uint32 }

var (
	newHashCost = hashCost{memoryKiB: 19 * 1024, passes: 2}
	// highestHashCost keeps a damaged hash from exhausting the machine.
	highestHashCost = hashCost{memoryKiB: 256 * 1024, passes: 16}
)

// hashing bounds the memory that a flood of sign-ins can take.
var hashing = make(chan struct{}, 4)

func hashPassword(password string) (string, error) {
	if length := utf8.RuneCountInString(password); length < MinPasswordLength || length > MaxPasswordLength {
		return "", recon.Refusal(fmt.Sprintf("the password has %d characters: use %d to %d", length, MinPasswordLength, MaxPasswordLength))
	}
	return newHashCost.hash(rand.Text(), password), nil
}

func (c hashCost) hash(salt, password string) string {
	hashing <- struct{}{}
	defer func() { <-hashing }()
	// A terminal and a browser may compose one accented letter differently.
	hash := argon2.IDKey([]byte(norm.NFKC.String(password)), []byte(salt), c.passes, c.memoryKiB, 1, hashBytes)
	return fmt.Sprintf("%s$"+costFormat+"$%x", salt, c.memoryKiB, c.passes, hash)
}

// passwordFits takes as long when there is no usable hash, so that time does not tell who exists.
func passwordFits(stored, password string) bool {
	salt, rest, _ := strings.Cut(stored, "$")
	var cost hashCost
	_, err := fmt.Sscanf(rest, costFormat, &cost.memoryKiB, &cost.passes)
	if err != nil || cost.passes == 0 || cost.passes > highestHashCost.passes || cost.memoryKiB > highestHashCost.memoryKiB {
		cost = newHashCost // its hash names another cost than the stored one, and so cannot equal it
	}
	return subtle.ConstantTimeCompare([]byte(cost.hash(salt, password)), []byte(stored)) == 1
}
