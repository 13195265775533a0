package web

import (
	"net/http"
	"slices"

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
