package job

import (
	"fmt"
	"runtime/debug"
)

// Guard is guarded for a goroutine, which no caller's recovery can reach.
func (e Env) Guard(work func() error) func() error {
	return func() error { return e.Guarded(work) }
}

// Guarded turns a panic in work into an error.
func (e Env) Guarded(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v: report this as a defect", cause)
			e.Log.Error("recovered from a panic", "cause", fmt.Sprint(cause), "stack", string(debug.Stack()))
		}
	}()
	return work()
}
