package sheet

import (
	"io"
	"slices"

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
	colReversal
)

// ledgerSchema's aliases are jXchange's names, and those that core reports commonly print.
var ledgerSchema = schema{
	section:  "ledger",
	wariness: doubtsMeaning,
	// These are those of Jack Henry's cores.
	deletionMarks: map[string][]string{"Dlt": {"Y", "yes", "true", "1"}, "TrnStat": {"D"}},
	columns: []column{
		colPostDate: {name: "post_date", need: required, role: anchor, vague: "date",
			aliases: []string{"postdt", "postingdate", "posteddate", "dateposted"}},
		colAccount: {name: "account", need: required, role: anchor,
			aliases: []string{"acctid", "acct", "acctno", "accountid", "accountno", "accountnumber"}},
		colAmount: {name: "amount", need: either, role: amountRole, aliases: []string{"amt", "amountusd"}},
		colType: {name: "type", role: sideRole,
			aliases: []string{"trntype", "dc", "drcr", "crdr", "debitcredit", "creditdebit", "cdtdbtind", "drcrind", "drcrindicator",
				"debitcreditindicator", "creditdebitindicator", "sign", "amountsign"}},
		colDebit:       {name: "debit", need: either, role: debitRole, aliases: []string{"dr", "debits", "debitamount", "withdrawal", "withdrawals"}},
		colCredit:      {name: "credit", need: either, role: creditRole, aliases: []string{"cr", "credits", "creditamount", "deposit", "deposits"}},
		colReceiptID:   {name: "receipt_id", role: idRole, vague: "receipt", aliases: []string{"trnrcptid"}},
		colReference:   {name: "reference", role: idRole, aliases: []string{"efttrnid", "ref"}},
		colDescription: {name: "description", aliases: []string{"eftdesc", "rmk", "memo"}},
		colPostingID:   {name: "posting_id", role: idRole, aliases: []string{"histrecid"}},
		colCode:        {name: "transaction_code", aliases: []string{"trncodecode", "trncode", "trancode"}},
		colReversal:    {name: "reversal", need: onRequest, role: sideRole},
		currency,
	},
}

// settlementSchema is for a clearing account, whose export need not name it.
var settlementSchema = func() schema {
	s := ledgerSchema
	s.columns = slices.Clone(s.columns)
	account := &s.columns[colAccount]
	account.need, account.aliases = optional, slices.Concat(account.aliases, []string{"glacctid", "glaccount"})
	return s
}()

// LedgerColumns lists our names for the columns of a ledger file.
var LedgerColumns = columnNames(ledgerSchema.columns)

// Postings reads a ledger export. A row without faults is fit to store, once it is given its
// digest and occurrence. With [Options.Settlement] it is turned to the customer's side, and has no account.
func Postings(f *io.SectionReader, o Options) *Table[recon.Posting] {
	if o.Settlement {
		read := func(f *fields) recon.Posting { return readPosting(f).FromClearingAccount() }
		return &Table[recon.Posting]{file: f, options: o, schema: settlementSchema, read: read}
	}
	return &Table[recon.Posting]{file: f, options: o, schema: ledgerSchema, read: readPosting}
}

// ArrivingPostings is [Postings] for a file that nobody has vouched for, whose transfer may have stalled.
func ArrivingPostings(f *io.SectionReader, o Options) *Table[recon.Posting] {
	return Postings(f, o).refusingCutOff(doubtsPosting)
}

// readPosting allows an account in a number cell, because the ledger's compare without leading zeros.
func readPosting(f *fields) recon.Posting {
	// These belong to the first row of a merge alone, and a stored posting's identity rests on that.
	for id := colReceiptID; id <= colCode; id++ {
		if f.cell(id).merged {
			f.cells[f.header.index[id]] = cell{}
		}
	}
	f.require(colPostDate)
	if !f.options.Settlement {
		f.require(colAccount)
	}
	posting := recon.Posting{
		Date:        f.date(colPostDate),
		Account:     recon.Account(postingIdentifier(f, colAccount)),
		Amount:      postingAmount(f) * reversal(f),
		ReceiptID:   recon.ReceiptID(postingIdentifier(f, colReceiptID)),
		Reference:   f.limit(colReference, f.identifier(colReference), maxTextLength),
		Description: f.limit(colDescription, f.text(colDescription), maxTextLength),
		PostingID:   postingIdentifier(f, colPostingID),
		Code:        postingIdentifier(f, colCode),
	}
	f.addEntry(posting.Amount, 0)
	return posting
}

func postingIdentifier(f *fields, id columnID) string {
	return f.limit(id, f.identifier(id), maxIDLength)
}
