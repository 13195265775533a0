package notify

import (
	"strings"
	"testing"
	"time"

	"payrecon/recon"
	"payrecon/recon/notice"
)

func TestTheMailNeverCallsAnUnbalancedReportClean(t *testing.T) {
	day := recon.DateOf(time.Date(2026, 6, 2, 0, 0, 0, 0, time.UTC))
	subject, body := morningMail(notice.ReportNews{Range: recon.Range{From: day, To: day + 1}, Complete: true}, "")
	if subject != "payrecon 2026-06-02 to 2026-06-03 (): OUT OF BALANCE" || !strings.Contains(body, "do not sign it") {
		t.Errorf("%s\n%s", subject, body)
	}
}

func TestTheMailOfAReportWithOnlyAnInputProblemHasAVerdict(t *testing.T) {
	if subject, _ := morningMail(notice.ReportNews{Complete: true, Balanced: true}, ""); !strings.Contains(subject, "check the inputs") {
		t.Error(subject)
	}
}
