package recon

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
)

// RailDate names one rail's day.
type RailDate struct {
	Date Date
	Rail Rail
}

// Compare orders by date, then rail.
func (k RailDate) Compare(other RailDate) int {
	return cmp.Or(cmp.Compare(k.Date, other.Date), cmp.Compare(k.Rail, other.Rail))
}

// RailToday is the rail's day that had not ended at a time.
func (r Rules) RailToday(rail Rail, at time.Time) Date { return r.railDate(rail, at) }

// RailDays is a set of rails' days.
type RailDays map[Rail]Days

// Add puts one in.
func (d RailDays) Add(day RailDate) {
	if d[day.Rail] == nil {
		d[day.Rail] = Days{}
	}
	d[day.Rail][day.Date] = true
}

// Sorted lists them by date, then rail.
func (d RailDays) Sorted() (days []RailDate) {
	for rail, dates := range d {
		for date := range dates {
			days = append(days, RailDate{date, rail})
		}
	}
	slices.SortFunc(days, RailDate.Compare)
	return days
}

func (d RailDays) String() string {
	var parts []string
	for _, rail := range Rails() {
		if len(d[rail]) > 0 {
			parts = append(parts, fmt.Sprintf("%s for %s", rail, d[rail]))
		}
	}
	return strings.Join(parts, " and ")
}
