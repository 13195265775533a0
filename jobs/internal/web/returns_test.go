package web

import (
	"net/http"
	"testing"

	"payrecon/jobs/internal/ingest"
	"payrecon/recon"
)

// returnOfFirst is an inbound payment of part of PAY-0001, which names nothing.
const returnOfFirst = `<EESEventInfoArray><EESEventInfo><EventNum>800</EventNum><EventProd>PayCenter</EventProd>
<EventTimeDt>2026-05-26T14:00:00</EventTimeDt><InstId>123456780</InstId><ProdEnv>PROD</ProdEnv><EventDataInfoArray>
<EventDataInfo><Name>PmtHubActType</Name><Val>CrPmt</Val></EventDataInfo><EventDataInfo><Name>PmtHubActStat</Name><Val>Acpt</Val></EventDataInfo>
<EventDataInfo><Name>PmtHubTrakId</Name><Val>back:1</Val></EventDataInfo><EventDataInfo><Name>XferAmt</Name><Val>40.00</Val></EventDataInfo>
<EventDataInfo><Name>CrAcctId</Name><Val>00856589</Val></EventDataInfo>
</EventDataInfoArray><EventUniqueId>back-1</EventUniqueId></EESEventInfo></EESEventInfoArray>`

func TestTwoPeopleLinkAReturnOnItsPage(t *testing.T) {
	t.Parallel()
	b := newBank(t).loadWeek()
	must(b.Ingest().ImportEvents(b.Context(), b.input("back.xml", returnOfFirst), ingest.ImportOptions{}))
	first, second, viewer := b.user("first", recon.Approver), b.user("second", recon.Approver), b.user("viewer", recon.Viewer)
	decide := func(u *browser, kind string, fields ...string) page {
		targets := u.get(paymentURL("back:1")).is(http.StatusOK).values("target")
		return u.post(paymentURL("back:1"), append(fields, "kind", kind, "target", targets[len(targets)-1])...)
	}
	viewer.get(paymentURL("back:1")).is(http.StatusOK).lacks("Propose the link")
	decide(first, "link_return", "with", "PAY-0002", "note", "Their letter").is(http.StatusUnprocessableEntity, "opposite directions on one account")
	decide(first, "link_return", "with", "PAY-0001", "note", "Their letter").is(http.StatusOK, "Proposed the link for 1 return", "Withdraw the link").lacks("Approve the link")
	viewer.get(paymentURL("PAY-0001")).is(http.StatusOK).lacks("Returned by")
	decide(second, "approve_link").is(http.StatusOK, "It returns payment PAY-0001", "linked by two people")
	viewer.get(paymentURL("PAY-0001")).is(http.StatusOK, "Returned by payment back:1, $40.00")
	decide(first, "unlink_return", "note", "Another invoice").is(http.StatusOK, "Undid the link").lacks("It returns payment")
}
