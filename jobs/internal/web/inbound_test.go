package web

import (
	"net/http"
	"testing"

	"payrecon/jobs/internal/ingest"
	"payrecon/recon"
)

func TestAnInboundPaymentsPageNamesItsPayerAndWhyItWasRejected(t *testing.T) {
	t.Parallel()
	b := newBank(t)
	data := ""
	for _, datum := range [][2]string{
		{"PmtHubActType", "CrPmt"}, {"PmtHubActStat", "Rej"}, {"OriginalTxnDirection", "Inbound"}, {"PmtHubTrakId", "IN-1"}, {"XferAmt", "5.00"},
		{"DrCustName", "Example Co"}, {"CrCustName", "Sample LLC"}, {"CrAcctId", "70002222"}, {"PmtHubActStatDesc", "AC04 70002222 is closed"},
	} {
		data += "<EventDataInfo><Name>" + datum[0] + "</Name><Val>" + datum[1] + "</Val></EventDataInfo>"
	}
	event := "<EESEventInfo><EventNum>800</EventNum><EventUniqueId>1</EventUniqueId><EventTimeDt>2026-05-26T16:00:00</EventTimeDt>" +
		"<InstId>123456780</InstId><ProdEnv>PROD</ProdEnv><EventDataInfoArray>" + data + "</EventDataInfoArray></EESEventInfo>"
	must(b.Ingest().ImportEvents(b.Context(), b.input("events.xml", event), ingest.ImportOptions{}))

	b.user("viewer", recon.Viewer).get("/payments?id=IN-1").
		is(http.StatusOK, "Inbound", "CustomerSample LLC", "FromExample Co", "ReasonAC04 ****2222 is closed", "An inbound payment has no request.").
		lacks("70002222")
}
