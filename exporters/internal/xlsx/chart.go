package xlsx

import (
	"fmt"

	"github.com/xuri/excelize/v2"

	"payrecon/recon"
)

// Chart is a column chart of some amounts on its own sheet.
type Chart struct {
	Title string
	// Labels and Values each run from one cell to another.
	Labels, Values [2]Address
	// Tallest is the largest of the values.
	Tallest recon.Cents
	// The chart covers so many columns and rows from its top left corner.
	Corner        Address
	Columns, Rows int
}

// headroom leaves the tallest column's label a place below the title.
const headroom = 1.4

func (c Chart) addTo(s *sheet) error {
	// Excelize turns pixels back into cells at these rates, since it cannot see a streamed row's height.
	const pixelsPerDigit, pixelsPerRow = 8, 18
	var width float64
	for _, digits := range s.Widths[c.Corner.column-1:][:c.Columns] {
		width += digits * pixelsPerDigit
	}
	cells := func(ends [2]Address) string {
		return fmt.Sprintf("'%s'!$%s$%d:$%[2]s$%[4]d", s.Name, ColumnName(ends[0].column), ends[0].Row, ends[1].Row)
	}
	font := excelize.Font{Family: "Calibri", Size: 9, Color: ink}
	return s.book.file.AddChart(s.Name, c.Corner.String(), &excelize.Chart{
		Type: excelize.Col,
		Series: []excelize.ChartSeries{{
			Name:       fmt.Sprintf("'%s'!$%s$%d", s.Name, ColumnName(c.Values[0].column), c.Values[0].Row-1),
			Categories: cells(c.Labels), Values: cells(c.Values), Fill: solid(navy),
			DataLabel: excelize.ChartDataLabel{Font: font}, DataLabelPosition: excelize.ChartDataLabelsPositionOutsideEnd,
		}},
		Title:      excelize.ChartTitle{Paragraph: []excelize.RichTextRun{{Text: c.Title, Font: &font}}},
		Format:     excelize.GraphicOptions{AltText: c.Title},
		Dimension:  excelize.ChartDimension{Width: uint(width), Height: uint(c.Rows * pixelsPerRow)},
		Legend:     excelize.ChartLegend{Position: "none"},
		PlotArea:   excelize.ChartPlotArea{ShowVal: true, NumFmt: excelize.ChartNumFmt{CustomNumFmt: "#,##0.00"}},
		XAxis:      excelize.ChartAxis{Font: font},
		YAxis:      excelize.ChartAxis{None: true, Minimum: new(0.0), Maximum: new(max(float64(c.Tallest)/100*headroom, 1))},
		Border:     excelize.LineOptions{Type: excelize.LineNone},
		VaryColors: new(false), GapWidth: new(uint(60)),
	})
}
