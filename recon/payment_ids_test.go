package recon_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"payrecon/recon"
)

func bearing(o recon.Observation, ids recon.NetworkIDs) recon.Observation {
	o.NetworkIDs = ids
	return o
}

func TestAPaymentsIDsComeFromAllItsFacts(t *testing.T) {
	const own = "track id=trk-1, request id=req-1"
	legacyAnswer, legacyHistory, byPlaceholder := takenAs("trk-1"), sentElsewhereAs("trk-1"), bearing(foundAs("Accepted"), recon.NetworkIDs{EndToEndID: "E9"})
	legacyAnswer.API, legacyHistory.API, byPlaceholder.Asked = recon.Legacy, recon.Legacy, "0"
	for name, c := range map[string]struct {
		facts given
		want  string
	}{
		"queued": {given{transfer()}, "request id=req-1"},
		"an event": {
			given{sentTransfer(), event("DrPmt/Acpt", "NetworkPrimaryReferenceId=N1", "TCHInstrId=I1", "EndtoEndId=E1")},
			own + ", NetworkPrimaryReferenceId=N1, TCHInstrId=I1, EndtoEndId=E1",
		},
		"ISO's spelling": {given{event("CrPmt/Acpt", "EndToEndId=E1")}, "track id=trk-1, EndtoEndId=E1"},
		"an answer and a lookup": {
			given{transfer(posted, bearing(takenAs("trk-1"), recon.NetworkIDs{EndToEndID: "E1"}), bearing(foundAs("Accepted"), recon.NetworkIDs{NetworkID: "N1", EndToEndID: "E2"}))},
			own + ", EndtoEndId=E1, NetworkPrimaryReferenceId=N1, EndtoEndId=E2",
		},
		"one id in two cases": {
			given{sentTransfer(bearing(foundAs("Accepted"), recon.NetworkIDs{NetworkID: "n1"})), event("DrPmt/Acpt", "NetworkPrimaryReferenceId=N1")},
			own + ", NetworkPrimaryReferenceId=N1",
		},
		"placeholders":              {given{sentTransfer(), event("DrPmt/Acpt", "NetworkPrimaryReferenceId=N/A", "TCHInstrId=0000", "EndtoEndId=NOTPROVIDED")}, own},
		"a lookup by a placeholder": {given{sentTransfer(byPlaceholder)}, own},
		"a held event":              {given{sentTransfer(), event("DrPmt/Acpt", "XferAmt=ten", "TCHInstrId=I1")}, own},
		"a legacy answer":           {given{transfer(postedLegacy, legacyAnswer)}, own + ", EndtoEndId=trk-1"},
		"legacy history":            {given{transfer(legacyHistory)}, own + ", EndtoEndId=trk-1"},
		"PIPA's history":            {given{transfer(sentElsewhereAs("trk-1"))}, own},
	} {
		var got []string
		for _, id := range c.facts.item().PaymentIDs([]recon.PaymentID{{recon.TrackIDKind, "left over"}}) {
			got = append(got, fmt.Sprint(id.Kind, "=", id.Value))
		}
		equal(t, name, strings.Join(got, ", "), c.want)
	}
}

func TestListingAPaymentsIDsAllocatesNothing(t *testing.T) {
	it := given{sentTransfer(), event("DrPmt/Acpt", "NetworkPrimaryReferenceId=N1", "TCHInstrId=I1")}.item()
	reuse := it.PaymentIDs(nil)
	equal(t, "allocations", testing.AllocsPerRun(10, func() { reuse = it.PaymentIDs(reuse) }), 0)
}

func TestAnEventsOwnNetworkIDsMayStillNameAnotherPayment(t *testing.T) {
	got := event("CrPmt/Acpt", "TCHInstrId=INSTR-0001", "EndtoEndId=TRK-0009").Mentions
	if !slices.Contains(got, "instr-0001") || !slices.Contains(got, "trk-0009") {
		t.Errorf("got %q", got)
	}
}

func TestALookupIsNewsIfItBringsANetworkID(t *testing.T) {
	it := given{sentTransfer(bearing(foundAs("Pending"), recon.NetworkIDs{EndToEndID: "E1"}))}.item()
	for ids, want := range map[recon.NetworkIDs]bool{
		{}: false, {EndToEndID: "e1"}: false, {NetworkID: "0", EndToEndID: "E1"}: false,
		{NetworkID: "N1", EndToEndID: "E1"}: true, {InstructionID: "I1"}: true, {EndToEndID: "E2"}: true,
	} {
		equal(t, fmt.Sprint(ids), it.IsNews(bearing(foundAs("Pending"), ids)), want)
	}
}
