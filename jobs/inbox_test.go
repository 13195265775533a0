package jobs

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"payrecon/jobs/internal/job"
	"payrecon/sql/ops"
)

func (b *bench) deliver(name string, lines ...string) string {
	b.t.Helper()
	path := filepath.Join(b.Ledger.Inbox, name)
	check(b.t, os.WriteFile(path, []byte(strings.Join(lines, "\n")), 0o600))
	return path
}

func (b *bench) covered() string { return must(b.Store.Coverage(b.t.Context())).String() }

func TestAFileStillBeingWrittenIsLeftForLater(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.Ledger.QuietTime = time.Hour
	path := b.deliver("core.csv", ledgerHeader, "2026-06-01,1111,-1.00,A")
	for _, name := range []string{".hidden.csv", "next.csv.part", "~$open.xlsx"} {
		check(t, os.Chtimes(b.deliver(name, "half"), noon, time.Now().Add(-2*time.Hour)))
	}
	check(t, os.Mkdir(filepath.Join(b.Ledger.Inbox, "archive"), 0o700))
	equal(t, "while fresh", b.run(job.Ledger).Stages[0].Counts.String(), "left_for_later=1")
	equal(t, "covered", b.covered(), "")

	check(t, os.Chtimes(path, noon, time.Now().Add(-2*time.Hour)))
	equal(t, "once quiet", b.run(job.Ledger).Stages[0].Counts.String(), "files=1 postings=1")
	equal(t, "unchanged", b.run(job.Ledger).Stages[0].Counts.String(), "")
}

func TestAnEmptyFileCoversTheDayInItsNameOnceThatIsOver(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.deliver("core_20260601.csv", ledgerHeader)
	b.clock.advance(10 * time.Hour)
	b.deliver("core-2026-06-02.csv", ledgerHeader)
	b.deliver("core.csv", ledgerHeader)
	b.run(job.Ledger)
	equal(t, "covered", b.covered(), "2026-06-01")
	b.clock.advance(2 * time.Hour)
	b.run(job.Ledger)
	equal(t, "covered after midnight", b.covered(), "2026-06-01 to 2026-06-02")
}

func (b *bench) leaveAlone(path string) {
	check(b.t, os.Chtimes(path, noon, time.Now().Add(-time.Hour-time.Minute)))
}

func TestAFileOfNoBytesCoversTheDayInItsNameOnceItCannotBeAStalledTransfer(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	path := b.deliver("core_20260601.csv")
	equal(t, "while fresh", b.run(job.Ledger).Stages[0].Counts.String(), "left_for_later=1")
	equal(t, "covered", b.covered(), "")
	b.leaveAlone(path)
	b.run(job.Pull, job.Poll, job.Ledger)
	equal(t, "clean", b.report(tuesday-1, tuesday-1).Clean(), true)

	b.deliver("core_20260601.csv", ledgerHeader, "2026-06-01,1111,-1.00,A")
	equal(t, "once it is filled", b.run(job.Ledger).Stages[0].Counts.String(), "files=1 postings=1")
	b.leaveAlone(b.deliver("core.csv"))
	mentions(t, b.attempt(job.Ledger).Message, "core.csv was not loaded: the file is empty")
}

func TestAFileThatIsCutOffWaitsUntilItIsWhole(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	path := b.deliver("core.csv", "post_date,account,amount", "2026-06-01,1111,28")
	equal(t, "while fresh", b.run(job.Ledger).Stages[0].Counts.String(), "left_for_later=1")
	mentions(t, b.report(tuesday-1, tuesday-1).Inputs.Problems, "core.csv", "may be cut short")
	b.leaveAlone(path)
	mentions(t, b.attempt(job.Ledger).Message, "core.csv was not loaded: line 2: amount may be cut short")
	equal(t, "covered", b.covered(), "")

	b.deliver("core.csv", "post_date,account,amount", "2026-06-01,1111,2802.67")
	b.run(job.Ledger)
	equal(t, "amounts", b.column("SELECT amount FROM payrecon.posting"), []string{"280267"})
	equal(t, "problems", b.report(tuesday-1, tuesday-1).Inputs.Problems, nil)
}

func TestPostingsThatAChangedFileHasLostAreAProblemUntilRetracted(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	problemsAfter := func(rows ...string) []string {
		b.deliver("core.csv", ledgerHeader, strings.Join(rows, "\n"), "")
		b.run(job.Ledger)
		return b.report(tuesday-1, tuesday-1).Inputs.Problems
	}
	const kept, lost = "2026-06-01,1111,-1.00,A", "2026-06-01,1111,-2.00,B"
	problemsAfter("2026-05-29,1111,-19.00,Z")
	equal(t, "the next day under the same name", problemsAfter(kept), nil)
	equal(t, "a file that grew", problemsAfter(kept, lost), nil)
	grown := must(b.Store.LedgerImports(t.Context()))[2]
	wayOut := fmt.Sprintf("`payrecon ledger retract %d`", grown.Number)
	mentions(t, problemsAfter(kept), "core.csv has changed", wayOut)
	equal(t, "put back", problemsAfter(kept, lost), nil)
	problemsAfter(kept)
	mentions(t, problemsAfter("2026-05-28,1111,-18.00,Y"), wayOut)
	b.retract(grown)
	equal(t, "once retracted", b.report(tuesday-1, tuesday-1).Inputs.Problems, nil)
}

func TestARefusedFileLeavesTheDayInItsNameIncomplete(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	for _, name := range []string{"a-20260529.csv", "a-20260601.csv"} {
		b.deliver(name, ledgerHeader)
	}
	b.deliver("b-20260601.csv", "junk")
	b.run(job.Pull, job.Poll)
	b.attempt(job.Ledger)
	mentions(t, b.report(tuesday-1, tuesday-1).IncompleteBecause, "A ledger file for 2026-06-01 is in the inbox")
	other := b.report(tuesday-4, tuesday-4)
	equal(t, "another day is complete, and clean", []bool{other.Complete, other.Clean()}, []bool{true, false})
}

func TestABadFileIsNamedInTheReportAndBlocksNoOther(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.deliver("a.csv", ledgerHeader, "2026-05-29,1111,-1.00,A", "2026-05-29,1111,lots,B")
	junk := b.deliver("b.csv", "\x00\xff\x01")
	b.deliver("c.csv", ledgerHeader, "2026-06-01,1111,-1.00,C")
	for range 2 {
		run := b.attempt(job.Ledger)
		equal(t, "result", run.Result, ops.Failed)
		mentions(t, run.Message, "a.csv was not loaded: line 3", "b.csv was not loaded")
	}
	equal(t, "covered", b.covered(), "2026-06-01")
	mentions(t, b.report(tuesday-1, tuesday-1).Inputs.Problems, "a.csv", "b.csv")

	b.deliver("a.csv", ledgerHeader, "2026-05-29,1111,-1.00,A")
	check(t, os.Remove(junk))
	b.run(job.Ledger)
	equal(t, "problems once mended", b.report(tuesday-1, tuesday-1).Inputs.Problems, nil)
}

func TestAFileOverTheSizeLimitBlocksNoOtherAndIsForgottenWithTheInbox(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	check(t, os.Truncate(b.deliver("a.csv"), 16<<30+1))
	b.deliver("b.csv", ledgerHeader, "2026-06-01,1111,-1.00,B")
	mentions(t, b.attempt(job.Ledger).Message, "a.csv was not loaded: it is over the limit of 16 GiB")
	equal(t, "covered", b.covered(), "2026-06-01")
	mentions(t, b.report(tuesday-1, tuesday-1).Inputs.Problems, "a.csv")

	b.Ledger.Inbox = ""
	equal(t, "result", b.attempt(job.Ledger).Result, ops.Skipped)
	equal(t, "problems without an inbox", b.report(tuesday-1, tuesday-1).Inputs.Problems, nil)
}
