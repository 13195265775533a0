package report

import (
	"fmt"
	"slices"
	"strings"

	"payrecon/recon"
)

// runs are days in order, with those that follow each other joined.
type runs []recon.Range

func (r *runs) add(day recon.Date) {
	if n := len(*r); n > 0 && (*r)[n-1].To == day-1 {
		(*r)[n-1].To = day
	} else {
		*r = append(*r, recon.Range{From: day, To: day})
	}
}

func (r runs) String() string {
	days := recon.Days{}
	for _, run := range r {
		for day := range run.Days() {
			days[day] = true
		}
	}
	return days.String()
}

// in puts the days into a sentence, which is empty if there are none.
func (r runs) in(format string) string {
	if len(r) == 0 {
		return ""
	}
	return fmt.Sprintf(format, r)
}

// counted puts a count into a phrase, which is empty at zero.
func counted(n int, format string) string {
	if n == 0 {
		return ""
	}
	return fmt.Sprintf(format, recon.Number(n))
}

func sentences(all ...string) string { return recon.PhraseWith(" ", all...) }

// some counts things in a phrase, which is empty at zero.
func some(n int, noun, after string) string {
	if n == 0 {
		return ""
	}
	return recon.Quantity(n, noun) + after
}

// sentence makes one of a clause, or nothing of none.
func sentence(clause string) string {
	if clause == "" {
		return ""
	}
	return capital(clause) + "."
}

func capital(text string) string { return strings.ToUpper(text[:1]) + text[1:] }

// listed is a sentence of some names, which is empty if there are none.
func listed(opening string, names []string) string {
	if names = slices.DeleteFunc(names, func(name string) bool { return name == "" }); len(names) == 0 {
		return ""
	}
	last := len(names) - 1
	return opening + recon.PhraseWith(" and ", strings.Join(names[:last], ", "), names[last]) + "."
}
