package jobs

import (
	"testing"
	"time"

	"payrecon/fixtures/simulator"
	"payrecon/recon"
	"payrecon/sql/store"
)

func (b *bench) actOn(id string, kind recon.ObservationKind, outcome recon.Outcome) Effect {
	b.t.Helper()
	return must(b.Act(b.t.Context(), Action{Kind: kind, Outcome: outcome, By: "operator", Reason: "a test"}, []recon.FactID{b.item(id).Transfer.ID}))
}

// ruleOn has someone decide on a payment's exception, which must be allowed.
func (b *bench) ruleOn(id string, kind recon.DecisionKind, by recon.Actor) {
	b.t.Helper()
	record := must(b.Store.Inspect(b.t.Context(), id, b.Now()))[0].Record
	refused := must(b.Decide(b.t.Context(), store.Ruling{
		By: recon.Person{Name: by, Role: recon.Approver}, Targets: []store.Target{{ID: record.ID, Basis: record.Basis}},
		Kind: kind, Note: "a test", Code: "requester_told",
	}))
	equal(b.t, "refused", refused, nil)
}

func TestAPaymentCancelledOrHeldAfterARestoreIsFoundIfItWasPaid(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	requests := b.queue(2)
	b.run(Dispatch)

	b.useNewDatabase()
	b.stage(append(requests, b.requests.Take(2)...)...)
	check(t, b.AdmitStaged(t.Context()))
	b.actOn("PAY-000001", recon.Cancel, "")
	b.actOn("PAY-000003", recon.Cancel, "")
	b.PayCenter.Limits.MaxAmount = 1
	b.run(Dispatch, Poll)
	equal(t, "statuses", b.statuses(), map[string]int{"submitted/pending": 2, "cancelled/none": 1, "held/none": 1})

	lookups := b.sim.Books().ByRequestID[string(b.item("PAY-000003").RequestID())].Lookups
	b.run(Poll)
	equal(t, "lookups of the one never sent", []int{lookups, b.sim.Books().ByRequestID[string(b.item("PAY-000003").RequestID())].Lookups}, []int{1, 1})
}

func TestAPaymentThatFinanceHasClosedIsNotSentUntilItIsReopened(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.queue(1)
	b.fail(simulator.UnpaidGatewayTimeout)
	b.run(Dispatch)
	b.fail()
	b.queue(1)
	b.PayCenter.Limits.MaxAmount = 1
	for range 3 {
		b.clock.advance(time.Hour)
		b.run(Dispatch, Poll)
	}
	b.report(tuesday, tuesday)
	for id, kind := range map[string]recon.ObservationKind{"PAY-000001": recon.Resend, "PAY-000002": recon.Release} {
		b.ruleOn(id, recon.Explain, "preparer")
		b.ruleOn(id, recon.Approve, "approver")
		mentions(t, b.actOn(id, kind, "").Refused, "reopen its exception first")
		b.ruleOn(id, recon.Reopen, "preparer")
		equal(t, id+" once reopened", b.actOn(id, kind, "").Total.Count, 1)
	}
}

func TestAMistypedSettlementCanBeCorrectedUntilItIsApproved(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.queue(1)
	b.fail(simulator.UnpaidGatewayTimeout)
	b.run(Dispatch)
	b.actOn("PAY-000001", recon.Settle, recon.Accepted)
	b.actOn("PAY-000001", recon.Settle, recon.Failed)
	equal(t, "statuses", b.statuses(), map[string]int{"unknown/failed": 1})
	b.report(tuesday, tuesday)
	b.ruleOn("PAY-000001", recon.Approve, "approver")
	mentions(t, b.actOn("PAY-000001", recon.Settle, recon.Accepted).Refused, "its outcome is failed already")
}

func TestAStatementThatComesAfterItsDaysReportIsComparedAllTheSame(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.night(tuesday + 1)
	const header = "date,rail,sent_count,sent_amount,received_count,received_amount"
	must(b.ImportStatement(t.Context(), b.input("statement.csv", header, "2026-06-02,RTP,1,25.00,0,0", "2026-06-02,FedNow,0,0,0,0"), ImportOptions{}))
	for _, day := range []recon.Date{tuesday + 2, tuesday + 3} {
		problems := b.night(day).Report.Inputs.Problems
		equal(t, "problems", len(problems), 1)
		mentions(t, problems, "The RTP statement for 2026-06-02 came after version 1", "1 sent for $25.00")
	}
	equal(t, "differences in the rerun", b.report(tuesday, tuesday).StatementDifferences(), 1)
	equal(t, "problems after it", b.night(tuesday+4).Report.Inputs.Problems, nil)
}

func TestAPaymentWithNoKnownRailDoesNotEscapeTheStatement(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.queue(1)
	b.run(Dispatch)
	b.actOn("PAY-000001", recon.Settle, recon.Accepted)
	b.clock.advance(24 * time.Hour)
	must(b.ImportStatement(t.Context(), b.input("statement.csv", "date,rail,sent_count,sent_amount,received_count,received_amount",
		"2026-06-02,RTP,0,0,0,0", "2026-06-02,FedNow,0,0,0,0"), ImportOptions{}))
	equal(t, "differences", b.report(tuesday, tuesday).StatementDifferences(), 1)
}

func TestAVersionCannotBeSignedOnceItsLedgerIsRetracted(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	first, second := b.night(tuesday+1).Report, b.night(tuesday+2).Report
	must(b.Store.Retract(t.Context(), must(b.Store.LedgerImports(t.Context()))[0].ID, "operator", "the wrong file", b.Now()))
	preparer := recon.Person{Name: "preparer", Role: recon.Preparer}
	mentions(t, b.Store.Sign(t.Context(), first.Version, preparer, b.Now()), "has been retracted")
	check(t, b.Store.Sign(t.Context(), second.Version, preparer, b.Now()))

	must(b.ImportLedger(t.Context(), b.input("again.csv", "post_date,account,amount"), LedgerOptions{Covers: first.Range}))
	b.run(Pull, Poll)
	check(t, b.Store.Sign(t.Context(), b.report(tuesday, tuesday).Version, preparer, b.Now()))
}

func TestASecondPaymentIsFoundWhenTheFirstOnesEventIsLost(t *testing.T) {
	t.Parallel()
	b := newBenchOn(t, simulator.Config{Seed: 1, Breaks: map[string]simulator.BreakType{"PAY-000001": simulator.DuplicatePayment}})
	b.queue(1)
	b.run(Dispatch)
	b.clock.advance(time.Minute)
	twin := b.sim.Books().Payments[1]
	data := ""
	for name, value := range map[string]string{
		"PmtHubActType": "DrPmt", "PmtHubActStat": "Acpt", "PmtHubTrakId": twin.TrackIDs[0], "X-Request-ID": twin.RequestID, "TrnRcptId": twin.ReceiptID,
	} {
		data += "<EventDataInfo><Name>" + name + "</Name><Val>" + value + "</Val></EventDataInfo>"
	}
	must(b.ImportEvents(t.Context(), b.input("twin.xml", "<EESEventInfoArray><EESEventInfo><EventNum>800</EventNum><EventUniqueId>1</EventUniqueId>",
		"<EventTimeDt>2026-06-02T16:00:02</EventTimeDt><InstId>"+simulator.RoutingNumber+"</InstId><ProdEnv>PROD</ProdEnv>",
		"<EventDataInfoArray>"+data+"</EventDataInfoArray></EESEventInfo></EESEventInfoArray>"), ImportOptions{}))
	equal(t, "before the poll", b.statuses(), map[string]int{"submitted/accepted": 1})
	b.run(Poll)
	exceptions := b.report(tuesday, tuesday).Exceptions
	if len(exceptions) != 1 || exceptions[0].Type != recon.DuplicatePayment {
		t.Errorf("exceptions: %+v", exceptions)
	}
}
