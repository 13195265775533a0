package report

import (
	"fmt"

	"payrecon/recon"
)

// fewestToSuspectASetting keeps one break on a quiet day from being blamed on the settings.
const fewestToSuspectASetting = 5

// LikelyCause is one mistake that would account for most of a report's exceptions.
type LikelyCause struct {
	Text string `json:"text"`
	// Setting is the one to check first.
	Setting string `json:"setting"`
}

// suspects has what most often lies behind a flood of each type.
var suspects = map[recon.ExceptionType]LikelyCause{
	recon.IDConflict:            {"the history file may pair track ids with the wrong request ids", "transfers.columns"},
	recon.HeldEvent:             {"the events may come without an EventUniqueId", "ees.missing_id"},
	recon.OutcomeConflict:       {"the events may be read by the codes of the wrong API", "paycenter.api"},
	recon.DuplicatePayment:      {"another system may be sending the same requests: pause dispatch", "paycenter.send"},
	recon.SettledByHand:         {"outcomes are being recorded by hand, so lookups may not be working", "paycenter.url"},
	recon.UnknownStatus:         {"the events may be read by the codes of the wrong API", "paycenter.api"},
	recon.OutcomeUnknown:        {"neither events nor lookups are bringing outcomes", "ees.subscription_id"},
	recon.EventWithoutRequest:   {"the bank may also send through other systems", "match.other_channels"},
	recon.NetworkOnly:           {"the events of those days may not be loaded, or the record may hold another provider's payments", "ees.subscription_id"},
	recon.NotOnStatement:        {"the record's dates, directions or references may be read wrongly", "statement.columns"},
	recon.StatementDifference:   {"the network's day may end at another time", "network.rtp_cutoff and network.fednow_cutoff"},
	recon.BalanceDifference:     {"the books' balance may be another account's, or have the other sign", "the balances file"},
	recon.DuplicatePosting:      {"the ledger may be loaded twice, with and without posting ids, or hold both sides of each entry", "ledger.columns"},
	recon.UnexpectedPosting:     {"the ledger's signs may be the reverse of the customers'", "ledger.side"},
	recon.AmountMismatch:        {"the ledger's amounts may be read wrongly", "ledger.decimal_mark"},
	recon.SummaryMismatch:       {"the core's day may end at another time, or its entries stand for other payments", "ledger.cutoff and match.summary"},
	recon.AccountMismatch:       {"the ledger may be a clearing account's, and not the customers'", "ledger.side"},
	recon.ExcessReturn:          {"the events of unrelated payments may quote one another's ids, or be read by the wrong codes", "ees.inbound_codes"},
	recon.MissingReversal:       {"refunds may post later than is allowed for, or be left out of the export", "match.posting_lag_days"},
	recon.MissingPosting:        {"postings may come later than is allowed for, or be left out of the export", "match.posting_lag_days"},
	recon.MissingEvent:          {"events may not have been subscribed to when these were sent", "match.events_since"},
	recon.PostingWithoutPayment: {"the ledger may hold entries that are not instant payments", "ledger.transaction_codes"},
	recon.NotSent:               {"payments may be waiting while sending is off, or be stopped by a limit", "paycenter.send"},
}

// diagnose returns nil unless one cause seems to be behind most items. listed counts the items
// dated in the range, and byType their exceptions.
func diagnose(inputs Inputs, byType map[recon.ExceptionType]recon.Total, listed int) *LikelyCause {
	if inputs.Events == 0 && inputs.OtherOwner != "" {
		return &LikelyCause{fmt.Sprintf("Every payment event was another institution's: they carry %s.", inputs.OtherOwner), "ees.inst_id and ees.prod_env"}
	}
	floods := func(count int) bool { return count >= fewestToSuspectASetting && 2*count > listed }
	if unposted := byType[recon.MissingPosting]; floods(unposted.Count) {
		if cause := summedInstead(unposted, byType[recon.PostingWithoutPayment]); cause != nil {
			return cause
		}
	}
	// Postings that cannot be tied make two exceptions each, so neither type alone takes over half.
	if pairs := min(byType[recon.MissingPosting].Count, byType[recon.PostingWithoutPayment].Count); pairs >= fewestToSuspectASetting && floods(2*pairs) {
		return &LikelyCause{fmt.Sprintf("%d payments lack a posting while as many postings lack a payment: the ledger's receipt ids may not be read.", pairs), "ledger.columns"}
	}
	for _, kind := range recon.ExceptionTypes() {
		if count, suspect := byType[kind].Count, suspects[kind]; floods(count) {
			return &LikelyCause{fmt.Sprintf("%d of %d items have the exception %q: %s.", count, listed, kind.Title(), suspect.Text), suspect.Setting}
		}
	}
	return nil
}
