package recon

import "time"

// ReportFormat is the version of a report's JSON.
const ReportFormat = 1

// Report is everything about a range of days, except its lines.
type Report struct {
	Format int `json:"format"`
	// Version numbers the institution's reports, from 1.
	Version     int         `json:"version"`
	Institution Institution `json:"institution"`
	Range
	// IssuedAt is in the institution's time zone.
	IssuedAt          time.Time `json:"issued_at"`
	Complete          bool      `json:"complete"`
	IncompleteBecause []string  `json:"incomplete_because"`
	Summary           Summary   `json:"summary"`
	// ByType has the open exceptions of each type that has any, in order of precedence.
	ByType []TypeTotal `json:"by_type"`
	Proof  Proof       `json:"proof"`
	Days   []Day       `json:"days"`
	Inputs Inputs      `json:"inputs"`
	// Actions are what people have done since the last report.
	Actions []ManualAction `json:"manual_actions"`
	// Lines counts the lines of each section. It has SectionMatched only when that was asked for.
	Lines map[Section]int `json:"lines"`
}

// Clean reports whether the range can be signed with nothing left to do.
func (r Report) Clean() bool {
	return r.Complete && r.Summary.OpenExceptions == 0 && r.Balanced()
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
}

// Summary holds a report's headline figures.
type Summary struct {
	Counts
	// OpenExceptions counts all that are listed, with those carried forward.
	OpenExceptions int `json:"open_exceptions"`
	// OpenAmount is the sum of their amounts.
	OpenAmount Cents `json:"open_amount"`
}

// Total is a count with its sum.
type Total struct {
	Count  int   `json:"count"`
	Amount Cents `json:"amount"`
}

// Add counts one more.
func (t *Total) Add(amount Cents) {
	t.Count++
	t.Amount += amount
}

// TypeTotal is the open exceptions of one type.
type TypeTotal struct {
	Type ExceptionType `json:"type"`
	Total
}

// Day is one day of a report's range.
type Day struct {
	Date          Date `json:"date"`
	BusinessDay   bool `json:"business_day"`
	LedgerCovered bool `json:"ledger_covered"`
	Counts
	Proof Proof `json:"proof"`
}

// Inputs say what a report was made from.
type Inputs struct {
	// Sources are the files, and the totals of pulled pages, that hold facts of the range.
	Sources []Source `json:"sources"`
	// Stages are the configured stages that the report depends on.
	Stages []StageInput `json:"stages"`
	// Problems are inputs that could not be used, each in a sentence.
	Problems []string `json:"problems"`
	// Events counts the range's events that are ours, and ForeignEvents those that are not.
	Events        int `json:"events"`
	ForeignEvents int `json:"foreign_events"`
	// Postings is the count and net of the range's postings, and OtherCodes of those among
	// them that their transaction code leaves out.
	Postings   Total `json:"postings"`
	OtherCodes Total `json:"other_codes"`
	// BeforeStart are the items that touch the range but are dated before the start date.
	BeforeStart Total `json:"before_start"`
	// Settings are those that the match depends on.
	Settings []Setting `json:"settings"`
}

// Source is one import, or all the pages pulled from one service.
type Source struct {
	// Kind is transfers, history, events or ledger.
	Kind     string    `json:"kind"`
	Name     string    `json:"name"`
	SHA256   string    `json:"sha256"`
	LoadedAt time.Time `json:"loaded_at"`
	Rows     int       `json:"rows"`
	Dates    Range     `json:"dates"`
}

// StageInput is when a stage that succeeded last began. It is zero if none has.
type StageInput struct {
	Stage       string    `json:"stage"`
	LastSuccess time.Time `json:"last_success,omitzero"`
}

// Setting is one setting's name and value, as text.
type Setting struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}
