package app

import (
	"cmp"
	"strings"
	"time"

	"payrecon/jobs"
	"payrecon/jobs/internal/ingest"
	"payrecon/jobs/internal/pay"
	"payrecon/jobs/internal/publish"
	"payrecon/jobs/internal/wire/ees"
	"payrecon/jobs/internal/wire/paycenter"
	"payrecon/jobs/internal/wire/sheet"
	"payrecon/recon"
	"payrecon/sql/store"
)

// easternZone is the one in which both networks state their cutoffs.
const easternZone = "America/New_York"

// Rules are the settings as recon takes them.
func (s Settings) Rules() recon.Rules {
	eastern, _ := time.LoadLocation(easternZone) // the zone files are embedded
	return recon.Rules{
		Institution:     recon.Institution{RoutingNumber: s.Institution.RoutingNumber, Environment: s.Institution.Environment},
		Zone:            s.zone,
		MaxAmount:       s.Network.MaxAmount.Cents,
		MaxLengths:      recon.MaxLengths{Notes: s.PayCenter.MaxNotes, CreditorName: s.PayCenter.MaxCreditorName, CreditorAccount: s.PayCenter.MaxCreditorAccount},
		LookAlikeWindow: s.PayCenter.LookAlikeWindow.Duration,
		ApprovalAbove:   s.PayCenter.ApprovalAbove.Cents,
		Floors:          s.Floors(),
		Reading: recon.ReadingRules{
			InstID:  recon.OwnerInEvents(cmp.Or(s.EES.InstID, string(s.Institution.RoutingNumber))),
			ProdEnv: recon.OwnerInEvents(strings.ToUpper(s.EES.ProdEnv)), EventZone: s.eventZone,
			KeyByContent: s.EES.MissingID == "content", InboundCodes: s.EES.InboundCodes, API: s.PayCenter.API,
			NotFoundAfter: s.PayCenter.NotFoundAfter.Duration, AcceptUniquePairs: s.Match.AcceptUniquePairs,
		},
		Match: recon.MatchRules{
			OutcomeGrace: s.Match.OutcomeGrace.Duration, EventGrace: s.Match.EventGrace.Duration,
			PostingLagDays: s.Match.PostingLagDays, OtherChannels: s.Match.OtherChannels,
			StartDate: dateOf(s.Match.StartDate), EventsSince: dateOf(s.Match.EventsSince),
			Calendar: recon.Calendar{Holidays: datesOf(s.Match.Holidays)}, TransactionCodes: s.Ledger.TransactionCodes,
			FeeCodes: s.Ledger.FeeCodes, FundingCodes: s.Ledger.FundingCodes, MaxFee: s.Ledger.MaxFee.Cents,
			LedgerCutoff: s.Ledger.Cutoff.sinceMidnight, Summaries: s.summaryRules(), ClearingLedger: s.Ledger.Side == store.SettlementSide,
		},
		Cutoffs:     recon.Cutoffs{Zone: eastern, RTP: s.Network.RTPCutoff.sinceMidnight, FedNow: s.Network.FedNowCutoff.sinceMidnight},
		RecordRails: s.Statement.Rails,
	}
}

// Config is the settings as the jobs take them, still without secrets.
func (s Settings) Config() jobs.Config {
	hub, events := s.PayCenter, s.EES
	sending := paycenter.Config{
		URL: hub.URL, ClientID: hub.ClientID, API: hub.API, Fields: hub.Fields, Institution: s.Rules().Institution,
		Timeout: hub.Timeout.Duration, Concurrency: hub.Concurrency, Rate: hub.Rate,
	}
	following := sending
	following.URL, following.ClientID, following.Fields = hub.Legacy.URL, hub.Legacy.ClientID, hub.Legacy.Fields
	following.API, following.Table = recon.Legacy, "paycenter.legacy"
	ledgerFiles := s.Ledger.options(s.zone)
	ledgerFiles.Settlement = s.Ledger.Side == store.SettlementSide
	return jobs.Config{
		PayCenter: pay.Config{
			Config: sending, Legacy: following, LegacyShutDown: hub.Legacy.ShutDown,
			Send: hub.Send, RetryWait: hub.RetryWait.Duration,
			Limits: recon.Limits{MaxQueueAge: hub.MaxQueueAge.Duration, MaxAmount: hub.MaxAmount.Cents, DailyLimit: hub.DailyLimit.Cents, NoFees: hub.API == recon.Legacy},
		},
		Config: ingest.Config{
			EES: ees.Config{
				URL: events.URL, SubscriptionID: events.SubscriptionID, Username: events.Username,
				PageSize: events.PageSize, Timeout: events.Timeout.Duration, SOAPAction: events.SOAPAction, SearchHeader: events.SearchHeader,
				AuditUser: events.AuditUser, AuditWorkstation: events.AuditWorkstation, ConsumerProduct: events.ConsumerProduct,
			},
			Ledger: ingest.LedgerConfig{
				Files: ledgerFiles, Inbox: s.Ledger.Inbox, QuietTime: s.Ledger.QuietTime.Duration,
				ClosedAt: s.Ledger.ClosedAt.sinceMidnight, JXchange: s.Ledger.JXchange.config(sending.Institution),
			},
			TransferFiles: s.Transfers.options(s.zone), StatementFiles: s.statementFiles(), BalanceFiles: s.balanceFiles(),
			StatementAccounts: s.Statement.Account.accounts(), StatementInbox: s.Statement.Inbox, BalancesInbox: s.Balances.Inbox,
		},
		Notify:    s.Notify.config(s.Serve.PublicURL),
		Reporting: publish.Config{Dir: s.Report.Dir, InstitutionName: s.Institution.Name, FullAccounts: s.Report.FullAccountNumbers, Settings: s.matchSettings()},
	}
}

func (f fileSettings) options(zone *time.Location) sheet.Options {
	return sheet.Options{
		Columns: f.Columns, Encoding: f.Encoding, DateOrder: f.DateOrder, DateFormat: f.DateFormat, DecimalMark: f.DecimalMark,
		ImpliedDecimals: f.ImpliedDecimals, SkipRows: f.SkipRows, IgnoreColumns: f.IgnoreColumns, Zone: zone,
	}
}
