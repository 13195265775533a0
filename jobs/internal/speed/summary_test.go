package speed

import (
	"fmt"
	"io"
	"testing"
	"time"

	"payrecon/recon"
	"payrecon/recon/report"
	"payrecon/sql/storetest"
)

var summarySettings = baseSettings + fmt.Sprintf(`[ledger]
side = "settlement"
cutoff = "%d:00"
[[match.summary]]
codes = ["901"]
rail = "RTP"
[[match.summary]]
codes = ["902"]
rail = "FedNow"
`, coreCutoff)

// summed gives the first day's payments one net entry for each rail and business day. The first
// day's RTP entry is off by so much.
func (k *bank) summed(t traffic, off recon.Cents) (want findings) {
	k.tb.Helper()
	type entry struct {
		day  recon.Date
		code int
	}
	entries := map[entry]recon.Cents{{firstDay, 901}: off}
	want = findings{report.Counts{Items: t.perDay}, map[recon.ExceptionType]recon.Total{}, recon.Total{}}
	counts := &want.Counts
	for p := range t.payments(firstDay) {
		e := entry{firstDay, 901}
		if p.rail == recon.FedNow {
			e.code++
		}
		if p.at.Add(eventDelay).Hour() >= coreCutoff {
			e.day++
		}
		switch {
		case p.rejected:
			continue
		case p.inbound:
			entries[e] += p.amount
		default:
			entries[e] -= p.amount
		}
		if off != 0 && e == (entry{firstDay, 901}) {
			counts.Waiting++
		}
	}
	if counts.Matched = t.perDay - counts.Waiting; off != 0 {
		counts.Items, counts.Exceptions, want.Open[recon.SummaryMismatch] = counts.Items+1, 1, recon.Total{Count: 1, Amount: off}
	}
	k.load(file{"ledger.csv", []string{"ledger", "import"}, func(w io.Writer) {
		fmt.Fprintln(w, "post_date,account,amount,type,description,transaction_code")
		for e, net := range entries {
			want.Postings.Add(net)
			fmt.Fprintf(w, "%s,190100,%s,%s,DAILY SETTLEMENT,%d\n", e.day, net.Abs(), map[bool]string{true: "C", false: "D"}[net < 0], e.code)
		}
	}})
	return want
}

func (k *bank) reportSummed(want findings) cost {
	k.tb.Helper()
	took := k.run("report", "--out", k.path(workbookName), "--from", bothDays.From.String(), "--to", bothDays.To.String())
	k.expect(want)
	return took
}

// BenchmarkSummaryDay sets a day that is posted as one entry for each rail against the same day posted
// one by one. The targets are 2 times, and 512 MB, whether or not the entry agrees.
func BenchmarkSummaryDay(b *testing.B) {
	begin(b)
	t := traffic{perDay: *scale, sound: true, allAccepted: true}
	template := "summary_" + t.String()
	if !exists(b, template) {
		k := t.loaded(b, 2)
		k.configure(summarySettings, nil)
		k.run("run", "notify") // It has nothing to send, but applies the settings.
		k.keepAs(template)
	}
	var base time.Duration
	for _, c := range []struct {
		name string
		off  recon.Cents
	}{{"agrees-", 0}, {"differs-", 12_34}} {
		k := copyOf(b, template)
		k.configure(summarySettings, nil)
		want := k.summed(t, c.off)
		k.settle()
		took := k.reportSummed(want)
		if base == 0 {
			base = t.ready(b).report(t).time
		}
		compare(b, c.name, took.time, base)
		b.ReportMetric(took.peakMB, c.name+"peak-MB")
	}
}

func TestASummaryDayIsReportedAsPlanted(t *testing.T) {
	k := newBank(t, storetest.URL(t))
	data := traffic{perDay: 300, sound: true}
	k.configure(summarySettings, nil)
	k.load(data.history(firstDay), data.events(firstDay))
	k.reportSummed(k.summed(data, 12_34))
}
