package ees

import (
	"fmt"
	"io"
	"runtime"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"payrecon/recon"
)

var now = time.Date(2026, 5, 22, 15, 0, 0, 0, time.UTC)

func datum(name, value string) string {
	return "<EventDataInfo><Name>" + name + "</Name><Val>" + value + "</Val></EventDataInfo>"
}

func event(id string, data ...string) string {
	return "<EESEventInfo><EventNum>800</EventNum><EventDataInfoArray>" + strings.Join(data, "") +
		"</EventDataInfoArray><EventUniqueId>" + id + "</EventUniqueId></EESEventInfo>\n"
}

func array(events ...string) string {
	return `<EESEventInfoArray xmlns="http://jackhenry.com/jxchange/JES/2008">` + "\n" + strings.Join(events, "") + "</EESEventInfoArray>"
}

func envelope(body string) string {
	return `<s:Envelope xmlns:s="http://schemas.xmlsoap.org/soap/envelope/"><s:Body>` + body + "</s:Body></s:Envelope>"
}

func searchReply(header string, events ...string) string {
	return envelope("<EESEventSrchResponse><JESSrchMsgRsHdr>" + header + "</JESSrchMsgRsHdr>" + array(events...) + "</EESEventSrchResponse>")
}

func fault(code string) string {
	return envelope("<s:Fault><faultcode>s:" + code + "</faultcode><faultstring>no: " + password + "</faultstring></s:Fault>")
}

func readAll(text string) (events []recon.Event, err error) {
	for event, err := range Events(strings.NewReader(text), now) {
		if err != nil {
			return events, err
		}
		events = append(events, event)
	}
	return events, nil
}

func ids(events []recon.Event) (joined string) {
	for _, e := range events {
		joined += e.UniqueID
	}
	return joined
}

const untidyEvent = `<j:EESEventInfo xmlns:j="http://jackhenry.com/jxchange/JES/2008">
	<j:EventUniqueId>F1FD42A2-9755-44C1-BA90-2931CD447E35</j:EventUniqueId>
	<j:Custom><j:EventNum>1</j:EventNum></j:Custom>
	<j:EventNum> 800 </j:EventNum><j:EventProd>PayCenter</j:EventProd><j:EventTimeDt>2026-05-22T14:36:03.34</j:EventTimeDt>
	<j:InstId>123456780</j:InstId><j:ProdEnv>PROD</j:ProdEnv>
	<j:EventDataInfoArray>
		<j:EventDataInfo><j:Val>
			2802.67
		</j:Val><j:PrevVal>1.00</j:PrevVal><j:Name>XferAmt</j:Name><j:Ver_1/></j:EventDataInfo>
		<j:EventDataInfo><j:Name>TransferFee</j:Name></j:EventDataInfo>
		<j:EventDataInfo><j:Name>TrnRcptId</j:Name><j:Val/></j:EventDataInfo>
		<j:EventDataInfo><j:Name>DrCustName</j:Name><j:Val>A &amp; B</j:Val></j:EventDataInfo>
	</j:EventDataInfoArray>
</j:EESEventInfo>`

func TestEventsReadsARecord(t *testing.T) {
	want := recon.NewEvent(recon.EventHeader{
		Number: "800", Product: "PayCenter", InstID: "123456780", ProdEnv: "PROD",
		UniqueID: "f1fd42a2-9755-44c1-ba90-2931cd447e35", Time: "2026-05-22T14:36:03.34",
	}, []recon.EventDatum{{Name: "XferAmt", Value: "2802.67"}, {Name: "DrCustName", Value: "A & B"}}, now)
	got, err := readAll(array(event("a", datum("TransferFee", "9.99")), untidyEvent))
	if err != nil || len(got) != 2 {
		t.Fatalf("got %d events, %v", len(got), err)
	}
	if diff := cmp.Diff(want, got[1]); diff != "" {
		t.Error(diff)
	}
}

func TestEventsInEveryWrapping(t *testing.T) {
	a, b := event("a"), event("b")
	push := envelope("<EESEventAdd><SubscrpId>PC-1</SubscrpId>" + array(a) + "</EESEventAdd>")
	for _, c := range []struct{ text, ids, err string }{
		{text: array(a, b), ids: "ab"},
		{text: a + b, ids: "ab"},
		{text: push + searchReply("<SentRec>1</SentRec>", b) + array(a), ids: "aba"},
		{text: array()},
		{text: envelope("<EESEventSrchResponse/>")},

		{text: " \n", err: "line 2: it holds no XML"},
		{text: "<Invoices/>", err: "line 1: this XML is not from EES"},
		{text: array(a) + "\n<Invoices/>", ids: "a", err: "line 4: this XML is not from EES"},
		{text: strings.TrimSuffix(array(a, b), "Info>\n</EESEventInfoArray>"), ids: "a", err: "line 3: the XML ends"},
		{text: fault("Client"), err: "line 1: this is a saved SOAP fault Client, not events"},
		{text: array(strings.ReplaceAll(a, eventName, "Event")), err: "line 2: event data stands outside"},
		{text: array(event("a</EventUniqueId><EventUniqueId>b")), err: "line 2: an event gives EventUniqueId twice"},
		{text: array(event("a", strings.Repeat(datum("n", "v"), maxEventValues+1))), err: "line 2: an event has over 1000 values"},
	} {
		got, err := readAll(c.text)
		if ids(got) != c.ids || (err == nil) != (c.err == "") || err != nil && !strings.HasPrefix(err.Error(), c.err) {
			t.Errorf("%.300s\ngave %q and %v, want %q and %q", c.text, ids(got), err, c.ids, c.err)
		}
	}
}

func TestOverlongValuesStayDistinct(t *testing.T) {
	long := strings.Repeat("é", maxTextBytes)
	got, err := readAll(array(event(long+"a", datum("XferAmt", strings.Repeat("0", maxTextBytes)+"1")), event(long+"b")))
	if err != nil {
		t.Fatal(err)
	}
	if id := got[0].UniqueID; id == got[1].UniqueID || len(id) > maxTextBytes || !utf8.ValidString(id) {
		t.Errorf("the ids are %q and %q", id, got[1].UniqueID)
	}
	if amount, err := recon.ParseCents(got[0].Amount); err == nil {
		t.Errorf("a shortened amount passed for %s", amount)
	}
}

func TestEventsStreamsInConstantMemory(t *testing.T) {
	r, w := io.Pipe()
	defer r.Close()
	go func() { // an array that never ends
		_, err := io.WriteString(w, "<EESEventInfoArray>")
		for block := strings.Repeat(untidyEvent, 100); err == nil; {
			_, err = io.WriteString(w, block)
		}
	}()
	heap := func() int64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	before, count := heap(), 0
	for _, err := range Events(r, now) {
		if err != nil {
			t.Fatal(err)
		}
		if count++; count == 10_000 {
			if grown := heap() - before; grown > 1<<20 {
				t.Errorf("the heap grew by %d bytes", grown)
			}
			return
		}
	}
	t.Errorf("the stream ended after %d events", count)
}

func FuzzEvents(f *testing.F) {
	f.Add(array(untidyEvent))
	f.Add(`<?xml version="1.0" encoding="latin1"?>` + array(event("\xe9", datum("PmtHubTrakId", "<![CDATA[T]]>"))) + array())
	f.Add(searchReply("<MsgRec><ErrCat>Error</ErrCat></MsgRec><Cursor>1</Cursor>", event("a")))
	f.Add(fault("Client"))
	f.Add("\xff\xfe<\x00a\x00/\x00>\x00")
	f.Fuzz(func(t *testing.T, text string) {
		events, err := readAll(text)
		stored := []string{fmt.Sprint(err)}
		for _, e := range events {
			stored = append(stored, e.Number, e.UniqueID, e.Time, string(e.TrackID), e.Amount)
		}
		for _, value := range stored {
			if !utf8.ValidString(value) || strings.ContainsRune(value, 0) || len(value) > 4*maxTextBytes {
				t.Fatalf("%q cannot be stored", value)
			}
		}
		if err != nil && !strings.HasPrefix(err.Error(), "line ") {
			t.Fatalf("%v names no line", err)
		}
	})
}

func BenchmarkEvents(b *testing.B) {
	const events = 500
	var each []string
	for i := range events {
		data := []string{datum("PmtHubTrakId", fmt.Sprintf("20260522TTN6Z%09d", i)), datum("Rmk", fmt.Sprint("Invoice ", 1000+i))}
		for _, party := range []string{"Dr", "Cr"} {
			for _, name := range []string{"AcctId", "CustName", "CustId", "TaxId", "Addr1", "PostalCode", "PhoneNum"} {
				data = append(data, datum(party+name, fmt.Sprintf("%08d", i)), datum(party+name+"Type", "D"))
			}
		}
		each = append(each, event(fmt.Sprint(i), data...))
	}
	page := array(each...)
	b.ReportAllocs()
	b.SetBytes(int64(len(page)))
	for b.Loop() {
		if _, err := readAll(page); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(float64(b.N*events)/b.Elapsed().Seconds(), "events/s")
}
