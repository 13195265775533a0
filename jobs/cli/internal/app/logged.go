package app

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"payrecon/recon"
	"payrecon/sql/pg"
)

// WorkAs names who answers for imports, and for a change of the settings.
func (a *App) WorkAs(by recon.Actor) {
	a.DB.Operator = pg.Operator{By: by, Settings: a.settings.loggedSettings(), Now: a.Clock}
}

// settingList is settings as a record shows them.
type settingList []recon.Setting

func (l *settingList) add(name string, value any) {
	*l = append(*l, recon.Setting{Name: name, Value: strings.Trim(fmt.Sprint(value), "[]")})
}

// matchSettings lists, for a report's record, every setting that can change a verdict.
func (s Settings) matchSettings() []recon.Setting {
	var listed settingList
	add := listed.add
	reading := s.Rules().Reading
	add("institution.time_zone", s.Institution.TimeZone)
	add("paycenter.api", s.PayCenter.API)
	add("paycenter.not_found_after", s.PayCenter.NotFoundAfter)
	add("ees.inst_id", recon.OwnerSetting(reading.InstID))
	add("ees.prod_env", recon.OwnerSetting(reading.ProdEnv))
	add("ees.time_zone", s.EES.TimeZone)
	add("ees.missing_id", s.EES.MissingID)
	add(recon.InboundCodesSetting, s.EES.InboundCodes)
	add("ledger.side", s.Ledger.Side)
	add("ledger.transaction_codes", s.Ledger.TransactionCodes)
	add("ledger.fee_codes", s.Ledger.FeeCodes)
	add("ledger.max_fee", s.Ledger.MaxFee.Cents)
	add("ledger.funding_codes", s.Ledger.FundingCodes)
	add("ledger.cutoff", s.Ledger.Cutoff)
	add("match.outcome_grace", s.Match.OutcomeGrace)
	add("match.event_grace", s.Match.EventGrace)
	add("match.posting_lag_days", s.Match.PostingLagDays)
	add("match.other_channels", s.Match.OtherChannels)
	add("match.start_date", dateOf(s.Match.StartDate))
	add("match.events_since", dateOf(s.Match.EventsSince))
	add("match.holidays", datesOf(s.Match.Holidays))
	add("match.accept_unique_pairs", s.Match.AcceptUniquePairs)
	add("match.summary", s.summaryRules())
	add("network.rtp_cutoff", s.Network.RTPCutoff)
	add("network.fednow_cutoff", s.Network.FedNowCutoff)
	return listed
}

// loggedSettings are those that judge stored facts, and those that decide which facts come, how
// they are read, and what a report needs to be complete.
func (s Settings) loggedSettings() []recon.Setting {
	logged := settingList(s.matchSettings())
	add := logged.add
	// An address may hold a secret, and may differ from host to host.
	addPlace := func(name, place string) {
		if place != "" {
			place = "set"
		}
		add(name, place)
	}
	addFile := func(table string, f fileSettings) {
		add(table+".columns", pairs(f.Columns))
		add(table+".encoding", f.Encoding)
		add(table+".date_order", f.DateOrder)
		add(table+".decimal_mark", f.DecimalMark)
		add(table+".date_format", f.DateFormat)
		implied := ""
		if f.ImpliedDecimals != nil {
			implied = strconv.FormatBool(*f.ImpliedDecimals)
		}
		add(table+".implied_decimals", implied)
		skips := map[string]string{}
		for title, values := range f.SkipRows {
			skips[title] = strings.Join(values, "|")
		}
		add(table+".skip_rows", pairs(skips))
		add(table+".ignore_columns", strings.Join(f.IgnoreColumns, ", "))
	}
	hub, core := s.PayCenter, s.Ledger.JXchange
	addPlace("paycenter.url", hub.URL)
	add("paycenter.fields", pairs(hub.Fields))
	addPlace("paycenter.legacy.url", hub.Legacy.URL)
	add("paycenter.legacy.fields", pairs(hub.Legacy.Fields))
	add("paycenter.legacy.shut_down", hub.Legacy.ShutDown)
	add("paycenter.max_queue_age", hub.MaxQueueAge)
	add("paycenter.max_amount", hub.MaxAmount.Cents)
	add("paycenter.daily_limit", hub.DailyLimit.Cents)
	add("paycenter.approval_above", hub.ApprovalAbove.Cents)
	add("paycenter.look_alike_window", hub.LookAlikeWindow)
	add("paycenter.max_notes", hub.MaxNotes)
	add("paycenter.max_creditor_name", hub.MaxCreditorName)
	add("paycenter.max_creditor_account", hub.MaxCreditorAccount)
	add("network.max_amount", s.Network.MaxAmount.Cents)
	addPlace("ees.url", s.EES.URL)
	addFile("transfers", s.Transfers)
	addRailFile := func(table string, f railFileSettings) {
		addFile(table, f.fileSettings)
		addPlace(table+".inbox", f.Inbox)
		add(table+".default_rail", f.DefaultRail)
		add(table+".values", pairs(f.Values))
	}
	addRailFile("statement", s.Statement.railFileSettings)
	add("statement.item_columns", pairs(s.Statement.ItemColumns))
	add("statement.account", s.Statement.Account.accounts())
	add("statement.rails", s.Statement.Rails)
	addRailFile("balances", s.Balances.railFileSettings)
	add("balances.funds_side", s.Balances.FundsSide)
	addFile("ledger", s.Ledger.fileSettings)
	addPlace("ledger.inbox", s.Ledger.Inbox)
	add("ledger.closed_at", s.Ledger.ClosedAt)
	addPlace("ledger.jxchange.url", core.URL)
	add("ledger.jxchange.accounts", core.Accounts) // which print masked
	add("ledger.jxchange.gl_account", core.GLAccount)
	add("ledger.jxchange.gl_branch", core.GLBranch)
	add("ledger.jxchange.gl_cost_centers", core.GLCostCenters)
	add("ledger.jxchange.gl_products", core.GLProducts)
	add("ledger.jxchange.core", core.Core)
	add("ledger.jxchange.checking_type", core.CheckingType)
	add("ledger.jxchange.savings_type", core.SavingsType)
	add("ledger.jxchange.no_account_codes", core.NoAccountCodes)
	return logged
}

func pairs(table map[string]string) string {
	var listed []string
	for _, key := range slices.Sorted(maps.Keys(table)) {
		listed = append(listed, key+"="+table[key])
	}
	return strings.Join(listed, ", ")
}
