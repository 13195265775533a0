package cli

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

// runSQL prints the rows of a statement. Negated, it must fail, and prints the error.
func runSQL(ts *testscript.TestScript, negated bool, args []string) {
	err := printRows(ts, strings.Join(args, " "))
	switch {
	case !negated:
		ts.Check(err)
	case err == nil:
		ts.Fatalf("the statement succeeded")
	default:
		fmt.Fprintln(ts.Stderr(), err)
	}
}

func printRows(ts *testscript.TestScript, statement string) error {
	out := ts.Stdout() // even no rows must replace the last command's output
	db, err := sql.Open("postgres", worldOf(ts).databaseURL+"&search_path=payrecon")
	if err != nil {
		return err
	}
	defer db.Close()
	rows, err := db.QueryContext(context.Background(), statement)
	if err != nil {
		return err
	}
	defer rows.Close()
	columns, err := rows.Columns()
	for err == nil && rows.Next() {
		cells, texts := make([]any, len(columns)), make([]string, len(columns))
		for i := range cells {
			cells[i] = new(sql.NullString)
		}
		err = rows.Scan(cells...)
		for i, cell := range cells {
			texts[i] = cell.(*sql.NullString).String
		}
		fmt.Fprintln(out, strings.Join(texts, "|"))
	}
	if err != nil {
		return err
	}
	return rows.Err()
}

func readJSON(ts *testscript.TestScript, file string) (value any) {
	decoder := json.NewDecoder(strings.NewReader(ts.ReadFile(file)))
	decoder.UseNumber()
	ts.Check(decoder.Decode(&value))
	if decoder.More() {
		ts.Fatalf("%s goes on after its JSON", file)
	}
	return value
}

func checkJSON(ts *testscript.TestScript, negated bool, args []string) {
	if len(args) != 3 {
		ts.Fatalf("usage: json FILE PATH VALUE")
	}
	value := readJSON(ts, args[0])
	for step := range strings.SplitSeq(args[1], ".") {
		var found bool
		if value, found = descend(value, step); !found {
			ts.Fatalf("%s has no %s", args[1], step)
		}
	}
	if got := fmt.Sprint(value); (got == args[2]) == negated {
		ts.Fatalf("%s is %s", args[1], got)
	}
}

func descend(value any, step string) (child any, found bool) {
	switch value := value.(type) {
	case map[string]any:
		child, found = value[step]
	case []any:
		if step == "len" {
			return len(value), true
		}
		if i, err := strconv.Atoi(step); err == nil && i < len(value) {
			return value[i], true
		}
	}
	return child, found
}

func checkJSONHas(ts *testscript.TestScript, args []string) {
	if difference := lacks(readJSON(ts, args[0]), readJSON(ts, args[1]), args[2:]); difference != "" {
		ts.Fatalf("%s", difference)
	}
}

// withoutNewSettings keeps the settings that an earlier report names too, since a release may add some.
func withoutNewSettings(got, earlier any) any {
	list, _ := got.([]any)
	known, _ := earlier.([]any)
	return slices.DeleteFunc(list, func(setting any) bool {
		name, _ := descend(setting, "name")
		return !slices.ContainsFunc(known, func(old any) bool { return lacks(old, map[string]any{"name": name}, nil) == "" })
	})
}

// lacks describes the first part of want that got does not have, or else is empty.
func lacks(got, want any, ignored []string) string {
	switch want := want.(type) {
	case map[string]any:
		object, _ := got.(map[string]any)
		for key, value := range want {
			if key == "settings" {
				object[key] = withoutNewSettings(object[key], value)
			}
			if difference := lacks(object[key], value, ignored); difference != "" && !slices.Contains(ignored, key) {
				return key + ": " + difference
			}
		}
	case []any:
		list, _ := got.([]any)
		if len(list) != len(want) {
			return fmt.Sprintf("%d entries, want %d", len(list), len(want))
		}
		list = slices.Clone(list)
		for _, entry := range want {
			i := slices.IndexFunc(list, func(candidate any) bool { return lacks(candidate, entry, ignored) == "" })
			if i < 0 {
				return fmt.Sprintf("no entry has %v", entry)
			}
			list = slices.Delete(list, i, i+1)
		}
	default:
		if got != want {
			return fmt.Sprintf("%v, want %v", got, want)
		}
	}
	return ""
}
