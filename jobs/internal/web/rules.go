package web

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"

	"payrecon/recon"
	"payrecon/sql/reports"
)

type rulesPage struct {
	Rules []ruleRow
	// Types and Today are for the form that proposes one.
	Types []recon.ExceptionType
	Today recon.Date
}

type ruleRow struct{ reports.ListedRule }

// URL is that of the rule's own page.
func (r ruleRow) URL() string { return ruleURL(r.Name) }

func ruleURL(name string) string { return "/rules?" + url.Values{"name": {name}}.Encode() }

type rulePage struct {
	ruleRow
	May    recon.RuleChoices
	Mine   bool
	Months []ruleMonth
	Uses   leaf[reports.RuleUse]
	// EndFrom is the latest day from which an ending changes anything, and is no later than today.
	EndFrom recon.Date
}

// ruleMonth is what one month's hits take of its cap.
type ruleMonth struct {
	Month string
	recon.Total
	Left recon.Cents
}

func (v *visit) rules() error {
	rules, err := v.config.Reports.StandingRules(v.ctx, v.now)
	if err != nil {
		return err
	}
	if name := v.query("name"); name != "" {
		at := slices.IndexFunc(rules, func(r reports.ListedRule) bool { return r.Named(name) })
		if at < 0 {
			return problem{http.StatusNotFound, fmt.Sprintf("there is no standing rule named %.60q", name)}
		}
		return v.rule(rules[at])
	}
	page := rulesPage{Types: recon.RuleTypes(), Today: v.today()}
	for _, r := range slices.Backward(rules) {
		page.Rules = append(page.Rules, ruleRow{r})
	}
	return v.render("rules", "Standing rules", page)
}

func (v *visit) rule(r reports.ListedRule) error {
	var uses []reports.RuleUse
	err := v.downloading.take(v, func() (err error) { uses, err = v.config.Reports.RuleUses(v.ctx, r.Name, v.now); return err })
	if err != nil {
		return err
	}
	page := rulePage{
		ruleRow: ruleRow{r}, May: r.Choices(v.session.Person, v.today()), Mine: r.ProposedBy.Is(v.session.Name),
		Uses: leafOf(v, uses), EndFrom: min(v.today(), r.Through()),
	}
	for _, use := range uses {
		if month := monthName(use.Date); len(page.Months) == 0 || page.Months[len(page.Months)-1].Month != month {
			page.Months = append(page.Months, ruleMonth{Month: month})
		}
		last := &page.Months[len(page.Months)-1]
		last.Add(use.Counted)
		last.Left = r.MonthCap - last.Amount
	}
	return v.render("rule", r.Name, page)
}

func (v *visit) decideOnRule() error {
	by, name, note := v.session.Person, v.query("name"), v.posted("note")
	var outcome string
	err := v.atDesk(func(desk Desk) error {
		switch v.posted("kind") {
		case "propose":
			terms, err := v.postedTerms()
			if err != nil {
				return err
			}
			name, outcome = terms.Name, "Proposed the rule. It explains nothing until a second person approves it."
			return desk.ProposeRule(v.ctx, by, terms)
		case "approve":
			outcome = "Approved the rule. Rerun the days of its hits if their reports are to show them."
			return desk.ApproveRule(v.ctx, by, name, note)
		case "decline":
			outcome = "Turned down the rule."
			return desk.DeclineRule(v.ctx, by, name, note)
		case "end":
			from, err := v.postedDate("from", "the day from which it ends")
			if err != nil {
				return err
			}
			outcome = "Ended the rule. Any of its hits from that day on are open again."
			return desk.EndRule(v.ctx, by, name, from, note)
		default:
			return refusef("choose what to do")
		}
	})
	if err != nil {
		return v.retry(err, v.rules)
	}
	return v.done(outcome, ruleURL(name))
}

func (v *visit) postedTerms() (t recon.RuleTerms, err error) {
	t = recon.RuleTerms{Name: v.posted("name"), Note: v.posted("note"), Condition: recon.RuleCondition{
		Type: recon.ExceptionType(v.posted("type")), Direction: recon.Direction(v.posted("direction")),
		Account: recon.Account(v.posted("account")), Code: v.posted("code"), Text: v.posted("text"),
	}}
	if t.ItemCap, err = v.postedCap("item_cap", "the cap for each item"); err != nil {
		return t, err
	}
	if t.MonthCap, err = v.postedCap("month_cap", "the cap for the month"); err != nil {
		return t, err
	}
	if t.From, err = v.postedDate("from", "the first date"); err != nil {
		return t, err
	}
	t.Expires, err = v.postedDate("expires", "the expiry")
	return t, err
}

func (v *visit) postedCap(field, name string) (recon.Cents, error) {
	amount, err := recon.ParseDollars(v.posted(field))
	if err != nil {
		return 0, refusef("%s is not an amount such as 1,250.00", name)
	}
	return amount, nil
}

func (v *visit) postedDate(field, name string) (day recon.Date, err error) {
	if day.UnmarshalText([]byte(v.posted(field))) != nil {
		return 0, refusef("%s is not a date such as %s", name, v.today())
	}
	return day, nil
}
