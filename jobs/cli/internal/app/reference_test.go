package app

import (
	"encoding"
	"maps"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/pelletier/go-toml/v2"
)

// fieldsOf gives each setting by its dotted key.
func fieldsOf(s Settings) map[string]reflect.Value {
	fields := map[string]reflect.Value{}
	var visit func(prefix string, table reflect.Value)
	visit = func(prefix string, table reflect.Value) {
		for _, field := range reflect.VisibleFields(table.Type()) {
			key, value := field.Tag.Get("toml"), table.FieldByIndex(field.Index)
			switch {
			case key == "", key == "schedule", key == "summary", key == "account": // lists of tables, which have tests of their own
			case value.Kind() == reflect.Struct && !reflect.PointerTo(field.Type).Implements(reflect.TypeFor[encoding.TextUnmarshaler]()) && field.Type != reflect.TypeFor[amount]():
				visit(prefix+key+".", value)
			default:
				fields[prefix+key] = value
			}
		}
	}
	visit("", reflect.ValueOf(s))
	return fields
}

// isUnset tells a setting that has no default from one whose default is zero or false.
func isUnset(value reflect.Value) bool {
	switch value.Interface().(type) {
	case bool, int, float64, amount, duration:
		return false
	default:
		return value.IsZero()
	}
}

func checkKeys(t *testing.T, place string, keys []string) {
	t.Helper()
	if difference := cmp.Diff(slices.Sorted(maps.Keys(fieldsOf(Settings{}))), slices.Sorted(slices.Values(keys))); difference != "" {
		t.Errorf("keys (-Settings +%s):\n%s", place, difference)
	}
}

func TestTemplateHasEveryKeyWithItsDefault(t *testing.T) {
	filled := strings.Replace(Template, `routing_number = ""`, `routing_number = "123456780"`, 1)
	if difference := diff(parse(t, minimal), parse(t, filled)); difference != "" {
		t.Errorf("the template changes a default:\n%s", difference)
	}

	uncommented := regexp.MustCompile(`(?m)^# (\w+ = )`).ReplaceAllString(filled, "$1")
	// Two marks show a key that takes the place of another.
	var keys []string
	var table string
	for _, line := range regexp.MustCompile(`(?m)^(?:\[([\w.]+)\]|#{0,2} ?(\w+) = )`).FindAllStringSubmatch(filled, -1) {
		if line[1] != "" {
			table = line[1]
		} else {
			keys = append(keys, table+"."+line[2])
		}
	}
	checkKeys(t, "template.toml", keys)

	shown := fieldsOf(parse(t, uncommented))
	for key, want := range fieldsOf(defaults()) {
		if !isUnset(want) && !reflect.DeepEqual(shown[key].Interface(), want.Interface()) {
			t.Errorf("template.toml shows %s as %v, but its default is %v", key, shown[key], want)
		}
	}
}

func TestSettingsPageHasEveryKeyWithItsDefault(t *testing.T) {
	page, err := os.ReadFile("../../../../docs/settings.md")
	if err != nil {
		t.Fatal(err)
	}
	var keys []string
	want := fieldsOf(defaults())
	for _, row := range regexp.MustCompile("(?m)^\\| (`\\w+\\.[\\w.]+`[^|]*) \\| ([^|]+) \\|").FindAllStringSubmatch(string(page), -1) {
		for key := range strings.SplitSeq(strings.ReplaceAll(row[1], "`", ""), ", ") {
			keys = append(keys, key)
			var shown Settings
			var err error
			if row[2] != "-" {
				err = toml.Unmarshal([]byte(key+" = "+strings.Trim(row[2], "`")), &shown)
			}
			value, known := want[key]
			if known && (err != nil || isUnset(value) != (row[2] == "-") || !reflect.DeepEqual(fieldsOf(shown)[key].Interface(), value.Interface())) {
				t.Errorf("docs/settings.md shows %s as %s, but its default is %v", key, row[2], value)
			}
		}
	}
	checkKeys(t, "docs/settings.md", keys)

	for _, variable := range []string{payCenterSecret, legacySecret, eesPassword, corePassword, coreKey, notifySecret, emailPassword, emailSecret, oidcSecret} {
		if !strings.Contains(string(page), "| `"+variable+"` |") {
			t.Errorf("docs/settings.md lacks %s", variable)
		}
	}
}
