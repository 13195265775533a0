package ees

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"

	"payrecon/jobs/internal/wire/soap"
	"payrecon/recon"
)

const (
	defaultPageSize = 500
	defaultTimeout  = time.Minute
	maxPageEvents   = 100_000
	maxCursorBytes  = 4096
)

var (
	// ErrRefusedCursor marks a fault in reply to a cursor. The vendor's code for a stale cursor is
	// unknown, so every fault but one of authentication is taken for it.
	ErrRefusedCursor = errors.New("EES refused the cursor")
	// ErrUnreadable marks a reply that cannot be parsed, passes a limit or contradicts itself.
	ErrUnreadable = errors.New("EES sent a page that cannot be fully read")

	errEventless = errors.New("the reply is not from EES and holds no event, like a maintenance page: if this lasts, check ees.url")
)

// Config says where EES is, and which subscription to read.
type Config struct {
	URL, SubscriptionID, Username, Password string
	PageSize                                int
	// Timeout bounds one search, from dialing to the end of its reply.
	Timeout time.Duration
	// These override what is assumed. See [Config.Check] and [Assumptions].
	SOAPAction, SearchHeader                     string
	AuditUser, AuditWorkstation, ConsumerProduct string
	// Now dates requests and the events that arrive. It is time.Now if nil.
	Now func() time.Time
}

// Client searches one subscription. It is safe for concurrent use.
type Client struct {
	config  Config
	service *soap.Client
}

// New returns a client. It makes no request.
func New(config Config) *Client {
	if config.Now == nil {
		config.Now = time.Now
	}
	config.PageSize = cmp.Or(config.PageSize, defaultPageSize)
	return &Client{config: config, service: soap.New(soap.Config{
		URL: config.URL, Username: config.Username, Password: config.Password, Timeout: cmp.Or(config.Timeout, defaultTimeout),
	})}
}

// Close closes idle connections. The client can be used again.
func (c *Client) Close() { c.service.Close() }

// Page is one reply to a search.
type Page struct {
	Raw    []byte
	Events []recon.Event
	// More says that Cursor leads to another page.
	More   bool
	Cursor string
	// Damage is set if the only flaw lies within some events, so that More and Cursor hold. It is
	// the same whenever those events are served again.
	Damage string
	// Foreign is set if the whole reply came, and is not from EES. Its error is the same whenever it is.
	Foreign bool
}

// Search asks for the page at a cursor, or for the first if that is empty.
//
// With [ErrUnreadable] the page still has what arrived, and every whole event in it. The caller
// must keep both, because a search may remove what it returns.
func (c *Client) Search(ctx context.Context, cursor string) (Page, error) {
	now := c.config.Now()
	raw, err := c.service.Call(ctx, c.config.action(), c.config.searchRequest(cursor, now), now)
	if err != nil && !errors.Is(err, soap.ErrIncomplete) {
		return Page{}, searchError(err, cursor)
	}
	page, flaw := c.readPage(raw)
	if fault, ok := errors.AsType[*soap.Fault](flaw); ok && err == nil && len(page.Events) == 0 {
		return Page{}, searchError(fault, cursor)
	}
	if err == nil && flaw != nil && isForeign(raw) {
		if isEventless(raw) {
			return Page{}, errEventless
		}
		return Page{Raw: raw, Foreign: true}, fmt.Errorf("%w: %w (fingerprint %s): check ees.url", ErrUnreadable, flaw, fingerprint(raw))
	}
	if err == nil && page.Damage != "" {
		return page, fmt.Errorf("%w: %w (fingerprint %s)", ErrUnreadable, flaw, page.Damage)
	}
	if err = cmp.Or(err, flaw); err != nil {
		return Page{Raw: raw, Events: page.Events}, fmt.Errorf("%w: %w: check ees.url and ees.page_size", ErrUnreadable, err)
	}
	return page, nil
}

func searchError(err error, cursor string) error {
	_, isFault := errors.AsType[*soap.Fault](err)
	switch {
	case errors.Is(err, context.Canceled):
		return err
	case errors.Is(err, soap.ErrUnauthorized):
		return fmt.Errorf("EES refused the search: %w: check ees.username and PAYRECON_EES_PASSWORD", err)
	case isFault && cursor != "":
		return fmt.Errorf("%w: %w", ErrRefusedCursor, err)
	case isFault:
		return fmt.Errorf("EES refused the search: %w: check ees.subscription_id and ees.page_size, then ees.soap_action, ees.search_header and ees.audit_user", err)
	default:
		return fmt.Errorf("cannot search EES: %w: check ees.url and the network", err)
	}
}

func (c *Client) readPage(raw []byte) (Page, error) {
	page := Page{Raw: raw}
	p := parser{xml: c.service.Reader(raw), receivedAt: c.config.Now()}
	for event := range p.salvage(raw) {
		if len(page.Events) == maxPageEvents {
			return page, fmt.Errorf("it has over %d events", maxPageEvents)
		}
		page.Events = append(page.Events, event)
	}
	if err := p.xml.Err(); err != nil {
		return c.passOver(page), err
	}
	err := p.paging.fill(&page, len(page.Events))
	return page, err
}

// passOver fills in the paging of a reply that is sound but for some of its events.
func (c *Client) passOver(page Page) Page {
	events, rest, count := cutEvents(page.Raw)
	if count == 0 {
		return page
	}
	p := parser{xml: c.service.Reader(rest)}
	p.events(func(recon.Event) bool { return true })
	if p.xml.Err() == nil && p.paging.fill(&page, count) == nil {
		page.Damage = fingerprint(events)
	}
	return page
}

func fingerprint(text []byte) string {
	sum := sha256.Sum256(text)
	return hex.EncodeToString(sum[:8])
}

// fill says where a page of so many events leads.
func (p paging) fill(page *Page, events int) error {
	more, err := strconv.ParseBool(strings.ToLower(cmp.Or(p.more, "false")))
	switch miscount := p.checkCount(events); {
	case err != nil:
		return fmt.Errorf("its %s is neither true nor false", moreName)
	case miscount != nil:
		return miscount
	case more && p.cursor == "":
		return errors.New("it says that more events wait, but gives no cursor")
	case len(p.cursor) > maxCursorBytes:
		return fmt.Errorf("its cursor is over %d bytes long", maxCursorBytes)
	}
	page.More, page.Cursor = more, p.cursor
	return nil
}

func (p paging) checkCount(events int) error {
	switch sent, err := strconv.Atoi(cmp.Or(p.sent, strconv.Itoa(events))); {
	case err != nil:
		return fmt.Errorf("its %s is not a number", sentName)
	case sent != events:
		return fmt.Errorf("its %s is %d, but it holds %d events", sentName, sent, events)
	}
	return nil
}

// maxNoticeBytes is the most that a reply other than a web page may have, and still pass for a notice.
const maxNoticeBytes = 4096

var (
	// searchReplySigns fit a search reply however it is wrapped or escaped.
	searchReplySigns = regexp.MustCompile(`(?i)` + eventName + `|` + dataArrayName + `|` + searchReplyName + `|` + sentName + `|EventUniqueId`)
	// dataSigns fit events in some other form: a tag or a key that names one, a track id, or a line of base64.
	dataSigns = regexp.MustCompile(`(?i)<[\w:]*event|"\w*event\w*"\s*:|Track_?Id|[a-z0-9+/]{60}`)
	webPage   = regexp.MustCompile(`(?is)\A\x{FEFF}?(?:\s|<\?xml[^>]*>|<!--.*?-->)*<(?:!doctype html|html[\s>])`)
)

// isForeign reports whether a reply has nothing of EES about it.
func isForeign(raw []byte) bool { return !searchReplySigns.Match(asUTF8(raw)) }

// isEventless reports whether a foreign reply surely holds no event: it is a web page, or a short
// text with no sign of data.
func isEventless(raw []byte) bool {
	text := asUTF8(raw)
	isText := strings.HasPrefix(http.DetectContentType(text), "text/") && bytes.IndexByte(text, 0) < 0
	return isText && (webPage.Match(text) || len(text) <= maxNoticeBytes && !dataSigns.Match(text))
}
