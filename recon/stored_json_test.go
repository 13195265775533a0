package recon_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"
	"time"

	"payrecon/recon"
	"payrecon/recon/notice"
	"payrecon/recon/report"
)

var update = flag.Bool("update", false, "rewrite the golden JSON in testdata")

// A version's lines and body are stored as JSON, and its digest covers their bytes. A key that is
// renamed or retyped would be lost from every issued report, so the golden files only ever gain keys.
func TestStoredJSONNeverChanges(t *testing.T) {
	pinJSON[recon.Line](t, "testdata/stored_line.json")
	pinJSON[report.Report](t, "testdata/stored_report.json")
}

// pinJSON pins a T with every field set, and one with none, and reads both back.
func pinJSON[T any](t *testing.T, path string) {
	t.Helper()
	var values, read [2]T
	fill(reflect.ValueOf(&values[0]).Elem(), "")
	encode := func(values [2]T) string { return string(must(json.MarshalIndent(values, "", "  "))) + "\n" }
	want := golden(t, path, encode(values))
	equal(t, "written", encode(values), want)
	equal(t, "error", json.Unmarshal([]byte(want), &read), nil)
	equal(t, "read back", encode(read), want)
}

func golden(t *testing.T, path, got string) string {
	t.Helper()
	if *update {
		equal(t, "error", os.WriteFile(path, []byte(got), 0o600), nil)
	}
	return string(must(os.ReadFile(path)))
}

// fill derives each value from its JSON key, so that a new field changes no other.
func fill(v reflect.Value, key string) {
	switch v.Kind() {
	case reflect.String:
		v.SetString(key + " <ü>")
	case reflect.Bool:
		v.SetBool(true)
	case reflect.Int, reflect.Int32, reflect.Int64:
		v.SetInt(20_600 + int64(len(key)))
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(v.Elem(), key)
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		fill(v.Index(0), key)
	case reflect.Map:
		name, value := reflect.New(v.Type().Key()).Elem(), reflect.New(v.Type().Elem()).Elem()
		fill(name, key)
		fill(value, key)
		v.Set(reflect.MakeMap(v.Type()))
		v.SetMapIndex(name, value)
	case reflect.Struct:
		if v.Type() == reflect.TypeFor[time.Time]() {
			v.Set(reflect.ValueOf(time.Date(2026, 6, 2, 12, 0, 5, 0, time.FixedZone("", -4*60*60))))
		}
		for field, value := range v.Fields() {
			if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); field.IsExported() {
				fill(value, name)
			}
		}
	default:
		panic(fmt.Sprintf("fill cannot set %s, a %s", key, v.Kind()))
	}
}

// The outbox holds these, and a receiver drops a repeat by its id.
func TestNoticesNeverChange(t *testing.T) {
	bank := testRules().Institution
	notices, _ := notice.OfTransfer(bank, given{sentTransfer(), rejectedEvent, debit(100_00), credit(100_00)}.item(), nil)
	held, _ := notice.OfTransfer(bank, given{transfer(heldLate)}.item(), nil)
	notices = append(append(notices, held...),
		notice.OfRejection(bank, &recon.Rejection{Origin: "7", BusinessID: "PAY-7", StagedAt: noon, Amount: 5_00, Reason: "why"}),
		notice.OfStage(bank, notice.StageFailed, "pull", "run-1", noon), notice.OfPause(bank, "why", noon),
		notice.OfReport(reportOn(weekLater(), recon.Range{tuesday, tuesday}, given{debit(1)}.facts()).Report, true))
	var got strings.Builder
	for _, n := range notices {
		fmt.Fprintf(&got, "%s %s %q %s %s\n", n.ID, n.Type, n.Subject, n.At.UTC().Format(time.RFC3339), n.Data)
	}
	equal(t, "notices", got.String(), golden(t, "testdata/stored_notices.txt", got.String()))
}
