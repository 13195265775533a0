package jobs

import (
	"testing"

	"payrecon/recon"
)

func TestTheMailOfAReportWithOnlyAnInputProblemHasAVerdict(t *testing.T) {
	subject, _ := morningMail(recon.ReportNews{Complete: true, Balanced: true}, "")
	mentions(t, subject, "check the inputs")
}
