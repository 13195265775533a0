package cli

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"payrecon/jobs/internal/ingest"
	"payrecon/jobs/internal/wire/bankfile"
	"payrecon/recon"
)

// mostCodesShown is for each statement. The entries of further codes are still in its totals.
const mostCodesShown = 100

type bankFileView struct {
	AddsUp     bool            `json:"adds_up"`
	Problems   []string        `json:"problems"`
	Statements []statementView `json:"statements"`
}

type statementView struct {
	Form string `json:"form"`
	// Account is whole, since the settings need it, and whoever runs the command has the file.
	Account  string            `json:"account"`
	Currency bankfile.Currency `json:"currency"`
	From     recon.Date        `json:"from,omitzero"`
	To       recon.Date        `json:"to,omitzero"`
	Scope    bankfile.Scope    `json:"scope"`
	Page     int               `json:"page,omitzero"`
	Opening  *string           `json:"opening"`
	Closing  *string           `json:"closing"`
	sidesView
	// Stated is given where the file sums up entries that it does not list.
	Stated    *sidesView `json:"stated,omitempty"`
	NotBooked int        `json:"not_booked"`
	Codes     []codeView `json:"codes"`
}

type sidesView struct {
	Debits  sideView `json:"debits"`
	Credits sideView `json:"credits"`
}

type sideView struct {
	Count  int    `json:"count"`
	Amount string `json:"amount"`
}

type codeView struct {
	Code string `json:"code"`
	sidesView
}

// codeTotals sums each section's entries by the code that the settings would name.
type codeTotals map[bankfile.Section]map[string]*bankfile.Sides

func (c codeTotals) add(_ *bankfile.Statement, e *bankfile.Entry) error {
	if c[e.Section] == nil {
		c[e.Section] = map[string]*bankfile.Sides{}
	}
	totals, code := c[e.Section], cmp.Or(e.Codes[:]...)
	if totals[code] == nil {
		if len(totals) == mostCodesShown {
			return nil
		}
		totals[strings.Clone(code)] = new(bankfile.Sides) // a clone, so as not to hold its whole line
	}
	return totals[code].Of(e.Amount < 0).Merge(bankfile.Total{Count: 1, Amount: max(e.Amount, -e.Amount)})
}

func (c codeTotals) view(s *bankfile.Statement) ([]codeView, error) {
	all := map[string]bankfile.Sides{}
	for _, section := range s.Sections {
		for code, more := range c[section] {
			sides := all[code]
			if err := sides.Merge(*more); err != nil {
				return nil, err
			}
			all[code] = sides
		}
	}
	views := []codeView{}
	for _, code := range slices.Sorted(maps.Keys(all)) {
		views = append(views, codeView{code, viewSides(s.Currency, all[code])})
	}
	return views, nil
}

func viewSides(currency bankfile.Currency, s bankfile.Sides) sidesView {
	return sidesView{sideView{s.Debits.Count, currency.Format(s.Debits.Amount)}, sideView{s.Credits.Count, currency.Format(s.Credits.Amount)}}
}

func viewBankFile(file *bankfile.File, codes codeTotals) (view bankFileView, err error) {
	view = bankFileView{AddsUp: file.AddsUp(), Problems: file.ListProblems(), Statements: []statementView{}}
	for _, s := range file.Statements {
		balance := func(amount *bankfile.Amount) *string {
			if amount == nil {
				return nil
			}
			return new(s.Currency.Format(*amount))
		}
		one := statementView{
			Form: s.Form, Account: string(s.Account), Currency: s.Currency, From: s.Days.From, To: s.Days.To, Scope: s.Scope, Page: s.Page.Number,
			Opening: balance(s.Opening), Closing: balance(s.Closing), sidesView: viewSides(s.Currency, s.Booked), NotBooked: s.NotBooked,
		}
		if s.Stated != nil && (s.Unlisted || s.Page.Number > 0) {
			one.Stated = new(viewSides(s.Currency, *s.Stated))
		}
		if one.Codes, err = codes.view(s); err != nil {
			return view, err
		}
		view.Statements = append(view.Statements, one)
	}
	return view, nil
}

var scopeWords = map[bankfile.Scope]string{
	bankfile.PartOfDay: "part of a day", bankfile.Correction: "a correction", bankfile.Deletion: "a deletion", bankfile.Test: "a test",
}

func (v statementView) addTo(t table) {
	page := ""
	if v.Page > 0 {
		page = fmt.Sprintf("page %d only", v.Page)
	}
	t.row(recon.Phrase(v.Form, "account "+v.Account, string(v.Currency), recon.Range{From: v.From, To: v.To}.String(), scopeWords[v.Scope], page))
	row := func(name, amount, count string) { t.row("  "+name, fmt.Sprintf("%14s", amount), count) }
	balance := func(name string, amount *string) {
		if amount != nil {
			row(name, *amount, "")
		}
	}
	side := func(name string, of func(sidesView) sideView) {
		row(name, of(v.sidesView).Amount, entries(of(v.sidesView).Count))
		for _, code := range v.Codes {
			if total := of(code.sidesView); total.Count > 0 && code.Code != "" {
				row("  code "+code.Code, total.Amount, entries(total.Count))
			}
		}
		if v.Stated != nil {
			row("  stated, not all listed", of(*v.Stated).Amount, entries(of(*v.Stated).Count))
		}
	}
	balance("Opening", v.Opening)
	side("Credits", func(s sidesView) sideView { return s.Credits })
	side("Debits", func(s sidesView) sideView { return s.Debits })
	balance("Closing", v.Closing)
	if v.NotBooked > 0 {
		row("Not booked", "", entries(v.NotBooked))
	}
	t.row()
}

func entries(count int) string {
	if count == 1 {
		return "1 entry"
	}
	return recon.Number(count) + " entries"
}

func (p *program) printBankFile(view bankFileView) error {
	t := newTable(p.Stdout)
	for _, statement := range view.Statements {
		statement.addTo(t)
		if err := t.Flush(); err != nil {
			return err
		}
	}
	if view.AddsUp {
		t.row("It adds up.")
	}
	for _, problem := range view.Problems {
		t.row(problem)
	}
	return t.Flush()
}

func (p *program) statementShow() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "show FILE",
		Short: "Sum up a camt or BAI2 file, and check its own totals",
		Long:  "Sum up a camt or BAI2 file in any currency, and check its own totals. It needs no settings and no database.\nThe exit status is 1 if the file does not add up.",
		Args:  oneArgument,
		RunE: func(cmd *cobra.Command, args []string) error {
			return p.withInput(args[0], func(in *ingest.Input, name string) error {
				codes := codeTotals{}
				file, err := in.ReadBankFile(cmd.Context(), codes.add)
				if err != nil {
					return fmt.Errorf("%s cannot be read: %w", name, err)
				}
				view, err := viewBankFile(file, codes)
				switch {
				case err != nil:
				case asJSON:
					err = p.printJSON(view)
				default:
					err = p.printBankFile(view)
				}
				if err == nil && !view.AddsUp {
					return fmt.Errorf("%s does not add up", name)
				}
				return err
			})
		},
	}
	addJSON(cmd, &asJSON)
	return cmd
}
