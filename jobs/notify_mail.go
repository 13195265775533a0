package jobs

import (
	"fmt"
	"strings"

	"payrecon/recon"
)

// morningMail words a nightly report for finance. It gives counts, and nothing of any one payment.
func morningMail(r recon.ReportNews, publicURL string) (subject, body string) {
	days, s := r.From.String(), r.Summary
	if r.To != r.From {
		days += " to " + r.To.String()
	}
	var verdicts, lines []string
	note := func(applies bool, verdict, sentence string) {
		if applies {
			verdicts, lines = append(verdicts, verdict), append(lines, sentence)
		}
	}
	note(!r.Complete, "INCOMPLETE", "This report is INCOMPLETE: an input is missing, so these counts are not final. The report says which.")
	note(!r.Balanced, "OUT OF BALANCE", "Its proof does not balance: do not sign it.")
	note(s.OpenExceptions > 0, recon.Plural(s.OpenExceptions, "open exception"), "It has open exceptions.")
	note(r.StatementDifferences > 0, "differs from the network's statement", "The network's statement differs from our figures.")
	note(r.Clean, "clean", "It is complete and balanced, with no open exception.")
	note(len(verdicts) == 0, "check the inputs", "An input could not be used, or looks wrong. The report says which.")

	var text strings.Builder
	fmt.Fprintf(&text, "Report %d covers %s, for %s in %s.\n\n%s\n\n", r.Version, days, r.Institution, r.Environment, strings.Join(lines, "\n"))
	fmt.Fprintf(&text, "Items: %d\nMatched: %d\nWaiting: %d\nExplained: %d\n", s.Items, s.Matched, s.Waiting, s.Explained)
	fmt.Fprintf(&text, "Open exceptions: %d (%d new, %d older)\nCleared: %d\n", s.OpenExceptions, s.NewExceptions, s.OlderExceptions, s.Cleared)
	if s.Removed > 0 {
		fmt.Fprintf(&text, "Removed by a change of settings: %d\n", s.Removed)
	}
	if publicURL != "" {
		fmt.Fprintf(&text, "\n%s/reports\n", strings.TrimRight(publicURL, "/"))
	}
	return fmt.Sprintf("payrecon %s (%s): %s", days, r.Environment, strings.Join(verdicts, ", ")), text.String()
}
