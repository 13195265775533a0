package jobs

import (
	"fmt"
	"strings"
	"testing"

	"payrecon/fixtures/simulator"
	"payrecon/jobs/internal/ingest"
)

// inboundXML is the event of payment in-n from payer, who quotes old-n.
func inboundXML(n int, payer string) string {
	text := fmt.Sprintf("<EESEventInfo><EventNum>800</EventNum><EventUniqueId>u%d</EventUniqueId><EventTimeDt>2026-06-02T16:00:02</EventTimeDt>"+
		"<InstId>%s</InstId><ProdEnv>PROD</ProdEnv><EventDataInfoArray>", n, simulator.RoutingNumber)
	for _, datum := range [][2]string{
		{"PmtHubActType", "CrPmt"}, {"PmtHubActStat", "Acpt"}, {"OriginalTxnDirection", "Inbound"}, {"PmtHubTrakId", fmt.Sprint("in-", n)},
		{"XferAmt", "5.00"}, {"CrAcctId", "2222"}, {"TranslatedCrAcctId", "3333"}, {"DrCustName", payer}, {"Rmk", fmt.Sprint("old-", n)},
	} {
		text += "<EventDataInfo><Name>" + datum[0] + "</Name><Val>" + datum[1] + "</Val></EventDataInfo>"
	}
	return text + "</EventDataInfoArray></EESEventInfo>"
}

func eventArray(events ...string) string {
	return "<EESEventInfoArray>" + strings.Join(events, "") + "</EESEventInfoArray>"
}

func TestTheCoreIsSearchedForATranslatedAccountToo(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.useCore(simulator.AcctHistSrch, false)
	must(b.Ingest().ImportEvents(t.Context(), b.input("events.xml", eventArray(inboundXML(1, "Example Co"))), ingest.ImportOptions{}))
	b.morning(tuesday + 1)
	equal(t, "searches", b.fetch(), []string{"2026-06-02 2222 D", "2026-06-02 2222 S", "2026-06-02 3333 D", "2026-06-02 3333 S"})
}
