package recon_test

import (
	"testing"

	"payrecon/recon"
)

func TestAnIdInDisguiseIsInvalidUnlessItIsKnown(t *testing.T) {
	for id, want := range map[recon.BusinessID]string{
		"INV\u200b-1": "invalid business_id", "INV\u00ad1": "invalid business_id", "\ufeffINV-1": "invalid business_id",
		"INV\u00a01": "invalid business_id", "INV-1\u2060": "invalid business_id", "INV-1\ufe0f": "invalid business_id",
		"INV\u31641": "invalid business_id", "\u202eINV-1": "invalid business_id", "INV\u20281": "invalid business_id",
		"6.93217E+12": "invalid business_id", "6,93217e+12": "invalid business_id", "7E+12": "invalid business_id", "6.9E12": "invalid business_id",
		"693E12": "admitted", "INV 1": "admitted", "FAKTÚRA-1": "admitted", "1.5": "admitted",
	} {
		request := requestWith(func(r *recon.Request) { r.BusinessID = id })
		if got := summary(testRules().NewRegister(nil).Admit(request, nil, noon)); got != want {
			t.Errorf("%+q is %s, want %s", id, got, want)
		}
		register := testRules().NewRegister(nil)
		register.Store(request, noon)
		if got := summary(register.Admit(request, nil, noon)); got != "duplicate" {
			t.Errorf("%+q, once stored, is %s when it comes again", id, got)
		}
	}
}
