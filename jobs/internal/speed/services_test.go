package speed

import (
	"encoding/xml"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/pelletier/go-toml/v2"

	"payrecon/fixtures/simulator"
)

// BenchmarkPull sets pull against decoding the same pages with encoding/xml. The target is a ratio of 2.
func BenchmarkPull(b *testing.B) {
	begin(b)
	t := traffic{perDay: *scale / 5}
	k := t.loaded(b, 1)
	pages, events := t.pages()
	k.serve(pages)
	baseline := fastest(func() {
		if decoded := decode(b, pages); decoded != events*eventFields {
			b.Fatalf("the baseline decoded %d fields of %d events", decoded, events)
		}
	})
	took := k.run("run", "pull")
	k.load(t.ledger(bothDays, firstDay))
	k.report(t)
	compare(b, "", took.time, baseline)
	b.ReportMetric(took.peakMB, "peak-MB")
}

// pages renders the first day's events as replies to searches, of the default size.
func (t traffic) pages() (pages [][]byte, events int) {
	const pageSize = 500
	announced := slices.DeleteFunc(slices.Collect(t.payments(firstDay)), func(p payment) bool { return !p.hasEvent() })
	for chunk := range slices.Chunk(announced, pageSize) {
		events += len(chunk)
		pages = append(pages, page(chunk, len(pages)+1, events < len(announced)))
	}
	return pages, events
}

func page(payments []payment, cursor int, more bool) []byte {
	text := fmt.Appendf(nil, `<s:Envelope xmlns:s="http://schemas.xmlsoap.org/soap/envelope/"><s:Body><EESEventSrchResponse xmlns=%q>`+
		`<JESSrchMsgRsHdr><SentRec>%d</SentRec><MoreRec>%t</MoreRec><Cursor>%d</Cursor></JESSrchMsgRsHdr><EESEventInfoArray>`,
		eesNamespace, len(payments), more, cursor)
	for _, p := range payments {
		text = p.appendEvent(text)
	}
	return append(text, "</EESEventInfoArray></EESEventSrchResponse></s:Body></s:Envelope>"...)
}

// serve plays an EES whose searches remove what they return.
func (k *bank) serve(pages [][]byte) {
	k.tb.Helper()
	var searches atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		reply := page(nil, 0, false)
		if n := int(searches.Add(1)); n <= len(pages) {
			reply = pages[n-1]
		}
		w.Header().Set("Content-Type", "text/xml; charset=utf-8")
		_, _ = w.Write(reply) // the client reports a page that breaks off
	}))
	k.tb.Cleanup(server.Close)
	k.configure(fmt.Sprintf("%s[ees]\nurl = %q\nsubscription_id = \"speed\"\nusername = \"speed\"\n", baseSettings, server.URL),
		map[string]string{"PAYRECON_EES_PASSWORD": "not-a-real-password"})
}

// decode reads pages into a plain struct, and counts their events' fields.
func decode(tb testing.TB, pages [][]byte) (fields int) {
	tb.Helper()
	for _, text := range pages {
		var reply struct {
			Events []struct {
				EventNum, EventProd, EventTimeDt, ProdEnv string

				InstID   string                       `xml:"InstId"`
				UniqueID string                       `xml:"EventUniqueId"`
				Data     []struct{ Name, Val string } `xml:"EventDataInfoArray>EventDataInfo"`
			} `xml:"Body>EESEventSrchResponse>EESEventInfoArray>EESEventInfo"`
		}
		check(tb, xml.Unmarshal(text, &reply))
		for _, event := range reply.Events {
			fields += len(event.Data)
		}
	}
	return fields
}

// BenchmarkDispatchAndPoll sets each stage against the limit that PayCenter's latency sets: a
// lookup and a POST for each payment sent, and a lookup for each one polled. The targets are 85%
// and 75% of it. The simulator shares the machine with payrecon and its database.
func BenchmarkDispatchAndPoll(b *testing.B) {
	const workers, latency = 32, 50 * time.Millisecond
	begin(b)
	payments, k := *scale/50, emptyBank(b)
	sim := k.usePayCenter(simulator.Config{Latency: latency}, workers)
	k.load(traffic{perDay: payments}.requests(firstDay))

	var want simulator.Traffic
	stage := func(name string, posts, lookups int) {
		k.settle()
		took := k.run("run", name).time
		want.Posts, want.Lookups = want.Posts+posts, want.Lookups+lookups
		calls := sim.Books().ByRequestID
		for id, got := range calls {
			if got != want || len(calls) != payments {
				b.Fatalf("after %s, PayCenter knows %d of %d payments, and %q has had %+v, want %+v", name, len(calls), payments, id, got, want)
			}
		}
		k.expectRows("payrecon.transfer_status WHERE submission = 'submitted'", payments)
		limit := time.Duration(payments*(posts+lookups)) * latency / workers
		compare(b, name+"-", took, limit)
		b.ReportMetric(float64(payments)/took.Seconds(), name+"/s")
		b.ReportMetric(100*limit.Seconds()/took.Seconds(), name+"-%")
	}
	stage("dispatch", 1, 1)
	k.offset.Add(int64(time.Minute)) // by when the network has answered them all
	stage("poll", 0, 1)
	k.expectRows("payrecon.transfer_status WHERE outcome = 'pending'", 0)
}

// usePayCenter starts the simulator on the bank's clock, for payments alone.
func (k *bank) usePayCenter(config simulator.Config, workers int) *simulator.Simulator {
	k.tb.Helper()
	config.Seed, config.Now = seed, k.now
	sim, err := simulator.Start(config)
	check(k.tb, err)
	k.tb.Cleanup(func() { sim.Close() })
	var settings map[string]map[string]any
	check(k.tb, toml.Unmarshal([]byte(sim.Settings("")), &settings))
	settings["paycenter"]["concurrency"] = workers
	k.configure(baseSettings+string(must(toml.Marshal(map[string]any{"paycenter": settings["paycenter"]}))), sim.Secrets())
	return sim
}
