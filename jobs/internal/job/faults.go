package job

import (
	"fmt"
	"strings"

	"payrecon/recon"
)

// MaxFaultsListed bounds the list of a file's faults. The rest are counted.
const MaxFaultsListed = 200

// Faults are what is wrong with a file's rows.
type Faults struct {
	// Rows counts the faulty rows, and Listed describes the first faults.
	Rows     int
	Listed   []string
	unlisted int
}

// Add counts one row, which place names.
func (f *Faults) Add(place string, faults ...recon.Fault) {
	f.Rows++
	for _, fault := range faults {
		if len(f.Listed) == MaxFaultsListed {
			f.unlisted++
			continue
		}
		f.Listed = append(f.Listed, fmt.Sprintf("%s: %s", place, fault))
	}
}

// String gives one fault a line, each after a line break.
func (f Faults) String() string {
	var text strings.Builder
	for _, fault := range f.Listed {
		text.WriteString("\n  " + fault)
	}
	if f.unlisted > 0 {
		fmt.Fprintf(&text, "\n  and %d more", f.unlisted)
	}
	return text.String()
}
