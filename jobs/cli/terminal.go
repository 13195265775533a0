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
	"text/tabwriter"
	"time"
	"unicode"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"payrecon/recon"
)

func isTerminal[Stream any](stream Stream) bool {
	file, isFile := any(stream).(*os.File)
	return isFile && term.IsTerminal(int(file.Fd()))
}

func (p *program) printf(format string, args ...any) { fmt.Fprintf(p.Stdout, format, args...) }

func (p *program) printJSON(value any) error {
	encoder := json.NewEncoder(p.Stdout)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

// table lines up its rows.
type table struct {
	out     io.Writer
	lined   *strings.Builder
	columns *tabwriter.Writer
}

func newTable(out io.Writer) table {
	lined := new(strings.Builder)
	return table{out, lined, tabwriter.NewWriter(lined, 0, 0, 2, ' ', 0)}
}

// Flush prints the rows. Empty cells keep their columns in line, and so are trimmed only now.
func (t table) Flush() error {
	defer t.lined.Reset()
	if err := t.columns.Flush(); err != nil {
		return err
	}
	for line := range strings.Lines(t.lined.String()) {
		if _, err := fmt.Fprintln(t.out, strings.TrimRight(line, " \n")); err != nil {
			return err
		}
	}
	return nil
}

// row keeps other people's text from moving the cursor or starting a line.
func (t table) row(cells ...any) {
	texts := make([]string, len(cells))
	for i, cell := range cells {
		texts[i] = strings.Map(func(r rune) rune {
			if unicode.IsControl(r) {
				return ' '
			}
			return r
		}, fmt.Sprint(cell))
	}
	fmt.Fprintln(t.columns, strings.Join(texts, "\t"))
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

var errDeclined = errors.New("nothing was changed: answer y, or pass --yes")

// confirm asks a person at the terminal, and returns an error unless they agree.
func (p *program) confirm(ctx context.Context, question string) error {
	fmt.Fprintf(p.Stderr, "%s [y/N] ", question)
	answers := make(chan string, 1)
	go func() {
		answer, _ := bufio.NewReader(p.Stdin).ReadString('\n') // no answer is a no
		answers <- strings.ToLower(strings.TrimSpace(answer))
	}()
	select {
	case answer := <-answers:
		if answer == "y" || answer == "yes" {
			return nil
		}
	case <-ctx.Done():
	}
	return errDeclined
}
