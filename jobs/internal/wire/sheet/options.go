package sheet

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"payrecon/recon"
)

// DateOrder says which of month and day comes first in a date such as 05/06/2026.
type DateOrder string

// The two orders. When neither is set, dates are read as in the United States.
const (
	MonthFirst DateOrder = "mdy"
	DayFirst   DateOrder = "dmy"
)

// Options are the settings for one kind of file. The zero value is usable.
type Options struct {
	// Columns maps our name for a column to the bank's header. An empty header says that the
	// bank's files have no such column.
	Columns map[string]string
	// Encoding applies to text without a byte-order mark. The default is UTF-8.
	Encoding  string
	DateOrder DateOrder
	// DateFormat, if set, is the only form of a date beside 2026-05-22.
	DateFormat DateFormat
	// ImpliedDecimals says that amounts are whole cents. Without it, one that is padded with zeros is refused.
	ImpliedDecimals *bool
	// SkipRows leaves out each row that has one of these values under that header.
	SkipRows map[string][]string
	// IgnoreColumns are headers that are known to change nothing.
	IgnoreColumns []string
	// DecimalMark is "." or ",". Without it, an amount that reads two ways is refused.
	DecimalMark string
	// Zone is for times written without an offset. The default is UTC.
	Zone *time.Location
	// Settlement says that a ledger file is a clearing account's, and not the customers'.
	Settlement bool
	// Routing is the bank's own number, which a statement must not contradict.
	Routing recon.RoutingNumber
	// Rail is that of a statement or of balances with no such column.
	Rail recon.Rail
	// ItemColumns go before Columns in a file of the network's items.
	ItemColumns map[string]string
	// Values maps the bank's word for a rail, a direction or a kind to ours.
	Values map[string]string
	// FundsSide is "debit" or "credit": the side on which the books show funds.
	FundsSide string
}

// Check validates the options for [TransferColumns], [LedgerColumns] or the like. An error
// starts with the setting's key, for the caller to put its table's name before.
func (o Options) Check(columns []string) error {
	for _, name := range slices.Sorted(maps.Keys(o.Columns)) {
		if !slices.Contains(columns, name) {
			return fmt.Errorf("columns has the unknown column %q: write our_name = \"The Bank's Header\", with one of %s",
				name, strings.Join(columns, ", "))
		}
	}
	for _, theirs := range slices.Sorted(maps.Keys(o.Values)) {
		if ours := headerKey(o.Values[theirs]); ours == "" || railNamed(ours) == "" && directionNamed(ours) == unsigned && kindNamed(ours) == "" {
			return fmt.Errorf("values gives %q for %q: use RTP, FedNow, sent, received, payment, return or funding", o.Values[theirs], theirs)
		}
	}
	if o.FundsSide != "" && o.FundsSide != debit.String() && o.FundsSide != credit.String() {
		return fmt.Errorf(`funds_side is %q: use "debit" or "credit"`, o.FundsSide)
	}
	if o.DateOrder != "" && o.DateOrder != MonthFirst && o.DateOrder != DayFirst {
		return fmt.Errorf("date_order is %q: use %q or %q", o.DateOrder, MonthFirst, DayFirst)
	}
	if o.DecimalMark != "" && o.DecimalMark != "." && o.DecimalMark != "," {
		return fmt.Errorf(`decimal_mark is %q: use "." or ","`, o.DecimalMark)
	}
	if o.DateFormat != "" && !o.DateFormat.isWhole() {
		return fmt.Errorf(`date_format is %q: spell a whole date with C, YY, YYYY, MM, MON, DD and DDD, as in "CYYMMDD" or "YY/MM/DD"`, o.DateFormat)
	}
	if _, err := htmlindex.Get(o.encodingName()); err != nil {
		return fmt.Errorf(`encoding is %q: use a name such as "utf-8", "windows-1252" or "utf-16le"`, o.Encoding)
	}
	return nil
}

func (o Options) encodingName() string { return cmp.Or(o.Encoding, "utf-8") }

// decoder leaves UTF-8 alone, since each line is checked as it is read. An unknown name has failed [Options.Check].
func (o Options) decoder() transform.Transformer {
	if found, err := htmlindex.Get(o.encodingName()); err == nil && found != unicode.UTF8 {
		return found.NewDecoder()
	}
	return transform.Nop
}
