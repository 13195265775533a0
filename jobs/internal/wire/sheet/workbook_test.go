package sheet

import (
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"payrecon/recon"
)

var may22 = time.Date(2026, 5, 22, 0, 0, 0, 0, time.UTC)

const firstSheet = "Sheet1"

// workbookOf has excelize write the rows, and then lets edit change the workbook.
func workbookOf(t testing.TB, edit func(*excelize.File) error, rows ...[]any) string {
	t.Helper()
	book := excelize.NewFile()
	defer book.Close()
	for i, row := range rows {
		must(t, book.SetSheetRow(firstSheet, "A"+strconv.Itoa(i+1), &row))
	}
	if edit != nil {
		must(t, edit(book))
	}
	file, err := book.WriteToBuffer()
	must(t, err)
	return file.String()
}

// rawWorkbook has one sheet, of the given XML.
func rawWorkbook(t testing.TB, sheet string) string {
	t.Helper()
	return zipOf(t, "xl/workbook.xml", `<workbook><sheets><sheet name="S" id="a"/></sheets></workbook>`,
		"xl/_rels/workbook.xml.rels", `<Relationships><Relationship Id="a" Target="/xl/s.xml"/></Relationships>`, "xl/s.xml", sheet)
}

func anys(header string) (row []any) {
	for title := range strings.SplitSeq(strings.TrimSpace(header), ",") {
		row = append(row, title)
	}
	return row
}

func ledgerWorkbook(t testing.TB, edit func(*excelize.File) error) string {
	t.Helper()
	return workbookOf(t, edit, []any{"Postings"}, nil, anys(ledgerHeader),
		[]any{may22, "00123", 1234.56, "D", "Café"}, []any{20260526, "00456", 30.000000000000004, "C", "Return"}, []any{"Total", nil, 1264.56})
}

func setCell(name string, value any) func(*excelize.File) error {
	return func(book *excelize.File) error { return book.SetCellValue(firstSheet, name, value) }
}

func TestWorkbooks(t *testing.T) {
	// LibreOffice Calc saved this one, with a date cell, a currency format and formulas.
	calc, err := os.ReadFile("testdata/calc.xlsx")
	must(t, err)
	for name, content := range map[string]string{
		"LibreOffice": string(calc),
		"excelize":    ledgerWorkbook(t, nil),
		"in a zip":    zipOf(t, "ledger.xlsx", ledgerWorkbook(t, nil), "~$ledger.xlsx", "lock"),
		"a hidden row": ledgerWorkbook(t, func(book *excelize.File) error {
			return book.SetRowVisible(firstSheet, 4, false)
		}),
		"rich text": ledgerWorkbook(t, func(book *excelize.File) error {
			return book.SetCellRichText(firstSheet, "E4", []excelize.RichTextRun{{Text: "Ca"}, {Text: "fé"}})
		}),
		"a cover sheet": ledgerWorkbook(t, func(book *excelize.File) error {
			_, err := book.NewSheet("About")
			must(t, err)
			return book.SetCellStr("About", "A1", "Exported nightly")
		}),
		"days from 1904": ledgerWorkbook(t, func(book *excelize.File) error {
			must(t, book.SetWorkbookProps(&excelize.WorkbookPropsOptions{Date1904: new(true)}))
			return book.SetCellValue(firstSheet, "A4", may22)
		}),
	} {
		t.Run(name, func(t *testing.T) { wantRows(t, ledgerOf(content, Options{}), cleanPostings...) })
	}
}

func TestATimeCellIsInTheBanksZone(t *testing.T) {
	content := workbookOf(t, nil, anys(historyHeader), []any{"1001", 5, "00123", may22.Add(14*time.Hour + 36*time.Minute), "T_x0041_"})
	wantRows(t, historyOf(content, eastern(t)), recon.Request{
		BusinessID: "1001", Payment: recon.Payment{Amount: 5_00, DebtorAccount: "00123"},
		Sent: &recon.SentRecord{At: may22.Add(18*time.Hour + 36*time.Minute), TrackID: "TA", API: recon.PIPA},
	})
}

func TestRefusedWorkbooks(t *testing.T) {
	formula := func(name string) func(*excelize.File) error {
		return func(book *excelize.File) error {
			must(t, book.SetCellValue(firstSheet, name, nil))
			return book.SetCellFormula(firstSheet, name, "1+1")
		}
	}
	for want, edit := range map[string]func(*excelize.File) error{
		`line 4: amount "1234.565" has a fraction of a cent`: setCell("C4", 1234.565),
		"line 4: description holds a NUL character":          setCell("E4", "a_x0000_"),
		"line 4: amount is a date cell":                      setCell("C4", may22),
		"line 4: account was turned into a date":             setCell("B4", may22),
		"line 4: account is a number cell of over 15 digits": setCell("B4", 1234567890123456789),
		`line 5: post_date "46164" is not a date`:            setCell("A5", 46164),
		"line 4: amount holds a formula's error":             formula("C4"),
		"line 6: the total holds a formula's error":          formula("C6"),
		"line 4 has more than the limit of 1000 columns":     setCell("XFD4", "far"),
		"Old: the sheet is hidden but holds a table": func(book *excelize.File) error {
			index, err := book.NewSheet("Old")
			must(t, err)
			must(t, book.CopySheet(0, index))
			return book.SetSheetVisible("Old", false)
		},
	} {
		wantProblem(t, ledgerOf(ledgerWorkbook(t, edit), Options{}), want)
	}
	const unreadable = "the workbook cannot be read, so save it again or as CSV: "
	for want, sheet := range map[string]string{
		"there are more than the limit of 50000000 rows":          `<w><row r="50000001"/></w>`,
		unreadable + "XML syntax error on line 1: unexpected EOF": `<w><row></row>`,
		unreadable + "line 1: a cell's text is missing":           `<w><row><c t="s"><v>3</v></c></row></w>`,
		unreadable + "line 1: a number cell holds no number":      `<w><row><c><v>NaN</v></c></row></w>`,
		unreadable + "a row is longer than the limit of 64 KiB":   `<w><row><c><v>` + strings.Repeat("1", 2<<20),
	} {
		wantProblem(t, ledgerOf(rawWorkbook(t, sheet), Options{}), want)
	}
}

func TestRefusedPaymentsInAWorkbook(t *testing.T) {
	for want, edit := range map[string]func(*excelize.File) error{
		"debtor_account is a number cell, which may have lost leading zeros": setCell("D2", 123),
		"business_id is a number cell":                                       setCell("A2", 123),
		"creditor_account is a number cell":                                  setCell("F2", 456),
		"creditor_routing is a number cell":                                  setCell("G2", 21000021),
		"is hidden or filtered out": func(book *excelize.File) error {
			return book.SetRowVisible(firstSheet, 2, false)
		},
	} {
		wantProblem(t, queueOf(workbookOf(t, edit, anys(queueHeader), anys("A,5"+parties)), Options{}), "line 2: "+want)
	}
}
