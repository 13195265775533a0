package exporters

import (
	"fmt"
	"slices"
	"strings"

	"payrecon/exporters/internal/xlsx"
	"payrecon/recon"
	"payrecon/recon/report"
)

// checks says what a signer should know beside the exceptions, in a row for each.
func checks(r report.Report, restated recon.Cents) xlsx.Block {
	var rows xlsx.Block
	add := func(topic string, finding xlsx.Cell) {
		rows = append(rows, append(xlsx.Row{xlsx.Text(topic).As(xlsx.Strong)}, xlsx.Wide(finding, summaryColumns-1)...).As(xlsx.Body))
	}
	add("Waiting", waitingCheck(r))
	if late := r.Summary.Late; late.Count > 0 {
		add("Late payments", xlsx.Textf("%s for %s, which the ledger should hold by now: see the top of the %s sheet.",
			recon.Quantity(late.Count, "payment"), late.Amount.Dollars(), waitingList.Name).As(xlsx.Caution))
	}
	add("Network statement", statementCheck(r))
	if r.UncheckedFunding != (report.Funding{}) {
		add("Funding", fundingCheck(r.UncheckedFunding))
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

func statementCheck(r report.Report) xlsx.Cell {
	var differing, lacking []string
	loaded := false
	for _, day := range r.Days {
		if !slices.ContainsFunc(day.Rails, func(rail report.RailDay) bool { return rail.Statement != nil }) {
			lacking = append(lacking, day.Date.String())
			continue
		}
		loaded = true
		for _, rail := range day.Rails {
			switch which := fmt.Sprintf("%s (%s)", day.Date, railName(rail.Rail)); {
			case rail.DiffersFromStatement():
				differing = append(differing, which)
			case rail.Statement == nil && rail.Sent.Count+rail.Received.Count > 0:
				lacking = append(lacking, which)
			}
		}
	}
	without := ""
	if len(lacking) > 0 {
		without = " No statement for " + firstFew(lacking) + "."
	}
	switch {
	case !loaded:
		return xlsx.Text("No statement is loaded for any day, so our totals are not checked against the network's own.")
	case len(differing) > 0:
		return xlsx.Textf("Differs from our totals on %s: see Settlement.%s", firstFew(differing), without).As(xlsx.Alarm)
	case len(lacking) > 0:
		return xlsx.Text("Agrees where there is one." + without)
	default:
		return xlsx.Text("Agrees with our totals on every day.")
	}
}

func firstFew(things []string) string {
	const few = 4
	if len(things) <= few {
		return strings.Join(things, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(things[:few], ", "), len(things)-few)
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
