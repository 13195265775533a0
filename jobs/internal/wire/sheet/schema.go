package sheet

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// schema describes one kind of table.
type schema struct {
	// section is where its settings are, such as "ledger".
	section string
	// columns end with [currency].
	columns []column
	// hint ends the messages about missing and unread columns.
	hint string
	// lacking has what to add to that message when a header lacks the column of that name.
	lacking  map[string]string
	wariness wariness
	// deletionMarks are skip_rows that need no setting.
	deletionMarks map[string][]string
	// settable, if set, are the columns that the settings may map: they also serve another form.
	settable []string
	// forbids says what a forbidden column shows.
	forbids string
	// listsPayments is set where a row has a direction, and may name the other party's bank.
	listsPayments bool
	// doubtsSides refuses an unread column that holds DR or CR.
	doubtsSides bool
	// isEntry, if set, knows the rows that are entries even though they speak of a balance.
	isEntry func(*fields) bool
}

// key gives the column that names an entry, or -1.
func (s schema) key() columnID {
	return columnID(slices.IndexFunc(s.columns, func(c column) bool { return c.role == keyRole }))
}

// columnID is a column's index in its schema.
type columnID int

type column struct {
	name string
	// aliases are the headers, as [headerKey] spells them, that feed it when none has its name.
	aliases []string
	// vague is a header that feeds it only when there is no better one.
	vague string
	need  need
	role  role
	// witness is set when a value in it shows that the payment was sent.
	witness bool
}

func (c column) isHeaded(key string) bool {
	return key != "" && (key == headerKey(c.name) || key == c.vague || slices.Contains(c.aliases, key))
}

// need says whether a file must have a column.
type need uint8

const (
	// optional may be absent, unless the settings name its header.
	optional need = iota
	// incidental may be absent even then: the settings also serve files of another kind.
	incidental
	required
	// either marks a set of columns of which one is enough.
	either
	// forbidden shows that the file is of another kind.
	forbidden
	// onRequest is read only where the settings name its header.
	onRequest
)

// role is what a column means for telling a totals row from an entry, and for checking it.
type role uint8

const (
	detail role = iota
	// anchor is filled in an entry, and has no sum.
	anchor
	// keyRole names an entry, which a totals row never does.
	keyRole
	// idRole may name an entry.
	idRole
	// unsummedRole is money that a totals row is not checked for.
	unsummedRole
	// sideRole and those after it decide what an entry adds to the totals.
	sideRole
	debitCountRole
	creditCountRole
	amountRole
	debitRole
	creditRole
	feeRole
)

func (r role) isMoney() bool { return r >= amountRole }

func (r role) isCount() bool { return r == debitCountRole || r == creditCountRole }

func columnNames(columns []column) []string {
	names := make([]string, len(columns))
	for i, c := range columns {
		names[i] = c.name
	}
	return names
}

// headerKey drops case, spacing and punctuation, so that "Post Date" is post_date. "Amount (€)" is no amount.
func headerKey(header string) string {
	return strings.ToLower(only(header, func(r rune) bool { return r != '$' && unicode.In(r, unicode.Letter, unicode.Digit, unicode.Sc) }))
}

func sameHeader(a, b string) bool {
	return headerKey(a) == headerKey(b) && (headerKey(a) != "" || a == b)
}

var headerWord = regexp.MustCompile(`\p{Lu}+\p{Ll}*|\p{Ll}+`)

// headerWords spells "TrnStat" and "TRN_STAT" as "trn stat".
func headerWords(header string) string {
	return strings.ToLower(strings.Join(headerWord.FindAllString(header, -1), " "))
}
