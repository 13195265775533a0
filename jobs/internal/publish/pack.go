package publish

import (
	"archive/zip"
	"context"
	"fmt"
	"io"
	"iter"
	"strings"

	"payrecon/exporters"
	"payrecon/recon"
	"payrecon/recon/report"
	"payrecon/sql/pg"
	"payrecon/sql/reports"
)

// PackRequest says which days to pack, for whom, and where to.
type PackRequest struct {
	Days recon.Range
	By   recon.Actor
	To   Destination
	// Users is called on the pack's snapshot.
	Users func(context.Context) ([]report.User, error)
}

// Packed is a pack that has been delivered.
type Packed struct {
	*report.Pack
	// Manifest is the manifest's own SHA-256. Path is empty if the zip went to a writer.
	Manifest, Path string
}

// Pack writes the record of some days as one zip, from one snapshot. It fails if any version in it has been altered.
func (j Jobs) Pack(ctx context.Context, request PackRequest) (Packed, error) {
	rules := j.Rules()
	pack := &report.Pack{
		Institution: rules.Institution, InstitutionName: j.Reporting.InstitutionName, Range: request.Days,
		MadeAt: j.Now().In(rules.Zone), MadeBy: request.By, Program: Version(),
	}
	out, err := j.openOutput(request.To, fileName(rules.Institution, strings.ReplaceAll(pack.String(), " ", "-")+"-pack"), "zip")
	if err != nil {
		return Packed{}, fmt.Errorf("cannot write the pack: %w", err)
	}
	defer out.discard()
	w := &packWriter{zip: zip.NewWriter(out.file), at: pack.MadeAt}
	done := Packed{Pack: pack, Path: out.path}
	err = j.DB.RehearseOnSnapshot(ctx, func(ctx context.Context) error {
		return pg.InTurn(
			func() error { return j.packVersions(ctx, w, pack) },
			func() (err error) { pack.Users, err = request.Users(ctx); return err },
			func() error { return j.gatherDecisions(ctx, pack) },
			func() error { return j.packEvidence(ctx, w, pack) },
			func() error { return exporters.WritePack(w.add, pack, j.packLogs(ctx, pack.Logged())) },
			func() (err error) { done.Manifest, err = w.close(); return err },
		)
	})
	if err == nil {
		// No byte leaves that the audit log does not know of.
		err = j.DB.LogAccess(ctx, recon.ManualAction{
			At: pack.MadeAt, Actor: request.By, Action: recon.Download, Subject: "pack for " + pack.String(), Reason: "manifest's SHA-256 " + done.Manifest,
		})
	}
	if err == nil {
		err = out.publish()
	}
	if err != nil {
		return Packed{}, fmt.Errorf("cannot write the pack: %w", err)
	}
	return done, nil
}

// packVersions holds one version's figures at a time.
func (j Jobs) packVersions(ctx context.Context, w *packWriter, pack *report.Pack) error {
	versions, err := j.Reports.VersionsOf(ctx, pack.Range)
	if err != nil {
		return err
	}
	pack.Choose(versions)
	for _, v := range pack.Versions {
		if !v.Packed {
			continue
		}
		err := j.Reports.ReadReport(ctx, v.Version, func(issued reports.OpenReport) error {
			pack.TakeBalances(issued.Report)
			return packVersion(ctx, w, v, issued, pack)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func packVersion(ctx context.Context, w *packWriter, v *report.Version, issued reports.OpenReport, pack *report.Pack) error {
	files := exporters.FilesOf(v)
	err := issued.VerifyRecord(ctx)
	if err == nil {
		err = w.add(files.Issued, func(to io.Writer) error { return issued.CopyFile(ctx, to) })
	}
	if err == nil && files.Workbook != files.Issued {
		err = w.add(files.Workbook, func(to io.Writer) error {
			return exporters.Write(to, exporters.XLSX, issued.Report, func(section report.Section) iter.Seq2[recon.Line, error] {
				return issued.Section(ctx, section)
			})
		})
	}
	if err == nil && files.SignOff != "" {
		err = w.add(files.SignOff, func(to io.Writer) error { return exporters.WriteSignOff(to, issued.Report, v, pack.MadeAt) })
	}
	return err
}

func (j Jobs) gatherDecisions(ctx context.Context, pack *report.Pack) (err error) {
	if pack.Explanations, err = j.Reports.Explanations(ctx, pack.Range, pack.ReconcilingIDs(), pack.MadeAt); err != nil {
		return err
	}
	rules, err := j.Reports.StandingRules(ctx, pack.MadeAt)
	for _, rule := range rules {
		pack.Rules = append(pack.Rules, report.PackRule{StandingRule: rule.StandingRule, Status: rule.Status})
	}
	return err
}

// packEvidence holds one file at a time.
func (j Jobs) packEvidence(ctx context.Context, w *packWriter, pack *report.Pack) error {
	for _, file := range pack.Evidence() {
		_, content, err := j.Reports.Evidence(ctx, file.ID)
		if err == nil {
			err = w.add(exporters.EvidenceFile(file.Evidence), func(to io.Writer) error { _, err := to.Write(content); return err })
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (j Jobs) packLogs(ctx context.Context, days recon.Range) exporters.PackLogs {
	return exporters.PackLogs{
		Audit:       func(write func(recon.ManualAction)) error { return j.DB.Audit(ctx, days, write) },
		UserChanges: func(write func(recon.ManualAction)) error { return j.Reports.UserChanges(ctx, write) },
	}
}

// SignOffSheet delivers the sheet of a version that has been signed, once it has checked that version.
func (j Jobs) SignOffSheet(ctx context.Context, version int, to Destination) (path string, err error) {
	signed, err := j.Reports.Signed(ctx, version)
	if err != nil {
		return "", err
	}
	out, err := j.openOutput(to, reportName(signed.Report)+"-signoff", exporters.XLSX)
	if err != nil {
		return "", err
	}
	defer out.discard()
	if err := exporters.WriteSignOff(out.file, signed.Report, signed.Brief(), j.Now().In(j.Rules().Zone)); err != nil {
		return "", err
	}
	return out.path, out.publish()
}
