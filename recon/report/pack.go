package report

import (
	"cmp"
	"slices"
	"time"

	"payrecon/recon"
)

// Pack is the record of some days, as an examiner gets it.
type Pack struct {
	Institution     recon.Institution
	InstitutionName string
	recon.Range
	MadeAt  time.Time
	MadeBy  recon.Actor
	Program string
	// Versions are all that give any of its days, oldest first.
	Versions []*Version
	Days     []PackDay
	// Balances and BalanceGaps have each day as its final version does.
	Balances    []Balance
	BalanceGaps []BalanceGap
	// Untried are the business days whose final version says nothing of any balance.
	Untried      recon.Days
	Explanations []Explanation
	Rules        []PackRule
	Users        []User
}

// Version is what a pack says of an issued version.
type Version struct {
	Issue
	IssuedAt       time.Time
	Format, SHA256 string
	SignOff        SignOff
	// Standing is as it was issued.
	Standing Standing
	Checks   Checks
	// Packed is set if its file belongs in the pack.
	Packed bool
}

// Stands reports whether both people signed it, and nothing has since replaced it or put it out of date.
func (s SignOff) Stands() bool { return s.Signed() && s.SupersededBy == 0 && !s.OutOfDate() }

// PackDay is one day with the versions that speak for it. They are nil if no report gives the day.
type PackDay struct {
	Date recon.Date
	// Final is the newest version whose signatures stand, or else Latest. So a month's rerun does not unsign its days.
	Final, Latest *Version
	// LastSigned is the newest that both people signed, whether or not that stands.
	LastSigned *Version
	// prepared is set if any version has a first signature.
	prepared bool
}

// DayState says whether anyone answers for a day.
type DayState string

// The states. Only a DaySigned has signatures that stand.
const (
	DaySigned    DayState = "signed"
	DayOutOfDate DayState = "signed_out_of_date"
	DayReplaced  DayState = "signed_version_replaced"
	DayPrepared  DayState = "not_reviewed"
	DayUnsigned  DayState = "not_signed"
	DayNoReport  DayState = "no_report"
)

// DayStates lists them from the best to the worst.
func DayStates() []DayState {
	return []DayState{DaySigned, DayOutOfDate, DayReplaced, DayPrepared, DayUnsigned, DayNoReport}
}

// Label heads the days in that state.
func (s DayState) Label() string {
	switch s {
	case DaySigned:
		return "Signed by two people"
	case DayOutOfDate:
		return "Signed, but facts have come since"
	case DayReplaced:
		return "Signed, then replaced by a version that two people have not signed"
	case DayPrepared:
		return "Signed by a preparer, and by no reviewer"
	case DayUnsigned:
		return "Signed by nobody"
	default:
		return "In no report"
	}
}

// State is as of the making of the pack.
func (d PackDay) State() DayState {
	switch {
	case d.Final == nil:
		return DayNoReport
	case d.Final.SignOff.Stands():
		return DaySigned
	case d.Final.SignOff.Signed():
		return DayOutOfDate
	case d.LastSigned != nil:
		return DayReplaced
	case d.prepared:
		return DayPrepared
	default:
		return DayUnsigned
	}
}

// Choose finds each day's versions. Beside the final ones it packs whatever anyone signed, and each
// day's latest, which may show more than its signers saw.
func (p *Pack) Choose(versions []*Version) {
	p.Versions = slices.SortedFunc(slices.Values(versions), func(a, b *Version) int { return cmp.Compare(a.Version, b.Version) })
	p.Days = make([]PackDay, p.To-p.From+1)
	for _, v := range p.Versions {
		v.Packed = v.SignOff.Preparer != nil
		for date := max(v.Days.From, p.From); date <= min(v.Days.To, p.To); date++ {
			day := &p.Days[date-p.From]
			day.prepared = day.prepared || v.SignOff.Preparer != nil
			if day.Latest = v; v.SignOff.Signed() {
				day.LastSigned = v
			}
			if v.SignOff.Stands() || day.Final == nil || !day.Final.SignOff.Stands() {
				day.Final = v
			}
		}
	}
	for i := range p.Days {
		day := &p.Days[i]
		if day.Date = p.From + recon.Date(i); day.Latest != nil {
			day.Latest.Packed = true
		}
	}
}

// DaysIn lists the days in one state.
func (p *Pack) DaysIn(state DayState) recon.Days {
	return p.DaysWhere(func(d PackDay) bool { return d.State() == state })
}

// DaysWhere lists the days that pass a test.
func (p *Pack) DaysWhere(passes func(PackDay) bool) recon.Days {
	days := recon.Days{}
	for _, day := range p.Days {
		if passes(day) {
			days[day.Date] = true
		}
	}
	return days
}

// FinalFor lists the days whose final version has that number.
func (p *Pack) FinalFor(version int) recon.Days {
	return p.DaysWhere(func(d PackDay) bool { return d.Final != nil && d.Final.Version == version })
}

// TakeBalances keeps what a version proves of the days for which it is final.
func (p *Pack) TakeBalances(r Report) {
	final, tried := p.FinalFor(r.Version), recon.Days{}
	for _, b := range r.Balances {
		if final[b.Date] {
			p.Balances, tried[b.Date] = append(p.Balances, b), true
		}
	}
	// A version has its rails in order already.
	slices.SortStableFunc(p.Balances, func(a, b Balance) int { return cmp.Compare(a.Date, b.Date) })
	for _, gap := range r.BalanceGaps {
		for _, date := range gap.Days {
			if final[date] {
				p.addGap(gap, date)
				tried[date] = true
			}
		}
	}
	for _, day := range r.Days {
		if final[day.Date] && day.BusinessDay && !tried[day.Date] {
			if p.Untried == nil {
				p.Untried = recon.Days{}
			}
			p.Untried[day.Date] = true
		}
	}
}

func (p *Pack) addGap(like BalanceGap, date recon.Date) {
	at := slices.IndexFunc(p.BalanceGaps, func(g BalanceGap) bool { return g.Rail == like.Rail && g.Cause == like.Cause })
	if at < 0 {
		at, p.BalanceGaps = len(p.BalanceGaps), append(p.BalanceGaps, BalanceGap{Rail: like.Rail, Cause: like.Cause})
	}
	days := &p.BalanceGaps[at].Days
	place, _ := slices.BinarySearch(*days, date)
	*days = slices.Insert(*days, place, date)
}

// Explanation is an exception that two people closed, by a decision of its own or by a standing rule.
type Explanation struct {
	recon.Approval
	// Exception is what was wrong when it was last one, and Status how it stands now.
	Exception recon.Line
	Status    recon.ExceptionStatus
}

// PackEvidence is a file, with the explanation that was approved with it.
type PackEvidence struct {
	recon.Evidence
	Of *Explanation
}

// Evidence lists that of the pack's explanations.
func (p *Pack) Evidence() (files []PackEvidence) {
	for i := range p.Explanations {
		for _, file := range p.Explanations[i].Evidence {
			files = append(files, PackEvidence{file, &p.Explanations[i]})
		}
	}
	return files
}

// ReconcilingIDs lists the exceptions that stand between the balances on any day.
func (p *Pack) ReconcilingIDs() map[recon.ExceptionID]bool {
	ids := map[recon.ExceptionID]bool{}
	for _, b := range p.Balances {
		for _, item := range slices.Concat(b.Items, b.NoRail) {
			if item.Type != "" {
				ids[item.ID] = true
			}
		}
	}
	return ids
}

// BearsOn reports whether an explanation is of an exception that was open on some of the days.
func (e Explanation) BearsOn(days recon.Range) bool {
	approved := recon.DateOf(e.ApprovedAt)
	return days.Has(approved) || approved > days.To && e.Exception.Date <= days.To
}

// Logged are the days of the audit log that it holds. They run on to the last issue, signature or
// approval in it, since a day is closed after it has ended.
func (p *Pack) Logged() recon.Range {
	days := p.Range
	reach := func(at time.Time) { days.To = max(days.To, recon.DateOf(at)) }
	for _, v := range p.Versions {
		if last := cmp.Or(v.SignOff.Reviewer, v.SignOff.Preparer); last != nil {
			reach(last.At)
		} else if v.Packed {
			reach(v.IssuedAt)
		}
	}
	for _, e := range p.Explanations {
		reach(e.ApprovedAt)
		if e.ReopenedBy != "" {
			reach(e.ReopenedAt)
		}
	}
	return days
}

// PackRule is a standing rule, with its account masked.
type PackRule struct {
	recon.StandingRule
	Status recon.RuleStatus
}

// User is someone who can sign in, or could. It has no secret.
type User struct {
	Name string
	// Role goes with a password. Single sign-on brings its own, which the audit log gives at each sign-in.
	Role                   recon.Role
	SingleSignOn, Disabled bool
}
