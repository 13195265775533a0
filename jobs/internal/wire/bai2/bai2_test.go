package bai2

import (
	_ "embed"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"payrecon/jobs/internal/wire/bankfile"
	"payrecon/recon"
)

//go:embed testdata/day.bai2
var day string

func read(content io.Reader) (file *bankfile.File, entries []bankfile.Entry, err error) {
	file, err = Read(content, func(_ *bankfile.Statement, e *bankfile.Entry) error {
		entries = append(entries, *e)
		return nil
	})
	return file, entries, err
}

// outcome is the error, the problems, or each statement's scope and figures.
func outcome(text string) string {
	file, _, err := read(strings.NewReader(text))
	if err != nil {
		return "refused: " + err.Error()
	}
	lines := file.ListProblems()
	for _, s := range file.Statements {
		if file.AddsUp() {
			lines = append(lines, fmt.Sprintf("%s %s %v unlisted=%t", s.Scope, s.Currency, s.Booked, s.Unlisted))
		}
	}
	return strings.Join(lines, "\n")
}

// grouped puts records in a file whose trailers are blank.
func grouped(header string, records ...string) string {
	return "01,A,B,261006,14:59:35,1,,,2/\n02,B,A," + header + "/\n" + strings.Join(records, "\n") + "\n98,,,/\n99,,,/"
}

func inAccount(records ...string) string {
	return grouped("1,261005,9999,,2", append(records, "49,,/")...)
}

func TestADayIsReadWithItsBalancesAndReferences(t *testing.T) {
	file, entries, err := read(strings.NewReader(day))
	if err != nil || !file.AddsUp() {
		t.Fatal(outcome(day))
	}
	date, _ := recon.ParseDate("2026-10-05")
	sides := bankfile.Sides{Debits: bankfile.Total{Count: 2, Amount: 47500}, Credits: bankfile.Total{Count: 2, Amount: 25012550}}
	want := []*bankfile.Statement{{
		Line: 3, Sections: []bankfile.Section{0}, Form: "BAI2", Account: "0044001122", Currency: "USD", Days: recon.Range{From: date, To: date}, Scope: bankfile.WholeDays,
		Opening: new(bankfile.Amount(100000000)), Closing: new(bankfile.Amount(124965050)), Booked: sides, Stated: &sides, NotBooked: 1,
	}}
	if difference := cmp.Diff(want, file.Statements); difference != "" {
		t.Error(difference)
	}
	if difference := cmp.Diff([]bankfile.Entry{
		{Line: 5, Amount: 12550, Codes: [3]string{"158"}, IDs: [6]string{"BANKREF1", recon.EntryEndToEndID: "E2E/2026/1", recon.EntryText: "RTP from Example Co, invoice 7/8"}},
		{Line: 6, Amount: -45000, Codes: [3]string{"458"}, IDs: [6]string{"BANKREF2", recon.EntryText: "RTP to Sample LLC Clearing Ref: 20261005123456780T1BXYZ100000000006"}},
		{Line: 8, Amount: 25000000, Codes: [3]string{"195"}, IDs: [6]string{"BANKREF3", recon.EntryText: "Wire in"}},
		{Line: 9, Amount: -2500, Codes: [3]string{"698"}, IDs: [6]string{recon.EntryText: "Fees"}},
	}, entries); difference != "" {
		t.Error(difference)
	}
}

func TestAFileReadsTheSameHoweverItWasSaved(t *testing.T) {
	_, want, _ := read(strings.NewReader(day))
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(day)
	for name, text := range map[string]string{
		"CRLF": strings.ReplaceAll(day, "\n", "\r\n"), "CR": strings.ReplaceAll(day, "\n", "\r"), "padded": strings.ReplaceAll(day, "\n", "   \n"),
		"marked": "\uFEFF" + day, "UTF-16": wide, "Ctrl-Z": day + "\n\x1a", "no slashes": strings.ReplaceAll(day, "/\n", "\n"),
		"a colon": strings.Replace(day, "88,Clearing", "88:Clearing", 1),
	} {
		file, got, err := read(iotest.OneByteReader(strings.NewReader(text)))
		if err != nil || !file.AddsUp() || !cmp.Equal(want, got) {
			t.Errorf("%s: %s\n%s", name, outcome(text), cmp.Diff(want, got))
		}
	}
}

func TestAnIDThatIsCutAtTheLastColumnIsJoined(t *testing.T) {
	const id = "20261005123456780T1BXYZ100000000006"
	first := "88," + strings.Repeat("x", 66) + " " + id[:10]
	_, entries, err := read(strings.NewReader(inAccount("03,1,/", "16,158,1,,,/", first, "88,"+id[10:], "88,/more")))
	if err != nil || !strings.HasSuffix(entries[0].IDs[recon.EntryText], " "+id+" /more") {
		t.Errorf("got %v, %v", entries, err)
	}
}

func TestWhatBanksWrite(t *testing.T) {
	const credit = "whole USD {{0 0} {1 500}} unlisted=false"
	edited := func(old, with string) string { return strings.Replace(day, old, with, 1) }
	upTo := func(text string) string { before, _, _ := strings.Cut(day, text); return before }
	for _, c := range []struct{ name, text, want string }{
		{"funds types", inAccount("03,1,,190,7,1,S,1,2,4,110,7,1,D,2,0,3,1,4,100,500,1,V,261005,0900/", "16,158,500,S,,200,300,R,,/"), credit},
		{"a code apart from its amount", inAccount("03,1,,010,-100,,,015/", "88,400,,,/", "88,,,,,040,1/", "16,158/", "88,500,,R/"), credit},
		{"a bank's own codes", inAccount("03,1,/", "16,920,500/", "16,960,7/"), "whole USD {{1 7} {1 500}} unlisted=false"},
		{"the group's currency", grouped("1,261005,,JPY,2", "03,1,/", "49,,2/", "03,2,gbp/", "49,0,2/"), "whole JPY {{0 0} {0 0}} unlisted=false\nwhole GBP {{0 0} {0 0}} unlisted=false"},
		{"totals without detail", inAccount("03,1,,010,0,,,015,900,,,100,900,2,/", "16,158,500/"), "whole USD {{0 0} {1 500}} unlisted=true"},
		{"a minus that balances prove", inAccount("03,1,,010,0,,,015,500/", "16,458,-500/"), "whole USD {{1 -500} {0 0}} unlisted=false"},
		{"an account in two parts", inAccount("03,1,,010,0,,,015,500,,,100,500,1,/", "49,,/", "03,1,/", "16,158,500/"), credit},
		{"two files joined", inAccount("03,1,/", "16,158,500/") + "\n" + inAccount("03,1,/", "16,158,500/"), credit + "\n" + credit},
		{"a deletion", grouped("2,261005,,,2", "03,1,,010,0,,,015,9/", "49,,/"), "deletion "},
		{"a correction", grouped("3,261005,,,2", "03,1,/", "49,,/", "03,1,/", "49,,/"), "correction USD {{0 0} {0 0}} unlisted=false\nwhole "},
		{"a test", grouped("4,261005,,,3", "03,1,/", "49,,/"), "test "},
		{"so far today", grouped("1,261005,,,3", "03,1,/", "49,,/"), "part "},
		{"the last of today", grouped("3,261005,,,4", "03,1,/", "49,,/"), "part "},
		{"no modifier, written later", grouped("1,261005,,,", "03,1,/", "49,,/"), "whole "},
		{"no modifier, written that day", grouped("1,261006,,,", "03,1,/", "49,,/"), "part "},
		{"no modifier, but closed", grouped("1,261006,,,", "03,1,,015,5/", "49,,/"), "whole "},

		{"an account's total", edited("49,275085150", "49,275085151"), "line 11: the account's trailer states a total of 275085151, but its amounts add up to 275085150"},
		{"an account's records", edited(",9/", ",7/"), "line 11: the account's trailer states 7 records, but it has 9"},
		{"a group's accounts", edited("1,11/", "2,11/"), "line 12: the group's trailer states 2 accounts, but it has 1"},
		{"a file's total", edited("99,275085150", "99,5"), "line 13: the file's trailer states a total of 5"},
		{"a file's groups", edited("1,13/", "3,13/"), "line 13: the file's trailer states 3 groups"},
		{"the balances", edited("16,458", "16,158"), "line 3: the credits are stated as 250125.50, but those listed add up to 250575.50"},
		{"the roll", inAccount("03,1,,010,100,,,015,100/", "16,191,1/"), "line 3: the opening balance 1.00, with credits of 0.01 and debits of 0.00, gives 1.01, but the closing balance is 1.00"},
		{"the count", inAccount("03,1,,100,2,1/", "16,191,1/", "16,191,1/"), "line 3: the account states 1 credit, but lists 2"},
		{"two closing balances", inAccount("03,1,,015,1,,,015,2/"), "line 3: type code 015 is given twice"},
		{"a minus that nothing proves", inAccount("03,1,/", "16,458,-500/"), "line 4: the entry has a minus sign"},

		{"empty", "", "refused: line 1: the file ends where a file header (01) is due"},
		{"cut short", upTo("98,275"), "refused: line 11: the file ends where an account (03) or the group's trailer (98) is due"},
		{"cut in a record", upTo("58,12550"), `refused: line 5: the type code "1" is not three digits, and the file ends there: it was cut short`},
		{"no trailer", edited("49,275085150,9/\n", ""), `refused: line 11: a record with the code "98" stands where an entry (16) or the account's trailer (49) is due`},
		{"a stray line", edited("88,Clearing", "9900554411 Clearing"), `refused: line 7: "****4411 Clearing`},
		{"one line", strings.ReplaceAll(day, "\n", ""), "refused: line 1: "},
		{"dollars and cents", edited("12550,0", "125.50,0"), `refused: line 5: the amount "125.50" is not a whole number`},
		{"no amount", edited("12550,0", ",0"), "refused: line 5: the entry has no amount"},
		{"no side", edited("16,158", "16,721"), `refused: line 5: the entry has an amount, but its type code "721" is neither`},
		{"a funds type", edited("12550,0", "12550,X"), `refused: line 5: the funds type "X"`},
		{"a date", edited("261005,2400", "261305,2400"), `refused: line 2: the as-of date "261305"`},
		{"a status", edited("1,261005", "5,261005"), `refused: line 2: the group status "5"`},
		{"a version", edited(",,2/", ",,3/"), `refused: line 1: the version is "3"`},
		{"a huge amount", inAccount("03,1,/", "16,158,9223372036854775808/"), "refused: line 4: the amount \"****5808\" is over the limit of 18 digits"},
		{"a huge sum", inAccount("03,1,/", "16,158,900000000000000000/", "16,158,900000000000000000/"), "refused: line 5: the amounts add up to more than 18 digits"},
		{"a huge distribution", inAccount("03,1,/", "16,158,1,D,9000000000000000000/"), "refused: line 4: funds type D is over the limit"},
		{"a long reference", inAccount("03,1,/", "16,158,1,,"+strings.Repeat("x", 257)), "refused: line 4: the bank's reference is over the limit of 256 bytes"},
	} {
		if got := outcome(c.text); !strings.HasPrefix(got, c.want) {
			t.Errorf("%s:\n got %s\nwant %s", c.name, got, c.want)
		}
	}
}

// endless repeats its text for ever.
type endless string

func (e endless) Read(p []byte) (int, error) {
	return copy(p, strings.Repeat(string(e), len(p)/len(e))), nil
}

func TestAnEndlessFileIsRefused(t *testing.T) {
	const start = "01,A,B,261006,0530,1,,,2/\n02,B,A,1,261005,,,2/\n03,1,/\n16,158,1,,,,"
	for repeated, want := range map[endless]string{
		"x": "line 4: it is over the limit of 64 KiB", "\n88,text": "text is over the limit of 16 KiB", "\n49,,/\n03,1,/": "over the limit of 100,000 statements",
	} {
		if _, _, err := read(io.MultiReader(strings.NewReader(start), repeated)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", repeated, err, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(day)
	f.Add(inAccount("03,1,,010,0,,,015,500,,,100,500,1,D,1,0,500/", "49,,/", "03,1,/", "16,158/", "88,500,S,1,2,3/"))
	f.Fuzz(func(t *testing.T, text string) {
		file, entries, err := read(strings.NewReader(text))
		if err != nil {
			if !strings.HasPrefix(err.Error(), "line ") {
				t.Errorf("%q names no line", err)
			}
			return
		}
		net := map[bankfile.Section]bankfile.Amount{}
		for _, e := range entries {
			if net[e.Section] += e.Amount; strings.Contains(strings.Join(e.IDs[:], ""), "\x00") {
				t.Errorf("a database would refuse %q", e.IDs)
			}
		}
		for _, s := range file.Statements {
			var moved bankfile.Amount
			for _, section := range s.Sections {
				moved += net[section]
			}
			proved := file.AddsUp() && s.Opening != nil && s.Closing != nil && !s.Unlisted && s.Scope != bankfile.Deletion
			if moved != s.Booked.Net() || proved && *s.Opening+moved != *s.Closing {
				t.Errorf("the entries move %d, and the statement is %+v", moved, s)
			}
		}
	})
}
