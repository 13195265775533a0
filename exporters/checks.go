package exporters

import (
	"fmt"
	"slices"
	"strings"

	"payrecon/recon"
)

// checks says what a signer should know beside the exceptions, in a row for each.
func checks(r recon.Report, restated recon.Cents) block {
	var rows block
	add := func(topic string, finding cell) {
		rows = append(rows, append(row{text(topic).as(strong)}, wide(finding, summaryColumns-1)...).as(body))
	}
	add("Network statement", statementCheck(r))
	add("Prior-period changes", priorPeriodCheck(r, restated))
	for _, removed := range r.Removed {
		add("Removed by a setting", textf("A change of %s removed %s, for %s: see the sheet %s.",
			removed.Setting, recon.Quantity(removed.Count, "exception"), removed.Amount.Dollars(), removedList.name).as(caution))
	}
	if r.Revises != nil {
		add(fmt.Sprint("Revises version ", r.Revises.Version), revisionCheck(*r.Revises, r.Proof))
	}
	if n := len(r.Actions); n > 0 {
		add("Manual actions", textf("%s: see the %s sheet.", recon.Quantity(n, "action"), actionSheet))
	} else {
		add("Manual actions", text("None."))
	}
	return rows
}

func statementCheck(r recon.Report) cell {
	var differing, lacking []string
	loaded := false
	for _, day := range r.Days {
		if !slices.ContainsFunc(day.Rails, func(rail recon.RailDay) bool { return rail.Statement != nil }) {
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
		return text("No statement is loaded for any day, so our totals are not checked against the network's own.")
	case len(differing) > 0:
		return textf("Differs from our totals on %s: see Settlement.%s", firstFew(differing), without).as(alarm)
	case len(lacking) > 0:
		return text("Agrees where there is one." + without)
	default:
		return text("Agrees with our totals on every day.")
	}
}

func firstFew(things []string) string {
	const few = 4
	if len(things) <= few {
		return strings.Join(things, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(things[:few], ", "), len(things)-few)
}

func priorPeriodCheck(r recon.Report, restated recon.Cents) cell {
	if r.Prior == nil {
		return text("None: no report gives the day before this range.")
	}
	var found []string
	if n := r.Lines[recon.SectionPriorPeriod]; n > 0 {
		found = append(found, fmt.Sprintf("Late facts change %s of days already reported, and move version %d's closing by %s: see the %s sheet.",
			recon.Quantity(n, "item"), r.Prior.Version, restated.Dollars(), priorPeriodList.name))
	}
	if other := otherChange(r, restated); other != 0 {
		found = append(found, fmt.Sprintf("No late fact accounts for %s of the change from version %d's closing: compare the two reports' settings.",
			other.Dollars(), r.Prior.Version))
	}
	if len(found) == 0 {
		return textf("None: this report opens where version %d closed %s.", r.Prior.Version, r.From-1)
	}
	return text(strings.Join(found, " ")).as(caution)
}

func revisionCheck(was recon.Revision, now recon.Proof) cell {
	exceptions := "The open exceptions are the same."
	if was.New+was.Cleared+was.Changed+was.Removed > 0 {
		exceptions = fmt.Sprintf("Exceptions: %s (see the sheet %s).", was.Counts(), changeList.name)
	}
	net := func(name string, was, now recon.Cents) string {
		if was == now {
			return fmt.Sprintf("The %s net is the same.", name)
		}
		return fmt.Sprintf("The %s net moved by %s.", name, (now - was).Dollars())
	}
	return textf("%s %s %s", exceptions, net("network", was.Proof.NetworkNet, now.NetworkNet), net("ledger", was.Proof.LedgerNet, now.LedgerNet))
}
