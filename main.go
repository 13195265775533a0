// Command payrecon sends a bank's instant payments through PayCenter, and reconciles them every night.
package main

import (
	"context"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"syscall"
	"time"

	"payrecon/jobs/cli"
)

// clockVariable is empty in a release, whose clock nothing can move. Tests that must live through
// several days set it with the linker, to the name of a variable that holds an offset.
var clockVariable string

// The heap may grow by half, and by 64 MiB more: a small one, which parsing turns over many times a second,
// is then seldom collected, and a large one stays near its size. The ballast is never touched, so it takes no memory.
const (
	gcPercent    = 50
	ballastBytes = 128 << 20
)

func main() {
	var ballast []byte
	if os.Getenv("GOGC") == "" {
		ballast = make([]byte, ballastBytes)
		debug.SetGCPercent(gcPercent)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// The first signal lets requests in flight finish. A second one ends the process at once.
	context.AfterFunc(ctx, stop)
	offset, _ := time.ParseDuration(os.Getenv(clockVariable)) // no offset is zero
	status := cli.Main(ctx, cli.Process{
		Args: os.Args[1:], Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, Getenv: os.Getenv,
		Now: func() time.Time { return time.Now().Add(offset) },
	})
	runtime.KeepAlive(ballast)
	os.Exit(status)
}
