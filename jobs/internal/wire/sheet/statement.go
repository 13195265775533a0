package sheet

import (
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"payrecon/recon"
)

const (
	colDate columnID = iota
	colRail
	colSentCount
	colSentAmount
	colReceivedCount
	colReceivedAmount
	colRouting
)

// statementSchema has no aliases of debit and credit: whose they are differs from report to report.
var statementSchema = schema{
	section:  "statement",
	wariness: doubtsMeaning,
	columns: []column{
		colDate: {name: "date", need: required, role: anchor,
			aliases: []string{"day", "businessdate", "businessday", "cycledate", "settlementdate", "statementdate"}},
		colRail: {name: "rail", need: required, role: anchor,
			aliases: []string{"network", "paymentrail", "railtype", "pmtrailtype"}},
		colSentCount: {name: "sent_count", need: required, role: debitCountRole,
			aliases: []string{"countsent", "numbersent", "sentitems", "itemssent", "sentvolume", "sendcount", "outboundcount", "outgoingcount"}},
		colSentAmount: {name: "sent_amount", need: required, role: debitRole,
			aliases: []string{"amountsent", "sentamt", "sentvalue", "valuesent", "sendamount", "outboundamount", "outgoingamount"}},
		colReceivedCount: {name: "received_count", need: required, role: creditCountRole,
			aliases: []string{"countreceived", "numberreceived", "receiveditems", "itemsreceived", "receivedvolume", "receivecount", "inboundcount", "incomingcount"}},
		colReceivedAmount: {name: "received_amount", need: required, role: creditRole,
			aliases: []string{"amountreceived", "receivedamt", "receivedvalue", "valuereceived", "receiveamount", "inboundamount", "incomingamount"}},
		colRouting: {name: "routing_number", need: incidental},
		currency,
	},
}

// StatementColumns lists our names for the columns of a statement file.
var StatementColumns = columnNames(statementSchema.columns)

// Statement reads the network's own totals.
func Statement(f *io.SectionReader, o Options) *Table[recon.StatementLine] {
	return &Table[recon.StatementLine]{file: f, options: o, schema: statementSchema, read: readStatementLine}
}

func readStatementLine(f *fields) recon.StatementLine {
	for id := range colRouting {
		f.require(id)
	}
	refuseOtherBank(f)
	line := recon.StatementLine{
		Date:     f.date(colDate),
		Rail:     statementRail(f),
		Sent:     statementTotal(f, colSentCount, colSentAmount),
		Received: statementTotal(f, colReceivedCount, colReceivedAmount),
	}
	f.addToTotals(tally{
		debits: line.Sent.Amount, debitRows: line.Sent.Count,
		credits: line.Received.Amount, creditRows: line.Received.Count,
	})
	return line
}

const routingWord = `\b(?:routing|rtn|aba|r[/ ]t\b|inst ?rt ?id)`

var (
	headsRouting  = regexp.MustCompile(routingWord)
	titledRouting = regexp.MustCompile(`(?i)` + routingWord + `\D{0,20}(\d{3,4}-?\d{4}-?\d)\b`)
)

// refuseOtherBank goes by the row's routing numbers, or else by those in the titles. One of several may be a correspondent's.
func refuseOtherBank(f *fields) {
	var named []string
	for at, title := range f.header.cells {
		number := strings.ReplaceAll(unguard(f.at(at).text), "-", "")
		if at == f.header.index[colRouting] && f.value(colRouting).text != "" ||
			f.unreadAt(at) != nil && headsRouting.MatchString(headerWords(title.text)) && len(number) >= len("11000015") && allDigits(number) {
			named = append(named, number)
		}
	}
	if named == nil {
		for _, title := range f.header.above {
			for _, match := range titledRouting.FindAllStringSubmatch(title.text(), -1) {
				named = append(named, strings.ReplaceAll(match[1], "-", ""))
			}
		}
	}
	// A number cell has lost its leading zero.
	isOurs := func(number string) bool {
		return strings.TrimLeft(number, "0") == strings.TrimLeft(string(f.options.Routing), "0")
	}
	if len(named) > 0 && !slices.ContainsFunc(named, isOurs) {
		f.fault(colRouting, fmt.Sprintf("is %.9q, but institution.routing_number is %s: this is another bank's statement", named[0], f.options.Routing))
	}
}

func statementRail(f *fields) recon.Rail {
	text := f.value(colRail).text
	switch headerKey(text) {
	case "rtp", "tch", "tchrtp":
		return recon.RTP
	case "fednow":
		return recon.FedNow
	}
	f.fault(colRail, quote(text)+" is not RTP, TCH or FedNow")
	return ""
}

func statementTotal(f *fields, countID, amountID columnID) recon.Total {
	count, err := f.parseWhole(f.value(countID))
	if err != nil {
		f.fault(countID, err.Error())
	}
	a, hasAmount := f.amount(amountID)
	switch {
	case err != nil || !hasAmount:
	case a.worded:
		f.fault(amountID, "is marked DR or CR: write it without, since its column gives the direction")
	case a.signed() < 0:
		f.fault(amountID, "is negative: write it without a sign, since its column gives the direction")
	case count == 0 && a.size != 0:
		f.fault(countID, fmt.Sprintf("is 0, but the amount is %s: correct one of them", a.size))
	case count != 0 && a.size == 0:
		f.fault(amountID, fmt.Sprintf("is zero, but the count is %d: correct one of them", count))
	}
	return recon.Total{Count: count, Amount: a.size}
}
