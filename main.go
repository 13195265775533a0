// Command payrecon sends a bank's instant payments through PayCenter, and reconciles them every night.
package main

import (
	"context"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"
	"time"

	"payrecon/jobs/cli"
)

// clockVariable is empty in a release, whose clock nothing can move. Tests that must live through
// several days set it with the linker, to the name of a variable that holds an offset.
var clockVariable string

// gcPercent trades memory for time: the heap is small, and parsing turns it over many times a second.
const gcPercent = 200

func main() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(gcPercent)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// The first signal lets requests in flight finish. A second one ends the process at once.
	context.AfterFunc(ctx, stop)
	offset, _ := time.ParseDuration(os.Getenv(clockVariable)) // no offset is zero
	os.Exit(cli.Main(ctx, cli.Process{
		Args: os.Args[1:], Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, Getenv: os.Getenv,
		Now: func() time.Time { return time.Now().Add(offset) },
	}))
}
