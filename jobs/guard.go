package jobs

import (
	"fmt"
	"runtime/debug"
)

// guard is guarded for a goroutine, which no caller's recovery can reach.
func (j Jobs) guard(work func() error) func() error {
	return func() error { return j.guarded(work) }
}

// guarded turns a panic in work into an error.
func (j Jobs) guarded(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v: report this as a defect", cause)
			j.Log.Error("recovered from a panic", "cause", fmt.Sprint(cause), "stack", string(debug.Stack()))
		}
	}()
	return work()
}
