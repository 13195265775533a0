package sheet

import (
	"strings"
	"testing"
)

func wantAdvice[T any](t *testing.T, table *Table[T], want string) {
	t.Helper()
	if _, problems := readAll(table); len(problems) != 1 || !strings.Contains(problems[0], want) {
		t.Errorf("problems are %q, want one that says %q", problems, want)
	}
}

func TestAFileOfAnotherFormIsToldWhereItGoes(t *testing.T) {
	const (
		bai2   = "01,011000015,123456780,261006,0530,1,80,,2/\n"
		camt   = `<Document xmlns="urn:iso:std:iso:20022:tech:xsd:camt.052.001.08">`
		totals = statementHeader + "2026-05-22|RTP|1|5|0|0\n"
	)
	for _, content := range []string{bai2, camt, `<?xml version="1.0"?>` + "\n" + camt, zipOf(t, "a.bai2", bai2), zipOf(t, "a.csv", totals, "b.xml", camt)} {
		wantAdvice(t, Statement(fileOf(content), Options{}), "this is camt or BAI2")
	}
	wantAdvice(t, ledgerOf(bai2, Options{}), "only `statement import` reads")
	wantAdvice(t, ledgerOf(`<Events xmlns="urn:x">`, Options{}), "this is a web page or XML")
	wantAdvice(t, Statement(fileOf(balancesHeader+"2026-05-22,RTP,5.00\n"), Options{}), "go to `balances import`")
	wantAdvice(t, Items(fileOf(zipOf(t, "a.csv", itemsHeader+itemRows, "b.csv", totals)), Options{}), "each need a file of their own")
	wantAdvice(t, Balances(fileOf("date,closing_balance\n2026-05-22,5.00\n"), Options{}), "give --rail, or set balances.default_rail")
}
