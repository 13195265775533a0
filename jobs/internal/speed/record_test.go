package speed

import (
	"fmt"
	"io"
	"testing"
	"time"

	"payrecon/recon"
	"payrecon/sql/storetest"
)

// loneAmount is that of the entries that no payment has, and above any that one has.
const loneAmount recon.Cents = 50_000_00

// loneEntries is one in ten thousand, and at least one.
func (t traffic) loneEntries() int { return 1 + t.perDay/10_000 }

// railDate follows FedNow's roll at 19:01.
func (p payment) railDate() recon.Date {
	settled := p.at.Add(eventDelay)
	if p.rail == recon.FedNow && settled.Format("15:04") >= "19:01" {
		return recon.DateOf(settled) + 1
	}
	return recon.DateOf(settled)
}

// record has an entry for each of the first day's payments, and a few more. Payments of one amount have no ids there.
func (t traffic) record() file {
	return file{"items.csv", []string{"statement", "import"}, func(w io.Writer) {
		fmt.Fprintln(w, "date,rail,direction,amount,reference")
		for p := range t.payments(firstDay) {
			direction, reference := "sent", p.networkID()
			if p.inbound {
				direction = "received"
			}
			if t.oneAmount {
				reference = ""
			}
			fmt.Fprintf(w, "%s,%s,%s,%s,%s\n", p.railDate(), p.rail, direction, p.amount, reference)
		}
		for range t.loneEntries() {
			fmt.Fprintf(w, "%s,RTP,received,%s,\n", firstDay, loneAmount)
		}
	}}
}

// reportRecorded issues a workbook on the firstFiles and the record, in which every entry but the lone ones must be tied.
func (k *bank) reportRecorded(t traffic) cost {
	k.tb.Helper()
	took := k.run("report", "--out", k.path(workbookName), "--from", bothDays.From.String(), "--to", bothDays.To.String())
	want := t.planted(bothDays, firstDay)
	for range t.loneEntries() {
		want.addException(recon.NetworkOnly, loneAmount, true)
		want.Counts.Items++
	}
	var byID, byAmount int
	for _, day := range k.expect(want).Days {
		for _, rail := range day.Rails {
			if rail.Ties != nil {
				byID, byAmount = byID+rail.Ties.ByID[recon.NetworkIDKind], byAmount+rail.Ties.ByAmount
			}
		}
	}
	if byID+byAmount != t.perDay || t.oneAmount != (byAmount > 0) {
		k.tb.Fatalf("of %d entries, %d are tied by id and %d by amount", t.perDay, byID, byAmount)
	}
	return took
}

func recordedTraffic(perDay int) map[string]traffic {
	return map[string]traffic{
		"Ids":       {perDay: perDay, sound: true, allAccepted: true},
		"OneAmount": {perDay: perDay, sound: true, allAccepted: true, oneAmount: true},
	}
}

// BenchmarkRecord sets the loading and tying of a network's items against the ledger import of the same
// payments. A report does the tying, so the work is the import and what it adds to the next report. The
// targets are 2 times, and 300 MB.
func BenchmarkRecord(b *testing.B) {
	for _, name := range []string{"Ids", "OneAmount"} {
		b.Run(name, func(b *testing.B) {
			begin(b)
			t := recordedTraffic(*scale)[name]
			k := t.loaded(b, 2)
			k.settle()
			ledger := k.load(t.ledger(bothDays, firstDay))
			k.settle()
			k.report(t) // A first report has work that no later one does.
			k.settle()
			without := k.report(t)
			k.settle()
			loading := k.load(t.record())
			with := k.reportRecorded(t)
			added := func(report cost) time.Duration { return max(0, report.time-without.time) }
			compare(b, "", loading.time+added(with), ledger.time)
			b.ReportMetric(loading.plus(with).peakMB, "peak-MB")
			b.ReportMetric(loading.time.Seconds(), "import-s")
			b.ReportMetric(added(k.reportRecorded(t)).Seconds(), "rerun-s")
		})
	}
}

func TestARecordIsTiedAsPlanted(t *testing.T) {
	for name, data := range recordedTraffic(100) {
		t.Run(name, func(t *testing.T) {
			k := newBank(t, storetest.URL(t))
			k.load(append(data.firstFiles(), data.record())...)
			k.reportRecorded(data)
		})
	}
}
