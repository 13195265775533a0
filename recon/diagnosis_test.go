package recon

import (
	"strings"
	"testing"
)

func TestALikelyCauseNeedsMostOfTheItems(t *testing.T) {
	for _, c := range []struct {
		name    string
		inputs  Inputs
		byType  map[ExceptionType]Total
		items   int
		setting string
	}{
		{"over half", Inputs{}, map[ExceptionType]Total{EventWithoutRequest: {Count: 6}}, 11, "match.other_channels"},
		{"half", Inputs{}, map[ExceptionType]Total{EventWithoutRequest: {Count: 6}}, 12, ""},
		{"a quiet day", Inputs{}, map[ExceptionType]Total{EventWithoutRequest: {Count: 4}}, 4, ""},
		{"nothing ties", Inputs{}, map[ExceptionType]Total{MissingPosting: {Count: 5}, PostingWithoutPayment: {Count: 5}}, 10, "ledger.columns"},
		{"only foreign events", Inputs{OtherOwner: "011000015 in PROD"}, nil, 0, "ees.inst_id and ees.prod_env"},
		{"some foreign events", Inputs{Events: 1, OtherOwner: "011000015 in PROD"}, nil, 1, ""},
	} {
		setting := ""
		if cause := diagnose(c.inputs, c.byType, c.items); cause != nil {
			setting = cause.Setting
		}
		equal(t, c.name, setting, c.setting)
	}
	for _, kind := range ExceptionTypes() {
		equal(t, "a setting for "+string(kind), suspects[kind].Setting != "", true)
	}
}

func TestALikelyCauseNamesItsTypeByTitle(t *testing.T) {
	for _, kind := range ExceptionTypes() {
		text := diagnose(Inputs{}, map[ExceptionType]Total{kind: {Count: 6}}, 6).Text
		equal(t, text, strings.Contains(text, kind.Title()) && !strings.Contains(text, "_"), true)
	}
}
