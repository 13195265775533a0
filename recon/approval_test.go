package recon_test

import (
	"fmt"
	"slices"
	"testing"

	"payrecon/recon"
)

func TestApprovalsAreThoseThatTookEffect(t *testing.T) {
	decisions := []recon.Decision{
		{Item: "a", Kind: recon.Explain, Actor: "one", Note: "first"},
		{Item: "b", Kind: recon.Explain, Actor: "one", Note: "declined"},
		{Item: "a", Kind: recon.Approve, Actor: "ONE"},
		{Item: "a", Kind: recon.Approve, Actor: "two"},
		{Item: "b", Kind: recon.Decline, Actor: "two"},
		{Item: "b", Kind: recon.Approve, Actor: "two"},
		{Item: "a", Kind: recon.GiveRail, Actor: "one", Rail: recon.RTP},
		{Item: "a", Kind: recon.Approve, Actor: "two"},
		{Item: "a", Kind: recon.Reopen, Actor: "three"},
		{Item: "a", Kind: recon.Explain, Actor: "three", Note: "second"},
		{Item: "a", Kind: recon.Approve, Actor: "two", Fingerprint: recon.DigestOf("another finding")},
		{Item: "a", Kind: recon.Approve, Actor: "one"},
		{Item: "c", Kind: recon.Confirm, Actor: "one", Note: "ticket"},
		{Item: "c", Kind: recon.Approve, Actor: "two"},
		{Item: "c", Kind: recon.Reopen, Actor: "one"},
	}
	for i := range decisions {
		decisions[i].ID = recon.FactID(i + 1)
	}
	slices.Reverse(decisions)
	var got []string
	for _, a := range recon.Approvals(decisions) {
		got = append(got, fmt.Sprintf("%s|%s|%s|%s|%s", a.Item, a.Text, a.By, a.ApprovedBy, a.ReopenedBy))
	}
	if want := []string{"a|first|one|two|three", "a|RTP|one|two|", "a|second|three|one|", "c|ticket|one|two|one"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
