package publish

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/google/renameio/v2"

	"payrecon/exporters"
	"payrecon/jobs/internal/job"
	"payrecon/recon"
	"payrecon/recon/report"
)

// Destination is where a report's file goes.
type Destination struct {
	// Out takes the file if it is set. Else Path does: a file, or a folder in which the file gets
	// a name of its own. With neither it goes to the report folder.
	Out  io.Writer
	Path string
}

// output is a report's file on its way out. Nobody sees it until it is whole and published.
type output struct {
	file    *os.File
	path    string
	deliver func(io.Reader) error
}

func (o output) publish() error { return o.deliver(job.FromStart(o.file)) }

func (o output) discard() { _ = o.file.Close() }

func (j Jobs) openOutput(to Destination, name string, format exporters.Format) (output, error) {
	if to.Out != nil {
		return stagedOutput("", "", func(content io.Reader) error { return pour(to.Out, content, nil) })
	}
	path := to.Path
	switch info, err := os.Stat(path); {
	case path == "" || strings.HasSuffix(path, "/") || err == nil && info.IsDir():
		return fileOutput(unusedPath(cmp.Or(path, j.Reporting.Dir), name, string(format)))
	case err == nil && !info.Mode().IsRegular():
		// A device or a pipe must be written to, and not replaced.
		return stagedOutput("", "", func(content io.Reader) error {
			device, err := os.OpenFile(path, os.O_WRONLY, 0)
			if err != nil {
				return err
			}
			return pour(device, content, device)
		})
	case err == nil:
		// What a link leads to is replaced, and never the link, which may be the system's own.
		target, err := filepath.EvalSymlinks(path)
		if err != nil {
			return output{}, err
		}
		out, err := fileOutput(target)
		out.path = path
		return out, err
	default:
		return fileOutput(path)
	}
}

// stagedOutput writes to a scratch file in dir, which deliver then reads.
func stagedOutput(dir, path string, deliver func(io.Reader) error) (output, error) {
	file, err := job.ScratchFile(dir)
	return output{file: file, path: path, deliver: deliver}, err
}

// errCutShort marks a failure after which somebody may hold part of a file.
var errCutShort = errors.New("part of it was written")

// pour copies content to a stream, and then closes what it is given to close.
func pour(to io.Writer, content io.Reader, closer io.Closer) error {
	written, err := io.Copy(to, content)
	if closer != nil {
		err = errors.Join(err, closer.Close())
	}
	if err != nil && written > 0 {
		return fmt.Errorf("%w (%w)", err, errCutShort)
	}
	return err
}

// fileOutput writes to a file with no name, so that a killed process leaves nothing of it. It is in
// the report's own folder, so that a report that cannot be written there fails before it is stored.
func fileOutput(path string) (output, error) {
	dir := filepath.Dir(path)
	if err := os.MkdirAll(dir, 0o750); err != nil {
		return output{}, err
	}
	removeHalfCopied(dir)
	return stagedOutput(dir, path, func(content io.Reader) error { return replace(path, content) })
}

func replace(path string, content io.Reader) error {
	pending, err := renameio.NewPendingFile(path, renameio.WithTempDir(filepath.Dir(path)), renameio.WithPermissions(0o640))
	if err != nil {
		return err
	}
	defer func() { _ = pending.Cleanup() }()
	if _, err := io.Copy(pending, content); err != nil {
		return err
	}
	return pending.CloseAtomicallyReplace()
}

// halfCopied matches what replace calls a file of unusedPath's until it is whole.
var halfCopied = regexp.MustCompile(`^\.payrecon-\d{9}-.*-(v\d+|preview|corrections-\d+|signoff|pack)(-\d+)?\.(xlsx|csv|json|zip)\d+$`)

// removeHalfCopied is for a process that was killed within replace, which takes far less than an hour.
func removeHalfCopied(dir string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if !halfCopied.MatchString(entry.Name()) {
			continue
		}
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > time.Hour {
			_ = os.Remove(filepath.Join(dir, entry.Name())) // it does the report no harm by staying
		}
	}
}

func fileName(who recon.Institution, what string) string {
	return fmt.Sprintf("payrecon-%s-%s-%s", who.RoutingNumber, who.Environment, what)
}

func reportName(r report.Report) string {
	edition := fmt.Sprint("v", r.Version)
	if r.Preview {
		edition = "preview"
	}
	return fileName(r.Institution, strings.ReplaceAll(r.String(), " ", "-")+"-"+edition)
}

// unusedPath keeps a file that was issued from being replaced, since numbers come again after a restore.
func unusedPath(dir, name, extension string) string {
	path := filepath.Join(dir, name+"."+extension)
	for n := 2; ; n++ {
		if _, err := os.Lstat(path); err != nil {
			return path
		}
		path = filepath.Join(dir, fmt.Sprintf("%s-%d.%s", name, n, extension))
	}
}
