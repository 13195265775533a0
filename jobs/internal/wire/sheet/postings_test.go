package sheet

import (
	"strings"
	"testing"
	"time"

	"payrecon/recon"
)

func TestAmounts(t *testing.T) {
	for text, want := range map[string]recon.Cents{
		"$1,234.56": 1234_56, "(30.00)": -30_00, "30.00-": -30_00, "5.00 DR": -5_00, "100CR": 100_00,
		"-$0.07": -7, "$(1,234.56)": -1234_56, "($ 5)": -5_00, "−5.5": -5_50, "+.5": 50, "USD 12": 12_00, "Dr. 5.00": -5_00,
		"1,234,567": 1234567_00, "1.234,56": 1234_56, "1 234.56": 1234_56, "1'234.56": 1234_56,
		"000012.3400": 12_34, "$ -": 0, "99999999999.99": 99_999_999_999_99,
	} {
		wantRows(t, ledgerOf("post_date|account|amount\n2026-05-22|1|"+text, Options{}),
			recon.Posting{Date: day("2026-05-22"), Account: "1", Amount: want})
	}
}

func TestTheDecimalMarkSettlesWhatReadsTwoWays(t *testing.T) {
	for mark, text := range map[string]string{".": "1,230", ",": "1.230"} {
		wantRows(t, ledgerOf("post_date|account|amount\n2026-05-22|1|"+text, Options{DecimalMark: mark}),
			recon.Posting{Date: day("2026-05-22"), Account: "1", Amount: 1230_00})
	}
	wantProblem(t, ledgerOf("post_date|account|amount\n2026-05-22|1|12.50", Options{DecimalMark: ","}),
		`line 2: amount "12.50" does not fit the decimal mark ","`)
}

func TestDates(t *testing.T) {
	for _, text := range []string{
		"2026-05-22", "2026/5/22", "05/22/2026", "5/22/26", "05-22-2026", "20260522", "22-May-2026", "22MAY26", "May 22, 2026",
		"5/22/2026 0:00", "5/22/2026 11:59 PM", "2026-05-22T23:30:00-04:00", "2026-05-22 00:00:00.000",
	} {
		wantRows(t, ledgerOf("post_date|account|amount\n"+text+"|1|5", Options{}),
			recon.Posting{Date: day("2026-05-22"), Account: "1", Amount: 5_00})
	}
	for order, want := range map[DateOrder]string{"": "2026-05-06", MonthFirst: "2026-05-06", DayFirst: "2026-06-05"} {
		wantRows(t, ledgerOf("post_date|account|amount\n05/06/2026|1|5", Options{DateOrder: order}),
			recon.Posting{Date: day(want), Account: "1", Amount: 5_00})
	}
}

func TestMonthsByName(t *testing.T) {
	for month := time.January; month <= time.December; month++ {
		want := time.Date(2026, month, 9, 0, 0, 0, 0, time.UTC)
		for _, layout := range []string{"January 2, 2006", "02-Jan-06"} {
			wantRows(t, ledgerOf("post_date|account|amount\n"+want.Format(layout)+"|1|5", Options{}), recon.Posting{Date: recon.DateOf(want), Account: "1", Amount: 5_00})
		}
	}
}

func TestRefusedPostings(t *testing.T) {
	const start = "post_date|account|amount|type|receipt_id|description\n2026-05-22|1|5.00|D||\n"
	for row, want := range map[string]string{
		"2026-05-22|1||D||":                "amount is empty",
		"2026-05-22|1|NULL|D||":            `amount has no value, only "NULL"`,
		"2026-05-22|1|#REF!|D||":           "amount holds a formula's error",
		"2026-05-22|1|10.0051|D||":         `amount "10.0051" has a fraction of a cent`,
		"2026-05-22|1|0.125|D||":           `amount "0.125" has a fraction of a cent`,
		"2026-05-22|1|1,234|D||":           `amount "1,234" could be read two ways: set ledger.decimal_mark`,
		"2026-05-22|1|1.230|D||":           `amount "1.230" could be read two ways`,
		"2026-05-22|1|12,50|D||":           `amount "12,50" does not fit the decimal mark "." of the rows above`,
		"2026-05-22|1|1,23,4.00|D||":       `amount "1,23,4.00" is not an amount`,
		"2026-05-22|1|€5.00|D||":           `amount "€5.00" is not an amount`,
		"2026-05-22|1|(5.00|D||":           `amount "(5.00" is not an amount`,
		"2026-05-22|1|-5.00-|D||":          `amount "-5.00-" is not an amount`,
		"2026-05-22|1|1.6267E+02|D||":      `amount "1.6267E+02" is in scientific notation`,
		"2026-05-22|1|-5.0E-01|D||":        `amount "-5.0E-01" is in scientific notation`,
		"2026-05-22|1|123456789012|D||":    `amount "############" is too large`,
		"2026-05-22|1|-5.00 CR|||":         `amount "-5.00 CR" is marked as both a debit and a credit`,
		"2026-05-22|1|-5.00|C||":           "amount is written as a debit, but type says credit",
		"2026-05-22|1|5.00 CR|D||":         "amount is written as a credit, but type says debit",
		"2026-05-22|1|-5.00|D||":           "amount is a debit signed unlike the debits above",
		"2026-05-22|1|5.00|||":             "type is empty, and the amount has no sign",
		"2026-05-22|1|5.00|ACH||":          `type "ACH" is not a side`,
		"|1|5.00|D||":                      "post_date is empty",
		"2026-02-30|1|5.00|D||":            `post_date "2026-02-30" is not a day of the calendar`,
		"13/13/2026|1|5.00|D||":            `post_date "13/13/2026" is not a day of the calendar`,
		"1/1/1970|1|5.00|D||":              `post_date "1/1/1970" is not in this century`,
		"22/05/2026|1|5.00|D||":            `post_date "22/05/2026" has its day and month the other way round: set ledger.date_format or ledger.date_order`,
		"05.06.2026|1|5.00|D||":            `post_date "05.06.2026" could have its day or its month first`,
		"22 Marble 2026|1|5.00|D||":        `post_date "## Marble ####" is not a date`,
		"46164|1|5.00|D||":                 `post_date "46164" is not a date`,
		"2026-05-22 25:00|1|5.00|D||":      `post_date "2026-05-22 25:00" does not end in a time`,
		"2026-05-22||5.00|D||Payments":     "account is empty",
		"2026-05-22|6.93217E+12|5.00|D||":  "account was turned into scientific notation",
		"2026-05-22|123.0|5.00|D||":        "account was formatted as a quantity",
		"2026-05-22|123,456|5.00|D||":      "account was formatted as a quantity",
		"2026-05-22|1|5.00|D|6,93217E+12|": "receipt_id was turned into scientific notation",
		"2026-05-22|1|5.00|D||a\x00b":      "holds bytes that are not utf-8 text",

		"2026-05-22|1|5.00|D||" + strings.Repeat("é", 1001): "description has 1001 characters: the limit is 1000",
	} {
		wantProblem(t, ledgerOf(start+row, Options{}), "line 3: "+want)
	}
}

func TestSidesAreNeverGuessed(t *testing.T) {
	for rest, want := range map[string]string{
		"debit,credit\n2026-05-22,1,,":                     "line 2: amount is empty: neither debit nor credit",
		"debit,credit\n2026-05-22,1,5,6":                   "line 2: amount is in both debit and credit",
		"debit,credit\n2026-05-22,1,,-6":                   "line 2: credit is signed as a debit",
		"debit,credit\n2026-05-22,1,5,\n2026-05-22,1,(5),": "line 3: debit is a debit signed unlike the debits above",
		"debit,credit,amount\n2026-05-22,1,5,,6":           "line 2: amount disagrees with the debit column",
		"debit,credit,type\n2026-05-22,1,5,,C":             "line 2: amount is written as a debit, but type says credit",
		"debit,Incoming\n2026-05-22,1,0.00,5.00":           "line 2: amount is zero, and the other side has no column",
		"amount,Side\n2026-05-22,1,5,DR":                   `column 4, "Side", may change a row's side`,
		"amount\n2026-05-22,1,\"12,50\"":                   `line 2: amount "12,50" could be read two ways`,
		"amount\n2026-05-22,1,50\n2026-05-22,1,100CR":      "some amounts are marked CR and none is a debit",
	} {
		wantProblem(t, ledgerOf("post_date,account,"+rest, Options{}), want)
	}
}

func TestDebitsMayAllBeNegative(t *testing.T) {
	posting := recon.Posting{Date: day("2026-05-22"), Account: "1", Amount: -5_00}
	for _, rest := range []string{"amount,type\n2026-05-22,1,-5,D\n2026-05-22,1,(5),D", "debit,credit\n2026-05-22,1,-5,\n2026-05-22,1,5-,"} {
		wantRows(t, ledgerOf("post_date,account,"+rest, Options{}), posting, posting)
	}
}

func TestSettlementSideIsReversed(t *testing.T) {
	const content = "post_date,amount,type,description\n2026-05-22,4.00,C,Payments\n2026-05-22,6.00,C,Daily total\n" +
		"2026-05-22,2.00,D,\nTotal credits,10.00,,\n"
	date := day("2026-05-22")
	wantRows(t, ledgerOf(content, Options{Settlement: true}),
		recon.Posting{Date: date, Amount: -4_00, Description: "Payments"},
		recon.Posting{Date: date, Amount: -6_00, Description: "Daily total"},
		recon.Posting{Date: date, Amount: 2_00})
	wantProblem(t, ledgerOf(content, Options{}), "no column for account")
}

func TestClearingAccountsKeepTheirPostingsApart(t *testing.T) {
	for _, postingID := range []string{"", "7"} {
		on := func(account string) *recon.Posting {
			got, problems := readAll(ledgerOf("post_date,account,amount,posting_id\n2026-05-22,"+account+",5.00,"+postingID, Options{Settlement: true}))
			if len(problems) > 0 || got[0].Account != "" || got[0].Amount != -5_00 || hasDigit(got[0].Description) {
				t.Fatalf("read %+v, with problems %q", got, problems)
			}
			return &got[0]
		}
		if on("110100").Identity() == on("110200").Identity() {
			t.Errorf("with posting id %q, two accounts' postings are one", postingID)
		}
		if on("110100").Identity() != on("00110100").Identity() {
			t.Errorf("with posting id %q, leading zeros make a second posting", postingID)
		}
	}
}
