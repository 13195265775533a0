package web

import (
	"fmt"
	"net/url"
	"time"

	"payrecon/recon"
)

const chartDays = 14

// The chart's measures, in the units of its SVG.
const (
	barStep     = 36
	barWidth    = 26
	tallestBar  = 110
	shortestBar = 3
	baseline    = 130
	// olderGap is on each side of the first bar, whose label is a word.
	olderGap = 10
)

// chart shows the open exceptions by their date, after one bar for all that are older.
type chart struct {
	Width, BarWidth, Baseline int
	Bars                      []bar
	// Total is their count, with the money at risk.
	recon.Total
}

type bar struct {
	// X is its middle, and Left and Top its corner.
	X, Left, Top, Height, Count int
	// Label is under it, and Month under that where a month begins.
	Label, Month, Title, URL string
	Older                    bool
}

func chartOf(days recon.Range, open map[recon.Date]recon.Total) chart {
	c, most := chart{Width: olderGap, BarWidth: barWidth, Baseline: baseline}, 1
	for _, total := range open {
		most, c.Total = max(most, total.Count), c.Plus(total)
	}
	for day := range days.Including(days.From - 1).Days() {
		total, date := open[day], day.Start(time.UTC)
		b := bar{X: c.Width + barStep/2, Left: c.Width + (barStep-barWidth)/2, Count: total.Count, Label: date.Format("2"), Older: day < days.From}
		b.Height = max(total.Count*tallestBar/most, shortestBar)
		b.Top = baseline - b.Height
		name, filter := date.Format("January 2"), url.Values{"from": {day.String()}, "to": {day.String()}}
		switch {
		case b.Older:
			b.Label, name = "Older", name+" and before"
			filter.Del("from")
		case day == days.To:
			filter.Del("to")
		}
		if day == days.From || !b.Older && date.Day() == 1 {
			b.Month = date.Format("Jan")
		}
		b.Title, b.URL = fmt.Sprintf("%s: %d open, %s at risk", name, total.Count, total.Amount.Dollars()), "/exceptions?"+filter.Encode()
		c.Bars, c.Width = append(c.Bars, b), c.Width+barStep
		if b.Older {
			c.Width += olderGap
		}
	}
	return c
}
