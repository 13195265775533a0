package sheet

import (
	"archive/zip"
	"bufio"
	"bytes"
	"io"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

func encoded(t *testing.T, e encoding.Encoding) string {
	t.Helper()
	text, err := e.NewEncoder().String(cleanLedger)
	must(t, err)
	return text
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	with := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(cleanLedger) }
	first, second, _ := strings.Cut(ledgerRows, "\n")
	for name, content := range map[string]string{
		"clean":              cleanLedger,
		"byte-order mark":    "\ufeff" + cleanLedger,
		"UTF-16LE":           encoded(t, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)),
		"UTF-16BE":           encoded(t, unicode.UTF16(unicode.BigEndian, unicode.UseBOM)),
		"CRLF":               with("\n", "\r\n"),
		"CR":                 with("\n", "\r"),
		"no last line break": strings.TrimSpace(cleanLedger),
		"DOS end of file":    cleanLedger + "\x1a",
		"semicolons":         with(",", ";"),
		"decimal commas":     with(",", ";", ".", ","),
		"tabs":               with(",", "\t"),
		"bars":               with(",", "|"),
		"padding":            with(",", " ,\u00a0"),
		"quotes":             with("Café", `"Café"`, "1234.56", ` "$1,234.56" `),
		"guarded digits":     with("00123", `="00123"`, "00456", "'00456"),
		"titles":             "sep=,\nFirst Prairie Bank; postings\n\"Run 05/27/2026, 04:00\",,,,\n\n" + cleanLedger,
		"blank rows":         "\n\n" + with("\n", "\n\n,,,,\n \n"),
		"header's case":      " Post Date ,ACCOUNT,Amount ($),Type,Description\n" + ledgerRows,
		"jXchange's names":   "PostDt,AcctId,Amt,TrnType,EFTDesc\n" + ledgerRows,
		"a plain Date":       with("post_date", "Date"),
		"order and extras": "Date,type,branch,description,amount,account,Posting Date,\n" +
			"2026-01-01,D,7,Café,1234.56,00123,2026-05-22,\n2026-01-01,C,7,Return,30,00456,2026-05-26,\n",
		"types in words":   with(",D,", ",Debit,", ",C,", ",Cr,"),
		"a column a side":  "post_date,account,debit,credit,memo\n2026-05-22,00123,1234.56,,Café\n2026-05-26,00456,0.00,30,Return\n",
		"joined files":     ledgerHeader + first + "\n\ufeff" + ledgerHeader + second,
		"ruling, footer":   ledgerHeader + "----,---,---,--,---\n" + ledgerRows + "End of report\n",
		"net total":        cleanLedger + "Total,,-1204.56,,\n",
		"gross total":      cleanLedger + ",TOTAL,\"$1,264.56\",,\n",
		"totals by side":   cleanLedger + "Total debits (1 item),,1234.56,,\nTotal credits,,30.00,,\nRecords:,2,,,\n",
		"short totals row": cleanLedger + "Total: $1204.56\n",
		"subtotals":        ledgerHeader + first + "\n2026-05-22,Subtotal,1234.56,,\n" + second + "Subtotal,,30.00,,\nGrand total,,1264.56,,\n",
		"zip":              zipOf(t, "ledger.csv", cleanLedger),
		"zip with clutter": zipOf(t, "out/", "", "__MACOSX/._a.csv", "\x00\x05", "README.txt", "The nightly export.", "out/a.csv", cleanLedger),
		"zip of two files": zipOf(t, "a.csv", ledgerHeader+first, "b.tsv", strings.ReplaceAll(ledgerHeader+second, ",", "\t")),
	} {
		t.Run(name, func(t *testing.T) { wantRows(t, ledgerOf(content, Options{}), cleanPostings...) })
	}
}

func TestSettingsDescribeABanksOwnFiles(t *testing.T) {
	for name, c := range map[string]struct {
		content string
		options Options
	}{
		"windows-1252":        {encoded(t, charmap.Windows1252), Options{Encoding: "windows-1252"}},
		"UTF-16 with no mark": {encoded(t, unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)), Options{Encoding: "utf-16le"}},
		"the mark decides":    {"\ufeff" + cleanLedger, Options{Encoding: "windows-1252"}},
		"day first, commas": {ledgerHeader + "22/05/2026,00123,\"1234,56\",D,Café\n26.05.2026,00456,30,C,Return\n",
			Options{DateOrder: DayFirst, DecimalMark: ","}},
		"own headers": {"Booked,DDA,Value,Side,Text,amount\n" + strings.ReplaceAll(ledgerRows, "\n", ",9\n"),
			Options{Columns: map[string]string{"post_date": "booked", "account": "DDA", "amount": "Value", "type": "Side", "description": "Text"}}},
		"a column switched off": {strings.NewReplacer("1234", "-1234", ",D,", ",ACH,").Replace(cleanLedger),
			Options{Columns: map[string]string{"type": ""}}},
	} {
		t.Run(name, func(t *testing.T) { wantRows(t, ledgerOf(c.content, c.options), cleanPostings...) })
	}
}

func TestBadSettingsAreNamed(t *testing.T) {
	for want, o := range map[string]Options{
		`ledger.columns has the unknown column "amt"`: {Columns: map[string]string{"amt": "Value"}},
		`ledger.encoding is "ebcdic"`:                 {Encoding: "ebcdic"},
		`ledger.date_order is "ymd"`:                  {DateOrder: "ymd"},
		`ledger.decimal_mark is ";"`:                  {DecimalMark: ";"},
		`no column for reference (mapped to "Trace")`: {Columns: map[string]string{"reference": "Trace"}},
	} {
		wantProblem(t, ledgerOf(cleanLedger, o), want)
	}
}

func TestQuotedValuesMaySpanLines(t *testing.T) {
	table := ledgerOf(ledgerHeader+"2026-05-22,1,5.00,D,\"a \"\"b\"\",\r\nc\"\n2026-05-22,1,x,D,5\" pipe\n", Options{})
	wantProblem(t, table, "line 4: amount")
	if got, _ := readAll(table); got[0].Description != "a \"b\",\nc" || got[1].Description != `5" pipe` {
		t.Errorf("read %+v", got)
	}
}

func TestAStrayQuoteSwallowsNoRow(t *testing.T) {
	content := ledgerHeader + "2026-05-22,1,5.00,D,\"open\n2026-05-22,2,6.00,D,\n2026-05-22,3,7.00,D,5\"\n"
	wantProblem(t, ledgerOf(content, Options{}), "line 2: has a quote that is never closed")
	if got, _ := readAll(ledgerOf(content, Options{})); len(got) != 3 {
		t.Errorf("read %d rows, want 3", len(got))
	}
}

func TestRefusedFiles(t *testing.T) {
	whole := zipOf(t, "a.csv", cleanLedger)
	for want, content := range map[string]string{
		"the file is empty": "\ufeff\n\n",
		`no column for account: line 2 has the headers "post_date", "DDA", "amount". Name the bank's own headers in [ledger.columns]`: "Title\npost_date,DDA,amount\n",
		`line 1: columns 3 ("amount") and 4 ("Amount") could both be amount`:                                                          "post_date,account,amount,Amount\n",

		"line 1 looks like a row, but is above the header on line 3":             ledgerRows + ledgerHeader,
		"line 4 is a header unlike the one on line 1":                            cleanLedger + "post_date,amount,account,type,description\n2026-05-22,5,123,D,\n",
		"line 2: holds bytes that are not utf-8 text: set ledger.encoding":       encoded(t, charmap.Windows1252),
		"line 4: holds bytes that are not utf-8 text":                            "\ufeff" + cleanLedger + "2026-05-22,1,5,D,\xe9\n",
		"no header was found, and line 1 holds bytes that are not utf-8 text":    "p\x00o\x00s\x00t\x00_\x00d\x00a\x00t\x00e\x00\n\x00",
		"line 4: has 6 fields where the header has 5":                            cleanLedger + "2026-05-22,1,1,234.00,D,\n",
		"line 4: has only 3 of the header's 5 fields":                            cleanLedger + "2026-05-22,1,12",
		"line 4: has text after a closing quote":                                 cleanLedger + "2026-05-22,1,5,D,\"a\"b\n",
		"line 4: the totals row says 1300.00, but the rows add up to 1204.56":    cleanLedger + "Total,,1300.00,,\n",
		"line 4: the totals row says 30.00, but the rows add up to 1234.56":      cleanLedger + "Total debits,,30.00,,\n",
		"line 4: the totals row counts 3, but the rows above count 2":            cleanLedger + "Total (3 rows),,1204.56,,\n",
		"line 4: the totals row has no amount or count":                          cleanLedger + "Total,,,,\n",
		"line 4: the total cannot be checked: it is not an amount":               cleanLedger + "Total,,some,,\n",
		"line 4: amount is empty":                                                cleanLedger + "2026-05-22,1,,D,\nTotal,,9999.00,,\n",
		"this is an old .xls workbook":                                           "\xd0\xcf\x11\xe0....",
		"this is a gzip file":                                                    "\x1f\x8b....",
		"this is a PDF":                                                          "%PDF-1.7",
		"this kind of workbook is not read":                                      zipOf(t, "META-INF/manifest.xml", ""),
		"the zip or xlsx file is damaged or cut off":                             whole[:len(whole)-30],
		"a zip inside a zip is not read":                                         zipOf(t, "inner.zip", whole),
		"b.csv: no column for account":                                           zipOf(t, "a.csv", cleanLedger, "b.csv", "post_date,DDA,amount\n2026-05-22,1,5\n"),
		"line 2 of b.csv: account is empty":                                      zipOf(t, "a.csv", cleanLedger, "b.csv", ledgerHeader+"2026-05-22,,5,D,\n"),
		"the zip has a password":                                                 zipDeclaring(t, zip.FileHeader{Name: "a.csv", Flags: 1}),
		"the file unzips to more than the limit of 4 GiB":                        zipDeclaring(t, zip.FileHeader{Name: "a.csv", UncompressedSize64: maxUnzippedBytes + 1}),
		"cannot read past line":                                                  zipDeclaring(t, zip.FileHeader{Name: "a.csv", UncompressedSize64: 60}),
		"the zip holds 1001 files: the limit is 1000":                            zipDeclaring(t, slices.Repeat([]zip.FileHeader{{Name: "a"}}, maxZipEntries+1)...),
		"line 4 has more than the limit of 1000 columns":                         cleanLedger + strings.Repeat("a,", maxColumns),
		"no column for post_date, account, amount or debit or credit: line 1 ha": strings.Repeat("title\n", maxHeaderDepth) + cleanLedger,
	} {
		wantProblem(t, ledgerOf(content, Options{}), want)
	}
}

// zipDeclaring stores a small ledger under each header, whatever size that claims.
func zipDeclaring(t *testing.T, headers ...zip.FileHeader) string {
	t.Helper()
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	for _, header := range headers {
		header.CompressedSize64 = uint64(len(cleanLedger))
		w, err := archive.CreateRaw(&header)
		must(t, err)
		_, err = w.Write([]byte(cleanLedger))
		must(t, err)
	}
	must(t, archive.Close())
	return file.String()
}

func TestALongLineIsRefusedWithoutReadingOn(t *testing.T) {
	file := &meter{source: repeated(cleanLedger, "x", 1<<40)}
	wantProblem(t, Postings(io.NewSectionReader(file, 0, 1<<40), Options{}), "line 4 is longer than the limit of 64 KiB")
	if file.read > 4*maxLineBytes {
		t.Errorf("read %d bytes", file.read)
	}
}

type meter struct {
	source io.ReaderAt
	read   int
}

func (m *meter) ReadAt(p []byte, offset int64) (int, error) {
	m.read += len(p)
	return m.source.ReadAt(p, offset)
}

func TestLinesAreLimited(t *testing.T) {
	d := &delimited{scanner: bufio.NewScanner(strings.NewReader("a\nb\n")), lineCount: maxLines - 1}
	_, err := d.scan()
	must(t, err)
	if _, err := d.scan(); err == nil || !strings.Contains(err.Error(), "limit of 50000000 lines") {
		t.Errorf("the line past the limit gave %v", err)
	}
}

func TestLayout(t *testing.T) {
	table := ledgerOf("Postings\nPostDt;AcctId;Amt;Branch\n2026-05-22;1;-5.00;7\nTotal;;5.00;\n", Options{})
	for _, err := range table.Rows() {
		must(t, err)
		break
	}
	readAll(table)
	const want = `Format: text, delimited by ';'
Header: line 2
  post_date           from column 1, "PostDt"
  account             from column 2, "AcctId"
  amount              from column 3, "Amt"
Ignored columns: "Branch"
Totals row: line 4, agrees with the rows`
	if got := table.Layout().String(); got != want {
		t.Errorf("the layout:\n%s", got)
	}
}
