package jobs

import (
	"fmt"
	"strings"
	"testing"

	"payrecon/fixtures/simulator"
	"payrecon/jobs/internal/ingest"
	"payrecon/recon"
	"payrecon/sql/store"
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

func (b *bench) eventDetails() []string {
	return b.column("SELECT concat_ws('|', track_id, debtor_name, translated_creditor, mentions) FROM payrecon.event ORDER BY 1")
}

// forgetEventDetails leaves the events as the migration leaves those of the first release.
func (b *bench) forgetEventDetails() {
	b.column("INSERT INTO payrecon.undetailed_batch SELECT DISTINCT batch_id FROM payrecon.event")
	b.column("UPDATE payrecon.event SET debtor_name = '', translated_creditor = '', mentions = ''")
	b.column("UPDATE payrecon.setpoint SET value = 'older' WHERE name = 'reading_version'")
	b.column("DELETE FROM payrecon.payment")
}

func TestAnUpgradeFillsEventsFromFilesOfManyPartsAndFromFlawedPushes(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	padding := strings.Repeat("<!--"+strings.Repeat(" ", 1<<19)+"-->", 9) // more than one part holds
	for _, file := range []string{
		eventArray(inboundXML(1, `"Ü", {a\b}`), padding, inboundXML(2, "Two")),
		eventArray(inboundXML(2, "Two"), inboundXML(3, "NULL")),
	} {
		must(b.Ingest().ImportEvents(t.Context(), b.input("events.xml", file), ingest.ImportOptions{}))
	}
	flawed := eventArray(inboundXML(4, "Four"), inboundXML(5, "Birch & Sons"), inboundXML(6, "Six"))
	check(t, b.Store.KeepDelivery(t.Context(), &store.Delivery{Name: "EES push", ReceivedAt: b.Now(), Raw: []byte(flawed)}))
	b.report(tuesday, tuesday)
	want := []string{`in-1|"Ü", {a\b}|3333|old-1`, "in-2|Two|3333|old-2", "in-3|NULL|3333|old-3", "in-4|Four|3333|old-4", "in-6|Six|3333|old-6"}
	equal(t, "as imported", b.eventDetails(), want)

	b.forgetEventDetails()
	forgotten := b.eventDetails()
	b.column("ALTER TABLE payrecon.payment ADD CONSTRAINT picky CHECK (false)")
	mentions(t, b.Store.CatchUp(t.Context()), "picky")
	equal(t, "after a failure", b.eventDetails(), forgotten)

	b.column("ALTER TABLE payrecon.payment DROP CONSTRAINT picky")
	check(t, b.Store.CatchUp(t.Context()))
	equal(t, "filled", b.eventDetails(), want)
	equal(t, "left to fill", b.column("SELECT batch_id FROM payrecon.undetailed_batch"), nil)
	equal(t, "counted", must(b.Store.InboundTotals(t.Context())), []store.InboundTotal{{Outcome: recon.Accepted, Total: recon.Total{Count: 5, Amount: 25_00}}})
}

func TestTheCoreIsSearchedForATranslatedAccountToo(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.useCore(simulator.AcctHistSrch, false)
	must(b.Ingest().ImportEvents(t.Context(), b.input("events.xml", eventArray(inboundXML(1, "Example Co"))), ingest.ImportOptions{}))
	b.morning(tuesday + 1)
	equal(t, "searches", b.fetch(), []string{"2026-06-02 2222 D", "2026-06-02 2222 S", "2026-06-02 3333 D", "2026-06-02 3333 S"})
}
