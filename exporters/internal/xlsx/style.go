package xlsx

import (
	"cmp"

	"github.com/xuri/excelize/v2"
)

// style is all that decides how a cell is drawn.
type style struct {
	kind kind
	look Look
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

// Look is a cell's part in the page. It gives the font, the colours and the rules.
type Look uint8

// The looks.
const (
	plain Look = iota
	Title
	// Subtitle begins a table, which is kept on one printed page if it can be.
	Subtitle
	Note
	Header
	// FilterHeader leaves a line free under its text, for the filter's button.
	FilterHeader
	Body
	Strong
	Faint
	Caution
	Alarm
	Total
	// Good is for a check that was made in full, and found nothing.
	Good
	// SignHere is a line to write on.
	SignHere
	PlainBanner
	PlainDetail
	GoodBanner
	GoodDetail
	CautionBanner
	CautionDetail
	BadBanner
	BadDetail
)

const (
	ink, grey, hairline = "1F2933", "616E7C", "D9DEE4"
	navy, mist, white   = "1F3A5F", "EEF2F6", "FFFFFF"
	green, paleGreen    = "1E5E37", "E4F2E8"
	amber, paleAmber    = "7A4B00", "FFF3D6"
	red, paleRed        = "9B1C1C", "FBE6E4"
)

// BodyPoints is the size of a text whose look gives none.
const BodyPoints = 10

// appearance is how a look is drawn. What is left zero is as for plain text.
type appearance struct {
	points               float64
	bold                 bool
	colour, fill         string
	ruleAbove, ruleBelow string
	spareLines           int
}

var appearances = [...]appearance{
	Title:         {points: 16, bold: true, colour: navy},
	Subtitle:      {points: 12, bold: true, colour: navy},
	Note:          {colour: grey},
	Header:        {bold: true, colour: white, fill: navy},
	FilterHeader:  {bold: true, colour: white, fill: navy, spareLines: 1},
	Body:          {ruleBelow: hairline},
	Strong:        {bold: true, ruleBelow: hairline},
	Faint:         {colour: grey, ruleBelow: hairline},
	Caution:       {colour: amber, fill: paleAmber, ruleBelow: hairline},
	Alarm:         {bold: true, colour: red, fill: paleRed, ruleBelow: hairline},
	Total:         {bold: true, fill: mist, ruleAbove: navy, ruleBelow: hairline},
	Good:          {bold: true, colour: green, fill: paleGreen, ruleBelow: hairline},
	SignHere:      {ruleBelow: ink, spareLines: 1},
	PlainBanner:   {points: 14, bold: true, colour: navy, fill: mist},
	PlainDetail:   {fill: mist},
	GoodBanner:    {points: 14, bold: true, colour: green, fill: paleGreen},
	GoodDetail:    {fill: paleGreen},
	CautionBanner: {points: 14, bold: true, colour: amber, fill: paleAmber},
	CautionDetail: {fill: paleAmber},
	BadBanner:     {points: 14, bold: true, colour: red, fill: paleRed},
	BadDetail:     {fill: paleRed},
}

func (l Look) points() float64 { return cmp.Or(appearances[l].points, BodyPoints) }

// styleID registers a style on its first use.
func (b *Workbook) styleID(s style) (int, error) {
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
