package paycenter

import (
	"strings"
	"testing"

	"payrecon/recon"
)

func TestANetworkIDThatCannotBeReadLeavesTheReplyReadable(t *testing.T) {
	onlyN1 := recon.NetworkIDs{NetworkID: "N1"}
	for members, want := range map[string]recon.NetworkIDs{
		`"A":{"EndtoEndId":" E1 ","B":{"EndtoEndId":"E2"}},"TCHInstrId":7`: {NetworkID: "N1", InstructionID: "7", EndToEndID: "E1"},

		`"EndtoEndId":null`:                               onlyN1,
		`"EndtoEndId":{"Id":"E1"}`:                        onlyN1,
		`"EndtoEndId":"E1","EndtoEndId":"E2"`:             onlyN1,
		`"EndtoEndId":"E\u00001"`:                         onlyN1,
		`"EndtoEndId":"` + strings.Repeat("7", 257) + `"`: onlyN1,
	} {
		body := []byte(`{"PmtHubTrakId":"T1","NetworkPrimaryReferenceId":"N1",` + members + "}")
		if got, err := pipa.readReply(201, body); err != nil || got.TrackID != "T1" || got.NetworkIDs != want || StoredIDs(body) != want {
			t.Errorf("%s: %+v, stored %+v, %v", members, got, StoredIDs(body), err)
		}
	}
}

func TestOnlyASuccessGivesNetworkIDs(t *testing.T) {
	body := []byte(`{"Details":[{"Code":70080}],"OriginalTransactionDetails":{"PmtHubTrakId":"T0","EndtoEndId":"E1"}}`)
	for _, status := range []int{409, 500} {
		if got, err := pipa.readReply(status, body); err != nil || got.NetworkIDs != (recon.NetworkIDs{}) {
			t.Errorf("%d: %+v, %v", status, got, err)
		}
	}
	if got := StoredIDs([]byte("<html>")); got != (recon.NetworkIDs{}) {
		t.Errorf("a page gave %+v", got)
	}
}
