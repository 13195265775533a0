package exporters

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	"payrecon/recon"
	"payrecon/recon/report"
)

// ManifestFile lists the SHA-256 of every other file in a pack.
const ManifestFile = "MANIFEST.sha256"

const packIndexFile = "README.txt"

// VersionFiles are a version's names in a pack. One that it does not have is empty.
type VersionFiles struct {
	// Workbook is Issued, unless that is CSV or JSON. It is then made from the stored lines.
	Issued, Workbook, SignOff string
}

// FilesOf names them so that they sort by day.
func FilesOf(v *report.Version) (files VersionFiles) {
	if !v.Packed {
		return files
	}
	name := fmt.Sprintf("reports/%s-v%d", strings.ReplaceAll(v.Days.String(), " ", "-"), v.Version)
	files.Issued = name + "." + v.Format
	if files.Workbook = files.Issued; Format(v.Format) != XLSX {
		files.Workbook = name + "-remade.xlsx"
	}
	if v.SignOff.Preparer != nil {
		files.SignOff = name + "-signoff.xlsx"
	}
	return files
}

// PackLogs stream entries of the audit log: those of [report.Pack.Logged], and all that ever changed a user.
type PackLogs struct {
	Audit, UserChanges func(write func(recon.ManualAction)) error
}

// packFile is one file of a pack, and what the index says of it.
type packFile struct {
	name, holds string
	write       func(io.Writer) error
}

// WritePack hands add each file of a pack, other than its versions' own and the manifest.
func WritePack(add func(name string, write func(io.Writer) error) error, p *report.Pack, logs PackLogs) error {
	// The changes of settings are few, so the log is read once.
	var settings []recon.ManualAction
	audit := func(write func(recon.ManualAction)) error {
		return logs.Audit(func(a recon.ManualAction) {
			if write(a); a.Action == recon.ChangeSetting {
				settings = append(settings, a)
			}
		})
	}
	files := []packFile{
		csvFile("days.csv", "Each day, its final version, and who signed that and when", dayTable(p)),
		csvFile("versions.csv", "Every version that was issued for these days, in the pack or not", versionTable(p)),
	}
	if len(p.Balances) > 0 {
		files = append(files,
			packFile{"balance-proof.xlsx", "The balance proof, and its reconciling items", func(w io.Writer) error { return writePackBalances(w, p) }},
			csvFile("balances.csv", "Each day's two balances, and the version that gives them", balanceTable(p)))
	}
	files = append(files,
		csvFile("explanations.csv", "Approved explanations, ties and the like, with both people: "+recon.Number(len(p.Explanations)), explanationTable(p)),
		csvFile("evidence.csv", "The files in evidence/, each with its explanation and its SHA-256: "+recon.Number(len(p.Evidence())), evidenceTable(p)),
		csvFile("standing-rules.csv", "Every standing rule, with both people: "+recon.Number(len(p.Rules)), ruleTable(p)),
		csvFile("audit-log.csv", "The audit log of "+p.Logged().String(), func(w io.Writer) error { return WriteAudit(w, audit) }),
		csvFile("settings-changes.csv", "The changes of settings in that log", func(w io.Writer) error { return settingTable(settings)(w) }),
		csvFile("users.csv", "The users, with their roles as they are now: "+recon.Number(len(p.Users)), userTable(p)),
		csvFile("user-changes.csv", "Every change that was ever made to a user", func(w io.Writer) error { return WriteAudit(w, logs.UserChanges) }))
	index := packFile{name: packIndexFile, write: func(w io.Writer) error { return writePackIndex(w, p, files) }}
	for _, file := range append([]packFile{index}, files...) {
		if err := add(file.name, file.write); err != nil {
			return err
		}
	}
	return nil
}

// csvFile begins with the mark without which Excel would misread a name that is not ASCII.
func csvFile(name, holds string, write func(io.Writer) error) packFile {
	return packFile{name, holds, func(w io.Writer) error {
		if _, err := io.WriteString(w, "\uFEFF"); err != nil {
			return err
		}
		return write(w)
	}}
}

// table writes a row for each value, under some headers that spaces part.
func table[T any](headers string, values []T, row func(T) []string) func(io.Writer) error {
	return func(w io.Writer) error {
		out := csv.NewWriter(w)
		// The writer keeps its first error, and gives it at the end.
		_ = out.Write(strings.Fields(headers))
		for _, value := range values {
			_ = out.Write(row(value))
		}
		out.Flush()
		return out.Error()
	}
}

func moment(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.Format(time.RFC3339)
}

func numberOrNone(n int) string {
	if n == 0 {
		return ""
	}
	return strconv.Itoa(n)
}

func numberOf(v *report.Version) string {
	if v == nil {
		return ""
	}
	return strconv.Itoa(v.Version)
}

const versionHeaders = " preparer prepared_at reviewer reviewed_at standing_when_issued open_exceptions checks out_of_date_because file sign_off_sheet sha256"

// versionCells are under versionHeaders, and are all empty for no version.
func versionCells(v *report.Version) (cells []string) {
	if v == nil {
		return make([]string, len(strings.Fields(versionHeaders)))
	}
	for _, s := range []*report.Signature{v.SignOff.Preparer, v.SignOff.Reviewer} {
		s = cmp.Or(s, &report.Signature{})
		cells = append(cells, inert(s.Actor), moment(s.At))
	}
	files := FilesOf(v)
	return append(cells, v.Standing.String(), strconv.Itoa(v.Standing.OpenExceptions), v.Checks.Scope(),
		strings.Join(v.SignOff.OutOfDateBecause, " "), files.Issued, files.SignOff, v.SHA256)
}

func dayTable(p *report.Pack) func(io.Writer) error {
	return table("day state final_version latest_version last_signed_version"+versionHeaders, p.Days, func(d report.PackDay) []string {
		return append([]string{d.Date.String(), string(d.State()), numberOf(d.Final), numberOf(d.Latest), numberOf(d.LastSigned)}, versionCells(d.Final)...)
	})
}

func versionTable(p *report.Pack) func(io.Writer) error {
	return table("version from to issued_at nightly superseded_by final_for"+versionHeaders, p.Versions, func(v *report.Version) []string {
		return append([]string{
			numberOf(v), v.Days.From.String(), v.Days.To.String(), moment(v.IssuedAt), strconv.FormatBool(v.Nightly),
			numberOrNone(v.SignOff.SupersededBy), p.FinalFor(v.Version).String(),
		}, versionCells(v)...)
	})
}

func balanceTable(p *report.Pack) func(io.Writer) error {
	return table("date rail network books reconciling difference version state", p.Balances, func(b report.Balance) []string {
		day := p.Days[b.Date-p.From]
		return []string{
			b.Date.String(), string(b.Rail), b.Network.String(), b.Books.String(), b.Reconciling.String(), b.Difference.String(),
			numberOf(day.Final), string(day.State()),
		}
	})
}

func explanationTable(p *report.Pack) func(io.Writer) error {
	const headers = "exception_id type date amount item what_was_wrong status_now decision code note standing_rule " +
		"proposed_by proposed_at approved_by approved_at reopened_by reopened_at"
	return table(headers, p.Explanations, func(e report.Explanation) []string {
		l, amount := e.Exception, ""
		if e.Status != "" {
			amount = l.Amount.String()
		}
		return []string{
			string(l.ID), string(l.Type), l.Date.String(), amount, inert(l.PaymentOrReceipt()),
			inert(l.Reason), string(e.Status), string(e.Kind), inert(e.Code), inert(e.Text), inert(l.StandingRule),
			inert(e.By), moment(e.At), inert(e.ApprovedBy), moment(e.ApprovedAt), inert(e.ReopenedBy), moment(e.ReopenedAt),
		}
	})
}

func ruleTable(p *report.Pack) func(io.Writer) error {
	const headers = "name status_now condition item_cap month_cap from through note proposed_by proposed_at approved_by approved_at ended_by"
	zone := p.MadeAt.Location()
	return table(headers, p.Rules, func(r report.PackRule) []string {
		return []string{
			inert(r.Name), string(r.Status), inert(r.Condition.String()), r.ItemCap.String(), r.MonthCap.String(), r.From.String(), r.Through().String(), inert(r.Note),
			inert(r.ProposedBy), moment(r.ProposedAt.In(zone)), inert(r.ApprovedBy), moment(r.ApprovedAt.In(zone)), inert(r.EndedBy),
		}
	})
}

func settingTable(changes []recon.ManualAction) func(io.Writer) error {
	return table("at first_used_by setting change", changes, func(a recon.ManualAction) []string {
		return []string{moment(a.At), inert(a.Actor), inert(a.Subject), inert(a.Reason)}
	})
}

func userTable(p *report.Pack) func(io.Writer) error {
	return table("name role single_sign_on disabled", p.Users, func(u report.User) []string {
		return []string{inert(u.Name), cmp.Or(string(u.Role), "given at each sign-in: see audit-log.csv"), strconv.FormatBool(u.SingleSignOn), strconv.FormatBool(u.Disabled)}
	})
}
