package speed

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"payrecon/fixtures/simulator"
)

// BenchmarkImport sets the three imports against a bare copy. The targets are a ratio of 3, 11 times a tenth of the payments,
// 1,300 bytes a payment and 512 MB. Meanwhile payments are staged, and each must be sent within 5 s.
func BenchmarkImport(b *testing.B) {
	begin(b)
	t := traffic{perDay: *scale}
	tenth, _ := traffic{perDay: *scale / 10}.importWhileSending(b)
	_, baseline := t.bareCopy(b)
	took, waits := t.importWhileSending(b)
	compare(b, "", took.time, baseline)
	against(b, "tenth-", took.time, tenth.time)
	b.ReportMetric(took.cpu.Seconds(), "cpu-s")
	b.ReportMetric(took.peakMB, "peak-MB")
	b.ReportMetric(float64(len(waits)), "sent")
	b.ReportMetric(slices.Max(append(waits, 0)).Seconds(), "slowest-send-s")

	k := t.ready(b)
	b.ReportMetric((k.size()-emptyBank(b).size())/float64(t.perDay), "B/payment")
	b.Log(strings.Join(column[string](b, k.db, `
		SELECT format('%s %s + %s of indexes', relname, pg_table_size(oid) / $1, pg_indexes_size(oid) / $1)
		FROM pg_class WHERE relnamespace = 'payrecon'::regnamespace AND relkind = 'r'
		ORDER BY pg_total_relation_size(oid) DESC LIMIT 9`, t.perDay), "\n"))
	k.report(t)
}

// importWhileSending leaves its database to be copied.
func (t traffic) importWhileSending(b *testing.B) (all cost, waits []time.Duration) {
	b.Helper()
	k := emptyBank(b)
	sim := k.usePayCenter(simulator.Config{}, 4)
	for _, f := range t.firstFiles() {
		writeFile(b, k.path(f.name), f.write)
		k.analyze()
		importing, ended := context.WithCancel(b.Context())
		var staging errgroup.Group
		staging.Go(func() error { return k.sendMeanwhile(importing, sim, &waits) })
		took, err := k.try(append(f.command, k.path(f.name))...)
		ended()
		check(b, errors.Join(err, staging.Wait(), os.Remove(k.path(f.name))))
		all = all.plus(took)
		b.ReportMetric(took.time.Seconds(), f.name+"-s")
	}
	k.keepAs(t.template(len(t.firstFiles())))
	return all, waits
}

// sendMeanwhile stages a payment soon, and then one at every interval, and notes how long each takes to be sent.
func (k *bank) sendMeanwhile(ctx context.Context, sim *simulator.Simulator, waits *[]time.Duration) error {
	const soon, interval = time.Second, 8 * time.Second
	for pause := soon; ; pause = interval {
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(pause):
		}
		began, n := k.now(), len(*waits)+1
		_, err := k.db.Exec(`INSERT INTO payrecon.transfer_staging (institution, environment, staged_at, business_id, amount,
			debtor_name, debtor_account, creditor_name, creditor_account, creditor_routing) VALUES ($1, $2, $3, $4, $5, 'Example Co', '1111', 'Sample LLC', '2222', $6)`,
			simulator.RoutingNumber, simulator.Environment, began, fmt.Sprint("MEANWHILE-", n), n, otherBank)
		if err == nil {
			_, err = k.try("run", "dispatch")
		}
		if err != nil {
			return err
		}
		paid := sim.Books().Payments
		if len(paid) != n {
			return fmt.Errorf("PayCenter has %d payments of the %d that were staged", len(paid), n)
		}
		*waits = append(*waits, paid[n-1].At.Sub(began))
	}
}

// BenchmarkLargeLedger imports the postings of ten times the payments. The target is 300 MB.
func BenchmarkLargeLedger(b *testing.B) {
	begin(b)
	t, k := traffic{perDay: *scale * 10}, emptyBank(b)
	took := k.load(t.ledger(bothDays, firstDay))
	k.expectRows("payrecon.posting", t.planted(bothDays, firstDay).Postings.Count)
	b.ReportMetric(took.time.Seconds(), "s")
	b.ReportMetric(took.peakMB, "peak-MB")
}
