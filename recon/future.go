package recon

import "fmt"

// maxDaysAhead allows for a core that posts to the next business day, after a long weekend.
const maxDaysAhead = 14

// CheckNotFuture finds a mistyped date, which would keep its row out of every report until that day.
func CheckNotFuture(column string, day, today Date) []Fault {
	if day <= today+maxDaysAhead {
		return nil
	}
	return []Fault{{Column: column, Problem: fmt.Sprintf("is %s, over %d days from now: correct it, or date_order or date_format in the settings", day, maxDaysAhead)}}
}
