package job

import (
	"errors"
	"io"
	"math"
	"os"
)

// ScratchFile has no name, so that nothing is left behind however the process ends. It is in dir
// or, if that is empty, in the temporary folder.
func ScratchFile(dir string) (*os.File, error) {
	file, err := os.CreateTemp(dir, ".payrecon-")
	if err != nil {
		return nil, err
	}
	if err := os.Remove(file.Name()); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}

// FromStart reads all of a file, and leaves its position alone.
func FromStart(file *os.File) io.Reader { return io.NewSectionReader(file, 0, math.MaxInt64) }
