package sheet

import "payrecon/jobs/internal/wire/xlsx"

// Past these a file is refused, so that no input can take unbounded memory or time.
const (
	maxLineBytes = xlsx.MaxRowBytes
	maxLines     = xlsx.MaxRows
	maxColumns   = xlsx.MaxColumns
	// maxQuotedLines is how many lines one row may span inside quotes.
	maxQuotedLines = 50
	// maxHeaderDepth is how many rows that are not blank are searched for the header.
	maxHeaderDepth = 100

	// maxDoubtedRows is how far a file is read for advice once a column has refused it.
	maxDoubtedRows = 10_000
	// mostSamples is how many values of a column are kept for advice, and mostDates how many dates for any use.
	mostSamples, mostDates = 5, 1000

	maxZipEntries    = 1000
	maxUnzippedBytes = 4 << 30
	// maxHeldBytes bounds a workbook in a zip, which cannot stream.
	maxHeldBytes = xlsx.MaxHeldBytes
)

// Limits on a posting's text, in characters.
const (
	maxIDLength   = 128
	maxTextLength = 1000
)
