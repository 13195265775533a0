package sql_test

import (
	"database/sql"
	"fmt"
	"os"
	"testing"

	"payrecon/recon"
	"payrecon/recon/report"
	"payrecon/sql/pg"
	"payrecon/sql/reports"
	"payrecon/sql/storetest"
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

// The release's own dump has no suggestions, and no line that only aged.
func TestTheReleasesLinesMoveByteForByte(t *testing.T) {
	t.Parallel()
	url := storetest.URL(t)
	b := &bank{t: t, db: must(sql.Open("postgres", url))}
	defer b.db.Close()
	b.exec("DROP SCHEMA payrecon CASCADE;" + string(must(os.ReadFile("../fixtures/releases/1/database.sql"))))
	distinct := b.column("SELECT count(DISTINCT (fingerprint, body::jsonb - 'age')) FROM payrecon.report_line")
	b.exec(`INSERT INTO payrecon.report_line
		SELECT report_id + 1000 * night, amount, rank, date, section, id, fingerprint, change, regexp_replace(body, '"age":\d+', '"age":' || night - 2)
		FROM payrecon.report_line, generate_series(1, 12) AS night;
		INSERT INTO payrecon.report_suggestion
		SELECT DISTINCT report_id, id, report_id % 7 + 1, 'like "' || id || '", or {not}' FROM payrecon.report_line WHERE section = 'exceptions' AND id < 'X8'`)
	const shown = "SELECT (report_id, section, id, rank, date, amount, fingerprint, change, body, candidates, label)::text FROM payrecon.report_line "
	before := b.column(shown + "LEFT JOIN payrecon.report_suggestion USING (report_id, id) ORDER BY 1")
	check(t, must(pg.Migrate(t.Context(), url)).Close())
	equal(t, "lines", b.column(shown+"ORDER BY 1"), before)
	equal(t, "stored lines", b.column("SELECT count(*) FROM payrecon.stored_line"), distinct)
}
