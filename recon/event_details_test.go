package recon_test

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"payrecon/recon"
)

func TestAnEventKeepsItsDetails(t *testing.T) {
	got := event("CrPmt/Rej", "NetworkPrimaryReferenceId=M2026A", "DrCustName=Route 6600 LLC", "CrCustName=Sample Co",
		"PmtHubActStatDesc=AC04 Account closed", "TranslatedCrAcctId=3333", "TranslatedDrAcctId=4444",
		"Rmk=Return of TRK9999 to 2222, ours is M2026A", "OrigRqId={F1FD42A2-9755-44C1-BA90-2931CD447E35}", "TCHInstrId=0000",
		"DrXferFinInstId=021000021", "XferCrtTimeDt=2026-06-02T16:00:05", "CrCustId=C1234", "OrigXferAmt=1200.00").EventDetails
	want := recon.EventDetails{
		NetworkIDs: recon.NetworkIDs{NetworkID: "M2026A", InstructionID: "0000"}, DebtorName: "Route 6600 LLC", CreditorName: "Sample Co", StatusText: "AC04 Account closed",
		TranslatedDebtor: "4444", TranslatedCreditor: "3333",
		Mentions: []string{"ac04", "f1fd42a2-9755-44c1-ba90-2931cd447e35", "trk9999"},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestAnEventsMentionsAreBoundedAndKeepTheLongest(t *testing.T) {
	text := "Rmk=20260522TTN6Z482637352 " + strings.Repeat("7", 65)
	for n := range 40 {
		text += fmt.Sprint(" ", 1000+n)
	}
	if got := event("CrPmt/Acpt", text).Mentions; len(got) != 16 || !slices.Contains(got, "20260522ttn6z482637352") || slices.Contains(got, strings.Repeat("7", 65)) {
		t.Errorf("got %q", got)
	}
}

func TestADetailGivenTwiceHoldsNoEvent(t *testing.T) {
	e := recon.NewEvent(recon.EventHeader{}, []recon.EventDatum{{"DrCustName", "B"}, {"DrCustName", "A"}}, noon)
	if e.Ambiguous != "" || e.DebtorName != "A" {
		t.Errorf("got %+v", e)
	}
}
