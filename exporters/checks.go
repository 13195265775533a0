package exporters

import (
	"fmt"
	"slices"
	"strings"

	"payrecon/exporters/internal/xlsx"
	"payrecon/recon"
	"payrecon/recon/report"
)

// checkRows says what was checked and what was not, in a table whose titles and verdicts take so many of its columns.
func checkRows(checks report.Checks, title, verdict, columns int) xlsx.Block {
	row := func(name, result, detail xlsx.Cell) xlsx.Row {
		return slices.Concat(xlsx.Wide(name, title), xlsx.Wide(result, verdict), xlsx.Wide(detail, columns-title-verdict))
	}
	rows := xlsx.Block{row(xlsx.Text("What was checked"), xlsx.Text("Result"), xlsx.Text("How, and what was not")).As(xlsx.Header)}
	for _, c := range checks {
		look := xlsx.Strong
		switch {
		case c.Passed():
			look = xlsx.Good
		case c.Differs():
			look = xlsx.Alarm
		case c.Idle:
			look = xlsx.Faint
		case c.Lacking():
			look = xlsx.Caution
		}
		rows = append(rows, row(xlsx.Text(c.Title()).As(xlsx.Strong), xlsx.Text(c.Verdict()).As(look), xlsx.Text(c.Detail())).As(xlsx.Body))
	}
	return rows
}

// remarks says what a signer should know beside the checks, in a row for each.
func remarks(r report.Report, restated recon.Cents) xlsx.Block {
	var rows xlsx.Block
	add := func(topic string, finding xlsx.Cell) {
		rows = append(rows, append(xlsx.Row{xlsx.Text(topic).As(xlsx.Strong)}, xlsx.Wide(finding, summaryColumns-1)...).As(xlsx.Body))
	}
	add("Waiting", waitingCheck(r))
	if late := r.Summary.Late; late.Count > 0 {
		add("Late payments", xlsx.Textf("%s for %s, which the ledger should hold by now: see the top of the %s sheet.",
			recon.Quantity(late.Count, "payment"), late.Amount.Dollars(), waitingList.Name).As(xlsx.Caution))
	}
	add("Prior-period changes", priorPeriodCheck(r, restated))
	for _, code := range r.UnmappedCodes.Sentences() {
		add("Inbound code", xlsx.Text(code).As(xlsx.Caution))
	}
	for _, removed := range r.Removed {
		add("Removed by a setting", xlsx.Textf("A change of %s removed %s, for %s: see the sheet %s.",
			removed.Setting, recon.Quantity(removed.Count, "exception"), removed.Amount.Dollars(), removedList.Name).As(xlsx.Caution))
	}
	for _, rule := range r.StandingRules {
		add("Standing rule", xlsx.Textf("%s explains %s, for %s: see the %s sheet.",
			rule.Name, recon.Quantity(rule.Count, "exception"), rule.Amount.Dollars(), explainedList.Name))
	}
	if r.Revises != nil {
		relation := "Revises version "
		if r.Preview {
			relation = "Compared with version "
		}
		add(fmt.Sprint(relation, r.Revises.Version), revisionCheck(*r.Revises, r.Proof))
	}
	if n := len(r.Actions); n > 0 {
		add("Manual actions", xlsx.Textf("%s: see the %s sheet.", recon.Quantity(n, "action"), actionSheet))
	} else {
		add("Manual actions", xlsx.Text("None."))
	}
	return rows
}

func waitingCheck(r report.Report) xlsx.Cell {
	lines, amount := r.Lines[report.SectionWaiting], ""
	if lines == 0 {
		return xlsx.Text("None.")
	}
	// The first release stored no amount.
	if r.Summary.WaitingAmount != 0 {
		amount = " for " + r.Summary.WaitingAmount.Dollars()
	}
	return xlsx.Textf("%s%s, with any carried forward: see the %s sheet.", recon.Quantity(lines, "item"), amount, waitingList.Name)
}

func priorPeriodCheck(r report.Report, restated recon.Cents) xlsx.Cell {
	if r.Prior == nil {
		return xlsx.Text("None: no report gives the day before this range.")
	}
	var found []string
	if n := r.Lines[report.SectionPriorPeriod]; n > 0 {
		found = append(found, fmt.Sprintf("Late facts change %s of days already reported, and move version %d's closing by %s: see the %s sheet.",
			recon.Quantity(n, "item"), r.Prior.Version, restated.Dollars(), priorPeriodList.Name))
	}
	if other := otherChange(r, restated); other != 0 {
		found = append(found, fmt.Sprintf("No late fact accounts for %s of the change from version %d's closing: compare the two reports' settings.",
			other.Dollars(), r.Prior.Version))
	}
	if len(found) == 0 {
		return xlsx.Textf("None: this report opens where version %d closed %s.", r.Prior.Version, r.From-1)
	}
	return xlsx.Text(strings.Join(found, " ")).As(xlsx.Caution)
}

func revisionCheck(was report.Revision, now report.Proof) xlsx.Cell {
	exceptions := "The open exceptions are the same."
	if was.New+was.Cleared+was.Changed+was.Removed+was.Explained > 0 {
		exceptions = fmt.Sprintf("Exceptions: %s (see the sheet %s).", was.Counts(), changeList.Name)
	}
	net := func(name string, was, now recon.Cents) string {
		if was == now {
			return fmt.Sprintf("The %s net is the same.", name)
		}
		return fmt.Sprintf("The %s net moved by %s.", name, (now - was).Dollars())
	}
	return xlsx.Textf("%s %s %s", exceptions, net("network", was.Proof.NetworkNet, now.NetworkNet), net("ledger", was.Proof.LedgerNet, now.LedgerNet))
}
