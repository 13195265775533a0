package app

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/pelletier/go-toml/v2"

	"payrecon/jobs/internal/wire/sheet"
)

// SettingsToPaste gives the settings that a file needs, as TOML. What only a person can decide is
// left as a comment, so that pasting it unread pays and counts nothing that it should not.
func SettingsToPaste(needs sheet.Needs) string {
	a := advice{has: needs.Options}
	for _, column := range needs.Doubted {
		a.onColumn(column)
	}
	a.onDates(needs.OddDates)
	if needs.ImpliedDecimals {
		a.ask("implied_decimals = true    # the last two digits are cents; or false, if they are dollars")
	}
	if needs.DecimalMark {
		a.ask(`decimal_mark = "."    # or ","`)
	}
	if len(needs.Missing) > 0 {
		a.ask("In columns, give the bank's header for %s.", strings.Join(needs.Missing, ", "))
	}
	for _, total := range needs.MayBeTotals {
		a.ask("If the rows that say %s are totals, list that in skip_rows.", total)
	}
	var keys strings.Builder
	_ = toml.NewEncoder(&keys).SetTablesInline(true).Encode(a.keys) // strings always encode
	return "# Settings to paste into payrecon.toml. Where it has this heading or one of these keys, replace it.\n[" + needs.Table + "]\n" +
		strings.TrimSpace(cmp.Or(keys.String()+strings.Join(a.questions, "\n"), "# Nothing to add."))
}

type advice struct {
	has sheet.Options
	// Each of the keys repeats what the settings have for it, so that it can take their place.
	keys struct {
		Columns       map[string]string   `toml:"columns,omitempty"`
		SkipRows      map[string][]string `toml:"skip_rows,omitempty"`
		IgnoreColumns []string            `toml:"ignore_columns,omitempty"`
		DateFormat    sheet.DateFormat    `toml:"date_format,omitempty"`
	}
	questions []string
}

func (a *advice) ask(format string, values ...any) {
	if question := "# " + fmt.Sprintf(format, values...); !slices.Contains(a.questions, question) {
		a.questions = append(a.questions, question)
	}
}

// mayStopPayment matches the header or the value of a column that could say when or whether to pay.
var mayStopPayment = regexp.MustCompile(`(?i)date|due|paid|sent|settle|receipt|rcpt|hold\b|approv|after|befor|schedul|effective|release|` +
	`when|action|\b(not|stop|skip|wait|later)\b|don't|^([ynx01]|no|false|usd|20\d{6})$|^\d+[-/.]\w+[-/.]\d+`)

func (a *advice) onColumn(c sheet.UnreadColumn) {
	switch {
	case len(c.Stops) > 0:
		a.keys.SkipRows = merged(a.has.SkipRows, a.keys.SkipRows)
		a.keys.SkipRows[c.Title] = union(a.keys.SkipRows[c.Title], c.Stops...)
		a.ask("Check that no other value of %q should be skipped. It holds %s.", c.Title, c.Sample())
	case c.GivesSides:
		a.keys.Columns = merged(a.has.Columns, map[string]string{"type": c.Title})
	case c.Doubt == sheet.NotRead && !slices.ContainsFunc(union(c.Values, c.Title), mayStopPayment.MatchString):
		a.keys.IgnoreColumns = union(a.has.IgnoreColumns, union(a.keys.IgnoreColumns, c.Title)...)
		a.ask("Check that %q changes no payment. It holds %s.", c.Title, cmp.Or(c.Sample(), "nothing"))
	default:
		a.ask("Decide on %q, which holds %s: map it in columns, or list it in skip_rows or ignore_columns.", c.Title, cmp.Or(c.Sample(), "nothing"))
	}
}

func (a *advice) onDates(dates []string) {
	if len(dates) == 0 {
		return
	}
	formats := sheet.FormatsOf(dates...)
	if len(formats) == 1 {
		a.keys.DateFormat = formats[0]
		return
	}
	for _, format := range formats {
		day, _ := format.Parse(dates[0]) // it fits
		a.ask("date_format = %q    # %s is %s", format, dates[0], day.Format(time.DateOnly))
	}
}

func merged[V any](under, over map[string]V) map[string]V {
	all := map[string]V{}
	maps.Copy(all, under)
	maps.Copy(all, over)
	return all
}

func union(list []string, more ...string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(list, more))))
}
