package publish

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"iter"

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

// Issued is a report that has been stored.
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

func (j Jobs) issue(ctx context.Context, request Request) (*Issued, error) {
	if err := j.Intake.NoteAccounts(ctx); err != nil {
		return nil, err
	}
	if j.Rules().Reading.AcceptUniquePairs {
		if err := j.Reports.TieUniquePairs(ctx, j.Now()); err != nil {
			return nil, err
		}
	}
	draft, err := j.Reports.DraftReport(ctx, reports.Request{
		Days: request.Days, Nightly: request.nightly, Program: Version(), Progress: request.Progress, Stages: j.Fetching, Settings: j.Reporting.Settings,
		Options: recon.ReportOptions{ListMatched: request.ListMatched, FullAccounts: j.Reporting.FullAccounts},
	}, j.Now())
	if err != nil {
		return nil, err
	}
	defer draft.Close()

	out, err := j.openOutput(request.To, draft.Report, request.Format)
	if err != nil {
		return nil, fmt.Errorf("cannot write the report: %w", err)
	}
	defer out.discard()
	hash := sha256.New()
	err = exporters.Write(io.MultiWriter(out.file, hash), request.Format, draft.Report, func(section report.Section) iter.Seq2[recon.Line, error] {
		return draft.Section(ctx, section)
	})
	if err != nil {
		return nil, fmt.Errorf("cannot write the report: %w", err)
	}
	file := reports.File{Format: string(request.Format), SHA256: hex.EncodeToString(hash.Sum(nil)), Content: job.FromStart(out.file)}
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
