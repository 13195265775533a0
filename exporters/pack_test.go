package exporters

import (
	"bytes"
	"encoding/csv"
	"io"
	"strings"
	"testing"

	"payrecon/recon"
	"payrecon/recon/report"
)

const formula = "=1+1"

func signedVersion(r report.Report) *report.Version {
	return &report.Version{
		Issue: report.Issue{Version: r.Version, Days: r.Range}, IssuedAt: r.IssuedAt, Format: "xlsx", SHA256: strings.Repeat("12", 32),
		Standing: r.Standing(report.SignOff{}), Checks: r.Checks(),
		SignOff: report.SignOff{Preparer: &report.Signature{Actor: formula, At: issuedAt}, Reviewer: &report.Signature{Actor: "réviseur", At: issuedAt}},
	}
}

func TestASignOffSheetSaysWhoSignedWhatAndWhetherThatStands(t *testing.T) {
	r := troubledWeek().issue().report
	for headline, change := range map[string]func(*report.SignOff){
		"Version 7 is signed.":                      func(*report.SignOff) {},
		"Version 7 is prepared, and not reviewed.":  func(s *report.SignOff) { s.Reviewer = nil },
		"Version 7 was signed, and is superseded.":  func(s *report.SignOff) { s.SupersededBy = 9 },
		"Version 7 was signed, and is out of date.": func(s *report.SignOff) { s.OutOfDateBecause = []string{"Postings have come."} },
	} {
		v := signedVersion(r)
		change(&v.SignOff)
		var out bytes.Buffer
		if err := WriteSignOff(&out, r, v, issuedAt); err != nil {
			t.Fatal(err)
		}
		book := openWorkbook(t, out.Bytes())
		book.wantRun(signOffTitle, headline)
		book.wantRun(signOffTitle, "Prepared by", formula, "", "2026-05-28 06:00 EDT")
		book.wantRun(signOffTitle, "SHA-256 of its xlsx file", v.SHA256)
		book.wantRun(signOffTitle, "Total open", "", recon.Number(r.Summary.OpenExceptions))
		for _, c := range v.Checks {
			book.wantRun(signOffTitle, c.Title(), c.Verdict(), c.Detail())
		}
		book.wantFormulasTrue(signOffTitle, 2)
		if tall := must(book.GetPageLayout(signOffTitle)).FitToHeight; *tall != 1 {
			t.Errorf("it prints on %d pages", *tall)
		}
	}
}

func packFiles(t *testing.T, p *report.Pack, logged ...recon.ManualAction) map[string]string {
	t.Helper()
	log := func(write func(recon.ManualAction)) error {
		for _, action := range logged {
			write(action)
		}
		return nil
	}
	files := map[string]string{}
	err := WritePack(func(name string, write func(io.Writer) error) error {
		var content strings.Builder
		err := write(&content)
		files[name] = content.String()
		return err
	}, p, PackLogs{log, log})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func signedPack() *report.Pack {
	p := &report.Pack{Range: recon.Range{From: friday - 1, To: wednesday}, MadeAt: issuedAt}
	p.Choose([]*report.Version{signedVersion(cleanWeek().issue().report)})
	return p
}

func TestNoTextInAPackRunsAsAFormula(t *testing.T) {
	p := signedPack()
	p.Users = []report.User{{Name: formula}}
	p.Rules = []report.PackRule{{StandingRule: recon.StandingRule{
		RuleTerms: recon.RuleTerms{Name: formula, Note: formula}, ProposedBy: formula, ApprovedBy: formula, EndedBy: formula,
	}}}
	p.Explanations = []report.Explanation{{
		Approval: recon.Approval{Proposal: recon.Proposal{
			Code: formula, Text: formula, By: formula, ApprovedBy: formula, Evidence: []recon.Evidence{{Name: formula}},
		}, ReopenedBy: formula},
		Exception: recon.Line{BusinessID: formula, Reason: formula, StandingRule: formula},
	}}
	files := packFiles(t, p, recon.ManualAction{Actor: formula, Action: recon.ChangeSetting, Subject: formula, Reason: formula})
	for name, content := range files {
		if name != packIndexFile && !strings.Contains(files[packIndexFile], name) {
			t.Errorf("the index lacks %s", name)
		}
		if !strings.HasSuffix(name, ".csv") {
			continue
		}
		// The reader also refuses a row that is not as long as the header.
		must(csv.NewReader(strings.NewReader(content)).ReadAll())
		if n := strings.Count(content, formula); n == 0 || n != strings.Count(content, "'"+formula) {
			t.Errorf("%s:\n%s", name, content)
		}
	}
}

func TestAPackHasABalanceSheetOnlyWhereThereIsAProof(t *testing.T) {
	p := signedPack()
	if files := packFiles(t, p); files["balance-proof.xlsx"] != "" || !strings.Contains(files[packIndexFile], "There is no balance proof") {
		t.Error(files[packIndexFile])
	}
	item := recon.ReconcilingItem{Kind: recon.OpenException, Date: friday, Amount: 30_00, Count: 1, ID: "X1", Type: recon.MissingPosting, What: formula}
	p.TakeBalances(report.Report{Version: 7, Balances: []report.Balance{{
		Date: tuesday, Rail: recon.RTP, Network: 100_00, Books: 68_00, Reconciling: 30_00, Difference: 2_00,
		Items: []recon.ReconcilingItem{item}, Groups: []report.ReconcilingGroup{{Kind: item.Kind, Total: recon.Total{Count: 1, Amount: 30_00}}},
	}}})
	files := packFiles(t, p)
	book := openWorkbook(t, []byte(files["balance-proof.xlsx"]))
	book.wantRun("Balance", "2026-05-26", "100.00", "30.00", "68.00", "2.00")
	book.wantRun("Balance", "In no report: 1 of 7 days (2026-05-21).")
	book.wantRun(balanceItemList.Name, formula, "X1")
	if !strings.Contains(files["balances.csv"], "2026-05-26,RTP,100.00,68.00,30.00,2.00,7,signed\n") || !strings.Contains(files[packIndexFile], "PROVED") {
		t.Error(files["balances.csv"], files[packIndexFile])
	}
}
