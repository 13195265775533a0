package notify

import (
	"fmt"
	"strings"

	"payrecon/recon/notice"
)

// morningMail words a nightly report for finance. It gives counts, and nothing of any one payment.
func morningMail(r notice.ReportNews, publicURL string) (subject, body string) {
	s, standing := r.Summary, r.Standing()
	var text strings.Builder
	fmt.Fprintf(&text, "Report %d covers %s, for %s in %s.\n\n%s\n\n", r.Version, r.Range, r.Institution, r.Environment, standing.Meaning())
	fmt.Fprintf(&text, "Items: %d\nMatched: %d\nWaiting: %d\nExplained: %d\n", s.Items, s.Matched, s.Waiting, s.Explained)
	fmt.Fprintf(&text, "Open exceptions: %d (%d new, %d older)\nCleared: %d\n", s.OpenExceptions, s.NewExceptions, s.OlderExceptions, s.Cleared)
	if s.Removed > 0 {
		fmt.Fprintf(&text, "Removed by a change of settings: %d\n", s.Removed)
	}
	if publicURL != "" {
		fmt.Fprintf(&text, "\n%s/reports\n", strings.TrimRight(publicURL, "/"))
	}
	return fmt.Sprintf("payrecon %s (%s): %s", r.Range, r.Environment, standing.Subject()), text.String()
}
