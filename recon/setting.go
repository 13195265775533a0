package recon

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Setting is one setting's name and value, as text.
type Setting struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// laterSettings are those that a report of an earlier release did not record, with the values that judge as it did.
var laterSettings = []Setting{{InboundCodesSetting, ""}, {"ledger.fee_codes", ""}, {"ledger.funding_codes", ""}, {"match.summary", ""}, {"ees.time_zone", "UTC"}}

// withUnrecorded completes the settings that a report recorded, if it recorded any.
func withUnrecorded(recorded []Setting) []Setting {
	for _, later := range laterSettings {
		if len(recorded) > 0 && !slices.ContainsFunc(recorded, func(s Setting) bool { return s.Name == later.Name }) {
			recorded = append(slices.Clip(recorded), later)
		}
	}
	return recorded
}

// With gives the rules under settings as a report recorded them. One that no rule reads changes nothing.
func (r Rules) With(settings ...Setting) (Rules, error) {
	for _, s := range settings {
		if err := r.set(s); err != nil {
			return r, fmt.Errorf("the recorded setting %s: %w", s.Name, err)
		}
	}
	return r, nil
}

func (r *Rules) set(s Setting) (err error) {
	switch s.Name {
	case "institution.time_zone":
		r.Zone, err = time.LoadLocation(s.Value)
	case "ledger.transaction_codes":
		r.Match.TransactionCodes = codesIn(s.Value, r.Match.TransactionCodes)
	case "ledger.fee_codes":
		r.Match.FeeCodes = codesIn(s.Value, r.Match.FeeCodes)
	case "ledger.funding_codes":
		r.Match.FundingCodes = codesIn(s.Value, r.Match.FundingCodes)
	case "ledger.max_fee":
		r.Match.MaxFee, err = ParseCents(s.Value)
	case "ledger.side":
		r.Match.ClearingLedger = s.Value == "settlement"
	case "match.summary":
		r.Match.Summaries, err = summaryRulesIn(s.Value)
	case "ledger.cutoff":
		r.Match.LedgerCutoff, err = sinceMidnight(cmp.Or(s.Value, "00:00"))
	case "match.outcome_grace":
		r.Match.OutcomeGrace, err = time.ParseDuration(s.Value)
	case "match.event_grace":
		r.Match.EventGrace, err = time.ParseDuration(s.Value)
	case "match.posting_lag_days":
		r.Match.PostingLagDays, err = strconv.Atoi(s.Value)
	case "match.other_channels":
		r.Match.OtherChannels, err = strconv.ParseBool(s.Value)
	case "match.start_date":
		err = r.Match.StartDate.UnmarshalText([]byte(s.Value))
	case "match.events_since":
		err = r.Match.EventsSince.UnmarshalText([]byte(s.Value))
	case "match.holidays":
		r.Match.Calendar.Holidays, err = datesIn(s.Value)
	case "match.accept_unique_pairs":
		r.Reading.AcceptUniquePairs, err = strconv.ParseBool(s.Value)
	case "network.rtp_cutoff":
		r.Cutoffs.RTP, err = sinceMidnight(s.Value)
	case "network.fednow_cutoff":
		r.Cutoffs.FedNow, err = sinceMidnight(s.Value)
	default:
		err = r.Reading.set(s)
	}
	return err
}

func (r *ReadingRules) set(s Setting) (err error) {
	switch s.Name {
	case "paycenter.api":
		r.API = API(s.Value)
	case "paycenter.not_found_after":
		r.NotFoundAfter, err = time.ParseDuration(s.Value)
	case "ees.inst_id":
		r.InstID = OwnerInEvents(s.Value)
	case "ees.prod_env":
		r.ProdEnv = OwnerInEvents(s.Value)
	case "ees.time_zone":
		r.EventZone, err = time.LoadLocation(s.Value)
	case "ees.missing_id":
		r.KeyByContent = s.Value == "content"
	case InboundCodesSetting:
		r.InboundCodes, err = parseInboundCodes(s.Value)
	}
	return err
}

// codesIn reads a list of codes with spaces between. A code may hold a space itself, so each run of words counts as
// one, unless the text is that of the current list.
func codesIn(text string, current []string) (codes []string) {
	if text == strings.Join(current, " ") {
		return current
	}
	words := strings.Fields(text)
	for first := range words {
		for end := first + 1; end <= len(words); end++ {
			codes = append(codes, strings.Join(words[first:end], " "))
		}
	}
	return codes
}

func datesIn(text string) (dates []Date, err error) {
	for word := range strings.FieldsSeq(text) {
		day, err := ParseDate(word)
		if err != nil {
			return nil, err
		}
		dates = append(dates, day)
	}
	return dates, nil
}

func sinceMidnight(clock string) (time.Duration, error) {
	return time.ParseDuration(strings.Replace(clock, ":", "h", 1) + "m")
}
