package reports

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"time"

	"payrecon/recon"
	"payrecon/sql/internal/dossier"
	"payrecon/sql/pg"
)

// ErrNoSuchEvidence means that the institution has no file of that number.
var ErrNoSuchEvidence = errors.New("there is no such evidence")

// Attachment is a file that a person brings for their explanation of an exception.
type Attachment struct {
	By      recon.Person
	Target  Target
	Name    string
	Content io.Reader
}

// Attach stores the file, unless that is refused. The caller holds the report's lock.
func (s *Store) Attach(ctx context.Context, a Attachment, now time.Time) error {
	content, err := io.ReadAll(io.LimitReader(a.Content, recon.MaxEvidenceBytes+1))
	if err != nil {
		return err
	}
	// Payments wait for the write, so the file is hashed and compressed before it.
	file := recon.Evidence{Name: recon.OneLine(pg.Storable(a.Name)), Size: len(content), SHA256: hashOf(content)}
	packed := pg.Packed(content)
	return dossier.Write(ctx, s.db, func(w *dossier.Writer) error {
		ids, err := w.ReserveIDs(ctx, 1)
		if err != nil {
			return err
		}
		file.ID = ids[0]
		refused, err := hear(ctx, w, Ruling{By: a.By, Targets: []Target{a.Target}, Kind: recon.Attach, evidence: file}, now)
		if err != nil {
			return err
		} else if refusal := refused[a.Target.ID]; refusal != "" {
			return refusal
		}
		return w.KeepPacked(ctx, file.ID, bytes.NewReader(packed))
	})
}

func hashOf(content []byte) string {
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:])
}

// Evidence gives a file with its bytes, once it has checked them against its hash.
func (s *Store) Evidence(ctx context.Context, id recon.FactID) (file recon.Evidence, content []byte, err error) {
	content, err = pg.View(ctx, s.db, func(t *pg.Tx) ([]byte, error) {
		if err := t.Row(ctx, "find_evidence", pg.Columns{t.Scope, id}, dossier.EvidenceColumns(&file)); err != nil {
			return nil, err
		} else if file.ID == 0 {
			return nil, ErrNoSuchEvidence
		}
		var stored bytes.Buffer
		err := t.CopyRaw(ctx, &stored, id)
		return stored.Bytes(), err
	})
	if err == nil && hashOf(content) != file.SHA256 {
		return file, nil, recon.Refusal(fmt.Sprintf("the stored evidence %q no longer has the SHA-256 that it was attached with", file.Name))
	}
	return file, content, err
}
