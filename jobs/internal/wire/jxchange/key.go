package jxchange

import (
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-jose/go-jose/v4/jwt"
	"github.com/google/uuid"
)

const (
	assertionType = "urn:ietf:params:oauth:client-assertion-type:jwt-bearer"
	assertionLife = time.Minute
	// fewestKeyBits is what RFC 7518 asks of PS256.
	fewestKeyBits = 2048
)

// PublicKey gives, as PEM, the half of a private key that the bank registers with Jack Henry.
func PublicKey(privatePEM string) (string, error) {
	key, err := parseKey(privatePEM)
	if err != nil {
		return "", err
	}
	der, err := x509.MarshalPKIXPublicKey(&key.PublicKey)
	return string(pem.EncodeToMemory(&pem.Block{Type: "PUBLIC KEY", Bytes: der})), err
}

func parseKey(text string) (*rsa.PrivateKey, error) {
	key, err := firstPrivateKey(text)
	if err == nil && key.N.BitLen() < fewestKeyBits {
		err = fmt.Errorf("has %d bits: make one of at least %d", key.N.BitLen(), fewestKeyBits)
	}
	if err != nil {
		return nil, fmt.Errorf("PAYRECON_JXCHANGE_KEY %w", err)
	}
	return key, nil
}

// untidy undoes what editors and one-line variables do to PEM.
var untidy = strings.NewReplacer("\uFEFF", "", `\r`, "", `\n`, "\n")

// firstPrivateKey passes over a certificate or a public key in the same file.
func firstPrivateKey(text string) (*rsa.PrivateKey, error) {
	block, rest := pem.Decode([]byte(strings.TrimSpace(untidy.Replace(text))))
	if block == nil {
		return nil, errors.New("is not PEM: give the key's whole text with its line breaks, or its path in PAYRECON_JXCHANGE_KEY_FILE")
	}
	for !strings.HasSuffix(block.Type, "PRIVATE KEY") {
		if block, rest = pem.Decode(rest); block == nil {
			return nil, errors.New("holds no private key: give the private half, not the public one or a certificate")
		}
	}
	if strings.Contains(block.Type+block.Headers["Proc-Type"], "ENCRYPTED") {
		return nil, errors.New("has a passphrase: remove it with `openssl pkey`")
	}
	if key, err := x509.ParsePKCS1PrivateKey(block.Bytes); err == nil {
		return key, nil
	}
	parsed, err := x509.ParsePKCS8PrivateKey(block.Bytes)
	if key, isRSA := parsed.(*rsa.PrivateKey); err == nil && isRSA {
		return key, nil
	}
	return nil, errors.New("is not a whole RSA key in PKCS #8 or PKCS #1: make one with `openssl genpkey -algorithm RSA`")
}

// assertion gives the form's fields that prove who asks for one token.
func (c Config) assertion() (url.Values, error) {
	key, err := parseKey(c.Key)
	if err != nil {
		return nil, err
	}
	signer, err := jose.NewSigner(jose.SigningKey{Algorithm: jose.PS256, Key: key}, new(jose.SignerOptions).WithType("JWT"))
	if err != nil {
		return nil, err
	}
	signed, err := jwt.Signed(signer).Claims(jwt.Claims{
		Issuer: c.ClientID, Subject: c.ClientID, Audience: jwt.Audience{c.TokenURL},
		ID: uuid.NewString(), Expiry: jwt.NewNumericDate(c.Now().Add(assertionLife)),
	}).Serialize()
	return url.Values{"client_assertion_type": {assertionType}, "client_assertion": {signed}}, err
}
