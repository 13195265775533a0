package app

import (
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"

	"payrecon/jobs/internal/wire/paycenter"
	"payrecon/jobs/internal/wire/sheet"
	"payrecon/recon"
	"payrecon/sql/store"
)

// problems gathers what is wrong with the settings. Each names the key, the limit and the way out.
type problems []error

func (p *problems) unless(holds bool, format string, args ...any) {
	if !holds {
		*p = append(*p, fmt.Errorf(format, args...))
	}
}

func (p *problems) between(key string, value, least, most int) {
	p.unless(least <= value && value <= most, "%s is %d: use %d to %d", key, value, least, most)
}

func (p *problems) lasting(key string, value duration, least, most time.Duration) {
	p.unless(least <= value.Duration && value.Duration <= most, "%s is %s: use %s to %s", key, value, duration{least}, duration{most})
}

func (p *problems) oneOf(key, value string, allowed ...string) {
	p.unless(slices.Contains(allowed, value), `%s is %q: use "%s"`, key, value, strings.Join(allowed, `" or "`))
}

func (p *problems) dates(key string, dates ...toml.LocalDate) {
	for _, date := range dates {
		_, err := recon.ParseDate(date.String())
		p.unless(date == toml.LocalDate{} || err == nil, "%s: %w", key, err)
	}
}

func (p *problems) zone(key, name string) *time.Location {
	zone, err := time.LoadLocation(name)
	p.unless(err == nil && name != "" && name != "Local", `%s is %q: use a name such as "America/Chicago"`, key, name)
	return zone
}

func (p *problems) folder(key, path string) {
	p.unless(!strings.HasPrefix(path, "~"), "%s starts with ~, which only a shell expands: write the whole path", key)
}

// address checks a service's URL. It is never quoted, because it might hold a password.
func (p *problems) address(key, value string) {
	address, err := url.Parse(value)
	switch {
	case value == "":
	case err != nil || address.Hostname() == "" || address.Scheme != "https" && address.Scheme != "http":
		p.unless(false, "%s is not a URL: use a form such as https://host", key)
	case address.User != nil:
		p.unless(false, "%s holds a user name or password: secrets come from the environment", key)
	default:
		p.unless(address.Scheme == "https" || isLoopback(value), "%s uses plain http, which is allowed to loopback only: use https", key)
	}
}

func isLoopback(address string) bool {
	parsed, err := url.Parse(address)
	if err != nil {
		return false
	}
	ip, _ := netip.ParseAddr(parsed.Hostname()) // a name gives the zero address, which is not loopback
	return ip.IsLoopback() || parsed.Hostname() == "localhost"
}

func (p *problems) files(table string, options sheet.Options, columns []string) {
	err := options.Check(columns)
	p.unless(err == nil, "%s.%w", table, err)
}

var environmentPattern = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_-]{0,39}$`)

const day = 24 * time.Hour

func (s *Settings) check() error {
	var p problems
	s.checkInstitution(&p)
	s.checkPayCenter(&p)
	s.checkEES(&p)
	s.checkServe(&p)
	s.checkCore(&p)
	s.checkSummaries(&p)
	s.checkCodes(&p)
	s.checkLiquidity(&p)
	s.Notify.check(&p)

	p.files("transfers", s.Transfers.options(s.zone), sheet.TransferColumns)
	p.files("ledger", s.Ledger.options(s.zone), sheet.LedgerColumns)
	p.folder("ledger.inbox", s.Ledger.Inbox)
	s.checkRecords(&p)
	p.oneOf("ledger.side", string(s.Ledger.Side), string(store.CustomerSide), string(store.SettlementSide))
	p.lasting("ledger.quiet_time", s.Ledger.QuietTime, 0, day)

	p.lasting("match.outcome_grace", s.Match.OutcomeGrace, 0, 7*day)
	p.lasting("match.event_grace", s.Match.EventGrace, 0, 30*day)
	p.between("match.posting_lag_days", s.Match.PostingLagDays, 0, 20)
	p.dates("match.start_date", s.Match.StartDate)
	p.dates("match.events_since", s.Match.EventsSince)
	p.dates("match.holidays", s.Match.Holidays...)
	p.unless(s.Network.MaxAmount.Cents > 0, "network.max_amount is %s: use an amount above zero", s.Network.MaxAmount)
	p.unless(s.Network.RTPCutoff.sinceMidnight > 0 && s.Network.FedNowCutoff.sinceMidnight > 0, `a network cutoff is "00:00": write midnight as "24:00"`)
	p.unless(s.Report.Dir != "", "report.dir is empty: name a folder")
	p.folder("report.dir", s.Report.Dir)
	p.lasting("run.stage_timeout", s.Run.StageTimeout, time.Millisecond, day)
	return errors.Join(p...)
}

const maxNameLength = 80

func (s *Settings) checkInstitution(p *problems) {
	who := s.Institution
	p.unless(who.RoutingNumber != "", "institution.routing_number is not set: give the bank's nine digits, in quotes")
	p.unless(who.RoutingNumber == "" || who.RoutingNumber.Valid(),
		"institution.routing_number is %q: use nine digits that pass the ABA check", who.RoutingNumber)
	p.unless(utf8.RuneCountInString(who.Name) <= maxNameLength && !strings.ContainsFunc(who.Name, unicode.IsControl),
		"institution.name is not one line of at most %d characters", maxNameLength)
	p.unless(environmentPattern.MatchString(who.Environment),
		"institution.environment is %q: use PayCenter's name for it, in letters, digits, - and _", who.Environment)
	s.zone = p.zone("institution.time_zone", who.TimeZone)
}

func (s *Settings) checkPayCenter(p *problems) {
	hub := s.PayCenter
	p.oneOf("paycenter.api", string(hub.API), string(recon.PIPA), string(recon.Legacy))
	p.address("paycenter.url", hub.URL)
	p.address("paycenter.legacy.url", hub.Legacy.URL)
	p.unless(hub.Legacy.URL == "" || hub.Legacy.ClientID != "", "paycenter.legacy.client_id is not set: paycenter.legacy.url needs it")
	p.unless(hub.Legacy.URL == "" || hub.API == recon.PIPA && hub.URL != "",
		`[paycenter.legacy] is for a bank that has moved to PIPA: until then, give its URL as paycenter.url, with paycenter.api = "legacy"`)
	for _, client := range []paycenter.Config{s.Config().PayCenter.Config, s.Config().PayCenter.Legacy} {
		err := paycenter.CheckFields(client)
		p.unless(err == nil, "%w", err)
	}
	p.unless(hub.URL == "" || hub.ClientID != "", "paycenter.client_id is not set: paycenter.url needs it")
	p.unless(hub.URL != "" || !hub.Send, "paycenter.send is true, but paycenter.url is not set")
	p.between("paycenter.concurrency", hub.Concurrency, 1, 256)
	longest := recon.LongestStored()
	p.between("paycenter.max_notes", hub.MaxNotes, 1, longest.Notes)
	p.between("paycenter.max_creditor_name", hub.MaxCreditorName, 1, longest.CreditorName)
	p.between("paycenter.max_creditor_account", hub.MaxCreditorAccount, 1, longest.CreditorAccount)
	p.lasting("paycenter.timeout", hub.Timeout, time.Millisecond, 10*time.Minute)
	p.lasting("paycenter.not_found_after", hub.NotFoundAfter, 0, 7*day)
	p.lasting("paycenter.retry_wait", hub.RetryWait, time.Millisecond, time.Hour)
	p.lasting("paycenter.max_queue_age", hub.MaxQueueAge, time.Second, 29*day)
	p.lasting("paycenter.look_alike_window", hub.LookAlikeWindow, 0, 366*day)
	p.folder("paycenter.mark_dir", hub.MarkDir)
	p.unless(hub.MaxAmount.Cents >= 0, "paycenter.max_amount is %s: use an amount, or 0 for no limit", hub.MaxAmount)
	p.unless(hub.DailyLimit.Cents >= 0, "paycenter.daily_limit is %s: use an amount, or 0 for no limit", hub.DailyLimit)
	p.unless(hub.ApprovalAbove.Cents >= 0, "paycenter.approval_above is %s: use an amount, or 0 for no approval", hub.ApprovalAbove)
	p.unless(hub.Rate == 0 || 0.1 <= hub.Rate && hub.Rate <= 100_000, "paycenter.rate is %g: use 0.1 to 100000 requests a second, or 0 for no cap", hub.Rate)
}

func (s *Settings) checkEES(p *problems) {
	events := s.EES
	p.address("ees.url", events.URL)
	p.unless(events.URL == "" || events.SubscriptionID != "", "ees.subscription_id is not set: ees.url needs it")
	p.unless(events.URL == "" || events.Username != "", "ees.username is not set: ees.url needs it")
	p.unless(events.ProdEnv != "", `ees.prod_env is empty: use the events' ProdEnv, such as "PROD", or %q if they have none`, recon.Unstated)
	s.eventZone = p.zone("ees.time_zone", events.TimeZone)
	unfit := s.Config().EES.Check()
	p.unless(unfit == nil, "%w", unfit)
	p.between("ees.page_size", events.PageSize, 1, 4000)
	p.lasting("ees.timeout", events.Timeout, time.Millisecond, 10*time.Minute)
	p.unless(!strings.ContainsAny(events.SOAPAction, "\"\r\n"), "ees.soap_action holds a quote or a line break: give the bare URI")
	p.oneOf("ees.missing_id", events.MissingID, "hold", "content")
	err := events.InboundCodes.Check()
	p.unless(err == nil, "%v", err)
}
