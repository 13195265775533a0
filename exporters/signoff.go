package exporters

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"payrecon/exporters/internal/xlsx"
	"payrecon/recon"
	"payrecon/recon/report"
)

const signOffTitle = "Sign-off"

// The sheet has a column of labels, and then three.
var signOffWidths = []float64{30, 18, 30, 24}

// WriteSignOff writes the one-page sheet that names a version's signers, which its own file cannot. It says how that version stands at now.
func WriteSignOff(w io.Writer, r report.Report, v *report.Version, now time.Time) error {
	columns := len(signOffWidths)
	page := xlsx.Page{
		Layout: xlsx.Layout{Name: signOffTitle, Widths: signOffWidths, Portrait: true, OnePage: true},
		Content: xlsx.Stack(
			xlsx.Block{
				signOffLine(recon.PhraseWith("  ·  ", r.InstitutionName, title(r, signOffTitle)), xlsx.Title),
				signOffLine(fmt.Sprintf("%s  ·  Routing number %s (%s)  ·  As of %s", reportTitle, r.Institution.RoutingNumber, r.Institution.Environment, wallClock(now)), xlsx.Note),
			},
			signOffBanner(v), signedFile(r, v), checkRows(v.Checks, 1, 1, columns), openWhenIssued(r), signatures(v.SignOff),
			xlsx.Block{signOffLine("The file was issued before anyone could sign it, and never changes. So it names no signer, and may still ask for a review. "+
				"Each signature is payrecon's record of what a signed-in person did, and is in the audit log with the SHA-256 above.", xlsx.Note)}),
	}
	doc := xlsx.Document{
		Title: title(r, signOffTitle), Issued: now, SheetRows: xlsx.MaxSheetRows,
		Footer: fmt.Sprintf("Routing number %s, %s, %s", r.Institution.RoutingNumber, r.Range, r.Edition()),
	}
	return xlsx.Write(w, doc, page.Write)
}

func wallClock(t time.Time) string { return t.Format("2006-01-02 15:04 MST") }

func signOffLine(text string, look xlsx.Look) xlsx.Row {
	return xlsx.Wide(xlsx.Text(text).As(look), len(signOffWidths))
}

// lapses say what has overtaken a version since it was issued.
func lapses(s report.SignOff) (notes []string) {
	if s.SupersededBy != 0 {
		notes = append(notes, fmt.Sprintf("Version %d supersedes it.", s.SupersededBy))
	}
	if s.OutOfDate() {
		notes = append(notes, "It is out of date. "+strings.Join(s.OutOfDateBecause, " "))
	}
	return notes
}

// signOffBanner is green only for signatures that stand, on a version that passed every check.
func signOffBanner(v *report.Version) xlsx.Block {
	s, headline, detail := v.SignOff, xlsx.CautionBanner, xlsx.CautionDetail
	state := "is signed"
	switch {
	case !s.Signed():
		state = "is prepared, and not reviewed"
	case s.SupersededBy != 0:
		state = "was signed, and is superseded"
	case s.OutOfDate():
		state = "was signed, and is out of date"
	case v.Standing.Passed():
		headline, detail = xlsx.GoodBanner, xlsx.GoodDetail
	default:
		headline, detail = xlsx.PlainBanner, xlsx.PlainDetail
	}
	rows := xlsx.Block{signOffLine(fmt.Sprintf("Version %d %s.", v.Version, state), headline)}
	for _, text := range append([]string{"It was issued with " + v.Standing.Findings(), v.Checks.Scope()}, lapses(s)...) {
		rows = append(rows, signOffLine(text, detail))
	}
	return rows
}

func signedFile(r report.Report, v *report.Version) xlsx.Block {
	fact := func(label, text string) xlsx.Row {
		return append(xlsx.Row{xlsx.Text(label).As(xlsx.Strong)}, xlsx.Wide(xlsx.Text(text), len(signOffWidths)-1)...).As(xlsx.Body)
	}
	s := r.Summary
	return xlsx.Block{
		signOffLine("What was signed", xlsx.Header),
		fact("Report", fmt.Sprintf("Version %d, for %s", v.Version, v.Days)),
		fact("Issued", fmt.Sprintf("%s, by payrecon %s", wallClock(v.IssuedAt), r.Program)),
		fact("SHA-256 of its "+v.Format+" file", v.SHA256),
		fact("Items dated in these days", fmt.Sprintf("%s in all: %s matched, %s waiting, %s, %s explained",
			recon.Number(s.Items), recon.Number(s.Matched), recon.Number(s.Waiting), recon.Quantity(s.Exceptions, "exception"), recon.Number(s.Explained))),
	}
}

func openWhenIssued(r report.Report) xlsx.Block {
	rows := exceptionsByType(r)
	for i, row := range rows {
		rows[i] = slices.Concat(xlsx.Wide(row[0], 2), row[1:])
	}
	return rows
}

func signatures(s report.SignOff) xlsx.Block {
	row := func(step, who, at xlsx.Cell) xlsx.Row {
		return slices.Concat(xlsx.Row{step}, xlsx.Wide(who, 2), xlsx.Row{at})
	}
	signed := func(step string, by *report.Signature) xlsx.Row {
		if by == nil {
			return row(xlsx.Text(step), xlsx.Text("Nobody"), xlsx.Cell{}).As(xlsx.Caution)
		}
		return row(xlsx.Text(step), xlsx.Text(by.Actor), xlsx.Text(wallClock(by.At))).As(xlsx.Strong)
	}
	return xlsx.Block{row(xlsx.Text("Signatures"), xlsx.Text("Who"), xlsx.Text("When")).As(xlsx.Header), signed("Prepared by", s.Preparer), signed("Reviewed by", s.Reviewer)}
}
