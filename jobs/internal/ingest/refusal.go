package ingest

import (
	"fmt"

	"payrecon/jobs/internal/job"
)

// RefusedError says why nothing of a file was loaded.
type RefusedError struct {
	file string
	// cause is a fault of the whole file, if it has one.
	cause  error
	faults job.Faults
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
		return e.faults.Listed[0]
	}
	return fmt.Sprintf("%s (the first of %d faulty rows)", e.faults.Listed[0], e.faults.Rows)
}
