package web

import (
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"payrecon/recon"
	"payrecon/sql/reports"
)

const (
	paymentsPerPage = 50
	// maxSearchBytes is far above any id or name.
	maxSearchBytes = 2000
)

type searchPage struct {
	// The choices of the filter.
	Directions []recon.Direction
	Rails      []recon.Rail
	Outcomes   []recon.Outcome
	States     []recon.State

	Query    url.Values
	Filtered bool
	// Behind is set until payments are read again after a change of settings.
	Behind bool
	// Sought is what the search box was given, if that led to no one place, and Readings what it could mean.
	Sought   string
	Readings []reading

	Rows []searchRow
	pager
}

type searchRow struct {
	recon.Line
	Status recon.Status
}

// Link is the address of its page.
func (r searchRow) Link() string { return paymentURL(r.PaymentName()) }

// reading is one meaning of what was typed into the search box.
type reading struct{ Label, URL string }

func newSearchPage(query url.Values) searchPage {
	rails := recon.Rails()
	return searchPage{
		Directions: []recon.Direction{recon.Outbound, recon.Inbound}, Rails: rails[:],
		Outcomes: recon.Outcomes(), States: recon.SoughtStates(), Query: query,
	}
}

// AccountRule says why a part of an account finds nothing.
func (searchPage) AccountRule() string { return recon.AccountRule }

// OutcomeName is how the list words an outcome.
func (searchPage) OutcomeName(outcome recon.Outcome) string {
	if outcome == recon.NoOutcome {
		return "Not sent"
	}
	return words(outcome)
}

// payments is one payment's page, the search box's answer, or the list.
func (v *visit) payments() error {
	page := newSearchPage(v.r.URL.Query())
	var err error
	switch {
	case v.query("id") != "":
		return v.payment()
	case len(v.r.URL.RawQuery) > maxSearchBytes:
		page.Query, err = nil, refusef("that is too long to search for")
	case v.query("q") != "":
		page.Sought = v.query("q")
		if page.Readings, err = v.readings(page.Sought); err == nil && len(page.Readings) == 1 {
			return v.redirect(page.Readings[0].URL)
		}
	default:
		err = v.findPayments(&page)
	}
	show := func() (err error) {
		if page.Behind, err = v.config.Reports.ReadUnderOtherRules(v.ctx); err != nil {
			return err
		}
		return v.render("search", "Payments", page)
	}
	if err != nil {
		return v.retry(err, show)
	}
	return show()
}

func (v *visit) findPayments(page *searchPage) error {
	f, err := v.paymentFilter(page)
	if err != nil {
		return err
	}
	search := reports.Search{PaymentFilter: f, Before: readPlace(v.query("before")), Limit: paymentsPerPage + 1}
	places, err := v.config.Reports.Search(v.ctx, search)
	if err != nil {
		return err
	}
	var older string
	if page.Filtered = f != (recon.PaymentFilter{}); len(places) > paymentsPerPage {
		places = places[:paymentsPerPage]
		last := places[len(places)-1]
		older = fmt.Sprintf(placeFormat, last.ID, last.At.UnixMicro())
	}
	page.pager = pagerOf("/payments", page.Query, search.Before.ID == 0, older)
	return v.config.Reports.EachPayment(v.ctx, f, places, v.now, func(judge *recon.Judge, verdict *recon.Verdict) {
		page.Rows = append(page.Rows, searchRow{judge.Line(verdict), verdict.Status})
	})
}

const placeFormat = "%d,%d"

// readPlace is zero for what is no place.
func readPlace(text string) reports.Place {
	var id recon.FactID
	var micros int64
	if _, err := fmt.Sscanf(text, placeFormat, &id, &micros); err != nil || !recon.Plausible(time.UnixMicro(micros)) {
		return reports.Place{}
	}
	return reports.Place{ID: id, At: time.UnixMicro(micros)}
}

func (v *visit) paymentFilter(page *searchPage) (f recon.PaymentFilter, err error) {
	f.Name, f.Account, f.BatchID = v.query("name"), recon.Account(v.query("account")), v.query("batch")
	if !choose(&f.Direction, v.query("direction"), page.Directions) || !choose(&f.Rail, v.query("rail"), page.Rails) ||
		!choose(&f.Outcome, v.query("outcome"), page.Outcomes) || !choose(&f.State, v.query("state"), page.States) {
		return f, refusef("the address names a direction, rail, outcome or state that does not exist")
	}
	if f.Amounts, err = recon.ParseAmountRange(v.query("amount")); err != nil {
		return f, err
	}
	f.Days, err = parseDays(v.query("from"), v.query("to"))
	return f, err
}

func choose[T ~string](into *T, text string, choices []T) bool {
	*into = T(text)
	return text == "" || slices.Contains(choices, *into)
}

// readings lists the meanings of a text under which something is found.
func (v *visit) readings(text string) (found []reading, err error) {
	items, err := v.config.Reports.InspectAny(v.ctx, text, v.now)
	if err != nil {
		return nil, err
	}
	if len(items) > 0 {
		found = append(found, reading{"The id " + text, paymentURL(text)})
	}
	filters := append(recon.ReadSearch(text, v.today()), recon.PaymentFilter{BatchID: text})
	for _, f := range filters {
		places, err := v.config.Reports.Search(v.ctx, reports.Search{PaymentFilter: f, Limit: 1})
		if err != nil {
			return nil, err
		}
		if len(places) > 0 {
			found = append(found, readingOf(f))
		}
	}
	return found, nil
}

func readingOf(f recon.PaymentFilter) reading {
	query := url.Values{}
	var labels []string
	for _, field := range [][2]string{
		{"name", f.Name}, {"account", string(f.Account)}, {"amount", f.Amounts.String()},
		{"from", f.Days.From.String()}, {"to", f.Days.To.String()}, {"batch", f.BatchID},
	} {
		if name, value := field[0], field[1]; value != "" {
			query.Set(name, value)
			labels = append(labels, name+" "+value)
		}
	}
	return reading{"Payments with " + strings.Join(labels, ", "), "/payments?" + query.Encode()}
}
