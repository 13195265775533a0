package sheet

import (
	"encoding/csv"
	"math/big"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"payrecon/recon"
)

// An amount that is accepted has the value of its digits, under the mark that it was read with.
func FuzzAmount(f *testing.F) {
	for _, seed := range []string{"$1,234.56", "(30.00)", "1.234,5-", "Dr. 5", "100CR", ".5", "1 234", "0,125"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		a, err := parseAmount(text, 0)
		if err != nil {
			return
		}
		digits := text[strings.IndexAny(text, "0123456789") : strings.LastIndexAny(text, "0123456789")+1]
		if a.mark != 0 && strings.IndexByte(digits, a.mark) < 0 {
			digits = "0" + string(rune(a.mark)) + digits
		}
		plain := strings.Map(func(r rune) rune {
			switch {
			case '0' <= r && r <= '9':
				return r
			case r == rune(a.mark):
				return '.'
			}
			return -1
		}, digits)
		if want, ok := new(big.Rat).SetString(plain); !ok || want.Cmp(big.NewRat(int64(a.size), 100)) != 0 {
			t.Errorf("%q was read as %s", text, a.size)
		}
	})
}

func FuzzTime(f *testing.F) {
	for _, seed := range []string{"2026-05-22T14:30:00.5-04:00", "5/22/26 2:30 PM EST", "20260522", "22-May-2026", "May 22, 2026"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		got, err := Options{}.parseTime(text, time.UTC)
		if err != nil {
			return
		}
		if want, err := time.Parse(time.RFC3339, text); !recon.Plausible(got) || err == nil && !got.Equal(want) {
			t.Errorf("%q was read as %s", text, got)
		}
	})
}

// Whatever encoding/csv writes on one line comes back as it was.
func FuzzQuoting(f *testing.F) {
	f.Add(`a "b", c`, ` "`)
	f.Fuzz(func(t *testing.T, first, second string) {
		var line strings.Builder
		must(t, csv.NewWriter(&line).WriteAll([][]string{{first, second}}))
		d := &delimited{delimiter: ','}
		d.split(strings.TrimSuffix(line.String(), "\n"))
		if len(d.cells) != 2 || d.cells[0].text != trim(first) || d.cells[1].text != trim(second) {
			t.Errorf("%q was split into %+v", line.String(), d.cells)
		}
	})
}

func FuzzFile(f *testing.F) {
	f.Add(cleanLedger + "Total debits (1 item),,1234.56,,\n")
	f.Add("post_date;account;debit;credit\r\n5/22/26;1;\"1.234,56\";\r\n")
	f.Add(queueHeader + ",fee\nA,5" + parties + ",1")
	f.Add(historyHeader + "A" + sentRest + "Total,9,,,\nB" + sentRest)
	f.Add(statementHeader + "2026-05-22|RTP|1|5|0|0\nTotal||1|5|0|0")
	f.Add(rolledHeader + "2026-05-22|RTP|1|5|0|0|(10.00)|||1|16.00-\n")
	f.Add(itemsHeader + itemRows + "Total sent,,,1234.56,,\n")
	f.Add(balancesHeader + "2026-05-22,RTP,(5.00)\n2026-05-22,FedNow,5.00 DR")
	f.Add(zipOf(f, "a.csv", cleanLedger))
	f.Fuzz(readEveryWay)
}

func FuzzSheet(f *testing.F) {
	f.Add(`<w><row><c t="str"><v>post_date</v></c><c t="inlineStr"><is><t>account</t></is></c><c t="str"><v>amount</v></c></row>` +
		`<row r="3"><c t="d"><v>2026-05-22</v></c><c r="B3" s="1"><v>1</v></c><c><f>1</f><v>-5.5</v></c></row></w>`)
	f.Fuzz(func(t *testing.T, sheet string) { readEveryWay(t, rawWorkbook(t, sheet)) })
}

// readEveryWay checks that any content gives rows that a database can take, or a refusal.
func readEveryWay(t *testing.T, content string) {
	storable := func(text string) {
		if !utf8.ValidString(text) || strings.Contains(text, "\x00") {
			t.Errorf("%q cannot be stored", text)
		}
	}
	for _, o := range []Options{{}, {Settlement: true}} {
		for row, err := range ledgerOf(content, o).Rows() {
			p := row.Value
			storable(string(p.Account) + string(p.ReceiptID) + p.Reference + p.Description + p.PostingID + p.Code)
			if err == nil && len(row.Faults) == 0 && (p.Date == 0 || (p.Account == "") != o.Settlement) {
				t.Errorf("%+v has no fault", p)
			}
		}
	}
	for _, table := range []*Table[recon.Request]{queueOf(content, Options{}), historyOf(content, Options{})} {
		requests, _ := readAll(table)
		for _, request := range requests {
			storable(string(request.BusinessID) + request.DebtorName + string(request.DebtorAccount))
		}
	}
	readAsRecords(t, content, storable)
}

func readAsRecords(t *testing.T, content string, storable func(string)) {
	for row, err := range Statement(fileOf(content), Options{}).Rows() {
		if line := row.Value; err == nil && len(row.Faults) == 0 && (line.Rail == "" || (line.Sent.Count > 0) != (line.Sent.Amount > 0)) {
			t.Errorf("%+v has no fault", line)
		}
	}
	for row, err := range Items(fileOf(content), Options{}).Arriving().Rows() {
		e := row.Value
		if storable(e.IDs[recon.EntryReference]); err == nil && len(row.Faults) == 0 && (e.Date == 0 || e.Rail == "" || e.Kind == "" || e.Amount == 0) {
			t.Errorf("%+v has no fault", e)
		}
	}
	for row, err := range Balances(fileOf(content), Options{}).Arriving().Rows() {
		if b := row.Value; err == nil && len(row.Faults) == 0 && (b.Date == 0 || b.Rail == "") {
			t.Errorf("%+v has no fault", b)
		}
	}
}
