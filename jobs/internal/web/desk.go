package web

import (
	"context"
	"maps"
	"net/url"
	"strconv"

	"payrecon/recon"
	"payrecon/sql/reports"
)

// Desk is the part of [Work] that is about standing rules, imports and evidence.
type Desk interface {
	ProposeRule(ctx context.Context, by recon.Person, terms recon.RuleTerms) error
	ApproveRule(ctx context.Context, by recon.Person, name, note string) error
	DeclineRule(ctx context.Context, by recon.Person, name, note string) error
	EndRule(ctx context.Context, by recon.Person, name string, from recon.Date, note string) error
	Imports(ctx context.Context, kind recon.ImportKind) ([]recon.Imported, error)
	ProposedWithdrawals(ctx context.Context) ([]recon.Imported, error)
	DecideWithdrawal(ctx context.Context, by recon.Person, kind recon.ImportKind, d recon.WithdrawalDecision) error
	Attach(ctx context.Context, a reports.Attachment) error
}

// atDesk takes a decision's turn.
func (v *visit) atDesk(work func(Desk) error) error {
	return v.deciding.take(v, func() error { return work(v.config.Work.Desk()) })
}

const rowsPerLeaf = 50

// leaf is one page of a list that is held whole.
type leaf[T any] struct {
	Rows               []T
	Total, First, Last int
	// Previous and Next are those pages' addresses, or empty.
	Previous, Next string
}

// leafOf gives the page that the address asks for.
func leafOf[T any](v *visit, all []T) leaf[T] {
	return cutLeaf(all, position(v.query("page")), rowsPerLeaf, func(page string) string { return v.addressWith("page", page) })
}

// cutLeaf gives a page by its number, or the last if the list has since shrunk.
func cutLeaf[T any](all []T, number, size int, addressOf func(page string) string) leaf[T] {
	number = max(min(number, (len(all)+size-1)/size), 1)
	l := leaf[T]{Total: len(all), First: (number-1)*size + 1, Last: min(number*size, len(all))}
	if l.Rows = all[l.First-1 : l.Last]; number > 1 {
		l.Previous = addressOf(strconv.Itoa(number - 1))
	}
	if l.Last < l.Total {
		l.Next = addressOf(strconv.Itoa(number + 1))
	}
	return l
}

// pager leads through a list that is read from its newest row back. An address is empty if there is no such page.
type pager struct{ Newest, Older string }

// pagerOf is for a list whose parameter "before" says where a page starts. older is that of the next page, or empty on the last.
func pagerOf(path string, filter url.Values, onFirst bool, older string) (p pager) {
	query := url.Values{}
	maps.Copy(query, filter)
	address := func() string { return (&url.URL{Path: path, RawQuery: query.Encode()}).String() }
	if query.Del("before"); !onFirst {
		p.Newest = address()
	}
	if query.Set("before", older); older != "" {
		p.Older = address()
	}
	return p
}

// addressWith is the page's own, with one parameter changed or, for no value, dropped.
func (v *visit) addressWith(name, value string) string {
	query := url.Values{}
	maps.Copy(query, v.r.URL.Query())
	if query.Del(name); value != "" {
		query.Set(name, value)
	}
	return (&url.URL{Path: v.r.URL.Path, RawQuery: query.Encode()}).String()
}

// serial reads the number of an import, a file or an entry of the log. Anything else is 0.
func serial(text string) recon.FactID {
	n, err := strconv.ParseInt(text, 10, 64)
	if err != nil {
		return 0
	}
	return recon.FactID(max(n, 0))
}
