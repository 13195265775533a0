package sheet

import (
	"slices"
	"strings"
	"testing"
	"time"

	"payrecon/recon"
)

const (
	queueHeader = "business_id,amount,debtor_name,debtor_account,creditor_name,creditor_account,creditor_routing"
	parties     = ",Acme Tools,00123,Total Wine,00456,021000021"

	historyHeader = "business_id,amount,debtor_account,sent_at,track_id\n"
	sentRest      = ",5.00,00123,2026-05-22T10:00:00Z,T1\n"
)

func queued(id recon.BusinessID, amount recon.Cents) recon.Request {
	return recon.Request{BusinessID: id, Payment: recon.Payment{
		Amount: amount, DebtorName: "Acme Tools", DebtorAccount: "00123",
		CreditorName: "Total Wine", CreditorAccount: "00456", CreditorRouting: "021000021",
	}}
}

func eastern(t *testing.T) Options {
	t.Helper()
	zone, err := time.LoadLocation("America/New_York")
	must(t, err)
	return Options{Zone: zone}
}

func TestEveryColumnOfATransfer(t *testing.T) {
	want := queued("693E12", 1234_56)
	want.DebtorAccountType, want.OriginatorType, want.Notes, want.Fee = "Savings", "CONSUMER", "=1+1", 25
	want.NotBefore, want.BatchID = time.Date(2026, 5, 22, 4, 0, 0, 0, time.UTC), "B7"
	wantRows(t, queueOf(queueHeader+",debtor_account_type,originator_type,notes,fee,not_before,batch_id\n"+
		`693E12,"$1,234.56"`+parties+",Savings,CONSUMER,=1+1,.25,5/22/2026,B7\nTotal,1234.56,,,,,,,,,0.25,,\n", eastern(t)), want)
}

func TestAPaymentMayBeCalledTotal(t *testing.T) {
	wantRows(t, queueOf(queueHeader+"\nA,5.00"+parties+"\nTotal,5.00"+parties, Options{}), queued("A", 5_00), queued("Total", 5_00))
	content := "business_id,amount,debtor_account,sent_at,track_id,notes\nA,5,1,2026-05-22,T1,\nB,5,,2026-05-22,T2,Total\n"
	if got, _ := readAll(historyOf(content, Options{})); len(got) != 2 {
		t.Errorf("a row with an id was taken for totals: %+v", got)
	}
}

func TestTimes(t *testing.T) {
	for _, text := range []string{
		"2026-05-22T14:30:00-04:00", "2026-05-22T18:30:00Z", "2026-05-22 14:30", "5/22/2026 2:30 PM",
		"2026-05-22 13:30:00.000 CDT", "2026-05-22 18:30:00+00", "20260522 11:30:00 -0700",
	} {
		wantRows(t, historyOf(historyHeader+"A,5,00123,"+text+",T1\n", eastern(t)), recon.Request{
			BusinessID: "A", Payment: recon.Payment{Amount: 5_00, DebtorAccount: "00123"},
			Sent: &recon.SentRecord{At: time.Date(2026, 5, 22, 18, 30, 0, 0, time.UTC), TrackID: "T1", API: recon.PIPA},
		})
	}
}

func TestRefusedTransfers(t *testing.T) {
	for rest, want := range map[string]string{
		",Sent At\n":                     `line 1 has a sent_at column ("Sent At"), so these payments were already made`,
		",PmtHubTrakId\n":                "line 1 has a track_id column",
		",request_id\n":                  "line 1 has a request_id column",
		"\nA," + parties:                 "line 2: amount is empty",
		"\nA,5.00 DR" + parties:          "line 2: amount is marked DR or CR",
		"\n6.93217E+12,5.00" + parties:   "line 2: business_id was turned into scientific notation",
		"\n1001.0,5.00" + parties:        "line 2: business_id was formatted as a quantity",
		"\n\"1,001\",5.00" + parties:     "line 2: business_id was formatted as a quantity",
		",fee\nA,5.00" + parties + ",1.": "line 2: fee ",

		",not_before\nA,5.00" + parties + ",2026-03-08 02:30\n":                                                   `line 2: not_before "2026-03-08 02:30" is in the hour that daylight saving skips`,
		",not_before\nA,5" + parties + ",2026-05-22 15:00\nB,5" + parties + ",2026-05-22":                         "line 3: not_before may be cut short",
		"\nA,5.00" + parties + "\n" + strings.Replace(queueHeader, "business_id,amount", "amount,business_id", 1): "line 3 is a header unlike",
	} {
		wantProblem(t, queueOf(queueHeader+rest, eastern(t)), want)
	}
	wantProblem(t, queueOf(queueHeader+",sent_at\n", Options{Columns: map[string]string{"sent_at": ""}}), "line 1 has a sent_at column")
	wantProblem(t, queueOf(historyHeader+"A"+sentRest, Options{}), "line 1 has a sent_at column")
}

func TestALastCellThatMayBeCutShort(t *testing.T) {
	const start = "business_id,debtor_name,debtor_account,creditor_name,creditor_account,creditor_routing,amount\nA" + parties
	wantProblem(t, queueOf(start+",12", Options{}), "line 2: amount may be cut short")
	wantRows(t, queueOf(start+",12\n", Options{}), queued("A", 12_00))
	wantRows(t, queueOf(start+",12.00", Options{}), queued("A", 12_00))
	wantRows(t, queueOf(queueHeader+",not_before\nA,12"+parties+",", Options{}), queued("A", 12_00))
}

func TestRefusedHistoryStillNamesItsTransfers(t *testing.T) {
	rows := "A" + sentRest + "B" + sentRest
	for want, content := range map[string]string{
		"no column for sent_at":           "Sent payments\nbusiness_id,amount,debtor_account,when,track_id\n" + rows,
		"no column for amount":            "Business ID\nA\n=\"B\"\n",
		"line 1: columns 1":               "business_id,business_id,amount,debtor_account,sent_at,track_id\nA,B" + sentRest,
		"line 1 looks like a row":         "A" + sentRest + historyHeader + "B" + sentRest,
		"line 1, the header, holds bytes": strings.Replace(historyHeader, "\n", ",\xe9\n", 1) + rows,
		"line 3: the totals row says":     historyHeader + "A" + sentRest + "Subtotal,9.00,,,\nB" + sentRest,
		"line 3 is a header unlike":       historyHeader + "A" + sentRest + "track_id,amount,debtor_account,sent_at,business_id\nT2,5,1,2026-05-22,B\n",
		"b.pdf: this is a PDF":            zipOf(t, "a.csv", historyHeader+"A"+sentRest, "b.pdf", "%PDF-", "c.csv", historyHeader+"B"+sentRest),
		"b.csv: no column for amount":     zipOf(t, "a.csv", historyHeader+"A"+sentRest, "b.csv", "business_id;note\nB;sent\n"),
		"no column for debtor_account":    workbookOf(t, nil, []any{"business_id", "amount"}, []any{"A", 5}, []any{"B", 6}),
	} {
		t.Run(want, func(t *testing.T) {
			var ids []recon.BusinessID
			var last Row[recon.Request]
			var refusal error
			for row, err := range historyOf(content, Options{}).Rows() {
				if refusal = err; err == nil {
					ids, last = append(ids, row.Value.BusinessID), row
				}
			}
			if !slices.Equal(ids, []recon.BusinessID{"A", "B"}) || len(last.Faults) == 0 || last.Value.Sent == nil {
				t.Errorf("named %q, the last in %+v", ids, last)
			}
			if refusal == nil || !strings.HasPrefix(refusal.Error(), want) {
				t.Errorf("the file ended with %v", refusal)
			}
			for _, err := range historyOf(content, Options{}).Rows() {
				must(t, err)
				break // Yielding after this would panic.
			}
		})
	}
}

func TestAColumnThatIsNotReadRefusesPaymentsToMake(t *testing.T) {
	for _, title := range []string{"Not Before Date", "not_befor", "Send After", "Due Date", "Date Paid", "receipt_id", "Status", "Dlt", "Department"} {
		content := queueHeader + "," + title + "\nA,5" + parties + ",\n"
		wantProblem(t, queueOf(content, Options{}), "column 8, "+quote(title)+", ")
		table := queueOf(content, Options{IgnoreColumns: []string{strings.ToUpper(title)}})
		wantRows(t, table, queued("A", 5_00))
		if got := table.Layout().Ignored(); !slices.Equal(got, []string{quote(title)}) {
			t.Errorf("ignored %s", got)
		}
	}
	// A column with no header counts too, once it holds anything.
	off := Options{Columns: map[string]string{"notes": ""}}
	wantProblem(t, queueOf(queueHeader+",\nA,5"+parties+",later\n", off), `column 8, "", is not read`)
	wantRows(t, queueOf(queueHeader+",notes,\nA,5"+parties+",private,\n", off), queued("A", 5_00))
}

func TestPaymentsThatTheSettingsExplain(t *testing.T) {
	content := queueHeader + ",Status,Currency\nA,0000004275" + parties + ",Ready,usd\nB,0000000900" + parties + ",VOID,EUR\n"
	o := Options{SkipRows: map[string][]string{"status": {"Void"}}}
	wantProblem(t, queueOf(content, o), `line 2: amount "##########" starts with zeros`)
	o.ImpliedDecimals = new(true)
	wantRows(t, queueOf(content, o), queued("A", 42_75))
	wantProblem(t, queueOf(strings.Replace(content, "VOID", "Ready", 1), o), `line 3: Currency is "EUR", and only USD is read`)
	wantProblem(t, queueOf(strings.Replace(content, "Ready", "On hold", 1), o), `column 8, "Status", holds "On hold" on line 2`)
	wantRows(t, queueOf(queueHeader+"\nA,5"+strings.Replace(parties, "Total Wine", `="Total Wine"`, 1)+"\n", Options{}), queued("A", 5_00))
}

func TestAFaultOutsideTheAmountsLeavesTheTotalChecked(t *testing.T) {
	_, problems := readAll(queueOf(queueHeader+",not_before\nA,5.00"+parties+",soon\nTotal,9.00,,,,,,\n", Options{}))
	if len(problems) != 2 || !strings.HasPrefix(problems[1], "line 3: the totals row says 9.00") {
		t.Errorf("problems are %q", problems)
	}
}

func TestHistoryWithAnIDInANumberCellIsRefusedButStillNamesIt(t *testing.T) {
	table := historyOf(workbookOf(t, nil, anys(historyHeader), []any{123, 5, "00123", "2026-05-22", "T1"}), Options{})
	wantProblem(t, table, "line 2: business_id is a number cell")
	if rows, _ := readAll(table); rows[0].BusinessID != "123" {
		t.Errorf("named %q", rows[0].BusinessID)
	}
}

func TestALedgerThatMayHaveStalled(t *testing.T) {
	const amountLast, receiptLast = "post_date,account,amount\n2026-05-22,1,", "post_date,account,amount,receipt_id\n2026-05-22,1,5,R100\n2026-05-22,1,5,"
	for content, want := range map[string]bool{
		amountLast + "28": true, amountLast + "28.5": true, amountLast + "(28": true, receiptLast + "R1": true, receiptLast: true,
		amountLast + "28\n": false, amountLast + "28.50": false, amountLast + "28.50 DR": false, receiptLast + "R101": false,
		"post_date,account,debit,credit\n2026-05-22,1,28,": false,
	} {
		var last Row[recon.Posting]
		for row, err := range ArrivingPostings(fileOf(content), Options{}).Rows() {
			must(t, err)
			last = row
		}
		if last.CutOff() != want {
			t.Errorf("%q has the faults %v", content, last.Faults)
		}
	}
}
