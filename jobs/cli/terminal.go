package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"time"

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
