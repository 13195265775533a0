package sql_test

import (
	"fmt"
	"testing"

	"payrecon/recon"
	"payrecon/recon/report"
	"payrecon/sql/reports"
)

// carrying has two exceptions of Tuesday that suggest each other, and a report of Wednesday.
func carrying(t *testing.T) *bank {
	b := newBank(t)
	b.unposted(1)
	b.post(nameless())
	b.report(daysAfterTuesday(1))
	return b
}

func daysAfterTuesday(n recon.Date) recon.Range {
	return recon.Range{From: tuesday + n, To: tuesday + n}
}

func (b *bank) verifyRecord(version int) error {
	return b.Reports.ReadReport(b.t.Context(), version, func(r reports.OpenReport) error { return r.VerifyRecord(b.t.Context()) })
}

func TestACarriedExceptionIsStoredOnceAndAgesInEachReport(t *testing.T) {
	t.Parallel()
	b := carrying(t)
	// A row that is rewritten has another xmin, and one that is locked another xmax.
	const written = `SELECT concat_ws(' ', id, xmin, xmax) FROM payrecon.exception
		UNION ALL SELECT concat_ws(' ', id, xmin, xmax) FROM payrecon.finding
		UNION ALL SELECT number::text FROM payrecon.stored_line ORDER BY 1`
	before := b.column(written)
	equal(t, "rows", len(before), 2+2+2)
	b.report(daysAfterTuesday(2))
	b.report(daysAfterTuesday(3))
	b.report(daysAfterTuesday(3))
	equal(t, "rows after three more reports", b.column(written), before)

	var shown []string
	for version := 1; version <= 4; version++ {
		check(t, b.verifyRecord(version))
		check(t, b.Reports.ReadReport(t.Context(), version, func(r reports.OpenReport) error {
			for line, err := range r.Section(t.Context(), report.SectionExceptions) {
				check(t, err)
				if line.Type == recon.MissingPosting {
					shown = append(shown, fmt.Sprint(line.Age, line.New, line.Suggestion != ""))
				}
			}
			return nil
		}))
	}
	equal(t, "age, new and suggested", shown, []string{"1 true true", "2 false true", "3 false true", "3 false true"})
}

func TestAnAlteredLineFailsEachVersionThatShowsItAndPassesIntoNoOther(t *testing.T) {
	t.Parallel()
	b := carrying(t)
	b.report(daysAfterTuesday(2))
	b.exec(`ALTER TABLE payrecon.stored_line DISABLE TRIGGER append_only;
		UPDATE payrecon.stored_line SET body = replace(body, '100.00', '1.00') WHERE body LIKE '%PAY-1%'`)
	mentions(t, b.verifyRecord(1), "that it was issued with")
	mentions(t, b.verifyRecord(2), "that it was issued with")

	var amounts []recon.Cents
	for _, line := range b.report(daysAfterTuesday(3)).items() {
		amounts = append(amounts, line.Amount)
	}
	equal(t, "the next report's amounts", amounts, []recon.Cents{100_00, 100_00})
	check(t, b.verifyRecord(3))
}
