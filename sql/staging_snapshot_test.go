package sql_test

import (
	"strconv"
	"testing"
	"time"

	"payrecon/sql/pg"
)

const admittedOfBatch = "SELECT count(*) FROM payrecon.transfer_staging WHERE batch_id = 'PAYROLL' AND state = 'admitted'"

func TestABatchThatCommitsDuringAdmissionIsNotSplit(t *testing.T) {
	t.Parallel()
	b := newBank(t)
	upstream := must(b.db.BeginTx(t.Context(), nil))
	must(upstream.ExecContext(t.Context(), insert("business_id", "'FIRST'", "batch_id", "'PAYROLL'")))
	b.exec(`INSERT INTO payrecon.transfer_staging (institution, environment) SELECT '123456780', 'sandbox' FROM generate_series(1, ` + strconv.Itoa(pg.ChunkSize) + ")")
	must(upstream.ExecContext(t.Context(), insert("business_id", "'LAST'", "batch_id", "'PAYROLL'")))

	// Admission stalls in its first page, until the batch has committed.
	must(upstream.ExecContext(t.Context(), "LOCK payrecon.rejection"))
	admitted := make(chan error)
	go func() {
		_, err := b.AdmitStaged(t.Context(), weekLater)
		admitted <- err
	}()
	for len(b.column("SELECT 1 FROM pg_locks WHERE relation = 'payrecon.rejection'::regclass AND NOT granted AND database = (SELECT oid FROM pg_database WHERE datname = current_database())")) == 0 {
		time.Sleep(10 * time.Millisecond)
	}
	check(t, upstream.Commit())
	check(t, <-admitted)
	equal(t, "admitted at first", b.column(admittedOfBatch), []string{"0"})
	must(b.AdmitStaged(t.Context(), weekLater))
	equal(t, "admitted next", b.column(admittedOfBatch), []string{"2"})
}

func TestABatchWaitsForItsLockedRow(t *testing.T) {
	t.Parallel()
	b := newBank(t)
	b.stage("business_id", "'FIRST'", "batch_id", "'PAYROLL'")
	b.stage("business_id", "'LAST'", "batch_id", "'PAYROLL'")
	b.stage("business_id", "'ALONE'")
	editor := must(b.db.BeginTx(t.Context(), nil))
	must(editor.ExecContext(t.Context(), "SELECT FROM payrecon.transfer_staging WHERE business_id = 'LAST' FOR UPDATE"))
	equal(t, "while it is locked", b.answers(), []string{"new", "new", "admitted"})
	check(t, editor.Rollback())
	equal(t, "afterwards", b.answers(), []string{"admitted", "admitted", "admitted"})
}
