package jobs

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"payrecon/fixtures/simulator"
	"payrecon/jobs/internal/ingest"
	"payrecon/jobs/internal/job"
	"payrecon/recon"
	"payrecon/recon/report"
	"payrecon/sql/reports"
)

// recordedMonth is a bank that loads the networks' records and its books' balances.
type recordedMonth struct {
	*bench
	statements string
	// placed has the receipts of the stray postings that people have given their rail.
	placed map[string]bool
}

const sentEachDay = 6

func newRecordedMonth(t *testing.T) *recordedMonth {
	config := simulator.Config{Seed: 1, Breaks: map[string]simulator.BreakType{}, RecordBreaks: map[string]simulator.RecordBreak{}, Mix: simulator.Mix{
		Rejected: 0.08, Held: 0.08, Unnamed: 0.2, ByInstruction: 0.5, Misposted: 0.03, Returned: 0.15, Corrected: 0.5, FeesAndFunding: true, Treasury: true,
	}}
	// One of each sort a day, at any hour. The stray entry comes late, so that most days have a balance to prove.
	for day, kind := range simulator.BreakTypes() {
		config.Breaks[simulator.BusinessID(day*sentEachDay+2+day%2*3)] = kind
	}
	for day, kind := range slices.Concat(simulator.RecordBreaks()[:6], simulator.RecordBreaks()) {
		config.RecordBreaks[simulator.BusinessID((day+day/7*4)*sentEachDay+1+day/6%2*5)] = kind
	}
	m := &recordedMonth{bench: newBenchOn(t, config), statements: t.TempDir(), placed: map[string]bool{}}
	m.StatementFiles.Routing = simulator.RoutingNumber
	m.reopen(func(r *recon.Rules) {
		r.Match.FeeCodes, r.Match.FundingCodes, r.Match.MaxFee = []string{simulator.FeeCode}, []string{simulator.FundingCode}, 500_00
		r.Reading.InboundCodes = recon.InboundCodes{"CrPmt/Hold": recon.Pending}
	})
	return m
}

// trade plays a day, before and after FedNow's cutoff. The last week has none, so that all falls due.
func (m *recordedMonth) trade(day recon.Date) {
	if day > june.To-7 {
		return
	}
	for _, hour := range []time.Duration{12, 20} {
		m.clock.set(day.Start(newYork).Add(hour * time.Hour))
		m.queue(sentEachDay / 2)
		m.run(job.Dispatch)
		for range 4 {
			m.sim.Receive()
		}
	}
}

// loadRecords imports what the networks have issued since the last time, and the books' balances.
func (m *recordedMonth) loadRecords() {
	for _, path := range must(m.sim.WriteStatements(m.statements)) {
		_, err := m.Ingest().ImportStatement(m.t.Context(), m.input(filepath.Base(path), string(must(os.ReadFile(path)))), ingest.ImportOptions{})
		check(m.t, err)
	}
	_, err := m.Ingest().ImportBalances(m.t.Context(), m.input("balances.csv", string(m.sim.Balances())), ingest.ImportOptions{})
	check(m.t, err)
}

func (m *recordedMonth) openExceptions(issued report.Report) (lines []recon.Line) {
	check(m.t, m.Reports.ReadReport(m.t.Context(), issued.Version, func(stored reports.OpenReport) error {
		for line, err := range stored.Section(m.t.Context(), report.SectionExceptions) {
			check(m.t, err)
			lines = append(lines, line)
		}
		return nil
	}))
	return lines
}

// strays gives the postings that belong to no payment, each with any that undoes it, by the first one's receipt.
func (m *recordedMonth) strays() map[string][]simulator.Posting {
	books, strays := m.sim.Books(), map[string][]simulator.Posting{}
	for _, b := range books.Breaks {
		for _, p := range books.Postings {
			if b.Type == simulator.PostingWithoutPayment && strings.Contains(p.ReceiptID+p.Reference+p.Description, b.ReceiptID) {
				strays[b.ReceiptID] = append(strays[b.ReceiptID], p)
			}
		}
	}
	return strays
}

// placeStrays has two people say whose settlement account each open stray posting moved.
func (m *recordedMonth) placeStrays() {
	for receipt, postings := range m.strays() {
		for _, ruling := range []reports.Ruling{
			{By: recon.Person{Name: "preparer", Role: recon.Preparer}, Kind: recon.GiveRail, Rail: recon.Rail(postings[0].Rail), Note: "seen in the core"},
			{By: recon.Person{Name: "approver", Role: recon.Approver}, Kind: recon.Approve},
		} {
			must(m.Reports.Exceptions(m.t.Context(), reports.ExceptionFilter{Status: recon.StatusOpen}, m.Clock(), func(e reports.Exception) {
				if string(e.ReceiptID) == receipt && !m.placed[receipt] {
					ruling.Targets = []reports.Target{{ID: e.ID, Basis: e.Basis}}
				}
			}))
			if ruling.Targets != nil {
				equal(m.t, "refused", must(m.Publish().Decide(m.t.Context(), ruling)), nil)
				m.placed[receipt] = ruling.Kind == recon.Approve
			}
		}
	}
}

func isRowOf(b simulator.Break, l recon.Line) bool {
	return b.Matches(simulator.Exception{
		Type: simulator.BreakType(l.Type), BusinessID: string(l.BusinessID), TrackID: string(l.TrackID), ReceiptID: string(l.ReceiptID),
		Rail: simulator.Rail(l.Rail), Date: l.Date.String(), Amount: l.Amount.String(),
	})
}

// judge wants each balance to the cent, no exception that was not planted, and one for each break that isDue.
func (m *recordedMonth) judge(issued report.Report, isDue func(simulator.Break) bool) {
	m.t.Helper()
	breaks, lines := m.sim.Books().Breaks, m.openExceptions(issued)
	equal(m.t, "what "+issued.String()+" lacks", issued.IncompleteBecause, nil)
	unplaced := m.judgeBalances(issued, breaks)
	for _, line := range lines {
		if !slices.ContainsFunc(breaks, func(b simulator.Break) bool { return isRowOf(b, line) }) && (line.Type != recon.BalanceDifference || !unplaced) {
			m.t.Errorf("%s has a %s of %s on %s %s that was not planted: %s", issued.Range, line.Type, line.Amount, line.Date, cmp.Or(string(line.BusinessID), string(line.TrackID)), line.Reason)
		}
	}
	for _, b := range breaks {
		rows := slices.DeleteFunc(slices.Clone(lines), func(l recon.Line) bool { return !isRowOf(b, l) })
		corrected := b.CorrectedOn != "" && b.CorrectedOn <= issued.To.String()
		if len(rows) > 1 || len(rows) == 1 && corrected || len(rows) == 0 && !corrected && isDue(b) {
			m.t.Errorf("%s has %d rows for %+v", issued.Range, len(rows), b)
		}
	}
}

// judgeBalances reports whether a posting that still has no rail is part of the last difference.
func (m *recordedMonth) judgeBalances(issued report.Report, breaks []simulator.Break) (unplaced bool) {
	m.t.Helper()
	type difference struct {
		Date   recon.Date
		Amount recon.Cents
	}
	var got, want []difference
	for day := range issued.Range.Days() {
		if !(recon.Calendar{}).IsBusinessDay(day) {
			continue
		}
		var amount simulator.Cents
		for _, b := range breaks {
			if b.OnRecord == simulator.StrayEntry && b.Date <= day.String() {
				amount += b.Amount
			}
		}
		planted := amount
		for receipt, postings := range m.strays() {
			for _, p := range postings {
				if !m.placed[receipt] && p.Date <= day.String() {
					amount -= p.Settled(simulator.RTP)
				}
			}
		}
		want, unplaced = append(want, difference{day, recon.Cents(amount)}), amount != planted
	}
	for _, balance := range issued.Balances {
		got = append(got, difference{balance.Date, balance.Difference})
	}
	equal(m.t, "the differences of "+issued.String(), got, want)
	return unplaced
}

// judgeRerun judges one report on the whole month, which must have had every kind of break.
func (m *recordedMonth) judgeRerun() {
	m.judge(m.report(june.From, june.To).Report, func(simulator.Break) bool { return true })
	for _, kind := range simulator.RecordBreaks() {
		if !slices.ContainsFunc(m.sim.Books().Breaks, func(b simulator.Break) bool { return b.OnRecord == kind }) {
			m.t.Errorf("the month had no %s", kind)
		}
	}
}

func TestAMonthOfRecordsShowsExactlyThePlantedBreaks(t *testing.T) {
	t.Parallel()
	t.Run("night by night", func(t *testing.T) {
		t.Parallel()
		m := newRecordedMonth(t)
		for day := range june.Days() {
			m.trade(day)
			m.clock.set((day + 1).Start(newYork).Add(2 * time.Hour))
			m.loadRecords()
			m.judge(m.night(day+1).Report.Report, func(b simulator.Break) bool {
				if b.OnRecord == simulator.Unsettled {
					return b.Date < day.String() // It could yet be among the next day's items.
				}
				return b.OnRecord != "" && b.Date <= day.String()
			})
			m.placeStrays()
		}
		m.judgeRerun()
	})
	t.Run("all loaded at its end", func(t *testing.T) {
		t.Parallel()
		m := newRecordedMonth(t)
		for day := range june.Days() {
			m.trade(day)
		}
		m.night(june.To + 1)
		m.placeStrays()
		m.loadRecords()
		m.judgeRerun()
	})
}
