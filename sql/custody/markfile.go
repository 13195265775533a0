package custody

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"payrecon/recon"
	"payrecon/sql/pg"
)

const (
	markPreamble = "payrecon's mark of the last attempt to send. Never copy it, or restore it from a backup.\n"
	// markPatience is far longer than any process holds the file.
	markPatience = 10 * time.Second
)

// KeepMarkIn names the folder in which this host keeps its mark. A store without one cannot vouch for sending.
func (s *Store) KeepMarkIn(dir string) {
	who := s.db.Rules.Institution
	s.markPath = filepath.Join(dir, strings.ToLower(fmt.Sprintf(".payrecon-%s-%s.mark", who.RoutingNumber, who.Environment)))
}

// MarkDir is the folder of this host's mark.
func (s *Store) MarkDir() (string, error) {
	if s.markPath == "" {
		return "", markFailed(errors.New("this host has no folder for it outside the data directory"))
	}
	return filepath.Dir(s.markPath), nil
}

// markFile is the open and locked mark. Its zero value is none.
type markFile struct {
	file *os.File
	// hash is zero while the file is empty.
	hash recon.Digest
	// next is what a transaction has recorded that the file is to hold.
	next []byte
}

func hashOfMark(content []byte) recon.Digest {
	sum := sha256.Sum256(content)
	return recon.Digest(sum[:])
}

func markFailed(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("nothing is sent without a mark of the last attempt outside the database: %w: mend that, or set paycenter.mark_dir", err)
}

// readMark is for a process that leaves the mark as it is.
func (s *Store) readMark(ctx context.Context) (*markFile, error) {
	file, err := os.Open(s.markPath)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return &markFile{}, nil
	}
	if err != nil {
		return nil, markFailed(err)
	}
	return lockMark(ctx, file, syscall.LOCK_SH)
}

// takeMark keeps the mark from every other process, whichever database that uses, until it is closed.
func (s *Store) takeMark(ctx context.Context) (*markFile, error) {
	dir, err := s.MarkDir()
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(dir, 0o750); err != nil {
		return nil, markFailed(err)
	}
	file, err := os.OpenFile(s.markPath, os.O_RDWR|os.O_CREATE, 0o664)
	if err != nil {
		return nil, markFailed(err)
	}
	return lockMark(ctx, file, syscall.LOCK_EX)
}

func lockMark(ctx context.Context, file *os.File, how int) (*markFile, error) {
	lock := func() error { return syscall.Flock(int(file.Fd()), how|syscall.LOCK_NB) }
	err := lock()
	for began := time.Now(); errors.Is(err, syscall.EWOULDBLOCK) && ctx.Err() == nil && time.Since(began) < markPatience; err = lock() {
		time.Sleep(time.Millisecond)
	}
	var content []byte
	if err != nil {
		err = &fs.PathError{Op: "lock", Path: file.Name(), Err: err}
	} else {
		content, err = io.ReadAll(io.LimitReader(file, 4096))
	}
	if err != nil {
		return nil, markFailed(errors.Join(err, file.Close()))
	}
	if len(content) == 0 {
		return &markFile{file: file}, nil
	}
	return &markFile{file: file, hash: hashOfMark(content)}, nil
}

// draw picks the next mark, and returns its hash.
func (m *markFile) draw() recon.Digest {
	m.next = []byte(markPreamble + rand.Text() + "\n")
	return hashOfMark(m.next)
}

// write puts the drawn mark on disk. It is less than a sector and written in place, so that it is
// never torn and the file keeps its owner.
func (m *markFile) write() error {
	if m.next == nil {
		return nil
	}
	return markFailed(pg.InTurn(
		func() error { _, err := m.file.WriteAt(m.next, 0); return err },
		func() error { return m.file.Truncate(int64(len(m.next))) },
		m.file.Sync,
		m.syncFolder,
	))
}

func (m *markFile) syncFolder() error {
	if m.hash != (recon.Digest{}) {
		return nil
	}
	folder, err := os.Open(filepath.Dir(m.file.Name()))
	if err != nil {
		return err
	}
	return errors.Join(folder.Sync(), folder.Close())
}

// close frees the lock. All that was written is on disk already.
func (m *markFile) close() {
	if m.file != nil {
		_ = m.file.Close()
	}
}
