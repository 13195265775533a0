package speed

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"testing"
	"time"
)

// BenchmarkImport sets each import against psql's \copy of every row that it writes. The target is
// a ratio of 3, for transfers and the ledger.
func BenchmarkImport(b *testing.B) {
	t := traffic{perDay: *scale}
	b.Run("Transfers", func(b *testing.B) {
		begin(b)
		k := emptyBank(b)
		importAgainstCopy(b, k, t.requests(firstDay))
		k.expectRows("payrecon.transfer_status WHERE submission = 'queued'", t.perDay)
	})
	for n, name := range []string{"History", "Events", "Ledger"} {
		b.Run(name, func(b *testing.B) {
			begin(b)
			k := t.loaded(b, n)
			importAgainstCopy(b, k, t.firstFiles()[n])
			k.expectRows(factTables[n], t.facts()[n])
			k.keepAs(t.template(n + 1))
		})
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

// factTables take the rows of the firstFiles, and facts counts those.
var factTables = [...]string{"payrecon.transfer", "payrecon.event", "payrecon.posting"}

func (t traffic) facts() (rows [len(factTables)]int) {
	for p := range t.payments(firstDay) {
		if p.hasRequest() {
			rows[0]++
		}
		if p.hasEvent() {
			rows[1]++
		}
		rows[2] += len(p.postings())
	}
	return rows
}

func importAgainstCopy(b *testing.B, k *bank, f file) {
	b.Helper()
	twin := copyOf(b, k.name)
	// Rows are told apart by the transaction that wrote them, so this needs no knowledge of the schema.
	isNew := fmt.Sprintf("xmin::text::bigint > %d", column[int64](b, k.db, "SELECT pg_current_xact_id()::xid::text")[0])
	execute(b, k.db, "CHECKPOINT")
	took := k.load(f)
	k.settle()

	var copies []string
	written := 0
	for _, table := range k.tables() {
		rows := k.count(table + " WHERE " + isNew)
		if rows == 0 {
			continue
		}
		// The earlier version of a row that the import changed must make way for the new one.
		if twin.count(table) != k.count(table)-rows {
			twin.psql("SET session_replication_role = replica", "DELETE FROM "+table, k.export(table, "NOT "+isNew, "kept"))
			execute(b, twin.db, "VACUUM FULL "+table)
		}
		copies, written = append(copies, k.export(table, isNew, "new")), written+rows
	}
	execute(b, twin.db, "CHECKPOINT")
	compare(b, "", took.time, twin.psql(copies...))
	twin.settle()
	for _, table := range k.tables() {
		if k.count(table+" WHERE "+isNew) > 0 {
			twin.expectRows(table, k.count(table))
		}
	}
	b.ReportMetric(took.peakMB, "peak-MB")
	b.ReportMetric(float64(written), "rows")
}

// export saves some rows of a table, and returns the command that loads them.
func (k *bank) export(table, condition, label string) string {
	k.tb.Helper()
	columns, path := k.columns(table), k.path(table+"."+label)
	k.psql(fmt.Sprintf(`\copy (SELECT %s FROM %s WHERE %s) TO '%s'`, columns, table, condition, path))
	saved, err := os.Open(path)
	check(k.tb, err)
	check(k.tb, errors.Join(saved.Sync(), saved.Close())) // or the disk would still be at it while the copy is timed
	return fmt.Sprintf(`\copy %s (%s) FROM '%s'`, table, columns, path)
}

// psql times commands, which run in one transaction.
func (k *bank) psql(commands ...string) time.Duration {
	k.tb.Helper()
	args := []string{"--no-psqlrc", "--single-transaction", "--set", "ON_ERROR_STOP=1", "--dbname", k.url}
	for _, command := range commands {
		args = append(args, "--command", command)
	}
	began := time.Now()
	if output, err := exec.CommandContext(rig.ctx, rig.server.Program("psql"), args...).CombinedOutput(); err != nil {
		k.tb.Fatalf("psql: %v: %s", err, output)
	}
	return time.Since(began)
}
