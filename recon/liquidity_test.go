package recon_test

import (
	"fmt"
	"testing"

	"payrecon/recon"
)

func closedAt(rail recon.Rail, day recon.Date, balance recon.Cents) recon.RecordDay {
	return recon.RecordDay{Date: day, Rail: rail, Totals: &recon.StatementLine{Closing: recon.Stated{balance, true}}}
}

func TestPaymentsSinceTheClosingBalanceMoveAPosition(t *testing.T) {
	const evening = "EventTimeDt=2026-06-01T23:30:00" // after FedNow's Monday has ended, and before RTP's has
	for name, c := range map[string]struct {
		facts       given
		rtp, fedNow recon.Cents
	}{
		"accepted":                      {given{sentTransfer(), acceptedEvent}, -100_00, 0},
		"accepted and posted":           {given{sentTransfer(), acceptedEvent, debit(100_00)}, -100_00, 0},
		"accepted on an unknown rail":   {given{sentTransfer(foundAs("Accepted"))}, -100_00, -100_00},
		"pending":                       {given{sentTransfer()}, -100_00, -100_00},
		"in doubt":                      {given{transfer(posted, timedOut)}, -100_00, -100_00},
		"in conflict":                   {given{sentTransfer(), acceptedEvent, rejectedEvent}, -100_00, 0},
		"paid twice":                    {given{sentTransfer(), acceptedEvent, event("DrPmt/Acpt", "PmtHubTrakId=trk-2", "X-Request-ID=req-1")}, -200_00, 0},
		"sent by another channel":       {given{acceptedEvent}, -100_00, 0},
		"rejected":                      {given{sentTransfer(), rejectedEvent}, 0, 0},
		"held":                          {given{transfer(heldLate)}, 0, 0},
		"queued, which is counted once": {given{transfer()}, 0, 0},
		"a posting alone":               {given{debit(100_00)}, 0, 0},
		"received":                      {given{inboundEvent}, 100_00, 0},
		"received on an unknown rail":   {given{event("CrPmt/Acpt", "OriginalTxnDirection=Inbound", "PmtRailType=")}, 0, 0},
		"perhaps received":              {given{event("CrPmt/Hold", "OriginalTxnDirection=Inbound")}, 0, 0},
		"in RTP's closing balance":      {given{event("DrPmt/Acpt", evening)}, 0, 0},
		"after FedNow's":                {given{event("DrPmt/Acpt", evening, "PmtRailType=FedNow")}, 0, -100_00},
	} {
		rules, records := testRules(), []recon.RecordDay{closedAt(recon.RTP, tuesday-1, 0), closedAt(recon.FedNow, tuesday-1, 0)}
		judged, marked := rules.Liquidity(records, recon.Total{}), rules.Liquidity(records, recon.Total{})
		for _, it := range c.facts.items() {
			judged.Add(it)
			if shape := rules.Routine(it); shape != (recon.Routine{}) {
				marked.AddRoutine(shape, recon.Total{1, it.Amount()})
			} else {
				marked.Add(it)
			}
		}
		got := judged.Positions(true)
		equal(t, name, []recon.Cents{got[0].Available.Amount, got[1].Available.Amount}, []recon.Cents{c.rtp, c.fedNow})
		equal(t, name+", from marks", marked.Positions(true), got)
	}
}

func TestAPositionSaysWhatItIsAndHowItStandsToItsFloor(t *testing.T) {
	rules := testRules()
	records := []recon.RecordDay{
		closedAt(recon.RTP, tuesday-4, 1), closedAt(recon.RTP, tuesday-2, 1000_00),
		{Date: tuesday - 1, Rail: recon.RTP, Totals: &recon.StatementLine{}}, {Date: tuesday - 1, Rail: recon.FedNow},
	}
	positions := func(floors map[recon.Rail]recon.Cents, counted bool) []recon.Position {
		rules.Floors = floors
		liquidity := rules.Liquidity(records, recon.Total{2, 50_00})
		equal(t, "since", liquidity.Since(), tuesday-2)
		liquidity.Add(given{acceptedEvent}.item())
		return liquidity.Positions(counted)
	}
	unset, atFloor := positions(nil, true), positions(map[recon.Rail]recon.Cents{recon.RTP: 850_00, recon.FedNow: 0}, true)
	under, uncounted := positions(map[recon.Rail]recon.Cents{recon.RTP: 850_01}, true)[0], positions(map[recon.Rail]recon.Cents{recon.RTP: 850_01}, false)[0]
	for want, p := range map[string]recon.Position{
		"$850.00; falls false, stays low false":                                        unset[0],
		"not known; falls false, stays low false":                                      unset[1],
		"$850.00, with a floor of $850.00; falls false, stays low false":               atFloor[0],
		"not known, so its floor of $0.00 is not watched; falls false, stays low true": atFloor[1],
		"$850.00, under its floor of $850.01; falls true, stays low true":              under,
		"$950.00, with a floor of $850.01; falls false, stays low true":                uncounted,
	} {
		equal(t, "position", fmt.Sprintf("%s; falls %t, stays low %t", p.Headline(), p.IsLow(false), p.IsLow(true)), want)
	}
	const closed = "The network closed 2026-05-31 at $1,000.00, 2 days ago. "
	equal(t, "basis", under.Basis(tuesday), closed+"Plus $0.00 received since, less $100.00 sent and $50.00 queued. Later funding and drawdowns are left out.")
	equal(t, "of too many", uncounted.Basis(tuesday), closed+"Less $50.00 queued. Payments since then are too many to count, and are left out, as is funding.")
	equal(t, "of none", unset[1].Basis(tuesday), "No FedNow record gives a closing balance.")
}

func TestAPaymentThatTheClosingBalanceHoldsIsNotCountedAgain(t *testing.T) {
	for _, payment := range []given{{sentTransfer(), acceptedEvent}, {sentTransfer()}} {
		rules, facts := testRules(), payment.facts()
		facts.Crosschecks = []recon.Crosscheck{{Item: payment.item().Key, Kind: recon.OnRecord, Day: tuesday - 1, Rail: recon.RTP, Amount: -100_00}}
		liquidity := rules.Liquidity([]recon.RecordDay{closedAt(recon.RTP, tuesday-1, 5)}, recon.Total{})
		liquidity.Add(rules.Group(facts)[0])
		equal(t, "position", liquidity.Positions(true)[0].Headline(), "$0.05")
	}
}
