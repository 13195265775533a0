package sheet

import (
	"crypto/sha256"
	"io"
	"slices"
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
		colPostDate: {name: "post_date", need: required, role: anchor, vague: "date",
			aliases: []string{"postdt", "postingdate", "posteddate", "dateposted"}},
		colAccount: {name: "account", need: required, role: anchor,
			aliases: []string{"acctid", "acct", "acctno", "accountid", "accountno", "accountnumber"}},
		colAmount: {name: "amount", need: either, role: amountRole, aliases: []string{"amt", "amountusd"}},
		colType: {name: "type",
			aliases: []string{"trntype", "dc", "drcr", "crdr", "debitcredit", "creditdebit"}},
		colDebit:       {name: "debit", need: either, role: debitRole, aliases: []string{"dr", "debits", "debitamount"}},
		colCredit:      {name: "credit", need: either, role: creditRole, aliases: []string{"cr", "credits", "creditamount"}},
		colReceiptID:   {name: "receipt_id", vague: "receipt", aliases: []string{"trnrcptid"}},
		colReference:   {name: "reference", aliases: []string{"efttrnid", "ref"}},
		colDescription: {name: "description", aliases: []string{"eftdesc", "rmk", "memo"}},
		colPostingID:   {name: "posting_id", aliases: []string{"histrecid"}},
		colCode:        {name: "transaction_code", aliases: []string{"trncodecode", "trncode", "trancode"}},
	},
}

// settlementSchema is for a clearing account, whose export need not name it.
var settlementSchema = func() schema {
	columns := slices.Clone(ledgerSchema.columns)
	account := &columns[colAccount]
	account.need, account.aliases = optional, slices.Concat(account.aliases, []string{"glacctid", "glaccount"})
	return schema{section: ledgerSchema.section, columns: columns}
}()

// LedgerColumns lists our names for the columns of a ledger file.
var LedgerColumns = columnNames(ledgerSchema.columns)

// Postings reads a ledger export. A row without faults is fit to store, once it is given its
// digest and occurrence. With [Options.Settlement] it is turned to the customer's side, and has no account.
func Postings(f *io.SectionReader, o Options) *Table[recon.Posting] {
	if o.Settlement {
		return &Table[recon.Posting]{file: f, options: o, schema: settlementSchema, read: readClearingPosting}
	}
	return &Table[recon.Posting]{file: f, options: o, schema: ledgerSchema, read: readPosting}
}

// ArrivingPostings is [Postings] for a file that nobody has vouched for, whose transfer may have stalled.
func ArrivingPostings(f *io.SectionReader, o Options) *Table[recon.Posting] {
	table := Postings(f, o)
	read := table.read
	table.read = func(f *fields) recon.Posting {
		last := len(f.cells) - 1
		if f.openEnded {
			refuseCutOffPosting(f, columnID(slices.Index(f.header.index, last)), f.at(last).text)
		}
		f.longestLast = max(f.longestLast, len(f.at(last).text))
		return read(f)
	}
	return table
}

// readPosting allows an account in a number cell, because the ledger's compare without leading zeros.
func readPosting(f *fields) recon.Posting {
	f.require(colPostDate)
	if !f.options.Settlement {
		f.require(colAccount)
	}
	posting := recon.Posting{
		Date:        f.date(colPostDate),
		Account:     recon.Account(postingIdentifier(f, colAccount)),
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

// readClearingPosting turns a clearing account's entry round: a credit to it is a customer's debit.
//
// Its account is not the customer's, so it is left out. But like entries on two clearing accounts
// are two postings, even in two files, so a tag joins the field on which the identity rests.
func readClearingPosting(f *fields) recon.Posting {
	posting := readPosting(f)
	switch account := strings.TrimLeft(string(posting.Account), "0"); {
	case account == "":
	case posting.PostingID != "":
		posting.PostingID += " " + clearingTag(account)
	default:
		posting.Description = strings.TrimSpace(posting.Description + " " + clearingTag(account))
	}
	posting.Account, posting.Amount = "", -posting.Amount
	return posting
}

// clearingTag has no digits, so it shows no account number and cannot be taken for a track id.
func clearingTag(account string) string {
	sum := sha256.Sum256([]byte(account))
	letters := sum[:8]
	for i, b := range letters {
		letters[i] = 'a' + b%26
	}
	return "[clearing " + string(letters) + "]"
}
