package web

import (
	"cmp"
	"fmt"
	"io"
	"mime"
	"net/http"
	"strings"

	"payrecon/exporters"
	"payrecon/recon"
	"payrecon/sql/reports"
)

// maxDownloadLines bounds a filtered list, which is held in memory. A report has no limit.
const maxDownloadLines = 100_000

var contentTypes = map[exporters.Format]string{
	exporters.XLSX: "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
	exporters.CSV:  "text/csv; charset=utf-8",
	exporters.JSON: "application/json",
}

func (v *visit) downloadReport() error {
	r, err := v.reportInPath()
	if err != nil {
		return err
	}
	return v.download(versionName(r), fmt.Sprintf("report version %d", r.Version), func(format exporters.Format, to io.Writer) error {
		return v.config.Work.Download(v.ctx, r.Version, format, to)
	})
}

func versionName(r reports.Record) string {
	return strings.ReplaceAll(fmt.Sprintf("%s v%d", r.Range, r.Version), " ", "-")
}

func (v *visit) downloadSignOff() error {
	r, err := v.reportInPath()
	if err != nil {
		return err
	}
	return v.download(versionName(r)+"-signoff", fmt.Sprintf("sign-off sheet of version %d", r.Version), func(format exporters.Format, to io.Writer) error {
		if format != exporters.XLSX {
			return refusef("a sign-off sheet comes as xlsx")
		}
		signed, err := v.config.Reports.Signed(v.ctx, r.Version)
		if err != nil {
			return err
		}
		return exporters.WriteSignOff(to, signed.Report, signed.Brief(), v.now.In(v.config.DB.Rules.Zone))
	})
}

func (v *visit) downloadExceptions() error {
	filter, err := v.listFilter()
	if err != nil {
		return err
	}
	filter.Offset, filter.Limit = 0, maxDownloadLines
	return v.download("exceptions-"+v.today().String(), filter.String(), func(format exporters.Format, to io.Writer) error {
		if format == exporters.JSON {
			return refusef("a list of exceptions comes as xlsx or csv")
		}
		found, total, err := v.list(filter)
		if err != nil {
			return err
		}
		if total > len(found) {
			return refusef("that is %s, and the limit is %s: narrow the filter, or download a report", recon.Quantity(total, "exception"), recon.Number(maxDownloadLines))
		}
		return exporters.WriteExceptions(to, format, capital(filter.String()), func(yield func(recon.Line, error) bool) {
			for _, e := range found {
				if !yield(e.Line, nil) {
					return
				}
			}
		})
	})
}

func (v *visit) download(name, subject string, write func(exporters.Format, io.Writer) error) error {
	format, err := exporters.ParseFormat(cmp.Or(v.query("format"), string(exporters.XLSX)))
	if err != nil {
		return recon.Refusal(err.Error())
	}
	return v.downloadAs(format, name, subject, func(to io.Writer) error { return write(format, to) })
}

func (v *visit) downloadAs(format exporters.Format, name, subject string, write func(io.Writer) error) error {
	who := v.config.DB.Rules.Institution
	out := &attachment{to: v.w, begin: func() error {
		if err := v.config.DB.LogAccess(v.ctx, v.action(recon.Download, subject, "as "+string(format))); err != nil {
			return err
		}
		file := fmt.Sprintf("payrecon-%s-%s-%s.%s", who.RoutingNumber, who.Environment, name, format)
		v.w.Header().Set("Content-Type", contentTypes[format])
		v.w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": file}))
		return nil
	}}
	err := v.downloading.take(v, func() error { return write(out) })
	if err != nil && out.begun {
		v.config.Log.Warn("a download was cut short", "subject", subject, "error", err)
		panic(http.ErrAbortHandler) // half a file must not look like a whole one
	}
	return err
}

// attachment begins a download at its first byte. Until then an error can still be a page, and no
// byte leaves that the audit log does not know of.
type attachment struct {
	to    io.Writer
	begin func() error
	begun bool
}

func (a *attachment) Write(p []byte) (int, error) {
	if !a.begun {
		if err := a.begin(); err != nil {
			return 0, err
		}
		a.begun = true
	}
	return a.to.Write(p)
}
