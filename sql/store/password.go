package store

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

// The cost of one Argon2id hash. Each stored hash names it.
const (
	hashPasses    = 2
	hashMemoryKiB = 19 * 1024
	hashBytes     = 32
)

// hashing bounds the memory that a flood of sign-ins can take.
var hashing = make(chan struct{}, 4)

func hashPassword(password string) (string, error) {
	if length := utf8.RuneCountInString(password); length < MinPasswordLength || length > MaxPasswordLength {
		return "", recon.Refusal(fmt.Sprintf("the password has %d characters: use %d to %d", length, MinPasswordLength, MaxPasswordLength))
	}
	return saltedHash(rand.Text(), password), nil
}

func saltedHash(salt, password string) string {
	hashing <- struct{}{}
	defer func() { <-hashing }()
	// A terminal and a browser may compose one accented letter differently.
	hash := argon2.IDKey([]byte(norm.NFKC.String(password)), []byte(salt), hashPasses, hashMemoryKiB, 1, hashBytes)
	return fmt.Sprintf("%s$argon2id,m=%d,t=%d$%x", salt, hashMemoryKiB, hashPasses, hash)
}

// passwordFits takes as long when there is no stored hash, so that time does not tell who exists.
func passwordFits(stored, password string) bool {
	salt, _, _ := strings.Cut(stored, "$")
	return subtle.ConstantTimeCompare([]byte(saltedHash(salt, password)), []byte(stored)) == 1
}
