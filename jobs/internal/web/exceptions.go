package web

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"payrecon/recon"
	"payrecon/sql/reports"
)

// listView is one of the tabs above the list.
type listView struct {
	Name, Label string
	status      recon.ExceptionStatus
}

type listOrder struct {
	Order reports.ExceptionOrder
	Label string
}

const (
	viewProposed   = "proposed"
	viewAwaitingMe = "mine"
)

var (
	listViews = []listView{
		{"open", "Open", recon.StatusOpen},
		{viewAwaitingMe, "Awaiting my approval", recon.StatusOpen},
		{viewProposed, "Proposed", recon.StatusOpen},
		{"explained", "Explained", recon.StatusExplained},
		{"cleared", "Cleared", recon.StatusCleared},
		{"all", "All", ""},
	}
	listOrders = []listOrder{
		{reports.WorstFirst, "Most at risk"}, {reports.LargestFirst, "Largest amount"}, {reports.OldestFirst, "Oldest"},
		{reports.NewestFirst, "Newest"}, {reports.ByType, "Type"},
	}
	pageSizes = []int{50, 200, 1000}
)

// listFilter is what the list's address asks for.
type listFilter struct {
	reports.ExceptionFilter
	view       listView
	awaitingMe bool
}

func (v *visit) listFilter() (f listFilter, err error) {
	name := cmp.Or(v.query("view"), listViews[0].Name)
	at := slices.IndexFunc(listViews, func(view listView) bool { return view.Name == name })
	if f.Type = recon.ExceptionType(v.query("type")); at < 0 || f.Type != "" && f.Type.Rank() < 0 {
		return f, refusef("the address names a list or a type that does not exist")
	}
	f.view, f.awaitingMe = listViews[at], name == viewAwaitingMe
	f.Status, f.Proposed, f.Owner = f.view.status, name == viewProposed, v.query("owner")
	f.Order = cmp.Or(reports.ExceptionOrder(v.query("sort")), reports.WorstFirst)
	if f.Limit = position(v.query("size")); !slices.Contains(pageSizes, f.Limit) {
		f.Limit = pageSizes[0]
	}
	f.Offset = min(max(position(v.query("page"))-1, 0), 1<<20) * f.Limit
	if f.Unassigned = v.query("unassigned") != ""; f.Unassigned && f.Owner != "" {
		return f, refusef("an exception that is unassigned has no owner: empty the owner, or clear \"Unassigned\"")
	}
	f.Days, err = v.filteredDays()
	return f, err
}

// String describes the list, for a file's title and the audit log.
func (f listFilter) String() string {
	parts := []string{"exceptions: " + strings.ToLower(f.view.Label)}
	if f.Type != "" {
		parts = append(parts, "of type "+string(f.Type))
	}
	if f.Owner != "" {
		parts = append(parts, "assigned to "+f.Owner)
	}
	if f.Unassigned {
		parts = append(parts, "unassigned")
	}
	if f.Days.From > firstDay {
		parts = append(parts, "from "+f.Days.From.String())
	}
	if f.Days.To != 0 && f.Days.To != lastDay {
		parts = append(parts, "to "+f.Days.To.String())
	}
	return strings.Join(parts, ", ")
}

// list returns one page, and the length of the whole list.
func (v *visit) list(f listFilter) (page []reports.Exception, total int, err error) {
	if !f.awaitingMe {
		total, err = v.config.Reports.Exceptions(v.ctx, f.ExceptionFilter, v.now, func(e reports.Exception) { page = append(page, e) })
		return page, total, err
	}
	// Who is the same person is for recon to say, so the proposals are sifted here.
	proposed := f.ExceptionFilter
	proposed.Status, proposed.Proposed, proposed.Offset, proposed.Limit = recon.StatusOpen, true, 0, 0
	listedTies := map[recon.ExceptionID]bool{}
	_, err = v.config.Reports.Exceptions(v.ctx, proposed, v.now, func(e reports.Exception) {
		if !v.mayApprove(e.Proposal) || listedTies[e.Proposal.Posting] {
			return
		}
		listedTies[e.Proposal.Posting] = e.Proposal.Kind == recon.ProposeTie // both its sides show it, and it is one proposal
		if total++; total > f.Offset && len(page) < f.Limit {
			page = append(page, e)
		}
	})
	return page, total, err
}

func (v *visit) mayApprove(p *recon.Proposal) bool {
	return p.Allows(recon.Approve, v.session.Person)
}

type exceptionsPage struct {
	// The choices of the filter.
	Views  []listView
	Orders []listOrder
	Types  []recon.ExceptionType
	Sizes  []int

	Rows               []exceptionRow
	Total, First, Last int
	// Previous and Next are the numbers of those pages, or empty.
	Previous, Next string
	View           listView
	Query          url.Values
	// BadFilter is set when the address asks for what cannot be listed.
	Filtered, BadFilter bool
	Owners              []string
	Refused             []refusalGroup
}

type exceptionRow struct {
	reports.Exception
	// Target is how a form names it.
	Target string
	// Refused is set if a decision on it was not taken. Refusal says why, unless the top of the page does.
	Refused bool
	Refusal recon.Refusal
}

func (v *visit) exceptions() error { return v.showExceptions(nil) }

func (v *visit) showExceptions(refusals []refused) error {
	owners, err := v.owners()
	if err != nil {
		return err
	}
	f, err := v.listFilter()
	page := exceptionsPage{
		Views: listViews, Orders: listOrders, Types: recon.ExceptionTypes(), Sizes: pageSizes, Owners: owners,
		View: cmp.Or(f.view, listViews[0]), Query: v.r.URL.Query(), BadFilter: err != nil,
		Filtered: err != nil || f.Type != "" || f.Owner != "" || f.Unassigned || f.Days != recon.Range{},
	}
	if err != nil {
		return v.retry(err, func() error { return v.render("exceptions", "Exceptions", page) })
	}
	found, total, err := v.list(f)
	if err == nil && len(found) == 0 && f.Offset > 0 {
		// The last page has been worked off.
		f.Offset = 0
		found, total, err = v.list(f)
	}
	if err != nil {
		return err
	}
	page.Total, page.First, page.Last = total, f.Offset+1, f.Offset+len(found)
	if f.Offset > 0 {
		page.Previous = strconv.Itoa(f.Offset / f.Limit)
	}
	if page.Last < total {
		page.Next = strconv.Itoa(f.Offset/f.Limit + 2)
	}
	why := map[recon.ExceptionID]recon.Refusal{}
	for _, r := range refusals {
		why[r.ID] = r.Why
	}
	shown := map[recon.ExceptionID]recon.Line{}
	for _, e := range found {
		shown[e.ID] = e.Line
	}
	page.Refused = groupRefusals(refusals, shown)
	for _, group := range page.Refused {
		for _, named := range group.Named {
			why[named.ID] = ""
		}
	}
	suggested, err := v.config.Reports.Suggestions(v.ctx, slices.Collect(maps.Keys(shown)))
	if err != nil {
		return err
	}
	for _, e := range found {
		if candidates := suggested[e.ID]; len(candidates) > 0 && e.Status == recon.StatusOpen {
			e.Suggest(candidates[0].Label, len(candidates))
		}
		refusal, refused := why[e.ID]
		page.Rows = append(page.Rows, exceptionRow{e, targetOf(e), refused, refusal})
	}
	return v.render("exceptions", "Exceptions", page)
}

// owners are the people whom an exception can be assigned to.
func (v *visit) owners() (names []string, err error) {
	users, err := v.config.Users.Users(v.ctx)
	for _, u := range users {
		if !u.Disabled {
			names = append(names, u.Name)
		}
	}
	return names, err
}

// With gives the address of the same list at path, from its start, with one parameter changed.
func (p exceptionsPage) With(path, name, value string) string {
	query := maps.Clone(p.Query)
	query.Del("page")
	query.Set(name, value)
	return path + "?" + query.Encode()
}

// Swapped is the address of the list with its first and last day exchanged, or empty if that would not help.
func (p exceptionsPage) Swapped() string {
	from, to := p.Query.Get("to"), p.Query.Get("from")
	if days, err := parseDays(from, to); err != nil || days.From == 0 || days.From >= days.To {
		return ""
	}
	p.Query = maps.Clone(p.Query)
	p.Query.Set("from", from)
	return p.With("/exceptions", "to", to)
}

// Here is the page's own address.
func (p exceptionsPage) Here() string { return "/exceptions?" + p.Query.Encode() }
