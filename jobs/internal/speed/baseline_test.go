package speed

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"testing"
	"time"
)

// bareTables are the three sides, narrow. Each has an index on its join key, and requests and events have a unique id.
var bareTables = []struct {
	name, columns, key string
	write              func(io.Writer, payment)
}{
	{"requests", "id text UNIQUE, track_id text, account text, amount bigint, at timestamptz", "track_id", func(w io.Writer, p payment) {
		if p.hasRequest() {
			fmt.Fprintf(w, "%s\t%s\t%s\t%d\t%s\n", p.requestID, p.trackID(), account(p.customer), p.amount, p.at.Format(time.RFC3339))
		}
	}},
	{"events", "id text UNIQUE, track_id text, receipt_id text, rejected boolean, amount bigint, at timestamptz", "track_id", func(w io.Writer, p payment) {
		if p.hasEvent() {
			fmt.Fprintf(w, "%s\t%s\t%s\t%t\t%d\t%s\n", p.eventID, p.trackID(), p.receiptID(0), p.rejected, p.amount, p.at.Format(time.RFC3339))
		}
	}},
	{"postings", "receipt_id text, day date, account text, amount bigint", "receipt_id", func(w io.Writer, p payment) {
		for _, row := range p.postings() {
			fmt.Fprintf(w, "%s\t%s\t%s\t%d\n", row.receiptID, p.postDate, row.account, row.amount)
		}
	}},
}

// bareCopy times psql's \copy of the first day into a new database that has only those.
func (t traffic) bareCopy(b *testing.B) (k *bank, took time.Duration) {
	b.Helper()
	k = copyOf(b, "template0")
	for _, table := range bareTables {
		path := k.path(table.name)
		writeFile(b, path, func(w io.Writer) {
			for p := range t.payments(firstDay) {
				table.write(w, p)
			}
		})
		execute(b, k.db, fmt.Sprintf("CREATE TABLE %s (%s); CREATE INDEX ON %[1]s (%[3]s)", table.name, table.columns, table.key))
		k.analyze()
		took += k.psql(fmt.Sprintf(`\copy %s FROM '%s'`, table.name, path))
		check(b, os.Remove(path))
	}
	k.settle()
	return k, took
}

// bareJoin times reading the whole rows of their three-way FULL JOIN.
func (t traffic) bareJoin(b *testing.B) time.Duration {
	b.Helper()
	k, _ := t.bareCopy(b)
	return fastest(func() {
		k.psql(`\copy (SELECT * FROM requests FULL JOIN events USING (track_id) FULL JOIN postings USING (receipt_id)) TO '` + os.DevNull + "'")
	})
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
