package sheet

import (
	"cmp"
	"io"
	"slices"
	"strings"

	"payrecon/recon"
)

const (
	colBusinessID columnID = iota
	colPaymentAmount
	colDebtorName
	colDebtorAccount
	colCreditorName
	colCreditorAccount
	colCreditorRouting
	colDebtorAccountType
	colOriginatorType
	colNotes
	colFee
	colNotBefore
	colBatchID
	colSentAt
	colRequestID
	colTrackID
	colAPI
)

// queueSchema is for payments still to be made. The columns that say where money goes have no
// aliases; those that betray a payment already made have many.
var queueSchema = schema{
	section:  "transfers",
	hint:     ". Payments that were already made need --sent",
	wariness: doubtsAll,
	columns: []column{
		colBusinessID:        {name: "business_id", need: required, role: keyRole},
		colPaymentAmount:     {name: "amount", need: required, role: amountRole, aliases: []string{"amt", "amountusd"}},
		colDebtorName:        {name: "debtor_name", need: required, role: anchor},
		colDebtorAccount:     {name: "debtor_account", need: required, role: anchor},
		colCreditorName:      {name: "creditor_name", need: required, role: anchor},
		colCreditorAccount:   {name: "creditor_account", need: required, role: anchor},
		colCreditorRouting:   {name: "creditor_routing", need: required, role: anchor},
		colDebtorAccountType: {name: "debtor_account_type"},
		colOriginatorType:    {name: "originator_type"},
		colNotes:             {name: "notes"},
		colFee:               {name: "fee", role: feeRole},
		colNotBefore:         {name: "not_before"},
		colBatchID:           {name: "batch_id"},
		colSentAt:            {name: "sent_at", need: forbidden, witness: true, aliases: []string{"senton", "sentdate", "datesent", "senttime"}},
		colRequestID:         {name: "request_id", need: forbidden, witness: true, aliases: []string{"xrequestid"}},
		colTrackID:           {name: "track_id", need: forbidden, witness: true, aliases: []string{"pmthubtrakid", "trakid", "trackingid"}},
		colAPI:               {name: "api", need: incidental},
		currency,
	},
}

// historySchema is for payments that another system made, of which less need be known.
var historySchema = func() schema {
	columns := slices.Clone(queueSchema.columns)
	for id := range columns {
		switch c := &columns[id]; columnID(id) {
		case colBusinessID, colPaymentAmount:
		case colDebtorAccount, colSentAt:
			c.need, c.role = required, anchor
		case colRequestID, colTrackID:
			c.need = either
		case colFee:
			c.need = incidental
		default:
			c.need, c.role = incidental, detail
		}
	}
	return schema{section: queueSchema.section, columns: columns}
}()

// TransferColumns lists our names for the columns of transfers and history files.
var TransferColumns = columnNames(queueSchema.columns)

// Transfers reads payments to make or, with history, payments that another system made. Its faults
// are those of reading: the requests are not yet canonical, nor checked by [recon.Request.Faults].
//
// History that is refused as a whole still yields every business id that can be found, each with a
// fault, before its error: the transfers that it names must never be sent.
func Transfers(f *io.SectionReader, o Options, history bool, defaultAPI recon.API) *Table[recon.Request] {
	if history {
		read := func(f *fields) recon.Request { return readSent(f, defaultAPI) }
		named := func(id string) recon.Request {
			return recon.Request{BusinessID: recon.BusinessID(id), Sent: &recon.SentRecord{API: defaultAPI}}
		}
		return &Table[recon.Request]{file: f, options: o, schema: historySchema, read: read, named: named}
	}
	return &Table[recon.Request]{file: f, options: o, schema: queueSchema, read: readQueued}
}

func readQueued(f *fields) recon.Request {
	request := readRequest(f)
	f.refuseCutOff(doubtsRequest)
	if f.hidden {
		f.faults = append(f.faults, recon.Fault{Problem: "is hidden or filtered out: show the row to have it paid, or delete it"})
	}
	return request
}

func readSent(f *fields, defaultAPI recon.API) recon.Request {
	request := readRequest(f)
	request.Sent = &recon.SentRecord{
		At:        f.time(colSentAt, f.options.Zone),
		RequestID: recon.ReadRequestID(f.identifier(colRequestID)),
		TrackID:   recon.TrackID(f.identifier(colTrackID)),
		API:       cmp.Or(recon.API(strings.ToLower(f.identifier(colAPI))), defaultAPI),
	}
	return request
}

func readRequest(f *fields) recon.Request {
	f.require(colPaymentAmount)
	request := recon.Request{
		BusinessID: recon.BusinessID(f.paddedIdentifier(colBusinessID)),
		Payment: recon.Payment{
			Amount:            paymentAmount(f, colPaymentAmount),
			Fee:               paymentAmount(f, colFee),
			DebtorName:        unwrap(f.text(colDebtorName)),
			DebtorAccount:     recon.Account(f.paddedIdentifier(colDebtorAccount)),
			DebtorAccountType: recon.AccountType(f.identifier(colDebtorAccountType)),
			CreditorName:      unwrap(f.text(colCreditorName)),
			CreditorAccount:   recon.Account(f.paddedIdentifier(colCreditorAccount)),
			CreditorRouting:   recon.RoutingNumber(f.paddedIdentifier(colCreditorRouting)),
			OriginatorType:    recon.OriginatorType(f.identifier(colOriginatorType)),
			Notes:             unwrap(f.text(colNotes)),
		},
		NotBefore: f.time(colNotBefore, f.options.Zone),
		BatchID:   f.identifier(colBatchID),
	}
	f.addEntry(request.Amount, request.Fee)
	return request
}

func paymentAmount(f *fields, id columnID) recon.Cents {
	a, _ := f.amount(id)
	if a.worded {
		f.fault(id, "is marked DR or CR, which leaves open who pays: write a payment's amount without it")
		return 0
	}
	return a.signed()
}
