// Package jxchange reads the core's history through Jack Henry's jXchange: AcctHistSrch for a
// deposit account, and GLHistSrch for one of the general ledger.
//
// No error from this package quotes a full account number or a secret.
package jxchange

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"

	"payrecon/jobs/internal/wire/soap"
	"payrecon/recon"
)

const (
	// MaxPageSize is the most records that jXchange sends at once.
	MaxPageSize     = 4000
	defaultPageSize = 1000
	defaultTimeout  = time.Minute

	table         = "ledger.jxchange."
	checkPassword = "check " + table + "username and PAYRECON_JXCHANGE_PASSWORD"
	checkClient   = "check " + table + "client_id and scope, that the public half of PAYRECON_JXCHANGE_KEY is registered for them, and this host's clock"
)

var (
	// ErrRefused marks a fault in reply to one search, by a service that let us in.
	ErrRefused = errors.New("jXchange refused the search")
	// ErrNoAccount is the [ErrRefused] which says that the core has no such account of that type.
	ErrNoAccount = fmt.Errorf("%w, as the core has no such account of that type", ErrRefused)
	// ErrUnreadable marks history that cannot be parsed, passes a limit or does not add up.
	ErrUnreadable = errors.New("jXchange sent history that cannot be trusted")
)

// Config says where jXchange is, and who calls it.
type Config struct {
	URL string
	// Username and Password make a UsernameToken, unless TokenURL is set.
	Username, Password string
	// TokenURL grants OAuth bearer tokens to a client id that signs with Key, a private key as PEM. The scope is optional.
	TokenURL, ClientID, Key, Scope string
	// These go in each request's header as InstRtId, InstEnv, ValidConsmName and ValidConsmProd.
	RoutingNumber                              recon.RoutingNumber
	Environment, ConsumerName, ConsumerProduct string
	// AuditUser and AuditWorkstation go there as AuditUsrId and AuditWsId. Each is [AuditName] if empty.
	AuditUser, AuditWorkstation string
	// Core is [SilverLake] if empty.
	Core Core
	// These take the place of the core's own account types, and of its error codes for an unknown account.
	CheckingType, SavingsType string
	NoAccountCodes            []string
	PageSize                  int
	// Timeout bounds one page, from dialing to the end of its reply.
	Timeout time.Duration
	// Now dates requests. It is time.Now if nil.
	Now func() time.Time
}

// Client searches one institution's core. It is safe for concurrent use.
type Client struct {
	config  Config
	service *soap.Client
	token   atomic.Pointer[oauth2.Token]
}

// New returns a client. It makes no request.
func New(config Config) *Client {
	if config.Now == nil {
		config.Now = time.Now
	}
	config.PageSize = min(cmp.Or(config.PageSize, defaultPageSize), MaxPageSize)
	return &Client{config: config, service: soap.New(soap.Config{
		URL: config.URL, Username: config.Username, Password: config.Password, Timeout: cmp.Or(config.Timeout, defaultTimeout),
	})}
}

// Close closes idle connections. The client can be used again.
func (c *Client) Close() { c.service.Close() }

// Check asks for one record of a search, to prove the address, the credentials and the account.
// Given no account it makes one up, and "no such account" is then a good answer. Given no days it
// asks about yesterday.
func (c *Client) Check(ctx context.Context, s Search) error {
	madeUp := s.Account == ""
	if madeUp {
		s.Account = "9999999999"
	}
	if s.Days == (recon.Range{}) {
		s.Days = s.Days.Including(recon.DateOf(c.config.Now()) - 1)
	}
	if _, err := c.fetch(ctx, s, 1, ""); !madeUp || !errors.Is(err, ErrNoAccount) {
		return err
	}
	return nil
}

// fetch gets one page. A token that is refused may only have expired early, so it is renewed once.
func (c *Client) fetch(ctx context.Context, s Search, pageSize int, cursor string) (page, error) {
	request := c.config.request(s, pageSize, cursor)
	got, err := c.call(ctx, request)
	if errors.Is(err, soap.ErrUnauthorized) && c.token.Swap(nil) != nil {
		got, err = c.call(ctx, request)
	}
	if err != nil {
		return got, c.explain(err, s.Account)
	}
	return got, nil
}

func (c *Client) call(ctx context.Context, request searchRequest) (page, error) {
	service, err := c.authorized(ctx)
	if err != nil {
		return page{}, err
	}
	operation := request.XMLName.Local
	raw, err := service.Call(ctx, actionPrefix+operation, request, c.config.Now())
	if err != nil {
		return page{raw: raw}, err
	}
	got, err := readPage(service.Reader(raw), operation)
	got.raw = raw
	if err == nil && slices.ContainsFunc(got.messages, func(m soap.Message) bool { return m.IsError() || c.config.saysNoAccount(m) }) {
		err = &soap.Fault{Messages: got.messages}
	}
	return got, err
}

func (c *Client) authorized(ctx context.Context) (*soap.Client, error) {
	if c.config.TokenURL == "" {
		return c.service, nil
	}
	token := c.token.Load()
	if !token.Valid() {
		assertion, err := c.config.assertion()
		if err != nil {
			return nil, fmt.Errorf("%w: %w", errNoToken, err)
		}
		grant := clientcredentials.Config{
			TokenURL: c.config.TokenURL, EndpointParams: assertion, Scopes: strings.Fields(c.config.Scope),
			AuthStyle: oauth2.AuthStyleInParams, // or the library would send a refused assertion twice
		}
		if token, err = grant.Token(context.WithValue(ctx, oauth2.HTTPClient, c.service.HTTP())); err != nil {
			return nil, c.tokenError(err)
		}
		c.token.Store(token)
	}
	return c.service.WithToken(token.AccessToken), nil
}

var errNoToken = errors.New("jXchange granted no token")

// tokenError replaces the library's error, which quotes the reply.
func (c *Client) tokenError(err error) error {
	const checkURL = "check " + table + "token_url"
	if refusal, ok := errors.AsType[*oauth2.RetrieveError](err); ok {
		status := refusal.Response.StatusCode
		if slices.Contains([]int{http.StatusBadRequest, http.StatusUnauthorized, http.StatusForbidden}, status) {
			return fmt.Errorf("%w: HTTP %d: %w: %s", errNoToken, status, soap.ErrUnauthorized, checkClient)
		}
		return fmt.Errorf("%w: HTTP %d: if this lasts, %s", errNoToken, status, checkURL)
	}
	if _, ok := errors.AsType[*url.Error](err); ok {
		return fmt.Errorf("%w: %w: %s and the network", errNoToken, c.service.NetworkCause(err), checkURL)
	}
	return fmt.Errorf("%w: the reply holds none: %s", errNoToken, checkURL)
}

func (c *Client) explain(err error, account recon.Account) error {
	fault, isFault := errors.AsType[*soap.Fault](err)
	if isFault {
		err = withoutAccount(fault, account)
	}
	switch {
	case errors.Is(err, context.Canceled), errors.Is(err, errNoToken), errors.Is(err, ErrUnreadable):
		return err
	case errors.Is(err, soap.ErrUnauthorized) && c.config.TokenURL != "":
		return fmt.Errorf("jXchange did not let us in: %w: %s", err, checkClient)
	case errors.Is(err, soap.ErrUnauthorized):
		return fmt.Errorf("jXchange did not let us in: %w: %s", err, checkPassword)
	case isFault && slices.ContainsFunc(fault.Messages, c.config.saysNoAccount):
		return fmt.Errorf("%w: %w", ErrNoAccount, err)
	case isFault:
		return fmt.Errorf("%w: %w", ErrRefused, err)
	case errors.Is(err, soap.ErrIncomplete):
		return fmt.Errorf("%w: %w: if this lasts, lower %spage_size", ErrUnreadable, err, table)
	default:
		return fmt.Errorf("cannot search jXchange: %w: check %surl and the network", err, table)
	}
}

// withoutAccount hides an account that is too short, or has too many letters, for package soap to
// have taken it for one.
func withoutAccount(fault *soap.Fault, account recon.Account) *soap.Fault {
	number := strings.ToValidUTF8(cmp.Or(significant(account), "0"), "")
	pattern := regexp.MustCompile(`(?i)0*` + regexp.QuoteMeta(number))
	hidden := soap.Fault{Code: fault.Code, Reason: pattern.ReplaceAllLiteralString(fault.Reason, "****")}
	for _, message := range fault.Messages {
		message.Description = pattern.ReplaceAllLiteralString(message.Description, "****")
		hidden.Messages = append(hidden.Messages, message)
	}
	return &hidden
}

func significant(account recon.Account) string { return strings.TrimLeft(string(account), "0") }
