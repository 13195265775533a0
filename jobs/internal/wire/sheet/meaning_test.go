package sheet

import (
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"payrecon/recon"
)

const (
	firstRow  = "2026-05-22,00123,1234.56,D,Café"
	secondRow = "2026-05-26,00456,30.00,C,Return"
)

// withColumn is the clean ledger and one more column. A third value goes in a row that must not count.
func withColumn(title string, values ...string) string {
	content := strings.TrimSpace(ledgerHeader) + "," + title + "\n"
	for i, value := range values {
		content += []string{firstRow, secondRow, "2026-05-26,00789,77.00,D,Gone"}[i] + "," + value + "\n"
	}
	return content
}

func cleanWith(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(cleanLedger) }

func lines(rows ...string) string { return strings.Join(rows, "\n") + "\n" }

func TestLedgersThatNeedNoSetting(t *testing.T) {
	header := strings.TrimSpace(ledgerHeader)
	for name, content := range map[string]string{
		"ISO 20022's sides":     cleanWith("type", "CdtDbtInd", ",D,", ",DBIT,", ",C,", ",CRDT,"),
		"a teller's sides":      cleanWith(",D,", ",Withdrawal,", ",C,", ",Deposit,"),
		"a column of signs":     cleanWith("type", "Sign", ",D,", ",-,", ",C,", ",+,"),
		"only minus signs":      cleanWith("type", "Sign", ",D,", ",-,", ",C,", ",,"),
		"deleted by Dlt":        withColumn("Dlt", "N", "", "Y"),
		"deleted by TrnStat":    withColumn("TrnStat", "P", "P", "D"),
		"dollars":               withColumn("Currency", "USD", "840"),
		"deleted by a boolean":  withColumn("Dlt", "false", "false", "true"),
		"a running balance":     withColumn("Cur Bal", "900.00", "930.00"),
		"other words for one":   lines(header, "2026-05-22,00123,900.00,C,Balance at start of day", firstRow, secondRow, "2026-05-26,00456,70.00,C,End-of-day balance"),
		"a teller":              withColumn("Teller", "14", "Night desk"),
		"balances":              lines(header, "2026-05-22,00123,900.00,C,Beginning Balance", firstRow, secondRow, "2026-05-26,00456,70.00,C,Closing balance"),
		"a subtotal with keys":  lines(header, firstRow, "2026-05-22,00123,1234.56,D,Subtotal", secondRow),
		"totals of named group": lines(header, firstRow, "Total for 00123,,1234.56,,", secondRow, "00456 Total,,30.00,,", "Overall - Total,,1264.56,,"),
		"titles on each page":   lines("Prairie Bank,Page 1", header, firstRow, "\fPrairie Bank,Page 2", header, secondRow),
		"a count of rows":       cleanLedger + "\n(2 rows affected)\n",
		"rows end in a comma":   lines(header, firstRow+",", secondRow+","),
		"header ends in one":    lines(header+",", firstRow, secondRow),
		"Db2 timestamps":        cleanWith("05-22", "05-22-23.59.01.000000", "05-26", "05-26-00.00.00"),
		"a sheet of parameters": ledgerWorkbook(t, func(book *excelize.File) error {
			_, err := book.NewSheet("Parameters")
			must(t, err)
			return book.SetSheetRow("Parameters", "A1", &[]any{"From", "2026-05-22", "To", "2026-05-26"})
		}),
	} {
		t.Run(name, func(t *testing.T) { wantRows(t, ledgerOf(content, Options{}), cleanPostings...) })
	}
}

func TestLedgersThatAreRefusedUntilASettingExplainsThem(t *testing.T) {
	dated := func(first, second string) string { return cleanWith("2026-05-22", first, "2026-05-26", second) }
	for name, c := range map[string]struct {
		content, names string
		options        Options
	}{
		"void":            {withColumn("Status", "Posted", "Posted", "Void"), "ledger.skip_rows", Options{SkipRows: map[string][]string{"Status": {"void"}}}},
		"not posted":      {withColumn("Posted", "Y", "Y", "N"), `"Posted"`, Options{SkipRows: map[string][]string{"Posted": {"N"}}}},
		"an odd header":   {withColumn("Stage", "Done", "Done", "Pending"), `"Stage", holds "Pending"`, Options{SkipRows: map[string][]string{"Stage": {"Pending"}}}},
		"harmless status": {withColumn("Account Status", "Open", "Open"), "ledger.ignore_columns", Options{IgnoreColumns: []string{"account_status"}}},
		"a reversal flag": {strings.Replace(withColumn("Reversed", "N", "Y"), ",C,", ",D,", 1), `"Reversed"`, Options{Columns: map[string]string{"reversal": "Reversed"}}},
		"sides elsewhere": {cleanWith("type", "Kind", ",D,", ",Withdrawal,", ",C,", ",Deposit,"), `"Kind"`, Options{Columns: map[string]string{"type": "Kind"}}},
		"cents":           {cleanWith("1234.56", "000123456", "30.00", "000003000"), "ledger.implied_decimals", Options{ImpliedDecimals: new(true)}},
		"padded dollars":  {cleanWith("30.00", "00030"), "ledger.implied_decimals", Options{ImpliedDecimals: new(false)}},
		"a century digit": {dated("1260522", "1260526"), "ledger.date_format", Options{DateFormat: "CYYMMDD"}},
		"day of the year": {dated("2026142", "2026146"), "ledger.date_format", Options{DateFormat: "YYYYDDD"}},
		"month first":     {dated("05222026", "5262026"), "ledger.date_format", Options{DateFormat: "MMDDYYYY"}},
		"year first":      {dated("26/05/22", "26/05/26"), "ledger.date_format", Options{DateFormat: "YY/MM/DD"}},
		"total or posting": {lines(ledgerHeader+firstRow, "2026-05-22,00123,1234.56,D,Day total", secondRow), "ledger.skip_rows",
			Options{SkipRows: map[string][]string{"description": {"Day total"}}}},
	} {
		t.Run(name, func(t *testing.T) {
			if _, problems := readAll(ledgerOf(c.content, Options{})); !strings.Contains(strings.Join(problems, "\n"), c.names) {
				t.Errorf("problems %q lack %s", problems, c.names)
			}
			wantRows(t, ledgerOf(c.content, c.options), cleanPostings...)
		})
	}
}

func TestColumnsThatMayChangeARow(t *testing.T) {
	for title, value := range map[string]string{
		"TRANSTATUS": "V", "ISVOID": "1", "DELFLAG": "D", "RevInd": "R", "Error Correct": "Y", "Unit": "CHF", "Stage": "Reversal",
		"ITEMSTAT": "V", "State": "Returned",
	} {
		table := ledgerOf(withColumn(title, "", value), Options{})
		wantProblem(t, table, "column 6, "+quote(title))
		// To skip such a row could lose a posting, so that is never advised.
		if stops := table.Layout().Needs.Doubted[0].Stops; stops != nil {
			t.Errorf("%s would be skipped", stops)
		}
	}
	for title, value := range map[string]string{"IsDebit": "1", "Transaction": "ATM Withdrawal", "S": "-"} {
		wantProblem(t, ledgerOf(lines("post_date,account,amount,"+title, "2026-05-22,1,5.00,"+value), Options{}), "column 4, "+quote(title))
	}
	signed := lines("post_date,account,amount,Transaction", "2026-05-22,1,5.00,Withdrawal refund", "2026-05-22,1,-5.00,ATM Withdrawal")
	if _, problems := readAll(ledgerOf(signed, Options{})); problems != nil {
		t.Errorf("signed amounts gave %q", problems)
	}
}

func TestAHeaderInAnotherCurrency(t *testing.T) {
	wantProblem(t, ledgerOf(cleanWith("amount", "Amount (€)"), Options{}), "no column for amount")
	wantProblem(t, queueOf(strings.Replace(queueHeader, "amount", "Amount £", 1)+"\nA,5"+parties+"\n", Options{}), "no column for amount")
}

func TestWhatNoSettingLetsThrough(t *testing.T) {
	for want, content := range map[string]string{
		`line 3: Ccy is "MXN", and only USD is read`:             withColumn("Ccy", "USD", "MXN"),
		`line 4: post_date is empty: if this row is a total`:     cleanLedger + ",,1264.56,,\n",
		"line 4: the totals row counts 3":                        cleanLedger + "(3 rows affected)\n",
		"line 4: the totals row says 31.00":                      cleanLedger + "Total for 00456,,31.00,,\n",
		"line 3: has 6 fields":                                   lines(ledgerHeader+firstRow, secondRow+","),
		"this is a web page or XML, whatever its name says":      "<html><table><tr><td>post_date</td></tr></table></html>",
		"this is a web page or XML, whatever its name says: ope": `<?xml version="1.0"?><Workbook/>`,
	} {
		if _, problems := readAll(ledgerOf(content, Options{IgnoreColumns: []string{"Ccy"}})); len(problems) == 0 || !strings.HasPrefix(problems[0], want) {
			t.Errorf("problems are %q, want %q first", problems, want)
		}
	}
	wantProblem(t, ledgerOf(cleanWith("30.00", "3000"), Options{ImpliedDecimals: new(true)}), `line 2: amount "1234.56" has a decimal point`)
	wantProblem(t, ledgerOf(cleanLedger, Options{DateFormat: "MMDD"}), `ledger.date_format is "MMDD"`)
}

func TestATotalMayCountTheRowsThatAreLeftOut(t *testing.T) {
	for _, total := range []string{"1264.56", "1341.56"} {
		table := ledgerOf(withColumn("Dlt", "", "", "Y")+"Total,,"+total+",,,\n", Options{})
		if wantRows(t, table, cleanPostings...); table.Layout().Skipped != 1 {
			t.Errorf("skipped %d rows", table.Layout().Skipped)
		}
	}
}

func TestADescriptionStaysAsItWasWritten(t *testing.T) {
	for written, want := range map[string]string{
		`"Rent, "Unit 4" May"`: `Rent, "Unit 4" May`, `"For "the boat""`: `For "the boat"`, `"12" pipe"`: `12" pipe`,
		`="Rent"`: `="Rent"`, "'007": "'007", "Total Wine": "Total Wine", "Balance transfer": "Balance transfer",
		"Invoice subtotal": "Invoice subtotal", "Balance on account": "Balance on account", "Close account balance": "Close account balance",
	} {
		second := cleanPostings[1]
		second.Description = want
		wantRows(t, ledgerOf(cleanWith("Return", written), Options{}), cleanPostings[0], second)
	}
}

func TestCellsMergedDownAGroup(t *testing.T) {
	merging := func(second []any, columns ...string) string {
		return workbookOf(t, func(book *excelize.File) error {
			for _, column := range columns {
				must(t, book.MergeCell(firstSheet, column+"2", column+"3"))
			}
			return nil
		}, anys(ledgerHeader), []any{may22, "00123", 8, "D", "Rent"}, second)
	}
	wantRows(t, ledgerOf(merging([]any{nil, "00456", 9, "C"}, "A", "E"), Options{}),
		recon.Posting{Date: day("2026-05-22"), Account: "00123", Amount: -8_00, Description: "Rent"},
		recon.Posting{Date: day("2026-05-22"), Account: "00456", Amount: 9_00})
	wantProblem(t, ledgerOf(merging([]any{may22, "00456", nil, "C"}, "C"), Options{}), "line 3: amount is merged with the cell above")
}

func TestAStatementOfAnotherBank(t *testing.T) {
	const row = "2026-05-22|RTP|1|5|0|0"
	ours := Options{Routing: "021000021"}
	for _, naming := range []func(string) string{
		func(number string) string { return lines(strings.TrimSpace(statementHeader)+"|RTN", row+"|"+number) },
		func(number string) string {
			return lines(strings.TrimSpace(statementHeader)+"|Participant Routing Number", row+"|"+number)
		},
		func(number string) string {
			return lines("R/T "+number[:4]+"-"+number[4:8]+"-"+number[8:], statementHeader+row)
		},
		func(number string) string { return lines("Routing number: "+number, statementHeader+row) },
	} {
		wantRows(t, Statement(fileOf(naming("021000021")), ours), recon.StatementLine{Date: day("2026-05-22"), Rail: recon.RTP, Sent: recon.Total{Count: 1, Amount: 5_00}})
		if _, problems := readAll(Statement(fileOf(naming("011000015")), ours)); len(problems) != 1 || !strings.Contains(problems[0], "another bank's statement") {
			t.Errorf("problems are %q", problems)
		}
	}
}

func TestOnlyWhatMayBeAnAccountIsMasked(t *testing.T) {
	for text, want := range map[string]string{
		"00123456": "########", "4455-6677": "####-####", "1234": "####",
		"2026-05-22": "2026-05-22", "05/22/2026": "05/22/2026", "$1,234.56": "$1,234.56",
	} {
		if got := quote(text); got != `"`+want+`"` {
			t.Errorf("%s is shown as %s", text, got)
		}
	}
}
