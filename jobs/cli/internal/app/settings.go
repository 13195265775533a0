// Package app reads the settings and wires payrecon's parts together.
package app

import (
	_ "embed"
	"time"
	_ "time/tzdata" // a container may have no zone files

	"github.com/pelletier/go-toml/v2"

	"payrecon/jobs/internal/wire/mail"
	"payrecon/jobs/internal/wire/sheet"
	"payrecon/recon"
	"payrecon/sql/store"
)

// Template is the commented settings file that init writes.
//
//go:embed template.toml
var Template string

// Settings describe one institution in one environment.
type Settings struct {
	Institution struct {
		RoutingNumber recon.RoutingNumber `toml:"routing_number"`
		Name          string              `toml:"name"`
		Environment   string              `toml:"environment"`
		TimeZone      string              `toml:"time_zone"`
	} `toml:"institution"`

	PayCenter struct {
		API                recon.API         `toml:"api"`
		URL                string            `toml:"url"`
		ClientID           string            `toml:"client_id"`
		Send               bool              `toml:"send"`
		Concurrency        int               `toml:"concurrency"`
		Timeout            duration          `toml:"timeout"`
		NotFoundAfter      duration          `toml:"not_found_after"`
		RetryWait          duration          `toml:"retry_wait"`
		MaxQueueAge        duration          `toml:"max_queue_age"`
		LookAlikeWindow    duration          `toml:"look_alike_window"`
		MarkDir            string            `toml:"mark_dir"`
		MaxAmount          amount            `toml:"max_amount"`
		DailyLimit         amount            `toml:"daily_limit"`
		ApprovalAbove      amount            `toml:"approval_above"`
		MaxNotes           int               `toml:"max_notes"`
		MaxCreditorName    int               `toml:"max_creditor_name"`
		MaxCreditorAccount int               `toml:"max_creditor_account"`
		Rate               float64           `toml:"rate"`
		Fields             map[string]string `toml:"fields"`
		Legacy             struct {
			URL      string            `toml:"url"`
			ClientID string            `toml:"client_id"`
			Fields   map[string]string `toml:"fields"`
			ShutDown bool              `toml:"shut_down"`
		} `toml:"legacy"`
	} `toml:"paycenter"`

	EES struct {
		endpoint
		URL            string   `toml:"url"`
		SubscriptionID string   `toml:"subscription_id"`
		InstID         string   `toml:"inst_id"`
		ProdEnv        string   `toml:"prod_env"`
		Username       string   `toml:"username"`
		PageSize       int      `toml:"page_size"`
		Timeout        duration `toml:"timeout"`
		MissingID      string   `toml:"missing_id"`
		SOAPAction     string   `toml:"soap_action"`
		TimeZone       string   `toml:"time_zone"`

		SearchHeader     string `toml:"search_header"`
		AuditUser        string `toml:"audit_user"`
		AuditWorkstation string `toml:"audit_workstation"`
		ConsumerProduct  string `toml:"consumer_product"`

		InboundCodes recon.InboundCodes `toml:"inbound_codes"`
	} `toml:"ees"`

	Transfers fileSettings      `toml:"transfers"`
	Statement statementSettings `toml:"statement"`
	Balances  balancesSettings  `toml:"balances"`

	Ledger struct {
		fileSettings
		Side             store.LedgerSide `toml:"side"`
		Inbox            string           `toml:"inbox"`
		QuietTime        duration         `toml:"quiet_time"`
		TransactionCodes []string         `toml:"transaction_codes"`
		FeeCodes         []string         `toml:"fee_codes"`
		FundingCodes     []string         `toml:"funding_codes"`
		MaxFee           amount           `toml:"max_fee"`
		Cutoff           cutoff           `toml:"cutoff"`
		ClosedAt         timeOfDay        `toml:"closed_at"`
		JXchange         coreSettings     `toml:"jxchange"`
	} `toml:"ledger"`

	Match struct {
		OutcomeGrace      duration         `toml:"outcome_grace"`
		EventGrace        duration         `toml:"event_grace"`
		PostingLagDays    int              `toml:"posting_lag_days"`
		OtherChannels     bool             `toml:"other_channels"`
		StartDate         toml.LocalDate   `toml:"start_date"`
		EventsSince       toml.LocalDate   `toml:"events_since"`
		Holidays          []toml.LocalDate `toml:"holidays"`
		AcceptUniquePairs bool             `toml:"accept_unique_pairs"`

		Summary []summarySettings `toml:"summary"`
	} `toml:"match"`

	Network struct {
		MaxAmount    amount    `toml:"max_amount"`
		RTPCutoff    timeOfDay `toml:"rtp_cutoff"`
		FedNowCutoff timeOfDay `toml:"fednow_cutoff"`
	} `toml:"network"`

	Liquidity liquiditySettings `toml:"liquidity"`

	Report struct {
		Dir                string `toml:"dir"`
		FullAccountNumbers bool   `toml:"full_account_numbers"`
	} `toml:"report"`

	Notify notifySettings `toml:"notify"`

	Run struct {
		StageTimeout duration `toml:"stage_timeout"`
	} `toml:"run"`

	Serve    serveSettings   `toml:"serve"`
	Schedule []entrySettings `toml:"schedule"`

	zone, eventZone *time.Location
}

// fileSettings say how one kind of file is read.
type fileSettings struct {
	Columns     map[string]string `toml:"columns"`
	Encoding    string            `toml:"encoding"`
	DateOrder   sheet.DateOrder   `toml:"date_order"`
	DecimalMark string            `toml:"decimal_mark"`

	DateFormat sheet.DateFormat `toml:"date_format"`
	// ImpliedDecimals has three states: unset, it refuses an amount that may be cents.
	ImpliedDecimals *bool               `toml:"implied_decimals"`
	SkipRows        map[string][]string `toml:"skip_rows"`
	IgnoreColumns   []string            `toml:"ignore_columns"`
}

func defaults() Settings {
	var s Settings
	s.Institution.Environment, s.Institution.TimeZone = "sandbox", easternZone
	s.PayCenter.API, s.PayCenter.Concurrency = recon.PIPA, 16
	s.PayCenter.Timeout, s.PayCenter.RetryWait = duration{30 * time.Second}, duration{500 * time.Millisecond}
	s.PayCenter.NotFoundAfter, s.PayCenter.MaxQueueAge = duration{15 * time.Minute}, duration{72 * time.Hour}
	s.PayCenter.LookAlikeWindow = duration{72 * time.Hour}
	s.EES.ProdEnv, s.EES.PageSize, s.EES.Timeout, s.EES.MissingID = "PROD", 500, duration{time.Minute}, "hold"
	s.EES.TimeZone = "UTC"
	longest := recon.LongestStored()
	s.PayCenter.MaxNotes, s.PayCenter.MaxCreditorName, s.PayCenter.MaxCreditorAccount = longest.Notes, longest.CreditorName, longest.CreditorAccount
	s.Ledger.Side, s.Ledger.QuietTime = store.CustomerSide, duration{2 * time.Second}
	s.Match.OutcomeGrace, s.Match.EventGrace, s.Match.PostingLagDays = duration{time.Hour}, duration{24 * time.Hour}, 1
	s.Network.MaxAmount = amount{10_000_000_00}
	s.Network.RTPCutoff, s.Network.FedNowCutoff = timeOfDay{24 * time.Hour}, timeOfDay{19*time.Hour + time.Minute}
	s.Ledger.MaxFee = amount{500_00}
	s.Ledger.ClosedAt = timeOfDay{5 * time.Hour}
	s.Ledger.JXchange = defaultCore()
	s.Report.Dir = "reports"
	s.Run.StageTimeout, s.Serve = duration{time.Hour}, defaultServe()
	s.Notify.Timeout, s.Notify.GiveUpAfter, s.Notify.Email.Port = duration{15 * time.Second}, duration{72 * time.Hour}, 587
	s.Notify.Email.Scope = mail.DefaultScope
	return s
}
