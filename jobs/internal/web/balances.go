package web

import (
	"cmp"
	"net/http"
	"slices"
	"time"

	"payrecon/recon"
	"payrecon/recon/report"
	"payrecon/sql/reports"
)

const monthInAddress = "2006-01"

type balancesPage struct {
	Month string
	// Earlier and Later are months as an address has them, or empty where there is nothing to see.
	Earlier, Later string
	Rails          []railMonth
}

type railMonth struct {
	Rail recon.Rail
	Rows []balanceRow
}

// balanceRow is a day with a proof, or a run of days that lack one for the same cause. It has the newest one's version.
type balanceRow struct {
	reports.ReportedBalance
	Days recon.Range
}

type balancePage struct {
	reports.ReportedBalance
	Month string
	Items leaf[recon.ReconcilingItem]
}

// ClosingBalances is for the template that Home and a report share.
func (p balancePage) ClosingBalances() []*report.Balance { return []*report.Balance{p.Balance} }

func monthName(day recon.Date) string { return day.Start(time.UTC).Format("January 2006") }
func monthOf(day recon.Date) string   { return day.Start(time.UTC).Format(monthInAddress) }

func (v *visit) balances() error {
	if v.query("date") != "" {
		return v.balance()
	}
	reported, err := v.config.Reports.ReportedDays(v.ctx)
	if err != nil {
		return err
	} else if reported.To == 0 {
		return v.render("balances", "Balances", balancesPage{})
	}
	first, err := recon.ParseDate(cmp.Or(v.query("month"), monthOf(reported.To)) + "-01")
	if err != nil {
		return errNoSuchPage
	}
	// The days since the last report are listed too, since each lacks a proof.
	next, last := (first + 31).Month(), max(reported.To, v.today()-1)
	page := balancesPage{Month: monthName(first)}
	if reported.From < first {
		page.Earlier = monthOf(first - 1)
	}
	if next <= last {
		page.Later = monthOf(next)
	}
	days, err := v.config.Reports.ReportedBalances(v.ctx, recon.Range{From: max(first, reported.From), To: min(next-1, last)})
	if err != nil {
		return err
	}
	for _, rail := range recon.Rails() {
		page.Rails = append(page.Rails, railMonthOf(rail, days))
	}
	return v.render("balances", "Balances", page)
}

func railMonthOf(rail recon.Rail, all []reports.ReportedBalance) railMonth {
	month := railMonth{Rail: rail}
	for _, day := range all {
		switch last := len(month.Rows) - 1; {
		case day.Rail != rail:
		case last >= 0 && day.Balance == nil && month.Rows[last].Why == day.Why && month.Rows[last].OutOfDate == day.OutOfDate:
			month.Rows[last].Days.From = day.Date
		default:
			month.Rows = append(month.Rows, balanceRow{day, recon.Range{From: day.Date, To: day.Date}})
		}
	}
	return month
}

func (v *visit) balance() error {
	day, err := recon.ParseDate(v.query("date"))
	if err != nil {
		return errNoSuchPage
	}
	found, err := v.config.Reports.ReportedBalances(v.ctx, recon.Range{From: day, To: day})
	if err != nil {
		return err
	}
	at := slices.IndexFunc(found, func(b reports.ReportedBalance) bool { return string(b.Rail) == v.query("rail") })
	if at < 0 {
		return problem{http.StatusNotFound, "the rail is RTP or FedNow"}
	}
	page := balancePage{ReportedBalance: found[at], Month: monthOf(day)}
	if page.Balance != nil {
		page.Items = leafOf(v, page.Balance.Items)
	}
	return v.render("balance", string(page.Rail)+" balance of "+day.String(), page)
}
