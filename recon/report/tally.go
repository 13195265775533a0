package report

import (
	"fmt"
	"slices"
	"time"

	"payrecon/recon"
)

// Tally adds verdicts up to a report. It keeps totals only, and hands each line on at once.
type Tally struct {
	judge   recon.Judge
	options recon.ReportOptions
	emit    func(Section, recon.Line)
	report  Report
	byType  map[recon.ExceptionType]recon.Total
	// ownByType leaves out those carried forward, which say nothing of how this range was read.
	ownByType map[recon.ExceptionType]recon.Total
	// lacking are the days that the range and its carried items need, and the ledger lacks.
	lacking recon.Days
	ages    map[recon.Date]int
	// moved are the movements of the item in hand. Each item reuses their room.
	moved recon.Movements
	// folded has what each summary's payments add to the bridge.
	folded map[recon.SummaryKey]recon.Bridge
}

// NewTally starts a report. It must be given every item that has a date, a posting or a
// settlement in the range, and every open one. Any others change nothing.
func NewTally(j recon.Judge, days recon.Range, options recon.ReportOptions, emit func(Section, recon.Line)) *Tally {
	t := &Tally{
		judge: j, options: options, emit: emit,
		byType: map[recon.ExceptionType]recon.Total{}, ownByType: map[recon.ExceptionType]recon.Total{},
		lacking: recon.Days{}, ages: map[recon.Date]int{}, folded: map[recon.SummaryKey]recon.Bridge{},
		report: Report{
			Format: reportFormat, Institution: j.Rules.Institution, Range: days,
			IssuedAt: issuedAt(j),
			Lines:    map[Section]int{SectionExceptions: 0, SectionWaiting: 0, SectionBridge: 0, SectionExplained: 0, SectionPriorPeriod: 0},
			Ages:     newAgeBands(),
		},
	}
	if options.ListMatched {
		t.report.Lines[SectionMatched] = 0
	}
	calendar := j.Rules.Match.Calendar
	for day := range days.Days() {
		t.report.Days = append(t.report.Days, Day{Date: day, BusinessDay: calendar.IsBusinessDay(day), LedgerCovered: j.Covered[day], Rails: []RailDay{{Rail: recon.RTP}, {Rail: recon.FedNow}}})
	}
	t.need(calendar.Uncovered(days, j.Covered))
	return t
}

// issuedAt is the time that a report by this judge bears.
func issuedAt(j recon.Judge) time.Time { return j.Now.In(j.Rules.Zone).Truncate(time.Second) }

// Add counts one item.
func (t *Tally) Add(v *recon.Verdict) {
	if v.State == recon.InSummary {
		return
	}
	if v.State.LeftOut() {
		t.leaveOut(v)
		return
	}
	fee, settled := t.judge.Rules.StatedFee(v.Item)
	t.stateFees(fee, settled, 1)
	for _, e := range v.Events {
		if t.report.Has(t.judge.Rules.DateOf(e.At)) {
			t.report.Inputs.Events++
		}
	}
	t.moved = t.judge.Rules.Movements(v, t.moved)
	bridge, moved := t.enter(entry{t.moved, 1, v.State, v.Rail(), v.Direction() == recon.Inbound})
	bridge = t.bridged(v, bridge)
	var line recon.Line
	list := func(section Section) {
		if line.ID == "" {
			line = t.line(v, t.moved, bridge)
		}
		t.noteFinding(v, section)
		t.list(section, line)
	}
	if bridge != (recon.Bridge{}) {
		list(SectionBridge)
	}
	if v.Corrected() && t.report.Has(v.Postings[len(v.Postings)-1].Date) {
		list(SectionCorrected)
	}

	day := t.day(v.Date)
	if day != nil && v.ReturnOf() != nil {
		list(SectionReturns)
	}
	if day != nil && v.Status.Outcome.Unpaid() {
		day.rail(v.Rail()).Rejected.Add(v.Amount())
	}
	switch {
	case v.IsSummary() && v.Type == "":
		t.listSummary(v, list)
	case v.State == recon.BeforeStart:
		if day != nil || moved {
			t.report.Inputs.BeforeStart.Add(v.Amount())
		}
	case v.Date <= t.report.To:
		t.addByState(v, day, list)
	}
}

// addByState lists and counts an item of the range, or one that is carried into it.
func (t *Tally) addByState(v *recon.Verdict, day *Day, list func(Section)) {
	switch {
	case v.State == recon.Exception:
		t.countOpen(v)
		list(SectionExceptions)
	case v.State == recon.Explained:
		if day != nil || t.judge.Rules.ClosedOn(v) >= t.report.From {
			t.countHit(v.Hit)
			list(SectionExplained)
		}
	case v.State == recon.Waiting && v.Folded:
	case v.State == recon.Waiting:
		if v.Late {
			t.report.Summary.Late.Add(v.Amount())
		}
		list(SectionWaiting)
	case day != nil && t.options.ListMatched:
		list(SectionMatched)
	}
	t.need(v.Lacks)
	if day != nil {
		day.count(v.State, 1)
		t.report.Summary.count(v.State, 1)
	}
}

func (t *Tally) list(section Section, line recon.Line) {
	t.report.Lines[section]++
	if section == SectionWaiting {
		t.report.Summary.WaitingAmount += line.Amount
	}
	t.emit(section, line)
}

func (t *Tally) countOpen(v *recon.Verdict) {
	total, band, atRisk := t.byType[v.Type], &t.report.Ages[ageBandOf(t.age(v.Date))], v.AtRisk(t.moved)
	total.Add(v.Amount())
	t.byType[v.Type] = total
	if t.report.Has(v.Date) {
		t.ownByType[v.Type] = t.ownByType[v.Type].Plus(recon.Total{Count: 1, Amount: v.Amount()})
	}
	t.report.UnmappedCodes.count(v)
	band.Count, band.AtRisk = band.Count+1, band.AtRisk+atRisk
	t.report.Summary.AtRisk += atRisk
}

// entry is some items that moved alike. Each movement has the sum for them all.
type entry struct {
	moved   recon.Movements
	count   int
	state   recon.State
	rail    recon.Rail
	inbound bool
}

// enter adds movements to each day's proof, settlement and roll-forward. It returns their difference
// within the range, and whether any money moved in it.
func (t *Tally) enter(e entry) (inRange recon.Bridge, moved bool) {
	for _, m := range e.moved {
		switch day := t.day(m.Date); {
		case day == nil:
		case m.Side == recon.OnNeither:
			day.Outstanding.Closed -= m.Amount
		default:
			inRange.Add(day.Proof.prove(m, e.state))
			day.settle(m, e)
			moved = true
		}
	}
	t.rollForward(e)
	return inRange, moved
}

func (c *Counts) count(state recon.State, items int) {
	c.Items += items
	switch state {
	case recon.Matched:
		c.Matched += items
	case recon.Waiting:
		c.Waiting += items
	case recon.Explained:
		c.Explained += items
	default:
		c.Exceptions += items
	}
}

// day is nil outside the range.
func (t *Tally) day(date recon.Date) *Day {
	if !t.report.Has(date) {
		return nil
	}
	return &t.report.Days[date-t.report.From]
}

func (t *Tally) need(days []recon.Date) {
	for _, day := range days {
		if day <= t.report.To {
			t.lacking[day] = true
		}
	}
}

func (t *Tally) age(date recon.Date) int {
	age, known := t.ages[date]
	if !known {
		age = t.judge.Rules.Match.Calendar.Age(date, t.report.To)
		t.ages[date] = age
	}
	return age
}

// Finish closes the proof against posted, the ledger's own total for each day.
func (t *Tally) Finish(posted map[recon.Date]recon.Total, inputs Inputs) Report {
	r := t.report
	inputs.Events, inputs.OtherCodes, inputs.BeforeStart = r.Inputs.Events, r.Inputs.OtherCodes, r.Inputs.BeforeStart
	for i := range r.Days {
		day := &r.Days[i]
		inputs.Postings.Merge(posted[day.Date])
		day.Proof.LedgerNet += posted[day.Date].Amount
		day.Proof.close()
		r.Proof.NetworkNet += day.Proof.NetworkNet
		r.Proof.LedgerNet += day.Proof.LedgerNet
		r.Proof.Add(day.Proof.Bridge)
	}
	r.Proof.close()
	r.ByType = []TypeTotal{}
	for _, kind := range recon.ExceptionTypes() {
		if total, found := t.byType[kind]; found {
			r.ByType = append(r.ByType, TypeTotal{kind, total})
			r.Summary.OpenExceptions += total.Count
			r.Summary.OpenAmount += total.Amount
		}
	}
	closeDays(r.Days)
	r.Fees = feesByMonth(r.Days)
	r.Inputs = inputs
	r.LikelyCause = diagnose(inputs, t.ownByType, r.Summary.Items)
	r.IncompleteBecause = t.gaps(r)
	r.LikelyCause = r.UnmappedCodes.refine(r.LikelyCause, t.byType[recon.UnknownStatus])
	r.Complete = len(r.IncompleteBecause) == 0
	return r
}

// hasInput reports whether anything at all speaks of the report's days.
func (r Report) hasInput() bool {
	stated := func(rail RailDay) bool { return rail.Statement != nil }
	return r.Summary.Items+r.Inputs.Events+r.Inputs.Postings.Count > 0 ||
		slices.ContainsFunc(r.Days, func(day Day) bool { return day.LedgerCovered || slices.ContainsFunc(day.Rails, stated) })
}

// gaps lists the reasons why the report may not show everything.
func (t *Tally) gaps(r Report) []string {
	rules, days, inputs, gaps := t.judge.Rules, r.Range, r.Inputs, []string{}
	if today := rules.DateOf(t.judge.Now); days.To >= today {
		gaps = append(gaps, fmt.Sprintf("The range reaches today, %s, which is not over.", today))
	}
	if start := rules.Match.StartDate; days.To < start {
		gaps = append(gaps, fmt.Sprintf("Nothing before match.start_date, %s, is judged.", start))
	}
	if len(t.lacking) > 0 {
		gaps = append(gaps, fmt.Sprintf("The ledger does not cover %s.", t.lacking))
	} else if before := rules.Match.Calendar.BusinessDayBefore(days.From); !r.hasInput() && !t.judge.Covered[before] {
		// Days that need no ledger are known to be quiet only if the ledger reaches up to them.
		gaps = append(gaps, fmt.Sprintf("Nothing has been loaded for %s: no payment, event, posting or statement, and no ledger for the business day before, %s.", days, before))
	}
	if len(inputs.Unloaded) > 0 {
		gaps = append(gaps, fmt.Sprintf("A ledger file for %s is in the inbox, but was not loaded.", inputs.Unloaded))
	}
	gaps = append(gaps, t.recordGaps(r.Days)...)
	ended := (days.To + 1).Start(rules.Zone)
	for _, stage := range inputs.Stages {
		if stage.LastSuccess.Before(ended) {
			gaps = append(gaps, fmt.Sprintf("The %s stage has not succeeded since %s ended.", stage.Stage, days.To))
		}
	}
	return gaps
}

func (t *Tally) line(v *recon.Verdict, moved recon.Movements, bridge recon.Bridge) recon.Line {
	line := t.judge.LineWith(v, moved, t.options)
	line.CarriedForward, line.Age, line.Bridge = v.Date < t.report.From, t.age(v.Date), bridge
	return line
}

// AddRoutine does what [Tally.Add] would for each of some payments of one shape, whose span lies within
// the range unless they are summed. It lists none, so it is no use when they are to be listed.
func (t *Tally) AddRoutine(shape recon.Routine, payments recon.Total) {
	state := recon.Matched
	if shape.Summary.Day != 0 {
		state, _ = t.judge.SummaryState(shape.Summary)
	}
	if day := t.day(shape.Date); day != nil {
		day.count(state, payments.Count)
		t.report.Summary.count(state, payments.Count)
	}
	if t.report.Has(shape.EventsOn) {
		t.report.Inputs.Events += shape.Events * payments.Count
	}
	t.stateFees(shape.Fee, shape.Settled, payments.Count)
	net := shape.Signed(payments.Amount)
	moved := recon.Movements{{Side: recon.OnNetwork, Role: recon.AsPayment, Date: shape.Settled, Amount: net}, {Side: recon.OnLedger, Role: recon.AsPayment, Date: shape.Posted, Amount: net}}
	moved.Sort()
	bridge, _ := t.enter(entry{moved, payments.Count, state, shape.Rail, shape.Inbound})
	t.fold(shape.Summary, bridge)
}
