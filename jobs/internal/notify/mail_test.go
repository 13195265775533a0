package notify

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"payrecon/recon"
	"payrecon/recon/notice"
	"payrecon/recon/report"
)

func TestTheMailNeverCallsAnUnbalancedReportClean(t *testing.T) {
	day := recon.DateOf(time.Date(2026, 6, 2, 0, 0, 0, 0, time.UTC))
	subject, body := morningMail(notice.ReportNews{Range: recon.Range{From: day, To: day + 1}, Complete: true}, "")
	if subject != "payrecon 2026-06-02 to 2026-06-03 (): DOES NOT ADD UP" || !strings.Contains(body, "do not sign it") {
		t.Errorf("%s\n%s", subject, body)
	}
}

func TestTheMailOfAReportWithOnlyAnInputProblemHasAVerdict(t *testing.T) {
	if subject, _ := morningMail(notice.ReportNews{Complete: true, Balanced: true}, ""); !strings.Contains(subject, "check the inputs") {
		t.Error(subject)
	}
}

func TestTheMailSaysWhatWasNotCheckedAndGivesNoBalance(t *testing.T) {
	day := recon.DateOf(time.Date(2026, 6, 2, 0, 0, 0, 0, time.UTC))
	one := recon.Total{Count: 1, Amount: 5}
	issued := report.Report{
		Range: recon.Range{From: day, To: day}, Complete: true,
		Days:     []report.Day{{Date: day, BusinessDay: true, LedgerCovered: true, Rails: []report.RailDay{{Rail: recon.RTP, Statement: &recon.StatementLine{Sent: one}, Sent: one}}}},
		Balances: []report.Balance{{Date: day, Rail: recon.RTP, Network: 765_43, Books: 765_43}},
	}
	var news notice.ReportNews
	if err := json.Unmarshal(notice.OfReport(issued, true).Data, &news); err != nil {
		t.Fatal(err)
	}
	subject, body := morningMail(news, "")
	for _, want := range []string{": clean, partly checked\n", "By daily totals only for 2026-06-02", "RTP balance against the books: agrees.", "FedNow payments against the network's record: not checked."} {
		if !strings.Contains(subject+"\n"+body, want) || strings.Contains(body, "765.43") {
			t.Errorf("want %q, and no balance, in %s\n%s", want, subject, body)
		}
	}
}
