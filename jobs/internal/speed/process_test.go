package speed

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"runtime/pprof"
	"syscall"
	"testing"
	"time"

	"payrecon/jobs/cli"
)

const (
	roleVariable    = "SPEED_ROLE"
	clockVariable   = "SPEED_CLOCK"
	profileVariable = "SPEED_PROFILE"
)

// roles are what the test binary can be started as, besides itself.
var roles = map[string]func(args []string) int{"meter": meter, "payrecon": payrecon}

// cost is what some work took.
type cost struct {
	time, cpu time.Duration
	peakMB    float64
}

func (c cost) plus(next cost) cost {
	return cost{c.time + next.time, c.cpu + next.cpu, max(c.peakMB, next.peakMB)}
}

// meter runs a program, and prints its nanoseconds, those of its CPU, and its peak memory in bytes. Linux starts a
// child's peak at its parent's, so the parent has to be a process that has done nothing else.
func meter(args []string) int {
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Env = append(os.Environ(), roleVariable+"=payrecon")
	cmd.Stdout, cmd.Stderr = os.Stderr, os.Stderr
	began := time.Now()
	if err := cmd.Run(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	peak := cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss
	if runtime.GOOS != "darwin" {
		peak *= 1024
	}
	fmt.Println(time.Since(began).Nanoseconds(), (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Nanoseconds(), peak)
	return 0
}

// payrecon stands in for the built program, where that would take too long to build or a profile is wanted.
func payrecon(args []string) int {
	if path := os.Getenv(profileVariable); path != "" {
		out := must(os.Create(path))
		defer out.Close()
		if err := pprof.StartCPUProfile(out); err != nil {
			panic(err)
		}
		defer pprof.StopCPUProfile()
	}
	offset := must(time.ParseDuration(os.Getenv(clockVariable)))
	return cli.Main(context.Background(), cli.Process{
		Args: args, Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, Getenv: os.Getenv,
		Now: func() time.Time { return time.Now().Add(offset) },
	})
}

// compare reports work beside its baseline. prefix tells apart several in one benchmark.
func compare(b *testing.B, prefix string, work, baseline time.Duration) {
	b.ReportMetric(work.Seconds(), prefix+"s")
	against(b, prefix, work, baseline)
}

func against(b *testing.B, prefix string, work, baseline time.Duration) {
	b.ReportMetric(baseline.Seconds(), prefix+"base-s")
	b.ReportMetric(work.Seconds()/baseline.Seconds(), prefix+"ratio")
}

// fastest times a baseline that can be repeated, so that a cold cache cannot flatter the ratio.
func fastest(work func()) time.Duration {
	var times [3]time.Duration
	for i := range times {
		began := time.Now()
		work()
		times[i] = time.Since(began)
	}
	return min(times[0], times[1], times[2])
}
