package jobs

import (
	"strings"
	"testing"
	"time"

	"payrecon/exporters"
	"payrecon/fixtures/simulator"
	"payrecon/jobs/internal/job"
	"payrecon/jobs/internal/publish"
	"payrecon/recon/report"
)

func TestARerunJudgesByTheClockAsItIsNow(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.clock.set(on(tuesday, 23, 30))
	b.queue(1)
	b.fail(simulator.UnpaidGatewayTimeout)
	b.run(job.Dispatch)
	b.fail()
	rerun := func(what string, open int) jsonReport {
		t.Helper()
		report := b.report(tuesday, tuesday)
		equal(t, what+": lines", []int{len(report.Exceptions), len(report.Waiting)}, []int{open, 1 - open})
		check(t, b.Publish().Verify(t.Context(), report.Version))
		return report
	}
	rerun("the first", 0)
	b.clock.advance(time.Minute)
	equal(t, "revises", *rerun("a minute later", 0).Revises, report.Revision{Version: 1})
	b.clock.set(on(tuesday+1, 0, 31))
	equal(t, "new", rerun("after the grace period", 1).Revises.New, 1)
	equal(t, "changes", rerun("again", 1).Lines[report.SectionChanges], 0)
}

func TestAVersionThatSharesAnEarlierOnesLinesStillOpens(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.turnAway(1)
	b.run(job.Dispatch)
	b.clock.advance(48 * time.Hour)
	id := string(b.report(tuesday, tuesday).Exceptions[0].ID)
	// This is how the first release stored a rerun that found nothing changed.
	b.column(`WITH rerun AS (
		INSERT INTO payrecon.report SELECT (jsonb_populate_record(r, jsonb_build_object('id', id + 1000, 'version', 2))).* FROM payrecon.report r)
		INSERT INTO payrecon.raw_part SELECT id + 1000, part, packed FROM payrecon.raw_part JOIN payrecon.report ON id = owner_id`)
	var file strings.Builder
	must(b.Publish().Download(t.Context(), 2, exporters.CSV, publish.Destination{Out: &file}))
	mentions(t, file.String(), id)
	check(t, b.Publish().Verify(t.Context(), 2))
	equal(t, "new since then", b.report(tuesday, tuesday).Revises.New, 0)
}
