package exporters

import (
	"encoding/csv"
	"fmt"
	"io"

	"payrecon/exporters/internal/xlsx"
	"payrecon/recon"
)

// WriteCorrections writes the entries for the core's team, as xlsx or CSV. One that was exported
// before has its figures only in a sentence, so that nothing which loads the file can post it again.
func WriteCorrections(w io.Writer, format Format, who recon.Institution, export *recon.CorrectionExport) error {
	switch format {
	case XLSX:
		return writeCorrectionSheets(w, who, export)
	case CSV:
		return writeCorrectionRows(w, export)
	default:
		return recon.Refusal("corrections come as xlsx or csv")
	}
}

func entryNote(e *recon.ExportedEntry) string {
	if e.Account == "" {
		return fmt.Sprintf("No fact gives the account's number. It is a %s to %s.", e.Side(), e.Where())
	}
	return ""
}

func writeCorrectionRows(w io.Writer, export *recon.CorrectionExport) error {
	rows := [][]string{{"id", "exception_id", "status", "side", "account", "amount", "reference", "note"}}
	for _, e := range export.New {
		rows = append(rows, []string{e.ID, string(e.Exception), "to_post", e.Side(), inert(e.Account), e.Amount.Abs().String(), inert(e.Reference), entryNote(&e)})
	}
	for _, e := range export.Repeated {
		rows = append(rows, []string{e.ID, string(e.Exception), "already_exported", "", "", "", "", e.Note()})
	}
	return csv.NewWriter(w).WriteAll(rows)
}

func textField[T any](header string, most float64, text func(*T) string) xlsx.Field[T] {
	return xlsx.NewField(xlsx.Text(header), 10, most, func(value *T) xlsx.Cell { return xlsx.Text(text(value)) })
}

func writeCorrectionSheets(w io.Writer, who recon.Institution, export *recon.CorrectionExport) error {
	type entry = recon.ExportedEntry
	toPost := xlsx.List[entry]{Name: "To post", WhenEmpty: "There is no new entry to post.", Printed: []xlsx.Field[entry]{
		textField("ID", 24, func(e *entry) string { return e.ID }),
		textField("Exception ID", 24, func(e *entry) string { return string(e.Exception) }),
		textField("Side", 10, (*entry).Side),
		textField("Account", 36, func(e *entry) string { return string(e.Account) }),
		xlsx.NewField(xlsx.OverNumbers("Amount"), 11, 30, func(e *entry) xlsx.Cell { return xlsx.Money(e.Amount.Abs()) }),
		textField("Reference", 42, func(e *entry) string { return e.Reference }),
		textField("Note", 36, entryNote),
	}}
	type repeat = recon.RepeatedEntry
	repeated := xlsx.List[repeat]{Name: "Already exported", Printed: []xlsx.Field[repeat]{
		textField("ID", 24, func(e *repeat) string { return e.ID }),
		textField("Exception ID", 24, func(e *repeat) string { return string(e.Exception) }),
		textField("Note", 90, (*repeat).Note),
	}}
	title := fmt.Sprintf("Corrections, export %d, routing number %s (%s)", export.Number, who.RoutingNumber, who.Environment)
	about := xlsx.Page{Layout: xlsx.Layout{Name: "About", Widths: []float64{110}, OnePage: true}, Content: xlsx.Block{
		{xlsx.Text(title).As(xlsx.Title)}, {xlsx.Textf("%s: %s.", recon.DateOf(export.At), export.Counts()).As(xlsx.Body)},
	}}
	return xlsx.Write(w, xlsx.Document{Title: title, Footer: title, Issued: export.At, SheetRows: xlsx.MaxSheetRows}, func(b *xlsx.Workbook) error {
		err := toPost.Write(b, len(export.New), visitAll(export.New))
		if err == nil && len(export.Repeated) > 0 {
			err = repeated.Write(b, len(export.Repeated), visitAll(export.Repeated))
		}
		if err != nil {
			return err
		}
		return about.Write(b)
	})
}
