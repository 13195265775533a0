package sheet

import (
	"fmt"
	"io"
	"maps"
	"strings"

	"payrecon/recon"
)

const (
	colDirection = railDayColumns + iota
	colItemAmount
	colItemReference
	colKind
)

var itemColumns = withRailDay([]column{
	colDirection:  {name: "direction", need: required, role: sideRole, aliases: []string{"dir", "sentreceived", "sendreceive", "inout", "paymentdirection"}},
	colItemAmount: {name: "amount", need: required, role: amountRole, aliases: []string{"amt", "amountusd", "settlementamount", "paymentamount", "transactionamount"}},
	colItemReference: {name: "reference", role: idRole,
		aliases: []string{"ref", "referenceid", "referencenumber", "networkreference", "networkreferenceid", "networkprimaryreferenceid"}},
	colKind: {name: "kind", vague: "type", aliases: []string{"entrytype", "itemtype", "transactiontype", "trantype", "messagetype", "msgtype"}},
	currency,
})

// ItemColumns lists our names for the columns of the network's items.
var ItemColumns = columnNames(itemColumns)

var itemsSchema = schema{
	section:       "statement",
	wariness:      doubtsMeaning,
	settable:      StatementColumns,
	columns:       itemColumns,
	listsPayments: true,
	isEntry:       func(f *fields) bool { return directionNamed(f.word(colDirection)) != unsigned },
}

// Items reads the network's own list of what it settled.
func Items(f *io.SectionReader, o Options) *Table[recon.Entry] {
	mapping := map[string]string{}
	maps.Copy(mapping, o.Columns)
	maps.Copy(mapping, o.ItemColumns)
	o.Columns = mapping
	return railTable(Table[recon.Entry]{file: f, options: o, schema: itemsSchema, read: readEntry})
}

func readEntry(f *fields) (e recon.Entry) {
	e.Date, e.Rail = readRailDay(f)
	e.Amount = entryAmount(f)
	e.IDs[recon.EntryReference] = f.limit(colItemReference, f.identifier(colItemReference), maxTextLength)
	switch word := f.word(colKind); {
	case word == "drawdown" && e.Amount > 0:
		f.fault(colKind, "is a drawdown, but direction says received: correct one of them")
	case kindNamed(word) == "":
		f.fault(colKind, fmt.Sprintf(`%s is not payment, return or funding: say which it is in %s, leave such rows out with %s, or set kind = "" in %s`,
			quote(f.value(colKind).text), f.setting("values"), f.setting("skip_rows"), f.setting("columns")))
	default:
		e.Kind = kindNamed(word)
	}
	f.addEntry(e.Amount, 0)
	return e
}

func entryAmount(f *fields) recon.Cents {
	f.require(colDirection)
	f.require(colItemAmount)
	direction := directionNamed(f.word(colDirection))
	switch a, has := f.amount(colItemAmount); {
	case direction == unsigned:
		f.fault(colDirection, fmt.Sprintf("%s is not sent or received: say which it is in %s", quote(f.value(colDirection).text), f.setting("values")))
	case !has:
	case a.size == 0:
		f.fault(colItemAmount, "is zero: if the row moved no money, leave it out with "+f.setting("skip_rows"))
	case a.side == -direction:
		f.fault(colItemAmount, fmt.Sprintf("is written as a %s, but direction is %s: correct one of them", a.side, quote(f.value(colDirection).text)))
	case direction == credit || f.followDebitSign(colItemAmount, a):
		return a.size * recon.Cents(direction)
	}
	return 0
}

// directionNamed knows neither debit nor credit: whose they are differs from report to report.
func directionNamed(word string) side {
	switch word {
	case "sent", "send", "outbound", "outgoing", "out":
		return debit
	case "received", "receive", "rcvd", "inbound", "incoming", "in":
		return credit
	}
	return unsigned
}

func kindNamed(word string) recon.EntryKind {
	switch {
	case word == "", word == "payment", word == "credittransfer", strings.HasPrefix(word, "pacs008"):
		return recon.PaymentEntry
	case word == "return", word == "paymentreturn", strings.HasPrefix(word, "pacs004"):
		return recon.ReturnEntry
	case word == "funding", word == "drawdown", word == "liquidity", word == "liquiditytransfer", strings.HasPrefix(word, "pacs009"):
		return recon.FundingEntry
	}
	return ""
}

// directionMeasure is what a totals row's cell, such as "Total sent", says that it sums.
func directionMeasure(text string) measure {
	for word := range strings.FieldsSeq(headerWords(text)) {
		if direction := directionNamed(word); direction != unsigned && word != "in" {
			return measureOf(direction.String())
		}
	}
	return netOrGross
}
