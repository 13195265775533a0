package sheet

import (
	"strings"
	"testing"

	"payrecon/recon"
)

const (
	rolledHeader   = "date|rail|sent_count|sent_amount|received_count|received_amount|opening_balance|funding|drawdown|network_fees|closing_balance\n"
	itemsHeader    = "date,rail,direction,amount,reference,kind\n"
	itemRows       = "2026-05-22,RTP,sent,1234.56,A1,payment\n2026-05-22,RTP,received,30.00,,return\n2026-05-23,FedNow,received,500.00,007,funding\n"
	balancesHeader = "date,rail,closing_balance\n"
)

func given(amount recon.Cents) recon.Stated { return recon.Stated{Amount: amount, Given: true} }

func entry(date string, rail recon.Rail, kind recon.EntryKind, amount recon.Cents, reference string) recon.Entry {
	e := recon.Entry{Date: day(date), Rail: rail, Kind: kind, Amount: amount}
	e.IDs[recon.EntryReference] = reference
	return e
}

func TestTotalsWithBalances(t *testing.T) {
	want := recon.StatementLine{
		Date: day("2026-05-22"), Rail: recon.RTP, Sent: recon.Total{Count: 1, Amount: 50_00}, Received: recon.Total{Count: 1, Amount: 5_00},
		Opening: given(10_00), Funding: given(20_00), Drawdown: given(0), Fees: 1_00, Closing: given(-16_00),
	}
	for _, rest := range []string{"10.00|20.00|0.00|1.00|-16.00", "10 CR|$20||1|16.00 DR", "10|20|-|1|(16.00)\nTotal||1|50|1|5||20|0|1|"} {
		wantRows(t, Statement(fileOf(rolledHeader+"2026-05-22|RTP|1|50|1|5|"+rest), Options{}), want)
	}
	for rest, problem := range map[string]string{
		"10|20|0|1|-15.99": "closing_balance is -15.99, but the row does not add up to that",
		"10|0|0|1|-16":     "closing_balance is -16.00, but the row does not add up",
		"10|0|-20|1|-16":   "drawdown is negative",
		"|20|0|-1|-16":     "network_fees has a sign",
		"ten|20|0|1|-16":   `opening_balance "ten" is not an amount`,
	} {
		wantProblem(t, Statement(fileOf(rolledHeader+"2026-05-22|RTP|1|50|1|5|"+rest), Options{}), "line 2: "+problem)
	}
}

func TestItems(t *testing.T) {
	want := []recon.Entry{
		entry("2026-05-22", recon.RTP, recon.PaymentEntry, -1234_56, "A1"),
		entry("2026-05-22", recon.RTP, recon.ReturnEntry, 30_00, ""),
		entry("2026-05-23", recon.FedNow, recon.FundingEntry, 500_00, "007"),
	}
	for name, c := range map[string]struct {
		content string
		options Options
	}{
		"clean":  {content: itemsHeader + itemRows},
		"totals": {content: itemsHeader + itemRows + "Total sent,,,1234.56,,\nTotal,,received,530.00,,\nTotal,,,1764.56,,\n"},
		"as typed": {content: "RTP detail\nSettlement Date;Network;Sent/Received;Amt;Ref;Message Type;Name\n5/22/2026;tch;;9,00;;;Opening balance\n" +
			"5/22/2026;tch;Outbound;(1.234,56);A1;;Ann\n5/22/2026;RTP;IN;30;;pacs.004.001.10;New Balance\n20260523;Fed Now;Received;500,00;'007;Liquidity;Fed\n"},
		"mapped": {
			"Booked,Net,DC,Value,Id,What\n2026-05-22,1,D,1234.56,A1,\n2026-05-22,1,C,30.00,,return\n2026-05-23,2,C,500.00,007,Prefund\n",
			Options{
				Columns:     map[string]string{"date": "Recon Day", "rail": "Net", "direction": "DC", "amount": "Value", "reference": "Id", "kind": "What", "funding": "In"},
				ItemColumns: map[string]string{"date": "Booked"},
				Values:      map[string]string{"1": "RTP", "2": "FedNow", "d": "sent", "c": "received", "Prefund": "funding"},
			},
		},
		"xlsx": {content: workbookOf(t, nil, []any{"date", "rail", "direction", "amount", "reference", "kind"}, []any{may22, "RTP", "sent", 1234.56, "A1"},
			[]any{may22, "RTP", "received", 30, nil, "Return"}, []any{"2026-05-23", "FedNow", "received", 500, "007", "funding"})},
	} {
		t.Run(name, func(t *testing.T) {
			wantRows(t, Items(fileOf(c.content), c.options), want...)
			if !HoldsItems(fileOf(c.content), c.options) {
				t.Error("it is taken for totals")
			}
		})
	}
	wantRows(t, Items(fileOf("date,direction,amount,reference\n2026-05-22,sent,1234.56,A1"), Options{Rail: recon.RTP}), want[0])
}

func TestAFileOfNeitherFormGoesAsTheNearer(t *testing.T) {
	for content, want := range map[string]bool{
		"": false, statementHeader: false, "date,rail,sent_count,sent_amount\n2026-05-22,RTP,1,5.00": false,
		itemsHeader: true, "date,rail,amount\n2026-05-22,RTP,5.00": true,
	} {
		if got := HoldsItems(fileOf(content), Options{}); got != want {
			t.Errorf("%q holds items: %t", content, got)
		}
	}
}

func TestRefusedItems(t *testing.T) {
	for row, want := range map[string]string{
		"2026-05-22,RTP,debit,5.00,,":            `direction "debit" is not sent or received: say which it is in statement.values`,
		"2026-05-22,RTP,,5.00,,":                 "direction is empty",
		"2026-05-22,RTP,received,-5.00,,":        "amount is written as a debit",
		"2026-05-22,RTP,sent,5.00 CR,,":          "amount is written as a credit",
		"2026-05-22,RTP,sent,-5.00,,":            "amount is a debit signed unlike the debits above",
		"2026-05-22,RTP,sent,0.00,,":             "amount is zero",
		"2026-05-22,RTP,sent,,,":                 "amount is empty",
		"2026-05-22,RTP,sent,5.00,2.02605E+13,":  "reference was turned into scientific notation",
		"2026-05-22,RTP,sent,5.00,,request":      `kind "request" is not payment, return or funding`,
		"2026-05-22,RTP,received,5.00,,drawdown": "kind is a drawdown",
		"Total received,,,7.00,,":                "the totals row says 7.00, but the rows add up to 0.00",
	} {
		wantProblem(t, Items(fileOf(itemsHeader+"2026-05-21,RTP,sent,7.00,,\n"+row), Options{}), "line 3: "+want)
	}
	ours := Options{Routing: "021000021"}
	withColumns := func(titles, values string) *Table[recon.Entry] {
		return Items(fileOf("date,rail,direction,amount,"+titles+"\n2026-05-22,RTP,sent,5.00,"+values), ours)
	}
	wantProblem(t, withColumns("Status", "RJCT"), `column 5, "Status", may change`)
	wantProblem(t, withColumns("Result", "Rejected"), `column 5, "Result", holds "Rejected"`)
	wantProblem(t, withColumns("Ccy", "CAD"), `line 2: Ccy is "CAD"`)
	wantProblem(t, withColumns("Participant RTN,Receiver RTN", "011000015,021000021"), `line 2: routing_number is "011000015"`)
	wantProblem(t, withColumns("Sender RTN,Receiver RTN", "011000015,111000025"), `line 2: routing_number is "011000015"`)
	sound := entry("2026-05-22", recon.RTP, recon.PaymentEntry, -5_00, "")
	wantRows(t, withColumns("Sender RTN,Receiver RTN", "021000021,111000025"), sound)
	wantRows(t, withColumns("Counterparty Routing Number", "111000025"), sound)
}

func TestAnArrivingRecordThatMayBeCutOff(t *testing.T) {
	const stops = "may be cut short"
	wantProblem(t, Items(fileOf("date,rail,direction,amount\n2026-05-22,RTP,sent,28"), Options{}).Arriving(), "line 2: amount "+stops)
	wantProblem(t, Items(fileOf("date,rail,direction,amount,ref\n2026-05-22,RTP,sent,1,ABC\n2026-05-22,RTP,sent,1,AB"), Options{}).Arriving(), "line 3: reference "+stops)
	wantProblem(t, Balances(fileOf(balancesHeader+"2026-05-22,RTP,1008"), Options{}).Arriving(), "line 2: closing_balance "+stops)
	wantRows(t, Balances(fileOf(balancesHeader+"2026-05-22,RTP,1008.00"), Options{}).Arriving(), recon.BookBalance{Date: day("2026-05-22"), Rail: recon.RTP, Closing: 1008_00})
}

func TestBalances(t *testing.T) {
	read := func(title, written, fundsSide string) *Table[recon.BookBalance] {
		return Balances(fileOf("date|rail|closing_balance"+title+"\n2026-05-22|RTP|"+written), Options{FundsSide: fundsSide})
	}
	for _, c := range []struct {
		title, written, fundsSide string
		want                      recon.Cents
	}{
		{"", "$1,234.56", "", 1234_56}, {"", "0.00", "", 0}, {"", "-5.00", "", -5_00}, {"", "(5.00)", "debit", -5_00}, {"", "5.00-", "credit", -5_00},
		{"", "5.00 DR", "debit", 5_00}, {"", "5.00 CR", "debit", -5_00}, {"", "5.00 CR", "credit", 5_00},
		{"|Dr/Cr", "5.00|C", "debit", -5_00}, {"|Sign", "5.00|-", "", -5_00}, {"|Note", "5.00|Closing balance", "", 5_00},
	} {
		wantRows(t, read(c.title, c.written, c.fundsSide), recon.BookBalance{Date: day("2026-05-22"), Rail: recon.RTP, Closing: c.want})
	}
	wantProblem(t, read("", "5.00 DR", ""), "line 2: closing_balance is marked as a debit, and books differ")
	wantProblem(t, read("|Dr/Cr", "5.00|CR", ""), "line 2: closing_balance is marked as a credit")
	wantProblem(t, read("|Dr/Cr", "-5.00|DR", "debit"), "line 2: closing_balance has a sign of its own")
	wantProblem(t, read("|Dr/Cr", "5.00|X", "debit"), `line 2: side "X" is not a side`)
	wantProblem(t, read("|Bal Ind", "5.00|CR", "debit"), `column 4, "Bal Ind", holds "CR"`)
	wantProblem(t, read("", "", ""), "line 2: closing_balance is empty")
	if _, problems := readAll(Balances(fileOf(rolledHeader), Options{})); len(problems) != 1 || !strings.Contains(problems[0], "holds the network's totals") {
		t.Errorf("the network's totals as the books' balances: %q", problems)
	}
}
