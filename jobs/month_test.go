package jobs

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"payrecon/fixtures/simulator"
	"payrecon/jobs/internal/ingest"
	"payrecon/jobs/internal/job"
	"payrecon/recon"
	"payrecon/recon/report"
	"payrecon/sql/ops"
	"payrecon/sql/pg"
	"payrecon/sql/reports"
)

// june has Juneteenth, on Friday the 19th.
var june = recon.Range{From: tuesday, To: tuesday + 28}

// month is a bench with the books that finance would keep from its nightly reports.
type month struct {
	*bench
	closing recon.Cents
	// nets are each day's figures as first reported, plus the prior-period changes since.
	nets map[recon.Date]recon.RestatedDay
	// met counts what the month is meant to exercise.
	met map[string]int
}

func TestAMonthRollsForwardToTheCent(t *testing.T) {
	t.Parallel()
	m := &month{bench: newBenchOn(t, simulator.Config{Seed: 1, BreakRate: 0.2}), nets: map[recon.Date]recon.RestatedDay{}, met: map[string]int{}}
	for day := range june.Days() {
		m.work(day)
		m.closeBooks(m.playNight(day))
	}
	for _, what := range []string{"incomplete", "holiday", "late event", "late posting", "closed", "fees", "refunds"} {
		if m.met[what] == 0 {
			t.Errorf("the month had no %s: %v", what, m.met)
		}
	}

	whole := m.report(june.From, june.To)
	equal(t, "the month's closing", whole.Days[len(whole.Days)-1].Outstanding.Closing.Amount, m.closing)
	var sum report.Proof
	for _, day := range whole.Days {
		equal(t, "the nightly figures", m.nets[day.Date], recon.RestatedDay{Date: day.Date, Network: day.Proof.NetworkNet, Ledger: day.Proof.LedgerNet})
		alone := m.report(day.Date, day.Date)
		equal(t, "a day alone", alone.Days, []report.Day{day})
		p := alone.Proof
		sum.NetworkNet, sum.LedgerNet, sum.Fees = sum.NetworkNet+p.NetworkNet, sum.LedgerNet+p.LedgerNet, sum.Fees+p.Fees
		sum.Timing, sum.Exceptions, sum.Explained = sum.Timing+p.Timing, sum.Exceptions+p.Exceptions, sum.Explained+p.Explained
	}
	equal(t, "the month's proof", whole.Proof, sum)

	must(m.Ingest().ImportStatement(t.Context(), m.input("statement.csv", string(m.sim.Statement())), ingest.ImportOptions{}))
	m.compareWithStatement(m.report(june.From, june.To))
}

// work plays a day: payments before and after FedNow's cutoff, and what people do.
func (m *month) work(day recon.Date) {
	m.clock.set(day.Start(newYork).Add(12 * time.Hour))
	m.queue(2)
	m.run(job.Dispatch)
	m.sim.Receive()
	switch n := day - june.From; {
	case n%6 == 3:
		m.decideAll(recon.StatusOpen, "preparer", recon.Explain)
		m.decideAll(recon.StatusOpen, "approver", recon.Approve)
	case n == 13:
		must(m.Ingest().ImportLedger(m.t.Context(), m.input("late.csv", ledgerHeader, fmt.Sprintf("%s,1111,-7.77,LATE", tuesday+1)), ingest.LedgerOptions{}))
	case n == 22:
		m.decideAll(recon.StatusExplained, "preparer", recon.Reopen)
	}
	m.clock.advance(8 * time.Hour)
	m.queue(1)
	m.run(job.Dispatch)
}

func (m *month) decideAll(status recon.ExceptionStatus, by recon.Actor, kind recon.DecisionKind) {
	ruling := reports.Ruling{By: recon.Person{Name: by, Role: recon.Approver}, Kind: kind, Code: "write_off", Note: "checked"}
	must(m.Reports.Exceptions(m.t.Context(), reports.ExceptionFilter{Status: status}, m.Clock(), func(e reports.Exception) {
		ruling.Targets = append(ruling.Targets, reports.Target{ID: e.ID, Basis: e.Basis})
	}))
	equal(m.t, "refused", must(m.Publish().Decide(m.t.Context(), ruling)), nil)
}

// playNight reports a day. On some nights the core's file is late, and on others no event is pulled.
func (m *month) playNight(day recon.Date) report.Report {
	switch day - june.From {
	case 7, 8, 20:
		m.clock.set((day + 1).Start(newYork).Add(2 * time.Hour))
		return m.run().Report.Report
	case 2, 15:
		defer func(url string) { m.EES.URL = url }(m.EES.URL)
		m.EES.URL = ""
	}
	return m.night(day + 1).Report.Report
}

// closeBooks checks a night's report against the last whose days will not come again.
func (m *month) closeBooks(issued report.Report) {
	opening := m.closing
	var restated []recon.RestatedDay
	check(m.t, m.Reports.ReadReport(m.t.Context(), issued.Version, func(stored reports.OpenReport) error {
		for line, err := range stored.Section(m.t.Context(), report.SectionPriorPeriod) {
			check(m.t, err)
			opening, restated = opening+line.Restated.Opening, append(restated, line.Restated.Days...)
		}
		return nil
	}))
	if issued.From > june.From {
		equal(m.t, "prior closing", issued.Prior.Closing.Amount, m.closing)
	}
	closing := m.rollThrough(issued.Days, opening)
	if !issued.Complete {
		m.met["incomplete"]++
	}
	if !issued.Complete || !issued.Days[len(issued.Days)-1].BusinessDay {
		return
	}
	m.closing = closing
	for _, day := range issued.Days {
		m.nets[day.Date] = recon.RestatedDay{Date: day.Date, Network: day.Proof.NetworkNet, Ledger: day.Proof.LedgerNet}
	}
	for _, change := range restated {
		net := m.nets[change.Date]
		m.nets[change.Date] = recon.RestatedDay{Date: change.Date, Network: net.Network + change.Network, Ledger: net.Ledger + change.Ledger}
		m.met["late event"] += int(change.Network.Abs())
		m.met["late posting"] += int(change.Ledger.Abs())
	}
}

func (m *month) rollThrough(days []report.Day, outstanding recon.Cents) recon.Cents {
	for _, day := range days {
		roll := day.Outstanding
		equal(m.t, "opening of "+day.Date.String(), roll.Opening.Amount, outstanding)
		outstanding += day.Proof.NetworkNet - day.Proof.LedgerNet - roll.Closed
		for _, rail := range day.Rails {
			outstanding -= rail.Fees.Amount
			m.met["fees"] += rail.Fees.Count
			m.met["refunds"] += rail.Refunded.Count
		}
		equal(m.t, "closing of "+day.Date.String(), roll.Closing.Amount, outstanding)
		m.met["closed"] += int(roll.Closed.Abs())
		if !day.BusinessDay && day.Date.Start(newYork).Weekday() == time.Friday {
			m.met["holiday"]++
		}
	}
	return outstanding
}

// compareWithStatement allows for the break that keeps a payment out of its rail's figures, which has an exception already.
func (m *month) compareWithStatement(whole jsonReport) {
	books := m.sim.Books()
	var want, got recon.Total
	for _, payment := range books.Payments {
		if slices.ContainsFunc(books.Breaks, func(b simulator.Break) bool {
			return b.BusinessID == payment.BusinessID && b.Type == simulator.OutcomeConflict
		}) {
			want.Add(recon.Cents(payment.Amount))
		}
	}
	for _, day := range whole.Days {
		for _, rail := range day.Rails {
			switch theirs := rail.Statement; {
			case rail.DiffersFromStatement():
				got.Add(theirs.Sent.Amount - rail.Sent.Amount)
				equal(m.t, "received", rail.Received, theirs.Received)
			case theirs == nil && rail.Rail != "":
				equal(m.t, "payments without a statement", rail.Sent.Count+rail.Received.Count, 0)
			}
		}
	}
	equal(m.t, "differences from the statement", got, want)
	for _, line := range whole.Exceptions {
		if line.Type == recon.StatementDifference {
			m.t.Errorf("the true totals raise an exception: %s", line.Reason)
		}
	}
}

func TestAMatchThatDisagreesWithTheLedgerFailsTheRun(t *testing.T) {
	t.Parallel()
	for name, defect := range map[string]string{
		"a posting that the matcher loses": "UPDATE payrecon.posting SET dossier = 0 WHERE receipt_id = 'STRAY' RETURNING -amount",
		// A routine payment is counted from its mark, so the matcher never loads its posting.
		"a mark that outlives its posting": "UPDATE payrecon.posting SET withdrawn_by = 1 WHERE id = (SELECT min(id) FROM payrecon.posting) RETURNING amount",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			b := newBench(t)
			b.queue(1)
			b.run(job.Dispatch)
			b.clock.advance(14 * time.Hour)
			must(b.sim.WriteExports(b.Ledger.Inbox))
			b.run(job.Pull, job.Poll, job.Ledger)
			must(b.Ingest().ImportLedger(t.Context(), b.input("stray.csv", ledgerHeader, "2026-06-02,1111,-7.77,STRAY"), ingest.LedgerOptions{}))
			unexplained := b.column(defect)[0]

			run := b.attempt(job.Report)
			equal(t, "result", run.Result, ops.Failed)
			mentions(t, run.Message, "does not balance")
			evidence := must(b.Reports.List(t.Context(), reports.Filter{}))[0]
			equal(t, "unexplained", fmt.Sprint(int64(evidence.Proof.Unexplained)), unexplained)
			mentions(t, b.Reports.Sign(t.Context(), evidence.Version, recon.Person{Name: "preparer", Role: recon.Preparer}, b.Clock()), "does not balance")
			equal(t, "the next night starts on", must(b.DB.Setpoint(t.Context(), pg.NextReportStart)), tuesday.String())
		})
	}
}
