package sql_test

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"

	"payrecon/recon"
	"payrecon/sql/reports"
)

// signable issues a version with a file whose hash is true, and returns its number.
func (b *bank) signable(days recon.Range, nightly bool) int {
	b.t.Helper()
	draft, err := b.Reports.DraftReport(b.t.Context(), reports.Request{Days: days, Nightly: nightly}, weekLater)
	check(b.t, err)
	defer draft.Close()
	content := fmt.Sprint("version ", draft.Version)
	file := reports.File{Format: "json", SHA256: fmt.Sprintf("%x", sha256.Sum256([]byte(content))), Content: strings.NewReader(content)}
	check(b.t, draft.Issue(b.t.Context(), file))
	return draft.Version
}

func (b *bank) signOffs(f reports.Filter) (signOffs []string) {
	for _, record := range must(b.Reports.List(b.t.Context(), f)) {
		signOffs = append(signOffs, record.SignOff.String())
	}
	return signOffs
}

func TestACompleteReportIsSignedByTwoPeople(t *testing.T) {
	t.Parallel()
	b := newBank(t)
	sign := func(version int, by recon.Person) error { return b.Reports.Sign(t.Context(), version, by, weekLater) }
	mentions(t, sign(b.signable(week, false), preparer), "an incomplete report cannot be signed")
	b.post()
	second, third := b.signable(week, false), b.signable(week, false)
	mentions(t, sign(second, preparer), "version 3 supersedes it")
	mentions(t, sign(third, recon.Person{Name: "viewer", Role: recon.Viewer}), "needs the preparer role")
	check(t, sign(third, approver))
	mentions(t, sign(third, recon.Person{Name: "APPROVER", Role: recon.Approver}), "someone else must review it")
	mentions(t, sign(third, preparer), "needs the approver role")
	check(t, sign(third, reviewer))
	_, refused := errors.AsType[recon.Refusal](sign(third, recon.Person{Name: "controller", Role: recon.Approver}))
	equal(t, "a third is refused", refused, true)
	for _, version := range []int{0, -1, 9, math.MaxInt} {
		equal(t, "no such version", errors.Is(sign(version, preparer), reports.ErrNoSuchReport), true)
	}

	b.signable(lastDay, false)
	equal(t, "beside another range", b.signOffs(reports.Filter{Version: third}), []string{"signed by approver and reviewer"})
	b.signable(week, false)
	equal(t, "after a rerun", b.signOffs(reports.Filter{Before: 4, Limit: 1}), []string{"signed by approver and reviewer; superseded by version 5"})
	equal(t, "audit", b.column("SELECT actor || ' ' || action FROM payrecon.audit ORDER BY id"), []string{"payrecon import ledger", "approver sign as preparer", "reviewer sign as reviewer"})
	equal(t, "odd filters", b.signOffs(reports.Filter{Before: math.MaxInt, SHA256: "\x00", Limit: math.MaxInt}), nil)
}

func TestOnlyANightlyReportSupersedesAShorterNightlyOne(t *testing.T) {
	t.Parallel()
	b := newBank(t)
	saturday := tuesday + 4
	b.signable(recon.Range{From: saturday, To: saturday}, true)
	b.signable(recon.Range{From: saturday, To: saturday + 1}, false)
	b.signable(recon.Range{From: saturday, To: saturday + 2}, true)
	equal(t, "sign-offs", b.signOffs(reports.Filter{}), []string{"not signed", "not signed", "not signed; superseded by version 3"})
}

func TestAnAlteredVersionFailsVerificationAndCannotBeSigned(t *testing.T) {
	t.Parallel()
	b := newBank(t)
	b.unposted(1)
	b.post(nameless())
	for _, table := range []string{"report", "stored_line", "report_list", "raw_part"} {
		b.exec("ALTER TABLE payrecon." + table + " DISABLE TRIGGER append_only")
	}
	const latest = "(SELECT max(id) FROM payrecon.report)"
	verify := func(version int) error {
		return b.Reports.ReadReport(t.Context(), version, func(r reports.OpenReport) error { return r.Verify(t.Context()) })
	}
	for _, alteration := range []string{
		"UPDATE payrecon.report SET body = replace(body::text, '100.00', '1.00')::json WHERE id = " + latest,
		"UPDATE payrecon.stored_line SET body = replace(body, '100.00', '1.00')",
		"UPDATE payrecon.stored_line SET amount = amount + 1",
		"UPDATE payrecon.stored_line SET date = date + 1",
		"UPDATE payrecon.stored_line SET fingerprint = 'another'",
		"DELETE FROM payrecon.stored_line",
		"UPDATE payrecon.report_list SET ranks[1] = ranks[1] + 1 WHERE report_id = " + latest,
		"UPDATE payrecon.report_list SET ages[1] = ages[1] + 1 WHERE report_id = " + latest,
		"UPDATE payrecon.report_list SET labels[1] = 'another' WHERE report_id = " + latest,
		"DELETE FROM payrecon.report_list WHERE section = 'bridge' AND report_id = " + latest,
		"UPDATE payrecon.raw_part SET packed = (SELECT packed FROM payrecon.raw_part ORDER BY owner_id LIMIT 1) WHERE owner_id = " + latest,
	} {
		version := b.signable(week, false)
		check(t, verify(version))
		b.exec(alteration)
		mentions(t, verify(version), "that it was issued with")
		mentions(t, b.Reports.Sign(t.Context(), version, preparer, weekLater), "that it was issued with")
	}
}
