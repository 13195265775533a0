package app

import (
	"time"

	"payrecon/jobs/internal/ingest"
	"payrecon/jobs/internal/wire/jxchange"
	"payrecon/recon"
	"payrecon/sql/store"
)

// coreSettings are [ledger.jxchange].
type coreSettings struct {
	URL             string          `toml:"url"`
	Username        string          `toml:"username"`
	TokenURL        string          `toml:"token_url"`
	ClientID        string          `toml:"client_id"`
	Scope           string          `toml:"scope"`
	Environment     string          `toml:"environment"`
	ConsumerName    string          `toml:"consumer_name"`
	ConsumerProduct string          `toml:"consumer_product"`
	PageSize        int             `toml:"page_size"`
	Timeout         duration        `toml:"timeout"`
	NoAccountCodes  []string        `toml:"no_account_codes"`
	Accounts        []recon.Account `toml:"accounts"`
	GLAccount       recon.Account   `toml:"gl_account"`
	GLBranch        string          `toml:"gl_branch"`
}

func (c coreSettings) config(who recon.Institution) ingest.CoreConfig {
	return ingest.CoreConfig{
		Config: jxchange.Config{
			URL: c.URL, Username: c.Username, TokenURL: c.TokenURL, ClientID: c.ClientID, Scope: c.Scope,
			RoutingNumber: who.RoutingNumber, Environment: c.Environment, ConsumerName: c.ConsumerName, ConsumerProduct: c.ConsumerProduct,
			NoAccountCodes: c.NoAccountCodes, PageSize: c.PageSize, Timeout: c.Timeout.Duration,
		},
		Accounts: c.Accounts, GLAccount: c.GLAccount, GLBranch: c.GLBranch,
	}
}

func (s *Settings) checkCore(p *problems) {
	core := s.Ledger.JXchange
	p.address("ledger.jxchange.url", core.URL)
	p.address("ledger.jxchange.token_url", core.TokenURL)
	p.between("ledger.jxchange.page_size", core.PageSize, 1, jxchange.MaxPageSize)
	p.lasting("ledger.jxchange.timeout", core.Timeout, time.Millisecond, 10*time.Minute)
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
