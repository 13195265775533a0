package sheet

import (
	"cmp"
	"fmt"
	"io"

	"payrecon/recon"
)

const (
	colBookBalance = railDayColumns + iota
	colBalanceSide
	colNetworksOwn
)

var balancesSchema = schema{
	section:  "balances",
	wariness: doubtsMeaning,
	// The network's balance, loaded as the books', would prove itself.
	forbids:     "so it holds the network's totals, and not the books' balances: load it with `statement import`",
	doubtsSides: true,
	isEntry:     func(*fields) bool { return true },
	columns: withRailDay([]column{
		colBookBalance: {name: "closing_balance", need: required, role: amountRole, vague: "balance",
			aliases: append([]string{"ledgerbalance", "bookbalance", "glbalance"}, closingAliases...)},
		colBalanceSide: {name: "side", role: sideRole, aliases: ledgerSchema.columns[colType].aliases},
		colNetworksOwn: {name: "sent_count", need: forbidden, aliases: totalsColumns[colSentCount].aliases},
		currency,
	}),
}

// BalanceColumns lists our names for the columns of a file of the books' balances.
var BalanceColumns = append(columnNames(balancesSchema.columns[:colNetworksOwn]), currency.name)

// Balances reads the closing balances of the bank's own books.
func Balances(f *io.SectionReader, o Options) *Table[recon.BookBalance] {
	return railTable(Table[recon.BookBalance]{file: f, options: o, schema: balancesSchema, read: readBookBalance})
}

func readBookBalance(f *fields) (b recon.BookBalance) {
	b.Date, b.Rail = readRailDay(f)
	f.require(colBookBalance)
	a, _ := f.amount(colBookBalance)
	text := unguard(f.cell(colBalanceSide).text)
	stated, funds := parseType(text), parseSide(f.options.FundsSide)
	switch shown, worded := cmp.Or(stated, a.side), a.worded || parseSide(text) != unsigned; {
	case a.size == 0:
	case stated == unsigned && f.value(colBalanceSide).text != "":
		f.fault(colBalanceSide, fmt.Sprintf(`%s is not a side such as DR or CR: if the column means something else, set side = "" in %s`, quote(text), f.setting("columns")))
	case stated != unsigned && a.side != unsigned && (a.side != stated || a.worded != worded):
		f.fault(colBookBalance, "has a sign of its own, and side gives another: keep one of them")
	case worded && funds == unsigned:
		f.fault(colBookBalance, fmt.Sprintf(`is marked as a %s, and books differ on which side holds funds: set %s to "debit", as for an asset, or "credit"`,
			shown, f.setting("funds_side")))
	case worded:
		b.Closing = a.size * recon.Cents(shown*funds)
	default:
		b.Closing = a.size * recon.Cents(cmp.Or(shown, credit))
	}
	f.addEntry(b.Closing, 0)
	return b
}
