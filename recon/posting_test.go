package recon_test

import (
	"testing"

	"payrecon/recon"
)

func TestPostingIdentity(t *testing.T) {
	numbered := func(id string, p recon.Posting) recon.Posting {
		p.PostingID = id
		return p
	}
	paid := debit(100_00)
	for _, c := range []struct {
		name string
		a, b recon.Posting
		same bool
	}{
		{"leading zeros aside", paid, onAccount(paid, "001111"), true},
		{"another direction", paid, credit(100_00), false},
		{"another day", paid, dated(paid, tuesday+1), false},
		{"another receipt", paid, naming(paid, "rcpt-2", ""), false},
		{"one id, described differently", numbered("7", paid), numbered("7", naming(paid, "", "RTP")), true},
		{"two ids, alike otherwise", numbered("7", paid), numbered("8", paid), false},
		{"one id on two days", numbered("7", paid), numbered("7", dated(paid, tuesday+1)), false},
		{"one id on two accounts", numbered("7", paid), numbered("7", onAccount(paid, "9")), false},
	} {
		equal(t, c.name, c.a.Identity() == c.b.Identity(), c.same)
	}
}

func TestWordThatPostingsShareDoesNotLinkThem(t *testing.T) {
	a, b := naming(debit(1), "rcpt-7", "trk-1"), naming(debit(2), "rcpt-8", "trk-1")
	equal(t, "to each other", areLinked(a, b), false)
	equal(t, "to the transfer that owns it", areLinked(a, sentTransfer()), true)
}
