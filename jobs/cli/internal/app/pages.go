package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"payrecon/exporters"
	"payrecon/jobs/internal/ingest"
	"payrecon/jobs/internal/publish"
	"payrecon/jobs/internal/web"
	"payrecon/jobs/internal/wire/sheet"
	"payrecon/recon"
	"payrecon/sql/reports"
	"payrecon/sql/store"
)

// pages are finance's, with the ways to sign in that the settings give.
func (a *App) pages(ctx context.Context) (*web.Site, error) {
	s, o := a.settings.Serve, a.settings.Serve.OIDC
	var secret string
	if o.Issuer != "" {
		var err error
		if secret, err = a.host.requiredSecret("serve.oidc.issuer", oidcSecret); err != nil {
			return nil, err
		}
	}
	return web.New(ctx, web.Config{
		DB: a.DB, Reports: a.Reports, Ops: a.Ops, Users: a.Users, Work: pageWork{a.Ingest(), a.Publish()}, Now: a.Clock, Log: a.Log,
		PublicURL: s.PublicURL, BehindProxy: s.BehindProxy, SessionLifetime: s.SessionLifetime.Duration,
		OIDC: web.OIDC{
			Issuer: o.Issuer, ClientID: o.ClientID, Secret: secret, GroupsClaim: o.GroupsClaim,
			ViewerGroups: o.ViewerGroups, PreparerGroups: o.PreparerGroups, ApproverGroups: o.ApproverGroups,
		},
	})
}

// pageWork is all of the jobs that finance's pages can reach. None of it contacts a service.
type pageWork struct {
	ingest  ingest.Jobs
	publish publish.Jobs
}

func (pageWork) Stages() []string { return StageNames() }

func (w pageWork) Desk() web.Desk { return w.publish }

func (pageWork) MaxReportDays() int { return publish.MaxReportDays }

func (w pageWork) Rerun(ctx context.Context, days recon.Range, listMatched bool, progress func(float64)) (int, error) {
	issued, err := w.publish.Report(ctx, publish.Request{Days: days, Format: exporters.XLSX, ListMatched: listMatched, Progress: progress})
	if issued == nil {
		return 0, err
	}
	return issued.Version, err
}

func (w pageWork) Download(ctx context.Context, version int, format exporters.Format, to io.Writer) error {
	_, err := w.publish.Download(ctx, version, format, publish.Destination{Out: to})
	return err
}

func (w pageWork) ExportCorrections(ctx context.Context, by recon.Actor, shown string, format exporters.Format, to io.Writer) (fmt.Stringer, error) {
	return w.publish.ExportCorrections(ctx, by, shown, format, publish.Destination{Out: to})
}

func (w pageWork) Decide(ctx context.Context, ruling reports.Ruling) (map[recon.ExceptionID]recon.Refusal, error) {
	return w.publish.Decide(ctx, ruling)
}

func (w pageWork) Import(ctx context.Context, upload web.Upload) (string, error) {
	in, err := ingest.ReadInput(upload.Name, upload.Content)
	if err != nil {
		return "", err
	}
	defer in.Close()

	w.ingest.StatementFiles.Rail = cmp.Or(upload.Rail, w.ingest.StatementFiles.Rail)
	w.ingest.BalanceFiles.Rail = cmp.Or(upload.Rail, w.ingest.BalanceFiles.Rail)
	var brought fmt.Stringer
	var layout sheet.Layout
	switch options := (ingest.ImportOptions{DryRun: upload.DryRun, Route: store.ByUpload, By: upload.By}); upload.Kind {
	case web.LedgerUpload:
		var result ingest.LedgerImported
		result, err = w.ingest.ImportLedger(ctx, in, ingest.LedgerOptions{ImportOptions: options, Covers: upload.Covers})
		brought, layout = result, result.Layout
	case web.StatementUpload:
		var result ingest.StatementImported
		result, err = w.ingest.ImportStatementOf(ctx, in, options, upload.Covers)
		brought, layout = result, result.Layout
	case web.BalancesUpload:
		var result ingest.StatementImported
		result, err = w.ingest.ImportBalances(ctx, in, options)
		brought, layout = result, result.Layout
	default:
		return "", fmt.Errorf("%q is not a kind of upload", upload.Kind)
	}

	var before, note, after string
	if upload.DryRun {
		note = " Dry run: nothing was stored."
		if before = layout.String(); before != "" {
			before += "\n"
		}
		if layout.Needs != nil {
			after = "\n" + SettingsToPaste(*layout.Needs)
		}
	}
	if refused, is := errors.AsType[*ingest.RefusedError](err); is {
		return "", recon.Refusal(before + refused.Error() + after)
	} else if err != nil {
		return "", err
	}
	return fmt.Sprintf("%s%s: %s%s%s", before, upload.Name, brought, note, after), nil
}
