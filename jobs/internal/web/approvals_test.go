package web

import (
	"fmt"
	"html"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"payrecon/jobs"
	"payrecon/jobs/internal/ingest"
	"payrecon/jobs/internal/job"
	"payrecon/recon"
)

// holdForApproval has the importer queue payments in a batch, and dispatch hold them. Each id is followed by its amount.
func (b *bank) holdForApproval(batch string, payments ...string) *bank {
	b.DB.Rules.ApprovalAbove, b.PayCenter.Limits.MaxQueueAge = 500_00, recon.LookupWindow
	var file strings.Builder
	file.WriteString("business_id,amount,debtor_name,debtor_account,creditor_name,creditor_account,creditor_routing,batch_id,notes\n")
	for i := 0; i < len(payments); i += 2 {
		fmt.Fprintf(&file, "%s,%s,Alder Supply,4400112233,Birch <b>Freight</b>,9900554411,011000015,%s,Invoice %[1]s\n", payments[i], payments[i+1], batch)
	}
	options := ingest.TransfersOptions{ImportOptions: ingest.ImportOptions{By: "importer (payrecon on host)"}}
	must(b.Ingest().ImportTransfers(b.Context(), b.input("payments.csv", file.String()), options))
	must(b.Jobs.Run(b.Context(), jobs.RunRequest{Stages: []job.Stage{job.Dispatch}}))
	return b
}

func (b *bank) submissionOf(id string) recon.Submission {
	return must(b.Store.Find(b.Context(), id))[0].Status.Submission
}

func TestAnApproverSeesThePayeesAndApprovesOnlyThose(t *testing.T) {
	t.Parallel()
	const batch, address = "May  & June", "/approvals?batch=May++%26+June"
	b := newBank(t).holdForApproval(batch, "A-1", "400.00", "A-2", "200.00")
	approver, importer, viewer := b.user("approver", recon.Approver), b.user("Importer", recon.Approver), b.user("viewer", recon.Viewer)
	approver.get("/").is(http.StatusOK, "Batch May & June", "$600.00")
	importer.get("/").lacks("Batch May")
	importer.get("/approvals").is(http.StatusOK, "above $500.00", "Awaits another approver")
	importer.get(address).is(http.StatusOK, "You queued it").lacks("Approve 2")
	viewer.get(address).is(http.StatusOK, "An approver decides").lacks("Approve 2")
	viewer.get(paymentURL("A-1")).is(http.StatusOK, "What to do: Have an approver").lacks("Release or cancel")

	seen := approver.get(address).is(http.StatusOK, "Birch <b>Freight</b>", "4411", "011000015", "$400.00", "by importer").lacks("9900554411", "4400112233")
	importer.submit(seen, "Approve 2 payments for $600.00").is(http.StatusUnprocessableEntity, "You queued it")
	viewer.submit(seen, "Approve 2 payments for $600.00").is(http.StatusForbidden)
	approver.submit(approver.get(address), "Decline").is(http.StatusUnprocessableEntity, "The reason is empty")
	b.holdForApproval(batch, "A-3", "1.00")
	seen = approver.submit(seen, "Approve 2 payments for $600.00", "note", "as agreed").is(http.StatusUnprocessableEntity, "have changed since you saw them", "as agreed")
	for range 2 {
		approver.submit(seen, "Approve 3 payments for $601.00").is(http.StatusOK, "An operator releases it next")
	}
	if approvals := slices.DeleteFunc(b.audit(), func(e string) bool { return !strings.HasPrefix(e, "approver|approve payment|A-") }); len(approvals) != 3 {
		t.Errorf("the audit log has %q", approvals)
	}
	if got := b.submissionOf("A-1"); got != recon.Held {
		t.Errorf("a page left it %s", got)
	}
	viewer.get(paymentURL("A-1")).is(http.StatusOK, "What to do: Have an operator")
	approver.get("/").lacks("Batch May")
	approver.get("/approvals?payment=%00%ff").is(http.StatusOK, "Nothing of it awaits approval")
}

func TestALongListOfPayeesStartsAgainIfItChanges(t *testing.T) {
	t.Parallel()
	var payments []string
	for i := range approvalsPerPage + 1 {
		payments = append(payments, fmt.Sprint("A-", i), "10.00")
	}
	b := newBank(t).holdForApproval("A", payments...)
	u := b.user("approver", recon.Approver)
	first := u.get("/approvals?batch=A").is(http.StatusOK, "1 to 200 of 201").lacks("A-200")
	next := html.UnescapeString(string(regexp.MustCompile(`rel="next" href="([^"]*)"`).FindSubmatch(first.body)[1]))
	u.get(next).is(http.StatusOK, "A-200", "Approve 201 payments for $2,010.00").lacks("changed")
	b.holdForApproval("A", "slipped in", "9000.00")
	u.get(next).is(http.StatusOK, "changed while you were reading", "slipped in")
}

func TestTwoApproversAtOnceInABrowser(t *testing.T) {
	t.Parallel()
	b := newBank(t).holdForApproval("Payroll 2026-05", "PAY-1", "1234567.89", "PAY-2", "250.00").holdForApproval("", "INV-1002", "900.00")
	window := b.newTab()
	first, second := window.as("first", recon.Approver), window.as("second", recon.Approver)
	first.fits("home-approvals")
	first.follow("/approvals?payment=INV-1002", "Invoice INV-1002")
	second.open("/approvals", "Awaits you")
	second.fits("approvals")
	second.follow("/approvals?payment=INV-1002", "$900.00")
	first.load("Declined payment INV-1002", write("[name=note]", "Not our supplier"+kb.Enter), press("[value=decline_payment]", kb.Enter))
	second.load("Nothing of payment INV-1002 awaits approval", press("[value=approve_payment]", kb.Enter))
	second.fits("approval-gone")
	if got := b.submissionOf("INV-1002"); got != recon.Cancelled {
		t.Errorf("it is %s", got)
	}
	second.open("/approvals?batch=Payroll+2026-05", "$1,234,817.89")
	second.fits("approval")
	second.load("Nothing is sent until an operator releases it", press("[value=approve_payment]", kb.Enter))
	second.fits("approvals-approved")
}
