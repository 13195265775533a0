package jobs

import (
	"archive/zip"
	"bytes"
	"context"
	"io/fs"
	"strings"
	"testing"
	"time"

	"payrecon/jobs/internal/publish"
	"payrecon/recon"
	"payrecon/recon/report"
)

// pack calls meanwhile once the pack's reports have been read.
func (b *bench) pack(days recon.Range, meanwhile func()) (read func(name string) string) {
	var out bytes.Buffer
	must(b.Publish().Pack(b.t.Context(), publish.PackRequest{
		Days: days, By: "packer", To: publish.Destination{Out: &out},
		Users: func(context.Context) ([]report.User, error) { meanwhile(); return nil, nil },
	}))
	archive := must(zip.NewReader(bytes.NewReader(out.Bytes()), int64(out.Len())))
	return func(name string) string { return string(must(fs.ReadFile(archive, name))) }
}

func TestAPackIsOfOneMomentAndHasEachRuleWithItsHits(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	jobs, ctx, day := b.Publish(), t.Context(), recon.Range{From: tuesday, To: tuesday}
	b.clock.advance(24 * time.Hour)
	must(b.importLedger("post_date,account,amount,receipt_id,transaction_code", "2026-06-02,4400123456,-0.40,R-1,555"))
	b.report(tuesday, tuesday)
	terms := recon.RuleTerms{
		Name: "Rounding", Condition: recon.RuleCondition{Code: "555", Account: "4400123456"}, ItemCap: 1_00, MonthCap: 10_00, Expires: tuesday + 30, Note: "agreed",
	}
	read := b.pack(day, func() {
		check(t, jobs.ProposeRule(ctx, recon.Person{Name: "first", Role: recon.Preparer}, terms))
		check(t, jobs.ApproveRule(ctx, recon.Person{Name: "second", Role: recon.Approver}, terms.Name, ""))
	})
	equal(t, "what came meanwhile", strings.Count(read("standing-rules.csv")+read("explanations.csv")+read("audit-log.csv"), "Rounding"), 0)

	read = b.pack(day, func() {})
	mentions(t, read("standing-rules.csv"), `Rounding,in_force,"account ****3456, code 555",1.00,10.00`, ",first,", ",second,")
	mentions(t, read("explanations.csv"), "posting_without_payment,2026-06-02,0.40,R-1,", ",Rounding,first,", ",second,")
	mentions(t, read("audit-log.csv"), "second,approve rule", "packer,download,pack for 2026-06-02")
	mentions(t, read("README.txt"), "The final version is out of date: 2026-06-02.")
}
