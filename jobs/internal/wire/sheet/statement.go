package sheet

import (
	"fmt"
	"io"
	"slices"

	"payrecon/recon"
)

const (
	colSentCount = railDayColumns + iota
	colSentAmount
	colReceivedCount
	colReceivedAmount
	colOpening
	colClosing
	colFunding
	colDrawdown
	colNetworkFees
)

var closingAliases = []string{"closingbal", "endingbalance", "endingbal", "endofdaybalance", "eodbalance", "closingposition", "endingposition"}

// statementSchema has no aliases of debit and credit: whose they are differs from report to report.
var statementSchema = schema{
	section:  "statement",
	wariness: doubtsMeaning,
	settable: StatementColumns,
	columns:  totalsColumns,
}

var totalsColumns = withRailDay([]column{
	colSentCount: {name: "sent_count", need: required, role: debitCountRole,
		aliases: []string{"countsent", "numbersent", "sentitems", "itemssent", "sentvolume", "sendcount", "outboundcount", "outgoingcount"}},
	colSentAmount: {name: "sent_amount", need: required, role: debitRole,
		aliases: []string{"amountsent", "sentamt", "sentvalue", "valuesent", "sendamount", "outboundamount", "outgoingamount"}},
	colReceivedCount: {name: "received_count", need: required, role: creditCountRole,
		aliases: []string{"countreceived", "numberreceived", "receiveditems", "itemsreceived", "receivedvolume", "receivecount", "inboundcount", "incomingcount"}},
	colReceivedAmount: {name: "received_amount", need: required, role: creditRole,
		aliases: []string{"amountreceived", "receivedamt", "receivedvalue", "valuereceived", "receiveamount", "inboundamount", "incomingamount"}},
	colOpening: {name: "opening_balance", role: unsummedRole,
		aliases: []string{"openingbal", "beginningbalance", "beginningbal", "startingbalance", "openingposition", "beginningposition"}},
	colClosing:     {name: "closing_balance", role: unsummedRole, aliases: closingAliases},
	colFunding:     {name: "funding", role: unsummedRole, aliases: []string{"fundingamount", "supplementalfunding"}},
	colDrawdown:    {name: "drawdown", role: unsummedRole, aliases: []string{"drawdowns", "drawdownamount"}},
	colNetworkFees: {name: "network_fees", role: unsummedRole, aliases: []string{"networkfee"}},
	currency,
})

// StatementColumns lists our names for the columns of the network's totals and of its items.
var StatementColumns = slices.Concat(columnNames(totalsColumns), columnNames(itemColumns[railDayColumns:len(itemColumns)-1]))

// Statement reads the network's own totals.
func Statement(f *io.SectionReader, o Options) *Table[recon.StatementLine] {
	return railTable(Table[recon.StatementLine]{file: f, options: o, schema: statementSchema, read: readStatementLine})
}

// HoldsItems tells a file of [Items] from a [Statement] by its header. One that is neither goes as what it is nearer to.
func HoldsItems(f *io.SectionReader, o Options) bool {
	totals := Statement(f, o).fit()
	return totals < maxColumns && Items(f, o).fit() > totals
}

func readStatementLine(f *fields) (line recon.StatementLine) {
	line.Date, line.Rail = readRailDay(f)
	for id := colSentCount; id <= colReceivedAmount; id++ {
		f.require(id)
	}
	line.Sent, line.Received = statementTotal(f, colSentCount, colSentAmount), statementTotal(f, colReceivedCount, colReceivedAmount)
	line.Opening, line.Closing = signedFigure(f, colOpening), signedFigure(f, colClosing)
	line.Funding, line.Drawdown = unsignedFigure(f, colFunding), unsignedFigure(f, colDrawdown)
	fees, _ := f.amount(colNetworkFees)
	line.Fees = fees.signed()
	switch rolls := line.Opening.Given && line.Closing.Given; {
	case fees.worded, line.Fees < 0 && !rolls:
		f.fault(colNetworkFees, "has a sign, so it could be a charge or a refund: write a charge without one, and give both balances with a refund")
	case rolls && len(f.faults) == 0 && line.Opening.Amount+line.Moved() != line.Closing.Amount:
		f.fault(colClosing, describeRoll(line))
	}
	f.addToTotals(tally{
		debits: line.Sent.Amount, debitRows: line.Sent.Count,
		credits: line.Received.Amount, creditRows: line.Received.Count,
	})
	return line
}

func describeRoll(l recon.StatementLine) string {
	want := l.Opening.Amount + l.Moved()
	return fmt.Sprintf("is %s, but the row does not add up to that: opening %s + received %s - sent %s + funding %s - drawdown %s - network_fees %s is %s, which differs by %s",
		l.Closing.Amount, l.Opening.Amount, l.Received.Amount, l.Sent.Amount, l.Funding.Amount, l.Drawdown.Amount, l.Fees, want, (l.Closing.Amount - want).Abs())
}

// signedFigure reads a balance as its keeper states it, so that CR is in the bank's favour.
func signedFigure(f *fields, id columnID) recon.Stated {
	a, has := f.amount(id)
	return recon.Stated{Amount: a.signed(), Given: has}
}

// unsignedFigure takes an empty cell for a day without any.
func unsignedFigure(f *fields, id columnID) recon.Stated {
	a, _ := unsignedAmount(f, id)
	return recon.Stated{Amount: a, Given: f.header.has(id)}
}

func unsignedAmount(f *fields, id columnID) (size recon.Cents, sound bool) {
	a, has := f.amount(id)
	switch {
	case a.worded:
		f.fault(id, "is marked DR or CR: write it without, since its column gives the direction")
	case a.signed() < 0:
		f.fault(id, "is negative: write it without a sign, since its column gives the direction")
	default:
		sound = has
	}
	return a.size, sound
}

func statementTotal(f *fields, countID, amountID columnID) recon.Total {
	count, err := f.parseWhole(f.value(countID))
	if err != nil {
		f.fault(countID, err.Error())
	}
	size, sound := unsignedAmount(f, amountID)
	switch {
	case err != nil || !sound:
	case count == 0 && size != 0:
		f.fault(countID, fmt.Sprintf("is 0, but the amount is %s: correct one of them", size))
	case count != 0 && size == 0:
		f.fault(amountID, fmt.Sprintf("is zero, but the count is %d: correct one of them", count))
	}
	return recon.Total{Count: count, Amount: size}
}
