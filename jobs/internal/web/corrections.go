package web

import (
	"fmt"
	"io"
	"net/http"
	"slices"

	"payrecon/exporters"
	"payrecon/recon"
	"payrecon/sql/reports"
)

// correctionsPage has one list filled, that of its View. Its template masks every account.
type correctionsPage struct {
	View string
	// Draft is what an export would hold now. The pages of past exports do without it.
	Draft     *recon.CorrectionExport
	Entries   leaf[recon.ExportedEntry]
	Unchecked leaf[recon.UncheckedItem]
	Repeated  leaf[recon.RepeatedEntry]
	Exports   leaf[reports.PastExport]
	// Export is the past one whose Entries are shown.
	Export *reports.PastExport
}

func (v *visit) corrections() error {
	page := correctionsPage{View: v.query("view")}
	var err error
	switch page.View {
	case "", "unchecked", "exported":
		err = v.downloading.take(v, func() error { return v.draftCorrections(&page) })
	case "exports":
		err = v.pastExports(&page)
	default:
		err = errNoSuchPage
	}
	if err != nil {
		return err
	}
	return v.render("corrections", "Corrections", page)
}

func (v *visit) draftCorrections(page *correctionsPage) (err error) {
	if page.Draft, err = v.config.Reports.DraftCorrections(v.ctx, v.now); err == nil {
		page.Entries, page.Unchecked, page.Repeated = leafOf(v, page.Draft.New), leafOf(v, page.Draft.Unchecked), leafOf(v, page.Draft.Repeated)
	}
	return err
}

func (v *visit) pastExports(page *correctionsPage) error {
	exports, err := v.config.Reports.PastExports(v.ctx)
	if page.Exports = leafOf(v, exports); err != nil || v.query("export") == "" {
		return err
	}
	at := slices.IndexFunc(exports, func(x reports.PastExport) bool { return x.Number == position(v.query("export")) })
	if at < 0 {
		return problem{http.StatusNotFound, "there is no such export"}
	}
	entries, err := v.config.Reports.ExportedEntries(v.ctx, exports[at].Number)
	page.Export, page.Entries = &exports[at], leafOf(v, entries)
	return err
}

// exportCorrections is a post, since the entries count as exported from then on.
func (v *visit) exportCorrections() error {
	var counts fmt.Stringer
	err := v.download("corrections-"+v.today().String(), "corrections", func(format exporters.Format, to io.Writer) (err error) {
		counts, err = v.config.Work.ExportCorrections(v.ctx, v.session.Name, v.posted("basis"), format, to)
		return err
	})
	if err != nil {
		return v.retry(err, v.corrections)
	}
	// The file has gone, so a failure here can no longer be a page.
	v.warn("the counts of an export cannot be shown", v.tell(counts.String()))
	return nil
}
