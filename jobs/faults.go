package jobs

import (
	"fmt"
	"strings"

	"payrecon/recon"
)

// maxFaultsListed bounds the list of a file's faults. The rest are counted.
const maxFaultsListed = 200

// Faults are what is wrong with a file's rows.
type Faults struct {
	// Rows counts the faulty rows, and listed describes the first faults.
	Rows     int
	listed   []string
	unlisted int
}

func (f *Faults) add(place string, faults ...recon.Fault) {
	f.Rows++
	for _, fault := range faults {
		if len(f.listed) == maxFaultsListed {
			f.unlisted++
			continue
		}
		f.listed = append(f.listed, fmt.Sprintf("%s: %s", place, fault))
	}
}

// String gives one fault a line, each after a line break.
func (f Faults) String() string {
	var text strings.Builder
	for _, fault := range f.listed {
		text.WriteString("\n  " + fault)
	}
	if f.unlisted > 0 {
		fmt.Fprintf(&text, "\n  and %d more", f.unlisted)
	}
	return text.String()
}

// RefusedError says why nothing of a file was loaded.
type RefusedError struct {
	file string
	// cause is a fault of the whole file, if it has one.
	cause  error
	faults Faults
}

func (e *RefusedError) Error() string { return e.file + " was not loaded: " + e.reason() }

func (e *RefusedError) reason() string {
	switch {
	case e.cause != nil:
		return e.cause.Error() + e.faults.String()
	case e.faults.Rows == 1:
		return "1 row has a fault" + e.faults.String()
	default:
		return fmt.Sprintf("%d rows have faults%s", e.faults.Rows, e.faults)
	}
}

// summary gives a refusal in one line.
func (e *RefusedError) summary() string {
	if e.cause != nil {
		return e.cause.Error()
	}
	if e.faults.Rows == 1 {
		return e.faults.listed[0]
	}
	return fmt.Sprintf("%s (the first of %d faulty rows)", e.faults.listed[0], e.faults.Rows)
}
