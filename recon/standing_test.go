package recon_test

import (
	"testing"

	"payrecon/recon/report"
)

func TestAStandingInEachOfItsWordings(t *testing.T) {
	type words struct{ Worst, Subject, Command, Advice string }
	for standing, want := range map[report.Standing]words{
		{}:                    {"clean, partly checked", "clean, partly checked", "complete, with no open exceptions", "Ready to sign for what was checked: no open exceptions."},
		{WhollyChecked: true}: {"clean", "clean", "complete, with no open exceptions", "Ready to sign: no open exceptions."},
		{OpenExceptions: 1200, AtRisk: 5_00, InputProblems: 1, DoubtfulSetting: true}: {
			"1,200 open exceptions", "1200 open exceptions, 1 input problem", "complete, 1200 open exceptions, 1 input problem",
			"Review before signing: 1,200 open exceptions, with $5.00 at risk; 1 input problem.",
		},
		{StatementDifferences: 2, DoubtfulSetting: true}: {
			"2 statement differences", "2 statement differences, a setting that may be wrong",
			"complete, 0 open exceptions, 2 statement differences, a setting that may be wrong",
			"Review before signing: no open exceptions, but 2 statement differences; a setting that may be wrong.",
		},
		{OutOfBalance: true, Incomplete: true}: {
			"does not add up", "DOES NOT ADD UP, INCOMPLETE", "DOES NOT ADD UP, 0 open exceptions", "Do not sign. This report's own figures do not add up.",
		},
		{Incomplete: true, OutOfDate: true, OpenExceptions: 1}: {
			"incomplete", "INCOMPLETE, OUT OF DATE, 1 open exception", "OUT OF DATE, was INCOMPLETE, 1 open exception",
			"Do not sign yet. This report is incomplete.",
		},
	} {
		equal(t, "words", words{standing.Worst(), standing.Subject(), standing.String(), standing.Advice()}, want)
		equal(t, "clean", standing.Clean(), standing == report.Standing{WhollyChecked: standing.WhollyChecked})
	}
}

func TestAnInputProblemIsNotCalledAStatementDifference(t *testing.T) {
	rep := report.Report{Complete: true, Inputs: report.Inputs{Problems: []string{"A file was not loaded."}}}
	equal(t, "worst", rep.Standing(report.SignOff{}).Worst(), "1 input problem")
}

func TestACleanReportThatIsOutOfDateIsNotClean(t *testing.T) {
	standing := report.Report{Complete: true}.Standing(report.SignOff{OutOfDateBecause: []string{"Events have come."}})
	equal(t, "clean, unsound", []bool{standing.Clean(), standing.Unsound()}, []bool{false, false})
	equal(t, "command", standing.String(), "OUT OF DATE, was complete, with no open exceptions")
}
