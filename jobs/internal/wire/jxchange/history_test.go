package jxchange

import (
	"errors"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"payrecon/jobs/internal/wire/soap"
	"payrecon/recon"
)

func TestHistoryReadsEveryPage(t *testing.T) {
	full := entry("50.13", "D", tag("TrnCodeCode", "183"), tag("EftDescArray", tag("EftDescInfo", tag("EftDesc", "RTP"))+
		tag("EftDescInfo", tag("EftDesc", "Sample LLC"))), tag("Fee", tag("Amt", "9")), tag("TrnRcptId", "R1"), tag("EFTTrnId", "T1"), tag("HistRecId", "H1"))
	pages := []string{
		reply(paging(5, "4"), full, entry("junk", "", tag("TrnStat", "D")), entry("+2", "C")),
		reply(paging(5, ""), entry("+2", "C"), entry("-3.00", "d")),
	}
	var requests []string
	config := Config{PageSize: 3, RoutingNumber: "123456780", Environment: "TEST", ConsumerName: "Bank", ConsumerProduct: "Recon"}
	got, err := serve(t, config, replies(&requests, pages...)).History(t.Context(), search)
	twin := recon.Posting{Date: friday, Account: "12345678", Amount: 200}
	want := History{Pages: [][]byte{[]byte(pages[0]), []byte(pages[1])}, Postings: []recon.Posting{
		{Date: friday, Account: "12345678", Amount: -5013, ReceiptID: "R1", Reference: "T1", Description: "RTP Sample LLC", PostingID: "H1", Code: "183"},
		twin, twin, {Date: friday, Account: "12345678", Amount: -300},
	}}
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Fatalf("%v\n%s", err, diff)
	}
	second := regexp.MustCompile(`(?s)^"http://jackhenry.com/ws/AcctHistSrch".*<Username>user</Username>.*` +
		`<AcctHistSrch xmlns="http://jackhenry.com/jxchange/TPG/2008"><SrchMsgRqHdr><jXchangeHdr><AuditUsrId>payrecon</AuditUsrId>` +
		`<AuditWsId>payrecon</AuditWsId><Ver_1></Ver_1><jXLogTrackingId>[-0-9a-f]{36}</jXLogTrackingId><Ver_2></Ver_2><InstRtId>123456780</InstRtId>` +
		`<InstEnv>TEST</InstEnv><Ver_3></Ver_3><Ver_4></Ver_4><Ver_5></Ver_5><ValidConsmName>Bank</ValidConsmName><ValidConsmProd>Recon</ValidConsmProd>` +
		`<Ver_6></Ver_6></jXchangeHdr><MaxRec>3</MaxRec><Cursor>4</Cursor></SrchMsgRqHdr><InAcctId><AcctId>0012345678</AcctId><AcctType>D</AcctType>` +
		`</InAcctId><StartDt>2026-05-22</StartDt><EndDt>2026-05-22</EndDt></AcctHistSrch>`)
	if strings.Contains(requests[0], "Cursor") || !second.MatchString(requests[1]) {
		t.Errorf("asked %q", requests)
	}
}

var ledgerReply = envelope(tag("GLHistSrchResponse", tag("SrchMsgRsHdr", paging(1, ""))+tag("AcctId", "x")+tag("GLHistSrchRecArray",
	tag("GLHistSrchRec", tag("AcctId", account)+tag("PostDt", "2026-05-22-05:00")+tag("Amt", "7.5")+tag("TrnType", "C")+
		tag("TrnDescArray", tag("RmkInfo", tag("Rmk", "FedNow 20260522TTN6Z482637"))+tag("RmkInfo", tag("Rmk", "352")))))))

func TestHistoryOfTheGeneralLedger(t *testing.T) {
	var requests []string
	got, err := serve(t, Config{}, replies(&requests, ledgerReply)).History(t.Context(),
		Search{Account: account, Type: GeneralLedger, Branch: "7", Days: search.Days})
	want := []recon.Posting{{Date: friday, Account: account, Amount: 750, Description: "FedNow 20260522TTN6Z482637352"}}
	if diff := cmp.Diff(want, got.Postings); err != nil || diff != "" {
		t.Errorf("%v\n%s", err, diff)
	}
	if !strings.HasPrefix(requests[0], `"http://jackhenry.com/ws/GLHistSrch"`) ||
		!strings.Contains(requests[0], "</SrchMsgRqHdr><AcctId>0012345678</AcctId><BrCode>7</BrCode><StartDt>") {
		t.Errorf("asked %s", requests[0])
	}
}

func TestWhatNoPostingNeedsMayBeWithheld(t *testing.T) {
	record := entry("1", "D", `<LdgrBal Rstr="Hid">0</LdgrBal><AcctId Rstr="Hid">****</AcctId><TrnRcptId Rstr="ReadOnly">R1</TrnRcptId>`)
	deleted := entry("", "D", tag("TrnStat", "D"), `<Amt Rstr="Hid"/>`)
	got, err := serve(t, Config{}, replies(nil, reply(paging(2, ""), record, deleted))).History(t.Context(), search)
	if diff := cmp.Diff([]recon.Posting{{Date: friday, Account: "12345678", Amount: -100, ReceiptID: "R1"}}, got.Postings); err != nil || diff != "" {
		t.Errorf("%v\n%s", err, diff)
	}
}

func TestProductsAreToldApartAsCostCentresAre(t *testing.T) {
	in := func(center, product, amount string) string {
		return entry(amount, "C", tag("GLCostCtr", center), tag("GLProdCode", product))
	}
	client := serve(t, Config{}, replies(nil, reply(paging(3, ""), in("1", "5", "1"), in("1", "6", "2"), in("", "", "3"))))
	_, err := client.History(t.Context(), search)
	wantError(t, err, "gl_products")
	got, err := client.History(t.Context(), Search{Account: account, Products: []string{"006"}, Days: search.Days})
	if err != nil || len(got.Postings) != 2 || got.Postings[0].Amount != 200 {
		t.Errorf("got %+v, %v", got.Postings, err)
	}
}

func TestAnEmptyHistoryMustSaySo(t *testing.T) {
	for _, header := range []string{warning("49"), warning("1063") + paging(0, ""), tag("TotRec", "0"), tag("SentRec", "0"), paging(0, "") + warning("122")} {
		if got, err := serve(t, Config{}, replies(nil, reply(header))).History(t.Context(), search); err != nil || got.Postings != nil || len(got.Pages) != 1 {
			t.Errorf("%s gave %+v, %v", header, got, err)
		}
	}
}

func TestHistoryIsWholeOrNothing(t *testing.T) {
	numbered, plain := entry("1", "D", tag("SeqNum", "4")), entry("1", "D")
	one := func(record string) []string { return []string{reply(paging(2, ""), debit("a"), record)} }
	for _, c := range []struct {
		says  string
		pages []string
	}{
		{"1 records came, but TotRec is 2", []string{reply(paging(2, ""), debit("a"))}},
		{"2 records came, but TotRec is 1", []string{reply(paging(1, ""), debit("a"), debit("b"))}},
		{"0 records came", []string{reply(paging(2, "") + warning("49"))}},
		{"went from 2 to 3", []string{reply(paging(2, "2"), debit("a")), reply(paging(3, ""), debit("b"))}},
		{"has come before", []string{reply(paging(2, "2"), debit("a")), reply(paging(2, ""), debit("a"))}},
		{"has come before", []string{reply(paging(2, "2"), numbered), reply(paging(2, ""), numbered)}},
		{"has come before", []string{reply(tag("MoreRec", "true")+tag("Cursor", "2"), plain), reply("", plain)}},
		{"has come before", one(debit("a"))},
		{"repeats the page", []string{reply(paging(4, "3"), plain, entry("2", "D")), reply(paging(4, ""), plain, entry("2", "D"))}},
		{"stuck", []string{reply(paging(9, "2"), plain)}},
		{"stuck", []string{reply(paging(9, "2"))}},
		{"no cursor", []string{reply(tag("TotRec", "2"), plain)}},
		{"it is full", []string{reply("", debit("a"), debit("b"))}},
		{"SentRec", []string{reply(tag("SentRec", "2"), plain)}},
		{"MoreRec", []string{reply(tag("MoreRec", "maybe"), plain)}},
		{"limit of 1000000 records", []string{reply(paging(maxSearchRecords+1, "2"), plain)}},
		{"over 4000 records", []string{reply("", strings.Repeat("<AcctHistSrchRec/>", MaxPageSize+1))}},
		{"does not say that there are none", []string{reply("")}},
		{"does not say that there are none", []string{reply(warning("122"))}},
		{"TrnStat is withheld", one(entry("1", "D", `<TrnStat Rstr="Hid">D</TrnStat>`))},
		{"TrnCodeCode is withheld", one(entry("1", "D", `<TrnCodeCode Rstr="NoAccess"/>`))},
		{"EftDescArray is withheld", one(entry("1", "D", `<EftDescArray Rstr="Hid"/>`))},
		{"TotRec is withheld", []string{reply(`<TotRec Rstr="Hid">0</TotRec>`)}},
		{"RecArray is withheld", []string{strings.Replace(reply(tag("SentRec", "0")), "RecArray>", `RecArray Rstr="NoAccess">`, 1)}},
		{"unknown warning 7", []string{reply(paging(0, "") + warning("7"))}},
		{"not one AcctHistSrchResponse", []string{"<html/>"}},
		{"ends in the middle", []string{reply(paging(1, ""), plain)[:300]}},
		{"record 2: its Amt has a fraction", one(entry("1.001", "D"))},
		{"Amt is not an amount", one(entry("1,000.00", "D"))},
		{"Amt is not an amount", one(entry("", "D"))},
		{"Amt is given twice", one(entry("1", "D", tag("Amt", "2")))},
		{"neither D nor C", one(entry("-1", ""))},
		{"negative", one(entry("-1", "C"))},
		{"2026-05-23, which was not asked for", one(strings.Replace(plain, "05-22", "05-23", 1))},
		{"PostDt is not a date", one(strings.Replace(plain, "05-22", "05-22T23:00:00Z", 1))},
		{"another account", one(strings.Replace(plain, "12345678", "912345678", 1))},
		{"over 40 lines", one(entry("1", "D", strings.Repeat(tag("EftDesc", "x"), maxLines+1)))},
	} {
		got, err := serve(t, Config{PageSize: 2}, replies(nil, c.pages...)).History(t.Context(), search)
		wantError(t, err, c.says)
		if !errors.Is(err, ErrUnreadable) || got.Postings != nil || len(got.Pages) < len(c.pages) {
			t.Errorf("%s: got %d postings, %d pages and %v", c.says, len(got.Postings), len(got.Pages), err)
		}
	}
}

func TestAPostingHasOneIdentityHoweverItIsFetched(t *testing.T) {
	record := entry("1", "D", tag("EftDesc", "RTP"))
	alone, _ := serve(t, Config{}, replies(nil, reply(paging(1, ""), record))).History(t.Context(), search)
	later, _ := serve(t, Config{}, replies(nil, reply(paging(2, "2"), debit("a")), reply(paging(2, ""), record))).History(t.Context(),
		Search{Account: "12345678", Days: recon.Range{From: friday - 3, To: friday}})
	if alone.Postings[0].Identity() != later.Postings[1].Identity() {
		t.Errorf("%+v and %+v differ", alone.Postings[0], later.Postings[1])
	}
}

func FuzzPage(f *testing.F) {
	f.Add(reply(paging(2, ""), debit("a"), entry("2", "C", tag("EftDesc", strings.Repeat("a1", 13)), tag("EftDesc", "b"))))
	f.Add(reply(warning("49")))
	f.Add(fault("Client", "1", "no"))
	f.Fuzz(func(t *testing.T, text string) {
		p, err := readPage(soap.NewReader(strings.NewReader(text)), depositOperation)
		if err != nil {
			return
		}
		sum := newTally(search, 2)
		if cursor, err := sum.add(p); err == nil && cursor == "" && sum.total >= 0 && sum.total != len(p.records) {
			t.Fatalf("%d records passed for %d", len(p.records), sum.total)
		}
		for _, posting := range sum.postings {
			if posting.Date != friday || significant(posting.Account) != account[2:] || strings.Contains(posting.Description, seam) {
				t.Fatalf("accepted %+v", posting)
			}
		}
	})
}
