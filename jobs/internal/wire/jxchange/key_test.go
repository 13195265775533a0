package jxchange

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"strings"
	"testing"

	"payrecon/fixtures/simulator"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func asPEM(kind string, der []byte) string {
	return string(pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der}))
}

func TestAKeyIsReadHoweverItWasSaved(t *testing.T) {
	text := simulator.CoreKey()
	key := must(parseKey(text))
	public := asPEM("PUBLIC KEY", must(x509.MarshalPKIXPublicKey(key.Public())))
	for name, saved := range map[string]string{
		"PKCS #8":               text,
		"PKCS #1":               asPEM("RSA PRIVATE KEY", x509.MarshalPKCS1PrivateKey(key)),
		"on Windows":            "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n"),
		"on one line":           strings.ReplaceAll(text, "\n", `\n`),
		"after its public half": public + text,
	} {
		if got, err := PublicKey(saved); err != nil || got != public {
			t.Errorf("%s gave %q, %v", name, got, err)
		}
	}
	for says, saved := range map[string]string{
		"is not PEM":       password,
		"no private key":   public,
		"has a passphrase": asPEM("ENCRYPTED PRIVATE KEY", []byte(password)),
		"not a whole RSA":  asPEM("PRIVATE KEY", must(x509.MarshalPKCS8PrivateKey(ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))))),
		"has 1024 bits":    asPEM("RSA PRIVATE KEY", x509.MarshalPKCS1PrivateKey(must(rsa.GenerateKey(rand.Reader, 1024)))),
	} {
		_, err := PublicKey(saved)
		wantError(t, err, says)
	}
}
