package sheet

import (
	"cmp"
	"fmt"
	"strings"

	"payrecon/recon"
)

const (
	colPostDate columnID = iota
	colAccount
	colAmount
	colType
	colDebit
	colCredit
	colReceiptID
	colReference
	colDescription
	colPostingID
	colCode
)

// ledgerSchema's aliases are jXchange's names, and those that core reports commonly print.
var ledgerSchema = schema{
	section: "ledger",
	columns: []column{
		colPostDate: {name: "post_date", need: required, role: anchor,
			aliases: []string{"postdt", "postingdate", "posteddate", "dateposted"}},
		colAccount: {name: "account", need: required, role: anchor,
			aliases: []string{"acctid", "acct", "acctno", "accountid", "accountno", "accountnumber"}},
		colAmount: {name: "amount", need: either, role: amountRole, aliases: []string{"amt", "amountusd"}},
		colType: {name: "type",
			aliases: []string{"trntype", "dc", "drcr", "crdr", "debitcredit", "creditdebit"}},
		colDebit:       {name: "debit", need: either, role: debitRole, aliases: []string{"dr", "debits", "debitamount"}},
		colCredit:      {name: "credit", need: either, role: creditRole, aliases: []string{"cr", "credits", "creditamount"}},
		colReceiptID:   {name: "receipt_id", aliases: []string{"trnrcptid"}},
		colReference:   {name: "reference", aliases: []string{"efttrnid", "ref"}},
		colDescription: {name: "description", aliases: []string{"eftdesc", "rmk", "memo"}},
		colPostingID:   {name: "posting_id", aliases: []string{"histrecid"}},
		colCode:        {name: "transaction_code", aliases: []string{"trncodecode", "trncode", "trancode"}},
	},
}

// LedgerColumns lists our names for the columns of a ledger file.
var LedgerColumns = columnNames(ledgerSchema.columns)

// Postings reads a ledger export. A row without faults is fit to store, once it is given its
// digest and occurrence.
func Postings(f File, o Options) *Table[recon.Posting] {
	return &Table[recon.Posting]{file: f, options: o, schema: ledgerSchema, read: readPosting}
}

func readPosting(f *fields) recon.Posting {
	f.require(colPostDate)
	f.require(colAccount)
	posting := recon.Posting{
		Date:        f.date(colPostDate),
		Account:     postingAccount(f),
		Amount:      postingAmount(f),
		ReceiptID:   recon.ReceiptID(postingIdentifier(f, colReceiptID)),
		Reference:   f.limit(colReference, f.identifier(colReference), maxTextLength),
		Description: f.limit(colDescription, f.text(colDescription), maxTextLength),
		PostingID:   postingIdentifier(f, colPostingID),
		Code:        postingIdentifier(f, colCode),
	}
	f.addToTotals(posting.Amount, 0)
	return posting
}

func postingIdentifier(f *fields, id columnID) string {
	return f.limit(id, f.identifier(id), maxIDLength)
}

// postingAccount allows a number cell, because the ledger's accounts compare without leading zeros.
func postingAccount(f *fields) recon.Account {
	account := postingIdentifier(f, colAccount)
	if strings.IndexByte(account, ',') >= 0 || strings.HasSuffix(account, ".0") {
		f.fault(colAccount, "was formatted as a quantity: export the file again, with the column as text")
		return ""
	}
	return recon.Account(account)
}

// postingAmount signs the amount. Its own sign, its column and the type must all agree.
func postingAmount(f *fields) recon.Cents {
	var a amount
	if f.header.has(colDebit) || f.header.has(colCredit) {
		a = debitOrCredit(f)
	} else {
		f.require(colAmount)
		a, _ = f.amount(colAmount)
	}
	stated := postingType(f, a)
	if stated != unsigned && a.side == -stated && a.size != 0 {
		f.fault(colAmount, fmt.Sprintf("is written as a %s, but type says %s: correct one of them", a.side, stated))
		return 0
	}
	a.side = cmp.Or(stated, a.side)
	return a.signed()
}

// postingType reads the type, which may be left out only where the amount shows its own side.
func postingType(f *fields, a amount) side {
	text := f.value(colType).text
	stated := parseSide(text)
	switch {
	case stated != unsigned:
	case text != "":
		f.fault(colType, quote(text)+` is not D, C, DR, CR, Debit or Credit: if the column means something else, `+
			`name the right one in [ledger.columns], or set type = "" there`)
	case a.side != unsigned || a.size == 0:
	case f.header.has(colType):
		f.fault(colType, "is empty, and the amount has no sign: give D or C")
	default:
		refuseUnmappedType(f)
	}
	return stated
}

// refuseUnmappedType keeps debits from being read as credits for want of a header that we know.
func refuseUnmappedType(f *fields) {
	if _, decided := f.options.Columns["type"]; decided {
		return
	}
	for _, at := range f.ignored {
		if parseSide(f.at(at).text) == debit {
			f.fault(colType, fmt.Sprintf(`has no column, but %s seems to mark this row as a debit: `+
				`name it as type in [ledger.columns], or set type = "" there`, quote(f.header.at(at).text)))
		}
	}
}

// debitOrCredit reads a row that has a column for each side. The unused one is empty or zero.
func debitOrCredit(f *fields) amount {
	faults := len(f.faults)
	debited, hasDebit := f.amount(colDebit)
	credited, hasCredit := f.amount(colCredit)
	whole, hasWhole := f.amount(colAmount)
	a, id, want := debited, colDebit, debit
	if debited.size == 0 {
		a, id, want = credited, colCredit, credit
	}
	switch {
	case len(f.faults) > faults:
	case !hasDebit && !hasCredit:
		f.fault(colAmount, "is empty: neither debit nor credit has a value")
	case debited.size != 0 && credited.size != 0:
		f.fault(colAmount, "is in both debit and credit: a posting has one side")
	case a.side == -want && a.size != 0:
		f.fault(id, fmt.Sprintf("is signed as a %s: put it in the column of its side", a.side))
	case hasWhole && (whole.size != a.size || whole.side == -want && a.size != 0):
		f.fault(colAmount, fmt.Sprintf("disagrees with the %s column: correct one of them", want))
	default:
		return amount{size: a.size, side: want}
	}
	return amount{}
}
