package exporters

import (
	"cmp"

	"github.com/xuri/excelize/v2"
)

// style is all that decides how a cell is drawn.
type style struct {
	kind kind
	look look
}

// kind is what a cell holds. It gives the number format and the alignment.
type kind uint8

const (
	nothing kind = iota
	shortText
	longText
	// numberLabel is text that stands over numbers, and is aligned with them.
	numberLabel
	dollars
	wholeNumber
	calendarDay
	dayAndTime
)

func (k kind) numeric() bool { return k >= dollars }

func (k kind) alignsRight() bool { return k == numberLabel || k == dollars || k == wholeNumber }

// In a format, _) is a small right margin. LibreOffice draws an indent on that side unevenly.
var numberFormats = [...]string{
	shortText: "@", numberLabel: "@_)",
	dollars: "#,##0.00_)", wholeNumber: "#,##0_)", calendarDay: "yyyy-mm-dd", dayAndTime: "yyyy-mm-dd hh:mm",
}

// look is a cell's part in the page. It gives the font, the colours and the rules.
type look uint8

const (
	plain look = iota
	title
	// subtitle begins a table, which is kept on one printed page if it can be.
	subtitle
	note
	header
	// filterHeader leaves a line free under its text, for the filter's button.
	filterHeader
	body
	strong
	faint
	caution
	alarm
	total
	goodBanner
	goodDetail
	cautionBanner
	cautionDetail
	badBanner
	badDetail
)

const (
	ink, grey, hairline = "1F2933", "616E7C", "D9DEE4"
	navy, mist, white   = "1F3A5F", "EEF2F6", "FFFFFF"
	green, paleGreen    = "1E5E37", "E4F2E8"
	amber, paleAmber    = "7A4B00", "FFF3D6"
	red, paleRed        = "9B1C1C", "FBE6E4"

	bodyPoints = 10
)

// appearance is how a look is drawn. What is left zero is as for plain text.
type appearance struct {
	points               float64
	bold                 bool
	colour, fill         string
	ruleAbove, ruleBelow string
	spareLines           int
}

var appearances = [...]appearance{
	title:         {points: 16, bold: true, colour: navy},
	subtitle:      {points: 12, bold: true, colour: navy},
	note:          {colour: grey},
	header:        {bold: true, colour: white, fill: navy},
	filterHeader:  {bold: true, colour: white, fill: navy, spareLines: 1},
	body:          {ruleBelow: hairline},
	strong:        {bold: true, ruleBelow: hairline},
	faint:         {colour: grey, ruleBelow: hairline},
	caution:       {colour: amber, fill: paleAmber, ruleBelow: hairline},
	alarm:         {bold: true, colour: red, fill: paleRed, ruleBelow: hairline},
	total:         {bold: true, fill: mist, ruleAbove: navy, ruleBelow: hairline},
	goodBanner:    {points: 14, bold: true, colour: green, fill: paleGreen},
	goodDetail:    {fill: paleGreen},
	cautionBanner: {points: 14, bold: true, colour: amber, fill: paleAmber},
	cautionDetail: {fill: paleAmber},
	badBanner:     {points: 14, bold: true, colour: red, fill: paleRed},
	badDetail:     {fill: paleRed},
}

func (l look) points() float64 { return cmp.Or(appearances[l].points, bodyPoints) }

// styleID registers a style on its first use.
func (b *workbook) styleID(s style) (int, error) {
	if id, known := b.styleIDs[s]; known {
		return id, nil
	}
	id, err := b.file.NewStyle(s.definition())
	b.styleIDs[s] = id
	return id, err
}

func (s style) definition() *excelize.Style {
	a := appearances[s.look]
	def := &excelize.Style{
		Font: &excelize.Font{Family: "Calibri", Size: s.look.points(), Bold: a.bold, Color: cmp.Or(a.colour, ink)},
		// A number that outgrows its column shrinks, where it would otherwise show as ####.
		Alignment: &excelize.Alignment{
			Horizontal: "left", Vertical: "center", Indent: 1,
			WrapText: !s.kind.numeric(), ShrinkToFit: s.kind.numeric(),
		},
	}
	if s.kind.alignsRight() {
		def.Alignment.Horizontal, def.Alignment.Indent = "right", 0
	}
	if a.spareLines > 0 {
		def.Alignment.Vertical = "top"
	}
	if format := numberFormats[s.kind]; format != "" {
		def.CustomNumFmt = &format
	}
	const thin = 1
	if a.fill != "" {
		def.Fill = solid(a.fill)
	}
	if a.ruleAbove != "" {
		def.Border = append(def.Border, excelize.Border{Type: "top", Style: thin, Color: a.ruleAbove})
	}
	if a.ruleBelow != "" {
		def.Border = append(def.Border, excelize.Border{Type: "bottom", Style: thin, Color: a.ruleBelow})
	}
	return def
}

func solid(colour string) excelize.Fill {
	return excelize.Fill{Type: "pattern", Pattern: 1, Color: []string{colour}}
}
