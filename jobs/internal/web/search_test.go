package web

import (
	"fmt"
	"html"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"payrecon/jobs/internal/ingest"
	"payrecon/recon"
)

// loadCallers has four payments that were sent, of which two are posted, and one that came in.
func (b *bank) loadCallers() *bank {
	must(b.Ingest().ImportTransfers(b.Context(), b.input("requests.csv", `business_id,amount,debtor_name,debtor_account,creditor_name,creditor_account,sent_at,track_id,batch_id
Pay-A,1250.00,Zoë O'Brien,0077884321,Birchhollow Printing L.L.C.,55501234,2026-05-26T10:00:00-04:00,TRK-A,May-Rent
Pay-B,80.25,Zoë O'Brien,0077884321,<b>Sample</b> & Sons,99990000,2026-05-27T23:30:00-04:00,TRK-B,
Pay-C,4321.00,Example Co,31415926,Birch Lane Dental,27182818,2026-05-26T11:00:00-04:00,TRK-C,
PAY-c,9.00,Example Co,31415926,Sample LLC,42,2026-05-22T11:00:00-04:00,TRK-D,
`), ingest.TransfersOptions{Sent: true}))
	events := ""
	for _, data := range []string{
		"PmtHubTrakId=TRK-A,PmtHubActType=DrPmt,PmtHubActStat=Acpt,PmtRailType=RTP,XferAmt=1250.00,TrnRcptId=RCPT-A",
		"PmtHubTrakId=TRK-C,PmtHubActType=DrPmt,PmtHubActStat=Acpt,PmtRailType=FedNow,XferAmt=4321.00,TrnRcptId=RCPT-C",
		"PmtHubTrakId=IN-1,PmtHubActType=CrPmt,PmtHubActStat=Acpt,PmtRailType=FedNow,XferAmt=300.00,CrCustName=Zoe OBrien,CrAcctId=77884321,DrCustName=Acme Payroll",
	} {
		events += "<EESEventInfo><EventNum>800</EventNum><EventProd>PayCenter</EventProd><EventTimeDt>2026-05-26T16:00:00</EventTimeDt>" +
			"<InstId>123456780</InstId><ProdEnv>PROD</ProdEnv><EventDataInfoArray>"
		for datum := range strings.SplitSeq(data, ",") {
			events += "<EventDataInfo><Name>" + strings.Replace(datum, "=", "</Name><Val>", 1) + "</Val></EventDataInfo>"
		}
		events += fmt.Sprintf("</EventDataInfoArray><EventUniqueId>e%d</EventUniqueId></EESEventInfo>", len(events))
	}
	must(b.Ingest().ImportEvents(b.Context(), b.input("events.xml", "<EESEventInfoArray>"+events+"</EESEventInfoArray>"), ingest.ImportOptions{}))
	return b.loadLedger(`post_date,account,amount,type,receipt_id,posting_id
2026-05-26,77884321,1250.00,D,RCPT-A,Core-901
2026-05-26,31415926,4320.00,D,RCPT-C,Core-902
2026-05-26,60606060,17.00,D,,Core-903
`)
}

var listedPayment = regexp.MustCompile(`<th scope="row" class="id"><a href="[^"]*">([^<]*)`)

func (p page) payments() string {
	var names []string
	for _, match := range listedPayment.FindAllSubmatch(p.body, -1) {
		names = append(names, string(match[1]))
	}
	return strings.Join(names, " ")
}

func TestPaymentsAreFoundByWhatACallerKnows(t *testing.T) {
	t.Parallel()
	b := newBank(t).loadCallers()
	u := b.user("viewer", recon.Viewer)
	u.get("/payments?q=core-903").is(http.StatusOK, "Posting", "$17.00") // which no report has seen
	b.report()
	for query, want := range map[string]string{
		"":                                 "Pay-B IN-1 Pay-C Pay-A PAY-c",
		"amount=$1,250":                    "Pay-A",
		"amount=80.25-300":                 "Pay-B IN-1",
		"amount=1250..":                    "Pay-C Pay-A",
		"from=2026-05-27":                  "Pay-B",
		"to=2026-05-26":                    "IN-1 Pay-C Pay-A PAY-c",
		"name=ZOE+o’brien":                 "Pay-B IN-1 Pay-A",
		"name=birch":                       "Pay-C Pay-A",
		"name=llc":                         "Pay-A PAY-c",
		"name=bir":                         "",
		"name=sons+%26+!sample:*":          "Pay-B",
		"account=4321":                     "Pay-B IN-1 Pay-A",
		"account=****1234":                 "Pay-A",
		"account=000077-884321":            "Pay-B IN-1 Pay-A",
		"account=0000":                     "Pay-B",
		"account=0042":                     "PAY-c",
		"account=84321":                    "",
		"account=x884321":                  "",
		"account=321":                      "",
		"account=7788":                     "",
		"direction=inbound":                "IN-1",
		"rail=FedNow":                      "IN-1 Pay-C",
		"outcome=pending":                  "Pay-B PAY-c",
		"state=matched":                    "Pay-A",
		"state=waiting":                    "IN-1",
		"state=exception&outcome=accepted": "Pay-C",
		"state=explained":                  "",
		"batch=may-rent":                   "Pay-A",
		"name=obrien&rail=RTP&amount=..2000&direction=outbound&before=junk": "Pay-A",
	} {
		if got := u.get("/payments?"+must(url.ParseQuery(query)).Encode()).is(http.StatusOK).lacks("77884321", "31415926").payments(); got != want {
			t.Errorf("%s lists %q, want %q", query, got, want)
		}
	}
	u.get("/payments").is(http.StatusOK, "<b>Sample</b> & Sons", "****4321")
	for query, why := range map[string]string{
		"amount=1,25": "Give an amount", "name=%25": "needs a letter", "account=****": "last four", "account=****84321": "last four", "rail=ACH": "does not exist",
		"from=2026-05-27&to=2026-05-26": "2026-05-27", "q=" + strings.Repeat("a", 3000): "too long",
	} {
		u.get("/payments?"+query).is(http.StatusUnprocessableEntity, why, "Direction")
	}

	for typed, want := range map[string]string{
		"pay-a": "id=pay-a", "trk-a": "id=trk-a", "CORE-901": "id=CORE-901", "o'brien": "name=o%27brien", "$80.25": "amount=80.25",
		"1250": "amount=1250.00", "x1234": "account=1234", "7788 4321": "account=77884321", "MAY-RENT": "batch=MAY-RENT",
		"5/27": "from=2026-05-27&to=2026-05-27", "obrien 300": "amount=300.00&name=obrien", "nobody": "q=nobody", "'\\&|": "q=%27%5C%26%7C",
	} {
		if got := u.get("/payments?q=" + url.QueryEscape(typed)).is(http.StatusOK).url.RawQuery; got != want {
			t.Errorf("%q leads to %s, want %s", typed, got, want)
		}
	}
	for _, query := range []string{"q=84321", "q=****84321", "q=obrien+884321", "account=84321"} {
		u.get("/payments?"+query).is(http.StatusOK, "only by its last four digits, or by its whole number").lacks("Pay-A")
	}
	u.get("/payments?q=nobody").is(http.StatusOK, "Nothing fits")
	u.get("/payments?id=core-901").is(http.StatusOK, "Pay-A")
	u.get("/payments?id=Pay-C").is(http.StatusOK, "$4,321.00").lacks("TRK-D")
	u.get("/payments?id=pay-c").is(http.StatusOK, "TRK-C", "TRK-D")

	if other := openBank(t, b.database, "987654320").user("other", recon.Viewer); other.get("/payments?name=obrien").payments() != "" {
		t.Error("another institution finds these payments")
	} else {
		other.get("/payments?id=core-901").is(http.StatusNotFound)
	}
}

func TestOlderPagesListEachPaymentOnce(t *testing.T) {
	t.Parallel()
	b := newBank(t)
	u := b.user("viewer", recon.Viewer)
	u.get("/payments").is(http.StatusOK, "No payment is stored yet")
	file, want := "business_id,amount,debtor_account,sent_at,track_id\n", []string{}
	for n := range 2*paymentsPerPage + 1 {
		file += fmt.Sprintf("P%03d,5.00,1111,2026-05-26T10:00:00-04:00,T%[1]d\n", n)
		want = slices.Insert(want, 0, fmt.Sprintf("P%03d", n))
	}
	must(b.Ingest().ImportTransfers(b.Context(), b.input("requests.csv", file), ingest.TransfersOptions{Sent: true}))
	var got []string
	for next := []string{"", "/payments?amount=5"}; next != nil; {
		p := u.get(html.UnescapeString(next[1])).is(http.StatusOK)
		got, next = append(got, strings.Fields(p.payments())...), regexp.MustCompile(`rel="next" href="([^"]*)"`).FindStringSubmatch(string(p.body))
	}
	if !slices.Equal(got, want) {
		t.Errorf("listed %v", got)
	}
}

func TestACustomersCallInABrowser(t *testing.T) {
	t.Parallel()
	agent := newBank(t).loadCallers().report().newTab().as("agent", recon.Viewer)
	agent.load("Which do you mean?", write("[name=q]", "4321"+kb.Enter))
	agent.fits("search-choice")
	agent.follow("/payments?account=4321", "Acme Payroll")
	agent.fits("search-full")
	agent.load("Birchhollow", write("[name=amount]", "$1,250"+kb.Enter))
	agent.follow("/payments?id=Pay-A", "TRK-A")
	agent.open("/payments?name=nobody", "No payment fits")
	agent.fits("search-empty")
}
