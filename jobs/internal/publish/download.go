package publish

import (
	"cmp"
	"context"
	"iter"

	"payrecon/exporters"
	"payrecon/recon"
	"payrecon/recon/report"
	"payrecon/sql/reports"
)

// Download delivers an issued version, once it has checked it. In the format that it was issued
// in, which is the default, that is the very same file. Any other is made from its stored lines.
func (j Jobs) Download(ctx context.Context, version int, format exporters.Format, to Destination) (path string, err error) {
	var out output
	err = j.Reports.ReadReport(ctx, version, func(issued reports.OpenReport) (err error) {
		format = cmp.Or(format, exporters.Format(issued.FileFormat))
		if out, err = j.openOutput(to, issued.Report, format); err != nil {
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
	if out.file != nil {
		defer out.discard()
	}
	if err != nil {
		return "", err
	}
	return out.path, out.publish()
}

// Verify fails if anything stored for a version is not as it was issued.
func (j Jobs) Verify(ctx context.Context, version int) error {
	return j.Reports.ReadReport(ctx, version, func(report reports.OpenReport) error { return report.Verify(ctx) })
}
