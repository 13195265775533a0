package report

import (
	"strings"
	"testing"

	"payrecon/recon"
)

func TestALikelyCauseNeedsMostOfTheItems(t *testing.T) {
	for _, c := range []struct {
		name    string
		inputs  Inputs
		byType  map[recon.ExceptionType]recon.Total
		items   int
		setting string
	}{
		{"over half", Inputs{}, map[recon.ExceptionType]recon.Total{recon.EventWithoutRequest: {Count: 6}}, 11, "match.other_channels"},
		{"half", Inputs{}, map[recon.ExceptionType]recon.Total{recon.EventWithoutRequest: {Count: 6}}, 12, ""},
		{"a quiet day", Inputs{}, map[recon.ExceptionType]recon.Total{recon.EventWithoutRequest: {Count: 4}}, 4, ""},
		{"nothing ties", Inputs{}, map[recon.ExceptionType]recon.Total{recon.MissingPosting: {Count: 5}, recon.PostingWithoutPayment: {Count: 5}}, 10, "ledger.columns"},
		{"only foreign events", Inputs{OtherOwner: "011000015 in PROD"}, nil, 0, "ees.inst_id and ees.prod_env"},
		{"some foreign events", Inputs{Events: 1, OtherOwner: "011000015 in PROD"}, nil, 1, ""},
	} {
		setting := ""
		if cause := diagnose(c.inputs, c.byType, c.items); cause != nil {
			setting = cause.Setting
		}
		equal(t, c.name, setting, c.setting)
	}
	for _, kind := range recon.ExceptionTypes() {
		equal(t, "a setting for "+string(kind), suspects[kind].Setting != "", true)
	}
}

func TestALikelyCauseNamesItsTypeByTitle(t *testing.T) {
	for _, kind := range recon.ExceptionTypes() {
		text := diagnose(Inputs{}, map[recon.ExceptionType]recon.Total{kind: {Count: 6}}, 6).Text
		equal(t, text, strings.Contains(text, kind.Title()) && !strings.Contains(text, "_"), true)
	}
}

func TestEachAgeHasItsBand(t *testing.T) {
	for age, want := range map[int]string{0: "0-1", 1: "0-1", 2: "2-5", 5: "2-5", 6: "6-30", 30: "6-30", 31: "over 30"} {
		equal(t, "band", newAgeBands()[ageBandOf(age)].Label, want)
	}
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}
