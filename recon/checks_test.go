package recon_test

import (
	"strings"
	"testing"

	"payrecon/recon"
	"payrecon/recon/report"
)

func TestEachFindingCountsUnderTheCheckThatMadeIt(t *testing.T) {
	paid := given{sentTransfer(), acceptedEvent, debit(100_00)}
	ledger, record := report.Findings{Check: report.OfLedger, Open: 1}, report.Findings{Check: report.OfRecord, Rail: recon.RTP, Open: 1}
	for name, c := range map[string]struct {
		facts  given
		kind   recon.CrosscheckKind
		amount recon.Cents
		want   []report.Findings
	}{
		"as recorded":              {paid, recon.OnRecord, -100_00, nil},
		"short in the ledger":      {given{sentTransfer(), acceptedEvent, debit(90_00)}, recon.OnRecord, -100_00, []report.Findings{ledger}},
		"another amount":           {paid, recon.OnRecord, -90_00, []report.Findings{record}},
		"not on the record":        {paid, recon.OffRecord, -100_00, []report.Findings{record}},
		"on neither":               {given{sentTransfer(), acceptedEvent}, recon.OffRecord, -100_00, []report.Findings{ledger, record}},
		"rejected, but it's there": {given{sentTransfer(), rejectedEvent}, recon.OnRecord, -100_00, []report.Findings{record}},
		"awaiting the next day's":  {paid, recon.AwaitsRecord, -100_00, []report.Findings{{Check: report.OfRecord, Rail: recon.RTP, Waiting: 1}}},
		"only the network's":       {nil, recon.LoneEntry, 5_00, []report.Findings{record}},
		"the balance":              {nil, recon.BalanceDiffers, 5_00, []report.Findings{{Check: report.OfBalance, Rail: recon.RTP, Open: 1}}},
	} {
		facts, key := c.facts.facts(), recon.RecordKey(name)
		if c.facts != nil {
			key = c.facts.item().Key
		}
		facts.Crosschecks = []recon.Crosscheck{{ID: 99, Item: key, Kind: c.kind, Day: tuesday, Rail: recon.RTP, Amount: c.amount, Text: "It differs."}}
		equal(t, name, reportOn(weekLater(), recon.Range{tuesday, tuesday}, facts).Findings, c.want)
	}
}

// checkedDays is two days on which RTP passes all three checks, and FedNow is not used.
func checkedDays() report.Report {
	r := reportOn(weekLater(), recon.Range{tuesday, tuesday + 1}, given{sentTransfer(), acceptedEvent, debit(100_00)}.facts()).Report
	for _, day := range r.Days {
		ours := &day.Rails[0]
		ours.Statement, ours.Record = &recon.StatementLine{Sent: ours.Sent}, &report.RecordCheck{}
		ours.Ties = &recon.RecordTies{Entries: ours.Sent.Count, ByAmount: ours.Sent.Count}
		r.Balances = append(r.Balances, report.Balance{Date: day.Date, Rail: recon.RTP})
	}
	return r
}

func TestOnlyAReportWithEveryCheckMadeAndPassedIsShownAsGood(t *testing.T) {
	equal(t, "passed", checkedDays().Standing(report.SignOff{}).Passed(), true)
	noRecord := func(r *report.Report, day int) { r.Days[day].Rails[0].Statement, r.Days[day].Rails[0].Ties = nil, nil }
	for want, spoil := range map[string]func(*report.Report){
		"record: checked in part. Item by item for 2026-06-03: it has no payment. By daily totals only for 2026-06-02": func(r *report.Report) {
			r.Days[0].Rails[0].Ties = nil
		},
		"No record is loaded for 2026-06-03.":                                     func(r *report.Report) { noRecord(r, 1) },
		"Payments against the network's record: not checked. No record is loaded": func(r *report.Report) { noRecord(r, 0); noRecord(r, 1) },
		"FedNow payments against the network's record: not checked.":              func(r *report.Report) { r.Days[0].Rails[1].Sent.Add(1) },
		"FedNow balance against the books: not checked. FedNow's own reports give no closing balance.": func(r *report.Report) {
			r.Days[0].Rails[1].Ties = &recon.RecordTies{}
			r.BalanceGaps = []report.BalanceGap{{Rail: recon.FedNow, Cause: report.NoClosingBalance, Days: []recon.Date{tuesday, tuesday + 1}}}
		},
		"Not checked for 2026-06-03: the books' balance is not loaded.": func(r *report.Report) {
			r.Balances, r.BalanceGaps = r.Balances[:1], []report.BalanceGap{{Rail: recon.RTP, Cause: report.NoBookBalance, Days: []recon.Date{tuesday + 1}}}
		},
		"Funding against the network's record: not checked.": func(r *report.Report) { r.UncheckedFunding.Credits.Add(5_00) },
		"record: differs. Item by item for 2026-06-02 to 2026-06-03: of its 1 payment, 1 tied by amount alone. 1 open exception.": func(r *report.Report) {
			r.Findings, r.Summary.OpenExceptions = []report.Findings{{Check: report.OfRecord, Rail: recon.RTP, Open: 1}}, 1
		},
		"books: differs. At close of 2026-06-03, the network's balance less the reconciling items is not": func(r *report.Report) { r.Balances[1].Difference = 1 },
		// The first release stored totals that differ, and no exception for them.
		"record: differs. Item by item for 2026-06-03: it has no payment. By daily totals only for 2026-06-02": func(r *report.Report) {
			r.Days[0].Rails[0] = report.RailDay{Rail: recon.RTP, Statement: &recon.StatementLine{Sent: recon.Total{Count: 1, Amount: 5}}}
		},
	} {
		r := checkedDays()
		spoil(&r)
		var said []string
		for _, check := range r.Checks() {
			said = append(said, check.String())
		}
		if all := strings.Join(said, "\n"); !strings.Contains(all, want) || r.Standing(report.SignOff{}).Passed() {
			t.Errorf("want %q, and no pass, in:\n%s", want, all)
		}
	}
}
