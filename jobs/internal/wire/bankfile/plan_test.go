package bankfile_test

import (
	"fmt"
	"strings"
	"testing"

	"payrecon/jobs/internal/wire/bai2"
	"payrecon/jobs/internal/wire/bankfile"
	"payrecon/jobs/internal/wire/camt"
	"payrecon/recon"
)

var (
	shared    = bankfile.Account{Number: "44-001122", Rail: recon.RTP, Codes: []string{"158", "458"}}
	dedicated = bankfile.Account{Number: "44001122", Rail: recon.RTP, Codes: []string{"158", "458"}, FeeCodes: []string{"698"}, Dedicated: true}
)

// plan reads a file on 2026-10-07, and gives its plan with the entries that count, by their claims' section and day.
func plan(text string, accounts ...bankfile.Account) (*bankfile.Plan, map[string][]recon.Entry, error) {
	today, _ := recon.ParseDate("2026-10-07")
	sorter := bankfile.Sorter{Routing: "123456780", Accounts: accounts, Today: func(recon.Rail) recon.Date { return today }}
	read := bai2.Read
	if strings.HasPrefix(text, "<") {
		read = camt.Read
	}
	var all []bankfile.Picked
	file, err := read(strings.NewReader(text), func(s *bankfile.Statement, e *bankfile.Entry) error {
		picked, isItem, err := sorter.Pick(s, e)
		if isItem {
			all = append(all, picked)
		}
		return err
	})
	if err != nil {
		return nil, nil, err
	}
	p, err := sorter.Plan(file)
	if err != nil {
		return nil, nil, err
	}
	entries := map[string][]recon.Entry{}
	for _, picked := range all {
		if section, counts := p.Place(&picked); counts {
			key := fmt.Sprint(section, picked.Entry.Date, picked.Entry.Rail)
			entries[key] = append(entries[key], picked.Entry)
		}
	}
	return p, entries, nil
}

func entriesOf(c recon.RecordClaim, entries map[string][]recon.Entry) []recon.Entry {
	return entries[fmt.Sprint(c.Section, c.Date, c.Rail)]
}

// outcome is the refusal, or a line for each claim and note.
func outcome(text string, accounts ...bankfile.Account) string {
	p, entries, err := plan(text, accounts...)
	if err != nil {
		return "refused: " + err.Error()
	}
	var lines []string
	for _, c := range p.Claims {
		line := fmt.Sprint(c.Date.String()[5:], " ", c.Rail)
		if t := c.Totals; t != nil {
			line += fmt.Sprintf(" sent %v received %v", t.Sent, t.Received)
			if t.Opening.Given || t.Closing.Given {
				line += fmt.Sprintf(" from %s to %s", t.Opening.Amount, t.Closing.Amount)
			}
			if other := t.Moved() - t.Received.Amount + t.Sent.Amount; other != 0 {
				line += fmt.Sprintf(" funding %s drawdown %s fees %s", t.Funding.Amount, t.Drawdown.Amount, t.Fees)
			}
		}
		if c.Deletes {
			line += " deleted"
		} else if c.Page != 1 || !c.LastPage {
			line += fmt.Sprint(" page ", c.Page)
		}
		for _, e := range entriesOf(c, entries) {
			line += fmt.Sprintf(", %s %s", e.Kind, e.Amount)
		}
		lines = append(lines, line)
	}
	return strings.Join(append(lines, p.Notes...), "\n")
}

// group is a BAI2 file of one group. An 03 record without a number is ours.
func group(status, day string, records ...string) string {
	text := strings.ReplaceAll("\n"+strings.Join(records, "\n"), "\n03,,", "\n03,0044001122,")
	text = strings.Replace(strings.ReplaceAll(text, "\n03,", "\n49,/\n03,"), "\n49,/", "", 1)
	return "01,A,B,261007,0530,1,,,2/\n02,B,A," + status + ",26" + day + ",,,2/" + text + "\n49,/\n98,/\n99,/\n"
}

func expect(t *testing.T, name, got string, want ...string) {
	t.Helper()
	if wanted := strings.Join(want, "\n"); got != wanted && (!strings.HasPrefix(wanted, "refused") || !strings.HasPrefix(got, wanted)) {
		t.Errorf("%s:\n got %s\nwant %s", name, got, wanted)
	}
}

func TestABalanceIsARailsOnlyOnItsOwnAccount(t *testing.T) {
	day := group("1", "1005", "03,,,010,1000,,,015,5650/", "16,158,100,,,,RTP/", "16,458,300/", "16,195,5000,,,,via FedNow/", "16,495,125/", "16,698,25/", "16,158,0/", "03,777,EUR/", "16,158,9/")
	const payments, others = "10-05 RTP sent {1 3.00} received {1 1.00}", "Statements of other accounts left out: 1."
	expect(t, "shared", outcome(day, shared), payments+", payment 1.00, payment -3.00", others, "Entries left out as no rail's: 3.")
	expect(t, "dedicated", outcome(day, dedicated),
		payments+" from 10.00 to 56.50 funding 50.00 drawdown 1.25 fees 0.25, payment 1.00, payment -3.00, funding 50.00, funding -1.25",
		others, "Entries taken as funding because no setting names their code: 2.")
	expect(t, "dedicated, with no codes", outcome(day, bankfile.Account{Number: "44001122", Rail: recon.RTP, FundingCodes: []string{"195", "495"}, Dedicated: true}),
		"10-05 RTP sent {2 3.25} received {1 1.00} from 10.00 to 56.50 funding 50.00 drawdown 1.25 fees 0.00, payment 1.00, payment -3.00, funding 50.00, funding -1.25, payment -0.25", others)
	byText := bankfile.Account{Number: "44001122", Rail: recon.FedNow, Codes: []string{"195", "158"}, Text: "fednow"}
	expect(t, "both rails", outcome(day, shared, byText),
		"10-05 FedNow sent {0 0.00} received {1 50.00}, payment 50.00", payments+", payment 1.00, payment -3.00", others, "Entries left out as no rail's: 2.")
	byText.Text = "RTP"
	expect(t, "an entry of both", outcome(day, shared, byText), "refused: line 4: the entry fits both rails' settings")
	if got := outcome(day); !strings.Contains(got, "[[statement.account]]\nnumber = ") || !strings.Contains(got, "****1122") || strings.Contains(got, "44001122") {
		t.Errorf("with no setting: %s", got)
	}
}

func TestWhatAFileSaysTwiceOfADayCountsOnce(t *testing.T) {
	first, second := group("1", "1005", "03,,,010,0,,,015,100/", "16,158,100/"), group("1", "1005", "03,,,010,100,,,015,300/", "16,158,200/")
	const one, both = "10-05 RTP sent {0 0.00} received {1 1.00} from 0.00 to 1.00, payment 1.00", "10-05 RTP sent {0 0.00} received {2 3.00} from 0.00 to 3.00"
	for _, c := range [][]string{
		{"a copy", first + first, one},
		{"in two parts", first + second + first, both + ", payment 1.00, payment 2.00"},
		{"in two parts, the later first", second + first, both + ", payment 2.00, payment 1.00"},
		{"corrected", second + strings.Replace(first, "A,1,", "A,3,", 1), one},
		{"corrected in two parts", second + group("3", "1005", "03,,,010,0/", "16,158,100/", "03,,,015,300/", "16,158,200/"), both + ", payment 1.00, payment 2.00"},
		{"deleted", first + group("2", "1005", "03,,/"), "10-05 RTP deleted"},
		{"deleted, and sent again", second + group("2", "1005", "03,,/") + first, one},
		{"beside a test", first + group("4", "1005", "03,,/", "16,158,7/"), one, "Test statements left out: 1."},
		{"beside part of it", first + strings.Replace(second, ",,,2/\n03", ",,,3/\n03", 1), one, "Reports of part of a day, which are kept but stand for no day: 1."},
		{"two days", first + group("1", "1006", "03,,,010,100,,,015,100/"), one, "10-06 RTP sent {0 0.00} received {0 0.00} from 1.00 to 1.00"},
		{"two versions", first + group("1", "1005", "03,,,010,0,,,015,200/", "16,158,200/"), "refused: line 10: the account's statement for 2026-10-05 is at line 3 too"},
		{"more than the balances hold", first + group("1", "1005", "03,,/", "16,158,200/"), "refused: line 3: the account's statements for 2026-10-05 together do not add up"},
		{"a test", group("4", "1005", "03,,/"), "refused: it is a test"},
		{"pounds", group("1", "1005", "03,,GBP/"), "refused: line 3: the statement is in GBP"},
		{"tomorrow", group("1", "1008", "03,,/"), "refused: line 3: the statement is for 2026-10-08, which is in the future"},
		{"no detail", group("1", "1005", "03,,,100,500,2/"), "refused: line 3: the account's totals count entries that the file does not list"},
		{"not adding up", group("1", "1005", "03,,,010,0,,,015,1/"), "refused: it does not add up:\n  line 3: the opening balance"},
		{"too much", group("1", "1005", "03,,,015,2000000000000000/"), "refused: line 3: an amount is over the limit of $10,000,000,000,000.00"},
	} {
		expect(t, c[0], outcome(c[1], dedicated), c[2:]...)
	}
}

func entry(amount, status, more string) string {
	unsigned, isDebit := strings.CutPrefix(amount, "-")
	return `<Ntry><Amt Ccy="USD">` + unsigned + "</Amt><CdtDbtInd>" + map[bool]string{true: "DBIT", false: "CRDT"}[isDebit] + "</CdtDbtInd><Sts><Cd>" + status + "</Cd></Sts>" + more + "</Ntry>"
}

func document(form, header string, reports ...string) string {
	return `<Document xmlns="urn:iso:std:iso:20022:tech:xsd:camt.` + form + `.001.08"><M><GrpHdr>` + header + "</GrpHdr><Rpt>" + strings.Join(reports, "</Rpt><Rpt>") + "</Rpt></M></Document>"
}

func TestAStatementOfSeveralDaysGivesEachItsBalance(t *testing.T) {
	balance := func(code, amount, day string) string {
		return "<Bal><Tp><CdOrPrtry><Cd>" + code + `</Cd></CdOrPrtry></Tp><Amt Ccy="USD">` + amount + "</Amt><CdtDbtInd>CRDT</CdtDbtInd><Dt><Dt>2026-10-" + day + "</Dt></Dt></Bal>"
	}
	on := func(day, code string) string {
		return "<BookgDt><Dt>2026-10-" + day + "</Dt></BookgDt><BkTxCd><Prtry><Cd>" + code + "</Cd></Prtry></BkTxCd>"
	}
	const account = "<Acct><Id><Othr><Id>44001122</Id></Othr></Id></Acct>"
	parts := account + balance("PRCD", "10", "02") + balance("CLBD", "12", "05") + entry("-3", "BOOK", on("05", "458")) + entry("4", "BOOK", on("01", "158"))
	weekend := document("053", "", parts+entry("1", "BOOK", "<RvslInd>true</RvslInd>"+on("05", "252")))
	expect(t, "a weekend", outcome(weekend+weekend, dedicated),
		"10-03 RTP sent {0 0.00} received {1 4.00} from 10.00 to 14.00, payment 4.00",
		"10-04 RTP sent {0 0.00} received {0 0.00} from 14.00 to 14.00",
		"10-05 RTP sent {1 3.00} received {1 1.00} from 14.00 to 12.00, payment -3.00, return 1.00")
	expect(t, "no booking date", outcome(document("053", "", parts+entry("1", "BOOK", "")), dedicated), "refused: line 1: the statement runs from 2026-10-03 to 2026-10-05, and has an entry with no booking date")
	expect(t, "an overlap", outcome(weekend+document("053", "", account+balance("CLBD", "14", "04")), dedicated), "refused: line 1: the statement for 2026-10-04 overlaps")
	expect(t, "no day", outcome(document("053", "", account), dedicated), "refused: line 1: the statement names no day")
	expect(t, "a notification", outcome(document("054", "", account+entry("4", "BOOK", on("05", "158"))), dedicated), "Reports of part of a day, which are kept but stand for no day: 1.")
	expect(t, "one page", outcome(document("053", "<MsgPgntn><PgNb>2</PgNb><LastPgInd>true</LastPgInd></MsgPgntn>", parts), dedicated),
		"Pages that stand for no day until all of their statement is joined into one file: 1.")
}

const (
	ourDay   = "<CreDtTm>2026-10-05T00:00:00-04:00</CreDtTm><Acct><Id><Othr><Id>123456780</Id></Othr></Id></Acct>"
	ourTotal = "<TxsSummry><TtlCdtNtries><NbOfNtries>2</NbOfNtries><Sum>502</Sum></TtlCdtNtries><TtlDbtNtries><NbOfNtries>1</NbOfNtries><Sum>3</Sum></TtlDbtNtries></TxsSummry>"
)

func fedNow(kind string, page int, last bool, reports ...string) string {
	return document("052", fmt.Sprintf("<MsgId>%s</MsgId><MsgPgntn><PgNb>%d</PgNb><LastPgInd>%t</LastPgInd></MsgPgntn>", kind, page, last), reports...)
}

func message(amount, status, name string) string {
	return entry(amount, status, "<AddtlInfInd><MsgNmId>"+name+".001.08</MsgNmId></AddtlInfInd>")
}

func TestFedNowsReportsNeedNoSetting(t *testing.T) {
	respondent := func(routing string) string {
		return strings.Replace(ourDay, "123456780", "011000015", 1) + "<RltdAcct><Id><Othr><Id>" + routing + "</Id></Othr></Id></RltdAcct>"
	}
	first, rest := message("-3", "BOOK", "pacs.008")+message("9", "RJCT", "pacs.008"), message("2", "BOOK", "pacs.004")+message("500", "BOOK", "pacs.009")
	theirs := respondent("021000021") + message("7", "BOOK", "pacs.008")
	const totals, items = "10-05 FedNow sent {1 3.00} received {2 502.00}", ", payment -3.00, return 2.00, funding 500.00"
	const others = "Statements of other accounts left out: 1."
	for _, c := range [][]string{
		{"every message", fedNow("AADR", 1, true, ourDay+ourTotal+first+rest), totals + items},
		{"totals", fedNow("AATR", 1, true, ourDay+ourTotal), totals + " page 0"},
		{"a quiet day", fedNow("AADR", 1, true, ourDay), "10-05 FedNow sent {0 0.00} received {0 0.00}"},
		{"the first page", fedNow("AADR", 1, false, ourDay+ourTotal+first), totals + " page 1, payment -3.00"},
		{"the second page", fedNow("AADR", 2, true, ourDay+rest), "10-05 FedNow page 2, return 2.00, funding 500.00"},
		{"both pages", fedNow("AADR", 2, true, ourDay+rest) + fedNow("AADR", 1, false, ourDay+ourTotal+first), totals + ", return 2.00, funding 500.00, payment -3.00"},
		{"a correspondent's", fedNow("CADR", 1, true, theirs, respondent("123456780")+ourTotal+first+rest), totals + items, others},
		{"its page with us", fedNow("CADR", 2, true, theirs, respondent("123456780")+rest), "10-05 FedNow page 2, return 2.00, funding 500.00", others},
		{"its page without us", fedNow("CADR", 2, true, theirs), "10-05 FedNow page 2", others},
		{"so far", fedNow("IATR", 1, true, ourDay+ourTotal), "Reports of part of a day, which are kept but stand for no day: 1."},
		{"no totals", fedNow("AATR", 1, true, ourDay), "refused: line 1: the report has no TtlCdtNtries or TtlDbtNtries"},
		{"today", fedNow("AADR", 1, true, strings.Replace(ourDay, "10-05", "10-07", 1)), "refused: line 1: the report is for 2026-10-07, and FedNow has not yet closed that day"},
		{"another's", fedNow("CADR", 1, true, theirs), `refused: it is another institution's: the report is for routing number "021000021", and institution.routing_number is "123456780"`},
	} {
		expect(t, c[0], outcome(c[1]), c[2:]...)
	}
}

func FuzzPlan(f *testing.F) {
	f.Add(group("1", "1005", "03,,,010,0,,,015,75/", "16,158,100/", "16,698,25/", "03,,,010,75/", "16,495,5/") + group("3", "1006", "03,,/", "16,458,7/"))
	f.Add(fedNow("AADR", 1, false, ourDay+ourTotal+message("-3", "BOOK", "pacs.008")) + fedNow("AADR", 1, true, ourDay+message("5", "BOOK", "pacs.009")))
	f.Fuzz(func(t *testing.T, text string) {
		p, entries, err := plan(text, dedicated)
		if err != nil {
			return
		}
		for _, c := range p.Claims {
			var sums recon.EntrySums
			for _, e := range entriesOf(c, entries) {
				sums.Add(&e)
			}
			line := c.Totals
			if c.Date == 0 || c.Page == 1 && c.LastPage && (line == nil || !sums.AddUpTo(*line)) {
				t.Errorf("%+v has entries of %+v", c, sums)
			}
			if line != nil && line.Opening.Given && line.Closing.Given && line.Opening.Amount+line.Moved() != line.Closing.Amount {
				t.Errorf("%+v does not roll", line)
			}
		}
	})
}
