package exporters

import (
	"fmt"

	"github.com/xuri/excelize/v2"
)

// chart is a column chart of some amounts on its own sheet.
type chart struct {
	title string
	// labels and values each run from one cell to another.
	labels, values [2]address
	// The chart covers so many columns and rows from its top left corner.
	corner        address
	columns, rows int
}

func (c chart) addTo(s *sheet) error {
	// Excelize turns pixels back into cells at these rates, since it cannot see a streamed row's height.
	const pixelsPerDigit, pixelsPerRow = 8, 18
	var width float64
	for _, digits := range s.widths[c.corner.column-1:][:c.columns] {
		width += digits * pixelsPerDigit
	}
	cells := func(ends [2]address) string {
		return fmt.Sprintf("'%s'!$%s$%d:$%[2]s$%[4]d", s.name, columnName(ends[0].column), ends[0].row, ends[1].row)
	}
	font := excelize.Font{Family: "Calibri", Size: 9, Color: ink}
	return s.book.file.AddChart(s.name, c.corner.String(), &excelize.Chart{
		Type: excelize.Col,
		Series: []excelize.ChartSeries{{
			Name:       fmt.Sprintf("'%s'!$%s$%d", s.name, columnName(c.values[0].column), c.values[0].row-1),
			Categories: cells(c.labels), Values: cells(c.values), Fill: solid(navy),
			DataLabel: excelize.ChartDataLabel{Font: font}, DataLabelPosition: excelize.ChartDataLabelsPositionOutsideEnd,
		}},
		Title:      excelize.ChartTitle{Paragraph: []excelize.RichTextRun{{Text: c.title, Font: &font}}},
		Format:     excelize.GraphicOptions{AltText: c.title},
		Dimension:  excelize.ChartDimension{Width: uint(width), Height: uint(c.rows * pixelsPerRow)},
		Legend:     excelize.ChartLegend{Position: "none"},
		PlotArea:   excelize.ChartPlotArea{ShowVal: true, NumFmt: excelize.ChartNumFmt{CustomNumFmt: "#,##0.00"}},
		XAxis:      excelize.ChartAxis{Font: font},
		YAxis:      excelize.ChartAxis{None: true, Minimum: new(0.0)},
		Border:     excelize.LineOptions{Type: excelize.LineNone},
		VaryColors: new(false), GapWidth: new(uint(60)),
	})
}
