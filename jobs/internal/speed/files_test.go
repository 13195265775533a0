package speed

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"strconv"
	"testing"
	"time"

	"payrecon/fixtures/simulator"
	"payrecon/recon"
)

const (
	otherBank    = "987654320"
	eesNamespace = "http://jackhenry.com/jxchange/JES/2008"
)

// file is something to import.
type file struct {
	name string
	// command takes the file's path as its last argument.
	command []string
	write   func(io.Writer)
}

func writeFile(tb testing.TB, path string, write func(io.Writer)) {
	tb.Helper()
	out, err := os.Create(path)
	check(tb, err)
	defer out.Close()
	buffer := bufio.NewWriterSize(out, 1<<20)
	write(buffer)
	check(tb, buffer.Flush())
	check(tb, out.Sync()) // or the disk would still be at it while the import is timed
}

const requestHeader = "business_id,amount,fee,debtor_name,debtor_account,creditor_name,creditor_account,creditor_routing,notes"

func (p payment) writeRequest(w io.Writer) {
	fmt.Fprintf(w, "PAY-%09d,%s,%s,%s,%s,%s,%s,%s,Invoice %d",
		p.serial, p.amount, p.statedFee(), company(p.customer), account(p.customer), company(p.other), account(p.other), otherBank, p.other)
}

func (p payment) statedFee() string {
	if p.fee == 0 {
		return ""
	}
	return p.fee.String()
}

// requests has every payment of a day as one to be sent.
func (t traffic) requests(day recon.Date) file {
	return file{"requests.csv", []string{"transfers", "import", "--yes"}, func(w io.Writer) {
		fmt.Fprintln(w, requestHeader)
		for p := range t.payments(day) {
			p.writeRequest(w)
			fmt.Fprintln(w)
		}
	}}
}

// history has the payments that the bank sent on a day.
func (t traffic) history(day recon.Date) file {
	return file{"history.csv", []string{"transfers", "import", "--sent"}, func(w io.Writer) {
		fmt.Fprintln(w, requestHeader+",sent_at,request_id,track_id")
		for p := range t.payments(day) {
			if p.hasRequest() {
				p.writeRequest(w)
				fmt.Fprintf(w, ",%s,%s,%s\n", p.at.Format(time.RFC3339), p.requestID, p.trackID())
			}
		}
	}}
}

// ledger has the postings dated in days, of the payments through lastPaid.
func (t traffic) ledger(days recon.Range, lastPaid recon.Date) file {
	const longestLag = 3 // from Friday night to Monday
	return file{"ledger.csv", []string{"ledger", "import"}, func(w io.Writer) {
		fmt.Fprintln(w, "post_date,account,amount,type,receipt_id,reference,description")
		for day := range (recon.Range{From: max(firstDay, days.From-longestLag), To: lastPaid}).Days() {
			for p := range t.payments(day) {
				if !days.Has(p.postDate) {
					continue
				}
				for _, row := range p.postings() {
					side := "C"
					if row.amount < 0 {
						side = "D"
					}
					fmt.Fprintf(w, "%s,%s,%s,%s,%s,%s,%s\n", p.postDate, row.account, row.amount.Abs(), side, row.receiptID, row.reference, row.description)
				}
			}
		}
	}}
}

func (t traffic) events(day recon.Date) file {
	return file{"events.xml", []string{"events", "import"}, func(w io.Writer) {
		fmt.Fprintf(w, "<EESEventInfoArray xmlns=%q>\n", eesNamespace)
		var text []byte
		for p := range t.payments(day) {
			if p.hasEvent() {
				text = p.appendEvent(text[:0])
				_, _ = w.Write(text) // the writer gives its error again when it is flushed
			}
		}
		fmt.Fprintln(w, "</EESEventInfoArray>")
	}}
}

const eventFields = 30

// appendEvent adds the event that gives the payment's outcome. The names that payrecon does not
// read are there for their bulk, and are not all the vendor's.
func (p payment) appendEvent(text []byte) []byte {
	actType, status, direction, requestID := "DrPmt", "Acpt", "Outbound", p.requestID.String()
	debtor, creditor, debtorBank, creditorBank := p.customer, p.other, simulator.RoutingNumber, otherBank
	if p.inbound {
		actType, direction, requestID = "CrPmt", "Inbound", ""
		debtor, creditor, debtorBank, creditorBank = creditor, debtor, creditorBank, debtorBank
	}
	if p.rejected {
		status = "Rej"
	}
	at, track := p.at.Add(eventDelay).UTC().Format("2006-01-02T15:04:05.99"), p.trackID()
	text = fmt.Appendf(text, "<EESEventInfo><EventNum>800</EventNum><EventProd>PayCenter</EventProd><EventTimeDt>%s</EventTimeDt>"+
		"<InstId>%s</InstId><ProdEnv>PROD</ProdEnv><EventDataInfoArray>", at, simulator.RoutingNumber)
	for _, field := range [eventFields][2]string{
		{"PmtHubActType", actType}, {"PmtHubActStat", status}, {"PmtHubActStatDesc", "Payment status changed"},
		{"PmtHubTrakId", track}, {"X-Request-ID", requestID}, {"TrnRcptId", p.receiptID(0)},
		{"PmtRailType", string(p.rail)}, {"XferAmt", p.amount.String()}, {"TransferFee", p.statedFee()},
		{"NetworkPrimaryReferenceId", p.networkID()}, {"OriginalTxnDirection", direction}, {"CurType", "USD"},
		{"DrAcctId", account(debtor)}, {"DrAcctType", "D"}, {"DrCustName", company(debtor)}, {"DrXferFinInstId", debtorBank},
		{"DrCustId", "C" + strconv.Itoa(debtor)}, {"DrCity", "Springfield"}, {"DrStateCode", "MO"},
		{"CrAcctId", account(creditor)}, {"CrAcctType", "D"}, {"CrCustName", company(creditor)}, {"CrXferFinInstId", creditorBank},
		{"CrCustId", "C" + strconv.Itoa(creditor)}, {"CrCity", "Riverside"}, {"CrStateCode", "CA"},
		{"XferCrtTimeDt", at}, {"OriginatorType", "BUSINESS"}, {"Channel", "API"}, {"Rmk", "Invoice " + strconv.Itoa(p.other)},
	} {
		for _, part := range [...]string{"<EventDataInfo><Name>", field[0], "</Name><Val>", field[1], "</Val></EventDataInfo>"} {
			text = append(text, part...)
		}
	}
	return fmt.Appendf(text, "</EventDataInfoArray><EventUniqueId>%s</EventUniqueId></EESEventInfo>\n", p.eventID)
}
