package exporters

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"payrecon/recon"
	"payrecon/recon/report"
)

// provedWeek has RTP's items for every day, and its balance for each business day.
func provedWeek() issued {
	r := cleanWeek().issue()
	for _, day := range r.report.Days {
		ours := &day.Rails[0]
		ours.Statement, ours.Record = &recon.StatementLine{Sent: ours.Sent}, &report.RecordCheck{}
		ours.Ties = &recon.RecordTies{Entries: ours.Sent.Count, ByID: map[recon.PaymentIDKind]int{recon.TrackIDKind: ours.Sent.Count}}
		if day.BusinessDay {
			r.report.Balances = append(r.report.Balances, balanceWith(day.Date, recon.RTP, 0))
		}
	}
	return r
}

func balanceWith(day recon.Date, rail recon.Rail, difference recon.Cents, items ...recon.ReconcilingItem) report.Balance {
	b := report.Balance{Date: day, Rail: rail, Books: 1_000_000_00, Difference: difference, Items: items}
	for _, it := range items {
		if len(b.Groups) == 0 || b.Groups[len(b.Groups)-1].Kind != it.Kind {
			b.Groups = append(b.Groups, report.ReconcilingGroup{Kind: it.Kind})
		}
		b.Groups[len(b.Groups)-1].Merge(recon.Total{Count: it.Count, Amount: it.Amount})
		b.Reconciling += it.Amount
	}
	b.Network = b.Books + b.Reconciling + difference
	return b
}

// twoRailWeek has reconciling items on both rails, a difference on one, a day unproved and an item with no rail.
func twoRailWeek() issued {
	r := provedWeek()
	unbooked := func(amount recon.Cents, count int) recon.ReconcilingItem {
		return recon.ReconcilingItem{Kind: recon.UnbookedPayment, Date: wednesday, Amount: amount, Count: count, What: "=1+1"}
	}
	r.report.Balances[2] = balanceWith(wednesday, recon.RTP, 412_50, unbooked(-9_00, 1), unbooked(20_00, 1), unbooked(300_00, 4000),
		recon.ReconcilingItem{Kind: recon.OpenException, Date: friday, Amount: 50_000_00, Count: 1, ID: "X1", Type: recon.NetworkOnly, What: "Only the network has it"})
	r.report.Balances = append(r.report.Balances, balanceWith(wednesday, recon.FedNow, 0, unbooked(7_00, 1)))
	for i := 2; i < 4; i++ {
		r.report.Balances[i].NoRail = []recon.ReconcilingItem{{Kind: recon.OpenException, Date: friday, Amount: 12_50, Count: 1, ID: "X2"}}
	}
	r.report.Days[5].Rails[1].Statement = &recon.StatementLine{}
	r.report.BalanceGaps = []report.BalanceGap{{Rail: recon.FedNow, Cause: report.NoBookBalance, Days: []recon.Date{friday, tuesday}}}
	return r
}

func TestTheBalanceSheetIsABankReconciliation(t *testing.T) {
	book := twoRailWeek().workbook(t)
	for label, figures := range map[string][]string{
		"Balance per network":                          {"", "1,050,723.50", "", "1,000,007.00"},
		"Settled by the network, not yet in the books": {"4,002", "311.00", "1", "7.00"},
		"Open exceptions":                              {"1", "50,000.00", "0", "0.00"},
		"Total reconciling items":                      {"4,003", "50,311.00", "1", "7.00"},
		"Adjusted network balance":                     {"", "1,000,412.50", "", "1,000,000.00"},
		"Balance per books":                            {"", "1,000,000.00", "", "1,000,000.00"},
		"Difference":                                   {"", "412.50", "", "0.00"},
	} {
		book.wantRun("Balance", append([]string{label, "", "", "", ""}, figures...)...)
	}
	book.wantRun("Balance", "2026-05-26", "1,000,000.00", "0.00", "1,000,000.00", "0.00", "Not checked: the books' balance is not loaded")
	book.wantRun("Balance", "2026-05-22", "RTP, X1: Only the network has it")
	book.wantRun("Balance", "Not counted above: 1 item that may be either rail's. See the sheet Items with no rail.")
	book.wantRun("Balance", "Prepared by, and date")
	book.wantFormulasTrue("Balance", 15)
	if items, apart := len(book.shown("Balance items"))-1, len(book.shown("Items with no rail"))-1; items != 5 || apart != 1 || !book.isText("Balance items", "G2") {
		t.Errorf("%d items and %d with no rail, or their text is not text", items, apart)
	}
	if layout := must(book.GetPageLayout("Balance")); *layout.FitToHeight != 1 || *layout.Orientation != "portrait" {
		t.Errorf("it prints %s, on %d pages", *layout.Orientation, *layout.FitToHeight)
	}
}

func TestTheBalanceAddsUpItemsThatSpillOverSheets(t *testing.T) {
	r := twoRailWeek()
	var out bytes.Buffer
	if err := writeWorkbook(&out, source{r.report, r.lines}, 3); err != nil {
		t.Fatal(err)
	}
	openWorkbook(t, out.Bytes()).wantFormulasTrue("Balance", 15)
}

func TestABalanceThatNobodyMaySignHasNoLinesToSign(t *testing.T) {
	for name, spoil := range map[string]func(*report.Report){
		"preview":    func(r *report.Report) { r.Preview = true },
		"incomplete": func(r *report.Report) { r.Complete = false },
	} {
		r := provedWeek()
		spoil(&r.report)
		if text := strings.Join(slices.Concat(r.workbook(t).shown("Balance")...), " "); strings.Contains(text, "Prepared by") {
			t.Errorf("%s: %s", name, text)
		}
	}
}

func TestTheSummaryIsGreenOnlyWithAllThreeChecks(t *testing.T) {
	green := func(r issued) bool {
		book := r.workbook(t)
		return must(book.GetStyle(must(book.GetCellStyle("Summary", "A4")))).Fill.Color[0] == "E4F2E8"
	}
	totalsOnly := provedWeek()
	totalsOnly.report.Days[0].Rails[0].Ties = nil
	if got := []bool{green(provedWeek()), green(totalsOnly), green(cleanWeek().issue())}; !slices.Equal(got, []bool{true, false, false}) {
		t.Errorf("green: %v", got)
	}
	provedWeek().workbook(t).wantRun("Summary", "The report is complete. All three checks were made for RTP.")
}

func TestSettlementTakesFundingOutOfFedNowsTotalsAndCountsTies(t *testing.T) {
	r := provedWeek()
	r.report.Days[0].Rails[1] = report.RailDay{
		Rail: recon.FedNow, Statement: &recon.StatementLine{Received: recon.Total{Count: 2, Amount: 5_010_00}, WithFunding: true},
		Ties: &recon.RecordTies{Entries: 1}, Record: &report.RecordCheck{FundingIn: recon.Total{Count: 1, Amount: 5_000_00}},
	}
	book := r.workbook(t)
	book.wantRun("Settlement", "2026-05-22", "FedNow", "0", "0.00", "2", "5,010.00", "0", "0.00", "-1", "-10.00", "5,000.00", "", "", "1 item not tied")
	book.wantRun("Settlement", "Tied by track id", "", "", "", "3", "0")
	book.wantRun("Settlement", "Not tied", "", "", "", "0", "1")
	book.wantFormulasTrue("Settlement", settlementFormulas+7*4+2)
}

func TestJSONHasTheChecks(t *testing.T) {
	var got struct{ Checks report.Checks }
	if err := json.Unmarshal(twoRailWeek().as(t, JSON), &got); err != nil || len(got.Checks) != 5 || got.Checks[3].Result != report.Differs {
		t.Errorf("%v: %+v", err, got)
	}
}
