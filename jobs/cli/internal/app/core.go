package app

import (
	"slices"
	"strings"
	"time"

	"payrecon/jobs"
	"payrecon/jobs/internal/ingest"
	"payrecon/jobs/internal/wire/jxchange"
	"payrecon/recon"
	"payrecon/sql/store"
)

// coreSettings are [ledger.jxchange].
type coreSettings struct {
	URL              string          `toml:"url"`
	Core             jxchange.Core   `toml:"core"`
	Username         string          `toml:"username"`
	TokenURL         string          `toml:"token_url"`
	ClientID         string          `toml:"client_id"`
	Scope            string          `toml:"scope"`
	Environment      string          `toml:"environment"`
	ConsumerName     string          `toml:"consumer_name"`
	ConsumerProduct  string          `toml:"consumer_product"`
	AuditUser        string          `toml:"audit_user"`
	AuditWorkstation string          `toml:"audit_workstation"`
	CheckingType     string          `toml:"checking_type"`
	SavingsType      string          `toml:"savings_type"`
	PageSize         int             `toml:"page_size"`
	Timeout          duration        `toml:"timeout"`
	NoAccountCodes   []string        `toml:"no_account_codes"`
	Accounts         []recon.Account `toml:"accounts"`
	GLAccount        recon.Account   `toml:"gl_account"`
	GLBranch         string          `toml:"gl_branch"`
	GLCostCenters    []string        `toml:"gl_cost_centers"`
	GLProducts       []string        `toml:"gl_products"`
}

func defaultCore() coreSettings {
	return coreSettings{
		Core: jxchange.SilverLake, AuditUser: jxchange.AuditName, AuditWorkstation: jxchange.AuditName, PageSize: 1000, Timeout: duration{time.Minute},
	}
}

func (c coreSettings) config(who recon.Institution) ingest.CoreConfig {
	return ingest.CoreConfig{
		Config: jxchange.Config{
			URL: c.URL, Username: c.Username, TokenURL: c.TokenURL, ClientID: c.ClientID, Scope: c.Scope,
			RoutingNumber: who.RoutingNumber, Environment: c.Environment, ConsumerName: c.ConsumerName, ConsumerProduct: c.ConsumerProduct,
			AuditUser: c.AuditUser, AuditWorkstation: c.AuditWorkstation, Core: c.Core, CheckingType: c.CheckingType, SavingsType: c.SavingsType,
			NoAccountCodes: c.NoAccountCodes, PageSize: c.PageSize, Timeout: c.Timeout.Duration,
		},
		Accounts: c.Accounts, GLAccount: c.GLAccount, GLBranch: c.GLBranch, GLCostCenters: c.GLCostCenters, GLProducts: c.GLProducts,
	}
}

func (s *Settings) checkCore(p *problems) {
	core := s.Ledger.JXchange
	p.address("ledger.jxchange.url", core.URL)
	p.address("ledger.jxchange.token_url", core.TokenURL)
	p.between("ledger.jxchange.page_size", core.PageSize, 1, jxchange.MaxPageSize)
	p.lasting("ledger.jxchange.timeout", core.Timeout, time.Millisecond, 10*time.Minute)
	if core.Core == jxchange.Symitar {
		p.unless(false, "ledger.jxchange.core is %q, which has no history search: remove [ledger.jxchange], and send the core's exports to ledger.inbox", core.Core)
	} else {
		p.oneOf("ledger.jxchange.core", string(core.Core), string(jxchange.SilverLake), string(jxchange.CIF2020), string(jxchange.CoreDirector))
	}
	p.unless(!isBlank(core.AuditUser), "ledger.jxchange.audit_user is blank: name a user, or remove the line")
	p.unless(!isBlank(core.AuditWorkstation), "ledger.jxchange.audit_workstation is blank: name a workstation, or remove the line")
	parts := slices.Concat(core.GLCostCenters, core.GLProducts)
	p.unless(!slices.ContainsFunc(parts, isBlank), "ledger.jxchange.gl_cost_centers or gl_products has a blank entry: remove it")
	p.unless(len(parts) == 0 || core.GLAccount != "", "ledger.jxchange.gl_account is not set: gl_cost_centers and gl_products are parts of it")
	if core.URL == "" {
		p.unless(len(core.Accounts) == 0 && core.GLAccount == "", "ledger.jxchange.url is not set, so its accounts would not be fetched")
		return
	}
	p.unless((core.Username == "") != (core.TokenURL == ""), "ledger.jxchange needs one way to sign in: either username, or token_url and client_id")
	p.unless(core.TokenURL == "" || core.ClientID != "", "ledger.jxchange.client_id is not set: token_url needs it")
	if core.GLAccount != "" {
		p.unless(len(core.Accounts) == 0, "ledger.jxchange has both accounts and gl_account: the two sides are never mixed, so keep one")
		p.unless(s.Ledger.Side == store.SettlementSide, `ledger.jxchange.gl_account is a clearing account: set ledger.side = "settlement"`)
		return
	}
	p.unless(s.Ledger.Side == store.CustomerSide, `ledger.side is "settlement": name the clearing account in ledger.jxchange.gl_account`)
	p.unless(len(s.Ledger.TransactionCodes) > 0,
		"ledger.transaction_codes is not set: customers' history holds all their activity, so give the codes of instant payments")
}

func isBlank(text string) bool { return strings.TrimSpace(text) == "" }

// CorePublicKey gives the public half of jXchange's key, if one is set. It needs no setting, since
// a bank registers the key before it has a client id.
func (h Host) CorePublicKey() (public string, checks []jobs.Check) {
	private, err := h.secret(coreKey)
	if private == "" && err == nil {
		return "", nil
	}
	if err == nil {
		public, err = jxchange.PublicKey(private)
	}
	check := jobs.Check{Name: "jXchange key", Result: jobs.CheckPassed, Detail: "it can sign for a token, once its public key is registered"}
	if err != nil {
		check.Result, check.Detail, check.Fix = jobs.CheckFailed, err.Error(), "Set "+coreKey+"_FILE to an RSA private key in PEM. See docs/jxchange.md."
	}
	return public, []jobs.Check{check}
}
