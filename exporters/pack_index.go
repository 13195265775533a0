package exporters

import (
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"payrecon/recon"
	"payrecon/recon/report"
)

const indexWidth = 100

// plainText is a page that any editor shows as it is.
type plainText struct{ strings.Builder }

func (t *plainText) heading(text string) { fmt.Fprintf(t, "\n%s\n\n", strings.ToUpper(text)) }

// wrap breaks a text into lines, of which the first begins with lead and the others stand under it.
func (t *plainText) wrap(lead, text string) {
	line, empty := lead, true
	for word := range strings.FieldsSeq(text) {
		if !empty && utf8.RuneCountInString(line+word) >= indexWidth {
			t.WriteString(line + "\n")
			line, empty = strings.Repeat(" ", len(lead)), true
		}
		if !empty {
			line += " "
		}
		line, empty = line+word, false
	}
	t.WriteString(line + "\n")
}

func (t *plainText) list(items ...string) {
	for _, item := range items {
		t.wrap("- ", item)
	}
}

func (t *plainText) file(name, holds string) { t.wrap(fmt.Sprintf("%-22s", name), holds) }

// writePackIndex writes the page that an examiner reads first.
func writePackIndex(w io.Writer, p *report.Pack, files []packFile) error {
	var t plainText
	t.wrap("", recon.PhraseWith(": ", p.InstitutionName, fmt.Sprint(reportTitle, ", ", p.Range)))
	t.wrap("", fmt.Sprintf("Routing number %s (%s). Packed %s by %s, with payrecon %s.",
		p.Institution.RoutingNumber, p.Institution.Environment, wallClock(p.MadeAt), p.MadeBy, p.Program))
	t.heading("Who signed")
	t.list(p.Signing()...)
	if cautions := p.Cautions(); len(cautions) > 0 {
		t.heading("To look at")
		t.list(cautions...)
	}
	t.heading("The balance")
	t.list(p.Proving()...)

	t.heading("The files")
	if len(p.Versions) > 0 {
		t.file("reports/", "The reports listed below, byte for byte as they were issued, and the sign-off sheets of those that were signed")
	}
	for _, file := range files {
		t.file(file.name, file.holds)
	}
	t.file(ManifestFile, "The SHA-256 of every other file")
	t.WriteString("\n")
	t.list("Each report is a numbered version that never changes. A day's final version is the newest whose two signatures still stand, or else the newest.",
		"A report can make three checks: payments against the ledger, payments against the network's record, and the balance. Its sign-off sheet and versions.csv say which it made.",
		"A workbook is issued before anyone signs it, so it names no signer.",
		"In a CSV file, an apostrophe stands before any text that a spreadsheet would run as a formula.")

	t.heading("Checking this pack")
	t.list("Run `payrecon reports verify PACK.zip`, which needs no database.",
		"Or unzip it and run `sha256sum -c "+ManifestFile+"`, which misses a file that was added.",
		"Whoever changes a file can change the manifest too. So get the manifest's own SHA-256 from the pack's maker by another way, and compare it with the one that verify prints. The bank's audit log has it too.",
		"Neither shows that the bank's database was true and whole. A signature is payrecon's record of what a signed-in person did, and is not cryptographic.")

	if len(p.Versions) > 0 {
		t.heading("The reports")
	}
	for _, v := range p.Versions {
		if v.Packed {
			t.version(p, v)
		}
	}
	_, err := io.WriteString(w, t.String())
	return err
}

func (t *plainText) version(p *report.Pack, v *report.Version) {
	files, role := FilesOf(v), "Final for none of these days."
	if days := p.FinalFor(v.Version); len(days) > 0 {
		role = fmt.Sprintf("Final for %s.", days)
	}
	t.WriteString(files.Issued + "\n")
	say := func(text string) { t.wrap("    ", text) }
	say(fmt.Sprintf("%s As issued: %s.", role, v.Standing))
	say(signers(v.SignOff))
	for _, note := range lapses(v.SignOff) {
		say(note)
	}
	if files.Workbook != files.Issued {
		say(fmt.Sprintf("It was issued as %s. %s is a workbook made from its stored lines for this pack.", strings.ToUpper(v.Format), files.Workbook))
	}
}

func signers(s report.SignOff) string {
	switch {
	case s.Preparer == nil:
		return "Nobody signed it."
	case s.Reviewer == nil:
		return fmt.Sprintf("Prepared by %s, %s. Nobody reviewed it.", s.Preparer.Actor, wallClock(s.Preparer.At))
	default:
		return fmt.Sprintf("Prepared by %s, %s. Reviewed by %s, %s.", s.Preparer.Actor, wallClock(s.Preparer.At), s.Reviewer.Actor, wallClock(s.Reviewer.At))
	}
}
