package recon_test

import (
	"testing"

	"payrecon/recon"
)

func TestOnePersonIsOneHoweverTheirNameIsSpelt(t *testing.T) {
	for other, same := range map[recon.Actor]bool{
		"Head Teller (root on host)": true, "HEAD_TELLER@bank.example": true, "héad teller": true,
		"someone (head.teller on host)": true, "head.teller2": false, "clerk (root on host)": false,
	} {
		equal(t, string(other), []bool{other.Is("head.teller"), recon.Actor("head.teller").Is(other)}, []bool{same, same})
	}
}

func TestOnePersonIsKnownByNameOrByAccount(t *testing.T) {
	for other, same := range map[recon.Actor]bool{
		"Preparer": true, "preparer (root on host)": true, "operator (preparer on host)": true,
		"approver": false, "approver (root on preparer)": false,
	} {
		equal(t, string(other), []bool{other.Is("preparer"), recon.Actor("preparer").Is(other)}, []bool{same, same})
	}
}
