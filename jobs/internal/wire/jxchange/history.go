package jxchange

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"payrecon/jobs/internal/wire/soap"
	"payrecon/recon"
)

const (
	maxSearchRecords = 1_000_000
	maxSearchBytes   = 512 << 20
)

var errTooMuch = fmt.Errorf("the search passes the limit of %d records or %d MiB: ask for fewer days, or import a file",
	maxSearchRecords, maxSearchBytes>>20)

// Search names one account's history. Its days must be closed: paging has no snapshot behind it.
type Search struct {
	Account recon.Account
	// Type is [Checking] if empty. [GeneralLedger] makes the search a GLHistSrch.
	Type AccountType
	// Branch narrows a search of the general ledger.
	Branch string
	// CostCenters and Products select its records. Without them, it must have no more than one of each.
	CostCenters, Products []string
	Days                  recon.Range
}

// History is the whole answer to a search.
type History struct {
	// Postings are as the account itself shows them: a debit to it is negative. They have yet to
	// be given their digest and occurrence.
	Postings []recon.Posting
	// Pages are the replies as they came.
	Pages [][]byte
}

// History fetches every page of a search. With an error it gives no postings, but still the pages
// that arrived.
func (c *Client) History(ctx context.Context, s Search) (History, error) {
	if s.Account == "" || s.Days.From == 0 || s.Days.To < s.Days.From {
		return History{}, errors.New("a search needs an account and at least one day")
	}
	var pages [][]byte
	t := newTally(s, c.config.PageSize)
	for cursor := ""; ; {
		p, err := c.fetch(ctx, s, c.config.PageSize, cursor)
		if len(p.raw) > 0 {
			pages = append(pages, p.raw)
		}
		if err == nil {
			if cursor, err = t.add(p); err != nil && !errors.Is(err, ErrShared) {
				err = fmt.Errorf("%w: page %d: %w", ErrUnreadable, len(pages), err)
			}
		}
		switch {
		case err != nil:
			return History{Pages: pages}, fmt.Errorf("account %s, %s: %w", s.Account, s.Days, err)
		case cursor == "":
			return History{Postings: t.postings, Pages: pages}, nil
		}
	}
}

// tally checks that the pages of a search hold each of its records once.
type tally struct {
	search   Search
	pageSize int
	postings []recon.Posting
	// records counts deleted ones too. total is the TotRec, or -1 while none has been stated.
	records, total, bytes int
	cursors               map[string]bool
	ids                   map[recon.Digest]bool
	// nameless holds the records of earlier pages that have no HistRecId.
	nameless              map[record]bool
	previous              []record
	costCenters, products division
}

func newTally(s Search, pageSize int) *tally {
	return &tally{
		search: s, pageSize: pageSize, total: -1,
		costCenters: division{what: "cost centres", setting: "gl_cost_centers", wanted: s.CostCenters},
		products:    division{what: "products", setting: "gl_products", wanted: s.Products},
		cursors:     map[string]bool{}, ids: map[recon.Digest]bool{}, nameless: map[record]bool{},
	}
}

// add takes a page, and returns the cursor of the next if there is one.
func (t *tally) add(p page) (cursor string, err error) {
	if err := t.count(p); err != nil {
		return "", err
	}
	if err := t.collect(p.records); err != nil {
		return "", err
	}
	more, err := strconv.ParseBool(strings.ToLower(cmp.Or(p.more, strconv.FormatBool(t.records < t.total))))
	switch {
	case err != nil:
		return "", errors.New("its MoreRec is neither true nor false")
	case !more || t.records == t.total && len(p.records) == 0:
		return "", t.whole(p)
	case p.cursor == "":
		return "", errors.New("more records wait, but it gives no cursor")
	case t.cursors[p.cursor], len(p.records) == 0:
		return "", errors.New("its cursor is stuck")
	}
	t.cursors[p.cursor] = true
	return p.cursor, nil
}

func (t *tally) count(p page) error {
	t.records, t.bytes = t.records+len(p.records), t.bytes+len(p.raw)
	if sent, err := strconv.Atoi(p.sent); p.sent != "" && (err != nil || sent != len(p.records)) {
		return fmt.Errorf("its SentRec does not match the %d records that it holds", len(p.records))
	}
	if p.total != "" {
		total, err := strconv.Atoi(p.total)
		switch {
		case err != nil || total < 0:
			return errors.New("its TotRec is not a number")
		case total > maxSearchRecords:
			return errTooMuch
		case t.total >= 0 && total != t.total:
			return fmt.Errorf("TotRec went from %d to %d, so the history changed while it was read", t.total, total)
		}
		t.total = total
	}
	switch {
	case t.records > maxSearchRecords, t.bytes > maxSearchBytes:
		return errTooMuch
	case t.total >= 0 && t.records > t.total:
		return fmt.Errorf("%d records came, but TotRec is %d", t.records, t.total)
	}
	return nil
}

// collect tells a record that came twice from two postings that look alike. Twins on one page are
// two. Across pages they are two only if they have no number to differ by, and TotRec will bear them out.
func (t *tally) collect(records []record) error {
	if len(records) > 1 && slices.Equal(records, t.previous) {
		return errors.New("it repeats the page before: the cursor is stuck")
	}
	for i, rec := range records {
		if takes, err := t.takes(rec); err != nil {
			return err
		} else if !takes {
			continue
		}
		posting, err := rec.posting(t.search)
		if err != nil {
			return fmt.Errorf("record %d: %w", i+1, err)
		}
		repeated := t.nameless[rec] && (rec.sequence != "" || t.total < 0)
		if posting.HasCoreID() {
			id := posting.Identity()
			repeated, t.ids[id] = t.ids[id], true
		}
		if repeated {
			return fmt.Errorf("record %d has come before", i+1)
		}
		t.postings = append(t.postings, posting)
	}
	for _, rec := range records {
		if recon.RealID(rec.historyID) == "" {
			t.nameless[rec] = true
		}
	}
	t.previous = records
	return nil
}

// takes passes over a deleted record, and one of a cost centre or product that is not listed.
func (t *tally) takes(rec record) (bool, error) {
	if rec.deleted() || t.costCenters.excludes(rec.costCenter) || t.products.excludes(rec.product) {
		return false, nil
	}
	return true, cmp.Or(t.costCenters.meet(rec.costCenter), t.products.meet(rec.product))
}

// whole judges the search at its last page. Silence is never taken for a day without postings.
func (t *tally) whole(last page) error {
	saidEmpty := slices.ContainsFunc(last.messages, func(m soap.Message) bool { return slices.Contains(nothingMatched, m.Code) })
	switch {
	case t.total >= 0 && t.records != t.total:
		return fmt.Errorf("%d records came, but TotRec is %d", t.records, t.total)
	case t.total < 0 && last.more == "" && len(last.records) >= t.pageSize:
		return errors.New("it is full, and has neither MoreRec nor TotRec to say that it is the last")
	case t.records > 0, saidEmpty:
		return nil
	case len(last.messages) > 0:
		return fmt.Errorf("it is empty, with the unknown warning %s", last.messages[0].Code)
	case t.total < 0 && last.sent == "":
		return errors.New("it has no records, and does not say that there are none")
	default:
		return nil
	}
}
