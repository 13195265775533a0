package camt

import (
	"cmp"
	"errors"
	"strings"

	"payrecon/jobs/internal/wire/bankfile"
	"payrecon/recon"
)

// entry is an Ntry as it is being read.
type entry struct {
	bankfile.Entry
	written money
	side    side
	status  string
	// servicerReference is the bank's own, which serves where the details have no MsgId.
	servicerReference string
	transactions      int
	// about is the entry's own text. That of its details is in IDs.
	about string
}

func (r *reader) readEntry(s *section) {
	r.check(r.file.CountEntry())
	e := entry{Entry: bankfile.Entry{Line: r.Line(), Section: s.Sections[0]}}
	for name := range r.Children() {
		r.readEntryPart(&e, name)
	}
	if e.status == "" {
		r.Fail(errors.New("the Ntry has no Sts, which says whether it was booked"))
	}
	if !strings.EqualFold(e.status, "BOOK") {
		s.NotBooked++
		// Such an entry need have no amount, nor be in the statement's currency.
		amount, _ := bankfile.Currency(e.written.currency).Parse(e.written.number)
		r.check(s.unbooked.Of(e.side == debit).Merge(bankfile.Total{Count: 1, Amount: amount}))
		return
	}
	amount := r.amount(s, "Ntry", e.written, e.side)
	r.check(s.Booked.Of(e.side == debit).Merge(bankfile.Total{Count: 1, Amount: amount}))
	e.Amount = e.side.sign(amount) // of a reversal too, CdtDbtInd says which way the money went
	e.IDs[recon.EntryReference] = cmp.Or(e.IDs[recon.EntryReference], e.servicerReference)
	r.addText(&e.IDs[recon.EntryText], e.about)
	s.dates.noteBooking(e.Date)
	if r.Err() == nil {
		r.check(r.visit(&s.Statement, &e.Entry))
	}
}

func (r *reader) readEntryPart(e *entry, name string) {
	switch name {
	case "Amt":
		e.written = r.money()
	case "CdtDbtInd":
		e.side = r.side()
	case "RvslInd":
		if r.flag(name) {
			e.Kind = cmp.Or(e.Kind, recon.ReturnEntry)
		}
	case "Sts": // text in version 02, and in Cd from 08
		e.status = r.Text()
	case "BookgDt":
		e.Date = r.moment(name).day
	case "AcctSvcrRef":
		e.servicerReference = r.id(name)
	case "BkTxCd":
		e.Codes = r.codes()
	case "AddtlInfInd":
		e.Kind = cmp.Or(kindOf(r.idAt("MsgNmId")), e.Kind)
	case "NtryDtls":
		for name := range r.Children() {
			if name == "TxDtls" {
				r.readTransaction(e)
			}
		}
	case "AddtlNtryInf":
		r.addText(&e.about, r.Text())
	}
}

func kindOf(message string) recon.EntryKind {
	switch {
	case strings.HasPrefix(message, "pacs.004"):
		return recon.ReturnEntry
	case strings.HasPrefix(message, "pacs.009"):
		return recon.FundingEntry
	default:
		return ""
	}
}

// codes are the bank's own, ISO's as in PMNT/RCDT/ESCT, and ISO's without its last part.
func (r *reader) codes() (codes [3]string) {
	for name := range r.Children() {
		switch name {
		case "Prtry":
			codes[0] = r.idAt("Cd")
		case "Domn":
			var domain, family, subfamily string
			for name := range r.Children() {
				switch name {
				case "Cd":
					domain = r.id(name)
				case "Fmly":
					family, subfamily = r.family()
				}
			}
			codes[1], codes[2] = domain+"/"+family+"/"+subfamily, domain+"/"+family
		}
	}
	return codes
}

func (r *reader) family() (family, subfamily string) {
	for name := range r.Children() {
		switch name {
		case "Cd":
			family = r.id(name)
		case "SubFmlyCd":
			subfamily = r.id(name)
		}
	}
	return family, subfamily
}

// readTransaction keeps ids only of an entry's sole transaction: those of a batch would tie all its amount to one payment.
func (r *reader) readTransaction(e *entry) {
	if e.transactions++; e.transactions > 1 {
		clear(e.IDs[:])
		return
	}
	for name := range r.Children() {
		switch name {
		case "Refs":
			r.readReferences(e)
		case "BkTxCd":
			e.Codes = cmp.Or(e.Codes, r.codes())
		case "AddtlTxInf":
			r.addText(&e.IDs[recon.EntryText], r.Text())
		case "RmtInf":
			for name := range r.Children() {
				if name == "Ustrd" {
					r.addText(&e.IDs[recon.EntryText], r.Text())
				}
			}
		}
	}
}

var fieldOfReference = map[string]recon.EntryField{
	"MsgId": recon.EntryReference, "InstrId": recon.EntryInstructionID, "EndToEndId": recon.EntryEndToEndID,
	"TxId": recon.EntryTransactionID, "UETR": recon.EntryUETR,
}

func (r *reader) readReferences(e *entry) {
	for name := range r.Children() {
		if field, known := fieldOfReference[name]; known {
			e.IDs[field] = r.id(name)
		} else if name == "ClrSysRef" {
			r.addText(&e.IDs[recon.EntryText], r.id(name))
		} else if name == "AcctSvcrRef" {
			e.servicerReference = cmp.Or(e.servicerReference, r.id(name))
		}
	}
}

func (r *reader) addText(text *string, more string) {
	if more == "" {
		return
	}
	if *text = recon.PhraseWith(" ", *text, strings.Join(strings.Fields(more), " ")); len(*text) > bankfile.MaxTextBytes {
		r.Fail(bankfile.ErrTextTooLong)
	}
}
