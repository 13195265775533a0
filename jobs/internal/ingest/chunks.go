package ingest

import (
	"iter"

	"payrecon/sql/pg"
)

// inChunks reads rows while work stores the chunk before them. unreadable is what ended the rows
// early; those before it have been given to work.
func inChunks[T any](j Jobs, rows iter.Seq2[T, error], work func([]T) error) (unreadable, err error) {
	chunks, stop := make(chan []T), make(chan struct{})
	read := func() error {
		var chunk []T
		defer func() {
			if len(chunk) > 0 {
				chunks <- chunk
			}
		}()
		for row, err := range rows {
			if err != nil {
				return err
			}
			if chunk = append(chunk, row); len(chunk) == pg.ChunkSize {
				select {
				case chunks <- chunk:
					chunk = make([]T, 0, pg.ChunkSize)
				case <-stop:
					return nil
				}
			}
		}
		return nil
	}
	go func() {
		defer close(chunks)
		unreadable = j.Guarded(read)
	}()
	for chunk := range chunks {
		if err != nil {
			continue
		}
		if err = work(chunk); err != nil {
			close(stop)
		}
	}
	return unreadable, err
}
