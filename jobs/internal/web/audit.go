package web

import (
	"io"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"payrecon/exporters"
	"payrecon/recon"
	"payrecon/sql/reports"
)

const (
	entriesPerPage = 100
	// everyAction asks for the routine ones too, which the list otherwise leaves out.
	everyAction = "all"
)

type auditPage struct {
	Query   url.Values
	Actions []string
	Entries []auditRow
	pager
	// Download is the address of every page as one file.
	Download string
}

type auditRow struct{ reports.AuditEntry }

var (
	exceptionSubject = regexp.MustCompile(`^X[0-9A-Z]{8,}$`)
	// subjectPages find the page of what an entry is about.
	subjectPages = []struct {
		subject *regexp.Regexp
		page    string
	}{
		{regexp.MustCompile(`^report version (\d+)$`), "/reports/$1"},
		{regexp.MustCompile(`^(ledger|statement|balances) import (\d+),.*`), "/imports?kind=$1&id=$2"},
		{regexp.MustCompile(`^export (\d+)$`), "/corrections?view=exports&export=$1"},
	}
)

// URL is empty for a subject that has no page.
func (r auditRow) URL() string {
	if name, isRule := strings.CutPrefix(r.Subject, recon.RuleTerms{}.Subject()); isRule && strings.HasSuffix(r.Action, " rule") {
		return ruleURL(name)
	}
	// A return is seldom an exception, so its id may find nothing. The note names both payments.
	if exceptionSubject.MatchString(r.Subject) && !recon.DecisionKind(r.Action).AboutLink() {
		return paymentURL(r.Subject)
	}
	for _, p := range subjectPages {
		if p.subject.MatchString(r.Subject) {
			return p.subject.ReplaceAllString(r.Subject, p.page)
		}
	}
	return ""
}

func (v *visit) auditFilter() (f reports.AuditFilter, err error) {
	f = reports.AuditFilter{Actor: v.query("who"), Text: v.query("text")}
	switch action := v.query("action"); action {
	case "":
		f.Without = recon.UnlistedActions()
	case everyAction:
	default:
		f.Action = action
	}
	f.Days, err = v.filteredDays()
	return f, err
}

func (v *visit) auditLog() (err error) {
	page := auditPage{Query: v.r.URL.Query()}
	if page.Actions, err = v.config.Reports.AuditActions(v.ctx); err != nil {
		return err
	}
	show := func() error { return v.render("audit", "Audit log", page) }
	f, err := v.auditFilter()
	if err != nil {
		return v.retry(err, show)
	}
	f.Before, f.Limit = int64(serial(v.query("before"))), entriesPerPage+1
	if err := v.config.Reports.AuditLog(v.ctx, f, func(e reports.AuditEntry) { page.Entries = append(page.Entries, auditRow{e}) }); err != nil {
		return err
	}
	var older string
	if len(page.Entries) > entriesPerPage {
		page.Entries = page.Entries[:entriesPerPage]
		older = strconv.FormatInt(page.Entries[entriesPerPage-1].ID, 10)
	}
	page.pager = pagerOf("/audit", page.Query, f.Before == 0, older)
	page.Download = "/audit/download?" + page.Query.Encode()
	return show()
}

func (v *visit) downloadAuditLog() error {
	f, err := v.auditFilter()
	if err != nil {
		return err
	}
	return v.downloadAs(exporters.CSV, "audit-"+v.today().String(), "audit log", func(to io.Writer) error {
		return exporters.WriteAudit(to, func(write func(recon.ManualAction)) error {
			return v.config.Reports.AuditLog(v.ctx, f, func(e reports.AuditEntry) { write(e.ManualAction) })
		})
	})
}
