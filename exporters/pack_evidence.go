package exporters

import (
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"

	"payrecon/recon"
	"payrecon/recon/report"
)

// maxEvidenceName keeps a path in a pack short enough to unzip anywhere.
const maxEvidenceName = 80

var unsafeInName = regexp.MustCompile(`[^A-Za-z0-9._-]+`)

// EvidenceFile is a file's name in a pack. It keeps the end of the person's own name for it, which tells its type.
func EvidenceFile(file recon.Evidence) string {
	name := strings.TrimRight(unsafeInName.ReplaceAllString(file.Name, "_"), ".")
	return fmt.Sprintf("evidence/%d-%s", file.ID, name[max(len(name)-maxEvidenceName, 0):])
}

func evidenceTable(p *report.Pack) func(io.Writer) error {
	return table("exception_id file name bytes sha256 attached_by approved_by approved_at", p.Evidence(), func(e report.PackEvidence) []string {
		return []string{
			string(e.Of.Exception.ID), EvidenceFile(e.Evidence), inert(e.Name), strconv.Itoa(e.Size), e.SHA256,
			inert(e.Of.By), inert(e.Of.ApprovedBy), moment(e.Of.ApprovedAt),
		}
	})
}
