package cli

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"payrecon/recon"
	"payrecon/sql/users"
)

func isTerminal[Stream any](stream Stream) bool {
	file, isFile := any(stream).(*os.File)
	return isFile && term.IsTerminal(int(file.Fd()))
}

func (p *program) printf(format string, args ...any) { fmt.Fprintf(p.Stdout, format, args...) }

// say prints what was done, unless it failed.
func (p *program) say(done string, err error) error {
	if err == nil {
		p.printf("%s\n", done)
	}
	return err
}

func (p *program) printJSON(value any) error {
	encoder := newJSONEncoder(p.Stdout)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

func newJSONEncoder(w io.Writer) *json.Encoder {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder
}

func clock(t time.Time, zone *time.Location) string {
	if t.IsZero() {
		return ""
	}
	return t.In(zone).Format(time.DateTime)
}

func plural(n int, noun string) string { return recon.Plural(n, noun) }

// progress shows a bar on a terminal, and nothing elsewhere. set takes 0 to 1.
func (p *program) progress(label string) (set func(float64), finish func()) {
	const steps = 1000
	if !isTerminal(p.Stderr) {
		return func(float64) {}, func() {}
	}
	bar := progressbar.NewOptions(steps, progressbar.OptionSetWriter(p.Stderr), progressbar.OptionSetDescription(label),
		progressbar.OptionClearOnFinish(), progressbar.OptionSetPredictTime(false), progressbar.OptionSetRenderBlankState(true))
	// A bar that cannot be drawn is no reason to stop.
	return func(done float64) { _ = bar.Set(min(int(done*steps), steps-1)) }, func() { _ = bar.Finish() }
}

// confirm asks a person at the terminal, and returns an error unless they agree.
func (p *program) confirm(ctx context.Context, question string) error {
	fmt.Fprintf(p.Stderr, "%s [y/N] ", question)
	answer, _ := unlessStopped(ctx, func() (string, error) { return bufio.NewReader(p.Stdin).ReadString('\n') }) // no answer is a no
	if answer = strings.ToLower(strings.TrimSpace(answer)); answer != "y" && answer != "yes" {
		return errors.New("nothing was changed: answer y, or pass --yes")
	}
	return nil
}

// readPassword never takes one from a flag, which others could read in the list of processes.
func (p *program) readPassword(ctx context.Context) (string, error) {
	if !isTerminal(p.Stdin) {
		return unlessStopped(ctx, func() (string, error) {
			line, err := bufio.NewReader(io.LimitReader(p.Stdin, 8*users.MaxPasswordLength)).ReadString('\n')
			if errors.Is(err, io.EOF) {
				err = nil
			}
			return strings.TrimRight(strings.TrimPrefix(line, "\uFEFF"), "\r\n"), err
		})
	}
	terminal := int(p.Stdin.(*os.File).Fd())
	echoing, err := term.GetState(terminal)
	if err != nil {
		return "", err
	}
	defer func() { _ = term.Restore(terminal, echoing) }() // an interrupt would leave the echo off
	var typed [2]string
	for i, prompt := range [...]string{"Password: ", "Again: "} {
		fmt.Fprint(p.Stderr, prompt)
		typed[i], err = unlessStopped(ctx, func() (string, error) {
			password, err := term.ReadPassword(terminal)
			return string(password), err
		})
		if fmt.Fprintln(p.Stderr); err != nil {
			return "", err
		}
	}
	if typed[0] != typed[1] {
		return "", errors.New("the two passwords differ: nothing was changed")
	}
	return typed[0], nil
}

// unlessStopped gives up on a read when ctx ends.
func unlessStopped(ctx context.Context, read func() (string, error)) (string, error) {
	var text string
	done := make(chan error, 1)
	go func() {
		var err error
		text, err = read()
		done <- err
	}()
	select {
	case err := <-done:
		return text, err
	case <-ctx.Done():
		return "", ctx.Err()
	}
}
