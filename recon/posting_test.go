package recon

import "testing"

func TestPostingIdentity(t *testing.T) {
	numbered := func(id string, p Posting) Posting {
		p.PostingID = id
		return p
	}
	paid := debit(100_00)
	for _, c := range []struct {
		name string
		a, b Posting
		same bool
	}{
		{"leading zeros aside", paid, paid.onAccount("001111"), true},
		{"another direction", paid, credit(100_00), false},
		{"another day", paid, paid.dated(tuesday + 1), false},
		{"another receipt", paid, paid.naming("rcpt-2", ""), false},
		{"one id, described differently", numbered("7", paid), numbered("7", paid.naming("", "RTP")), true},
		{"two ids, alike otherwise", numbered("7", paid), numbered("8", paid), false},
		{"one id on two days", numbered("7", paid), numbered("7", paid.dated(tuesday+1)), false},
		{"one id on two accounts", numbered("7", paid), numbered("7", paid.onAccount("9")), false},
	} {
		equal(t, c.name, c.a.Identity() == c.b.Identity(), c.same)
	}
}

func TestWordThatPostingsShareDoesNotLinkThem(t *testing.T) {
	a, b := debit(1).naming("batch-7", "trk-1"), debit(2).naming("batch-7", "trk-1")
	equal(t, "to each other", areLinked(a, b), false)
	equal(t, "to the transfer that owns it", areLinked(a, sentTransfer()), true)
}
