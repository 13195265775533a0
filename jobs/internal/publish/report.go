package publish

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"iter"
	"runtime/debug"

	"payrecon/exporters"
	"payrecon/jobs/internal/job"
	"payrecon/recon"
	"payrecon/recon/report"
	"payrecon/sql/pg"
	"payrecon/sql/reports"
)

// MaxReportDays is the longest range of one report.
const MaxReportDays = 3660

// Request says what to report, and where to.
type Request struct {
	Days        recon.Range
	Format      exporters.Format
	ListMatched bool
	To          Destination

	// Progress is told the share of the items that have been judged, from 0 to 1.
	Progress func(float64)

	nightly bool
}

// Issued is a report that has been stored, or a preview.
type Issued struct {
	report.Report
	// Path is empty if the file went to a writer.
	Path string
}

// Report matches stored facts and issues a new version. It contacts no service. A proof that does
// not balance is an error, and its report is issued all the same, as the evidence.
func (j Jobs) Report(ctx context.Context, request Request) (issued *Issued, err error) {
	err = j.asReport(ctx, func(ctx context.Context) (err error) {
		issued, err = j.issue(ctx, request)
		return err
	})
	return issued, err
}

func (j Jobs) tieUniquePairs(ctx context.Context) error {
	if !j.Rules().Reading.AcceptUniquePairs {
		return nil
	}
	return j.Reports.TieUniquePairs(ctx, j.Now())
}

func (j Jobs) draft(ctx context.Context, request Request) (*reports.Draft, error) {
	if err := j.Intake.NoteAccounts(ctx); err != nil {
		return nil, err
	}
	if err := j.tieUniquePairs(ctx); err != nil {
		return nil, err
	}
	draft, err := j.Reports.DraftReport(ctx, reports.Request{
		Days: request.Days, Nightly: request.nightly, Program: Version(), Progress: request.Progress, Stages: j.FetchStages, Settings: j.Reporting.Settings,
		Options: recon.ReportOptions{ListMatched: request.ListMatched, FullAccounts: j.Reporting.FullAccounts},
	}, j.Now())
	if err == nil {
		draft.InstitutionName = j.Reporting.InstitutionName
	}
	return draft, err
}

// write gives the draft's file, yet to be published, and its SHA-256.
func (j Jobs) write(ctx context.Context, request Request, draft *reports.Draft) (output, string, error) {
	out, err := j.openOutput(request.To, reportName(draft.Report), request.Format)
	if err != nil {
		return out, "", fmt.Errorf("cannot write the report: %w", err)
	}
	hash := sha256.New()
	err = exporters.Write(io.MultiWriter(out.file, hash), request.Format, draft.Report, func(section report.Section) iter.Seq2[recon.Line, error] {
		return draft.Section(ctx, section)
	})
	if err != nil {
		out.discard()
		return out, "", fmt.Errorf("cannot write the report: %w", err)
	}
	return out, hex.EncodeToString(hash.Sum(nil)), nil
}

func (j Jobs) issue(ctx context.Context, request Request) (*Issued, error) {
	draft, err := j.draft(ctx, request)
	if err != nil {
		return nil, err
	}
	defer draft.Close()
	out, digest, err := j.write(ctx, request, draft)
	if err != nil {
		return nil, err
	}
	defer out.discard()
	file := reports.File{Format: string(request.Format), SHA256: digest, Content: job.FromStart(out.file)}
	if err := draft.Issue(ctx, file); err != nil {
		return nil, err
	}
	if err := out.publish(); err != nil {
		return nil, fmt.Errorf("version %d is stored, but its file could not be written: %w", draft.Version, err)
	}
	issued := &Issued{draft.Report, out.path}
	if !issued.Balanced() {
		return issued, fmt.Errorf("the proof of version %d does not balance (%s unexplained): do not sign it, and report this as a defect",
			issued.Version, issued.Proof.Unexplained)
	}
	if draft.Nightly() && issued.Complete {
		// The position moves only now that the file is in place, so a crash leads to another version.
		err = j.DB.SetSetpoint(ctx, pg.NextReportStart, j.Rules().Match.Calendar.NextReportStart(request.Days).String())
	}
	return issued, err
}

// Download delivers an issued version, once it has checked it. In the format that it was issued
// in, which is the default, that is the very same file. Any other is made from its stored lines.
func (j Jobs) Download(ctx context.Context, version int, format exporters.Format, to Destination) (path string, err error) {
	var out output
	err = j.Reports.ReadReport(ctx, version, func(issued reports.OpenReport) (err error) {
		format = cmp.Or(format, exporters.Format(issued.FileFormat))
		if out, err = j.openOutput(to, reportName(issued.Report), format); err != nil {
			return err
		}
		if string(format) == issued.FileFormat {
			return issued.CopyFile(ctx, out.file)
		}
		if err := issued.VerifyRecord(ctx); err != nil {
			return err
		}
		return exporters.Write(out.file, format, issued.Report, func(section report.Section) iter.Seq2[recon.Line, error] {
			return issued.Section(ctx, section)
		})
	})
	defer out.discard()
	if err != nil {
		return "", err
	}
	return out.path, out.publish()
}

// Verify fails if anything stored for a version is not as it was issued.
func (j Jobs) Verify(ctx context.Context, version int) error {
	return j.Reports.ReadReport(ctx, version, func(report reports.OpenReport) error { return report.Verify(ctx) })
}

// Version is this build's: its tag or commit, as the Go tool recorded it.
func Version() string {
	if build, ok := debug.ReadBuildInfo(); ok && build.Main.Version != "" {
		return build.Main.Version
	}
	return "(devel)"
}
