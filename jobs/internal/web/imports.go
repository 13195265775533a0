package web

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"

	"payrecon/recon"
)

type importsPage struct {
	Kind    recon.ImportKind
	Kinds   []recon.ImportKind
	Imports leaf[importRow]
	// Proposed are of every kind.
	Proposed []importRow
}

type importRow struct{ recon.Imported }

// URL is that of the import's own page.
func (r importRow) URL() string { return importURL(r.Imported) }

func importURL(im recon.Imported) string {
	return fmt.Sprintf("/imports?kind=%s&id=%d", im.Kind, im.Number)
}

// importRows puts the newest first.
func (v *visit) importRows(imports []recon.Imported) (rows []importRow) {
	for _, im := range slices.Backward(imports) {
		im.LoadedAt, im.RetractedAt = im.LoadedAt.In(v.config.DB.Rules.Zone), im.RetractedAt.In(v.config.DB.Rules.Zone)
		rows = append(rows, importRow{im})
	}
	return rows
}

func (v *visit) importKind() recon.ImportKind {
	return cmp.Or(recon.ImportKind(v.query("kind")), recon.LedgerImport)
}

func (v *visit) importNumber() recon.ImportNumber { return recon.ImportNumber(serial(v.query("id"))) }

func (v *visit) imports() error {
	desk, page := v.config.Work.Desk(), importsPage{Kind: v.importKind(), Kinds: recon.ImportKinds()}
	if !slices.Contains(page.Kinds, page.Kind) {
		return errNoSuchPage
	}
	imports, err := desk.Imports(v.ctx, page.Kind)
	if err != nil {
		return err
	}
	rows := v.importRows(imports)
	if number := v.importNumber(); number != 0 {
		at := slices.IndexFunc(rows, func(r importRow) bool { return r.Number == number })
		if at < 0 {
			return problem{http.StatusNotFound, "there is no such import"}
		}
		return v.render("import", rows[at].Name, &rows[at])
	}
	proposed, err := desk.ProposedWithdrawals(v.ctx)
	if err != nil {
		return err
	}
	page.Imports, page.Proposed = leafOf(v, rows), v.importRows(proposed)
	return v.render("imports", "Imports", page)
}

var withdrawalOutcomes = map[recon.DecisionKind]string{
	recon.Withdraw: "Proposed to withdraw the import. It stands until a second person approves that.",
	recon.Approve:  "Withdrew the import. Load the right file, if there is one, and rerun its days.",
	recon.Decline:  "Turned down the proposal. The import stands.",
}

func (v *visit) decideOnImport() error {
	d := recon.WithdrawalDecision{Import: v.importNumber(), Kind: recon.DecisionKind(v.posted("kind")), Note: v.posted("note"), Basis: serial(v.posted("basis"))}
	if err := v.atDesk(func(desk Desk) error { return desk.DecideWithdrawal(v.ctx, v.session.Person, v.importKind(), d) }); err != nil {
		return v.retry(err, v.imports)
	}
	return v.done(withdrawalOutcomes[d.Kind], v.r.URL.RequestURI())
}
