package exporters

import (
	"fmt"
	"io"
	"slices"

	"payrecon/exporters/internal/xlsx"
	"payrecon/recon"
	"payrecon/recon/report"
)

// writePackBalances draws a report's Balance sheet for all the days of a pack, each from its final version.
func writePackBalances(w io.Writer, p *report.Pack) error {
	all, name := p.AsReport(), fmt.Sprint("Balance reconciliation, ", p.Range)
	r := reconciliationOf(all, xlsx.MaxSheetRows)
	lines := func(look xlsx.Look, texts []string) (rows xlsx.Block) {
		for _, text := range texts {
			rows = append(rows, r.wide(text, look))
		}
		return rows
	}
	top := xlsx.Block{
		r.wide(recon.PhraseWith("  ·  ", p.InstitutionName, name), xlsx.Title),
		r.wide(fmt.Sprintf("Routing number %s (%s)  ·  Each day as its final version gives it  ·  US dollars", p.Institution.RoutingNumber, p.Institution.Environment), xlsx.Note),
	}
	look := xlsx.PlainDetail
	if slices.ContainsFunc(r.closing, func(b report.Balance) bool { return !b.Proved() }) {
		look = xlsx.BadDetail
	}
	signing := append(xlsx.Block{r.wide("The reports of these days", xlsx.Header)}, lines(xlsx.Body, append(p.Signing(), p.Cautions()...))...)
	page := xlsx.Page{
		Layout:  r.layout(len(p.Days)),
		Content: xlsx.Stack(top, lines(look, p.Proving()), r.form(), r.breaks(), r.dayByDay(), signing),
	}
	doc := xlsx.Document{Title: name, Footer: fmt.Sprintf("Routing number %s, pack for %s", p.Institution.RoutingNumber, p.Range), Issued: p.MadeAt, SheetRows: r.sheetRows}
	return xlsx.Write(w, doc, func(b *xlsx.Workbook) error {
		if err := page.Write(b); err != nil {
			return err
		}
		return addBalanceItems(b, source{Report: all})
	})
}
