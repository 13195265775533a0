package users

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/crypto/argon2"
)

// releasedHash is as the first release stored releasedPassword.
const (
	releasedHash     = "LNQRZQO3GCUITV3UWGG3HPCNDF$argon2id,m=19456,t=2$160fd14a912825f124d1711b1ce9f4b532cf39dcb95e46c20c585315b48e9689"
	releasedPassword = "a password of this fixture"
)

func TestAPasswordIsCheckedAtTheCostThatItsHashNames(t *testing.T) {
	t.Parallel()
	at := func(memoryKiB, passes uint32) string {
		return fmt.Sprintf("SALT$argon2id,m=%d,t=%d$%x", memoryKiB, passes, argon2.IDKey([]byte(releasedPassword), []byte("SALT"), passes, memoryKiB, 1, 32))
	}
	fresh, err := hashPassword(releasedPassword)
	if err != nil {
		t.Fatal(err)
	}
	for _, stored := range []string{releasedHash, fresh, at(1024, 1), at(20*1024, 3)} {
		if !passwordFits(stored, releasedPassword) || passwordFits(stored, releasedPassword+"!") {
			t.Errorf("%s does not fit its password alone", stored)
		}
	}
	costing := func(cost string) string { return strings.Replace(releasedHash, "m=19456,t=2", cost, 1) }
	for _, stored := range []string{
		"", "SALT$argon2id,m=19456,t=2$", at(1024, 17), costing("m=19456,t=0"), costing("m=4294967295,t=2"), costing("m=19456,t=4294967295"), costing("m=-1,t=2"),
	} {
		if passwordFits(stored, releasedPassword) {
			t.Errorf("%q lets someone in", stored)
		}
	}
}
