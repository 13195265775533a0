package job

import (
	"errors"
	"io"
	"math"
	"os"
)

// ScratchFile has no name, so that nothing is left behind however the process ends.
func ScratchFile() (*os.File, error) {
	file, err := os.CreateTemp("", "payrecon-")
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
