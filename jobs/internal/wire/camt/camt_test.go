package camt

import (
	_ "embed"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"payrecon/jobs/internal/wire/bankfile"
	"payrecon/recon"
)

//go:embed testdata/statement.xml
var statement string

func read(text string) (file *bankfile.File, entries []bankfile.Entry, err error) {
	file, err = Read(strings.NewReader(text), func(_ *bankfile.Statement, e *bankfile.Entry) error {
		entries = append(entries, *e)
		return nil
	})
	return file, entries, err
}

// outcome is the error, the problems, or each statement's scope and figures.
func outcome(text string) string {
	file, _, err := read(text)
	if err != nil {
		return "refused: " + err.Error()
	}
	lines := file.ListProblems()
	for _, s := range file.Statements {
		if file.AddsUp() {
			lines = append(lines, fmt.Sprintf("%s %s %s %s %v", s.Scope, s.Days, string(s.Account), s.Currency, s.Booked))
		}
	}
	return strings.Join(lines, "\n")
}

func edited(old, with string) string { return strings.Replace(statement, old, with, 1) }

const account = "<Acct><Id><IBAN>US1</IBAN></Id></Acct>"

func document(form, header, element string, parts ...string) string {
	return fmt.Sprintf(`<Document xmlns="urn:iso:std:iso:20022:tech:xsd:camt.%s.001.08"><M><GrpHdr>%s</GrpHdr><%s>%s</%[3]s></M></Document>`+"\n", form, header, element, strings.Join(parts, ""))
}

func bank(parts ...string) string {
	return document("053", "", "Stmt", append([]string{account}, parts...)...)
}

func fedNow(kind, pagination string, parts ...string) string {
	return document("052", "<MsgId>"+kind+"</MsgId>"+pagination, "Rpt", append([]string{"<CreDtTm>2026-10-05T00:00:00-04:00</CreDtTm>", account}, parts...)...)
}

func page(number int, last bool) string {
	return fmt.Sprintf("<MsgPgntn><PgNb>%d</PgNb><LastPgInd>%t</LastPgInd></MsgPgntn>", number, last)
}

func credited(amount, more string) string {
	return `<Ntry><Amt Ccy="USD">` + amount + "</Amt><CdtDbtInd>CRDT</CdtDbtInd><Sts><Cd>BOOK</Cd></Sts>" + more + "</Ntry>"
}

func booked(day string) string { return credited("0", "<BookgDt><Dt>2026-"+day+"</Dt></BookgDt>") }

func balance(code, amount, day string) string {
	return "<Bal><Tp><CdOrPrtry><Cd>" + code + `</Cd></CdOrPrtry></Tp><Amt Ccy="USD">` + amount + "</Amt><CdtDbtInd>CRDT</CdtDbtInd><Dt><Dt>2026-" + day + "</Dt></Dt></Bal>"
}

func period(from, to string) string {
	return "<FrToDt><FrDtTm>2026-" + from + "</FrDtTm><ToDtTm>2026-" + to + "</ToDtTm></FrToDt>"
}

func credits(count int, sum string) string {
	return fmt.Sprintf("<TxsSummry><TtlCdtNtries><NbOfNtries>%d</NbOfNtries><Sum>%s</Sum></TtlCdtNtries></TxsSummry>", count, sum)
}

func TestAStatementIsReadWithItsBalancesAndReferences(t *testing.T) {
	file, entries, err := read(statement)
	if err != nil || !file.AddsUp() {
		t.Fatal(outcome(statement))
	}
	date, _ := recon.ParseDate("2026-10-05")
	sides := bankfile.Sides{Debits: bankfile.Total{Count: 1, Amount: 45000}, Credits: bankfile.Total{Count: 2, Amount: 17550}}
	want := []*bankfile.Statement{{
		Line: 5, Sections: []bankfile.Section{0}, Form: "camt.053", Account: "44001122", Currency: "USD", Days: recon.Range{From: date, To: date}, Scope: bankfile.WholeDays,
		Opening: new(bankfile.Amount(10000)), Closing: new(bankfile.Amount(-17450)), Booked: sides, Stated: &sides, NotBooked: 1,
	}}
	if difference := cmp.Diff(want, file.Statements); difference != "" {
		t.Error(difference)
	}
	if difference := cmp.Diff([]bankfile.Entry{
		{
			Line: 12, Date: date, Amount: -45000, Codes: [3]string{"RTP Out", "PMNT/IRCT/DMCT", "PMNT/IRCT"},
			IDs: [6]string{"B1", "I1", "E1", recon.EntryText: "Café 7 Clearing Ref: 20261005123456780T1BXYZ100000000006"},
		},
		{Line: 17, Date: date, Amount: 5000, Kind: recon.ReturnEntry, Codes: [3]string{"RTP Back"}, IDs: [6]string{"M2"}},
		{Line: 19, Date: date, Amount: 12550, IDs: [6]string{"B3", recon.EntryText: "Batch"}},
	}, entries); difference != "" {
		t.Error(difference)
	}
}

func TestAFileReadsTheSameHoweverItWasSaved(t *testing.T) {
	_, want, _ := read(statement)
	wide, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(statement)
	narrow, _ := charmap.Windows1252.NewEncoder().String(edited("UTF-8", "windows-1252"))
	bare := statement[strings.Index(statement, "?>")+len("?>"):]
	prefixed := strings.NewReplacer("</", "</c:", "<", "<c:", "xmlns=", "was=").Replace(bare)
	for name, text := range map[string]string{
		"CRLF": strings.ReplaceAll(statement, "\n", "\r\n"), "marked": "\uFEFF" + statement, "UTF-16": wide, "Windows": narrow,
		"in an envelope": `<Outgoing xmlns="urn:other"><Document>a letter</Document><Body>` + bare + "</Body></Outgoing>",
		"with a prefix":  `<E xmlns:c="urn:iso:std:iso:20022:tech:xsd:camt.053.001.02">` + prefixed + "</E>",
	} {
		if file, got, err := read(text); err != nil || !file.AddsUp() || !cmp.Equal(want, got) {
			t.Errorf("%s: %s\n%s", name, outcome(text), cmp.Diff(want, got))
		}
	}
}

func TestAStatementClaimsOnlyTheDaysThatItSurelyHolds(t *testing.T) {
	closed := balance("CLBD", "0", "10-05")
	for text, want := range map[string]string{
		bank(period("10-04T20:00:00.000", "10-05T19:59:59.000"), balance("CLBD", "0", "10-04")): "2026-10-05",
		bank(period("10-05T04:00:00Z", "10-06T03:59:59Z")):                                      "2026-10-05",
		bank(period("10-05T00:00:00", "10-05T00:00:00")):                                        "2026-10-05",
		bank(period("10-05T00:00:00", "10-06T00:00:00"), balance("CLBD", "0", "10-06")):         "2026-10-05",
		bank(period("10-03T00:00:00", "10-05T24:00:00")):                                        "2026-10-03 to 2026-10-05",
		bank(period("10-03T00:00:00", "10-05T00:00:00"), closed, booked("10-05")):               "2026-10-03 to 2026-10-05",
		bank(balance("OPBD", "0", "10-04"), closed, booked("10-05")):                            "2026-10-05",
		bank(balance("OPBD", "0", "10-05"), closed, booked("10-01")):                            "2026-10-05",
		bank(balance("OPBD", "0", "10-03"), closed, booked("10-03")):                            "2026-10-03 to 2026-10-05",
		bank(balance("PRCD", "0", "10-02"), balance("OPBD", "0", "10-05"), closed):              "2026-10-03 to 2026-10-05",
		bank(balance("PRCD", "0", "10-05"), closed):                                             "2026-10-05",
		bank(booked("10-05"), booked("10-04")):                                                  "2026-10-04 to 2026-10-05",
	} {
		if got := outcome(text); !strings.HasPrefix(got, "whole "+want+" US1") {
			t.Errorf("%s\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestWhatBanksAndFedNowWrite(t *testing.T) {
	first, second := fedNow("AADR", page(1, false), credits(2, "3"), credited("1", "")), fedNow("AADR", page(2, true), credited("2", ""))
	rejected := strings.Replace(credited("9", ""), "BOOK", "RJCT", 1)
	const related, both = "<RltdAcct><Id><Othr><Id>US2</Id></Othr></Id></RltdAcct>", "whole 2026-10-05 US1 USD {{0 0} {2 300}}"
	interim := func(code string) string {
		return strings.Replace(balance(code, "1", "10-05"), "</Tp>", "<SubTp><Cd>INTM</Cd></SubTp></Tp>", 1)
	}
	opens := document("053", page(1, false), "Stmt", account, balance("OPBD", "0", "10-05"), interim("CLBD"), credited("1", ""))
	closes := document("053", page(2, true), "Stmt", account, interim("OPBD"), balance("CLBD", "3", "10-05"), credited("2", ""))
	for _, c := range []struct{ name, text, want string }{
		{"only what is booked", fedNow("AADR", page(1, true), credits(1, "1"), credited("1", ""), rejected, "<Ntry><Sts><Cd>INFO</Cd></Sts></Ntry>"), "whole 2026-10-05 US1 USD {{0 0} {1 100}}"},
		{"totals only", fedNow("AATR", "", credits(2, "3")), "whole 2026-10-05 US1 USD {{0 0} {0 0}}"},
		{"a respondent", fedNow("CATR", "", related), "whole 2026-10-05 US2"},
		{"a parent account", bank(related, booked("10-05")), "whole 2026-10-05 US1"},
		{"so far", fedNow("IATR", "", credits(2, "3")), "part "},
		{"so far, by its id", fedNow("AATR", "", "<Id>IDAY</Id>"), "part "},
		{"the Fed account", fedNow("ABAR", "", balance("OPBD", "1", "10-05"), balance("CLBD", "2", "10-05")), "part "},
		{"a bank's report", document("052", "", "Rpt", account), "part "},
		{"a notification", document("054", "", "Ntfctn", account, credited("1", "")), "part "},
		{"one page", first, "page 2026-10-05 US1 USD {{0 0} {1 100}}"},
		{"pages in any order, and a copy", second + first + second, both},
		{"a page between is missing", first + strings.Replace(second, ">2</PgNb", ">3</PgNb", 1), "page "},
		{"a bank's pages", opens + closes, both},
		{"an account on one page of two", strings.Replace(first, "US1", "US2", 1) + second, "line 1: TtlCdtNtries states 2 for 3.00, but the entries are 1 for 1.00"},
		{"a bank counts pending entries", bank(credits(2, "10"), credited("1", ""), strings.Replace(rejected, "RJCT", "PDNG", 1)), "whole "},
		{"yen", bank(strings.Replace(credited("1200.00", ""), "USD", "JPY", 1)), "whole  US1 JPY {{0 0} {1 1200}}"},
		{"dinars", bank(strings.Replace(credited("1.234", ""), "USD", "KWD", 1)), "whole  US1 KWD {{0 0} {1 1234}}"},

		{"FedNow counts no rejected entry", fedNow("AADR", "", credits(2, "10"), credited("1", ""), rejected), "line 1: TtlCdtNtries states 2 for 10.00, but the entries are 1 for 1.00"},
		{"pages that fall short", first + fedNow("AADR", page(2, true)), "line 1: TtlCdtNtries states 2 for 3.00"},
		{"pages that do not roll", opens + strings.Replace(closes, ">2</Amt", ">4</Amt", 1), "line 1: the opening balance 0.00, with credits of 5.00"},
		{"the closing balance", edited("174.5", "174.51"), "line 5: the opening balance 100.00, with credits of 175.50 and debits of 450.00, gives -174.50, but the closing balance is -174.51"},
		{"the count", edited(">3</Nb", ">5</Nb"), "line 10: TtlNtries states 5 for 625.50, but the entries are 3 for 625.50"},
		{"the net", edited("274.50", "274.00"), "line 10: TtlNtries states a net of -274.00, but the entries give -274.50"},
		{"two currencies", edited(`"USD">50<`, `"SEK">50<`), "line 18: an amount is in SEK, but the statement is in USD"},

		{"empty", "", "refused: line 1: the XML has no Document"},
		{"another message", edited("camt.053", "pacs.008"), "refused: line 24: the XML has no Document in the namespace of"},
		{"cut short", statement[:900], "refused: line 10: the XML ends in the middle of a document: it was cut short"},
		{"a comma", edited("450.00", "450,00"), `refused: line 16: the Ntry's Amt "450,00" is not an amount`},
		{"a minus", edited("450.00", "-450.00"), `refused: line 16: the Ntry's Amt "-450.00" is not an amount`},
		{"a fraction of a cent", edited("450.00", "450.001"), `refused: line 16: the Ntry's Amt "450.001" has more than the 2 decimals`},
		{"a sum", edited("625.50", "many"), `refused: line 10: TtlNtries: "many" is not an amount`},
		{"half a total", fedNow("AATR", "", strings.Replace(credits(2, "3"), "<Sum>3</Sum>", "", 1)), "refused: line 1: TtlCdtNtries needs both"},
		{"no side", edited("<CdtDbtInd>DBIT</CdtDbtInd><Sts>", "<Sts>"), "refused: line 16: the Ntry has no CdtDbtInd"},
		{"no status", edited("<Sts>BOOK</Sts>", ""), "refused: line 16: the Ntry has no Sts"},
		{"no account", document("053", "", "Stmt"), "refused: line 1: the statement that ends here names no account"},
		{"a late account", document("053", "", "Stmt", credited("1", ""), account), "refused: line 1: the account is named after its entries"},
		{"no day", document("052", "<MsgId>AADR</MsgId>", "Rpt", account), "refused: line 1: the report has no CreDtTm"},
		{"a date", edited("2026-10-04", "10/04/2026"), `refused: line 7: Dt "10/04/2026" is not a date`},
		{"a huge sum", bank(credited("9000000000000000", ""), credited("9000000000000000", "")), "refused: line 1: the amounts add up to more than 18 digits"},
		{"many days", edited("2026-10-04", "2016-10-04"), "refused: line 5: the statement runs from 2016-10-05 to 2026-10-05, which is over the limit of 366 days"},
		{"a long id", edited("E1", strings.Repeat("x", 257)), "refused: line 14: EndToEndId is over the limit of 256 bytes"},
		{"a long text", edited("<Ustrd>", strings.Repeat("<Ustrd>some words</Ustrd>", 2000)+"<Ustrd>"), "refused: line 15: an entry's text is over the limit of 16 KiB"},
		{"deep", bank(strings.Repeat("<a>", 40)), "refused: line 1: elements are nested over 32 deep"},
		{"entities", `<!DOCTYPE a [<!ENTITY b "c">]>` + bank(), "refused: line 1: a DOCTYPE is not allowed"},
	} {
		if got := outcome(c.text); !strings.HasPrefix(got, c.want) || c.want == both && got != both {
			t.Errorf("%s:\n got %s\nwant %s", c.name, got, c.want)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(statement)
	f.Add(fedNow("CADR", page(1, false), credits(2, "3"), credited("1", "")) + fedNow("CADR", page(2, true), credited("2", "")))
	f.Add(bank(period("10-03T00:00:00", "10-05T24:00:00"), booked("10-04")))
	f.Fuzz(func(t *testing.T, text string) {
		file, entries, err := read(text)
		if err != nil {
			if !strings.HasPrefix(err.Error(), "line ") {
				t.Errorf("%q names no line", err)
			}
			return
		}
		net := map[bankfile.Section]bankfile.Amount{}
		for _, e := range entries {
			net[e.Section] += e.Amount
		}
		for _, s := range file.Statements {
			var moved bankfile.Amount
			for _, section := range s.Sections {
				moved += net[section]
			}
			proved := file.AddsUp() && s.Opening != nil && s.Closing != nil && s.Page.Number == 0
			if moved != s.Booked.Net() || proved && *s.Opening+moved != *s.Closing || s.Days.From > s.Days.To {
				t.Errorf("the entries move %d, and the statement is %+v", moved, s)
			}
		}
	})
}

func BenchmarkRead(b *testing.B) {
	text := fedNow("AADR", "", strings.Repeat(credited("12.34", "<BkTxCd><Prtry><Cd>CRDT</Cd></Prtry></BkTxCd><AddtlInfInd><MsgNmId>pacs.008.001.08</MsgNmId></AddtlInfInd>"+
		"<NtryDtls><TxDtls><Refs><MsgId>20261005123456780T1BXYZ100000000006</MsgId></Refs></TxDtls></NtryDtls>"), 10_000))
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		if _, err := Read(strings.NewReader(text), func(*bankfile.Statement, *bankfile.Entry) error { return nil }); err != nil {
			b.Fatal(err)
		}
	}
}
