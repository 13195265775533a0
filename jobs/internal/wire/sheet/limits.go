package sheet

// Past these a file is refused, so that no input can take unbounded memory or time.
const (
	maxLineBytes = 64 << 10
	maxLines     = 50_000_000
	maxColumns   = 1000
	// maxQuotedLines is how many lines one row may span inside quotes.
	maxQuotedLines = 50
	// maxHeaderDepth is how many rows that are not blank are searched for the header.
	maxHeaderDepth = 100

	// maxDoubtedRows is how far a file is read for advice once a column has refused it.
	maxDoubtedRows = 10_000

	maxMerges        = 1_000_000
	maxZipEntries    = 1000
	maxUnzippedBytes = 4 << 30
	// maxHeldBytes bounds what cannot stream: a workbook's shared text, and a workbook in a zip.
	maxHeldBytes = 128 << 20
	// maxIndexBytes bounds a workbook's list of sheets, and its styles.
	maxIndexBytes = 32 << 20
)

// Limits on a posting's text, in characters.
const (
	maxIDLength   = 128
	maxTextLength = 1000
)
