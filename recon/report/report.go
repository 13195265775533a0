// Package report adds verdicts up to a [Report] with its [Proof], and says how that report stands.
package report

import (
	"fmt"
	"time"

	"payrecon/recon"
)

// reportFormat is the version of a report's JSON.
const reportFormat = 1

// Report is everything about a range of days, except its lines.
type Report struct {
	Format int `json:"format"`
	// Version numbers the institution's reports, from 1.
	Version         int               `json:"version"`
	Institution     recon.Institution `json:"institution"`
	InstitutionName string            `json:"institution_name,omitempty"`
	// Preview marks a report that was not issued. Its Version is 0.
	Preview bool `json:"preview,omitempty"`
	recon.Range
	// IssuedAt is in the institution's time zone.
	IssuedAt time.Time `json:"issued_at"`
	// Program is the version of payrecon that issued it.
	Program           string   `json:"program"`
	Complete          bool     `json:"complete"`
	IncompleteBecause []string `json:"incomplete_because"`
	Summary           Summary  `json:"summary"`
	// ByType has the open exceptions of each type that has any, in order of precedence.
	ByType []TypeTotal `json:"by_type"`
	Ages   []AgeBand   `json:"ages"`
	// LikelyCause is set when one mistake in the settings would account for most of it.
	LikelyCause *LikelyCause `json:"likely_cause,omitempty"`
	// UnmappedCodes are the inbound codes behind open exceptions.
	UnmappedCodes UnmappedCodes `json:"unmapped_codes,omitempty"`
	// Prior is nil when no report has given the day before the range.
	Prior *PriorPeriod `json:"prior_period,omitempty"`
	// Revises is nil for the first version of a range.
	Revises *Revision `json:"revises,omitempty"`
	// Removed has the lines of SectionRemoved, by setting.
	Removed []recon.Removal `json:"removed_totals,omitempty"`
	Proof   Proof           `json:"proof"`
	Days    []Day           `json:"days"`
	Inputs  Inputs          `json:"inputs"`
	// Balances has each day and rail for which the network's closing balance and the books' are both loaded.
	Balances []Balance `json:"balances,omitempty"`
	// BalanceGaps say why the other business days have none, by rail and cause.
	BalanceGaps []BalanceGap `json:"balance_gaps,omitempty"`
	// Findings say which check each listed item fails, in order of check and rail.
	Findings []Findings `json:"findings,omitempty"`
	// Fees has each month of the range in which any was stated or collected.
	Fees []MonthFees `json:"fees_by_month,omitempty"`
	// UncheckedFunding is the range's funding that no record of the network's bears out.
	UncheckedFunding Funding `json:"unchecked_funding,omitzero"`
	// StandingRules are those that explain any line, by name.
	StandingRules []RuleTotal `json:"standing_rules,omitempty"`
	// Actions are what people have done that bears on the range, or that no report has listed.
	Actions []recon.ManualAction `json:"manual_actions"`
	// Lines counts the lines of each section. It has SectionMatched only when that was asked for,
	// SectionChanges only when it revises a version, and SectionRemoved and SectionCorrected only when they have lines.
	Lines map[Section]int `json:"lines"`
}

// Edition names its version, or says that it has none.
func (r Report) Edition() string {
	if r.Preview {
		return "PREVIEW, not issued"
	}
	return fmt.Sprint("version ", r.Version)
}

// Clean reports whether the range could be signed, as it was issued, with nothing left to do.
func (r Report) Clean() bool { return r.Standing(SignOff{}).Clean() }

// StatementDifferences counts the days and rails on which the network's statement differs from our figures, unless that is explained.
func (r Report) StatementDifferences() int {
	count := r.UnlistedDifferences()
	for _, open := range r.ByType {
		if open.Type == recon.StatementDifference {
			count += open.Count
		}
	}
	return count
}

// UnlistedDifferences counts those of a version from the first release, which made no exception of them.
func (r Report) UnlistedDifferences() (count int) {
	for _, day := range r.Days {
		for _, rail := range day.Rails {
			if rail.Record == nil && rail.DiffersFromStatement() {
				count++
			}
		}
	}
	return count
}

// Revision says how a rerun differs from the last version of its range.
type Revision struct {
	Version int `json:"version"`
	// New, Cleared, Changed, Removed and Explained count open exceptions.
	New       int `json:"new"`
	Cleared   int `json:"cleared"`
	Changed   int `json:"changed"`
	Removed   int `json:"removed,omitempty"`
	Explained int `json:"explained,omitempty"`
	// Proof is that version's.
	Proof Proof `json:"proof"`
}

// Counts words the changes.
func (r Revision) Counts() string {
	counts := fmt.Sprintf("%d new, %d cleared, %d changed", r.New, r.Cleared, r.Changed)
	if r.Explained > 0 {
		counts += fmt.Sprintf(", %d explained", r.Explained)
	}
	if r.Removed > 0 {
		counts += fmt.Sprintf(", %d removed by a setting", r.Removed)
	}
	return counts
}

// Balanced reports whether the proof accounts for every cent, on every day.
func (r Report) Balanced() bool {
	for _, day := range r.Days {
		if day.Proof.Unexplained != 0 {
			return false
		}
	}
	return r.Proof.Unexplained == 0
}

// Counts count the items dated in a range, or on a day.
type Counts struct {
	Items      int `json:"items"`
	Matched    int `json:"matched"`
	Waiting    int `json:"waiting"`
	Exceptions int `json:"exceptions"`
	Explained  int `json:"explained"`
}

// Summary holds a report's headline figures.
type Summary struct {
	Counts
	// OpenExceptions counts all that are listed, with those carried forward.
	OpenExceptions int `json:"open_exceptions"`
	// OpenAmount is the sum of their amounts.
	OpenAmount recon.Cents `json:"open_amount"`
	// AtRisk is the money that they may cost someone.
	AtRisk recon.Cents `json:"at_risk"`
	// NewExceptions and OlderExceptions split them by whether version Since listed them, and Cleared
	// counts those that it listed and that have ended, other than by a setting or an explanation. That is the last report
	// to end on an earlier day, or 0 if there is none.
	NewExceptions   int `json:"new_exceptions"`
	OlderExceptions int `json:"older_exceptions"`
	Cleared         int `json:"cleared"`
	Since           int `json:"since_version"`
	// NewlyExplained counts those that it listed and that two people have closed, or promised to correct.
	NewlyExplained int `json:"newly_explained,omitempty"`
	// WaitingAmount is the sum of the lines of SectionWaiting.
	WaitingAmount recon.Cents `json:"waiting_amount,omitempty"`
	// Late are the waiting payments whose postings should be in the ledger already, with those carried forward.
	Late recon.Total `json:"late,omitzero"`
	// Removed counts the exceptions that a change of settings ended.
	Removed int `json:"removed,omitempty"`
}

// TypeTotal is the open exceptions of one type.
type TypeTotal struct {
	Type recon.ExceptionType `json:"type"`
	recon.Total
}

// Day is one day of a report's range.
type Day struct {
	Date          recon.Date `json:"date"`
	BusinessDay   bool       `json:"business_day"`
	LedgerCovered bool       `json:"ledger_covered"`
	Counts
	Proof Proof `json:"proof"`
	// Rails has RTP, FedNow and, if any payment's rail is not known, a third entry.
	Rails       []RailDay   `json:"rails"`
	Outstanding RollForward `json:"outstanding"`
	// StatedFees are those that the events of the day's accepted payments give.
	StatedFees recon.Total `json:"stated_fees,omitzero"`
}

// Inputs say what a report was made from.
type Inputs struct {
	// Sources are the files, and the totals of pulled pages, that hold facts of the range.
	Sources []Source `json:"sources"`
	// Stages are the configured stages that the report depends on.
	Stages []StageInput `json:"stages"`
	// Problems are inputs that could not be used, each in a sentence.
	Problems []string `json:"problems"`
	// Unloaded are the days of the range whose date is in the name of an inbox file that was not loaded.
	Unloaded recon.Days `json:"-"`
	// Events counts the range's events that are ours, and ForeignEvents those that are not.
	Events        int `json:"events"`
	ForeignEvents int `json:"foreign_events"`
	// OtherOwner is the InstId and ProdEnv of one payment event that was another institution's.
	OtherOwner string `json:"other_owner,omitempty"`
	// Postings is the count and net of the range's postings, and OtherCodes of those among
	// them that their transaction code leaves out.
	Postings   recon.Total `json:"postings"`
	OtherCodes recon.Total `json:"other_codes"`
	// BeforeStart are the items that touch the range but are left unjudged, as from before the start date.
	BeforeStart recon.Total `json:"before_start"`
	// Settings are those that the match depends on.
	Settings []recon.Setting `json:"settings"`
}

// Source is one import, or all the pages pulled from one service.
type Source struct {
	// Kind is transfers, history, events, ledger or statement.
	Kind     string      `json:"kind"`
	Name     string      `json:"name"`
	SHA256   string      `json:"sha256"`
	LoadedAt time.Time   `json:"loaded_at"`
	Rows     int         `json:"rows"`
	Dates    recon.Range `json:"dates"`
}

// StageInput is when a stage that succeeded last began. It is zero if none has.
type StageInput struct {
	Stage       string    `json:"stage"`
	LastSuccess time.Time `json:"last_success,omitzero"`
}

// Section is one of a report's lists.
type Section string

// The sections.
const (
	SectionExceptions Section = "exceptions"
	SectionWaiting    Section = "waiting"
	// SectionBridge lists each item that differs between network and ledger within the range.
	SectionBridge  Section = "bridge"
	SectionMatched Section = "matched"
	// SectionReturns lists the returns that are dated in the range. A report has it only when there are any.
	SectionReturns Section = "returns"
	// SectionExplained lists the explained items that are dated in the range, or were open in it.
	SectionExplained Section = "explained"
	// SectionCorrected lists the items that a correction of the range has put right.
	SectionCorrected Section = "corrected"
	// SectionPriorPeriod lists the items whose late facts change a day before the range.
	SectionPriorPeriod Section = "prior_period_changes"
	// SectionChanges lists the exceptions in which a rerun differs from the last version of its range.
	SectionChanges Section = "changes"
	// SectionRemoved lists the exceptions that a change of settings ended, as they last were.
	SectionRemoved Section = "removed_by_settings"
)
