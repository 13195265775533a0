package recon

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"
)

// SummaryRule says that the postings with some codes, on one post date, stand for that business day's payments.
type SummaryRule struct {
	Codes []string `json:"codes"`
	// Rail is empty for both, and Direction for one net entry.
	Rail      Rail      `json:"rail,omitempty"`
	Direction Direction `json:"direction,omitempty"`
}

func (r SummaryRule) takes(rail Rail, direction Direction) bool {
	return (r.Rail == "" || r.Rail == rail) && (r.Direction == "" || r.Direction == direction)
}

// Overlaps reports whether one payment could fall under both rules.
func (r SummaryRule) Overlaps(other SummaryRule) bool {
	return r.takes(cmp.Or(other.Rail, r.Rail), cmp.Or(other.Direction, r.Direction))
}

// HasCode reports whether the rule takes the postings with a transaction code.
func (r SummaryRule) HasCode(code string) bool { return CodeIn(r.Codes, code) }

func (r SummaryRule) on(day Date) SummaryKey { return SummaryKey{day, r.Rail, r.Direction} }

// SummaryRules do not overlap, in payments or in codes.
type SummaryRules []SummaryRule

// String is the form in which a report records them.
func (rules SummaryRules) String() string {
	texts := make([]string, len(rules))
	for i, rule := range rules {
		text, _ := json.Marshal(rule) // it holds only text
		texts[i] = string(text)
	}
	return strings.Join(texts, ", ")
}

func summaryRulesIn(text string) (rules SummaryRules, err error) {
	err = json.Unmarshal([]byte("["+text+"]"), &rules)
	return rules, err
}

func (rules SummaryRules) make(key SummaryKey) bool {
	return slices.ContainsFunc(rules, func(rule SummaryRule) bool { return rule.on(key.Day) == key })
}

// SummaryKey names what one rule sums on one day. The zero value names nothing.
type SummaryKey struct {
	Day       Date      `json:"day"`
	Rail      Rail      `json:"rail"`
	Direction Direction `json:"direction"`
}

const (
	summaryPrefix = "summary:"
	compactDate   = "20060102"
)

var (
	summaryRails      = map[string]Rail{"RTP": RTP, "FEDNOW": FedNow, "ALL": ""}
	summaryDirections = map[string]Direction{"IN": Inbound, "OUT": Outbound, "NET": ""}
	summaryReference  = regexp.MustCompile(`SUM-(\d{8})-(RTP|FEDNOW|ALL)-(IN|OUT|NET)`)
)

// Reference is what a correcting posting quotes, such as SUM-20261005-RTP-IN.
func (k SummaryKey) Reference() string {
	if k.Day == 0 {
		return ""
	}
	direction := map[Direction]string{Inbound: "IN", Outbound: "OUT", "": "NET"}[k.Direction]
	return fmt.Sprintf("SUM-%s-%s-%s", k.Day.utc().Format(compactDate), strings.ToUpper(cmp.Or(string(k.Rail), "ALL")), direction)
}

// ItemKey is that of the day's summary.
func (k SummaryKey) ItemKey() ItemKey { return ItemKey(summaryPrefix + k.Reference()) }

// SummaryQuoted finds the summary whose reference a text holds, in any case. A text that holds several names none.
func SummaryQuoted(text string) (key SummaryKey) {
	if strings.Count(text, "-") < 3 {
		return key
	}
	for _, found := range summaryReference.FindAllStringSubmatch(strings.ToUpper(text), -1) {
		day, err := time.Parse(compactDate, found[1])
		quoted := SummaryKey{DateOf(day), summaryRails[found[2]], summaryDirections[found[3]]}
		if err != nil || !Plausible(day) || key.Day != 0 && key != quoted {
			return SummaryKey{}
		}
		key = quoted
	}
	return key
}

// payments says in words what the summary stands for.
func (k SummaryKey) payments(count int) string {
	return Quantity(count, PhraseWith(" ", string(k.Direction), string(k.Rail), "payment"))
}

// summaryOf is the summary that stands for a payment, if any does.
func (r Rules) summaryOf(it *Item) SummaryKey {
	if it.Status.Outcome == Accepted && len(it.Postings) == 0 {
		for _, rule := range r.Match.Summaries {
			if rule.takes(it.Rail(), it.Direction()) {
				return rule.on(r.BusinessDay(it, 0))
			}
		}
	}
	return SummaryKey{}
}

// lacksRail reports a payment that may be in a summary, though no event says which.
func (r Rules) lacksRail(it *Item) bool {
	return it.Rail() == "" && it.Summary.Day == 0 &&
		slices.ContainsFunc(r.Match.Summaries, func(rule SummaryRule) bool { return rule.takes(rule.Rail, it.Direction()) })
}

// SummaryDays are those whose summaries may hold, or have held, a payment or a posting of some days.
func (r Rules) SummaryDays(days Range) Range {
	return Range{days.From, r.Match.Calendar.due(days.To+1, 0)}
}

// SummedFrom are the days on which the payments in some days' summaries were made.
func (r Rules) SummedFrom(days Range) Range {
	if len(r.Match.Summaries) > 0 && days.From != 0 {
		days.From = r.Match.Calendar.BusinessDayBefore(days.From)
	}
	return days
}
